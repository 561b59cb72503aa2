//! A JavaScript thread's connection to the scheduler: requests and replies go in, events come out.

mod strings;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use napi::bindgen_prelude::{Either, External, FnArgs, Function, Uint8ArraySlice};
use napi::threadsafe_function::ThreadsafeFunctionCallMode;
use napi::{Env, Error, JsString, Result};
use napi_derive::napi;
use serde::Serialize;

use crate::error::Failure;
use crate::limits::{BUDGET_SHARE, megabytes};
use crate::run::{
    Event, Libraries, Library, Mailbox, Mailboxes, Payload, Reply, ReplyStatus, Request, Settings, Stats, Ticket,
};
use crate::scheduler::{Scheduler, Spawn};
use crate::slot::{self, Shared};
use crate::sync::lock;
use crate::system;
use crate::text::Text;

/// Numbers runs, hosts and sets of libraries. It stays exact as a JavaScript number.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);
/// Lets an Intl thread find the host that started it.
static HOSTS: Mutex<Vec<(u64, Weak<Mailboxes>)>> = Mutex::new(Vec::new());

/// Which of a request's strings have characters above U+00FF.
const WIDE_CODE: u32 = 1;
const WIDE_INPUTS: u32 = 2;

/// The host layer gets these two events as it does calls, under numbers that no service has.
const INTL_WANTED: u32 = 5;
const ADMITTED: u32 = 6;

/// `(run, output or message, details, logs, durationMs, queuedMs, cpuMs, peakMemoryBytes)`
type OnSettled<'a> =
    Function<'a, FnArgs<(f64, JsString<'a>, Option<String>, Option<JsString<'a>>, f64, f64, f64, f64)>>;
/// `(run, call, service, payload)`
type OnCall<'a> = Function<'a, FnArgs<(f64, u32, u32, JsString<'a>)>>;

/// What few results have.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Details {
    error: Option<Failure>,
    is_item: bool,
    dropped_logs: u32,
}

fn next_id() -> u64 {
    NEXT_ID.fetch_add(1, Ordering::Relaxed)
}

fn scheduler() -> Result<&'static Scheduler> {
    Ok(Scheduler::get(|| {
        system::stay_loaded();
        let pool = system::ThreadPool::new()?;
        let threads = std::env::var("UV_THREADPOOL_SIZE").map_or(4, |size| size.trim().parse().unwrap_or(1));
        Ok((Box::new(move |job| pool.spawn(job)) as Spawn, threads))
    })?)
}

#[napi]
pub struct Port {
    scheduler: &'static Scheduler,
    host: Arc<Mailboxes>,
    mailbox: Arc<Mailbox>,
    id: u64,
    default_budget: usize,
}

#[napi]
impl Port {
    /// `wake` is called when events have come and no `collect` is expected.
    #[napi(constructor, catch_unwind)]
    pub fn new(env: Env, wake: Function<(), ()>, usable_memory: f64) -> Result<Self> {
        let (scheduler, host, id) = (scheduler()?, Arc::new(Mailboxes::default()), next_id());
        listen(&env, &host.own, wake)?;
        lock(&HOSTS).push((id, Arc::downgrade(&host)));
        env.add_env_cleanup_hook(host.clone(), move |host| {
            lock(&HOSTS).retain(|(other, _)| *other != id);
            scheduler.abort_all(&host);
        })?;
        Ok(Self {
            scheduler,
            mailbox: host.own.clone(),
            host,
            id,
            default_budget: (usable_memory * BUDGET_SHARE) as usize,
        })
    }

    /// The port on which an Intl thread gets the questions of the runs of the port with this id.
    #[napi(factory, catch_unwind)]
    pub fn for_intl(env: Env, wake: Function<(), ()>, id: f64) -> Result<Self> {
        let host = lock(&HOSTS).iter().find(|(other, _)| *other == id as u64).and_then(|(_, host)| host.upgrade());
        let host = host.ok_or_else(|| Error::from_reason("The thread that wanted Intl has ended"))?;
        listen(&env, &host.intl, wake)?;
        Ok(Self { scheduler: scheduler()?, mailbox: host.intl.clone(), host, id: id as u64, default_budget: 0 })
    }

    #[napi(getter)]
    pub fn id(&self) -> f64 {
        self.id as f64
    }

    /// Gives the run's id. The caller must `collect` soon, since it is not woken until it has.
    /// The arguments come one by one, since reading an object's properties would cost more than a small run.
    #[napi(catch_unwind)]
    #[allow(clippy::too_many_arguments)]
    pub fn submit(
        &self,
        sandbox: u32,
        settings: String,
        code: JsString,
        inputs: Either<JsString, Uint8ArraySlice>,
        wide: u32,
        globals: Option<String>,
        libraries: Option<&External<Arc<Libraries>>>,
    ) -> Result<f64> {
        let settings: Settings =
            serde_json::from_str(&settings).map_err(|error| Error::from_reason(error.to_string()))?;
        let (id, limits) = (next_id(), settings.limits);
        let input_len = match &inputs {
            Either::A(string) => string.utf16_len()?,
            Either::B(_) if settings.are_inputs_packed => 0,
            Either::B(bytes) => bytes.len(),
        };
        self.mailbox.expect_poll();
        // What is plainly too large is refused before it is copied.
        let too_large =
            (code.utf16_len()? > limits.max_source_bytes).then(|| Failure::source_too_large(limits.max_source_bytes));
        if let Some(failure) = too_large
            .or((input_len > limits.max_input_bytes).then(|| Failure::inputs_too_large(limits.max_input_bytes)))
        {
            self.mailbox.post(Event::settled(id, Err(failure), Default::default(), Stats::default()));
            return Ok(id as f64);
        }
        let request = Request {
            code: strings::read(code, wide & WIDE_CODE != 0)?,
            inputs: strings::read_payload(inputs, wide & WIDE_INPUTS != 0, settings.are_inputs_packed)?,
            globals: globals.map(|json| Payload::Utf8(json.into_bytes())),
            settings,
            libraries: libraries.map(|libraries| Arc::clone(libraries)),
        };
        let budget = limits.total_memory_mb.map_or(self.default_budget, megabytes);
        self.scheduler.submit(Ticket::new(id, sandbox, request, self.host.clone(), budget));
        Ok(id as f64)
    }

    /// Hands over the events that have come, and counts them. The callbacks must not throw.
    #[napi(catch_unwind)]
    pub fn collect<'a>(
        &self,
        env: &'a Env,
        on_settled: OnSettled<'a>,
        on_call: OnCall<'a>,
        will_poll_again: bool,
    ) -> Result<u32> {
        if will_poll_again && !self.mailbox.has_events() {
            // The thread that is awaited may be waiting for this core.
            std::thread::yield_now();
            return Ok(0);
        }
        let events = self.mailbox.take(will_poll_again);
        let count = events.len() as u32;
        for event in events {
            match event {
                Event::Call { run, call, service, payload } => {
                    on_call.call((run as f64, call, service as u32, strings::create(env, payload)?).into())?
                }
                Event::IntlWanted => on_call.call((0.0, 0, INTL_WANTED, env.create_string("")?).into())?,
                Event::Admitted { run } => on_call.call((run as f64, 0, ADMITTED, env.create_string("")?).into())?,
                Event::Settled { run, outcome, logs, stats, .. } => {
                    let (text, is_item, error) = match outcome {
                        Ok(output) => (output.json, output.is_item, None),
                        Err(mut failure) => (std::mem::take(&mut failure.message), false, Some(failure)),
                    };
                    let details = (error.is_some() || is_item || logs.dropped > 0).then(|| {
                        serde_json::to_string(&Details { error, is_item, dropped_logs: logs.dropped })
                            .expect("plain data")
                    });
                    let logs = (logs.json.len() > 0).then(|| strings::create(env, logs.json)).transpose()?;
                    let [duration, queued, cpu] =
                        [stats.duration, stats.queued, stats.cpu].map(|time| time.as_secs_f64() * 1e3);
                    let text = strings::create(env, text)?;
                    on_settled.call(
                        (run as f64, text, details, logs, duration, queued, cpu, stats.peak_memory as f64).into(),
                    )?
                }
            };
        }
        Ok(count)
    }

    /// Replies to a call or, with `is_answer`, answers a question.
    #[napi(catch_unwind)]
    pub fn reply(
        &self,
        run: f64,
        call: u32,
        is_answer: bool,
        is_done: bool,
        text: JsString,
        is_wide: bool,
    ) -> Result<()> {
        let status = if is_done { ReplyStatus::Done } else { ReplyStatus::Failed };
        let text: Text = strings::read(text, is_wide)?;
        self.scheduler.reply(run as u64, Reply { call, status, text }, is_answer);
        Ok(())
    }

    #[napi(catch_unwind)]
    pub fn abort(&self, run: f64) {
        self.scheduler.abort(run as u64);
    }

    #[napi(catch_unwind)]
    pub fn abort_all(&self) {
        self.scheduler.abort_all(&self.host);
    }

    #[napi(catch_unwind)]
    pub fn lose_intl_questions(&self, reason: String) {
        self.scheduler.lose_intl_questions(&self.host, &reason);
    }

    /// A sandbox's running, waiting and queued runs, and the bytes that all runs in the process hold.
    #[napi(catch_unwind)]
    pub fn census(&self, sandbox: u32) -> Vec<f64> {
        let census = self.scheduler.census(&self.host, sandbox);
        vec![census.running.into(), census.waiting.into(), census.queued.into(), slot::memory_in_use() as f64]
    }

    #[napi(catch_unwind)]
    pub fn add_libraries(&self, names: Vec<String>, sources: Vec<String>) -> External<Arc<Libraries>> {
        let list =
            names.into_iter().zip(sources).map(|(name, source)| Library { name, source, bytecode: Shared::new() });
        External::new(Arc::new(Libraries { id: next_id(), list: list.collect() }))
    }

    #[napi(catch_unwind)]
    pub fn forget_libraries(&self, libraries: &External<Arc<Libraries>>) {
        self.scheduler.forget_libraries(libraries.id);
    }
}

/// Cleanup hooks run last to first, so the mailbox lets go of the function before Node tears it down.
fn listen(env: &Env, mailbox: &Arc<Mailbox>, wake: Function<(), ()>) -> Result<()> {
    let wake = wake.build_threadsafe_function::<()>().weak::<true>().build()?;
    mailbox.set_listener(Some(Box::new(move || {
        wake.call((), ThreadsafeFunctionCallMode::NonBlocking);
    })));
    env.add_env_cleanup_hook(mailbox.clone(), |mailbox| mailbox.set_listener(None))?;
    Ok(())
}
