//! Rounds a number to the digits that a formatter shows. Like ICU, it starts from the shortest decimal that reads back as
//! the number.

use std::cmp::Ordering;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Rounding {
    precision: Precision,
    mode: Mode,
    /// Two for a percentage.
    shift: i32,
}

/// The least and the most digits.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Precision {
    Fraction(usize, usize),
    Significant(usize, usize),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Mode {
    Ceil,
    Floor,
    Expand,
    Trunc,
    HalfCeil,
    HalfFloor,
    HalfExpand,
    HalfTrunc,
    HalfEven,
}

/// The digits that are shown, in ASCII.
pub struct Rounded {
    digits: String,
    /// Only zeros stand before it.
    start: usize,
    point: usize,
}

impl Rounded {
    /// The digits before the point, and those after it.
    #[inline]
    pub fn split(&self) -> (&str, &str) {
        (&self.digits[self.start..self.point], &self.digits[self.point..])
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.digits.bytes().all(|digit| digit == b'0')
    }
}

impl Mode {
    /// Whether the `last` digit that is kept goes up by one. The digits that are `dropped` do not end with a zero.
    fn rounds_up(self, is_negative: bool, last: u8, dropped: &[u8]) -> bool {
        let prefers_up = match self {
            Self::Ceil | Self::HalfCeil => !is_negative,
            Self::Floor | Self::HalfFloor => is_negative,
            Self::Expand | Self::HalfExpand => true,
            Self::Trunc | Self::HalfTrunc => false,
            Self::HalfEven => last % 2 == 1,
        };
        match (self, dropped.cmp(b"5")) {
            (Self::Ceil | Self::Floor | Self::Expand | Self::Trunc, _) | (_, Ordering::Equal) => prefers_up,
            (_, to_half) => to_half.is_gt(),
        }
    }
}

impl Rounding {
    /// `None` if the number is not finite.
    #[inline]
    pub fn round(&self, number: f64) -> Option<Rounded> {
        let (mut digits, point) = number.is_finite().then(|| self.exact_digits(number.abs()))?;
        let first = |digits: &[u8]| digits.iter().position(|&digit| digit != b'0').unwrap_or(point - 1);
        let end = |digits: &[u8]| digits.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1);
        let bounds = |digits: &[u8]| match self.precision {
            Precision::Fraction(least, most) => (point + least, point + most),
            Precision::Significant(least, most) => (first(digits) + least, first(digits) + most),
        };
        let (_, kept) = bounds(&digits);
        if let Some(dropped @ [_, ..]) = digits.get(kept..end(&digits)) {
            let rounds_up = self.mode.rounds_up(number < 0.0, digits[kept - 1], dropped);
            digits.truncate(kept);
            if rounds_up {
                digits.truncate(digits.iter().rposition(|&digit| digit != b'9')? + 1);
                *digits.last_mut()? += 1;
            }
        }
        let (shown, _) = bounds(&digits);
        digits.resize(shown.max(point).max(end(&digits)), b'0');
        let start = first(&digits).min(point - 1);
        Some(Rounded { digits: String::from_utf8(digits).ok()?, start, point })
    }

    /// All the digits, and where the point stands. They start with a zero, to take a carry.
    fn exact_digits(&self, magnitude: f64) -> (Vec<u8>, usize) {
        let mut buffer = dragonbox_ecma::Buffer::new();
        let shortest = buffer.format_finite(magnitude);
        let (mantissa, exponent) = split_at_mark(shortest, b'e');
        let (whole, fraction) = split_at_mark(mantissa, b'.');
        let point = whole.len() as i32 + exponent.parse().unwrap_or(0) + self.shift;
        let padding = 1 + (-point).max(0);
        let mut digits = Vec::with_capacity(40);
        digits.resize(padding as usize, b'0');
        digits.extend_from_slice(whole.as_bytes());
        digits.extend_from_slice(fraction.as_bytes());
        (digits, (padding + point) as usize)
    }
}

/// What stands before the mark, and what follows it, if it is there. On text this short, `split_once` is slower.
fn split_at_mark(text: &str, mark: u8) -> (&str, &str) {
    text.bytes().position(|byte| byte == mark).map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
}
