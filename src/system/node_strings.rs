//! Text and bytes between V8 and the addon. napi's own conversions copy a string twice, on the JavaScript thread.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

use napi::bindgen_prelude::{Buffer, BufferSlice, ToNapiValue, TypeName};
use napi::{Env, JsString, JsValue, Result, ValueType, check_status, sys};

use super::node_exports::function;
use crate::limits::KIB;
use crate::run::Payload;
use crate::text::Text;

/// From this size on, V8 is given the buffer itself.
const HAND_OVER_FROM: usize = 64 * KIB;

type Read<U> = unsafe fn(sys::napi_env, sys::napi_value, *mut U, usize, *mut usize) -> sys::napi_status;

fn copy<U>(string: JsString, read: Read<U>) -> Result<Vec<U>> {
    let raw = string.value();
    let room = string.utf16_len()? + 1;
    let mut units = Vec::with_capacity(room);
    let mut written = 0;
    // SAFETY: the handle is live, the buffer has `room` units, and Node-API says how many of them it has written.
    unsafe {
        check_status!(read(raw.env, raw.value, units.as_mut_ptr(), room, &mut written))?;
        units.set_len(written);
    }
    Ok(units)
}

/// Unless `is_wide`, this keeps only the low byte of each unit.
pub fn text_of(string: JsString, is_wide: bool) -> Result<Text> {
    if is_wide {
        copy(string, sys::napi_get_value_string_utf16).map(Text::Utf16)
    } else {
        copy(string, sys::napi_get_value_string_latin1).map(bytemuck::cast_vec).map(Text::Latin1)
    }
}

type Finalize = unsafe extern "C" fn(sys::napi_env, *mut c_void, *mut c_void);
type CreateExternal<U> = unsafe extern "C" fn(
    sys::napi_env,
    *mut U,
    usize,
    Finalize,
    *mut c_void,
    *mut sys::napi_value,
    *mut bool,
) -> sys::napi_status;

/// Makes a string that lives in `units`. Node has had these functions since 20.4, but napi offers them only under
/// its `napi10` feature, which crashes early releases (see Cargo.toml).
///
/// # Safety
/// `env` is live, and `name` is Node's function that makes an external string of `U`s.
unsafe fn hand_over<U>(env: sys::napi_env, name: &CStr, units: Vec<U>) -> Result<sys::napi_value> {
    unsafe extern "C" fn free<U>(env: sys::napi_env, _: *mut c_void, owner: *mut c_void) {
        // SAFETY: this is the box made below, and Node finalizes a string once.
        let units = unsafe { Box::from_raw(owner.cast::<Vec<U>>()) };
        if !env.is_null() {
            // SAFETY: Node passes null once the environment is gone, and a finalizer may call this function.
            unsafe { sys::napi_adjust_external_memory(env, -(size_of_val(&units[..]) as i64), &mut 0) };
        }
    }
    let mut string = null_mut();
    let mut was_copied = false;
    // SAFETY: the caller vouches for the signature. The units stay where they are until Node calls `free`.
    unsafe {
        let create = function::<CreateExternal<U>>(name)?;
        // Unless V8 is told, dropped strings of any size never bring on a collection.
        check_status!(sys::napi_adjust_external_memory(env, size_of_val(&units[..]) as i64, &mut 0))?;
        let owner = Box::into_raw(Box::new(units));
        let start = (*owner).as_mut_ptr();
        let len = (*owner).len();
        check_status!(create(env, start, len, free::<U>, owner.cast(), &mut string, &mut was_copied))?;
    }
    Ok(string)
}

impl TypeName for Text {
    fn type_name() -> &'static str {
        "String"
    }

    fn value_type() -> ValueType {
        ValueType::String
    }
}

impl ToNapiValue for Text {
    unsafe fn to_napi_value(env: sys::napi_env, text: Self) -> Result<sys::napi_value> {
        let is_short = text.len() < HAND_OVER_FROM;
        match text {
            Self::Latin1(bytes) if is_short => Ok(Env::from_raw(env).create_string_latin1(&bytes)?.raw()),
            Self::Utf16(units) if is_short => Ok(Env::from_raw(env).create_string_utf16(&units)?.raw()),
            // SAFETY: the caller gives a live environment, and the function is the one for bytes.
            Self::Latin1(bytes) => unsafe { hand_over(env, c"node_api_create_external_string_latin1", bytes) },
            // SAFETY: likewise, for 16-bit units.
            Self::Utf16(units) => unsafe { hand_over(env, c"node_api_create_external_string_utf16", units) },
        }
    }
}

/// Text becomes a string, and anything else a Buffer.
impl ToNapiValue for Payload {
    unsafe fn to_napi_value(env: sys::napi_env, payload: Self) -> Result<sys::napi_value> {
        let bytes = match payload {
            // SAFETY: the caller gives a live environment.
            Self::Text(text) => return unsafe { Text::to_napi_value(env, text) },
            Self::Utf8(bytes) => bytes,
            Self::Packed(packed) => packed.0,
        };
        if bytes.len() < HAND_OVER_FROM {
            return Ok(BufferSlice::copy_from(&Env::from_raw(env), &bytes)?.raw());
        }
        // SAFETY: as above.
        unsafe { Buffer::to_napi_value(env, bytes.into()) }
    }
}
