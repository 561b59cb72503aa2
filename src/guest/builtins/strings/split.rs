//! `split`.

use super::buffers::Elements;
use crate::engine::{Args, Js, Value};
use crate::guest::builtins::regexp;
use crate::text::{Str, either_width};

fn characters(units: &[impl Copy + Into<u16>]) -> impl Iterator<Item = Value> {
    units.iter().map(|&unit| Value::character(unit.into()))
}

pub fn split(args: Args) -> Option<Js> {
    let input = args.this.as_string()?;
    let limit = if args[1].is_undefined() { u32::MAX } else { args[1].as_int()? as u32 } as usize;
    let Some(separator) = args[0].as_string() else { return regexp::split(input, &args[0], limit) };
    let text = input.units();
    let separator = separator.units();

    let mut parts = Elements::new();
    if separator.is_empty() {
        let text = text.slice(0..text.len().min(limit));
        either_width!(Str, text, units => parts.extend(characters(units)));
    } else {
        let mut start = 0;
        while start <= text.len() && parts.len() < limit {
            let end = text.find(separator, start).unwrap_or(text.len());
            parts.push(input.substring(start..end));
            start = end + separator.len();
        }
    }
    Some(parts.finish())
}
