//! Text and bytes between V8 and the addon. napi's own conversions copy a string twice, on the JavaScript thread.

use napi::bindgen_prelude::{Buffer, BufferSlice, ToNapiValue};
use napi::{Env, JsString, JsValue, Result, check_status, sys};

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

impl ToNapiValue for Text {
    unsafe fn to_napi_value(env: sys::napi_env, text: Self) -> Result<sys::napi_value> {
        let env = Env::from_raw(env);
        match text {
            Self::Latin1(bytes) => Ok(env.create_string_latin1(&bytes)?.raw()),
            Self::Utf16(units) => Ok(env.create_string_utf16(&units)?.raw()),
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
