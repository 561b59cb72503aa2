//! Reads and sets what a signal does.

use std::ffi::{c_int, c_void};
use std::mem::zeroed;
use std::ptr::{null, null_mut};

pub type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// The address of the signal's handler, or `SIG_DFL` or `SIG_IGN`.
pub fn handler_of(signal: c_int) -> usize {
    // SAFETY: all zeroes is a valid `sigaction`, and a null new action only reads the current one.
    unsafe {
        let mut action: libc::sigaction = zeroed();
        libc::sigaction(signal, null(), &mut action);
        action.sa_sigaction
    }
}

pub fn handle(signal: c_int, handler: Handler, flags: c_int) {
    // SAFETY: all zeroes is a valid `sigaction` with an empty mask, and the library stays loaded.
    unsafe {
        let mut action: libc::sigaction = zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = libc::SA_SIGINFO | flags;
        libc::sigaction(signal, &action, null_mut());
    }
}
