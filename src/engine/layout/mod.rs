//! The engine's private structures, read in place. Its C interface adds properties one by one and copies every string
//! that it shows, which is most of what JSON costs. Every offset here comes from the C compiler.

mod runtime;
mod shape;
mod string;

use std::ffi::c_void;

use quickjs as qjs;
use quickjs::layout::{self as c, Bits};

use super::value::Value;
pub use runtime::current_frame;
pub(super) use runtime::{call_bytes_left, poll_counter};
pub use shape::Shape;
pub(super) use string::{new_string, units_of};

/// # Safety
/// `structure` is live, and has a `T` at `offset`.
#[inline]
pub unsafe fn field<T>(structure: *mut c_void, offset: usize) -> *mut T {
    // SAFETY: passed on to the caller.
    unsafe { structure.byte_add(offset).cast() }
}

/// # Safety
/// `structure` is live, and has this bit field.
#[inline]
pub unsafe fn bit_field(structure: *mut c_void, bits: Bits) -> u32 {
    // SAFETY: passed on to the caller.
    bits.of(unsafe { *field(structure, bits.offset) })
}

#[derive(Clone, Copy)]
struct Elements {
    values: *mut qjs::JSValue,
    count: u32,
}

/// The classes that native code treats specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Plain,
    Array,
    Error,
    /// `Object(1)` and the like.
    Boxed,
    Date,
    /// What `JSON.rawJSON` makes.
    RawJson,
    Other,
}

/// # Safety
/// `block` is a live counted block.
#[inline]
pub(super) unsafe fn reference_count(block: *mut c_void) -> *mut i32 {
    // SAFETY: the count is in the header that precedes every block.
    unsafe { block.byte_sub(c::REFERENCE_COUNT_DISTANCE).cast() }
}

impl Value {
    #[inline]
    fn raw_object(&self) -> Option<*mut c_void> {
        // SAFETY: the tag says that the payload is a pointer.
        self.is_object().then_some(unsafe { self.raw().u.ptr })
    }

    /// One of the engine's `JS_CLASS_` numbers, if the value is an object.
    #[inline]
    pub(super) fn class_id(&self) -> Option<i32> {
        // SAFETY: we hold a reference to the object.
        self.raw_object().map(|object| unsafe { *field::<u16>(object, c::OBJECT_CLASS) }.into())
    }

    #[inline]
    pub fn class(&self) -> Class {
        match self.class_id() {
            Some(c::JS_CLASS_OBJECT) => Class::Plain,
            Some(c::JS_CLASS_ARRAY) => Class::Array,
            Some(c::JS_CLASS_ERROR) => Class::Error,
            Some(
                c::JS_CLASS_NUMBER
                | c::JS_CLASS_STRING
                | c::JS_CLASS_BOOLEAN
                | c::JS_CLASS_SYMBOL
                | c::JS_CLASS_BIG_INT,
            ) => Class::Boxed,
            Some(c::JS_CLASS_DATE) => Class::Date,
            Some(c::JS_CLASS_RAWJSON) => Class::RawJson,
            _ => Class::Other,
        }
    }

    /// The primitive in a [`Class::Boxed`], or the time in a [`Class::Date`].
    #[inline]
    pub fn unboxed(&self) -> Option<Self> {
        let object = self.raw_object().filter(|_| matches!(self.class(), Class::Boxed | Class::Date))?;
        // SAFETY: these classes keep a value in the payload.
        Some(unsafe { borrowed(field(object, c::OBJECT_BOXED_VALUE)) }.clone())
    }

    /// Sets a date's time, which must already be clipped. Does nothing to other values.
    pub fn set_time(&self, time: f64) {
        if let Some(object) = self.raw_object().filter(|_| self.class() == Class::Date) {
            // SAFETY: a date's payload is a number, so there is no reference to release.
            unsafe { *field(object, c::OBJECT_BOXED_VALUE) = qjs::__JS_NewFloat64(time) };
        }
    }

    #[inline]
    fn dense_elements(&self) -> Option<Elements> {
        let object = self.raw_object().filter(|_| self.class() == Class::Array)?;
        // SAFETY: we hold a reference, and a dense array has these fields.
        unsafe {
            (bit_field(object, c::OBJECT_IS_DENSE) == 1).then(|| Elements {
                values: *field(object, c::OBJECT_ELEMENTS),
                count: *field(object, c::OBJECT_ELEMENT_COUNT),
            })
        }
    }

    /// An element of an array without holes or accessors.
    #[inline]
    pub fn dense_element(&self, index: u64) -> Option<Self> {
        let elements = self.dense_elements().filter(|elements| index < elements.count.into())?;
        // SAFETY: the index is below the count.
        Some(unsafe { borrowed(elements.values.add(index as usize)) }.clone())
    }

    /// Identifies the keys and their order, for as long as a [`Shape`] with this identity is held.
    #[inline]
    pub fn shape_identity(&self) -> usize {
        // SAFETY: we hold a reference to the object.
        self.raw_object().map_or(0, |object| unsafe { *field(object, c::OBJECT_SHAPE) })
    }
}

/// # Safety
/// `raw` points at a live JavaScript value, which stays there while the result is used.
#[inline]
pub unsafe fn borrowed<'a>(raw: *const qjs::JSValue) -> &'a Value {
    // SAFETY: `Value` is laid out as the engine's values are.
    unsafe { &*raw.cast() }
}

#[cfg(test)]
mod tests;
