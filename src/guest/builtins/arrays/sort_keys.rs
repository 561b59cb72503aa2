//! The numbers that a subtracting comparator would compare. Reading each once is several times faster than calling it,
//! and no guest can tell, since only data properties are read.

use crate::engine::{self, Atom, Js, Value};
use crate::source::Subtraction;

/// With fewer values, calling the comparator costs less than parsing it.
const MIN_VALUES: usize = 32;

fn subtractions(comparator: &Value) -> Js<Option<Vec<Subtraction>>> {
    // For a function without source, `toString` reads the name, which must run no guest code.
    if !comparator.own_data(&Atom::new("name")).is_some_and(|name| name.is_string()) {
        return Ok(None);
    }
    let source = engine::originals().function_to_string.call(comparator, &[])?.to_string()?;
    let is_short = source.units().len() <= Subtraction::MAX_SOURCE_LEN;
    Ok(is_short.then(|| Subtraction::all_in(&source.units().to_utf8())).flatten())
}

fn column(values: &[Value], Subtraction { path, is_descending }: &Subtraction) -> Option<Vec<f64>> {
    let path: Vec<_> = path.iter().map(|key| Atom::new(key)).collect();
    let key = |value: &Value| path.iter().try_fold(value.clone(), |object, key| object.own_data(key))?.as_number();
    values.iter().map(|value| key(value).map(|key| if *is_descending { -key } else { key })).collect()
}

/// For each subtraction, a key for each value.
pub struct SortKeys(Vec<Vec<f64>>);

impl SortKeys {
    pub fn of(values: &[Value], comparator: &Value) -> Js<Option<Self>> {
        if values.len() < MIN_VALUES {
            return Ok(None);
        }
        let columns = |all: Vec<_>| all.iter().map(|subtraction| column(values, subtraction)).collect();
        Ok(subtractions(comparator)?.and_then(columns).map(Self))
    }

    /// Whether the comparator's result would be negative. `||` passes over both 0 and NaN.
    pub fn is_less(&self, left: usize, right: usize) -> bool {
        let mut differences = self.0.iter().map(|keys| keys[left] - keys[right]);
        differences.find(|difference| difference.abs() > 0.0).is_some_and(f64::is_sign_negative)
    }
}
