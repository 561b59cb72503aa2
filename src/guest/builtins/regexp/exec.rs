//! `RegExp.prototype.exec`, and the array that it returns.

use super::{LastMatch, Pattern, State};
use crate::engine::{self, Args, Attributes, Js, JsString, RegExp, Value};
use crate::text::regexp::Groups;

/// Leaves it to the engine to refuse a receiver that is no expression.
pub fn exec(args: Args) -> Option<Js> {
    let regexp = args.this.as_regexp()?;
    Some(args[0].to_string().and_then(|input| exec_on(args.this, regexp, &input)))
}

#[inline]
fn exec_on(object: &Value, regexp: RegExp, input: &JsString) -> Js {
    let last_index = match regexp.plain_last_index() {
        Some(index) => index,
        None => object.get("lastIndex")?.to_number()? as usize,
    };
    // Only now, since `valueOf` may have compiled another pattern into the object.
    let pattern = Pattern::of(regexp);
    let flags = pattern.program.flags;
    let start = if flags.uses_last_index() { last_index } else { 0 };

    let mut last = engine::local::<State>().last.borrow_mut();
    let found = last.find(&pattern.program, input, start, flags.is_sticky);
    let result = if found.is_some() { result(&pattern, &mut last, input)? } else { Value::NULL };
    drop(last);

    let end = found.map_or(0, |found| found.end);
    if flags.uses_last_index() && !regexp.set_plain_last_index(end) {
        object.set("lastIndex", (end as i32).into())?;
    }
    Ok(result)
}

/// `undefined` for a group that took no part.
#[inline]
pub fn group_text(groups: Groups, group: usize, input: &JsString) -> Value {
    groups.get(group).map_or(Value::UNDEFINED, |range| input.substring(range))
}

/// The `groups` object, given a value for each group.
#[inline]
pub fn named_groups(pattern: &Pattern, values: &[Value]) -> Js {
    if pattern.keys.is_empty() {
        return Ok(Value::UNDEFINED);
    }
    let named = Value::object_without_prototype();
    for (key, group) in &pattern.keys {
        // Of several groups with one name, at most one took part.
        if !values[*group].is_undefined() || !named.has_own(key)? {
            named.define(key, values[*group].clone(), Attributes::Enumerable)?;
        }
    }
    Ok(named)
}

#[inline]
pub fn result(pattern: &Pattern, last: &mut LastMatch, input: &JsString) -> Js {
    let groups = last.scratch.groups();
    last.values.extend((0..groups.count()).map(|group| group_text(groups, group, input)));
    let named = named_groups(pattern, &last.values)?;
    let result = Value::match_array(&mut last.values, groups.whole().start, input, named);
    if pattern.program.flags.has_indices {
        result.define("indices", indices(pattern, groups)?, Attributes::Enumerable)?;
    }
    Ok(result)
}

#[cold]
fn indices(pattern: &Pattern, groups: Groups) -> Js {
    let pair = |group| match groups.get(group) {
        Some(range) => Value::array([range.start, range.end].map(|index| (index as i32).into())),
        None => Ok(Value::UNDEFINED),
    };
    let pairs = (0..groups.count()).map(pair).collect::<Js<Vec<_>>>()?;
    let named = named_groups(pattern, &pairs)?;
    let indices = Value::array(pairs)?;
    indices.define("groups", named, Attributes::Enumerable)?;
    Ok(indices)
}
