//! A run, as its slot, the scheduler and the host share it. All of it lives outside the slot, so what the code inside
//! hands over is copied.

mod calls;
mod logs;
mod mailbox;
mod program;
mod request;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use jiff::tz::TimeZone;

use crate::error::{Failure, Kind};
use crate::limits::{Limits, milliseconds};
use crate::slot::{Charge, outside};
use crate::sync::lock;
use crate::text::{Str, Text};
pub use calls::{Reply, Verdict};
pub use logs::Logs;
pub use mailbox::{Event, Host, Mailbox, Service, Stats};
pub use program::Program;
pub use request::{Libraries, Library, Payload, Region, Request, Settings};

#[derive(Clone)]
pub struct Output {
    pub json: Text,
    /// A CommonJS run returned a plain object with a `json` or `binary` key.
    pub is_item: bool,
}

pub type Outcome = Result<Output, Failure>;

/// Which clock applies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Preparing a new slot's image, which other runs will start from.
    Booting,
    /// In the top level of a CommonJS file.
    TopLevel,
    Main,
}

#[derive(Default)]
struct Exchange {
    logs: Logs,
    outcome: Option<Outcome>,
    last_call: u32,
    question: Option<(u32, Service)>,
    replies: VecDeque<Reply>,
    reply_bytes: usize,
    parcel: Text,
    /// The index of the library that is being loaded.
    loading: Option<usize>,
}

pub struct Run {
    pub id: u64,
    /// Groups runs for `stats()`.
    pub sandbox: u32,
    pub request: Request,
    pub host: Arc<Host>,
    /// The most that all runs may hold together.
    pub budget: usize,
    /// The zone while booting, and after.
    pub zones: [OnceLock<TimeZone>; 2],
    program: OnceLock<Arc<Program>>,
    stage: AtomicU8,
    is_admitted: AtomicBool,
    is_settled: AtomicBool,
    has_news: AtomicBool,
    doom: OnceLock<Failure>,
    exchange: Mutex<Exchange>,
    charge: Charge,
}

impl Run {
    pub fn new(id: u64, sandbox: u32, request: Request, host: Arc<Host>, budget: usize) -> Self {
        Self {
            id,
            sandbox,
            request,
            host,
            budget,
            zones: Default::default(),
            program: OnceLock::new(),
            stage: AtomicU8::new(Stage::Main as u8),
            is_admitted: AtomicBool::new(false),
            is_settled: AtomicBool::new(false),
            has_news: AtomicBool::new(false),
            doom: OnceLock::new(),
            exchange: Mutex::default(),
            charge: Charge::default(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.request.settings
    }

    pub fn limits(&self) -> &Limits {
        &self.request.settings.limits
    }

    pub fn libraries(&self) -> &[Library] {
        self.request.libraries.as_ref().map_or(&[], |libraries| &libraries.list)
    }

    pub fn program(&self) -> &Program {
        self.program.get().unwrap_or_else(|| outside(|| self.program.get_or_init(|| Program::of(&self.request))))
    }

    /// Counts the request against the budget, if it fits.
    pub fn charge_request(&self) -> bool {
        self.charge.raise(self.request.heap_bytes(), self.budget)
    }

    fn recharge(&self, exchange: &Exchange) {
        self.charge.set(self.request.heap_bytes() + exchange.logs.json.heap_bytes() + exchange.reply_bytes);
    }

    pub fn stage(&self) -> Stage {
        [Stage::Booting, Stage::TopLevel, Stage::Main][usize::from(self.stage.load(Ordering::Relaxed))]
    }

    pub fn set_stage(&self, stage: Stage) {
        self.stage.store(stage as u8, Ordering::Relaxed);
    }

    pub fn set_loading(&self, library: Option<usize>) {
        outside(|| lock(&self.exchange).loading = library);
    }

    /// The start of a message about what is running now.
    pub fn subject(&self) -> String {
        let loading = lock(&self.exchange).loading.and_then(|index| self.libraries().get(index));
        loading.map_or_else(|| "The code".to_owned(), |library| format!("Loading the library {:?}", library.name))
    }

    /// The time allowed in the present stage, and the name of that limit.
    fn time_limit_ms(&self) -> (f64, &'static str) {
        let limits = self.limits();
        match self.stage() {
            Stage::Booting => (limits.boot_timeout_ms(), "the time for loading"),
            Stage::TopLevel if limits.top_level_timeout_ms < limits.timeout_ms => {
                (limits.top_level_timeout_ms, "topLevelTimeoutMs, for the file's top level,")
            }
            _ => (limits.timeout_ms, "timeoutMs"),
        }
    }

    pub fn time_limit(&self) -> Duration {
        milliseconds(self.time_limit_ms().0)
    }

    pub fn timeout(&self) -> Failure {
        let (limit, name) = self.time_limit_ms();
        Failure::over_limit(Kind::Timeout, &format!("{} timed out", self.subject()), name, format!("{limit} ms"))
    }

    /// An admitted run keeps its slot until it ends. Any other may be started again, and so has had no effects.
    pub fn is_admitted(&self) -> bool {
        self.is_admitted.load(Ordering::Relaxed)
    }

    pub fn admit(&self) {
        self.is_admitted.store(true, Ordering::Relaxed);
        if self.settings().report_start {
            self.host.own.post(Event::Call {
                run: self.id,
                call: 0,
                service: Service::Started,
                payload: Text::default(),
            });
        }
    }

    pub fn forget_attempt(&self) {
        let mut exchange = lock(&self.exchange);
        *exchange = Exchange { last_call: exchange.last_call, ..Exchange::default() };
    }

    /// Makes the run end with `failure` at the scheduler's next look, unless it is doomed already.
    pub fn doom(&self, failure: Failure) {
        self.doom.get_or_init(|| failure);
    }

    pub fn doomed(&self) -> Option<&Failure> {
        self.doom.get()
    }

    /// Runs `produce` outside the slot, and gives a copy of its text made inside. Allocating the copy may end the run,
    /// so meanwhile the run owns the original.
    pub fn copy_in(&self, produce: impl FnOnce() -> Option<Text>) -> Option<Text> {
        let (len, is_wide) = outside(|| {
            let text = produce()?;
            let size = (text.len(), text.is_wide());
            lock(&self.exchange).parcel = text;
            Some(size)
        })?;
        let mut copy = Text::with_room(len, is_wide);
        outside(|| copy.push(std::mem::take(&mut lock(&self.exchange).parcel).as_str()));
        Some(copy)
    }

    pub fn drops_log_line(&self) -> bool {
        outside(|| lock(&self.exchange).logs.drops_line(self.limits()))
    }

    pub fn log(&self, line: Str) {
        outside(|| {
            let mut exchange = lock(&self.exchange);
            exchange.logs.push(line, self.limits());
            self.recharge(&exchange);
        });
    }

    pub fn set_outcome(&self, outcome: &Outcome) {
        outside(|| {
            let copy = outcome.clone();
            lock(&self.exchange).outcome = Some(copy);
        });
    }

    pub fn take_outcome(&self) -> Option<Outcome> {
        lock(&self.exchange).outcome.take()
    }

    /// Tells the host how the run ended. Only the first call counts.
    pub fn settle(&self, outcome: Outcome, stats: Stats) {
        if !self.is_settled.swap(true, Ordering::Relaxed) {
            let logs = std::mem::take(&mut lock(&self.exchange).logs);
            self.host.own.post(Event::settled(self.id, outcome, logs, stats));
        }
    }
}

/// The run that the calling native serves.
#[inline]
pub fn with_run<T>(action: impl FnOnce(&Run) -> T) -> T {
    crate::engine::session(action)
}
