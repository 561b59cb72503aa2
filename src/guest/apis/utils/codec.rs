//! Base64, as `__utils` and `Buffer` each take it.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

pub fn to_base64(bytes: &[u8]) -> String {
    BASE64.encode(bytes)
}

/// Takes the URL alphabet, missing padding and line breaks.
pub fn from_base64(mut text: Vec<u8>) -> Option<Vec<u8>> {
    BASE64.decode(&text).ok().or_else(|| {
        text.retain(|byte| !matches!(byte, b'\r' | b'\n'));
        for byte in &mut text {
            *byte = match *byte {
                b'-' => b'+',
                b'_' => b'/',
                other => other,
            };
        }
        BASE64.decode(text).ok()
    })
}

/// As Node's `Buffer` does, skips what is not base64 and stops at the padding.
pub fn from_any_base64(text: &[u8]) -> Vec<u8> {
    if let Ok(bytes) = BASE64.decode(text) {
        return bytes;
    }
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
    let mut digits: Vec<u8> = text.iter().copied().take_while(|&byte| byte != b'=').filter(is_digit).collect();
    digits.truncate(digits.len() - usize::from(digits.len() % 4 == 1));
    from_base64(digits).unwrap_or_default()
}
