//! The dynamic loader on Linux and macOS.

use std::ffi::{CStr, c_void};
use std::mem::zeroed;
use std::ptr::NonNull;

/// Our handlers and threads outlive the Worker that loaded the addon, so it must never be unmapped.
pub fn stay_loaded() {
    // SAFETY: `dladdr` fills in the name of a library that is loaded, and opening it again runs none of its code.
    unsafe {
        let mut library: libc::Dl_info = zeroed();
        if libc::dladdr(stay_loaded as *const c_void, &mut library) != 0 {
            libc::dlopen(library.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE);
        }
    }
}

/// A function that the Node executable exports.
pub fn process_symbol(name: &CStr) -> Option<NonNull<c_void>> {
    // SAFETY: a look-up by a terminated name.
    NonNull::new(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) })
}
