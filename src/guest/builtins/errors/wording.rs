//! Turns the engine's messages into V8's. Stored steps branch on some of them, and the engine's name no expression.

use super::frames::{Frame, suspects};
use super::messages;
use crate::engine::{self, Attributes, ErrorOrigin, Js, LongCall, Thrown, Value};
use crate::source::{Operation, Site};

const TOO_MANY_ARGUMENTS: &str = "A call cannot take more than 65,535 arguments. Instead of spreading a large array into \
    one call, use a loop, concat or reduce, or pass it in slices";

/// Rewrites an error that the engine made, and moves `top` to the operation that failed.
pub fn reword(error: &Value, origin: ErrorOrigin, top: Option<&mut Frame>) -> Js<()> {
    let message = error.get("message")?;
    if !message.is_string() {
        return Ok(());
    }
    let message = message.to_utf8()?;
    let suspects = top.as_ref().map(|top| suspects(top.offset)).unwrap_or_default();
    let is_own = top.as_ref().is_some_and(|top| top.is_innermost);
    let explained = if is_own { explain(&message, origin, &suspects) } else { None };
    if let Some((top, (_, site))) = top.zip(explained.as_ref()) {
        top.anchor = site.anchor;
    }
    let reworded = explained.map(|(message, _)| message).or_else(|| translate(&message, origin, &suspects));
    reworded.map_or(Ok(()), |message| error.define("message", Value::string(&message)?, Attributes::Hidden))
}

/// The verb, the key and `null` or `undefined`.
fn failed_access(message: &str) -> Option<(&str, &str, &str)> {
    let (verb, rest) = message.strip_prefix("cannot ")?.split_once(" property '")?;
    rest.rsplit_once("' of ").map(|(key, holder)| (verb, key, holder))
}

fn is_iteration_failure(message: &str) -> bool {
    message == "value is not iterable" || failed_access(message).is_some_and(|(_, key, _)| key == "Symbol.iterator")
}

/// What can be said without knowing the operation.
fn translate(message: &str, origin: ErrorOrigin, suspects: &[Site]) -> Option<String> {
    let is_called = |method: &str| suspects.iter().any(|site| site.name == method);
    Some(match failed_access(message) {
        None if message == "invalid number of digits" => match (is_called("toPrecision"), is_called("toExponential")) {
            (true, _) => "toPrecision() argument must be between 1 and 100",
            (_, true) => "toExponential() argument must be between 0 and 100",
            _ => "toFixed() digits argument must be between 0 and 100",
        }
        .to_owned(),
        None if message == "regexp must have the 'g' flag" => {
            let method = if is_called("matchAll") { "matchAll" } else { "replaceAll" };
            format!("String.prototype.{method} called with a non-global RegExp argument")
        }
        None if message == "not an object" && (is_called("fromEntries") || is_called("Map")) => {
            "Iterator value is not an entry object".to_owned()
        }
        Some((_, "Symbol.iterator", holder)) => {
            format!("{holder} is not iterable (cannot read property Symbol(Symbol.iterator))")
        }
        Some(("read", key, holder)) => format!("Cannot read properties of {holder} (reading '{key}')"),
        Some((_, key, holder)) => format!("Cannot set properties of {holder} (setting '{key}')"),
        None if message.starts_with("too many arguments in function call") => TOO_MANY_ARGUMENTS.to_owned(),
        None if message == "cannot convert BigInt to number" && origin != ErrorOrigin::BuiltIn => {
            "Cannot mix BigInt and other types, use explicit conversions".to_owned()
        }
        None if message == "not a function" && origin == ErrorOrigin::BuiltIn => {
            let call =
                suspects.iter().find(|site| matches!(site.operation, Operation::Call { .. } | Operation::New))?;
            format!("The argument of {} is not a function", call.subject)
        }
        None => match (message.strip_suffix(" is not initialized"), message.strip_suffix(" is read-only")) {
            (Some(name), _) if name != "this" => format!("Cannot access '{name}' before initialization"),
            (_, Some(key)) => format!("Cannot assign to read only property {key} of object"),
            _ => messages::in_v8(message)?,
        },
    })
}

/// V8's message and the operation that failed, if the suspects include one that fails this way.
fn explain<'a>(message: &str, origin: ErrorOrigin, suspects: &'a [Site]) -> Option<(String, &'a Site)> {
    let find = |operation| suspects.iter().find(move |site| site.operation == operation && !site.subject.is_empty());
    let named = |operation, name: &str| suspects.iter().find(|site| site.operation == operation && site.name == name);
    if is_iteration_failure(message) {
        let explain =
            |operation, rest| find(operation).map(|site| (format!("{} is not iterable{rest}", site.subject), site));
        return explain(Operation::Iterate, "")
            .or_else(|| explain(Operation::IterateAndUnpack, ", or one of its items is not"));
    }
    if let Some((_, key, _)) = failed_access(message) {
        return translate(message, origin, suspects)
            .zip(named(Operation::Access, key).or(named(Operation::Access, "")));
    }
    if let Some(name) = message.strip_prefix('\'').and_then(|rest| rest.strip_suffix("' is read-only")) {
        return named(Operation::Assign, name).map(|site| ("Assignment to constant variable.".to_owned(), site));
    }
    match (message, origin) {
        ("cannot convert to object" | "Cannot convert undefined or null to object", _) => {
            let site = suspects.iter().find(|site| site.operation == Operation::Destructure)?;
            let message = match (&site.name, site.subject.as_str()) {
                (keys, "") => format!("Cannot read properties of undefined or null (reading '{keys}')"),
                (key, holder) => {
                    format!("Cannot destructure property '{key}' of '{holder}' as it is undefined or null.")
                }
            };
            Some((message, site))
        }
        ("value has no property", _) => translate(message, origin, suspects).zip(named(Operation::Access, "")),
        ("not a function", ErrorOrigin::Operation { long_call }) => not_a_function(suspects, long_call),
        _ if message.ends_with("not a constructor") => {
            find(Operation::New).map(|site| (format!("{} is not a constructor", site.subject), site))
        }
        _ => None,
    }
}

/// Nested calls such as `a.b(c.d(1))` share a position. What cannot be ruled out is named too.
fn not_a_function(suspects: &[Site], long_call: Option<LongCall>) -> Option<(String, &Site)> {
    let mut culprits: Vec<_> =
        suspects.iter().filter(|site| matches!(site.operation, Operation::Call { .. } | Operation::New)).collect();
    let has_count = |site: &Site| match site.operation {
        Operation::Call { arguments, is_method, .. } => {
            (is_method || arguments > 3).then_some(arguments) == long_call.map(|call| call.arguments)
        }
        _ => long_call.is_some(),
    };
    let has_last_argument = |site: &Site| {
        matches!(site.operation, Operation::Call { ends_in_method_call: true, .. })
            == long_call.is_some_and(|call| call.follows_method_call)
    };
    for is_plausible in
        [&has_count as &dyn Fn(&Site) -> bool, &has_last_argument, &|site| !is_global_function(&site.subject)]
    {
        if culprits.len() > 1 && culprits.iter().any(|site| is_plausible(site)) {
            culprits.retain(|site| is_plausible(site));
        }
    }
    let first = *culprits.first()?;
    let names: Vec<_> = culprits.iter().take(3).rev().map(|site| site.subject.as_str()).collect();
    let what = if first.operation == Operation::New { "constructor" } else { "function" };
    Some((format!("{} is not a {what}", names.join(" or ")), first))
}

fn is_global_function(path: &str) -> bool {
    let step = |holder: Value, key: &str| holder.is_object().then(|| holder.get(key).map_err(Thrown::catch).ok())?;
    path.split('.').try_fold(engine::global(), step).is_some_and(|found| found.is_function())
}
