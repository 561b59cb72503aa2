//! Fields of the runtime and the context.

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

/// The last six bytes of the code up to the end of the instruction that has just failed.
///
/// # Safety
/// The engine is recording the stack for a failed operation of JavaScript code.
pub(in crate::engine) unsafe fn failed_instruction_end() -> Option<[u8; 6]> {
    // SAFETY: the current frame is live. Bytecode has its function's header before it, so the bytes exist.
    unsafe {
        let frame = NonNull::new(*field::<*mut c_void>(engine().runtime.cast(), c::RUNTIME_CURRENT_FRAME))?;
        let next = *field::<*const u8>(frame.as_ptr(), c::FRAME_NEXT_INSTRUCTION);
        (!next.is_null()).then(|| next.sub(6).cast::<[u8; 6]>().read())
    }
}
