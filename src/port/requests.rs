//! What the host layer gives a port: requests, and the replies to their calls.

use std::sync::Arc;

use napi::bindgen_prelude::{Either, Uint8ArraySlice};
use napi::{Error, JsString, Result};
use napi_derive::napi;

use super::messages::{Extras, JsonEncoding};
use super::strings::text_of;
use super::{Port, SandboxState, next_id};
use crate::boundary::Packed;
use crate::limits::megabytes;
use crate::run::{Data, Payload, Reply, ReplyStatus, Request, Settings, Ticket};
use crate::slot::Shared;
use crate::system::thread_cpu_time;
use crate::text::Text;

#[derive(Clone, Default)]
pub struct Configuration {
    pub sandbox: SandboxState,
    settings: Arc<Settings>,
}

#[napi]
impl Port {
    /// Tells that a run is about to be submitted, so that a thread wakes while its request is being prepared. True if
    /// all were asleep, and then the run is worth a `begin`.
    #[napi(catch_unwind)]
    pub fn expect_run(&self) -> bool {
        self.scheduler.expect_run()
    }

    /// Sets the sandbox and the settings of the runs that are submitted from now on. Most runs have those of the last, and
    /// so do not pay for reading them. `settings` is the JSON of `Settings`.
    #[napi(catch_unwind)]
    pub fn configure(&self, sandbox: &SandboxState, settings: String) -> Result<()> {
        let mut settings: Settings =
            serde_json::from_str(&settings).map_err(|error| Error::from_reason(error.to_string()))?;
        settings.reports_progress = self.listeners.admitted.is_some();
        self.configuration.replace(Configuration { sandbox: sandbox.clone(), settings: Arc::new(settings) });
        Ok(())
    }

    /// Has a thread get the code ready while the inputs are being packed. If this gives an id, pass that to `submit` or to
    /// `abort` before the event loop turns.
    #[napi(catch_unwind)]
    pub fn begin(&self, code: JsString, is_code_wide: bool) -> Result<Option<f64>> {
        let ticket = self.ticket(text_of(code, is_code_wide)?, Shared::new());
        let id = ticket.id;
        Ok(self.scheduler.begin(ticket).then_some(id as f64))
    }

    /// Gives the run's id. The caller must `collect` soon, since it is not woken until it has.
    #[napi(catch_unwind)]
    pub fn submit(
        &self,
        code: JsString,
        inputs: Either<JsString, Uint8ArraySlice>,
        extras: Option<Extras>,
        begun: Option<f64>,
    ) -> Result<f64> {
        let extras = extras.unwrap_or_default();
        self.mailbox.expect_poll();
        let inputs = match (inputs, extras.inputs_json) {
            (Either::A(string), encoding) => Payload::Text(text_of(string, encoding == Some(JsonEncoding::Utf16))?),
            (Either::B(bytes), Some(_)) => Payload::Utf8(bytes.to_vec()),
            (Either::B(bytes), None) => Payload::Packed(Packed(bytes.to_vec())),
        };
        let mut data = Data { inputs, globals: extras.globals.map(|bytes| Payload::Packed(Packed(bytes.to_vec()))) };
        if let Some(id) = begun {
            let Err(unused) = self.scheduler.supply(id as u64, data) else { return Ok(id) };
            data = unused;
        }
        let ticket = self.ticket(text_of(code, extras.is_code_wide == Some(true))?, Some(data).into());
        let id = ticket.id;
        self.scheduler.submit(ticket);
        Ok(id as f64)
    }

    /// Fulfils a call with a packed value, or with no bytes for `undefined`.
    #[napi(catch_unwind)]
    pub fn fulfil(&self, run: f64, call: u32, result: Uint8ArraySlice) {
        let reply = Reply { call, status: ReplyStatus::Done, text: Text::default(), result: Packed(result.to_vec()) };
        self.scheduler.reply(run as u64, reply);
    }

    /// Rejects a call with an error's message and, unless there are no bytes, its packed properties.
    #[napi(catch_unwind)]
    pub fn reject(&self, run: f64, call: u32, message: JsString, properties: Uint8ArraySlice) -> Result<()> {
        let result = Packed(properties.to_vec());
        let reply = Reply { call, status: ReplyStatus::Failed, text: text_of(message, true)?, result };
        self.scheduler.reply(run as u64, reply);
        Ok(())
    }

    /// Answers a question with JSON text.
    #[napi(catch_unwind)]
    pub fn answer(&self, run: f64, question: u32, json: JsString, is_wide: bool) -> Result<()> {
        self.send_answer(run, Reply::with_text(question, ReplyStatus::Done, text_of(json, is_wide)?));
        Ok(())
    }

    /// Answers a question with the error that it caused.
    #[napi(catch_unwind)]
    pub fn decline(&self, run: f64, question: u32, error: JsString) -> Result<()> {
        self.send_answer(run, Reply::with_text(question, ReplyStatus::Failed, text_of(error, true)?));
        Ok(())
    }
}

impl Port {
    fn ticket(&self, code: Text, data: Shared<Option<Data>>) -> Ticket {
        let Configuration { sandbox, settings } = self.configuration.borrow().clone();
        let budget = settings.limits.total_memory_mb.map_or(self.default_budget, megabytes);
        let request = Request { code, data, settings, libraries: sandbox.libraries };
        Ticket::new(next_id(), sandbox.id, request, self.mailboxes.clone(), budget)
    }

    fn send_answer(&self, run: f64, answer: Reply) {
        let cost = self.asked_at.take().map(|asked_at| thread_cpu_time().saturating_sub(asked_at));
        self.scheduler.answer(run as u64, answer, cost.unwrap_or_default());
    }
}
