//! Which run gets a thread next.
//!
//! Short runs go first, but long ones are owed a third of the time, or a stream of small calls would starve them.
//!
//! Slots are bounded, and long runs may hold all but a reserve. A run that starts in the reserve and turns out long, or
//! wants to call the host, is put aside and started again later. It has had no effects, so nobody can tell.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::pool::PooledSlot;
use super::task::{Phase, SHORT, SLICE, Task};
use crate::limits::{MAX_IDLE_SLOTS, MAX_SLOTS, MIB, RESERVED_SLOTS};

/// Once the oldest new run has waited this long, every other one is taken from the newest end, so a flood delays a
/// later call by little.
const FLOODED_AFTER: Duration = Duration::from_millis(5);

pub enum Work {
    Run(Box<Task>),
    Clean(PooledSlot),
}

#[derive(Default)]
pub struct Queues {
    new: VecDeque<Box<Task>>,
    short: VecDeque<Box<Task>>,
    long: VecDeque<Box<Task>>,
    put_aside: VecDeque<Box<Task>>,
    waiting: FxHashMap<u64, Box<Task>>,
    /// The waiting runs that have a time to be woken at.
    sleepers: BTreeSet<(Instant, u64)>,
    pub dirty: Vec<PooledSlot>,
    /// Slots held by runs, or not yet cleaned.
    pub slots_in_use: usize,
    admitted: usize,
    /// In nanoseconds.
    owed_to_long: i64,
    took_newest: bool,
    /// No task here expires before this.
    pub next_expiry: Option<Instant>,
}

/// How many runs may be admitted: few enough that their images alone leave most of the budget free.
fn admission_limit(task: &Task) -> usize {
    (task.ticket.budget / (2 * MIB)).clamp(8, MAX_SLOTS - MAX_IDLE_SLOTS - 2 * RESERVED_SLOTS)
}

impl Queues {
    pub fn unstarted(&self) -> usize {
        self.new.len() + self.put_aside.len()
    }

    fn can_start_new(&self) -> bool {
        !self.new.is_empty() && self.slots_in_use < self.admitted + RESERVED_SLOTS
    }

    fn can_restart(&self) -> bool {
        let has_slot = self.slots_in_use < self.admitted + RESERVED_SLOTS;
        has_slot && self.is_room_owed()
    }

    fn is_room_owed(&self) -> bool {
        self.put_aside.front().is_some_and(|task| self.admitted < admission_limit(task))
    }

    /// How many tasks could use a thread now.
    pub fn runnable(&self) -> usize {
        let new = if self.can_start_new() { self.new.len() } else { 0 };
        new + self.short.len() + self.long.len() + usize::from(self.can_restart())
    }

    fn has_short(&self) -> bool {
        !self.short.is_empty() || self.can_start_new()
    }

    fn has_long(&self) -> bool {
        !self.long.is_empty() || !self.dirty.is_empty() || self.can_restart()
    }

    pub fn next(&mut self, now: Instant) -> Option<Work> {
        if self.has_short() && (self.owed_to_long <= 0 || !self.has_long()) {
            return self.short.pop_front().or_else(|| self.next_new(now)).map(Work::Run);
        }
        if let Some(slot) = self.dirty.pop() {
            return Some(Work::Clean(slot));
        }
        let restarted = self.can_restart().then(|| self.put_aside.pop_front()).flatten();
        let restarted = restarted.map(|task| self.start(task)).inspect(|task| self.admit(task));
        restarted.or_else(|| self.long.pop_front()).map(Work::Run)
    }

    fn next_new(&mut self, now: Instant) -> Option<Box<Task>> {
        self.took_newest = !self.took_newest && now > self.new.front()?.clock.since() + FLOODED_AFTER;
        let task = if self.took_newest { self.new.pop_back() } else { self.new.pop_front() }?;
        Some(self.start(task))
    }

    fn start(&mut self, mut task: Box<Task>) -> Box<Task> {
        self.slots_in_use += 1;
        task.is_started = true;
        task
    }

    fn admit(&mut self, task: &Task) {
        self.admitted += 1;
        task.ticket.admit();
    }

    /// Lets the task keep its slot to the end, if there is room and nobody put aside earlier is owed it.
    pub fn try_admit(&mut self, task: &Task) -> bool {
        if !task.ticket.is_admitted() && !self.is_room_owed() && self.admitted < admission_limit(task) {
            self.admit(task);
        }
        task.ticket.is_admitted()
    }

    /// Notes that the task is giving up its slot, which stays in use until it is clean.
    pub fn retire(&mut self, task: &Task) {
        self.admitted -= usize::from(task.ticket.is_admitted());
    }

    pub fn account(&mut self, was_short: bool, time: Duration) {
        let time = time.as_nanos() as i64;
        let bound = 8 * SLICE.as_nanos() as i64;
        self.owed_to_long = match was_short {
            true if self.has_long() => (self.owed_to_long + time).min(bound),
            false if self.has_short() => (self.owed_to_long - 2 * time).max(-bound),
            _ => 0,
        };
    }

    fn enter(&mut self, task: &mut Task, phase: Phase, now: Instant) {
        task.clock.enter(phase, now);
        let expiry = if task.ticket.doomed().is_some() { now } else { task.clock.expiry(&task.ticket) };
        self.expire_by(expiry);
    }

    pub fn expire_by(&mut self, expiry: Instant) {
        self.next_expiry = Some(self.next_expiry.map_or(expiry, |next| next.min(expiry)));
    }

    pub fn push(&mut self, mut task: Box<Task>, now: Instant) {
        self.enter(&mut task, Phase::Queued, now);
        let has_credit = !task.credit.is_zero();
        if !has_credit {
            task.credit = if task.is_short() { SHORT } else { SLICE };
        }
        let queue = match (task.is_started, task.is_short()) {
            (false, _) => &mut self.new,
            (true, true) => &mut self.short,
            (true, false) => &mut self.long,
        };
        // A task that stopped for the host goes on with the rest of its slice.
        if has_credit && task.is_started { queue.push_front(task) } else { queue.push_back(task) }
    }

    pub fn put_aside(&mut self, mut task: Box<Task>, now: Instant) {
        self.enter(&mut task, Phase::Queued, now);
        task.clock.restart();
        task.ticket.forget_attempt();
        (task.is_started, task.credit) = (false, SLICE);
        self.dirty.extend(task.slot.take());
        // Those with a smaller budget go behind, where they cannot hold up runs that there is room for.
        let place = self.put_aside.partition_point(|other| admission_limit(other) >= admission_limit(&task));
        self.put_aside.insert(place, task);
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

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        let queued = [&self.new, &self.short, &self.long, &self.put_aside].into_iter().flatten();
        queued.chain(self.waiting.values()).map(|task| &**task)
    }

    /// Removes the tasks that must end. Their slots become dirty ones.
    pub fn take_ended(&mut self, now: Instant) -> Vec<Task> {
        let must_end = |task: &Task| task.clock.reason_to_end(&task.ticket, now).is_some();
        let mut ended: Vec<_> = self.waiting.extract_if(|_, task| must_end(task)).map(|(_, task)| *task).collect();
        for queue in [&mut self.new, &mut self.short, &mut self.long, &mut self.put_aside] {
            let (over, rest): (VecDeque<_>, _) = queue.drain(..).partition(|task| must_end(task));
            *queue = rest;
            ended.extend(over.into_iter().map(|task| *task));
        }
        for task in &mut ended {
            self.stop_sleeping(task);
            self.retire(task);
            self.dirty.extend(task.slot.take());
        }
        self.next_expiry = self.tasks().map(|task| task.clock.expiry(&task.ticket)).min();
        ended
    }
}
