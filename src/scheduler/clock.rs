//! Where a run's time goes, and when it is out of time.

use std::time::{Duration, Instant};

use super::task::SLICE;
use crate::error::{Failure, Kind};
use crate::limits::milliseconds;
use crate::run::{Outcome, Stats, Ticket};

/// Long enough for a run that is close to its `cpuLimitMs` to get somewhere.
const SHORTEST_TURN: Duration = Duration::from_micros(100);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Waiting for a thread or a slot, which is not the guest's doing.
    Queued,
    /// Waiting for other runs to free memory, which is not either.
    ShortOfMemory,
    Running,
    /// For the host, or for a timer.
    Waiting,
}

#[derive(Clone, Copy)]
pub struct Clock {
    pub phase: Phase,
    since: Instant,
    pub submitted: Instant,
    /// In the waits that have ended.
    waited: Duration,
    pub stats: Stats,
}

impl Clock {
    pub fn new(now: Instant) -> Self {
        Self { phase: Phase::Queued, since: now, submitted: now, waited: Duration::ZERO, stats: Stats::default() }
    }

    pub fn enter(&mut self, phase: Phase, now: Instant) {
        let elapsed = now.saturating_duration_since(self.since);
        match self.phase {
            Phase::Queued | Phase::ShortOfMemory => self.stats.queued += elapsed,
            Phase::Running | Phase::Waiting => self.stats.duration += elapsed,
        }
        self.waited = self.waited(now);
        self.phase = phase;
        self.since = now;
    }

    /// Makes all the time so far count as queueing: the guest has not begun, or is going to begin again.
    pub fn restart(&mut self, now: Instant) {
        self.enter(self.phase, now);
        self.stats = Stats { queued: self.stats.queued + self.stats.duration, ..Stats::default() };
    }

    pub fn since(&self) -> Instant {
        self.since
    }

    /// How long it has waited for the host and for timers, in all.
    pub fn waited(&self, now: Instant) -> Duration {
        let is_waiting = self.phase == Phase::Waiting;
        self.waited + if is_waiting { now.saturating_duration_since(self.since) } else { Duration::ZERO }
    }

    /// When the run is out of time, if it stays in this phase.
    pub fn expiry(&self, ticket: &Ticket) -> Instant {
        let left: Duration = match self.phase {
            Phase::Queued | Phase::ShortOfMemory => {
                milliseconds(ticket.limits().max_queue_ms).saturating_sub(self.stats.queued).max(SLICE)
            }
            Phase::Running | Phase::Waiting => ticket.time_limit().saturating_sub(self.stats.duration),
        };
        self.since + left
    }

    /// When a turn that begins now must end: at the end of its `credit`, or as soon as a limit could be passed.
    pub fn end_of_turn(&self, ticket: &Ticket, credit: Duration) -> Instant {
        let cpu_left = ticket.cpu_limit_ms().map(|limit| milliseconds(limit).saturating_sub(self.stats.cpu));
        let length = cpu_left.map_or(credit, |left| left.max(SHORTEST_TURN).min(credit));
        (self.since + length).min(self.expiry(ticket))
    }

    /// The clock of a run that is still in its turn, as it would be if that had been all work.
    pub fn with_turn_so_far(mut self, now: Instant) -> Self {
        self.stats.cpu += now.saturating_duration_since(self.since);
        self
    }

    /// Why the run must end now, if it must.
    pub fn reason_to_end<'a>(&self, ticket: &'a Ticket, now: Instant) -> Option<&'a Failure> {
        let waited_too_long = |what| {
            Failure::over_limit(Kind::Overloaded, what, "maxQueueMs", format!("{} ms", ticket.limits().max_queue_ms))
        };
        if ticket.doomed().is_none() && now >= self.expiry(ticket) {
            ticket.doom(&match self.phase {
                Phase::Queued => waited_too_long("The run waited too long for a thread"),
                Phase::ShortOfMemory => waited_too_long("The run waited too long for other runs to free memory"),
                Phase::Running | Phase::Waiting => ticket.timeout(),
            });
        }
        if let Some(limit) = ticket.cpu_limit_ms().filter(|&limit| self.stats.cpu >= milliseconds(limit)) {
            let what = format!("{} used too much processor time", ticket.subject());
            ticket.doom(&Failure::over_limit(Kind::Timeout, &what, "cpuLimitMs", format!("{limit} ms")));
        }
        ticket.doomed()
    }

    pub fn settle(mut self, ticket: &Ticket, outcome: Outcome, now: Instant) {
        self.enter(self.phase, now);
        ticket.settle(outcome, self.stats);
    }
}
