//! An error's `stack`. As on V8 it is an own property that is not enumerable, and its first line is made when it is
//! first read, so it shows the name that a subclass sets after `super()`.

use crate::engine::{self, Args, Atom, Attributes, Js, Thrown, Value};
use crate::guest::built_in;
use crate::limits::MAX_ERROR_TEXT;
use crate::text::Text;

struct Accessor {
    getter: Value,
    setter: Value,
    /// Under these keys an error holds the lines of its frames, and then the value of `stack` in an array of one.
    frames_key: Atom,
    value_key: Atom,
}

#[derive(Default)]
struct Installed(std::cell::OnceCell<Accessor>);

fn accessor() -> &'static Accessor {
    engine::local::<Installed>().0.get().expect("installed at boot")
}

pub fn install() -> Js<()> {
    let accessor = Accessor {
        getter: Value::function("", 0, get)?,
        setter: Value::function("", 1, |args| set(args.this, args[0].clone()).map(|()| Value::UNDEFINED))?,
        frames_key: Atom::private()?,
        value_key: Atom::private()?,
    };
    engine::local::<Installed>().0.get_or_init(|| accessor);
    built_in("Error.prototype")?.delete("stack")
}

/// Gives `error` a stack with these lines after the first.
pub fn attach(error: &Value, frames: Value) -> Js<()> {
    let accessor = accessor();
    error.define_accessor("stack", &accessor.getter, &accessor.setter)?;
    error.define(&accessor.value_key, Value::UNDEFINED, Attributes::Hidden)?;
    error.define(&accessor.frames_key, frames, Attributes::Hidden)
}

/// On V8 `stack` is an error's first property, which shows in `JSON.stringify(e, Object.getOwnPropertyNames(e))`.
pub fn move_first(error: &Value) -> Js<()> {
    for key in ["message", "cause", "errors", "error", "suppressed"] {
        if error.has_own(key)? {
            let value = error.get(key)?;
            error.delete(key)?;
            error.define(key, value, Attributes::Hidden)?;
        }
    }
    Ok(())
}

pub fn frames_of(error: &Value) -> Js {
    error.get(&accessor().frames_key)
}

pub fn set(error: &Value, stack: Value) -> Js<()> {
    // A frozen error keeps the stack that it has.
    drop(error.define(&accessor().value_key, Value::array([stack])?, Attributes::Hidden).map_err(Thrown::catch));
    Ok(())
}

fn get(args: Args) -> Js {
    let (known, frames) = (args.this.get(&accessor().value_key)?, frames_of(args.this)?);
    if known.is_object() || !frames.is_string() {
        return if known.is_object() { known.get_index(0) } else { Ok(Value::UNDEFINED) };
    }
    let mut stack = summary(args.this).map_err(Thrown::catch).unwrap_or_else(|_| "<error>".into());
    stack.push(frames.to_string()?.units());
    let stack = Value::text(stack.as_str())?;
    set(args.this, stack.clone())?;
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
    let (mut summary, message) = (part("name", "Error")?, part("message", "")?);
    if summary.len() > 0 && message.len() > 0 {
        summary.push_str(": ");
    }
    summary.push(message.as_str());
    Ok(summary)
}
