//! The direct paths of `test`, `match`, `matchAll`, `search` and `split`.

use super::Plain;
use super::exec::{group_text, result};
use crate::engine::{self, Args, Js, JsString, Value};
use crate::guest::builtins::strings::Elements;

pub fn test(args: Args) -> Option<Js> {
    let input = args[0].as_string()?;
    let plain = Plain::skipping(engine::is_exec_untouched, args.this)?;
    let found = plain.find_next(&mut plain.state.last.borrow_mut(), input);
    Some(Ok(found.is_some().into()))
}

pub fn match_(args: Args) -> Option<Js> {
    let input = args.this.as_string()?;
    let plain = Plain::of(&args[0])?;
    let last = &mut *plain.state.last.borrow_mut();
    if !plain.pattern.program.flags.is_global {
        return Some(plain.find_next(last, input).map_or(Ok(Value::NULL), |_| result(&plain.pattern, last, input)));
    }
    let mut texts = Elements::new();
    plain.find_all(last, input, |groups| texts.push(input.substring(groups.whole())));
    Some(if texts.is_empty() { Ok(Value::NULL) } else { texts.finish() })
}

pub fn match_all(args: Args) -> Option<Js> {
    let input = args.this.as_string()?;
    let plain = Plain::of(&args[0]).filter(|plain| plain.pattern.program.flags.is_global)?;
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
    let plain = Plain::of(separator)?;
    let len = input.units().len();
    let mut parts = Elements::new();
    let mut part_start = 0;
    let is_found = limit > 0
        && plain.state.last.borrow_mut().find_each(&plain.pattern.program, input, 0, false, &mut |groups| {
            let found = groups.whole();
            // An empty match at either end of a part splits nothing off.
            if found.end > part_start && found.start < len {
                parts.push(input.substring(part_start..found.start));
                parts.extend((1..groups.count()).map(|group| group_text(groups, group, input)));
                part_start = found.end;
            }
            found.end < len && parts.len() < limit
        });
    if len > 0 || !is_found {
        parts.push(input.substring(part_start..len));
    }
    parts.truncate(limit);
    Some(parts.finish())
}
