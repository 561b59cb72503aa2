//! Admitted runs that are waiting for memory, or for a slot to start in.
//!
//! If all of them could grow until the budget was full, none might be able to finish. So large runs stop at half of the
//! budget, and one is made the *leader*, which may use the rest: the oldest run of the tenant that holds least. When it
//! ends, the next one leads. If even that is too little, other runs that have had no effects are put aside. A run is
//! refused only when all of them are stuck. Processes that share a budget keep these rules together.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime};

use super::clock::Phase;
use super::pool::Pool;
use super::shares::Shares;
use super::task::Task;
use crate::limits::SMALL_RUN_BYTES;
use crate::run::Tenant;
use crate::slot;
use crate::slot::peers::{self, Figure};

/// A leader may be a runaway, or wait for the host for long. Once it has had this much time, another is made.
const LEADER_PATIENCE: Duration = Duration::from_secs(1);
/// Slots that are being reset and results on their way hold memory too, so a standstill may end by itself.
const STANDSTILL_PATIENCE: Duration = Duration::from_secs(1);
/// After a run has been refused, time for its memory to reach the others.
const TIME_TO_CLEAN: Duration = Duration::from_millis(20);

struct Leader {
    run: u64,
    tenant: Tenant,
    /// Its `stats.duration` at which it has had its time.
    patience: Duration,
    /// When that will be. It is unknown while the leader waits for a thread.
    until: Option<Instant>,
}

impl Leader {
    fn leads_at(&self, now: Instant) -> bool {
        self.until.is_none_or(|until| now < until)
    }
}

/// A leader's need for memory that other runs hold.
struct Claim {
    /// The leader, unless it is in another process.
    run: Option<u64>,
    missing_bytes: usize,
    /// What its tenant would then hold.
    tenant_bytes: usize,
}

fn milliseconds_since_1970(from_now: Duration) -> usize {
    (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + from_now).as_millis() as usize
}

/// What the task's tenant would hold if the task had what it is waiting for.
fn tenant_bytes_with(task: &Task, shares: &Shares) -> usize {
    shares.of(task.ticket.tenant).bytes + task.needed_bytes().saturating_sub(task.held_bytes())
}

/// How much others must give back before a leader can go on, or a task can have a slot.
pub fn missing_bytes(task: &Task, pool: &Pool) -> usize {
    if task.slot.is_none() {
        return SMALL_RUN_BYTES;
    }
    let ceiling = slot::ceiling(task.needed_bytes(), task.ticket.budget);
    let total = slot::memory_in_use() + task.needed_bytes();
    total.saturating_sub(task.held_bytes() + pool.held_bytes() + ceiling)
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
    pub fn take_supplied(&mut self, pool: &Pool, shares: &mut Shares, now: Instant) -> Vec<Task> {
        let mut may_find_slot = true;
        let mut supply = |task: &mut Task| {
            if task.slot.is_none() {
                may_find_slot = may_find_slot && task.take_slot(pool);
                return may_find_slot;
            }
            shares.note_memory(task);
            task.obtain_memory()
        };
        let mut supplied: Vec<_> = self.tasks.extract_if(.., |_, task| supply(task)).map(|(_, task)| *task).collect();
        if let Some(run) = self.next_leader(shares, now) {
            let task = self.tasks.get_mut(&run).expect("it was found there");
            let patience = task.clock.stats.duration + LEADER_PATIENCE;
            self.leader =
                Some(Leader { run, tenant: task.ticket.tenant, patience, until: Some(now + LEADER_PATIENCE) });
            task.is_leader = true;
            shares.note_memory(task);
            if task.obtain_memory() {
                supplied.extend(self.tasks.remove(&run).map(|task| *task));
            }
        }
        if !supplied.is_empty() {
            self.give_up_at = None;
        }
        if peers::exist() {
            let time = |until: Instant| milliseconds_since_1970(until.saturating_duration_since(now));
            let until = self.leader.as_ref().filter(|leader| leader.leads_at(now));
            let until = until.map_or(0, |leader| leader.until.map_or(peers::MAX_FIGURE, time));
            peers::publish(Figure::LeadsUntil, || until);
        }
        supplied
    }

    /// The run to make a leader now, if any. It need not wait for a leader whose tenant holds far more than its own.
    fn next_leader(&self, shares: &Shares, now: Instant) -> Option<u64> {
        let candidates =
            self.tasks.values().filter(|task| task.slot.is_some() && !task.is_leader && shares.may_lead(task));
        let task = candidates.min_by_key(|task| shares.of(task.ticket.tenant).bytes)?;
        let far_more = (2 * shares.of(task.ticket.tenant).bytes).max(task.ticket.budget / 4);
        let here =
            self.leader.iter().filter(|leader| leader.leads_at(now)).map(|leader| shares.of(leader.tenant).bytes);
        let time = milliseconds_since_1970(Duration::ZERO);
        let elsewhere =
            peers::all().filter(|peer| peer.get(Figure::LeadsUntil) > time).map(|peer| peer.get(Figure::Bytes));
        here.chain(elsewhere).all(|bytes| bytes > far_more).then_some(task.ticket.id)
    }

    fn own_claim(&self, pool: &Pool, shares: &Shares) -> Option<Claim> {
        let leaders = self.tasks.values().filter(|task| task.is_leader);
        let leader = leaders.min_by_key(|task| shares.of(task.ticket.tenant).bytes)?;
        let missing_bytes = missing_bytes(leader, pool);
        Some(Claim { run: Some(leader.ticket.id), missing_bytes, tenant_bytes: tenant_bytes_with(leader, shares) })
    }

    /// The runs to put aside so that a leader can go on. `others` are the admitted runs that are not waiting for memory.
    pub fn displaced<'a>(&'a self, others: impl Iterator<Item = &'a Task>, pool: &Pool, shares: &Shares) -> Vec<u64> {
        let own = self.own_claim(pool, shares);
        let in_need = peers::all().find(|peer| peer.get(Figure::BytesMissing) > 0 && (peer.is_ahead || own.is_none()));
        let of_peer = in_need.map(|peer| {
            pool.shed();
            let missing_bytes = peer.get(Figure::BytesMissing);
            Claim { run: None, missing_bytes, tenant_bytes: peer.get(Figure::Bytes) + missing_bytes }
        });
        let lacks_slot = self.tasks.values().any(|task| task.slot.is_none());
        let mut missing_here = if lacks_slot { SMALL_RUN_BYTES } else { 0 };
        let mut displaced = Vec::new();
        if let Some(claim) = of_peer.or(own) {
            let missing_bytes;
            (displaced, missing_bytes) = self.choose_for(&claim, others, shares);
            // Too few would help nobody, unless other processes can add theirs.
            if claim.run.is_some() && missing_bytes > 0 {
                displaced.clear();
                missing_here = missing_bytes;
            }
        }
        peers::publish(Figure::BytesMissing, || missing_here);
        displaced
    }

    /// Picks runs without effects, of the largest tenant and the youngest first, and tells how much is then still missing.
    /// A run that is not stuck itself gives way only to a smaller tenant.
    fn choose_for<'a>(
        &'a self,
        claim: &Claim,
        others: impl Iterator<Item = &'a Task>,
        shares: &Shares,
    ) -> (Vec<u64>, usize) {
        let tenant_bytes = |task: &Task| shares.of(task.ticket.tenant).bytes;
        // Another process cannot tell whether it would help, so small runs are not made to start again for it.
        let least_bytes = if claim.run.is_some() { 0 } else { SMALL_RUN_BYTES };
        let mut candidates: Vec<_> = (self.tasks.values().map(Box::as_ref))
            .chain(others.filter(|task| tenant_bytes(task) > claim.tenant_bytes))
            .filter(|task| Some(task.ticket.id) != claim.run && task.held_bytes() > least_bytes)
            .filter(|task| !task.ticket.has_had_effects())
            .collect();
        candidates.sort_by_key(|task| Reverse((tenant_bytes(task), task.ticket.id)));
        let mut missing_bytes = claim.missing_bytes;
        let mut chosen = Vec::new();
        for task in candidates {
            if missing_bytes == 0 {
                break;
            }
            missing_bytes = missing_bytes.saturating_sub(task.held_bytes());
            chosen.push(task.ticket.id);
        }
        (chosen, missing_bytes)
    }

    /// Of the runs that only a full budget holds back, that of the smallest tenant.
    pub fn neediest(&self, shares: &Shares) -> Option<&Task> {
        let stuck = self.tasks.values().filter(|task| task.is_leader || task.slot.is_none());
        stuck.min_by_key(|task| tenant_bytes_with(task, shares)).map(Box::as_ref)
    }

    /// Whether a busy event loop has yet to collect or read results, and so to free their memory.
    pub fn is_memory_coming(&self) -> bool {
        !self.tasks.is_empty()
            && (slot::brief_bytes() > 0 || self.tasks.values().any(|task| task.ticket.is_host_behind()))
    }

    /// The run to refuse, if for too long no admitted run has been `moving`. It is the largest tenant's youngest among
    /// those with effects, since their memory cannot be had in any other way.
    pub fn hopeless(&mut self, moving: usize, was_memory_coming: bool, shares: &Shares, now: Instant) -> Option<&Task> {
        if self.tasks.is_empty() || moving + peers::total(Figure::RunsMoving) > 0 {
            self.give_up_at = None;
            return None;
        }
        if now < *self.give_up_at.get_or_insert(now + STANDSTILL_PATIENCE) || was_memory_coming {
            return None;
        }
        let rank = |task: &Task| (shares.of(task.ticket.tenant).bytes, task.ticket.has_had_effects(), task.ticket.id);
        let task = self.tasks.values().max_by_key(|task| rank(task))?;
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
