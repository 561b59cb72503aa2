//! The parts of the engine's private memory layout that the fast paths use. Its C interface adds properties one by
//! one and copies every string that it shows, which is most of what JSON costs.
//!
//! These mirror quickjs.c on 64-bit targets. That is why `rquickjs` is pinned to one version, and the tests beside
//! this file check each mirror against the C interface.

mod runtime;
mod shape;
mod string;

use std::ffi::c_void;

use rquickjs::qjs;

use super::value::Value;
pub(super) use runtime::{failed_instruction_end, poll_counter};
use shape::RawShape;
pub use shape::Shape;
pub(super) use string::{new_string, units_of};

#[repr(C)]
struct RawObject {
    gc_links: [usize; 2],
    flags: u16,
    class_id: u16,
    shape: *mut RawShape,
    properties: *mut qjs::JSValue,
    weak_references: usize,
    payload: Payload,
}

#[repr(C)]
union Payload {
    boxed: qjs::JSValue,
    elements: Elements,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Elements {
    capacity: usize,
    values: *mut qjs::JSValue,
    count: u32,
}

const FAST_ARRAY: u16 = 1 << 4;
const BIG_INT_CLASS: u16 = 35;
const RAW_JSON_CLASS: u16 = 66;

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
    // SAFETY: the count is the last field of the header that precedes every block.
    unsafe { block.cast::<i32>().sub(1) }
}

impl Value {
    #[inline]
    fn raw_object(&self) -> Option<*mut RawObject> {
        // SAFETY: the tag says that the payload is a pointer.
        self.is_object().then(|| unsafe { self.0.u.ptr }.cast())
    }

    #[inline]
    pub fn class(&self) -> Class {
        // SAFETY: we hold a reference to the object.
        match self.raw_object().map(|object| unsafe { (*object).class_id }) {
            Some(1) => Class::Plain,
            Some(2) => Class::Array,
            Some(3) => Class::Error,
            Some(4..=7) => Class::Boxed,
            Some(10) => Class::Date,
            Some(BIG_INT_CLASS) => Class::Boxed,
            Some(RAW_JSON_CLASS) => Class::RawJson,
            _ => Class::Other,
        }
    }

    /// The primitive in a [`Class::Boxed`], or the time in a [`Class::Date`].
    #[inline]
    pub fn unboxed(&self) -> Option<Self> {
        let object = self.raw_object().filter(|_| matches!(self.class(), Class::Boxed | Class::Date))?;
        // SAFETY: these classes keep a value in the payload.
        Some(unsafe { borrowed(&raw const (*object).payload.boxed) }.clone())
    }

    /// Sets a date's time, which must already be clipped. Does nothing to other values.
    pub fn set_time(&self, time: f64) {
        if let Some(object) = self.raw_object().filter(|_| self.class() == Class::Date) {
            // SAFETY: a date's payload is a number, so there is no reference to release.
            unsafe { (*object).payload.boxed = qjs::__JS_NewFloat64(time) };
        }
    }

    #[inline]
    fn dense_elements(&self) -> Option<Elements> {
        let object = self.raw_object()?;
        // SAFETY: we hold a reference, and a fast array keeps its elements in the payload.
        unsafe { ((*object).class_id == 2 && (*object).flags & FAST_ARRAY != 0).then(|| (*object).payload.elements) }
    }

    /// How many elements an array without holes or accessors has. Its `length` may have been set higher.
    pub fn dense_count(&self) -> Option<usize> {
        self.dense_elements().map(|elements| elements.count as usize)
    }

    /// Moves the elements of such an array from `middle` on to `start`, and those between to the end.
    pub fn rotate_elements(&self, start: usize, middle: usize) {
        if let Some(elements) =
            self.dense_elements().filter(|elements| start < middle && middle < elements.count as usize)
        {
            // SAFETY: the array has this many values, and changing their order changes no count of references.
            let values = unsafe { std::slice::from_raw_parts_mut(elements.values, elements.count as usize) };
            values[start..].rotate_left(middle - start);
        }
    }

    /// An element of an array without holes or accessors.
    #[inline]
    pub(super) fn dense_element(&self, index: u64) -> Option<Self> {
        let elements = self.dense_elements().filter(|elements| index < elements.count.into())?;
        // SAFETY: the index is below the count.
        Some(unsafe { borrowed(elements.values.add(index as usize)) }.clone())
    }

    /// Identifies the keys and their order, for as long as a [`Shape`] with this identity is held.
    #[inline]
    pub fn shape_identity(&self) -> usize {
        // SAFETY: we hold a reference to the object.
        self.raw_object().map_or(0, |object| unsafe { (*object).shape }.addr())
    }
}

/// # Safety
/// `raw` points at a live JavaScript value, which stays there while the result is used.
#[inline]
pub(super) unsafe fn borrowed<'a>(raw: *const qjs::JSValue) -> &'a Value {
    // SAFETY: `Value` is a transparent wrapper.
    unsafe { &*raw.cast() }
}

#[cfg(test)]
mod tests;
