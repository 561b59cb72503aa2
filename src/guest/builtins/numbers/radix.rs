//! A finite number in a radix other than ten. The standard leaves the digits open; these are V8's.

use crate::engine::{Js, Value};
use crate::text::Str;

pub fn to_string(number: f64, radix: u32) -> Js {
    let whole = number as u32;
    if f64::from(whole) != number {
        return Value::string(&format(number, radix));
    }
    let mut digits = [0; u32::BITS as usize];
    let mut start = digits.len();
    for rest in std::iter::successors(Some(whole), |rest| Some(rest / radix).filter(|&rest| rest > 0)) {
        start -= 1;
        digits[start] = b"0123456789abcdefghijklmnopqrstuvwxyz"[(rest % radix) as usize];
    }
    Value::text(Str::Latin1(&digits[start..]))
}

fn format(number: f64, radix: u32) -> String {
    let magnitude = number.abs();
    let base = f64::from(radix);
    let mut whole = magnitude.floor();
    let fraction = fraction_digits(magnitude, radix);
    let fraction = fraction.unwrap_or_else(|| {
        whole += 1.0;
        Vec::new()
    });
    let mut reversed = Vec::new();
    // Digits below the number's precision are zeroes.
    while whole / base >= 2_f64.powi(53) {
        whole /= base;
        reversed.push(0);
    }
    loop {
        // The remainder of integers is several times quicker.
        let digit = if magnitude < 2_f64.powi(53) { (whole as u64 % u64::from(radix)) as f64 } else { whole % base };
        reversed.push(digit as u32);
        whole = (whole - digit) / base;
        if whole <= 0.0 {
            break;
        }
    }
    let glyph = |&digit: &u32| char::from_digit(digit, radix);
    let sign = (number < 0.0).then_some('-');
    let point = (!fraction.is_empty()).then_some('.');
    sign.into_iter()
        .chain(reversed.iter().rev().filter_map(glyph))
        .chain(point)
        .chain(fraction.iter().filter_map(glyph))
        .collect()
}

/// As many digits as tell the number from its neighbours, or `None` if they round up to a whole one.
fn fraction_digits(magnitude: f64, radix: u32) -> Option<Vec<u32>> {
    let mut rest = magnitude.fract();
    let mut tolerance = (0.5 * (magnitude.next_up() - magnitude)).max(0_f64.next_up());
    let mut digits = Vec::new();
    while rest >= tolerance {
        rest *= f64::from(radix);
        tolerance *= f64::from(radix);
        let digit = rest as u32;
        digits.push(digit);
        rest -= f64::from(digit);
        if (rest > 0.5 || (rest == 0.5 && digit % 2 == 1)) && rest + tolerance > 1.0 {
            let last = digits.iter().rposition(|digit| digit + 1 < radix)?;
            digits.truncate(last + 1);
            digits[last] += 1;
            break;
        }
    }
    Some(digits)
}
