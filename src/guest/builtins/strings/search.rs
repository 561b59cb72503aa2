//! `indexOf`, `lastIndexOf` and `includes`.

use crate::engine::{Args, Js};

/// The outer `None` leaves the call to the engine.
#[inline]
fn find(args: Args) -> Option<Option<usize>> {
    let text = args.this.as_string()?.units();
    let needle = args[0].as_string()?.units();
    let start = if args[1].is_undefined() { 0 } else { args[1].as_int()?.max(0) as usize };
    Some(text.find(needle, start.min(text.len())))
}

pub fn index_of(args: Args) -> Option<Js> {
    find(args).map(|found| Ok(found.map_or(-1, |index| index as i32).into()))
}

pub fn includes(args: Args) -> Option<Js> {
    find(args).map(|found| Ok(found.is_some().into()))
}

pub fn last_index_of(args: Args) -> Option<Js> {
    let text = args.this.as_string()?.units();
    let needle = args[0].as_string()?.units();
    let last_start = if args[1].is_undefined() { text.len() } else { args[1].as_int()?.max(0) as usize };
    let found = text.truncated(last_start + needle.len()).rfind(needle);
    Some(Ok(found.map_or(-1, |index| index as i32).into()))
}
