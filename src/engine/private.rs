//! Reading and writing properties where no guest code may notice.

use std::ffi::c_void;

use quickjs as qjs;

use super::object::{Atom, Key};
use super::runtime::context;
use super::value::{Js, Value};

unsafe extern "C" {
    fn engine_peek(object: qjs::JSValue, key: qjs::JSAtom) -> qjs::JSValue;
    fn engine_store_private(context: *mut qjs::JSContext, object: *mut c_void, key: qjs::JSAtom, value: qjs::JSValue);
}

/// A value that objects carry and that the guest cannot reach, not even with a proxy.
pub struct PrivateField(Atom);

impl PrivateField {
    pub fn new() -> Js<Self> {
        Atom::private().map(Self)
    }

    /// An object inherits the field from its prototypes.
    pub fn get(&self, object: &Value) -> Option<Value> {
        object.peek(&self.0)
    }

    /// Does nothing to a primitive.
    pub fn set(&self, object: &Value, value: Option<Value>) {
        if object.is_object() {
            let value = value.map_or(qjs::JS_UNINITIALIZED, Value::into_raw);
            // SAFETY: the object is live, only this function uses the key, and the engine takes over the value.
            unsafe { engine_store_private(context(), qjs::JS_VALUE_GET_PTR(object.raw()), self.0.raw(), value) };
        }
    }
}

impl Value {
    /// A data property, own or inherited. It runs no getter and no trap.
    pub fn peek(&self, key: impl Key) -> Option<Self> {
        // SAFETY: it takes any live value, and returns a new reference.
        key.with_atom(|key| unsafe { Self::if_initialized(engine_peek(self.raw(), key.raw())) })
    }

    /// # Safety
    /// As for `from_raw`.
    pub(super) unsafe fn if_initialized(raw: qjs::JSValue) -> Option<Self> {
        // SAFETY: passed on to the caller.
        Some(unsafe { Self::from_raw(raw) }).filter(|value| value.tag() != qjs::JS_TAG_UNINITIALIZED)
    }
}
