//! `toLowerCase` and `toUpperCase`.

use std::cell::RefCell;

use super::buffers::Builder;
use crate::engine::{self, Args, Js, Value};
use crate::text::{Str, Text};

/// Text in one script repeats a few dozen characters, and finding one's other case takes a search.
struct Memo<const IS_LOWER: bool>(RefCell<[(u16, u16); 256]>);

impl<const IS_LOWER: bool> Default for Memo<IS_LOWER> {
    fn default() -> Self {
        Self(RefCell::new([(0, 0); 256]))
    }
}

pub fn to_lower_case(args: Args) -> Option<Js> {
    convert::<true>(args.this)
}

pub fn to_upper_case(args: Args) -> Option<Js> {
    convert::<false>(args.this)
}

#[inline]
fn convert<const IS_LOWER: bool>(string: &Value) -> Option<Js> {
    let text = string.as_string()?.units();
    let other_case = |byte: u8| if IS_LOWER { byte.to_ascii_lowercase() } else { byte.to_ascii_uppercase() };
    match text {
        Str::Latin1(bytes) if let Some(converted) = convert_short(string, bytes, other_case) => Some(converted),
        Str::Latin1(bytes) if bytes.is_ascii() => {
            // With no early exit, the compiler tests many bytes at once.
            if bytes.iter().fold(0, |changes, &byte| changes | (other_case(byte) ^ byte)) == 0 {
                return Some(Ok(string.clone()));
            }
            let mut output = Builder::new();
            if let Text::Latin1(output) = &mut *output {
                output.extend(bytes.iter().copied().map(other_case));
            }
            Some(output.finish())
        }
        _ => Some(Value::text(Str::Utf16(&convert_units::<IS_LOWER>(text)?))),
    }
}

/// `None` unless the text is short ASCII.
#[inline]
fn convert_short(string: &Value, bytes: &[u8], other_case: impl Fn(u8) -> u8) -> Option<Js> {
    match bytes.len() {
        1 => convert_ends::<1>(string, bytes, other_case),
        2..4 => convert_ends::<2>(string, bytes, other_case),
        4..8 => convert_ends::<4>(string, bytes, other_case),
        8..16 => convert_ends::<8>(string, bytes, other_case),
        16..=32 => convert_ends::<16>(string, bytes, other_case),
        _ => None,
    }
}

/// The first and the last `N` bytes cover the text. Work of a fixed size takes a few instructions, and no loop.
#[inline]
fn convert_ends<const N: usize>(string: &Value, bytes: &[u8], other_case: impl Fn(u8) -> u8) -> Option<Js> {
    let (first, last): ([u8; N], [u8; N]) = (*bytes.first_chunk()?, *bytes.last_chunk()?);
    if !first.is_ascii() || !last.is_ascii() {
        return None;
    }
    let converted = |end: [u8; N]| -> [u8; N] { std::array::from_fn(|index| other_case(end[index])) };
    if (converted(first), converted(last)) == (first, last) {
        return Some(Ok(string.clone()));
    }
    let mut block = [0; 32];
    let text = &mut block[..bytes.len()];
    *text.first_chunk_mut()? = converted(first);
    *text.last_chunk_mut()? = converted(last);
    Some(Value::text(Str::Latin1(text)))
}

/// `None` unless each unit becomes one, whatever its neighbours are. A capital sigma depends on them.
fn convert_units<const IS_LOWER: bool>(text: Str) -> Option<Vec<u16>> {
    let mut memo = engine::local::<Memo<IS_LOWER>>().0.borrow_mut();
    let mut units = text.to_utf16().into_owned();
    for unit in &mut units {
        // Folds the high byte in, or a script's letters and ASCII would push each other out.
        let entry = &mut memo[usize::from((*unit ^ (*unit >> 3 & 0xE0)) as u8)];
        if entry.0 != *unit {
            // Of the surrogate pairs, only those before the emoji can be letters with case.
            if (IS_LOWER && *unit == 0x3A3) || (0xD800..0xD83C).contains(unit) {
                return None;
            }
            *entry = (*unit, engine::other_case(*unit, IS_LOWER)?);
        }
        *unit = entry.1;
    }
    Some(units)
}
