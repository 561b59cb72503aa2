//! Finds the characters that a JSON string must escape, a word at a time.

use std::hash::Hash;

use crate::text::{Str, Text, either_width};

/// A code unit of Latin-1, UTF-8 or UTF-16.
pub trait Unit: Copy + Eq + Hash + Into<u16> {
    const BITS: usize;

    /// The first 64 bits of `units`, if it has that many.
    fn word(units: &[Self]) -> Option<u64>;
    fn as_str(units: &[Self]) -> Str<'_>;
}

impl Unit for u8 {
    const BITS: usize = 8;

    #[inline]
    fn word(units: &[u8]) -> Option<u64> {
        units.first_chunk().copied().map(u64::from_le_bytes)
    }

    #[inline]
    fn as_str(units: &[u8]) -> Str<'_> {
        Str::Latin1(units)
    }
}

impl Unit for u16 {
    const BITS: usize = 16;

    #[inline]
    fn word(units: &[u16]) -> Option<u64> {
        units.first_chunk::<4>().map(|lanes| lanes.iter().rev().fold(0, |word, &lane| word << 16 | u64::from(lane)))
    }

    #[inline]
    fn as_str(units: &[u16]) -> Str<'_> {
        Str::Utf16(units)
    }
}

/// How many units come before the first quote, backslash, control character or, if asked, surrogate.
#[inline]
pub fn plain_prefix<U: Unit>(units: &[U], stop_at_surrogates: bool) -> usize {
    let ones = u64::MAX / ((1 << U::BITS) - 1);
    // A borrow can mark lanes above a match too, but never one below it.
    let below = |word: u64, bound: u64| word.wrapping_sub(ones * bound) & !word & (ones << (U::BITS - 1));
    let mut at = 0;
    while let Some(word) = U::word(&units[at..]) {
        let mut found = below(word, 0x20) | below(word ^ (ones * 0x22), 1) | below(word ^ (ones * 0x5C), 1);
        if U::BITS == 16 && stop_at_surrogates {
            found |= below(word & ones.wrapping_mul(0xF800) ^ ones.wrapping_mul(0xD800), 1);
        }
        if found != 0 {
            return at + found.trailing_zeros() as usize / U::BITS;
        }
        at += 64 / U::BITS;
    }
    let is_special =
        |unit: u16| matches!(unit, 0..0x20 | 0x22 | 0x5C) || (stop_at_surrogates && unit & 0xF800 == 0xD800);
    at + units[at..].iter().take_while(|&&unit| !is_special(unit.into())).count()
}

#[inline]
pub fn push_quoted(out: &mut Text, text: Str) {
    out.push_byte(b'"');
    either_width!(Str, text, units => push_escaped(out, units));
    out.push_byte(b'"');
}

/// How many bytes of UTF-8 [`push_quoted`] would make.
pub fn quoted_len(text: Str) -> usize {
    if either_width!(Str, text, units => plain_prefix(units, true)) == text.len() {
        return text.utf8_len() + 2;
    }
    let mut rest = text;
    let mut escaped = Text::default();
    let mut len = 2;
    while !rest.is_empty() {
        let piece = rest.within(4096);
        escaped.truncate(0);
        either_width!(Str, piece, units => push_escaped(&mut escaped, units));
        rest = rest.slice(piece.len()..rest.len());
        len += escaped.as_str().utf8_len();
    }
    len
}

#[inline]
fn push_escaped<U: Unit>(out: &mut Text, mut units: &[U]) {
    loop {
        let (plain, rest) = units.split_at(plain_prefix(units, true));
        out.push(U::as_str(plain));
        let Some(&special) = rest.first() else { return };
        let is_pair =
            matches!((special.into(), rest.get(1).map(|&unit| unit.into())), (0xD800..0xDC00, Some(0xDC00..0xE000)));
        match special.into() {
            _ if is_pair => out.push(U::as_str(&rest[..2])),
            0x22 => out.push_latin1(b"\\\""),
            0x5C => out.push_latin1(b"\\\\"),
            0x08 => out.push_latin1(b"\\b"),
            0x09 => out.push_latin1(b"\\t"),
            0x0A => out.push_latin1(b"\\n"),
            0x0C => out.push_latin1(b"\\f"),
            0x0D => out.push_latin1(b"\\r"),
            unit => out.push_str(&format!("\\u{unit:04x}")),
        }
        units = &rest[1 + usize::from(is_pair)..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_unit_at_every_position() {
        for unit in 0..=u16::MAX {
            let is_special = unit < 0x20 || unit == 0x22 || unit == 0x5C;
            for at in 0..11 {
                let mut wide = [0x44F_u16; 11];
                wide[at] = unit;
                let expected = |found| if found { at } else { 11 };
                assert_eq!(plain_prefix(&wide, false), expected(is_special));
                assert_eq!(plain_prefix(&wide, true), expected(is_special || (0xD800..0xE000).contains(&unit)));
                if unit < 0x100 {
                    assert_eq!(plain_prefix(&wide.map(|unit| unit as u8), true), expected(is_special));
                }
            }
        }
    }
}
