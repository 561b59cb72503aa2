//! A counted reference to a JavaScript value, its primitive conversions, and exceptions.

use std::mem::ManuallyDrop;

use quickjs as qjs;

use super::layout::{self, Class};
use super::runtime::{context, engine};

/// The engine holds a pending exception.
#[derive(Debug)]
pub struct Thrown(pub(super) ());

pub type Js<T = Value> = Result<T, Thrown>;

impl Thrown {
    pub fn catch(self) -> Value {
        // SAFETY: it hands over the pending exception's reference.
        let caught = unsafe { Value::from_raw(qjs::JS_GetException(context())) };
        // With nothing pending the engine gives a marker that is no JavaScript value.
        if caught.tag() == qjs::JS_TAG_UNINITIALIZED { Value::UNDEFINED } else { caught }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Undefined,
    Null,
    Boolean,
    Number,
    BigInt,
    String,
    Symbol,
    Object,
}

#[repr(transparent)]
pub struct Value(pub(super) qjs::JSValue);

impl Value {
    pub const UNDEFINED: Self = Self(qjs::JS_UNDEFINED);
    pub const NULL: Self = Self(qjs::JS_NULL);

    /// # Safety
    /// `raw` is a JavaScript value whose reference the caller gives up.
    #[inline]
    pub(super) unsafe fn from_raw(raw: qjs::JSValue) -> Self {
        Self(raw)
    }

    /// # Safety
    /// `raw` is what an engine function returned: a new reference, or the exception marker.
    #[inline]
    pub(super) unsafe fn returned(raw: qjs::JSValue) -> Js {
        if raw.tag as i32 == qjs::JS_TAG_EXCEPTION { Err(Thrown(())) } else { Ok(Self(raw)) }
    }

    #[inline]
    pub(super) fn into_raw(self) -> qjs::JSValue {
        ManuallyDrop::new(self).0
    }

    #[inline]
    pub(super) fn tag(&self) -> i32 {
        self.0.tag as i32
    }

    /// Where a counted value lives, which tells it from every other live one.
    #[inline]
    pub fn address(&self) -> usize {
        // SAFETY: a negative tag means that the payload is a pointer.
        if self.tag() < 0 { unsafe { self.0.u.ptr }.addr() } else { 0 }
    }

    #[inline]
    pub fn type_of(&self) -> Type {
        match self.tag() {
            qjs::JS_TAG_OBJECT => Type::Object,
            qjs::JS_TAG_STRING | qjs::JS_TAG_STRING_ROPE => Type::String,
            qjs::JS_TAG_INT | qjs::JS_TAG_FLOAT64 => Type::Number,
            qjs::JS_TAG_BOOL => Type::Boolean,
            qjs::JS_TAG_NULL => Type::Null,
            qjs::JS_TAG_BIG_INT | qjs::JS_TAG_SHORT_BIG_INT => Type::BigInt,
            qjs::JS_TAG_SYMBOL => Type::Symbol,
            _ => Type::Undefined,
        }
    }

    #[inline]
    pub fn is_undefined(&self) -> bool {
        self.tag() == qjs::JS_TAG_UNDEFINED
    }

    #[inline]
    pub fn is_nullish(&self) -> bool {
        matches!(self.tag(), qjs::JS_TAG_UNDEFINED | qjs::JS_TAG_NULL)
    }

    #[inline]
    pub fn is_object(&self) -> bool {
        self.tag() == qjs::JS_TAG_OBJECT
    }

    #[inline]
    pub fn is_string(&self) -> bool {
        self.type_of() == Type::String
    }

    pub fn is_error(&self) -> bool {
        self.class() == Class::Error
    }

    #[inline]
    pub fn as_int(&self) -> Option<i32> {
        // SAFETY: the tag says which field is set.
        (self.tag() == qjs::JS_TAG_INT).then(|| unsafe { qjs::JS_VALUE_GET_INT(self.0) })
    }

    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        // SAFETY: the tag says which field is set.
        if self.tag() == qjs::JS_TAG_FLOAT64 { Some(unsafe { self.0.u.float64 }) } else { self.as_int().map(f64::from) }
    }

    #[inline]
    pub fn to_number(&self) -> Js<f64> {
        if let Some(number) = self.as_number() {
            return Ok(number);
        }
        let mut number = 0.0;
        // SAFETY: the value is live, and the result goes to a local.
        status(unsafe { qjs::JS_ToFloat64(context(), &mut number, self.0) })?;
        Ok(number)
    }

    pub fn is_truthy(&self) -> bool {
        // SAFETY: the value is live.
        unsafe { qjs::JS_ToBool(context(), self.0) > 0 }
    }

    /// `Object.is`.
    pub fn is(&self, other: &Self) -> bool {
        // SAFETY: both values are live.
        unsafe { qjs::JS_IsSameValue(context(), self.0, other.0) }
    }

    pub fn throw(self) -> Thrown {
        // SAFETY: the engine takes over the reference.
        unsafe { qjs::JS_Throw(context(), self.into_raw()) };
        Thrown(())
    }
}

/// The engine's convention for an `int`: negative when it threw.
#[inline]
pub(super) fn status(code: std::ffi::c_int) -> Js<bool> {
    if code < 0 { Err(Thrown(())) } else { Ok(code > 0) }
}

impl Clone for Value {
    #[inline]
    fn clone(&self) -> Self {
        if self.tag() < 0 {
            // SAFETY: a negative tag means a pointer to a counted block.
            unsafe { *layout::reference_count(self.0.u.ptr) += 1 };
        }
        Self(self.0)
    }
}

impl Drop for Value {
    #[inline]
    fn drop(&mut self) {
        if self.tag() < 0 {
            // SAFETY: a negative tag means a pointer to a counted block, and we hold one of its references.
            unsafe {
                let count = layout::reference_count(self.0.u.ptr);
                if *count > 1 { *count -= 1 } else { qjs::JS_FreeValueRT(engine().runtime, self.0) }
            }
        }
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::UNDEFINED
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(value: bool) -> Self {
        Self(if value { qjs::JS_TRUE } else { qjs::JS_FALSE })
    }
}

impl From<i32> for Value {
    #[inline]
    fn from(value: i32) -> Self {
        Self(qjs::JS_MKVAL(qjs::JS_TAG_INT, value))
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(value: f64) -> Self {
        let int = value as i32;
        if f64::from(int).to_bits() == value.to_bits() { int.into() } else { Self(qjs::__JS_NewFloat64(value)) }
    }
}

#[derive(Clone, Copy)]
pub enum ErrorType {
    Error,
    TypeError,
    RangeError,
    SyntaxError,
}

impl ErrorType {
    pub fn create(self, message: Value) -> Js {
        let originals = super::originals();
        let constructor = match self {
            Self::Error => &originals.error,
            Self::TypeError => &originals.type_error,
            Self::RangeError => &originals.range_error,
            Self::SyntaxError => &originals.syntax_error,
        };
        constructor.construct(&[message])
    }
}

#[cold]
pub fn throw(error_type: ErrorType, message: impl AsRef<str>) -> Thrown {
    Value::string(message.as_ref()).and_then(|message| error_type.create(message)).map_or_else(|e| e, Value::throw)
}
