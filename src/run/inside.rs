//! A run, as the code inside its slot sees it. Whatever that code hands over is copied.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::link::Link;
use super::{
    Data, Event, Fingerprint, Libraries, Library, Logs, Outcome, Payload, Program, Reply, Request, Service, Settings,
};
use crate::engine::{Script, Thrown};
use crate::jit::Pins;
use crate::limits::Limits;
use crate::slot::{self, Charge, Guarded, Shared, Stop};
use crate::source::Grants;
use crate::text::Str;

/// How long a run keeps its thread while it waits for an answer. If it gave the thread up for each question, it would
/// get only one answer for each of its turns.
const WAIT_FOR_ANSWER: Duration = Duration::from_millis(2);
/// The same for a synchronous call, which may take as long as the host likes, unless the last one returned within this.
const QUICK_RESULT: Duration = Duration::from_micros(100);

/// How long a run that was begun early waits for its data. Packing a large payload takes longer, and gains nothing by it.
const WAIT_FOR_DATA: Duration = Duration::from_micros(300);

/// Which time limit applies, and who is blamed for passing a limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Prelude,
    /// In the top level of a CommonJS file.
    TopLevel,
    Main,
}

/// What the host gets, however the run ends.
#[derive(Default)]
pub(super) struct Report {
    pub logs: Logs,
    pub outcome: Option<Outcome>,
}

pub struct Run {
    pub request: Request,
    /// It only stands in for the runs that will start from an image.
    pub is_boot: bool,
    pub compiled: Pins,
    program: Shared<Arc<Program>>,
    pub(super) link: Arc<Link>,
    pub(super) is_in_prelude: AtomicBool,
    pub(super) is_in_top_level: AtomicBool,
    was_last_result_quick: AtomicBool,
    pub(super) report: Guarded<Report>,
    pub(super) log_charge: Charge,
}

/// The run that the calling native serves.
#[inline]
pub fn with_run<T>(action: impl FnOnce(&Run) -> T) -> T {
    crate::engine::session(action)
}

impl Run {
    pub(super) fn new(request: Request, link: Arc<Link>) -> Self {
        Self {
            request,
            is_boot: false,
            compiled: Pins::default(),
            program: Shared::new(),
            link,
            is_in_prelude: AtomicBool::new(false),
            is_in_top_level: AtomicBool::new(false),
            was_last_result_quick: AtomicBool::new(false),
            report: Guarded::default(),
            log_charge: Charge::default(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.request.settings
    }

    /// `None` for a run that was begun early, and has given up waiting. It must end, and have had no effect.
    pub fn wait_for_data(&self) -> Option<&Data> {
        if self.request.data.get().is_none() {
            self.link.news.linger(WAIT_FOR_DATA);
        }
        self.request.data_at_last()
    }

    pub fn limits(&self) -> &Limits {
        &self.request.settings.limits
    }

    pub fn libraries(&self) -> &[Arc<Library>] {
        self.request.libraries.as_ref().map_or(&[], |libraries| &libraries.list)
    }

    /// The indexes of the libraries that the code or the prelude is known to use.
    pub fn used_libraries(&self) -> Vec<usize> {
        let Some(libraries) = self.request.libraries.as_ref().filter(|_| self.settings().check.is_none()) else {
            return Vec::new();
        };
        let names = self.programs().filter_map(|program| program.outer_names.get());
        let mut used: Vec<_> = names.flat_map(|names| libraries.named(names)).collect();
        used.sort_unstable();
        used.dedup();
        used
    }

    pub fn library_fingerprint(&self) -> Fingerprint {
        let of_used = |libraries: &Arc<Libraries>| libraries.fingerprint(&self.used_libraries(), self.settings());
        self.request.libraries.as_ref().map_or(Fingerprint::NO_LIBRARIES, of_used)
    }

    pub fn grants(&self) -> Grants<'_> {
        let settings = self.settings();
        Grants {
            modules: settings.modules.as_deref(),
            apis: &settings.apis,
            libraries: self.libraries().iter().map(|library| library.name.as_str()).collect(),
            host_functions: settings.host_functions.as_deref(),
            refused_names: &settings.refused_names,
            globals: settings.check.as_deref().unwrap_or_default(),
            takes_literal: Some(|literal| Script::compile(literal, c"pattern").map_err(Thrown::catch).is_ok()),
        }
    }

    pub fn program(&self) -> &Program {
        self.program.get_or_make_outside(|| Program::of(&self.request))
    }

    pub fn prelude(&self) -> Option<&Program> {
        self.settings().prelude.as_deref()
    }

    /// The prelude, if there is one, and the code.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.prelude().into_iter().chain([self.program()])
    }

    pub fn set_stage(&self, stage: Stage) {
        self.is_in_prelude.store(stage == Stage::Prelude, Ordering::Relaxed);
        self.is_in_top_level.store(stage == Stage::TopLevel, Ordering::Relaxed);
    }

    /// Names the library that a timeout or a lack of memory would be blamed on, by its index.
    pub fn set_loading(&self, library: Option<usize>) {
        self.link.traffic.with(|traffic| traffic.loading = library);
    }

    /// Counts the next line as dropped if there is no room for it, which saves formatting it.
    pub fn drops_log_line(&self) -> bool {
        self.report.with(|report| report.logs.drops_line(self.limits()))
    }

    pub fn log(&self, line: Str) {
        self.report.with(|report| {
            report.logs.push(line, self.limits(), self.settings().watches_logs);
            self.log_charge.set(report.logs.heap_bytes());
        });
    }

    /// Sends the new lines ahead of the result, if the host wants them early. The run must have been admitted.
    pub(super) fn stream_logs(&self) {
        let Settings { watches_logs, reports_progress, .. } = *self.settings();
        let has_sent = (watches_logs || reports_progress) && self.send_logs();
        // A line that `onLog` has been given cannot be taken back, so the run can no longer be put aside.
        if has_sent && watches_logs {
            self.link.has_had_effects.store(true, Ordering::Relaxed);
        }
    }

    /// Tells whether there were new lines. They are posted under the lock, which keeps them in order.
    pub(super) fn send_logs(&self) -> bool {
        let post = |lines| self.link.mailboxes.own.post(Event::logged(self.link.run, lines));
        self.report.with(|report| report.logs.take_unsent().map(post).is_some())
    }

    /// A failure that is set before the run is over stands, however the run then ends.
    pub fn set_outcome(&self, outcome: &Outcome) {
        self.report.with(|report| report.outcome = Some(outcome.clone()));
    }

    /// Starts a call that has effects. Its reply comes from [`Run::next_reply_before`].
    pub fn call(&self, service: Service, payload: &Payload) -> u32 {
        self.wait_for_admission();
        self.link.has_had_effects.store(true, Ordering::Relaxed);
        self.stream_logs();
        self.link.post(service, payload, false)
    }

    /// Makes a call and waits for its reply, wherever the guest's code is. Replies to other calls wait their turn.
    pub fn call_and_wait(&self, service: Service, payload: &Payload) -> Reply {
        let call = self.call(service, payload);
        let start = Instant::now();
        // A brief sleep costs more than a long one that is cut short, since the system must set its timer for it.
        let patience = if self.was_last_result_quick.load(Ordering::Relaxed) { WAIT_FOR_ANSWER } else { QUICK_RESULT };
        let reply = self.wait_for(call, patience);
        self.was_last_result_quick.store(start.elapsed() < QUICK_RESULT, Ordering::Relaxed);
        reply
    }

    /// Waits, without holding a thread, for the next reply to a call. Gives `None` once `deadline` has passed, so with
    /// no call outstanding this is a sleep. The wait counts against the run's time limit.
    pub fn next_reply_before(&self, deadline: Option<Instant>) -> Option<Reply> {
        loop {
            let reply = self.link.take_reply(None);
            if reply.is_some() || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return reply;
            }
            // A sleeper must not hold one of the slots that are reserved for short runs.
            self.wait_for_admission();
            self.link.traffic.with(|traffic| traffic.wake_at = deadline);
            slot::pause(Stop::Waiting);
        }
    }

    /// Asks something that has no effects, and waits for the answer.
    pub fn ask(&self, service: Service, payload: Str) -> Reply {
        self.wait_for(self.link.post(service, &Payload::Text(payload.into()), true), WAIT_FOR_ANSWER)
    }

    /// Keeps the thread for `patience`, and then gives it up.
    fn wait_for(&self, call: u32, patience: Duration) -> Reply {
        loop {
            let has_news = self.link.news.wait(patience);
            if let Some(reply) = self.link.take_reply(Some(call)) {
                slot::tick();
                return reply;
            }
            if !has_news {
                slot::pause(Stop::Waiting);
            }
        }
    }

    /// If the scheduler has no room for the run, this never returns, and the run is started again later.
    fn wait_for_admission(&self) {
        if !self.link.is_admitted.load(Ordering::Relaxed) {
            slot::pause(Stop::Committing);
        }
    }
}
