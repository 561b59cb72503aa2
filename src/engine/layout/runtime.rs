//! Fields of the runtime and the context.

use std::ptr::NonNull;

use rquickjs::qjs;

use crate::engine::runtime::{context, engine, global};

/// The count of operations left until the engine next calls its interrupt handler.
pub(in crate::engine) fn poll_counter() -> NonNull<i32> {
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
pub(in crate::engine) unsafe fn failed_instruction_end() -> Option<[u8; 6]> {
    let words = engine().runtime.cast::<usize>();
    // SAFETY: the search stays within the runtime, whose one pointer to itself is the interrupt handler's, two words
    // after the current frame. Bytecode has its function's header before it, so the bytes exist.
    unsafe {
        let own = (0..256).map(|index| words.add(index)).find(|word| word.read() == words.addr())?;
        let next = own.sub(2).cast::<*const RawFrame>().read().as_ref()?.next_instruction;
        (!next.is_null()).then(|| next.sub(6).cast::<[u8; 6]>().read())
    }
}
