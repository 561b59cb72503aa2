//! Shapes, which objects with the same keys share.

use std::ffi::c_void;
use std::ptr::NonNull;

use quickjs as qjs;
use quickjs::layout as c;

use super::{Class, borrowed, field};
use crate::engine::runtime::{context, engine};
use crate::engine::{Atom, Value};

// From quickjs/c/structures.c.
unsafe extern "C" {
    fn engine_plain_shape(object: *mut c_void, keys: *const qjs::JSAtom, count: usize) -> Option<NonNull<c_void>>;
    fn engine_release_shape(runtime: *mut qjs::JSRuntime, shape: NonNull<c_void>);
    fn engine_object_from_shape(
        context: *mut qjs::JSContext,
        shape: NonNull<c_void>,
        values: *const Value,
    ) -> qjs::JSValue;
}

/// The keys of plain objects whose properties are all ordinary data. The engine copies a shape that is shared before
/// it changes it, so while this is held, any object with the same identity has exactly these keys.
pub struct Shape(NonNull<c_void>);

impl Shape {
    /// The shape of `object`, if its properties are exactly `keys`, in that order.
    pub fn of<'a>(object: &Value, keys: impl Iterator<Item = &'a Atom>) -> Option<Self> {
        let object = object.raw_object().filter(|_| object.class() == Class::Plain)?;
        let keys: Vec<_> = keys.map(Atom::raw).collect();
        // SAFETY: the object is live, and a shape comes as a new reference.
        unsafe { engine_plain_shape(object, keys.as_ptr(), keys.len()) }.map(Self)
    }

    pub fn identity(&self) -> usize {
        self.0.addr().get()
    }

    #[inline]
    fn len(&self) -> usize {
        // SAFETY: we hold a reference to the shape.
        unsafe { *field::<u32>(self.0.as_ptr(), c::SHAPE_COUNT) as usize }
    }

    /// The value of the key at `index`, if `object` has this shape.
    #[inline]
    pub fn read(&self, object: &Value, index: usize) -> Option<Value> {
        let raw = object.raw_object().filter(|_| object.shape_identity() == self.identity() && index < self.len())?;
        // SAFETY: the shape says that there is a data property at this index.
        Some(unsafe { borrowed((*field::<*const qjs::JSValue>(raw, c::OBJECT_PROPERTIES)).add(index)) }.clone())
    }

    /// Makes an object of this shape from the last values of `stack`, one for each key.
    #[inline]
    pub fn build(&self, stack: &mut Vec<Value>) -> Value {
        let start = stack.len().checked_sub(self.len()).expect("a value for each key");
        // SAFETY: the object takes over the values' references, and the vector forgets them. It can fail only for lack
        // of memory, which ends the run instead.
        unsafe {
            stack.set_len(start);
            Value::from_raw(engine_object_from_shape(context(), self.0, stack.as_ptr().add(start)))
        }
    }
}

impl Value {
    /// How many properties an object's shape lists, hidden and deleted ones included.
    pub fn property_count(&self) -> usize {
        // SAFETY: we hold a reference to the object, which holds one to its shape.
        self.raw_object()
            .map_or(0, |object| unsafe { *field::<u32>(*field(object, c::OBJECT_SHAPE), c::SHAPE_COUNT) as usize })
    }
}

impl Drop for Shape {
    fn drop(&mut self) {
        // SAFETY: we hold one of its references.
        unsafe { engine_release_shape(engine().runtime, self.0) };
    }
}
