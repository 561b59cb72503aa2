//! The parts of the engine's private memory layout that the fast paths use. Its C interface adds properties one by
//! one and copies every string that it shows, which is most of what JSON costs.
//!
//! These mirror quickjs.c on 64-bit targets. That is why `rquickjs` is pinned to one version, and the tests beside
//! this file check each mirror against the C interface.

use std::ffi::c_void;
use std::ptr::NonNull;

use rquickjs::qjs;

use super::object::Atom;
use super::runtime::{context, engine, global, local};
use super::value::{Js, Value};
use crate::text::Str;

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

#[repr(C)]
struct RawShape {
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

#[repr(C)]
struct RawString {
    /// The top bit says that the units are 16 bits wide.
    len: u32,
    /// Bits 28 and 29 say where the units are.
    bits: u32,
    hash_next: u32,
    weak_references: usize,
    /// With its assertions on, the engine links its strings in a list. Each of ours is a list by itself.
    #[cfg(not(feature = "no-engine-assertions"))]
    links: [*const c_void; 2],
}

#[repr(C)]
struct RawSlice {
    parent: *const RawString,
    start_in_bytes: u32,
}

const WIDE: u32 = 1 << 31;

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

/// The count of operations left until the engine next calls its interrupt handler.
pub(super) fn poll_counter() -> NonNull<i32> {
    let words = context().cast::<usize>();
    let global = global().address();
    // SAFETY: the search stays within the context, which holds the global object before its end. The counter follows
    // that field, `global_var_obj`, `time_origin` and `random_state`. Compilers pack the earlier fields differently.
    unsafe {
        let field = (0..128).map(|index| words.add(index)).find(|word| word.read() == global);
        NonNull::new_unchecked(field.expect("the context holds the global object").add(6).cast())
    }
}

#[repr(C)]
struct RawFrame {
    caller: usize,
    function: qjs::JSValue,
    buffers: [usize; 3],
    next_instruction: *const u8,
}

/// The last six bytes of the code up to the end of the instruction that has just failed.
///
/// # Safety
/// The engine is recording the stack for a failed operation of JavaScript code.
pub(super) unsafe fn failed_instruction_end() -> Option<[u8; 6]> {
    let words = engine().runtime.cast::<usize>();
    // SAFETY: the search stays within the runtime, whose one pointer to itself is the interrupt handler's, two words
    // after the current frame. Bytecode has its function's header before it, so the bytes exist.
    unsafe {
        let own = (0..256).map(|index| words.add(index)).find(|word| word.read() == words.addr())?;
        let next = own.sub(2).cast::<*const RawFrame>().read().as_ref()?.next_instruction;
        (!next.is_null()).then(|| next.sub(6).cast::<[u8; 6]>().read())
    }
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

/// # Safety
/// `string` has the tag of a flat string.
#[inline]
pub(super) unsafe fn units_of(string: &Value) -> Str<'_> {
    // SAFETY: the units follow the header, lie in the parent of a slice, or are pointed at, as the kind says. The
    // engine appends in place only to a string that has no other reference.
    unsafe {
        let raw = string.0.u.ptr.cast_const().cast::<RawString>();
        let units: *const u8 = match (*raw).bits >> 28 & 3 {
            0 => raw.add(1).cast(),
            1 => {
                let slice = &*raw.add(1).cast::<RawSlice>();
                slice.parent.add(1).cast::<u8>().add(slice.start_in_bytes as usize)
            }
            _ => raw.add(1).cast::<*const u8>().read(),
        };
        let len = ((*raw).len & !WIDE) as usize;
        if (*raw).len & WIDE == 0 {
            Str::Latin1(std::slice::from_raw_parts(units, len))
        } else {
            Str::Utf16(std::slice::from_raw_parts(units.cast(), len))
        }
    }
}

/// The C interface has no way to make a string from Latin-1.
#[inline]
pub(super) fn new_string(text: Str) -> Js {
    const MAX_LEN: usize = (1 << 30) - 1;
    let len = text.len();
    if len > MAX_LEN {
        return Err(super::throw(super::ErrorType::RangeError, "Invalid string length"));
    }
    let wide = matches!(text, Str::Utf16(units) if units.iter().any(|&unit| unit > 0xFF));
    let size = size_of::<RawString>() + if wide { len * 2 } else { len + 1 };
    // SAFETY: the block has room for the header, the units and, after narrow ones, a terminator, as the engine's own do.
    unsafe {
        let raw = qjs::js_malloc_rt(engine().runtime, size as _).cast::<RawString>();
        *reference_count(raw.cast()) = 1;
        raw.write(RawString {
            len: len as u32 | if wide { WIDE } else { 0 },
            bits: 0,
            hash_next: 0,
            weak_references: 0,
            #[cfg(not(feature = "no-engine-assertions"))]
            links: [(&raw const (*raw).links).cast(); 2],
        });
        let bytes = raw.add(1).cast::<u8>();
        match text {
            Str::Latin1(units) => bytes.copy_from_nonoverlapping(units.as_ptr(), len),
            Str::Utf16(units) if wide => bytes.cast::<u16>().copy_from_nonoverlapping(units.as_ptr(), len),
            Str::Utf16(units) => units.iter().enumerate().for_each(|(at, &unit)| bytes.add(at).write(unit as u8)),
        }
        if !wide {
            bytes.add(len).write(0);
        }
        Ok(Value::from_raw(qjs::JS_MKPTR(qjs::JS_TAG_STRING, raw.cast())))
    }
}

#[cfg(test)]
mod tests;
