//! The direct paths of `test`, `match`, `matchAll`, `search` and `split`.

use super::exec::{group_text, result};
use super::{LastMatch, Plain};
use crate::engine::{Args, Js, JsString, Value};
use crate::guest::builtins::strings::take_array;

pub fn test(args: Args) -> Option<Js> {
    let input = args[0].as_string()?;
    let plain = Plain::of(args.this)?;
    let found = plain.find_next(&mut plain.state.last.borrow_mut(), input);
    Some(Ok(found.is_some().into()))
}

pub fn match_(args: Args) -> Option<Js> {
    let input = args.this.as_string()?;
    let plain = Plain::of(&args[0])?;
    let last = &mut *plain.state.last.borrow_mut();
    let program = &plain.pattern.program;
    if !program.flags.is_global {
        return Some(plain.find_next(last, input).map_or(Ok(Value::NULL), |_| result(&plain.pattern, last, input)));
    }
    plain.regexp.set_plain_last_index(0);
    last.find_all(program, input, |last, found| last.values.push(input.substring(found)));
    Some(if last.values.is_empty() { Ok(Value::NULL) } else { take_array(&mut last.values) })
}

pub fn match_all(args: Args) -> Option<Js> {
    let input = args.this.as_string()?;
    let plain = Plain::copyable(&args[0]).filter(|plain| plain.pattern.program.flags.is_global)?;
    Some(Ok(plain.regexp.match_iterator(input, plain.last_index)))
}

pub fn search(args: Args) -> Option<Js> {
    let input = args.this.as_string()?;
    let plain = Plain::of(&args[0])?;
    let program = &plain.pattern.program;
    let found = plain.state.last.borrow_mut().find(program, input, 0, program.flags.is_sticky);
    Some(Ok(found.map_or(-1, |found| found.start as i32).into()))
}

pub fn split(input: &JsString, separator: &Value, limit: usize) -> Option<Js> {
    let plain = Plain::copyable(separator)?;
    let last = &mut *plain.state.last.borrow_mut();
    if limit > 0 {
        push_parts(&plain, last, input, limit);
    }
    last.values.truncate(limit);
    Some(take_array(&mut last.values))
}

fn push_parts(plain: &Plain, last: &mut LastMatch, input: &JsString, limit: usize) {
    let program = &plain.pattern.program;
    let text = input.units();
    if text.is_empty() && last.find(program, input, 0, true).is_some() {
        return;
    }
    let mut part_start = 0;
    let mut start = 0;
    while start < text.len() && last.values.len() < limit {
        let Some(found) = last.find(program, input, start, false).filter(|found| found.start < text.len()) else {
            break;
        };
        start = program.resume_after(&found, text);
        if found.end > part_start {
            last.values.push(input.substring(part_start..found.start));
            let groups = last.scratch.groups();
            last.values.extend((1..groups.count()).map(|group| group_text(groups, group, input)));
            part_start = found.end;
        }
    }
    last.values.push(input.substring(part_start..text.len()));
}
