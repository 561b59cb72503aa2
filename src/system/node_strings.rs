//! Copies a string out of V8. napi's own conversions copy it twice, on the JavaScript thread.

use napi::{JsString, JsValue, Result, check_status, sys};

type Read<U> = unsafe fn(sys::napi_env, sys::napi_value, *mut U, usize, *mut usize) -> sys::napi_status;

fn copy<U>(string: JsString, read: Read<U>) -> Result<Vec<U>> {
    let (raw, room) = (string.value(), string.utf16_len()? + 1);
    let (mut units, mut written) = (Vec::with_capacity(room), 0);
    // SAFETY: the handle is live, the buffer has `room` units, and Node-API says how many of them it has written.
    unsafe {
        check_status!(read(raw.env, raw.value, units.as_mut_ptr(), room, &mut written))?;
        units.set_len(written);
    }
    Ok(units)
}

/// Keeps the low byte of each unit.
pub fn latin1_of(string: JsString) -> Result<Vec<u8>> {
    copy(string, sys::napi_get_value_string_latin1).map(bytemuck::cast_vec)
}

pub fn utf16_of(string: JsString) -> Result<Vec<u16>> {
    copy(string, sys::napi_get_value_string_utf16)
}
