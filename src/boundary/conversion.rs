//! What `JSON.stringify` does to a value before it writes it. Both writers do the same.

use crate::engine::{Atom, Class, Js, Thrown, Type, Value};

/// Where a value stands in its holder.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Root,
    Name(&'a Atom),
    Index(u64),
}

impl Key<'_> {
    /// An index is a number, and a name a string.
    pub fn to_value(self) -> Js {
        match self {
            Self::Root => Value::string(""),
            Self::Name(atom) => Ok(atom.to_value()?.to_string()?.into()),
            Self::Index(index) => Ok((index as f64).into()),
        }
    }

    /// As `toJSON` and a replacer get it.
    pub fn to_argument(self) -> Js {
        Ok(self.to_value()?.to_string()?.into())
    }
}

pub struct ToJson(Atom);

impl Default for ToJson {
    fn default() -> Self {
        Self(Atom::new("toJSON"))
    }
}

impl ToJson {
    /// Calls no getter.
    pub fn may_be_in(&self, object: &Value) -> bool {
        object.has(&self.0).map_err(Thrown::catch).unwrap_or(true)
    }

    /// What the value's `toJSON` gives, or the value itself if it has none.
    #[inline]
    pub fn apply(&self, value: Value, key: Key) -> Js {
        if !matches!(value.type_of(), Type::Object | Type::BigInt) {
            return Ok(value);
        }
        let to_json = value.get(&self.0)?;
        if to_json.is_function() { to_json.call(&value, &[key.to_argument()?]) } else { Ok(value) }
    }
}

/// The primitive that the likes of `Object(1)` stand for. Any other value stays as it is.
#[inline]
pub fn unboxed(value: Value) -> Js {
    let Some(inner) = value.unboxed().filter(|_| value.class() == Class::Boxed) else { return Ok(value) };
    Ok(match inner.type_of() {
        Type::Number => value.to_number()?.into(),
        Type::String => value.to_string()?.into(),
        Type::Symbol => value,
        _ => inner,
    })
}
