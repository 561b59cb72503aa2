//! Admitted runs that are waiting for memory, or for a slot to start in.
//!
//! If all of them could grow until the budget was full, none might be able to finish. So large runs stop at half of the
//! budget, and the oldest is made the *leader*, which may use the rest. When it ends, the next one leads. If even that
//! is too little, other runs that have had no effects are put aside. A run is refused only when all of them are stuck.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::clock::Phase;
use super::pool::Pool;
use super::task::Task;
use crate::slot;

/// A leader may be a runaway, or wait for the host for long. Once it has had this much time, another is made.
const LEADER_PATIENCE: Duration = Duration::from_secs(1);
/// Slots that are being reset and results on their way hold memory too, so a standstill may end by itself.
const STANDSTILL_PATIENCE: Duration = Duration::from_secs(1);
/// After a run has been refused, time for its memory to reach the others.
const TIME_TO_CLEAN: Duration = Duration::from_millis(20);

struct Leader {
    run: u64,
    /// Its `stats.duration` at which it has had its time.
    patience: Duration,
    /// When that will be. It is unknown while the leader waits for a thread.
    until: Option<Instant>,
}

#[derive(Default)]
pub struct Shortage {
    /// By id, so the oldest is first.
    pub tasks: BTreeMap<u64, Box<Task>>,
    /// The latest one.
    leader: Option<Leader>,
    give_up_at: Option<Instant>,
}

impl Shortage {
    /// Notes that the run is giving up its slot.
    pub fn release(&mut self, run: u64) {
        self.leader.take_if(|leader| leader.run == run);
    }

    /// Notes that the task has entered a phase.
    pub fn follow(&mut self, task: &Task, now: Instant) {
        // One that has stopped growing needs no more room kept for it.
        if task.is_leader && task.clock.phase == Phase::Waiting && task.is_full_grown() {
            self.release(task.ticket.id);
        }
        if let Some(leader) = self.leader.as_mut().filter(|leader| leader.run == task.ticket.id) {
            let left = leader.patience.saturating_sub(task.clock.stats.duration);
            leader.until = (left.is_zero() || task.clock.phase != Phase::Queued).then(|| now + left);
        }
    }

    /// Removes the tasks that there is memory for now.
    pub fn take_supplied(&mut self, pool: &Pool, now: Instant) -> Vec<Task> {
        let mut may_find_slot = true;
        let mut supply = |task: &mut Task| {
            if task.slot.is_none() {
                may_find_slot = may_find_slot && task.take_slot(pool);
                return may_find_slot;
            }
            if task.obtain_memory() {
                return true;
            }
            let has_leader = self.leader.as_ref().is_some_and(|leader| leader.until.is_none_or(|until| now < until));
            if has_leader || task.is_leader {
                return false;
            }
            let patience = task.clock.stats.duration + LEADER_PATIENCE;
            self.leader = Some(Leader { run: task.ticket.id, patience, until: Some(now + LEADER_PATIENCE) });
            task.is_leader = true;
            task.obtain_memory()
        };
        let supplied: Vec<_> = self.tasks.extract_if(.., |_, task| supply(task)).map(|(_, task)| *task).collect();
        if !supplied.is_empty() {
            self.give_up_at = None;
        }
        supplied
    }

    /// Removes the youngest runs without effects whose memory would let the oldest leader go on, if there are enough.
    pub fn take_displaced(&mut self, pool: &Pool) -> Vec<Task> {
        let Some(leader) = self.tasks.values().find(|task| task.is_leader) else { return Vec::new() };
        let ceiling = slot::ceiling(leader.needed_bytes(), leader.ticket.budget);
        let total = slot::memory_in_use() + leader.needed_bytes();
        let mut missing = total.saturating_sub(leader.held_bytes() + pool.held_bytes() + ceiling);
        let mut displaced = Vec::new();
        for (&id, task) in self.tasks.iter().rev().filter(|(id, _)| **id != leader.ticket.id) {
            if missing > 0 && task.slot.is_some() && !task.ticket.has_had_effects() {
                missing = missing.saturating_sub(task.held_bytes());
                displaced.push(id);
            }
        }
        if missing > 0 {
            return Vec::new();
        }
        displaced.iter().filter_map(|id| self.tasks.remove(id)).map(|task| *task).collect()
    }

    /// Whether a busy event loop has yet to collect results, and so to free their memory.
    pub fn is_host_behind(&self) -> bool {
        self.tasks.values().any(|task| task.ticket.is_host_behind())
    }

    /// The run to refuse, if for too long every admitted run has been here. It is the youngest of those with effects,
    /// since their memory cannot be had in any other way.
    pub fn hopeless(&mut self, admitted: usize, was_host_behind: bool, now: Instant) -> Option<&Task> {
        if self.tasks.is_empty() || self.tasks.len() < admitted {
            self.give_up_at = None;
            return None;
        }
        if now < *self.give_up_at.get_or_insert(now + STANDSTILL_PATIENCE) {
            return None;
        }
        if was_host_behind {
            return None;
        }
        let task = self.tasks.values().max_by_key(|task| (task.ticket.has_had_effects(), task.ticket.id))?;
        if task.slot.is_some() {
            self.give_up_at = Some(now + TIME_TO_CLEAN);
        }
        Some(task)
    }
}

/// For a standstill. If the requests that wait take over half of the budget, refusing one run would free too little. So
/// this refuses the largest, and of equal ones the youngest, until they take no more. Tells whether there were any.
pub fn refuse_excess_requests<'a>(tasks: impl Iterator<Item = &'a Task>, budget: usize) -> bool {
    let may_refuse = |task: &&Task| !task.is_leader && !task.ticket.has_had_effects() && task.ticket.budget <= budget;
    let mut tickets: Vec<_> = tasks.filter(may_refuse).map(|task| &task.ticket).collect();
    tickets.sort_by_key(|ticket| Reverse((ticket.request_bytes(), ticket.id)));
    let mut total: usize = tickets.iter().map(|ticket| ticket.request_bytes()).sum();
    let has_excess = total > budget / 2;
    for ticket in tickets {
        if total <= budget / 2 {
            break;
        }
        total -= ticket.request_bytes();
        ticket.doom(&ticket.over_budget());
    }
    has_excess
}
