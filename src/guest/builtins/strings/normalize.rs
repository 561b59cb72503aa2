//! `normalize`, on ICU4X. The engine's own searches a table for each character, and sorts marks in quadratic time.

use std::borrow::Cow;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

use crate::engine::{Args, Js, Value};
use crate::text::Str;

pub fn normalize(args: Args) -> Option<Js> {
    let text = args.this.as_string()?.units();
    let form = if args[0].is_undefined() { Str::Latin1(b"NFC") } else { args[0].as_string()?.units() };
    let normalize: fn(&[u16]) -> Cow<[u16]> = match form {
        Str::Latin1(b"NFC") => |units| ComposingNormalizerBorrowed::new_nfc().normalize_utf16(units),
        Str::Latin1(b"NFKC") => |units| ComposingNormalizerBorrowed::new_nfkc().normalize_utf16(units),
        Str::Latin1(b"NFD") => |units| DecomposingNormalizerBorrowed::new_nfd().normalize_utf16(units),
        Str::Latin1(b"NFKD") => |units| DecomposingNormalizerBorrowed::new_nfkd().normalize_utf16(units),
        _ => return None,
    };
    match text {
        Str::Latin1(bytes) if bytes.is_ascii() => return Some(Ok(args.this.clone())),
        // ICU4X would replace a lone surrogate.
        Str::Utf16(units) if encoding_rs::mem::utf16_valid_up_to(units) < units.len() => return None,
        _ => {}
    }
    Some(match normalize(&text.to_utf16()) {
        Cow::Borrowed(_) => Ok(args.this.clone()),
        Cow::Owned(units) => Value::text(Str::Utf16(&units)),
    })
}
