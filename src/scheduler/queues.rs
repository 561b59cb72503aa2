//! Every task that is not on a thread, and which of them gets one next.
//!
//! Short runs go first, but long ones are owed a third of the time, or a stream of small calls would starve them.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::admission::Admission;
use super::clock::Phase;
use super::pool::{Pool, PooledSlot};
use super::shortage::{Shortage, refuse_excess_requests};
use super::task::{SHORT, SLICE, Task};

/// Once the oldest new run has waited this long, every other one is taken from the newest end, so a flood delays a
/// later call by little.
const FLOODED_AFTER: Duration = Duration::from_millis(5);

pub enum Work {
    Run(Box<Task>),
    Clean(PooledSlot),
}

pub struct Queues {
    new: VecDeque<Box<Task>>,
    short: VecDeque<Box<Task>>,
    long: VecDeque<Box<Task>>,
    /// For the host, or for a time.
    waiting: FxHashMap<u64, Box<Task>>,
    /// The waiting runs that have a time to be woken at.
    sleepers: BTreeSet<(Instant, u64)>,
    pub admission: Admission,
    shortage: Shortage,
    /// Slots that were taken from a run, and have yet to be reset.
    pub dirty: Vec<PooledSlot>,
    /// Slots held by runs, or not yet cleaned.
    pub slots_in_use: usize,
    /// In nanoseconds. While it is positive, long runs go first.
    owed_to_long: i64,
    took_newest: bool,
    /// No task here expires before this.
    pub next_expiry: Option<Instant>,
}

impl Queues {
    pub fn new(slots: usize) -> Self {
        Self {
            new: VecDeque::new(),
            short: VecDeque::new(),
            long: VecDeque::new(),
            waiting: FxHashMap::default(),
            sleepers: BTreeSet::new(),
            admission: Admission::new(slots),
            shortage: Shortage::default(),
            dirty: Vec::new(),
            slots_in_use: 0,
            owed_to_long: 0,
            took_newest: false,
            next_expiry: None,
        }
    }

    pub fn unstarted(&self) -> usize {
        self.new.len() + self.admission.lines().iter().map(|line| line.len()).sum::<usize>()
    }

    fn has_free_slot(&self) -> bool {
        self.slots_in_use < self.admission.admitted + self.admission.reserve
    }

    fn can_start_new(&self) -> bool {
        !self.new.is_empty() && self.has_free_slot()
    }

    fn can_restart(&self) -> bool {
        self.has_free_slot() && self.admission.can_restart()
    }

    /// How many tasks could use a thread now.
    pub fn runnable(&self) -> usize {
        let new = if self.can_start_new() { self.new.len() } else { 0 };
        new + self.short.len() + self.long.len() + usize::from(self.can_restart())
    }

    fn has_short_work(&self) -> bool {
        !self.short.is_empty() || self.can_start_new()
    }

    fn has_long_work(&self) -> bool {
        !self.long.is_empty() || !self.dirty.is_empty() || self.can_restart()
    }

    pub fn next(&mut self, now: Instant) -> Option<Work> {
        let is_long_owed = self.owed_to_long > 0 && self.has_long_work();
        if self.has_short_work() && !is_long_owed {
            return self.short.pop_front().or_else(|| self.next_new(now)).map(Work::Run);
        }
        if let Some(slot) = self.dirty.pop() {
            return Some(Work::Clean(slot));
        }
        if self.has_free_slot()
            && let Some(task) = self.admission.restart_next()
        {
            return Some(Work::Run(self.start(task)));
        }
        self.long.pop_front().map(Work::Run)
    }

    fn next_new(&mut self, now: Instant) -> Option<Box<Task>> {
        let is_flooded = now > self.new.front()?.clock.since() + FLOODED_AFTER;
        self.took_newest = is_flooded && !self.took_newest;
        let task = if self.took_newest { self.new.pop_back() } else { self.new.pop_front() }?;
        Some(self.start(task))
    }

    fn start(&mut self, mut task: Box<Task>) -> Box<Task> {
        self.slots_in_use += 1;
        task.is_started = true;
        task
    }

    /// Notes that the task is giving up its slot, which stays in use until it is clean.
    pub fn release(&mut self, task: &mut Task) {
        self.admission.release(task);
        self.shortage.release(task.ticket.id);
    }

    /// The same, and leaves the cleaning to a pump.
    fn take_slot_from(&mut self, task: &mut Task) {
        self.release(task);
        match task.slot.take() {
            Some(slot) => self.dirty.push(slot),
            None => self.slots_in_use -= usize::from(task.is_started),
        }
        task.is_started = false;
    }

    /// Notes a turn. Short work earns long work the same time, of which a long turn uses up twice its length.
    pub fn account(&mut self, was_short: bool, time: Duration) {
        let time = time.as_nanos() as i64;
        let bound = 8 * SLICE.as_nanos() as i64;
        self.owed_to_long = match was_short {
            true if self.has_long_work() => (self.owed_to_long + time).min(bound),
            false if self.has_short_work() => (self.owed_to_long - 2 * time).max(-bound),
            // Nothing is owed for time that the other kind had no use for.
            _ => 0,
        };
    }

    fn enter(&mut self, task: &mut Task, phase: Phase, now: Instant) {
        task.clock.enter(phase, now);
        self.shortage.follow(task, now);
        let expiry = if task.ticket.doomed().is_some() { now } else { task.clock.expiry(&task.ticket) };
        self.expire_by(expiry);
    }

    pub fn expire_by(&mut self, expiry: Instant) {
        self.next_expiry = Some(self.next_expiry.map_or(expiry, |next| next.min(expiry)));
    }

    pub fn push(&mut self, mut task: Box<Task>, now: Instant) {
        self.enter(&mut task, Phase::Queued, now);
        // A task that stopped early goes on with the rest of its slice, ahead of those that wait for a whole one.
        let is_in_mid_slice = task.is_started && !task.credit.is_zero();
        if task.credit.is_zero() {
            task.credit = if task.is_short() { SHORT } else { SLICE };
        }
        let queue = match (task.is_started, task.is_short()) {
            (false, _) => &mut self.new,
            (true, true) => &mut self.short,
            (true, false) => &mut self.long,
        };
        if is_in_mid_slice { queue.push_front(task) } else { queue.push_back(task) }
    }

    /// Starts the run again from the beginning, once it can be admitted.
    pub fn put_aside(&mut self, mut task: Box<Task>, now: Instant) {
        self.take_slot_from(&mut task);
        task.forget_attempt(now);
        self.enter(&mut task, Phase::Queued, now);
        self.admission.put_aside(task);
    }

    /// Starts the run again from the beginning, as a new one.
    pub fn restart(&mut self, mut task: Box<Task>, now: Instant) {
        self.take_slot_from(&mut task);
        task.forget_attempt(now);
        self.push(task, now);
    }

    pub fn park(&mut self, mut task: Box<Task>, now: Instant) {
        self.enter(&mut task, Phase::Waiting, now);
        task.wake_at = task.ticket.take_wake_time();
        self.sleepers.extend(task.wake_at.map(|time| (time, task.ticket.id)));
        self.waiting.insert(task.ticket.id, task);
    }

    pub fn wake(&mut self, run: u64, now: Instant) {
        if let Some(mut task) = self.waiting.remove(&run) {
            self.stop_sleeping(&mut task);
            self.push(task, now);
        }
    }

    fn stop_sleeping(&mut self, task: &mut Task) {
        if let Some(time) = task.wake_at.take() {
            self.sleepers.remove(&(time, task.ticket.id));
        }
    }

    /// Wakes the sleepers whose time has come, and tells when the next one's does.
    pub fn wake_sleepers(&mut self, now: Instant) -> Option<Instant> {
        loop {
            let &(time, run) = self.sleepers.first()?;
            if time > now {
                return Some(time);
            }
            self.wake(run, now);
        }
    }

    pub fn wait_for_memory(&mut self, mut task: Box<Task>, now: Instant) {
        self.enter(&mut task, Phase::ShortOfMemory, now);
        self.shortage.tasks.insert(task.ticket.id, task);
    }

    /// Does what can be done for the runs that wait for memory, and tells whether any still do.
    pub fn relieve_shortage(&mut self, pool: &Pool, now: Instant) -> bool {
        // Asked first, or the host could catch up just after the runs have looked for memory.
        let was_host_behind = self.shortage.is_host_behind();
        for task in self.shortage.take_supplied(pool, now) {
            self.push(Box::new(task), now);
        }
        // What the dirty slots hold is about to be free.
        if self.dirty.is_empty() {
            for task in self.shortage.take_displaced(pool) {
                self.put_aside(Box::new(task), now);
            }
        }
        if let Some(task) = self.shortage.hopeless(self.admission.admitted, was_host_behind, now) {
            let ticket = task.ticket.clone();
            let failure = task.lack_of_memory();
            if !refuse_excess_requests(self.tasks(), ticket.budget) {
                ticket.doom(&failure);
            }
            self.expire_by(now);
        }
        self.admission.is_memory_short = self.shortage.tasks.len() > 1;
        !self.shortage.tasks.is_empty()
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        let queued = [&self.new, &self.short, &self.long].into_iter().chain(self.admission.lines()).flatten();
        queued.chain(self.waiting.values()).chain(self.shortage.tasks.values()).map(|task| &**task)
    }

    /// Removes the tasks that must end. Their slots become dirty ones.
    pub fn take_ended(&mut self, now: Instant) -> Vec<Task> {
        let must_end = |task: &Task| task.clock.reason_to_end(&task.ticket, now).is_some();
        let mut ended = Vec::new();
        ended.extend(self.waiting.extract_if(|_, task| must_end(task)).map(|(_, task)| *task));
        ended.extend(self.shortage.tasks.extract_if(.., |_, task| must_end(task)).map(|(_, task)| *task));
        for queue in [&mut self.new, &mut self.short, &mut self.long].into_iter().chain(self.admission.lines_mut()) {
            let (over, rest): (VecDeque<_>, _) = queue.drain(..).partition(|task| must_end(task));
            *queue = rest;
            ended.extend(over.into_iter().map(|task| *task));
        }
        for task in &mut ended {
            self.stop_sleeping(task);
            self.take_slot_from(task);
        }
        self.next_expiry = self.tasks().map(|task| task.clock.expiry(&task.ticket)).min();
        ended
    }
}

#[cfg(test)]
mod tests;
