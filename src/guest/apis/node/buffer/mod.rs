//! `Buffer`'s encodings, comparison and search.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

use super::count;
use crate::engine::{Args, Js, Value};
use crate::guest::apis::utils::codec;
use crate::guest::modules::Natives;
use crate::text::Str;

pub const NATIVES: Natives = &[
    ("encode", 2, encode),
    ("decode", 2, |args| decode(args[0].to_bytes()?, &args[1])),
    ("utf8Length", 1, |args| Ok((args[0].to_string()?.to_utf8().len() as f64).into())),
    ("isUtf8", 1, |args| Ok(str::from_utf8(&args[0].to_bytes()?).is_ok().into())),
    ("compare", 2, |args| Ok((args[0].to_bytes()?.cmp(&args[1].to_bytes()?) as i32).into())),
    ("find", 3, find),
];

/// Text to bytes, as `Buffer.from` reads it.
fn encode(args: Args) -> Js {
    let string = args[0].to_string()?;
    match (&*args[1].to_string()?.to_utf8(), string.units()) {
        ("base64" | "base64url", _) => Value::bytes(&codec::from_any_base64(string.to_utf8().as_bytes())),
        ("hex", _) => {
            let text = string.to_utf8();
            let digits = text.bytes().take_while(u8::is_ascii_hexdigit).count();
            Value::bytes(&hex::decode(&text[..digits / 2 * 2]).unwrap_or_default())
        }
        ("latin1" | "ascii", Str::Latin1(bytes)) => Value::bytes(bytes),
        ("latin1" | "ascii", text) => Value::bytes(&text.units().map(|unit| unit as u8).collect::<Vec<_>>()),
        ("utf16le", text) => Value::bytes(&text.units().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        _ => Value::bytes(string.to_utf8().as_bytes()),
    }
}

/// Bytes to text, as a buffer's `toString` writes it.
pub fn decode(mut bytes: Vec<u8>, encoding: &Value) -> Js {
    match &*encoding.to_string()?.to_utf8() {
        "base64" => Value::string(&codec::to_base64(&bytes)),
        "base64url" => Value::string(&BASE64_URL_SAFE_NO_PAD.encode(bytes)),
        "hex" => {
            let mut digits = vec![0; bytes.len() * 2];
            hex::encode_to_slice(bytes, &mut digits).expect("there are two digits for each byte");
            Value::text(Str::Latin1(&digits))
        }
        "latin1" => Value::text(Str::Latin1(&bytes)),
        "ascii" => {
            bytes.iter_mut().for_each(|byte| *byte &= 0x7f);
            Value::text(Str::Latin1(&bytes))
        }
        "utf16le" => {
            let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
            Value::text(Str::Utf16(&units))
        }
        _ if bytes.is_ascii() => Value::text(Str::Latin1(&bytes)),
        _ => Value::string(&encoding_rs::UTF_8.decode_without_bom_handling(&bytes).0),
    }
}

/// Takes `(bytes, wanted, offset)`, and gives the first place of `wanted` plus the offset, or -1.
fn find(args: Args) -> Js {
    let place = memchr::memmem::find(&args[0].to_bytes()?, &args[1].to_bytes()?);
    Ok(place.map_or(-1.0, |place| (place + count(&args[2])) as f64).into())
}
