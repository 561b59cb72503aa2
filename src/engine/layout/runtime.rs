//! Fields of the runtime and the context.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::NonNull;

use quickjs::layout as c;

use super::field;
use crate::engine::runtime::{context, engine};

/// The count of operations left until the engine next calls its interrupt handler.
pub(in crate::engine) fn poll_counter() -> NonNull<i32> {
    // SAFETY: the context is live, and a field's address is not null.
    unsafe { NonNull::new_unchecked(field(context().cast(), c::CONTEXT_POLL_COUNTER)) }
}

/// The frame of the innermost call, or null.
pub fn current_frame() -> *mut c_void {
    // SAFETY: the runtime is never freed, and only the slot's own code uses the field.
    unsafe { *field(engine().runtime.cast(), c::RUNTIME_FRAME) }
}

/// What is left to pay for nested calls of JavaScript functions.
pub(in crate::engine) fn call_bytes_left() -> &'static Cell<i32> {
    // SAFETY: the runtime is never freed, and only the slot's own code uses the field.
    unsafe { &*field(engine().runtime.cast(), c::RUNTIME_CALL_BYTES_LEFT) }
}
