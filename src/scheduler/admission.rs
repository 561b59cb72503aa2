//! Which runs may keep their slot to the end.
//!
//! Any run may start, in a slot from a small reserve, and most end there at once. One that turns out long, wants to
//! call the host or has to wait for memory must be *admitted*. If there is no room it is *put aside*: it loses its
//! slot, and starts again from the beginning when there is. It has had no effects by then, so nobody can tell.
//!
//! A run is *heavy* if other runs of its program have needed much memory. Heavy runs are admitted only as far as they
//! are expected to fit together. They wait in a queue of their own, so that they hold up no others.

use std::time::{Duration, Instant};

use super::fair_queue::FairQueue;
use super::shares::{Share, Shares, capped};
use super::task::Task;
use crate::limits::{MIB, RESERVED_SLOTS, SMALL_RUN_BYTES};
use crate::run::Tenant;

/// A tenant may have this many places for each one that is still free. So it can never take them all, and tenants that
/// all want more end up with the same number.
const PLACES_PER_FREE_PLACE: usize = 7;
/// How many tenants are asked whether their first run has room. Few can lack it while others have it.
const LOOK_AHEAD: usize = 16;
/// The host may be waiting in turn for another heavy run, as in a workflow that calls itself. So once a run has waited
/// this long in all, and a newer one lacks room, it counts only for what it holds.
const RESERVATION_TIME: Duration = Duration::from_secs(1);

pub struct Admission {
    /// How many slots are kept for runs that are not admitted.
    pub reserve: usize,
    max_admitted: usize,
    pub shares: Shares,
    /// Several runs are waiting for memory, and one more heavy run would only take some from them.
    pub is_memory_short: bool,
    /// The runs that were put aside: the light ones, and the heavy ones.
    pub queues: [FairQueue; 2],
}

/// What a run is expected to need, or zero if that is little.
fn weight(task: &Task) -> usize {
    let expected = task.ticket.expected_bytes();
    if expected > SMALL_RUN_BYTES { capped(task, expected) } else { 0 }
}

fn queue_index(task: &Task) -> usize {
    usize::from(weight(task) > 0)
}

impl Admission {
    pub fn new(slots: usize) -> Self {
        let reserve = (slots / 8).clamp(1, RESERVED_SLOTS);
        Self {
            reserve,
            max_admitted: slots - reserve,
            shares: Shares::default(),
            is_memory_short: false,
            queues: Default::default(),
        }
    }

    pub fn admitted(&self) -> usize {
        self.shares.total.runs
    }

    fn has_room_for(&self, task: &Task) -> bool {
        let budget = task.ticket.budget;
        let share = self.shares.of(task.ticket.tenant);
        // Few enough that their images alone leave much of the budget free.
        let free_places = (budget / (2 * MIB)).max(8).min(self.max_admitted).saturating_sub(self.admitted());
        let heavy_room = (budget / 4 * 3).checked_sub(self.shares.total.heavy_bytes);
        let has_memory = match weight(task) {
            0 => true,
            // A tenant's first heavy run does not wait for those of others.
            _ if share.heavy_bytes == 0 => heavy_room.is_some(),
            weight => !self.is_memory_short && heavy_room.is_some_and(|room| weight <= room),
        };
        share.runs < PLACES_PER_FREE_PLACE * free_places && has_memory && self.shares.may_add_run(task)
    }

    fn next_with_room<'a>(&self, queue: &'a FairQueue) -> Option<&'a Task> {
        queue
            .tenants()
            .take(LOOK_AHEAD)
            .filter_map(|tenant| queue.first_of(tenant))
            .find(|task| self.has_room_for(task))
    }

    fn admit(&mut self, task: &mut Task, now: Instant) {
        let heavy_bytes = weight(task);
        let request_bytes = task.ticket.request_bytes();
        self.shares.count(task, Share { runs: 1, heavy_bytes, request_bytes, ..Share::default() });
        task.ticket.set_admitted(true);
        task.admitted_at = now;
    }

    /// Whether a run that was put aside goes before this one: of its own tenant, or of one that has no more places.
    fn is_owed_to_another(&self, task: &Task) -> bool {
        let queue = &self.queues[queue_index(task)];
        let places = |task: &Task| self.shares.of(task.ticket.tenant).runs;
        queue.first_of(task.ticket.tenant).is_some_and(|first| first.ticket.budget >= task.ticket.budget)
            || self.next_with_room(queue).is_some_and(|other| places(other) <= places(task))
    }

    /// Admits the task if there is room, and no run that was put aside is owed it. Tells whether it is admitted now.
    pub fn try_admit(&mut self, task: &mut Task, now: Instant) -> bool {
        if !task.ticket.is_admitted() && self.has_room_for(task) && !self.is_owed_to_another(task) {
            self.admit(task, now);
        }
        task.ticket.is_admitted()
    }

    /// Notes that the task is giving up its slot.
    pub fn release(&mut self, task: &mut Task) {
        if task.ticket.is_admitted() {
            self.shares.count(task, Share::default());
            task.ticket.set_admitted(false);
        }
        self.move_heavy_runs(task.ticket.tenant);
    }

    /// Those with a smaller budget go behind, where they cannot hold up runs that there is room for.
    pub fn put_aside(&mut self, task: Box<Task>) {
        let budget = task.ticket.budget;
        self.queues[queue_index(&task)]
            .insert(task, |line| line.partition_point(|other| other.ticket.budget >= budget));
    }

    /// A program can turn out heavy while its runs wait among the light ones.
    fn move_heavy_runs(&mut self, tenant: Tenant) {
        while self.queues[0].first_of(tenant).is_some_and(|task| weight(task) > 0)
            && let Some(task) = self.queues[0].pop_front(tenant)
        {
            self.put_aside(task);
        }
    }

    /// Takes back the unused room of runs that have waited long, if others need it. Tells whether there will be more.
    pub fn end_reservations<'a>(&mut self, waiting: impl Iterator<Item = &'a mut Task>, now: Instant) -> bool {
        let Some(newest) = self.queues[1].tasks().map(|task| task.clock.submitted).max() else { return false };
        // Only an admitted run makes calls, so a run that came earlier is not nested in it.
        let may_be_nesting = |task: &Task| task.admitted_at < newest;
        let mut is_more_coming = false;
        for task in waiting.filter(|task| task.share.heavy_bytes > task.held_bytes() && may_be_nesting(task)) {
            if task.clock.waited(now) < RESERVATION_TIME {
                is_more_coming = true;
            } else {
                self.shares.count(task, Share { heavy_bytes: task.held_bytes(), ..task.share });
            }
        }
        is_more_coming
    }

    pub fn can_restart(&self) -> bool {
        self.queues.iter().any(|queue| self.next_with_room(queue).is_some())
    }

    /// Admits the older of the light and the heavy run whose turn it is, among those that there is room for.
    pub fn restart_next(&mut self, now: Instant) -> Option<Box<Task>> {
        let nexts =
            self.queues.iter().enumerate().filter_map(|(index, queue)| Some((index, self.next_with_room(queue)?)));
        let (index, tenant) =
            nexts.min_by_key(|(_, task)| task.ticket.id).map(|(index, task)| (index, task.ticket.tenant))?;
        let mut task = self.queues[index].pop_front(tenant)?;
        self.queues[index].end_turn(tenant);
        self.admit(&mut task, now);
        self.move_heavy_runs(tenant);
        Some(task)
    }
}
