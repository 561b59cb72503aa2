//! A run that finds every thread asleep is begun early. Waking a thread and getting the code ready take about as long as
//! checking the request and packing its inputs do, so the two go on side by side.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use super::task::Task;
use super::{SCHEDULER, Scheduler, State};
use crate::run::{Data, Ticket};
use crate::slot::is_memory_plentiful;
use crate::sync::lock;

impl Scheduler {
    /// Wakes a pump if there is none, and tells whether it has.
    pub fn expect_run(&self) -> bool {
        let Some(mut state) = self.state.try_lock().ok().filter(|state| state.pumps == 0) else { return false };
        state.pumps += 1;
        state.free_pumps += 1;
        drop(state);
        (self.spawn)(|| SCHEDULER.wait().pump());
        true
    }

    /// Starts a run that has no data yet, unless there are others. The caller must `supply` it or `abort` it soon, since
    /// the watchdog is not woken until then.
    pub fn begin(&self, ticket: Ticket) -> bool {
        // An idle slot gives up its spare pages if the data needs the room, but one that has been taken does not.
        if !is_memory_plentiful(ticket.budget) || ticket.has_too_much_code() || !ticket.charge_request() {
            return false;
        }
        let ticket = Arc::new(ticket);
        let now = Instant::now();
        let task = Task::new(ticket.clone(), now);
        let mut state = lock(&self.state);
        if !state.runs.is_empty() || state.free_pumps == 0 {
            return false;
        }
        state.runs.insert(ticket.id, ticket);
        state.queues.push(task, now);
        drop(state);
        self.has_work.store(true, Ordering::Relaxed);
        true
    }

    /// From then on the run is as one that was submitted. If it cannot take the data, it ends without a word.
    pub fn supply(&self, run: u64, data: Data) -> Result<(), Data> {
        let Some(ticket) = lock(&self.state).runs.get(&run).cloned() else { return Err(data) };
        let supplied = ticket.supply(data);
        self.announce_work(lock(&self.state));
        supplied
    }
}

impl State {
    /// A request that turned out to be bad must not take the next one's place in the queue.
    pub(super) fn withdraw_if_unsupplied(&mut self, run: u64) {
        let only_run = self.runs.get(&run).filter(|_| self.runs.len() == 1);
        if let Some(ticket) = only_run.filter(|ticket| ticket.run.request.data().is_none())
            && self.queues.unstarted() == 1
        {
            self.queues.take_last_of(ticket.tenant);
            self.runs.remove(&run);
        }
    }
}
