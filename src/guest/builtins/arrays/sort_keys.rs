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

/// An integer that is ordered as the number is. NaN has none, since it makes a comparator inconsistent.
fn rank(number: f64) -> Option<i64> {
    // Adding zero makes -0 equal to 0.
    let bits = (number + 0.0).to_bits() as i64;
    (!number.is_nan()).then_some(if bits < 0 { bits ^ i64::MAX } else { bits })
}

fn ranks(values: &[Value], Subtraction { path, is_descending }: &Subtraction) -> Option<Vec<i64>> {
    let path: Vec<_> = path.iter().map(|key| Atom::new(key)).collect();
    let key = |value: &Value| path.iter().try_fold(value.clone(), |object, key| object.own_data(key))?.as_number();
    values.iter().map(|value| key(value).and_then(|key| rank(if *is_descending { -key } else { key }))).collect()
}

/// The indexes of `values` in sorted order, if the comparator only subtracts their numbers.
pub fn order_of(values: &[Value], comparator: &Value) -> Js<Option<Vec<u32>>> {
    if values.len() < MIN_VALUES {
        return Ok(None);
    }
    let Some(subtractions) = subtractions(comparator)? else { return Ok(None) };
    let mut order: Vec<(i64, u32)> = (0..values.len() as u32).map(|index| (0, index)).collect();
    // The comparator is consistent, so any stable sort gives V8's order. The last pass is by the first key.
    for subtraction in subtractions.iter().rev() {
        let Some(ranks) = ranks(values, subtraction) else { return Ok(None) };
        order.iter_mut().for_each(|(rank, index)| *rank = ranks[*index as usize]);
        order.sort_by_key(|&(rank, _)| rank);
    }
    Ok(Some(order.into_iter().map(|(_, index)| index).collect()))
}
