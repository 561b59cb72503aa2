//! The thread that keeps the deadlines when nothing else would: it interrupts a slice that is overdue, and ends runs
//! that expire without a thread. No guest code runs on it.

use std::time::{Duration, Instant};

use super::Scheduler;
use super::task::SLICE;
use crate::slot::peers;
use crate::sync::lock;
use crate::system::RESUMES_AFTER_INTERRUPT;

/// The engine normally polls well within this of a slice's end.
const GRACE: Duration = Duration::from_micros(300);
/// A doomed run whose thread has not come back by now is settled without it.
const STUCK_AFTER: Duration = Duration::from_millis(20);

/// How often runs that wait for memory are looked at while no others run.
const SHORTAGE_INTERVAL: Duration = Duration::from_millis(5);

/// After this long with nothing to run, idle slots give their spare pages back.
const TRIM_AFTER: Duration = Duration::from_millis(100);

/// Nothing wakes this thread when another process comes to need the memory of waiting runs or idle slots, so it looks.
const PEER_INTERVAL: Duration = Duration::from_millis(150);

impl Scheduler {
    pub(super) async fn watch(&self) {
        loop {
            let next = self.inspect();
            let trim_at = Instant::now() + TRIM_AFTER;
            let wake_at = next.map_or(trim_at, |next| next.min(trim_at));
            let was_alarmed = self.sleep(Some(wake_at)).await;
            if !was_alarmed && Instant::now() >= trim_at {
                self.pool.trim();
                self.sleep(next).await;
            }
        }
    }

    /// Tells whether the alarm ended it.
    async fn sleep(&self, until: Option<Instant>) -> bool {
        match until {
            Some(until) => tokio::time::timeout_at(until.into(), self.alarm.notified()).await.is_ok(),
            None => {
                self.alarm.notified().await;
                true
            }
        }
    }

    /// Returns when to look again.
    fn inspect(&self) -> Option<Instant> {
        let mut state = lock(&self.state);
        let now = Instant::now();
        // A pump leaves this list under the lock, so each thread here is still running slots.
        for running in state.running.iter().filter(|running| now > running.slice_end + GRACE) {
            // Where a built-in cannot be paused, its processor time is never read, and the time that has passed stands in.
            let clock = if RESUMES_AFTER_INTERRUPT { running.clock } else { running.clock.with_turn_so_far(now) };
            let reason_to_end = clock.reason_to_end(&running.ticket, now);
            if RESUMES_AFTER_INTERRUPT || reason_to_end.is_some() {
                running.thread.interrupt();
            }
            if let Some(failure) = reason_to_end.filter(|_| now > running.slice_end + STUCK_AFTER) {
                clock.settle(&running.ticket, Err(failure.clone()), now);
            }
        }
        // If the last of them ends below, one more look tells the other processes so.
        let had_admitted_runs = state.queues.admission.admitted() > 0;
        let is_short_of_memory = state.queues.relieve_shortage(&self.pool, now);
        if state.queues.next_expiry.is_some_and(|expiry| now >= expiry) {
            let ended = state.queues.take_ended(now);
            ended.iter().for_each(|task| drop(state.runs.remove(&task.ticket.id)));
            drop(state);
            for task in ended {
                let failure = task.ticket.doomed().expect("it has a reason to end").clone();
                task.clock.settle(&task.ticket, Err(failure), now);
            }
            state = lock(&self.state);
        }
        // With no pump, this thread resets the slots. Starting one is unsafe: at an exit, libuv's pool may be gone.
        while state.pumps == 0
            && let Some(slot) = state.queues.dirty.pop()
        {
            drop(state);
            state = self.clean(Some(slot));
            self.add_pumps(&mut state);
        }
        let awaits_reserved_room = state.queues.end_reservations(now);
        let next_wake = state.queues.wake_sleepers(now);
        self.add_pumps(&mut state);
        state.is_watching = state.pumps > 0;
        if state.is_watching {
            Some(now + SLICE / 2)
        } else {
            let next_expiry = state.queues.next_expiry.filter(|_| !state.runs.is_empty());
            let next_relief = (is_short_of_memory || awaits_reserved_room).then(|| now + SHORTAGE_INTERVAL);
            let matters_to_peers = peers::exist() && (had_admitted_runs || self.pool.can_shed());
            [next_expiry, next_wake, next_relief, matters_to_peers.then(|| now + PEER_INTERVAL)]
                .into_iter()
                .flatten()
                .min()
        }
    }
}
