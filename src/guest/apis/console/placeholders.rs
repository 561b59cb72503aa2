//! `console.log('%s=%d', 'a', 1)`. A `core.code` file ran on Node, whose console fills such placeholders in.

use crate::engine::{Js, Thrown, Value};
use crate::guest::modules;
use crate::text::Str;

/// The values to log, with the first and those that it takes made into one. `None` if there is nothing to fill in.
pub fn filled_in(values: &[Value]) -> Option<Vec<Value>> {
    let [template, _, ..] = values else { return None };
    let template = template.is_string().then(|| template.to_string().ok())??;
    let taken = placeholder_count(template.units())?;
    let (formatted, rest) = values.split_at(values.len().min(taken + 1));
    // Logging never throws: if a value cannot be read, all are logged as they are.
    let text = format(formatted).map_err(Thrown::catch).ok()?;
    Some([&[text], rest].concat())
}

fn format(values: &[Value]) -> Js {
    if let [template] = values {
        return Value::string(&template.to_utf8()?.replace("%%", "%"));
    }
    modules::load("inspect")?.invoke("format", values)
}

/// `None` if the template has neither a placeholder nor a `%%`.
fn placeholder_count(template: Str) -> Option<usize> {
    let mut count = None;
    let mut units = template.units();
    while units.any(|unit| unit == u16::from(b'%')) {
        match units.next().and_then(|unit| u8::try_from(unit).ok()) {
            Some(b's' | b'd' | b'i' | b'f' | b'j' | b'o' | b'O' | b'c') => *count.get_or_insert(0) += 1,
            Some(b'%') => count = count.or(Some(0)),
            _ => {}
        }
    }
    count
}
