//! A run in the scheduler's hands: its slot, and its clocks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::pool::PooledSlot;
use crate::error::{Failure, Kind};
use crate::limits::milliseconds;
use crate::run::{Boot, Outcome, Stats, Ticket};

/// How long a run keeps a thread before others get their turn.
pub const SLICE: Duration = Duration::from_millis(2);
/// Nearly all runs end within this much processor time, and go ahead of those that have not.
pub const SHORT: Duration = Duration::from_millis(1);
/// The same for a boot, which every run on a new slot needs first.
const SHORT_BOOT: Duration = Duration::from_millis(100);

/// Where a run's time is going.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// For a thread or a slot, which is not the guest's doing.
    Queued,
    Running,
    /// For the host.
    Waiting,
}

#[derive(Clone, Copy)]
pub struct Clock {
    pub phase: Phase,
    since: Instant,
    pub stats: Stats,
}

impl Clock {
    fn new(now: Instant) -> Self {
        Self { phase: Phase::Queued, since: now, stats: Stats::default() }
    }

    pub fn enter(&mut self, phase: Phase, now: Instant) {
        let elapsed = now.saturating_duration_since(self.since);
        *if self.phase == Phase::Queued { &mut self.stats.queued } else { &mut self.stats.duration } += elapsed;
        (self.phase, self.since) = (phase, now);
    }

    /// Makes all the time so far count as queueing: the guest has not begun, or is going to begin again.
    pub fn restart(&mut self) {
        self.stats = Stats { queued: self.stats.queued + self.stats.duration, ..Stats::default() };
    }

    pub fn since(&self) -> Instant {
        self.since
    }

    /// When the run is out of time, if it stays in this phase.
    pub fn expiry(&self, run: &Ticket) -> Instant {
        self.since
            + match self.phase {
                Phase::Queued => milliseconds(run.limits().max_queue_ms).saturating_sub(self.stats.queued).max(SLICE),
                Phase::Running | Phase::Waiting => run.time_limit().saturating_sub(self.stats.duration),
            }
    }

    /// Why the run must end now, if it must.
    pub fn reason_to_end<'a>(&self, run: &'a Ticket, now: Instant) -> Option<&'a Failure> {
        if run.doomed().is_none() && now >= self.expiry(run) {
            run.doom(&if self.phase == Phase::Queued {
                let limit = format!("{} ms", run.limits().max_queue_ms);
                Failure::over_limit(Kind::Overloaded, "The run waited too long for a thread", "maxQueueMs", limit)
            } else {
                run.timeout()
            });
        }
        run.doomed()
    }

    pub fn settle(mut self, run: &Ticket, outcome: Outcome, now: Instant) {
        self.enter(self.phase, now);
        run.settle(outcome, self.stats);
    }
}

pub struct Task {
    pub ticket: Arc<Ticket>,
    pub clock: Clock,
    pub slot: Option<PooledSlot>,
    /// What is running in the slot, while that has no image yet.
    pub boot: Option<Arc<Boot>>,
    /// Counted among the slots in use, even if it has yet to get one.
    pub is_started: bool,
    /// When it is to be woken, while it sleeps.
    pub wake_at: Option<Instant>,
    /// What is left of its slice.
    pub credit: Duration,
}

impl Task {
    pub fn new(ticket: Arc<Ticket>, now: Instant) -> Box<Self> {
        Box::new(Self {
            ticket,
            boot: None,
            clock: Clock::new(now),
            slot: None,
            is_started: false,
            wake_at: None,
            credit: SHORT,
        })
    }

    pub fn is_short(&self) -> bool {
        self.clock.stats.cpu < if self.ticket.is_waiting_for_boot() { SHORT_BOOT } else { SHORT }
    }
}
