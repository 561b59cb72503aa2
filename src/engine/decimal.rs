//! Reads decimal numbers for the engine, whose own reader does not always round to the nearest.

/// # Safety
/// `digits` points to `len` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn engine_parse_decimal(digits: *const u8, len: usize) -> f64 {
    // SAFETY: the caller's promise.
    let digits = unsafe { std::slice::from_raw_parts(digits, len) };
    str::from_utf8(digits).ok().and_then(|text| text.parse().ok()).unwrap_or(f64::NAN)
}
