//! Reaches the libuv that is part of the Node executable.

use std::ffi::{c_int, c_void};
use std::io;

use super::node_exports::function;

/// Zeroed memory for one of libuv's structures, which is never freed.
pub fn leak_structure(size: usize) -> *mut c_void {
    vec![0_u128; size.div_ceil(16)].leak().as_mut_ptr().cast()
}

/// A private loop, which is never closed.
pub fn new_loop() -> io::Result<*mut c_void> {
    // SAFETY: the signatures are those of libuv 1.x, and the loop gets memory of the size that it asks for.
    unsafe {
        let event_loop = leak_structure(function::<unsafe extern "C" fn() -> usize>(c"uv_loop_size")?());
        match function::<unsafe extern "C" fn(*mut c_void) -> c_int>(c"uv_loop_init")?(event_loop) {
            0 => Ok(event_loop),
            code => Err(io::Error::other(format!("libuv could not make a loop (error {code})"))),
        }
    }
}
