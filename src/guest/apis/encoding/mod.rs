//! `TextEncoder` and `TextDecoder`, on encoding_rs.

use std::cell::RefCell;

use encoding_rs::{Decoder, DecoderResult, Encoding};
use rustc_hash::FxHashMap;

use crate::engine::{self, Args, Js, Value};
use crate::guest::modules::Natives;
use crate::text::Str;

pub const NATIVES: Natives = &[
    ("encode", 1, |args| Value::bytes(args[0].to_string()?.to_utf8().as_bytes())),
    ("encodingOf", 1, |args| {
        encoding_of(&args[0])?.map_or(Ok(Value::UNDEFINED), |it| Value::string(&it.name().to_lowercase()))
    }),
    ("decode", 6, decode),
];

/// The decoders that are in the middle of a stream, by their `TextDecoder`'s number.
#[derive(Default)]
struct Streams(RefCell<FxHashMap<i32, Decoder>>);

fn encoding_of(label: &Value) -> Js<Option<&'static Encoding>> {
    Ok(Encoding::for_label_no_replacement(label.to_utf8()?.as_bytes()))
}

/// Takes `(number, encoding, bytes, fatal, ignoreBOM, stream)`. Gives `undefined` for what a fatal decoder refuses.
fn decode(args: Args) -> Js {
    let number = args[0].as_int().unwrap_or(0);
    let bytes = args[2].to_bytes()?;
    let is_fatal = args[3].is_truthy();
    let keeps_bom = args[4].is_truthy();
    let is_last = !args[5].is_truthy();
    let encoding = encoding_of(&args[1])?.unwrap_or(encoding_rs::UTF_8);
    let streams = &engine::local::<Streams>().0;
    let start = || {
        if keeps_bom { encoding.new_decoder_without_bom_handling() } else { encoding.new_decoder_with_bom_removal() }
    };
    let mut decoder = streams.borrow_mut().remove(&number).unwrap_or_else(start);
    let mut units = vec![0; decoder.max_utf16_buffer_length(bytes.len()).unwrap_or(0)];
    let len = if is_fatal {
        match decoder.decode_to_utf16_without_replacement(&bytes, &mut units, is_last) {
            (DecoderResult::InputEmpty, _, len) => len,
            _ => return Ok(Value::UNDEFINED),
        }
    } else {
        decoder.decode_to_utf16(&bytes, &mut units, is_last).2
    };
    if !is_last {
        streams.borrow_mut().insert(number, decoder);
    }
    Value::text(Str::Utf16(&units[..len]))
}
