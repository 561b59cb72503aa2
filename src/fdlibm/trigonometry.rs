use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use super::{polynomial, upper};

const SINE: [u64; 6] = [
    0xBFC5_5555_5555_5549,
    0x3F81_1111_1110_F8A6,
    0xBF2A_01A0_19C1_61D5,
    0x3EC7_1DE3_57B1_FE7D,
    0xBE5A_E5E6_8A2B_9CEB,
    0x3DE5_D93A_5ACF_D57C,
];
const COSINE: [u64; 6] = [
    0x3FA5_5555_5555_554C,
    0xBF56_C16C_16C1_5177,
    0x3EFA_01A0_19CB_1590,
    0xBE92_7E4F_809C_52AD,
    0x3E21_EE9E_BDB4_B1C4,
    0xBDA8_FAE9_BE88_38D4,
];
/// π/2 in three steps of 33 bits, each with all that remains after it.
const HALF_PI: [[u64; 2]; 3] = [
    [0x3FF9_21FB_5440_0000, 0x3DD0_B461_1A62_6331],
    [0x3DD0_B461_1A60_0000, 0x3BA3_198A_2E03_7073],
    [0x3BA3_198A_2E00_0000, 0x397B_839A_2520_49C1],
];
/// The bits of 2/π, from 64 places before the point.
const TWO_OVER_PI: [u64; 20] = [
    0,
    0xA2F9_836E_4E44_1529,
    0xFC27_57D1_F534_DDC0,
    0xDB62_9599_3C43_9041,
    0xFE51_63AB_DEBB_C561,
    0xB724_6E3A_424D_D2E0,
    0x0649_2EEA_09D1_921C,
    0xFE1D_EB1C_B129_A73E,
    0xE882_35F5_2EBB_4484,
    0xE99C_7026_B45F_7E41,
    0x3991_D639_8353_39F4,
    0x9C84_5F8B_BDF9_283B,
    0x1FF8_97FF_DE05_980F,
    0xEF2F_118B_5A0A_6D1F,
    0x6D36_7ECF_27CB_09B7,
    0x4F46_3F66_9E5F_EA2D,
    0x7527_BAC7_EBE5_F17B,
    0x3D07_39F7_8A52_92EA,
    0x6BFB_5FB1_1F8D_5D08,
    0x5603_3046_FC7B_6BAB,
];
const QUARTER_PI_UPPER: u32 = 0x3FE9_21FB;

pub fn sin(x: f64) -> f64 {
    match upper(x) {
        ..0x3E40_0000 => x,
        0x3E40_0000..=QUARTER_PI_UPPER => x + x * x * x * polynomial(x * x, &SINE),
        _ => x.signum() * sine_after(x.abs(), 0),
    }
}

pub fn cos(x: f64) -> f64 {
    if upper(x) <= QUARTER_PI_UPPER { small_cosine(x, 0.0) } else { sine_after(x.abs(), 1) }
}

/// The sine of `x` plus some quarter turns.
fn sine_after(x: f64, quarters: u64) -> f64 {
    if !x.is_finite() {
        return f64::NAN;
    }
    let (turns, head, tail) = if upper(x) <= 0x4139_21FB { reduce(x) } else { reduce_huge(x) };
    let turns = turns + quarters;
    let magnitude = if turns % 2 == 1 { small_cosine(head, tail) } else { small_sine(head, tail) };
    if turns % 4 < 2 { magnitude } else { -magnitude }
}

fn small_sine(x: f64, tail: f64) -> f64 {
    let square = x * x;
    let cube = x * x * x;
    if upper(x) < 0x3E40_0000 {
        return x;
    }
    x - ((square * (0.5 * tail - cube * polynomial(square, &SINE[1..])) - tail) - cube * f64::from_bits(SINE[0]))
}

fn small_cosine(x: f64, tail: f64) -> f64 {
    let square = x * x;
    // Taken out of both terms, so that their difference loses less.
    let shift = match upper(x) {
        ..0x3FD3_3333 => 0.0,
        top @ 0x3FD3_3333..=0x3FE9_0000 => f64::from_bits(u64::from(top - 0x20_0000) << 32),
        _ => 0.281_25,
    };
    (1.0 - shift) - ((0.5 * square - shift) - (square * (square * polynomial(square, &COSINE)) - x * tail))
}

/// The number of quarter turns in `x`, and the rest in two parts.
fn reduce(x: f64) -> (u64, f64, f64) {
    let turns = f64::from((x * FRAC_2_PI + 0.5) as i32);
    let steps = HALF_PI.map(|step| step.map(|bits| turns * f64::from_bits(bits)));
    let mut rest = x - steps[0][0];
    let mut excess = steps[0][1];
    let may_cancel = turns >= 32.0 || upper(x) == upper(turns * FRAC_PI_2);
    for ([step, after], tolerated_loss) in [(steps[1], 16), (steps[2], 49)] {
        if may_cancel && upper(x) >> 20 > (upper(rest - excess) >> 20) + tolerated_loss {
            (rest, excess) = (rest - step, after - ((rest - (rest - step)) - step));
        }
    }
    (turns as u64, rest - excess, (rest - (rest - excess)) - excess)
}

/// Multiplies by only those bits of 2/π that matter for the last two bits of the count and for the fraction.
fn reduce_huge(x: f64) -> (u64, f64, f64) {
    let mantissa = u128::from(x.to_bits() & ((1 << 52) - 1) | 1 << 52);
    let first_bit = (x.to_bits() >> 52) as usize + 62 - 1075;
    let word = |index: usize| {
        let at = first_bit / 64 + index;
        u128::from(
            ((u128::from(TWO_OVER_PI[at]) << 64 | u128::from(TWO_OVER_PI[at + 1])) << (first_bit % 64) >> 64) as u64,
        )
    };
    let product =
        ((mantissa * word(0)) << 64).wrapping_add(mantissa * word(1)).wrapping_add((mantissa * word(2)) >> 64);
    let turns = (product.wrapping_add(1 << 125) >> 126) as u64;
    let fraction = (product << 2) as i128 >> 1;
    let scale = 2_f64.powi(-127);
    let high = fraction as f64 * scale;
    let low = (fraction - fraction as f64 as i128) as f64 * scale;
    let head = high * FRAC_PI_2;
    let tail = libm::fma(high, FRAC_PI_2, -head) + (high * f64::from_bits(0x3C91_A626_3314_5C07) + low * FRAC_PI_2);
    (turns, head + tail, (head - (head + tail)) + tail)
}
