//! A run, as the scheduler and the port see it, from its submission until it is settled. None of this runs inside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::inside::Report;
use super::link::Link;
use super::{Data, Event, LogLines, Mailboxes, Outcome, Reply, Request, Run, Service, Stage, Stats, Tenant};
use crate::error::{Failure, Kind, Refusal};
use crate::limits::{Limits, MIB, SMALL_RUN_BYTES, milliseconds};
use crate::slot::{self, Charge, Shared};
use crate::system;

pub struct Ticket {
    pub id: u64,
    /// Groups runs for `stats()`.
    pub sandbox: u32,
    pub tenant: Tenant,
    /// The most that all runs may hold together.
    pub budget: usize,
    pub run: Arc<Run>,
    is_waiting_for_boot: AtomicBool,
    is_settled: AtomicBool,
    doom: Shared<Failure>,
    request_charge: Charge,
    late_data_charge: Charge,
    /// The most that it has needed in any attempt, or zero while that is little.
    grown_bytes: AtomicUsize,
}

impl Ticket {
    pub fn new(id: u64, sandbox: u32, request: Request, mailboxes: Arc<Mailboxes>, budget: usize) -> Self {
        Self {
            id,
            sandbox,
            tenant: request.settings.tenant.as_deref().map_or(Tenant::Sandbox(sandbox), Tenant::named),
            // Node needs some of what `ulimit -d` allows.
            budget: budget.min(system::allowances().data_bytes / 2),
            run: Arc::new(Run::new(request, Arc::new(Link::new(id, mailboxes)))),
            is_waiting_for_boot: AtomicBool::new(false),
            is_settled: AtomicBool::new(false),
            doom: Shared::new(),
            request_charge: Charge::default(),
            late_data_charge: Charge::default(),
            grown_bytes: AtomicUsize::new(0),
        }
    }

    pub fn limits(&self) -> &Limits {
        self.run.limits()
    }

    pub fn reports_to(&self, mailboxes: &Arc<Mailboxes>) -> bool {
        Arc::ptr_eq(&self.run.link.mailboxes, mailboxes)
    }

    /// Whether the thread that submitted it has events that it has yet to take.
    pub fn is_host_behind(&self) -> bool {
        self.run.link.mailboxes.own.is_behind()
    }

    pub fn has_too_much_code(&self) -> bool {
        self.run.request.code.as_str().exceeds(self.limits().max_source_bytes)
    }

    pub fn request_bytes(&self) -> usize {
        self.request_charge.bytes()
    }

    /// Counts the request against the budget, if it fits.
    pub fn charge_request(&self) -> bool {
        self.request_charge.raise(self.run.request.heap_bytes(), self.budget)
    }

    /// For a run that was begun early. Gives the data back if that has given up, or if the budget has no room.
    pub fn supply(&self, data: Data) -> Result<(), Data> {
        if !self.late_data_charge.raise(data.heap_bytes(), self.budget) {
            return Err(data);
        }
        if let Err(Some(data)) = self.run.request.data.set(Some(data)) {
            self.late_data_charge.set(0);
            return Err(data);
        }
        self.run.link.news.raise();
        Ok(())
    }

    pub fn over_budget(&self) -> Failure {
        Refusal::OverBudget.at(self.budget / MIB)
    }

    /// The memory that it is expected to need, or zero if nothing is known. While one more such run leaves most of the
    /// budget free, a large run that has not ended need not hold the others back.
    pub fn expected_bytes(&self) -> usize {
        let history = &self.run.program().memory;
        let unfinished =
            history.of_largest_unfinished().filter(|bytes| slot::memory_in_use() + bytes > self.budget / 4);
        history.of_last_run().max(unfinished).unwrap_or(0)
    }

    /// A program must be known as heavy before the budget is short, or a crowd of its runs is admitted as light and takes
    /// the leader's room. So a large run counts for its program until it has ended, even while it is put aside.
    pub fn note_need(&self, bytes: usize) {
        let bytes_before = self.grown_bytes.load(Ordering::Relaxed);
        if bytes > bytes_before.max(SMALL_RUN_BYTES) {
            self.grown_bytes.store(bytes, Ordering::Relaxed);
            self.run.program().memory.note_growth(self.id, bytes_before, bytes);
        }
    }

    pub fn is_waiting_for_boot(&self) -> bool {
        self.is_waiting_for_boot.load(Ordering::Relaxed)
    }

    pub fn set_waiting_for_boot(&self, is_waiting: bool) {
        self.is_waiting_for_boot.store(is_waiting, Ordering::Relaxed);
    }

    /// The start of a message about what is running now.
    pub fn subject(&self) -> String {
        let loading = self.run.link.traffic.lock().loading;
        match loading.and_then(|index| self.run.libraries().get(index)) {
            Some(library) => format!("Loading the library {:?}", library.name),
            None if self.run.is_in_prelude.load(Ordering::Relaxed) => "The prelude".to_owned(),
            None => "The code".to_owned(),
        }
    }

    /// The time allowed for what is running now, and the name of that limit.
    fn time_limit_ms(&self) -> (f64, &'static str) {
        let limits = self.limits();
        let is_in_top_level = self.run.is_in_top_level.load(Ordering::Relaxed);
        if self.is_waiting_for_boot() {
            (limits.boot_timeout_ms(), "the time for loading")
        } else if is_in_top_level && limits.top_level_timeout_ms < limits.timeout_ms {
            (limits.top_level_timeout_ms, "topLevelTimeoutMs, for the file's top level,")
        } else {
            (limits.timeout_ms, "timeoutMs")
        }
    }

    pub fn time_limit(&self) -> Duration {
        milliseconds(self.time_limit_ms().0)
    }

    pub fn timeout(&self) -> Failure {
        let (limit, name) = self.time_limit_ms();
        Failure::over_limit(Kind::Timeout, &format!("{} timed out", self.subject()), name, format!("{limit} ms"))
    }

    /// A boot is not the guest's work.
    pub fn cpu_limit_ms(&self) -> Option<f64> {
        self.limits().cpu_limit_ms.filter(|_| !self.is_waiting_for_boot())
    }

    pub fn is_admitted(&self) -> bool {
        self.run.link.is_admitted.load(Ordering::Relaxed)
    }

    pub fn set_admitted(&self, is_admitted: bool) {
        self.run.link.is_admitted.store(is_admitted, Ordering::Relaxed);
        if is_admitted && self.run.settings().reports_progress {
            self.run.link.mailboxes.own.post(Event::Admitted { run: self.id });
        }
    }

    /// For a run that has been admitted.
    pub fn stream_logs(&self) {
        self.run.stream_logs();
    }

    pub fn add_helper_time(&self, time: Duration) {
        self.run.link.add_helper_time(time);
    }

    /// The processor time that a turn has cost, given what its thread has used.
    pub fn cost_of_turn(&self, on_thread: Duration) -> Duration {
        self.run.link.cost_of_turn(on_thread)
    }

    /// Until it has called the host or `onLog` has had a line, a run can be started again without anybody noticing.
    pub fn has_had_effects(&self) -> bool {
        self.run.link.has_had_effects.load(Ordering::Relaxed)
    }

    /// Readies the run to start again from the beginning.
    pub fn forget_attempt(&self) {
        self.set_waiting_for_boot(false);
        self.run.link.forget_attempt();
        self.run.set_stage(Stage::Main);
        if std::mem::take::<Report>(&mut self.run.report.lock()).logs.has_sent_any() {
            self.run.link.mailboxes.own.post(Event::logged(self.id, LogLines::default()));
        }
        self.run.log_charge.set(0);
    }

    /// `is_answer` tells the answer to a question from the reply to a call.
    pub fn deliver(&self, reply: Reply, is_answer: bool) {
        self.run.link.deliver(reply, is_answer, self.limits());
    }

    /// Whether a reply has come since the run last looked.
    pub fn has_news(&self) -> bool {
        self.run.link.news.is_raised()
    }

    /// When the run, which has just paused, wants to go on even without a reply.
    pub fn take_wake_time(&self) -> Option<Instant> {
        self.run.link.traffic.lock().wake_at.take()
    }

    /// The question that the run is waiting for the Intl thread to answer.
    pub fn intl_question(&self) -> Option<u32> {
        let (call, service) = self.run.link.traffic.lock().question?;
        (service == Service::Intl).then_some(call)
    }

    /// Whether it waits for what the host finds out once for all runs: its region, or a zone's rules.
    pub fn awaits_shared_answer(&self) -> bool {
        matches!(self.run.link.traffic.lock().question, Some((_, Service::Region | Service::Zone)))
    }

    /// Makes the run end with `failure` at the scheduler's next look, unless it is doomed already.
    pub fn doom(&self, failure: &Failure) {
        self.doom.keep(failure);
    }

    pub fn doomed(&self) -> Option<&Failure> {
        self.doom.get()
    }

    pub fn take_outcome(&self) -> Option<Outcome> {
        self.run.report.lock().outcome.take()
    }

    /// How the run has failed, if it has and is only reading what it threw.
    pub fn failure(&self) -> Option<Failure> {
        self.run.report.lock().outcome.as_ref()?.as_ref().err().cloned()
    }

    pub fn is_settled(&self) -> bool {
        self.is_settled.load(Ordering::Relaxed)
    }

    /// Tells the host how the run ended. Only the first call counts. The host knows nothing of a run that got no data.
    pub fn settle(&self, outcome: Outcome, stats: Stats) {
        if !self.is_settled.swap(true, Ordering::Relaxed) && self.run.request.data_at_last().is_some() {
            let outcome = self.failure().map_or(outcome, Err);
            self.run.send_logs();
            let dropped_logs = self.run.report.lock().logs.dropped;
            self.run.link.mailboxes.own.post(Event::settled(self.id, outcome, dropped_logs, stats));
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let bytes = *self.grown_bytes.get_mut();
        if bytes > 0 {
            self.run.program().memory.forget_growth(self.id, bytes);
        }
    }
}
