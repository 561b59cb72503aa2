//! What each tenant's admitted runs hold.

use rustc_hash::FxHashMap;

use super::task::Task;
use crate::run::Tenant;

/// A tenant's share, or one run's part of it.
#[derive(Clone, Copy, Default)]
pub struct Share {
    pub runs: usize,
    /// What the heavy runs are expected to need.
    pub heavy_bytes: usize,
    pub bytes: usize,
    /// The part of `bytes` that leaders hold.
    pub leader_bytes: usize,
    /// What their requests take besides. Intake cannot free that, as it can the requests of runs that wait to start.
    pub request_bytes: usize,
}

impl Share {
    fn replace_part(&mut self, old: Self, new: Self) {
        self.runs = self.runs + new.runs - old.runs;
        self.heavy_bytes = self.heavy_bytes + new.heavy_bytes - old.heavy_bytes;
        self.bytes = self.bytes + new.bytes - old.bytes;
        self.leader_bytes = self.leader_bytes + new.leader_bytes - old.leader_bytes;
        self.request_bytes = self.request_bytes + new.request_bytes - old.request_bytes;
    }
}

/// A heavy run counts for no more than still lets three such runs in, since what it will need is only a guess.
pub fn capped(task: &Task, heavy_bytes: usize) -> usize {
    heavy_bytes.min(task.ticket.budget / 4)
}

#[derive(Default)]
pub struct Shares {
    pub total: Share,
    by_tenant: FxHashMap<Tenant, Share>,
}

impl Shares {
    pub fn of(&self, tenant: Tenant) -> Share {
        self.by_tenant.get(&tenant).copied().unwrap_or_default()
    }

    /// Sets what the task counts for.
    pub fn count(&mut self, task: &mut Task, part: Share) {
        let old = std::mem::replace(&mut task.share, part);
        self.total.replace_part(old, part);
        let share = self.by_tenant.entry(task.ticket.tenant).or_default();
        share.replace_part(old, part);
        if share.runs == 0 {
            self.by_tenant.remove(&task.ticket.tenant);
        }
    }

    /// Notes what the task holds now, and tells it whether its tenant leaves others too little.
    pub fn note_memory(&mut self, task: &mut Task) {
        if task.ticket.is_admitted() {
            let bytes = task.held_bytes();
            let leader_bytes = if task.is_leader { bytes } else { 0 };
            // A heavy run that has lost its reservation counts again as it grows.
            let grown_bytes = if task.share.heavy_bytes > 0 { capped(task, bytes) } else { 0 };
            let heavy_bytes = task.share.heavy_bytes.max(grown_bytes);
            self.count(task, Share { bytes, leader_bytes, heavy_bytes, ..task.share });
            let share = self.of(task.ticket.tenant);
            task.is_over_share = self.has_rivals(task) && share.bytes - share.leader_bytes > task.ticket.budget / 2;
        }
    }

    /// Each run brings its image and its request, so a tenant whose runs do not grow could still fill the budget with more.
    pub fn may_add_run(&self, task: &Task) -> bool {
        let share = self.of(task.ticket.tenant);
        let held_bytes = share.bytes - share.leader_bytes + share.request_bytes;
        !self.has_rivals(task) || held_bytes <= task.ticket.budget / 8 * 5
    }

    /// A tenant that holds half of the budget has one leader at a time, so that some is left for others.
    pub fn may_lead(&self, task: &Task) -> bool {
        let share = self.of(task.ticket.tenant);
        !self.has_rivals(task) || share.leader_bytes == 0 || share.bytes <= task.ticket.budget / 2
    }

    /// A backend that names its tenants has others, even while they have no runs.
    fn has_rivals(&self, task: &Task) -> bool {
        matches!(task.ticket.tenant, Tenant::Named(_)) || self.by_tenant.len() > 1
    }
}
