//! Finds the functions of libuv and Node-API that the Node executable exports.

use std::ffi::CStr;
use std::io;

use super::process_symbol;

/// # Safety
/// `F` is the type of a pointer to the named function.
pub unsafe fn function<F>(name: &CStr) -> io::Result<F> {
    let missing = || io::Error::other(format!("this runtime does not export {}", name.to_string_lossy()));
    let address = process_symbol(name).ok_or_else(missing)?;
    // SAFETY: the caller vouches for the type.
    Ok(unsafe { std::mem::transmute_copy(&address) })
}
