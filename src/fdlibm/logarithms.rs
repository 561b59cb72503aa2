use std::f64::consts::LOG10_E;

use super::{polynomial, upper};

/// ln 2 in two parts, the first of which can be multiplied by any exponent exactly.
const LN_2: [f64; 2] = [f64::from_bits(0x3FE6_2E42_FEE0_0000), f64::from_bits(0x3DEA_39EF_3579_3C76)];
const SERIES: [u64; 7] = [
    0x3FE5_5555_5555_5593,
    0x3FD9_9999_9997_FA04,
    0x3FD2_4924_9422_9359,
    0x3FCC_71C5_1D8E_78AF,
    0x3FC7_4664_96CB_03DE,
    0x3FC3_9A09_D078_C69F,
    0x3FC2_F112_DF3E_5244,
];

/// `x` as `(1 + f) * 2^k`, and the top 20 bits of its mantissa. From `halve_from` on, `f` is negative.
fn split(x: f64, halve_from: u32) -> (f64, f64, u32) {
    let (half_to_one, exponent) = libm::frexp(x);
    let top = upper(half_to_one) & 0xF_FFFF;
    let (mantissa, k) = if top < halve_from { (half_to_one * 2.0, exponent - 1) } else { (half_to_one, exponent) };
    (mantissa - 1.0, k.into(), top)
}

pub fn log(x: f64) -> f64 {
    if !(x > 0.0 && x.is_finite()) {
        return libm::log(x);
    }
    let (f, k, top) = split(x, 0x6_A09C);
    let s = f / (2.0 + f);
    let z = s * s;
    let half_square = 0.5 * f * f;
    let [c1, c2, c3, c4, c5, c6, c7] = SERIES;
    let r = z * polynomial(z * z, &[c1, c3, c5, c7]) + z * z * polynomial(z * z, &[c2, c4, c6]);
    let correction = match top {
        0 | 0xF_FFFE.. => f * f * (0.5 - (1.0 / 3.0) * f) - k * LN_2[1],
        0x6_147A..=0x6_B851 => half_square - (s * (half_square + r) + k * LN_2[1]),
        _ => s * (f - r) - k * LN_2[1],
    };
    k * LN_2[0] - (correction - f)
}

pub fn log1p(x: f64) -> f64 {
    if !(x > -1.0 && x.is_finite()) || upper(x) < 0x3C90_0000 {
        return libm::log1p(x);
    }
    if upper(x) < 0x3E20_0000 {
        return x - x * x * 0.5;
    }
    let mut f = x;
    let mut k = 0.0;
    let mut lost = 0.0;
    let mut is_near_power = false;
    if upper(x) >= if x > 0.0 { 0x3FDA_827A } else { 0x3FD2_BEC5 } {
        let sum = if upper(x) < 0x4340_0000 { 1.0 + x } else { x };
        let top;
        (f, k, top) = split(sum, 0x6_A09E);
        is_near_power = top == 0 || top > 0xF_FFFC;
        if sum != x && k != 0.0 {
            lost = if sum >= 2.0 { 1.0 - (sum - x) } else { x - (sum - 1.0) } / sum;
        }
    }
    let half_square = 0.5 * f * f;
    let s = f / (2.0 + f);
    let low = k * LN_2[1] + lost;
    let correction = if is_near_power {
        half_square * (1.0 - (2.0 / 3.0) * f) - low
    } else {
        half_square - (s * (half_square + s * s * polynomial(s * s, &SERIES)) + low)
    };
    k * LN_2[0] - (correction - f)
}

pub fn log10(x: f64) -> f64 {
    const LOG10_2: [f64; 2] = [f64::from_bits(0x3FD3_4413_509F_6000), f64::from_bits(0x3D59_FEF3_11F1_2B36)];
    if !(x > 0.0 && x.is_finite()) {
        return log(x);
    }
    // The mantissa is taken from the side of one that keeps the exponent's magnitude down.
    let (half_to_one, exponent) = libm::frexp(x);
    let (mantissa, exponent) = if exponent > 0 { (half_to_one * 2.0, exponent - 1) } else { (half_to_one, exponent) };
    let exponent = f64::from(exponent);
    (exponent * LOG10_2[1] + LOG10_E * log(mantissa)) + exponent * LOG10_2[0]
}
