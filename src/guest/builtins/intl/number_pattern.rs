//! Writes plain numbers, prices and percentages in a pattern that the helper has read off the host's own formatter.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NumberPattern {
    /// What stands before and after the digits.
    positive: [String; 2],
    negative: [String; 2],
    /// For what rounds to zero, which `signDisplay` can treat differently.
    zero: [String; 2],
    negative_zero: [String; 2],
    group: String,
    decimal: String,
    /// The size of the last group, and of each before it.
    group_sizes: [usize; 2],
    /// A whole part with fewer digits is not grouped.
    min_digits_to_group: usize,
    min_fraction_digits: usize,
    max_fraction_digits: usize,
    /// Two for a percentage.
    shift: i32,
}

impl NumberPattern {
    /// `number` is finite.
    pub fn format(&self, number: f64) -> String {
        let (digits, whole_len) = self.rounded(number.abs());
        let (whole, fraction) = digits.split_at(whole_len);
        let needed = fraction.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1);
        let fraction = &fraction[..needed.max(self.min_fraction_digits).min(fraction.len())];
        let [before, after] = match (number.is_sign_negative(), digits.iter().all(|&digit| digit == b'0')) {
            (false, false) => &self.positive,
            (true, false) => &self.negative,
            (false, true) => &self.zero,
            (true, true) => &self.negative_zero,
        };
        let [last_size, size] = self.group_sizes;
        let mut text = String::with_capacity(32) + before;
        for (index, &digit) in whole.iter().enumerate() {
            let left = whole_len - index;
            if index > 0
                && whole_len >= self.min_digits_to_group
                && left >= last_size
                && (left - last_size).is_multiple_of(size)
            {
                text += &self.group;
            }
            text.push(digit.into());
        }
        if !fraction.is_empty() {
            text += &self.decimal;
            text.extend(fraction.iter().map(|&digit| char::from(digit)));
        }
        text + after
    }

    /// The digits down to the last fraction digit, and how many of them are whole. Like ICU, it rounds the shortest
    /// decimal that reads back as the number, with halves away from zero.
    fn rounded(&self, magnitude: f64) -> (Vec<u8>, usize) {
        let mut buffer = ryu_js::Buffer::new();
        let shortest = buffer.format_finite(magnitude);
        let (mantissa, exponent) = shortest.split_once('e').unwrap_or((shortest, "0"));
        let point = mantissa.find('.').unwrap_or(mantissa.len()) as i32 + exponent.parse().unwrap_or(0) + self.shift;
        // At least one leading zero, to take a carry.
        let padding = 1 + (-point).max(0);
        let mut digits = Vec::with_capacity(40);
        digits.resize(padding as usize, b'0');
        digits.extend(mantissa.bytes().filter(u8::is_ascii_digit));
        let whole_len = (padding + point) as usize;
        digits.resize(whole_len + self.max_fraction_digits + 1, b'0');
        if digits.pop() >= Some(b'5') {
            for digit in digits.iter_mut().rev() {
                *digit = if *digit == b'9' { b'0' } else { *digit + 1 };
                if *digit != b'0' {
                    break;
                }
            }
        }
        let zeroes = digits[..whole_len - 1].iter().take_while(|&&digit| digit == b'0').count();
        digits.drain(..zeroes);
        (digits, whole_len - zeroes)
    }
}
