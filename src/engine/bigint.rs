//! Multiplies, divides, reads and writes long BigInts for the engine, whose own algorithms take quadratic time.
//!
//! A number is the engine's 32-bit limbs, least significant first, without a sign. `dashu` takes no lock unless its
//! feature `tuning` is on.

use std::slice::{from_raw_parts, from_raw_parts_mut};

use dashu_int::UBig;
use dashu_int::ops::DivRem;

fn read(limbs: &[u32]) -> UBig {
    UBig::from_le_bytes(bytemuck::cast_slice(limbs))
}

/// Fills the limbs that the number does not need with zeros.
fn write(number: &UBig, limbs: &mut [u32]) {
    let mut given = bytemuck::cast_slice(number.as_words()).iter().copied();
    limbs.fill_with(|| given.next().unwrap_or(0));
}

/// # Safety
/// Each operand has its length, and `product` is apart from them and as long as both together.
#[unsafe(no_mangle)]
unsafe extern "C" fn engine_multiply_limbs(
    product: *mut u32,
    left: *const u32,
    left_len: usize,
    right: *const u32,
    right_len: usize,
) {
    // SAFETY: the caller's promise.
    let (left, right) = unsafe { (from_raw_parts(left, left_len), from_raw_parts(right, right_len)) };
    // SAFETY: the caller's promise.
    write(&(read(left) * read(right)), unsafe { from_raw_parts_mut(product, left_len + right_len) });
}

/// Leaves the remainder in `dividend`. The divisor is not zero.
///
/// # Safety
/// The three are apart. Each operand has its length, and `quotient` one limb more than the difference of those.
#[unsafe(no_mangle)]
unsafe extern "C" fn engine_divide_limbs(
    quotient: *mut u32,
    dividend: *mut u32,
    dividend_len: usize,
    divisor: *const u32,
    divisor_len: usize,
) {
    // SAFETY: the caller's promise.
    let (dividend, divisor) =
        unsafe { (from_raw_parts_mut(dividend, dividend_len), from_raw_parts(divisor, divisor_len)) };
    let (whole, remainder) = read(dividend).div_rem(read(divisor));
    write(&remainder, dividend);
    // SAFETY: the caller's promise.
    write(&whole, unsafe { from_raw_parts_mut(quotient, dividend_len - divisor_len + 1) });
}

/// Reads decimal digits, which the engine has checked.
///
/// # Safety
/// `limbs` and `digits` are apart, and have their lengths.
#[unsafe(no_mangle)]
unsafe extern "C" fn engine_parse_limbs(limbs: *mut u32, len: usize, digits: *const u8, digit_count: usize) {
    // SAFETY: the caller's promise.
    let (limbs, digits) = unsafe { (from_raw_parts_mut(limbs, len), from_raw_parts(digits, digit_count)) };
    write(&str::from_utf8(digits).ok().and_then(|text| text.parse().ok()).unwrap_or_default(), limbs);
}

/// Writes the digits at the end of `output`, and returns how many there are.
///
/// # Safety
/// `output` and `limbs` are apart, and have their lengths.
#[unsafe(no_mangle)]
unsafe extern "C" fn engine_format_limbs(
    output: *mut u8,
    room: usize,
    limbs: *const u32,
    len: usize,
    radix: u8,
) -> usize {
    // SAFETY: the caller's promise.
    let (output, limbs) = unsafe { (from_raw_parts_mut(output, room), from_raw_parts(limbs, len)) };
    let digits = read(limbs).in_radix(radix).to_string();
    output[room - digits.len()..].copy_from_slice(digits.as_bytes());
    digits.len()
}
