//! Strings between V8 and [`Text`], by a plain copy.

use napi::bindgen_prelude::{Either, Uint8ArraySlice};
use napi::{Env, JsString, JsStringLatin1, JsStringUtf16, Result};

use crate::limits::KIB;
use crate::run::Payload;
use crate::text::Text;

/// Above this many units, V8 is given the buffer itself.
const HAND_OVER_FROM: usize = 256 * KIB;

/// Node-API cannot say whether a string fits Latin-1, so the caller does.
pub fn read(string: JsString, is_wide: bool) -> Result<Text> {
    Ok(if is_wide {
        let len = string.utf16_len()?;
        Text::Utf16(string.into_utf16()?.as_slice()[..len].to_vec())
    } else {
        Text::Latin1(string.into_latin1()?.take())
    })
}

pub fn read_payload(json: Either<JsString, Uint8ArraySlice>, is_wide: bool) -> Result<Payload> {
    match json {
        Either::A(string) => read(string, is_wide).map(Payload::Text),
        Either::B(bytes) => Ok(Payload::Utf8(bytes.to_vec())),
    }
}

pub fn create<'env>(env: &'env Env, text: Text) -> Result<JsString<'env>> {
    match text {
        Text::Latin1(bytes) if bytes.len() < HAND_OVER_FROM => env.create_string_latin1(&bytes),
        Text::Utf16(units) if units.len() < HAND_OVER_FROM => env.create_string_utf16(&units),
        Text::Latin1(bytes) => Ok(JsStringLatin1::from_data(env, bytes)?.into_value()),
        Text::Utf16(units) => Ok(JsStringUtf16::from_data(env, units)?.into_value()),
    }
}
