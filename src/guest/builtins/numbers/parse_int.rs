//! `parseInt`. Past 2⁵³, in a radix that is neither 10 nor a power of two, the standard allows an approximation.

use crate::engine::{Args, Js, Value};
use crate::text::Str;

pub fn parse_int(args: Args) -> Js {
    let is_decimal = args[1].is_undefined() || args[1].as_int() == Some(10);
    if let Some(int) = few_digits(&args[0]).filter(|_| is_decimal) {
        return Ok(int.into());
    }
    let text = args[0].to_string()?;
    let radix = args[1].to_number()?;
    let exact = args.with(&[text.clone().into(), radix.into()]).in_engine()?.to_number()?;
    if exact.is_nan() || exact.abs() <= 2_f64.powi(53) {
        return Ok(exact.into());
    }
    let radix = radix.trunc().rem_euclid(2_f64.powi(32)) as u32;
    let is_approximated = radix != 0 && radix != 10 && !radix.is_power_of_two();
    Ok(if is_approximated { in_parts(text.units(), radix).copysign(exact) } else { exact }.into())
}

/// The usual case: an integer, or text that starts with up to nine digits.
fn few_digits(value: &Value) -> Option<i32> {
    let Some(Str::Latin1(text)) = value.as_string().map(|text| text.units()) else { return value.as_int() };
    let (digits, rest) = text.split_at(text.iter().take(10).take_while(|unit| unit.is_ascii_digit()).count());
    let is_plain = (1..=9).contains(&digits.len()) && !matches!(rest.first(), Some(b'x' | b'X'));
    is_plain.then(|| digits.iter().fold(0, |int, digit| int * 10 + i32::from(digit - b'0')))
}

/// V8 reads as many digits as fit 32 bits at a time, and rounds after each such part.
fn in_parts(text: Str, radix: u32) -> f64 {
    let digit = |unit: u16| char::from_u32(unit.into())?.to_digit(radix);
    let mut total = 0.0;
    let mut part = 0;
    let mut scale = 1;
    for digit in
        text.units().map(digit).skip_while(|digit| digit.is_none_or(|digit| digit == 0)).map_while(|digit| digit)
    {
        if scale * radix > u32::MAX / 36 {
            (total, part, scale) = (total * f64::from(scale) + f64::from(part), 0, 1);
        }
        (part, scale) = (part * radix + digit, scale * radix);
    }
    total * f64::from(scale) + f64::from(part)
}
