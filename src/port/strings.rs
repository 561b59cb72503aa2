//! Strings between V8 and [`Text`], by a plain copy.

use napi::bindgen_prelude::{Either, Uint8ArraySlice};
use napi::{Env, JsString, JsStringLatin1, JsStringUtf16, Result};

use crate::limits::KIB;
use crate::run::Payload;
use crate::system;
use crate::text::Text;

/// Above this many units, V8 is given the buffer itself.
const HAND_OVER_FROM: usize = 256 * KIB;

/// Node-API cannot say whether a string fits Latin-1, so the caller does.
pub fn read(string: JsString, is_wide: bool) -> Result<Text> {
    if is_wide { system::utf16_of(string).map(Text::Utf16) } else { system::latin1_of(string).map(Text::Latin1) }
}

pub fn read_payload(json: Either<JsString, Uint8ArraySlice>, is_wide: bool, is_packed: bool) -> Result<Payload> {
    match json {
        Either::A(string) => read(string, is_wide).map(Payload::Text),
        Either::B(bytes) if is_packed => Ok(Payload::Packed(bytemuck::pod_collect_to_vec(&bytes))),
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
