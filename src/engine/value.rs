//! A counted reference to a JavaScript value, its primitive conversions, and exceptions.

use std::ffi::c_void;
use std::mem::{ManuallyDrop, offset_of};
use std::ptr::without_provenance_mut;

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

/// Every tag that the engine has. As an enum it leaves other numbers free, so that a [`Js`] is no larger than a value.
#[repr(i64)]
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "the engine makes most of them")]
enum Tag {
    BigInt = qjs::JS_TAG_BIG_INT as i64,
    Symbol = qjs::JS_TAG_SYMBOL as i64,
    String = qjs::JS_TAG_STRING as i64,
    Module = qjs::JS_TAG_MODULE as i64,
    Bytecode = qjs::JS_TAG_FUNCTION_BYTECODE as i64,
    Object = qjs::JS_TAG_OBJECT as i64,
    Int = qjs::JS_TAG_INT as i64,
    Bool = qjs::JS_TAG_BOOL as i64,
    Null = qjs::JS_TAG_NULL as i64,
    Undefined = qjs::JS_TAG_UNDEFINED as i64,
    Uninitialized = qjs::JS_TAG_UNINITIALIZED as i64,
    CatchOffset = qjs::JS_TAG_CATCH_OFFSET as i64,
    Exception = qjs::JS_TAG_EXCEPTION as i64,
    ShortBigInt = qjs::JS_TAG_SHORT_BIG_INT as i64,
    Float = qjs::JS_TAG_FLOAT64 as i64,
}

/// Laid out as the engine's `JSValue`, but without its union. Rust keeps two plain fields in registers, while it copies
/// a union through memory in one 16-byte move, which has to wait for the two writes that made the value.
#[repr(C)]
pub struct Value {
    /// An address if the tag is negative, and otherwise the bits of a number.
    payload: *mut c_void,
    tag: Tag,
}

const _: () = assert!(size_of::<Js>() == size_of::<qjs::JSValue>());
const _: () = assert!(offset_of!(Value, tag) == offset_of!(qjs::JSValue, tag));

impl Value {
    pub const UNDEFINED: Self = Self::of_bits(Tag::Undefined, 0);
    pub const NULL: Self = Self::of_bits(Tag::Null, 0);

    /// For the tags whose payload is no address.
    #[inline]
    const fn of_bits(tag: Tag, bits: u64) -> Self {
        Self { payload: without_provenance_mut(bits as usize), tag }
    }

    /// # Safety
    /// `raw` is a JavaScript value whose reference the caller gives up.
    #[inline]
    pub(super) unsafe fn from_raw(raw: qjs::JSValue) -> Self {
        // SAFETY: the engine writes all of a value's tag, and `Tag` has each of them.
        unsafe { Self { payload: raw.u.ptr, tag: std::mem::transmute::<i64, Tag>(raw.tag) } }
    }

    /// # Safety
    /// `raw` is what an engine function returned: a new reference, or the exception marker.
    #[inline]
    pub(super) unsafe fn returned(raw: qjs::JSValue) -> Js {
        // SAFETY: passed on to the caller.
        if raw.tag == Tag::Exception as i64 { Err(Thrown(())) } else { Ok(unsafe { Self::from_raw(raw) }) }
    }

    /// For an engine function that only borrows it.
    #[inline]
    pub(super) fn raw(&self) -> qjs::JSValue {
        qjs::JSValue { u: qjs::JSValueUnion { ptr: self.payload }, tag: self.tag as i64 }
    }

    #[inline]
    pub(super) fn into_raw(self) -> qjs::JSValue {
        ManuallyDrop::new(self).raw()
    }

    #[inline]
    pub(super) fn tag(&self) -> i32 {
        self.tag as i32
    }

    /// Where a counted value lives, which tells it from every other live one.
    #[inline]
    pub fn address(&self) -> usize {
        if self.tag() < 0 { self.payload.addr() } else { 0 }
    }

    /// How many references a counted value has, this one included.
    #[inline]
    pub fn reference_count(&self) -> usize {
        // SAFETY: a negative tag means a pointer to a counted block.
        if self.tag() < 0 { unsafe { *layout::reference_count(self.payload) as usize } } else { 0 }
    }

    #[inline]
    pub fn type_of(&self) -> Type {
        match self.tag() {
            qjs::JS_TAG_OBJECT => Type::Object,
            qjs::JS_TAG_STRING => Type::String,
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
        (self.tag() == qjs::JS_TAG_INT).then_some(self.payload.addr() as i32)
    }

    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        let bits = self.payload.addr() as u64;
        if self.tag() == qjs::JS_TAG_FLOAT64 { Some(f64::from_bits(bits)) } else { self.as_int().map(f64::from) }
    }

    #[inline]
    pub fn to_number(&self) -> Js<f64> {
        if let Some(number) = self.as_number() {
            return Ok(number);
        }
        let mut number = 0.0;
        // SAFETY: the value is live, and the result goes to a local.
        status(unsafe { qjs::JS_ToFloat64(context(), &mut number, self.raw()) })?;
        Ok(number)
    }

    pub fn is_truthy(&self) -> bool {
        // SAFETY: the value is live.
        unsafe { qjs::JS_ToBool(context(), self.raw()) > 0 }
    }

    /// `Object.is`.
    pub fn is(&self, other: &Self) -> bool {
        // SAFETY: both values are live.
        unsafe { qjs::JS_IsSameValue(context(), self.raw(), other.raw()) }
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
            unsafe { *layout::reference_count(self.payload) += 1 };
        }
        Self { payload: self.payload, tag: self.tag }
    }
}

impl Drop for Value {
    #[inline]
    fn drop(&mut self) {
        if self.tag() < 0 {
            // SAFETY: a negative tag means a pointer to a counted block, and we hold one of its references.
            unsafe {
                let count = layout::reference_count(self.payload);
                if *count > 1 { *count -= 1 } else { qjs::JS_FreeValueRT(engine().runtime, self.raw()) }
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
        Self::of_bits(Tag::Bool, value.into())
    }
}

impl From<i32> for Value {
    #[inline]
    fn from(value: i32) -> Self {
        Self::of_bits(Tag::Int, value.cast_unsigned().into())
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(value: f64) -> Self {
        let int = value as i32;
        if f64::from(int).to_bits() == value.to_bits() {
            int.into()
        } else {
            Self::of_bits(Tag::Float, value.to_bits())
        }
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
