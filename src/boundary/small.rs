//! The host makes a small value sooner from JSON than from the packed form, whose reader is slow while the caches are
//! cold. A value can be written only once, since that may call its getters, so this tells beforehand whether it is small.

use super::conversion::ToJson;
use super::writer::MemberCache;
use crate::engine::{Class, Type, Value, local};

/// What a small value may weigh. It is about the length of its JSON.
const BUDGET: usize = 6144;
/// The weight of any value, with its key if that is short.
const VALUE_WEIGHT: usize = 12;

/// Whether the value is small, and is plain data that no guest code can change as it is written.
pub fn is_small(value: &Value) -> bool {
    let mut budget = BUDGET;
    spend(value, &mut budget).is_some()
}

fn may_have_to_json(value: &Value) -> bool {
    local::<ToJson>().may_be_in(value)
}

/// Gives `None` as soon as the value is known not to be small.
fn spend(value: &Value, budget: &mut usize) -> Option<()> {
    *budget = budget.checked_sub(VALUE_WEIGHT)?;
    match value.type_of() {
        Type::String => *budget = budget.checked_sub(value.to_string().ok()?.units().len())?,
        Type::BigInt => return None,
        Type::Object if value.class() == Class::Array => {
            if may_have_to_json(value) {
                return None;
            }
            (0..value.length().ok()?).try_for_each(|index| spend(&value.dense_element(index)?, budget))?;
        }
        Type::Object => {
            let may_fit = value.class() == Class::Plain && value.property_count() * VALUE_WEIGHT <= *budget;
            if !may_fit || may_have_to_json(value) {
                return None;
            }
            let members = MemberCache::get().members_of(value).ok().filter(|members| members.has_shape())?;
            for (_, label, member) in members.iter(value) {
                *budget = budget.checked_sub(label.len() / 2)?;
                spend(&member.ok()?, budget)?;
            }
        }
        _ => {}
    }
    Some(())
}
