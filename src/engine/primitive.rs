//! The standard's ToPrimitive, which the engine does not export.

use super::originals::originals;
use super::value::{ErrorType, Js, Value, throw};

#[derive(Clone, Copy)]
pub enum Hint {
    Default,
    Number,
}

impl Value {
    #[inline]
    pub fn to_primitive(&self, hint: Hint) -> Js {
        if self.is_object() { self.object_to_primitive(hint) } else { Ok(self.clone()) }
    }

    fn object_to_primitive(&self, hint: Hint) -> Js {
        let refuse = || throw(ErrorType::TypeError, "Cannot convert object to primitive value");
        let primitive = |value: Self| Some(value).filter(|value| !value.is_object());
        let custom = self.get(&originals().to_primitive)?;
        if !custom.is_nullish() {
            let hint = Self::string(["default", "number"][hint as usize])?;
            return primitive(custom.call(self, &[hint])?).ok_or_else(refuse);
        }
        for name in ["valueOf", "toString"] {
            let method = self.get(name)?;
            if method.is_function()
                && let Some(value) = primitive(method.call(self, &[])?)
            {
                return Ok(value);
            }
        }
        Err(refuse())
    }
}
