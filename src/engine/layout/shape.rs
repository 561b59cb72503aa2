//! Shapes, which objects with the same keys share.

use rquickjs::qjs;

use super::{Class, RawObject, borrowed, reference_count};
use crate::engine::runtime::{engine, local};
use crate::engine::{Atom, Value};

#[repr(C)]
pub(super) struct RawShape {
    gc_links: [usize; 2],
    /// Bit 0 says that the shape is in the engine's table. Only such a shape may be shared.
    flags: u32,
    hash: u32,
    hash_mask: u32,
    capacity: u32,
    count: u32,
    deleted: u32,
    next: usize,
    prototype: usize,
}

#[repr(C)]
struct RawShapeProperty {
    /// The attributes are the top 6 bits.
    bits: u32,
    atom: qjs::JSAtom,
}

/// Keeps the shape of `{}` alive, so that `Shape::build` never releases its last reference.
struct EmptyObject(#[expect(dead_code, reason = "it is only held")] Value);

impl Default for EmptyObject {
    fn default() -> Self {
        Self(Value::object())
    }
}

/// The keys of plain objects whose properties are all ordinary data. The engine copies a shape that is shared before
/// it changes it, so while this is held, any object with the same identity has exactly these keys.
pub struct Shape(*mut RawShape);

impl Shape {
    /// The shape of `object`, if its properties are exactly `keys`, in that order.
    pub fn of<'a>(object: &Value, keys: impl ExactSizeIterator<Item = &'a Atom>) -> Option<Self> {
        local::<EmptyObject>();
        let object = object.raw_object().filter(|_| object.class() == Class::Plain)?;
        // SAFETY: an object keeps its shape alive, and a shape's properties follow its hash table.
        unsafe {
            let shape = (*object).shape;
            let first = shape.add(1).cast::<u32>().add((*shape).hash_mask as usize + 1).cast::<RawShapeProperty>();
            let properties = std::slice::from_raw_parts(first, (*shape).count as usize);
            let is_plain = |(property, key): (&RawShapeProperty, &Atom)| {
                property.atom == key.raw() && property.bits >> 26 == qjs::JS_PROP_C_W_E
            };
            let is_shared = (*shape).flags & 1 == 1;
            (is_shared && properties.len() == keys.len() && properties.iter().zip(keys).all(is_plain)).then(|| {
                *reference_count(shape.cast()) += 1;
                Self(shape)
            })
        }
    }

    pub fn identity(&self) -> usize {
        self.0.addr()
    }

    #[inline]
    fn len(&self) -> usize {
        // SAFETY: we hold a reference to the shape.
        unsafe { (*self.0).count as usize }
    }

    /// The value of the key at `index`, if `object` has this shape.
    #[inline]
    pub fn read(&self, object: &Value, index: usize) -> Option<Value> {
        let raw = object.raw_object().filter(|_| object.shape_identity() == self.identity() && index < self.len())?;
        // SAFETY: the shape says that there is a data property at this index.
        Some(unsafe { borrowed((*raw).properties.add(index)) }.clone())
    }

    /// Makes an object of this shape from the last values of `stack`, one for each key.
    #[inline]
    pub fn build(&self, stack: &mut Vec<Value>) -> Value {
        let start = stack.len().checked_sub(self.len()).expect("a value for each key");
        let object = Value::object();
        // SAFETY: the object is new and has no properties. It gets room for the shape's capacity and takes over the
        // values' references before anything can collect. `EmptyObject` holds another reference to its old shape.
        unsafe {
            let raw = object.0.u.ptr.cast::<RawObject>();
            let size = (*self.0).capacity as usize * size_of::<Value>();
            let properties = qjs::js_realloc_rt(engine().runtime, (*raw).properties.cast(), size as _).cast::<Value>();
            properties.copy_from_nonoverlapping(stack.as_ptr().add(start), self.len());
            stack.set_len(start);
            (*raw).properties = properties.cast();
            *reference_count((*raw).shape.cast()) -= 1;
            *reference_count(self.0.cast()) += 1;
            (*raw).shape = self.0;
        }
        object
    }
}

impl Drop for Shape {
    /// The C interface releases a shape only along with an object, so the last reference leaves with one.
    fn drop(&mut self) {
        let last_holder = self.build(&mut vec![Value::UNDEFINED; self.len()]);
        // SAFETY: `last_holder` holds another reference.
        unsafe { *reference_count(self.0.cast()) -= 1 };
        drop(last_holder);
    }
}
