//! The numbers that a subtracting comparator would compare. Reading each once is several times faster than calling it,
//! and no guest can tell, since only data properties are read.

use crate::engine::{self, Atom, Js, Value};
use crate::guest::built_in;
use crate::source::Subtraction;

/// With fewer values, calling the comparator costs less than parsing it.
const MIN_VALUES: usize = 32;

struct FunctionToString(Value);

impl Default for FunctionToString {
    fn default() -> Self {
        Self(built_in("Function.prototype.toString").unwrap_or_default())
    }
}

pub fn install() {
    engine::local::<FunctionToString>();
}

fn subtraction(comparator: &Value) -> Js<Option<Subtraction>> {
    // For a function without source, `toString` reads the name, which must run no guest code.
    if !comparator.own_data(&Atom::new("name")).is_some_and(|name| name.is_string()) {
        return Ok(None);
    }
    let source = engine::local::<FunctionToString>().0.call(comparator, &[])?.to_string()?;
    let is_short = source.units().len() <= Subtraction::MAX_SOURCE_LEN;
    Ok(is_short.then(|| Subtraction::of(&source.units().to_utf8())).flatten())
}

/// A key for each value, such that the comparator's result for two values is the difference of their keys.
pub fn of(values: &[Value], comparator: &Value) -> Js<Option<Vec<f64>>> {
    if values.len() < MIN_VALUES {
        return Ok(None);
    }
    let Some(Subtraction { path, is_descending }) = subtraction(comparator)? else { return Ok(None) };
    let path: Vec<_> = path.iter().map(|key| Atom::new(key)).collect();
    let key = |value: &Value| path.iter().try_fold(value.clone(), |object, key| object.own_data(key))?.as_number();
    Ok(values.iter().map(|value| key(value).map(|key| if is_descending { -key } else { key })).collect())
}
