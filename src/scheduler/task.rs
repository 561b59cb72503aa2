//! A run in the scheduler's hands: its slot, its clock and its share of the memory.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::clock::Clock;
use super::pool::{Pool, PooledSlot};
use super::shares::Share;
use super::slice::Need;
use crate::error::{Failure, Kind};
use crate::limits::SMALL_RUN_BYTES;
use crate::run::{Boot, Ticket};
use crate::slot::Charge;

/// How long a run keeps a thread before others get their turn.
pub const SLICE: Duration = Duration::from_millis(2);
/// Nearly all runs end within this much processor time, and go ahead of those that have not.
pub const SHORT: Duration = Duration::from_millis(1);
/// The same for a boot, which every run on a new slot needs first.
const SHORT_BOOT: Duration = Duration::from_millis(100);
/// How long a run that never waits keeps its lines from `onLog`. Until it sends one, it can still be put aside.
const FIRST_LOGS_AFTER: Duration = Duration::from_millis(10);

pub struct Task {
    pub ticket: Arc<Ticket>,
    pub clock: Clock,
    pub slot: Option<PooledSlot>,
    /// Why the system gave it no slot, the last time that it tried.
    slot_error: Option<io::Error>,
    /// What is running in the slot, while that has no image yet.
    pub boot: Option<Arc<Boot>>,
    /// Counted among the slots in use, even if it has yet to get one.
    pub is_started: bool,
    /// When it is to be woken, while it sleeps.
    pub wake_at: Option<Instant>,
    /// What is left of its slice.
    pub credit: Duration,
    /// The slices that it has used up since it failed.
    pub slices_since_failure: u32,
    /// When it was last admitted, if it has been.
    pub admitted_at: Instant,
    /// What it counts for in its tenant's share, while it is admitted.
    pub share: Share,
    /// Its tenant holds so much that the rest of the budget is for others.
    pub is_over_share: bool,
    /// See [`super::shortage`].
    pub is_leader: bool,
}

impl Task {
    pub fn new(ticket: Arc<Ticket>, now: Instant) -> Box<Self> {
        Box::new(Self {
            ticket,
            clock: Clock::new(now),
            slot: None,
            slot_error: None,
            boot: None,
            is_started: false,
            wake_at: None,
            credit: SHORT,
            slices_since_failure: 0,
            admitted_at: now,
            share: Share::default(),
            is_over_share: false,
            is_leader: false,
        })
    }

    pub fn is_short(&self) -> bool {
        self.clock.stats.cpu < if self.ticket.is_waiting_for_boot() { SHORT_BOOT } else { SHORT }
    }

    /// Whether its new lines go to the host now, after a turn that ended with this need.
    pub fn should_stream_logs(&self, need: Need) -> bool {
        let is_due = need == Need::News || (need == Need::Time && self.clock.stats.duration >= FIRST_LOGS_AFTER);
        is_due && self.ticket.is_admitted()
    }

    pub fn forget_attempt(&mut self, now: Instant) {
        self.clock.restart(now);
        self.ticket.forget_attempt();
        self.boot = None;
        self.is_leader = false;
        self.is_over_share = false;
        self.credit = SLICE;
    }

    /// Tells whether there was one to be had.
    pub fn take_slot(&mut self, pool: &Pool) -> bool {
        self.slot_error = None;
        // Results that the host has yet to collect can fill the budget, and a reused slot asks nothing of it.
        if Charge::default().raise(1, self.ticket.budget) {
            match pool.take(&self.ticket.run) {
                Ok(slot) => self.slot = Some(slot),
                Err(error) => self.slot_error = Some(error),
            }
        }
        self.slot.is_some()
    }

    pub fn held_bytes(&self) -> usize {
        self.slot.as_ref().map_or(0, |held| held.slot.held_bytes())
    }

    pub fn needed_bytes(&self) -> usize {
        self.slot.as_ref().map_or(0, |held| held.slot.needed_bytes())
    }

    /// Whether it has about as much memory as the last run of its program ended with.
    pub fn is_full_grown(&self) -> bool {
        self.ticket.run.program().memory.of_last_run().is_some_and(|bytes| self.needed_bytes() >= bytes - bytes / 8)
    }

    /// See [`crate::slot::Slot::promise`]. Any run may be small, unless it is known to be on its way to more.
    pub fn promise(&self) -> usize {
        if self.is_leader {
            usize::MAX
        } else if self.is_over_share || (self.ticket.is_admitted() && self.ticket.expected_bytes() > SMALL_RUN_BYTES) {
            0
        } else {
            SMALL_RUN_BYTES
        }
    }

    /// Tries to get the memory that it has paused for.
    pub fn obtain_memory(&mut self) -> bool {
        let promise = self.promise();
        self.slot.as_mut().is_some_and(|held| {
            held.slot.promise(promise);
            held.slot.obtain_memory()
        })
    }

    pub fn lack_of_memory(&self) -> Failure {
        match &self.slot_error {
            Some(error) => Failure::new(Kind::Overloaded, format!("No memory for a run: {error}")),
            None => self.ticket.over_budget(),
        }
    }
}
