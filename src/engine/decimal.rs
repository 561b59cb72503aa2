//! Reads and writes decimal numbers for the engine. Its own reader does not always round to the nearest.

/// # Safety
/// `digits` points to `len` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn engine_parse_decimal(digits: *const u8, len: usize) -> f64 {
    // SAFETY: the caller's promise.
    let digits = unsafe { std::slice::from_raw_parts(digits, len) };
    str::from_utf8(digits).ok().and_then(|text| text.parse().ok()).unwrap_or(f64::NAN)
}

/// Writes a number as `String(number)` does, several times faster than the engine. Returns the length.
#[unsafe(no_mangle)]
extern "C" fn engine_format_decimal(number: f64, output: &mut [u8; 32]) -> usize {
    let mut buffer = dragonbox_ecma::Buffer::new();
    let text = buffer.format(number);
    output[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
}
