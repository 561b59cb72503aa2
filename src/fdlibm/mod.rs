//! The functions in which the `libm` crate has moved on from fdlibm, as V8 has not. Each takes fdlibm's steps, since
//! another formula rounds differently.

mod logarithms;
mod trigonometry;

use std::f64::consts::{E, FRAC_PI_2, LN_2};

use libm::expm1;
pub use logarithms::{log, log1p, log10};
pub use trigonometry::{cos, sin};

const TINY: f64 = 1.0 / (1 << 28) as f64;
const HUGE: f64 = (1 << 28) as f64;

/// fdlibm compares only the upper half of a number with its thresholds.
fn upper(x: f64) -> u32 {
    (x.abs().to_bits() >> 32) as u32
}

/// `c[0] + x * (c[1] + x * (…))`, with the coefficients given by their bits.
fn polynomial(x: f64, coefficients: &[u64]) -> f64 {
    coefficients.iter().rev().map(|&bits| f64::from_bits(bits)).reduce(|sum, next| next + x * sum).unwrap_or_default()
}

pub fn exp(x: f64) -> f64 {
    if x == 1.0 { E } else { libm::exp(x) }
}

pub fn atan2(y: f64, x: f64) -> f64 {
    let is_upright = y.is_finite() && (upper(y) as i32 - upper(x) as i32) >> 20 > 60;
    if is_upright { FRAC_PI_2.copysign(y) } else { libm::atan2(y, x) }
}

pub fn cbrt(x: f64) -> f64 {
    const POLYNOMIAL: [u64; 5] = [
        0x3FFE_03E6_0F61_E692,
        0xBFFE_28E0_92F0_2420,
        0x3FF9_F160_4A49_D6C2,
        0xBFE8_44CB_BEE7_51D9,
        0x3FC2_B000_D4E4_EDD7,
    ];
    if x == 0.0 || !x.is_finite() {
        return x;
    }
    let guess = if x.is_normal() { upper(x) / 3 + 715_094_163 } else { upper(x * 2_f64.powi(54)) / 3 + 696_219_795 };
    let t = f64::from_bits(u64::from(guess) << 32).copysign(x);
    let r = (t * t) * (t / x);
    let p = POLYNOMIAL.map(f64::from_bits);
    let t = t * ((p[0] + r * (p[1] + r * p[2])) + ((r * r) * r) * (p[3] + r * p[4]));
    // Rounded to 23 bits, so that its square is exact in the one Newton step.
    let t = f64::from_bits((t.to_bits() + 0x8000_0000) & 0xFFFF_FFFF_C000_0000);
    let r = x / (t * t);
    t + t * ((r - t) / ((t + t) + r))
}

pub fn sinh(x: f64) -> f64 {
    let half = 0.5_f64.copysign(x);
    let size = x.abs();
    let t = expm1(size);
    match size {
        ..TINY => x,
        ..1.0 => half * (2.0 * t - t * t / (t + 1.0)),
        ..22.0 => half * (t + t / (t + 1.0)),
        ..=709.782_226_562_5 => half * exp(size),
        _ => half * exp(0.5 * size) * exp(0.5 * size),
    }
}

pub fn cosh(x: f64) -> f64 {
    let size = x.abs();
    match upper(x) {
        ..0x3C80_0000 => 1.0,
        0x3C80_0000..0x3FD6_2E43 => {
            let t = expm1(size);
            1.0 + (t * t) / ((1.0 + t) + (1.0 + t))
        }
        0x3FD6_2E43..0x4036_0000 => 0.5 * exp(size) + 0.5 / exp(size),
        0x4036_0000..0x4086_2E42 => 0.5 * exp(size),
        _ => 0.5 * exp(0.5 * size) * exp(0.5 * size),
    }
}

pub fn tanh(x: f64) -> f64 {
    let size = x.abs();
    let magnitude = match size {
        ..TINY => size,
        ..1.0 => -expm1(-2.0 * size) / (expm1(-2.0 * size) + 2.0),
        22.0.. => 1.0,
        _ => 1.0 - 2.0 / (expm1(2.0 * size) + 2.0),
    };
    magnitude.copysign(x)
}

pub fn asinh(x: f64) -> f64 {
    let size = x.abs();
    let magnitude = match upper(x) {
        ..0x3E30_0000 => size,
        0x3E30_0000..=0x4000_0000 => log1p(size + x * x / (1.0 + (1.0 + x * x).sqrt())),
        0x4000_0001..=0x41B0_0000 => log(2.0 * size + 1.0 / ((x * x + 1.0).sqrt() + size)),
        _ => log(size) + LN_2,
    };
    magnitude.copysign(x)
}

pub fn acosh(x: f64) -> f64 {
    let t = x - 1.0;
    match x {
        ..1.0 => f64::NAN,
        HUGE.. => log(x) + LN_2,
        _ if upper(x) > 0x4000_0000 => log(2.0 * x - 1.0 / (x + (x * x - 1.0).sqrt())),
        _ => log1p(t + (2.0 * t + t * t).sqrt()),
    }
}

pub fn atanh(x: f64) -> f64 {
    let size = x.abs();
    let twice = size + size;
    let magnitude = match size {
        ..TINY => size,
        ..0.5 => 0.5 * log1p(twice + twice * size / (1.0 - size)),
        _ => 0.5 * log1p(twice / (1.0 - size)),
    };
    magnitude.copysign(x)
}
