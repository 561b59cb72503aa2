//! Direct paths between numbers and plain decimal text.

use crate::engine::{Args, Js, Value};
use crate::text::Str;

pub fn to_fixed(args: Args) -> Option<Js> {
    let number = args.this.as_number()?;
    let digits =
        if args[0].is_undefined() { 0 } else { args[0].as_int().filter(|digits| (0..=100).contains(digits))? };
    Some(Value::string(ryu_js::Buffer::new().format_to_fixed(number, digits as u8)))
}

pub fn parse_float(args: Args) -> Option<Js> {
    let text = args[0].as_string()?;
    Some(Ok(plain_decimal(text.units())?.into()))
}

/// For text that starts with a sign, digits and a point, and has no exponent after them.
fn plain_decimal(text: Str) -> Option<f64> {
    let Str::Latin1(bytes) = text else { return None };
    let len = bytes.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-')).count();
    let (digits, rest) = bytes.split_at(len);
    str::from_utf8(digits).ok()?.parse().ok().filter(|_| !matches!(rest, [b'e' | b'E', ..]))
}
