//! Calls that the host has granted. Each gives the guest a promise, and only JSON and a message ever cross.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use crate::boundary::{self, Style, Unwritable};
use crate::engine::{self, Attributes, Deferred, ErrorType, Js, Value, throw};
use crate::guest::builtins::{errors, json};
use crate::run::{ReplyStatus, Run, Service, with_run};
use crate::text::Text;

struct Pending {
    deferred: Deferred,
    /// An error made at the call, whose stack a failure gets.
    call_site: Value,
    /// Kept so that what the host holds for the run counts against the run's memory.
    _payload: Text,
}

#[derive(Default)]
struct Calls {
    pending: RefCell<FxHashMap<u32, Pending>>,
    count: Cell<u32>,
}

pub fn host_object(names: &[String]) -> Js {
    let host = Value::object();
    let call = Value::function("", 0, |args| {
        let (name, arguments) = (args[0].clone(), Value::array(args.all.iter().skip(1).cloned())?);
        start(Service::HostFunction, Some(&name), &arguments)
    })?;
    for name in names {
        let bound = call.invoke("bind", &[Value::UNDEFINED, Value::string(name)?])?;
        host.define(name.as_str(), bound, Attributes::Enumerable)?;
    }
    Ok(host)
}

/// The host gets the JSON of `[name, argument]`. Going over a limit rejects the promise.
pub fn start(service: Service, name: Option<&Value>, argument: &Value) -> Js {
    let deferred = Deferred::new()?;
    let promise = deferred.promise.clone();
    match with_run(|run| payload(run, name.unwrap_or(&Value::NULL), argument)) {
        Ok(payload) => {
            let call_site = ErrorType::Error.create(Value::UNDEFINED)?;
            engine::collect_if_overdrawn();
            let call = with_run(|run| run.call(service, payload.as_str()));
            engine::local::<Calls>()
                .pending
                .borrow_mut()
                .insert(call, Pending { deferred, call_site, _payload: payload });
        }
        Err(thrown) => drop(deferred.reject.call(&Value::UNDEFINED, &[thrown.catch()])?),
    }
    Ok(promise)
}

/// The two parts are written apart, so no `toJSON` of the guest's can change which function is named.
fn payload(run: &Run, name: &Value, argument: &Value) -> Js<Text> {
    let (limits, count) = (run.limits(), &engine::local::<Calls>().count);
    let refuse =
        |what: &str, option: &str, limit: usize| throw(ErrorType::RangeError, format!("{what} ({option} is {limit})"));
    let too_large =
        || refuse("The arguments for the host are too large", "maxHostCallBytes", limits.max_host_call_bytes);
    let mut payload = Text::default();
    for (before, part) in [(b'[', name), (b',', argument)] {
        payload.push_byte(before);
        let style = Style::limited(limits.max_host_call_bytes, limits.max_json_depth.saturating_add(1));
        let has_form = boundary::write(&mut payload, part, style).map_err(|error| match error.cause {
            Unwritable::TooLong => too_large(),
            Unwritable::TooDeep => {
                refuse("The arguments for the host are nested too deeply", "maxJsonDepth", limits.max_json_depth)
            }
            _ => error.throw(),
        })?;
        if !has_form {
            payload.push_str("null");
        }
    }
    payload.push_byte(b']');
    if payload.as_str().exceeds(limits.max_host_call_bytes) {
        return Err(too_large());
    }
    if count.get() >= limits.max_host_calls {
        return Err(refuse("Too many calls to the host", "maxHostCalls", limits.max_host_calls as usize));
    }
    count.set(count.get() + 1);
    Ok(payload)
}

/// Waits for a reply and settles its promise. False if no call is outstanding.
pub fn settle_next() -> Js<bool> {
    let pending = &engine::local::<Calls>().pending;
    if pending.borrow().is_empty() {
        return Ok(false);
    }
    let (reply, max_depth) = with_run(|run| (run.next_reply_before(None), run.limits().max_json_depth));
    let Some(reply) = reply else { return Ok(true) };
    let Some(Pending { deferred, call_site, .. }) = pending.borrow_mut().remove(&reply.call) else { return Ok(true) };
    let text = reply.text.as_str();
    let result = match reply.status {
        ReplyStatus::Done if text.is_empty() => Ok(Value::UNDEFINED),
        ReplyStatus::Done => json::read(text, max_depth).map_err(engine::Thrown::catch),
        ReplyStatus::Failed | ReplyStatus::Lost => Err(errors::with_stack_of(&call_site, text)?),
    };
    match result {
        Ok(value) => deferred.resolve.call(&Value::UNDEFINED, &[value])?,
        Err(error) => deferred.reject.call(&Value::UNDEFINED, &[error])?,
    };
    Ok(true)
}
