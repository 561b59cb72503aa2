//! `encodeURIComponent`.

use super::buffers::Builder;
use crate::engine::{Args, Js};

pub fn encode_component(args: Args) -> Option<Js> {
    let text = args[0].as_string()?.units();
    let mut output = Builder::new();
    // A lone surrogate is the engine's to refuse.
    for character in char::decode_utf16(text.units()) {
        match character.ok()? {
            plain @ ('a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_' | '.' | '!' | '~' | '*' | '\'' | '(' | ')') => {
                output.push_byte(plain as u8);
            }
            other => {
                for byte in other.encode_utf8(&mut [0; 4]).bytes() {
                    let [high, low] = [byte >> 4, byte & 0xF].map(|digit| b"0123456789ABCDEF"[usize::from(digit)]);
                    output.push_latin1(&[b'%', high, low]);
                }
            }
        }
    }
    Some(output.finish())
}
