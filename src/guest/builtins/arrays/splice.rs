//! `splice` and `unshift`. The engine's own move elements one by one, and `splice` leaves the array slow for good, so a
//! loop that takes batches off a long array is a hundred times slower than on V8. Here a plain array changes only at its
//! end, and rotations do the rest.

use crate::engine::{self, Args, Js, Value};
use crate::guest::built_in;

struct InEngine {
    array: Value,
    splice: Value,
    unshift: Value,
    slice: Value,
    push: Value,
}

impl Default for InEngine {
    fn default() -> Self {
        let method = |name| built_in("Array.prototype").and_then(|methods| methods.get(name)).unwrap_or_default();
        let [array, splice, unshift, slice, push] = ["constructor", "splice", "unshift", "slice", "push"].map(method);
        Self { array, splice, unshift, slice, push }
    }
}

pub fn install() -> Js<()> {
    engine::local::<InEngine>();
    built_in("Array.prototype")?.define_methods(&[("splice", 2, splice), ("unshift", 1, unshift)])
}

fn splice(args: Args) -> Js {
    let (in_engine, array) = (engine::local::<InEngine>(), args.this);
    let count = if args.all.len() == 1 { Some(i32::MAX) } else { args[1].as_int() };
    // A subclass's constructor could change the array meanwhile.
    let is_plain = array.dense_count().is_some() && array.inherits("constructor", &in_engine.array)?;
    let (true, Some(len), Some(start), Some(count)) = (is_plain, rotatable_len(array)?, args[0].as_int(), count) else {
        return in_engine.splice.call(array, args.all);
    };
    let start =
        usize::try_from(start).map_or(len.saturating_sub(start.unsigned_abs() as usize), |start| start.min(len));
    let end = len.min(start + usize::try_from(count).unwrap_or(0));
    let kept = len - (end - start);
    let removed = in_engine.slice.call(array, &[start, end].map(|index| (index as f64).into()))?;
    array.rotate_elements(start, end);
    array.set("length", (kept as f64).into())?;
    in_engine.push.call(array, args.all.get(2..).unwrap_or_default())?;
    array.rotate_elements(start, kept);
    Ok(removed)
}

fn unshift(args: Args) -> Js {
    let (in_engine, array) = (engine::local::<InEngine>(), args.this);
    let Some(len) = rotatable_len(array)? else { return in_engine.unshift.call(array, args.all) };
    let new_len = in_engine.push.call(array, args.all)?;
    array.rotate_elements(0, len);
    Ok(new_len)
}

fn rotatable_len(array: &Value) -> Js<Option<usize>> {
    let Some(count) = array.dense_count() else { return Ok(None) };
    Ok((array.length()? == count as u64 && array.is_extensible()?).then_some(count))
}
