//! `sort` and `toSorted`, in V8's order.

use super::{sort_keys, timsort};
use crate::engine::{self, Args, Atom, ErrorType, Js, JsString, Value, throw};

/// A length says little of how many elements there are, so room for more than these is made as they are found.
const PRESIZED_MAX: u64 = 1 << 14;

fn receiver(args: Args) -> Js {
    if !args[0].is_undefined() && !args[0].is_function() {
        return Err(throw(ErrorType::TypeError, "The comparison function must be either a function or undefined"));
    }
    args.this.to_object()
}

#[inline]
fn compare(comparator: &Value, left: &Value, right: &Value) -> Js<f64> {
    comparator.call_with([left, right])?.to_number()
}

/// `undefined` goes last, and no comparator sees it.
fn sorted(mut values: Vec<Value>, comparator: &Value) -> Js<Vec<Value>> {
    let len = values.len();
    values.retain(|value| !value.is_undefined());
    let mut order: Vec<u32> = (0..values.len() as u32).collect();
    if let Some(by_keys) = sort_keys::order_of(&values, comparator)? {
        order = by_keys;
    } else if !comparator.is_undefined() {
        timsort::sort(&mut order, |left, right| {
            Ok(compare(comparator, &values[left as usize], &values[right as usize])? < 0.0)
        })?;
    } else if values.len() > 1 {
        let texts = values.iter().map(Value::to_string).collect::<Js<Vec<_>>>()?;
        let units: Vec<_> = texts.iter().map(JsString::units).collect();
        order.sort_by(|&left, &right| units[left as usize].compare(units[right as usize]));
    }
    let mut sorted: Vec<_> = order.into_iter().map(|index| std::mem::take(&mut values[index as usize])).collect();
    sorted.resize(len, Value::UNDEFINED);
    Ok(sorted)
}

pub fn sort(args: Args) -> Js {
    let array = receiver(args)?;
    let len = array.length()?;
    if len < 2 {
        return Ok(array);
    }
    let mut values = Vec::with_capacity(len.min(PRESIZED_MAX) as usize);
    for index in 0..len {
        values.extend(array.present_element(index)?);
    }
    let present = values.len() as u64;
    sorted(values, &args[0])?.into_iter().zip(0..).try_for_each(|(value, index)| array.set_index(index, value))?;
    (present..len).try_for_each(|hole| array.delete(&Atom::from_value(&(hole as f64).into())?))?;
    Ok(array)
}

pub fn to_sorted(args: Args) -> Js {
    let array = receiver(args)?;
    let len = array.length()?;
    if len > u32::MAX.into() {
        return Err(throw(ErrorType::RangeError, "Invalid array length"));
    }
    Value::array_from(&mut sorted((0..len).map(|index| array.get_index(index)).collect::<Js<_>>()?, &args[0])?, 0)
}

/// The engine's own method checks the receiver, and serves when there is no comparator.
pub fn sort_typed(args: Args) -> Js {
    if !args[0].is_function() {
        return args.in_engine();
    }
    // With all items equal the engine's sort keeps their order, so this only checks the receiver and makes the result.
    let result = args.with(std::slice::from_ref(&engine::local::<AllEqual>().0)).in_engine()?;
    let values = (0..result.length()?).map(|index| result.get_index(index)).collect::<Js<Vec<_>>>()?;
    merge_sorted(values, &args[0])?
        .into_iter()
        .zip(0..)
        .try_for_each(|(value, index)| result.set_index(index, value))?;
    Ok(result)
}

struct AllEqual(Value);

impl Default for AllEqual {
    fn default() -> Self {
        Self(Value::function("", 0, |_| Ok(0.into())).unwrap_or_default())
    }
}

/// V8 sorts typed arrays by plain halving and merging.
fn merge_sorted(mut values: Vec<Value>, comparator: &Value) -> Js<Vec<Value>> {
    if values.len() < 2 {
        return Ok(values);
    }
    let mut merged = Vec::with_capacity(values.len());
    let upper = values.split_off(values.len() / 2);
    let mut left = merge_sorted(values, comparator)?.into_iter().peekable();
    let mut right = merge_sorted(upper, comparator)?.into_iter().peekable();
    while let (Some(first), Some(second)) = (left.peek(), right.peek()) {
        merged.extend(if compare(comparator, first, second)? > 0.0 { right.next() } else { left.next() });
    }
    merged.extend(left.chain(right));
    Ok(merged)
}
