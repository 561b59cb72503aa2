//! Every task that is not on a thread, and which of them gets one next.
//!
//! Short runs go first, but long ones are owed a third of the time, or a stream of small calls would starve them.
//! Within each kind, tenants take turns.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::admission::Admission;
use super::clock::Phase;
use super::fair_queue::{FairQueue, Line};
use super::pool::{Pool, PooledSlot};
use super::shortage::{Shortage, missing_bytes, refuse_excess_requests};
use super::task::{SHORT, SLICE, Task};
use crate::run::Tenant;
use crate::slot::peers::{self, Figure};

/// Once a tenant's oldest new run has waited this long, half are taken from the newest end, so a flood delays a later
/// call by little.
const FLOODED_AFTER: Duration = Duration::from_millis(5);

pub enum Work {
    Run(Box<Task>),
    Clean(PooledSlot),
}

pub struct Queues {
    new: FairQueue,
    short: FairQueue,
    long: FairQueue,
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
    /// Picks the end of a flooded line. Strict alternation would give each of two tenants the same end every time.
    coin: fastrand::Rng,
    /// No task here expires before this.
    pub next_expiry: Option<Instant>,
}

impl Queues {
    pub fn new(slots: usize) -> Self {
        Self {
            new: FairQueue::default(),
            short: FairQueue::default(),
            long: FairQueue::default(),
            waiting: FxHashMap::default(),
            sleepers: BTreeSet::new(),
            admission: Admission::new(slots),
            shortage: Shortage::default(),
            dirty: Vec::new(),
            slots_in_use: 0,
            owed_to_long: 0,
            coin: fastrand::Rng::with_seed(0),
            next_expiry: None,
        }
    }

    pub fn unstarted(&self) -> usize {
        self.unstarted_queues().map(FairQueue::len).sum()
    }

    fn unstarted_queues(&self) -> impl Iterator<Item = &FairQueue> {
        std::iter::once(&self.new).chain(&self.admission.queues)
    }

    /// The sum of a `measure` over the tenant's runs that wait to start.
    pub fn unstarted_of(&self, tenant: Tenant, measure: fn(&Line) -> usize) -> usize {
        self.unstarted_queues().filter_map(|queue| queue.line(tenant)).map(measure).sum()
    }

    /// The last waiting run of the tenant that has the most by this `measure`, if that is more than `amount`.
    pub fn last_of_largest(&self, measure: fn(&Line) -> usize, amount: usize) -> Option<&Task> {
        let totals =
            self.unstarted_queues().flat_map(FairQueue::tenants).map(|each| (each, self.unstarted_of(each, measure)));
        let (tenant, _) = totals.filter(|&(_, total)| total > amount).max_by_key(|&(_, total)| total)?;
        self.unstarted_queues().find_map(|queue| queue.line(tenant)?.tasks.back()).map(Box::as_ref)
    }

    /// Removes the run that [`Queues::last_of_largest`] gave.
    pub fn take_last_of(&mut self, tenant: Tenant) -> Option<Box<Task>> {
        std::iter::once(&mut self.new).chain(&mut self.admission.queues).find_map(|queue| queue.pop_back(tenant))
    }

    fn has_free_slot(&self) -> bool {
        self.slots_in_use < self.admission.admitted() + self.admission.reserve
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

    /// `has_thread` tells whether one of a tenant's runs is on a thread now.
    pub fn next(&mut self, now: Instant, has_thread: impl Fn(Tenant) -> bool) -> Option<Work> {
        let is_long_owed = self.owed_to_long > 0 && self.has_long_work();
        if self.has_short_work() && !is_long_owed {
            return self.next_short().or_else(|| self.next_new(now)).map(Work::Run);
        }
        if let Some(slot) = self.dirty.pop() {
            return Some(Work::Clean(slot));
        }
        if self.has_free_slot()
            && let Some(task) = self.admission.restart_next(now)
        {
            return Some(Work::Run(self.start(task)));
        }
        // A tenant with one run can use only one thread, and so should not have to wait for it.
        let tenant = self.long.tenants().find(|&tenant| !has_thread(tenant)).or_else(|| self.long.tenants().next())?;
        self.long.pop_front(tenant).map(Work::Run)
    }

    fn next_short(&mut self) -> Option<Box<Task>> {
        let tenant = self.short.tenants().next()?;
        let task = self.short.pop_front(tenant);
        self.short.end_turn(tenant);
        task
    }

    fn next_new(&mut self, now: Instant) -> Option<Box<Task>> {
        let tenant = self.new.tenants().next()?;
        let is_flooded = now > self.new.first_of(tenant)?.clock.since() + FLOODED_AFTER;
        let takes_newest = is_flooded && self.coin.bool();
        let task = if takes_newest { self.new.pop_back(tenant) } else { self.new.pop_front(tenant) }?;
        self.new.end_turn(tenant);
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

    /// Notes a turn. Short work earns long work the same time, of which a long turn uses up twice its length. Each kind
    /// counts once for each tenant that has it. Cleaning a slot is long work of no tenant.
    pub fn account(&mut self, tenant: Option<Tenant>, was_short: bool, time: Duration) {
        if let Some(tenant) = tenant.filter(|_| !was_short) {
            self.long.charge(tenant, time);
        }
        let time = time.as_nanos() as i64;
        let bound = 8 * SLICE.as_nanos() as i64;
        let tenants = |queue: &FairQueue| queue.tenants().len().max(1);
        let weight = tenants(&self.long) as f64 / tenants(&self.new).max(tenants(&self.short)) as f64;
        self.owed_to_long = match was_short {
            true if self.has_long_work() => (self.owed_to_long + (time as f64 * weight) as i64).min(bound),
            false if self.has_short_work() => (self.owed_to_long - 2 * time).max(-bound),
            // Nothing is owed for time that the other kind had no use for.
            _ => 0,
        };
    }

    fn enter(&mut self, task: &mut Task, phase: Phase, now: Instant) {
        task.clock.enter(phase, now);
        self.admission.shares.note_memory(task);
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
        // Otherwise a run's deadline would depend on whether another run had asked before it.
        let phase = if task.ticket.awaits_shared_answer() { Phase::Queued } else { Phase::Waiting };
        self.enter(&mut task, phase, now);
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

    /// Does what can be done for the runs that wait for memory, here or in another process. Tells whether any here still do.
    pub fn relieve_shortage(&mut self, pool: &Pool, now: Instant) -> bool {
        // Asked first, or the host could catch up just after the runs have looked for memory.
        let was_memory_coming = self.shortage.is_memory_coming();
        for task in self.shortage.take_supplied(pool, &mut self.admission.shares, now) {
            self.push(Box::new(task), now);
        }
        // What the dirty slots hold is about to be free.
        if self.dirty.is_empty() {
            let others = self.long.tasks().chain(self.waiting.values().map(Box::as_ref));
            let displaced = self.shortage.displaced(others, pool, &self.admission.shares);
            if !displaced.is_empty() {
                for task in self.extract(|task| displaced.contains(&task.ticket.id)) {
                    self.put_aside(Box::new(task), now);
                }
            }
        }
        if self.dirty.is_empty() && !was_memory_coming {
            self.refuse_request_in_the_way(pool, now);
        }
        let moving = self.admission.admitted().saturating_sub(self.shortage.tasks.len());
        peers::publish(Figure::RunsMoving, || moving);
        if let Some(task) = self.shortage.hopeless(moving, was_memory_coming, &self.admission.shares, now) {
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

    /// Intake makes room for a request, but not for its run. So a larger tenant whose waiting requests take what a run lacks
    /// loses its newest, or it could keep that run stuck for as long as its own runs last.
    fn refuse_request_in_the_way(&mut self, pool: &Pool, now: Instant) {
        let shares = &self.admission.shares;
        let Some(stuck) = self.shortage.neediest(shares) else { return };
        let missing_bytes = missing_bytes(stuck, pool);
        let bytes = |line: &Line| line.request_bytes;
        let total =
            |tenant| shares.of(tenant).bytes + shares.of(tenant).request_bytes + self.unstarted_of(tenant, bytes);
        if missing_bytes > 0
            && let Some(other) = self.last_of_largest(bytes, missing_bytes)
            && other.ticket.budget <= stuck.ticket.budget
            && total(other.ticket.tenant) > total(stuck.ticket.tenant) + missing_bytes
        {
            other.ticket.doom(&other.ticket.over_budget());
            self.expire_by(now);
        }
    }

    /// See [`Admission::end_reservations`].
    pub fn end_reservations(&mut self, now: Instant) -> bool {
        self.admission.end_reservations(self.waiting.values_mut().map(Box::as_mut), now)
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        let queued = self.unstarted_queues().chain([&self.short, &self.long]).flat_map(FairQueue::tasks);
        queued.chain(self.waiting.values().chain(self.shortage.tasks.values()).map(Box::as_ref))
    }

    fn extract(&mut self, wanted: impl Fn(&Task) -> bool) -> Vec<Task> {
        let mut taken = Vec::new();
        taken.extend(self.waiting.extract_if(|_, task| wanted(task)).map(|(_, task)| *task));
        taken.extend(self.shortage.tasks.extract_if(.., |_, task| wanted(task)).map(|(_, task)| *task));
        for queue in [&mut self.new, &mut self.short, &mut self.long].into_iter().chain(&mut self.admission.queues) {
            queue.extract(&wanted, &mut taken);
        }
        taken.iter_mut().for_each(|task| self.stop_sleeping(task));
        taken
    }

    /// Removes the tasks that must end. Their slots become dirty ones.
    pub fn take_ended(&mut self, now: Instant) -> Vec<Task> {
        let mut ended = self.extract(|task| task.clock.reason_to_end(&task.ticket, now).is_some());
        for task in &mut ended {
            self.take_slot_from(task);
        }
        self.next_expiry = self.tasks().map(|task| task.clock.expiry(&task.ticket)).min();
        ended
    }
}

#[cfg(test)]
mod tests;
