//! Direct paths between numbers and plain decimal text.

use crate::engine::{self, Args, Js, JsString, Value};
use crate::text::Str;

pub fn to_fixed(args: Args) -> Option<Js> {
    let number = args.this.as_number()?;
    let digits =
        if args[0].is_undefined() { 0 } else { args[0].as_int().filter(|digits| (0..=100).contains(digits))? };
    Some(Value::string(ryu_js::Buffer::new().format_to_fixed(number, digits as u8)))
}

pub fn parse_float(args: Args) -> Option<Js> {
    let text = args[0].as_string()?;
    if let Some(number) = plain_decimal(text.units()) {
        return Some(Ok(number.into()));
    }
    // The shorter text comes back here, and is left to the engine.
    first_word(text).map(|word| engine::originals().parse_float.call(args.this, &[word]))
}

/// For text that starts with a sign, digits and a point, and has no exponent after them.
fn plain_decimal(text: Str) -> Option<f64> {
    let Str::Latin1(bytes) = text else { return None };
    let len = bytes.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-')).count();
    let (digits, rest) = bytes.split_at(len);
    str::from_utf8(digits).ok()?.parse().ok().filter(|_| !matches!(rest, [b'e' | b'E', ..]))
}

/// The start of a long text, up to where a number has surely ended, unless that is all of it. The engine copies all
/// that it is given, so a parser that reads each number off the rest of its text would take quadratic time.
pub fn first_word(string: &JsString) -> Option<Value> {
    const LONG: usize = 64;
    let text = Some(string.units()).filter(|text| text.len() > LONG)?;
    let is_in_word =
        |unit: u16| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    let is_space = |unit: u16| unit == 0xFEFF || char::from_u32(unit.into()).is_some_and(char::is_whitespace);
    let start = text.units().position(|unit| !is_space(unit))?;
    let len = text.slice(start..text.len()).units().position(|unit| !is_in_word(unit))?;
    Some(string.substring(0..start + len))
}
