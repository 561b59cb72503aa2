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
        Str::Latin1(bytes) if let Some(block) = ascii_block(bytes) => {
            let converted = block.map(other_case);
            Some(if converted == block {
                Ok(string.clone())
            } else {
                Value::text(Str::Latin1(&converted[..bytes.len()]))
            })
        }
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

/// A short ASCII text, padded. Work of a fixed size takes a few vector instructions, and no branch on the length.
#[inline]
fn ascii_block(bytes: &[u8]) -> Option<[u8; 32]> {
    let mut block = [0; _];
    block.get_mut(..bytes.len())?.copy_from_slice(bytes);
    block.is_ascii().then_some(block)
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
