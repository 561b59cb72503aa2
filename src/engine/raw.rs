//! The engine below its safe interface, for the compiler's hooks.

use quickjs as qjs;

use super::{Value, layout, runtime};

pub fn context() -> *mut qjs::JSContext {
    runtime::context()
}

/// One of the engine's `JS_CLASS_` numbers, if the value is an object.
pub fn class_id(value: &Value) -> Option<i32> {
    value.class_id()
}

/// # Safety
/// `raw` is a JavaScript value whose reference the caller gives up.
pub unsafe fn owned(raw: qjs::JSValue) -> Value {
    // SAFETY: passed on to the caller.
    unsafe { Value::from_raw(raw) }
}

pub use layout::{bit_field, borrowed, current_frame, field};
