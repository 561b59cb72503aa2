//! An error's `stack`. As on V8 it is an own accessor, and its text is made when it is first read, so it shows the name
//! that a subclass sets after `super()`.

use super::trace::Trace;
use super::{call_sites, constants};
use crate::engine::{Args, Js, Thrown, Value};
use crate::limits::MAX_ERROR_TEXT;
use crate::text::Text;

pub fn define(error: &Value) -> Js<()> {
    let constants = constants();
    error.define_accessor(&constants.stack_key, &constants.stack_getter, &constants.stack_setter)
}

/// Has the text made again.
pub fn forget(error: &Value) {
    if constants().known_stack.get(error).is_some() {
        constants().known_stack.set(error, None);
    }
}

pub fn set(args: Args) -> Js {
    constants().known_stack.set(args.this, Some(args[0].clone()));
    Ok(Value::UNDEFINED)
}

pub fn get(args: Args) -> Js {
    let error = args.this;
    if let Some(known) = constants().known_stack.get(error) {
        return Ok(known);
    }
    let trace = Trace::of(error);
    if trace.is_none() && !error.is_error() {
        return Ok(Value::UNDEFINED);
    }
    let frames: Vec<_> = trace.iter().flat_map(Trace::frames).collect();
    let mut text = summary(error).map_err(Thrown::catch).unwrap_or_else(|_| "<error>".into());
    frames.iter().for_each(|frame| text.push(Text::from(&*format!("\n    at {frame}")).as_str()));
    let text = Value::text(text.as_str())?;
    // `Error.prepareStackTrace` may itself read the stack.
    constants().known_stack.set(error, Some(text.clone()));
    let stack = call_sites::prepared_by_guest(error, &frames)?.unwrap_or(text);
    constants().known_stack.set(error, Some(stack.clone()));
    Ok(stack)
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
    let mut summary = part("name", "Error")?;
    let message = part("message", "")?;
    if summary.len() > 0 && message.len() > 0 {
        summary.push_str(": ");
    }
    summary.push(message.as_str());
    Ok(summary)
}
