//! Fields of the runtime and the context.

use std::ptr::NonNull;

use quickjs::layout as c;

use super::field;
use crate::engine::runtime::context;

/// The count of operations left until the engine next calls its interrupt handler.
pub(in crate::engine) fn poll_counter() -> NonNull<i32> {
    // SAFETY: the context is live, and a field's address is not null.
    unsafe { NonNull::new_unchecked(field(context().cast(), c::CONTEXT_POLL_COUNTER)) }
}
