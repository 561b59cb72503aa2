//! Errors as V8 shows them: its wording, and a stack that starts with `Name: message` and lists the guest's frames at
//! their places in the source as typed.

mod frames;
mod wording;

use std::cell::RefCell;
use std::ffi::CStr;

use super::built_in;
use crate::engine::{self, Atom, Attributes, ErrorOrigin, ErrorType, Js, Thrown, Value};
use crate::limits::MAX_ERROR_TEXT;
use crate::text::{Str, Text};

/// The engine's name for the guest's script, which tells its frames from those of our own scripts.
pub const CODE_FILE: &CStr = c"code.js";

struct State {
    error_constructor: Value,
    /// Under this key an error holds the source offset at which it was made.
    offset_key: Option<Atom>,
    /// The last thrown value that was not an error, and where it was thrown.
    last_thrown: RefCell<Option<(Value, usize)>>,
}

impl Default for State {
    fn default() -> Self {
        let error_constructor = built_in("Error").unwrap_or_default();
        Self { error_constructor, offset_key: Atom::private().ok(), last_thrown: RefCell::default() }
    }
}

pub fn install() -> Js<()> {
    engine::local::<State>();
    engine::set_error_hook(stack_for)
}

/// The offset in the source at which a value was made, if it is an error, or else thrown.
pub fn thrown_at(thrown: &Value) -> Option<usize> {
    let state = engine::local::<State>();
    let own = || thrown.get(state.offset_key.as_ref()?).map_err(Thrown::catch).ok()?.as_number();
    let last = || state.last_thrown.borrow().as_ref().filter(|(last, _)| last.is(thrown)).map(|&(_, offset)| offset);
    thrown.is_error().then(own).flatten().map(|offset| offset as usize).or_else(last)
}

fn set_offset(error: &Value, offset: Option<usize>) -> Js<()> {
    let Some((key, offset)) = engine::local::<State>().offset_key.as_ref().zip(offset) else { return Ok(()) };
    error.define(key, (offset as f64).into(), Attributes::Hidden)
}

/// What `Error.prototype.toString` gives.
pub fn summary(error: &Value) -> Js<Text> {
    let part = |key: &str, default: &str| -> Js<Text> {
        let value = error.get(key)?;
        Ok(if value.is_undefined() {
            default.into()
        } else {
            value.to_string()?.units().truncated(MAX_ERROR_TEXT).into()
        })
    };
    let (mut summary, message) = (part("name", "Error")?, part("message", "")?);
    if summary.len() > 0 && message.len() > 0 {
        summary.push_str(": ");
    }
    summary.push(message.as_str());
    Ok(summary)
}

/// An error with this message, and the stack that `earlier`, an error without a message, was made with.
pub fn with_stack_of(earlier: &Value, message: Str) -> Js {
    let error = ErrorType::Error.create(Value::text(message)?)?;
    let (mut stack, earlier_stack) = (summary(&error)?, earlier.get("stack")?.to_utf8()?);
    stack.push_str(earlier_stack.find('\n').map_or("", |start| &earlier_stack[start..]));
    error.define("stack", Value::text(stack.as_str())?, Attributes::Hidden)?;
    set_offset(&error, thrown_at(earlier))?;
    Ok(error)
}

fn stack_for(error: &Value, sites: &Value, origin: ErrorOrigin) -> Js {
    let state = engine::local::<State>();
    let mut frames = frames::of_guest(sites, origin)?;
    if !error.is_error() && matches!(origin, ErrorOrigin::Operation { .. }) {
        state.last_thrown.replace(frames.first().map(|top| (error.clone(), top.offset)));
        return Value::string("");
    }
    if error.is_error() && origin != ErrorOrigin::Requested {
        wording::reword(error, origin, frames.first_mut())?;
    }
    if error.is_error() {
        // A frozen error just has no position.
        drop(set_offset(error, frames.first().map(|top| top.anchor)).map_err(Thrown::catch));
    }
    let custom = state.error_constructor.get("prepareStackTrace")?;
    if custom.is_function() {
        return custom.call(&state.error_constructor, &[error.clone(), Value::array([])?]);
    }
    let mut stack = summary(error).map_err(Thrown::catch).unwrap_or_else(|_| "<error>".into());
    frames.iter().for_each(|frame| stack.push_str(&frame.line()));
    Value::text(stack.as_str())
}
