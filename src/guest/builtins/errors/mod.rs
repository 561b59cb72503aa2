//! Errors as V8 shows them: its wording, and a stack that starts with `Name: message` and lists the guest's frames at
//! their places in the source as typed.

mod frames;
mod messages;
mod stack;
mod wording;

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::CStr;

use crate::engine::{self, Args, Atom, Attributes, ErrorOrigin, ErrorType, Js, Thrown, Value};
use crate::guest::built_in;
use crate::text::Str;
pub use stack::summary;

/// The engine's name for the guest's script, which tells its frames from those of our own scripts.
pub const CODE_FILE: &CStr = c"code.js";

struct Constants {
    error_constructor: Value,
    capture_in_engine: Value,
    /// Under this key an error holds the source offset at which it was made.
    offset_key: Atom,
}

#[derive(Default)]
struct State {
    constants: OnceCell<Constants>,
    /// The last thrown value that was not an error, and where it was thrown.
    last_thrown: RefCell<Option<(Value, usize)>>,
    is_capturing: Cell<bool>,
}

fn constants() -> &'static Constants {
    engine::local::<State>().constants.get().expect("installed at boot")
}

pub fn install() -> Js<()> {
    let constants = Constants {
        error_constructor: built_in("Error")?,
        capture_in_engine: built_in("Error.captureStackTrace")?,
        offset_key: Atom::private()?,
    };
    constants.error_constructor.define_methods(&[("captureStackTrace", 2, capture_stack_trace)])?;
    engine::local::<State>().constants.get_or_init(|| constants);
    stack::install()?;
    engine::set_error_hook(on_backtrace)
}

/// The offset in the source at which a value was made, if it is an error, or else thrown.
pub fn thrown_at(thrown: &Value) -> Option<usize> {
    let own = || thrown.get(&constants().offset_key).map_err(Thrown::catch).ok()?.as_number();
    let last = engine::local::<State>().last_thrown.borrow().clone().filter(|(last, _)| last.is(thrown));
    thrown.is_error().then(own).flatten().map(|offset| offset as usize).or(last.map(|(_, offset)| offset))
}

fn set_offset(error: &Value, offset: Option<usize>) -> Js<()> {
    offset.map_or(Ok(()), |offset| error.define(&constants().offset_key, (offset as f64).into(), Attributes::Hidden))
}

/// An error with this message, and the frames that `earlier` was made with.
pub fn with_stack_of(earlier: &Value, message: Str) -> Js {
    let error = ErrorType::Error.create(Value::text(message)?)?;
    stack::attach(&error, stack::frames_of(earlier)?)?;
    set_offset(&error, thrown_at(earlier))?;
    Ok(error)
}

/// The engine's own stores what the hook returns as `stack`, which here is the lines of the frames.
fn capture_stack_trace(args: Args) -> Js {
    let is_capturing = &engine::local::<State>().is_capturing;
    is_capturing.set(true);
    let captured = constants().capture_in_engine.call(args.this, args.all);
    is_capturing.set(false);
    captured?;
    give_stack(&args[0], args[0].get("stack")?).map(|()| Value::UNDEFINED)
}

fn give_stack(error: &Value, frames: Value) -> Js<()> {
    stack::attach(error, frames)?;
    let constructor = &constants().error_constructor;
    let custom = constructor.get("prepareStackTrace")?;
    if custom.is_function() {
        stack::set(error, custom.call(constructor, &[error.clone(), Value::array([])?])?)?;
    }
    Ok(())
}

fn on_backtrace(error: &Value, sites: &Value, origin: ErrorOrigin) -> Js {
    let state = engine::local::<State>();
    let is_capturing = state.is_capturing.get();
    let origin = if is_capturing { ErrorOrigin::Requested } else { origin };
    let mut frames = frames::of_guest(error, sites, origin)?;
    if !error.is_error() && matches!(origin, ErrorOrigin::Operation { .. }) {
        state.last_thrown.replace(frames.first().map(|top| (error.clone(), top.offset)));
        return Value::string("");
    }
    if error.is_error() && origin != ErrorOrigin::Requested {
        wording::reword(error, origin, frames.first_mut())?;
    }
    let lines = Value::string(&frames.iter().map(frames::Frame::line).collect::<String>())?;
    if error.is_error() {
        set_offset(error, frames.first().map(|top| top.anchor))?;
    }
    if !is_capturing && error.is_object() {
        give_stack(error, lines.clone())?;
        if error.is_error() {
            stack::move_first(error)?;
        }
    }
    Ok(lines)
}
