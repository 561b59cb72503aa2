//! The queues by themselves, on a made-up clock. No task has a slot or runs any code.

use std::sync::Arc;

use super::*;
use crate::limits::MIB;
use crate::run::Ticket;
use crate::scheduler::tests::request;

const SMALL_RUN: Duration = Duration::from_micros(50);

struct Simulation {
    queues: Queues,
    now: Instant,
    last_id: u64,
}

impl Simulation {
    fn new(slots: usize) -> Self {
        Self { queues: Queues::new(slots), now: Instant::now(), last_id: 0 }
    }

    /// Runs of the same `code` share what is known of their program.
    fn submit(&mut self, code: &str) -> Arc<Ticket> {
        self.submit_for(0, code)
    }

    fn submit_for(&mut self, sandbox: u32, code: &str) -> Arc<Ticket> {
        self.last_id += 1;
        let ticket = Arc::new(Ticket::new(self.last_id, sandbox, request(code, "{}"), Arc::default(), 256 * MIB));
        self.queues.push(Task::new(ticket.clone(), self.now), self.now);
        ticket
    }

    fn next(&mut self) -> Option<Box<Task>> {
        let Work::Run(task) = self.queues.next(self.now, |_| false)? else { unreachable!("there is no slot to clean") };
        Some(task)
    }

    fn spend(&mut self, task: &mut Task, time: Duration) {
        self.now += time;
        self.queues.account(Some(task.ticket.tenant), task.is_short(), time);
        task.clock.stats.cpu += time;
        task.credit = Duration::ZERO;
    }

    /// Gives the task a whole slice, after which it wants to stay. Tells whether it may.
    fn run_long(&mut self, mut task: Box<Task>) -> bool {
        self.spend(&mut task, SLICE);
        let is_admitted = self.queues.admission.try_admit(&mut task, self.now);
        if is_admitted {
            self.queues.push(task, self.now)
        } else {
            self.queues.put_aside(task, self.now)
        }
        is_admitted
    }

    fn finish(&mut self, mut task: Box<Task>) {
        self.spend(&mut task, SMALL_RUN);
        self.queues.take_slot_from(&mut task);
    }

    /// Starts runs that call the host at once, and gives those that were admitted.
    fn start_waiting_runs(&mut self, code: &str, count: usize) -> Vec<Task> {
        let mut admitted = Vec::new();
        for _ in 0..count {
            self.submit(code);
            let mut task = self.next().expect("a new run gets a slot from the reserve");
            if self.queues.admission.try_admit(&mut task, self.now) {
                admitted.push(*task);
            } else {
                self.queues.put_aside(task, self.now);
            }
        }
        admitted
    }
}

#[test]
fn long_runs_share_a_third_of_the_time_equally_beside_a_stream_of_short_ones() {
    let mut simulation = Simulation::new(1024);
    let runaways = [(); 4].map(|()| simulation.submit("long").id);
    simulation.submit("short");
    let start = simulation.now;
    let mut turns = [0_u32; 4];
    while simulation.now < start + Duration::from_secs(3) {
        let task = simulation.next().unwrap();
        if let Some(index) = runaways.iter().position(|&id| id == task.ticket.id) {
            turns[index] += 1;
            assert!(simulation.run_long(task));
        } else {
            simulation.submit("short");
            simulation.finish(task);
        }
    }
    // A third of 3 s is 500 slices.
    assert!(turns.iter().all(|count| (124..=127).contains(count)), "{turns:?}");
}

#[test]
fn a_new_run_goes_ahead_of_any_number_of_long_ones() {
    let mut simulation = Simulation::new(1024);
    for _ in 0..300 {
        simulation.submit("long");
    }
    for _ in 0..3000 {
        let task = simulation.next().unwrap();
        simulation.run_long(task);
    }
    let small = simulation.submit("short");
    assert_eq!(simulation.next().unwrap().ticket.id, small.id);
}

#[test]
fn a_flood_is_served_from_both_ends() {
    let mut simulation = Simulation::new(1024);
    for _ in 0..100 {
        simulation.submit("short");
    }
    simulation.now += 2 * FLOODED_AFTER;
    let served = [(); 20].map(|()| simulation.next().unwrap().ticket.id);
    assert!([1, 2, 3, 98, 99, 100].iter().all(|id| served.contains(id)), "{served:?}");
}

#[test]
fn runs_that_were_put_aside_are_owed_the_room_in_their_order() {
    let mut simulation = Simulation::new(8);
    let mut admitted = simulation.start_waiting_runs("waits", 9);
    assert_eq!(admitted.len(), 7);
    assert!(simulation.next().is_none());

    simulation.submit("waits");
    let mut newcomer = simulation.next().unwrap();
    simulation.finish(Box::new(admitted.remove(0)));
    assert!(!simulation.queues.admission.try_admit(&mut newcomer, simulation.now));
    simulation.queues.put_aside(newcomer, simulation.now);
    assert_eq!(simulation.next().unwrap().ticket.id, 8);
    assert!(simulation.next().is_none());
}

#[test]
fn heavy_runs_are_admitted_as_far_as_they_fit_and_hold_up_no_others() {
    let mut simulation = Simulation::new(1024);
    simulation.submit("heavy").run.program().memory.note_finished(40 * MIB);
    let first = simulation.next().unwrap();
    simulation.finish(first);

    let mut heavy = simulation.start_waiting_runs("heavy", 10);
    assert_eq!(heavy.len(), 4);
    assert_eq!(simulation.start_waiting_runs("light", 10).len(), 10);
    assert!(simulation.next().is_none());
    simulation.finish(Box::new(heavy.remove(0)));
    assert_eq!(simulation.next().unwrap().ticket.id, 6);
}

#[test]
fn tenants_share_the_time_equally_however_many_long_runs_each_has() {
    let mut simulation = Simulation::new(1024);
    for (sandbox, count) in [(0, 60), (1, 1), (2, 5)] {
        (0..count).for_each(|_| drop(simulation.submit_for(sandbox, "long")));
    }
    let mut turns = [0_u32; 3];
    for turn in 0..3300 {
        let task = simulation.next().unwrap();
        turns[task.ticket.sandbox as usize] += u32::from(turn >= 300);
        assert!(simulation.run_long(task));
    }
    assert!(turns.iter().all(|count| (999..=1001).contains(count)), "{turns:?}");
}

#[test]
fn a_tenant_cannot_take_every_place() {
    let mut simulation = Simulation::new(1024);
    assert_eq!(simulation.start_waiting_runs("waits", 200).len(), 112);
    simulation.submit_for(1, "waits");
    let mut other = simulation.next().unwrap();
    assert!(simulation.queues.admission.try_admit(&mut other, simulation.now));
}
