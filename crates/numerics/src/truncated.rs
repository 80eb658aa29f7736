//! Draws from truncated normal distributions, without branches and in single precision, so that many
//! fit in a vector.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use crate::simd;
use crate::special::LN_SQRT_2PI;

/// The cells that go through each step together. One long step would wait on its own results.
const BATCH: usize = 128;

/// Replaces each of the `means` of normal variables, which have this `deviation` and lie within the
/// `bounds`, by its quantile at one of the `shares` of 2¹⁶. They are right to about 10⁻³ deviations:
/// enough for simulation, and a small part of the cost of the exact functions.
pub fn truncated_normal_quantiles(
    means: &mut [f32],
    deviation: f32,
    bounds: &[[f32; 2]],
    shares: &[u16],
) {
    let batches = means.chunks_mut(BATCH).zip(bounds.chunks(BATCH));
    for ((means, bounds), shares) in batches.zip(shares.chunks(BATCH)) {
        simd::vectorized(
            #[inline(always)]
            || of_batch(means, deviation, bounds, shares),
        );
    }
}

#[inline(always)]
fn of_batch(means: &mut [f32], deviation: f32, bounds: &[[f32; 2]], shares: &[u16]) {
    let (count, scale) = (means.len().min(BATCH), deviation.recip());
    let (means, bounds, shares) = (&mut means[..count], &bounds[..count], &shares[..count]);
    let [mut from, mut to, mut signs] = [[0.0; BATCH]; 3];
    let mut has_two_ends = false;
    for i in 0..count {
        let (low, high) = (bounds[i][0] - means[i], bounds[i][1] - means[i]);
        // Φ is accurate in its lower tail, so an interval on the other side is mirrored.
        let is_mirrored = low > -high;
        signs[i] = if is_mirrored { -1.0 } else { 1.0 };
        from[i] = scale * if is_mirrored { -high } else { low };
        to[i] = scale * if is_mirrored { -low } else { high };
        has_two_ends |= (from[i] > f32::NEG_INFINITY) & (low < high);
    }
    // Whole vectors, so that no cell takes a step alone.
    let padded = count.next_multiple_of(16).min(BATCH);
    if has_two_ends {
        apply(&mut from[..padded], cdf);
    } else {
        from.fill(0.0);
    }
    apply(&mut to[..padded], cdf);
    for i in 0..count {
        let share = 0.5 + signs[i] * ((f32::from(shares[i]) + 0.5) / 65_536.0 - 0.5);
        to[i] = from[i] + (to[i] - from[i]) * share;
        from[i] = if to[i] > 0.5 { 1.0 - to[i] } else { to[i] } + f32::MIN_POSITIVE;
    }
    apply(&mut from[..padded], ln);
    apply(&mut from[..padded], upper_quantile);
    for i in 0..count {
        let [low, high] = bounds[i];
        let x = means[i] + deviation * signs[i] * from[i].copysign(to[i] - 0.5);
        let x = if x > low { x } else { low };
        means[i] = if x < high { x } else { high };
    }
}

#[inline(always)]
fn apply(values: &mut [f32], function: impl Fn(f32) -> f32) {
    for x in values {
        *x = function(*x);
    }
}

/// Abramowitz and Stegun's formula 26.2.17.
#[inline(always)]
fn cdf(z: f32) -> f32 {
    let t = 1.0 / (1.0 + 0.231_641_9 * z.abs());
    let low = 0.319_381_53 - 0.356_563_78 * t;
    let series = t * (low + t * t * (1.781_478 + t * (1.330_274_5 * t - 1.821_256)));
    let tail = exp(-0.5 * z * z - LN_SQRT_2PI as f32) * series;
    if z > 0.0 { 1.0 - tail } else { tail }
}

/// The z above which lies a tail with this logarithm, by their formula 26.2.23.
#[inline(always)]
fn upper_quantile(ln_tail: f32) -> f32 {
    let t = (-2.0 * ln_tail).sqrt();
    let above = 2.515_517 + t * (0.802_853 + t * 0.010_328);
    let below = 1.0 + t * (1.432_788 + t * (0.189_269 + t * 0.001_308));
    t - above / below
}

/// eˣ for x ≤ 0, to 10⁻⁴ of itself. It is 0 below −50, since subnormal products are slow.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let shifted = x * LOG2_E + ROUND;
    let r = x - (shifted - ROUND) * LN_2;
    let series = 1.0 + r + r * r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0)));
    let power = series.to_bits().wrapping_add(shifted.to_bits() << 23);
    if x > -50.0 {
        f32::from_bits(power)
    } else {
        0.0
    }
}

/// ln x for a positive normal number, to 10⁻⁵.
#[inline(always)]
fn ln(x: f32) -> f32 {
    let exponent = (x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i32) >> 23;
    let mantissa = f32::from_bits(x.to_bits().wrapping_sub((exponent << 23) as u32));
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    exponent as f32 * LN_2 + s * (2.0 + s * s * (2.0 / 3.0 + s * s * 0.4))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::special::{normal_cdf, normal_quantile};

    /// The last of more equal cells than a batch has.
    fn quantile(share: u16, bounds: [f32; 2]) -> f32 {
        const CELLS: usize = BATCH + 3;
        let mut means = [1.0; CELLS];
        let bounds = [bounds.map(|z| 1.0 + 2.0 * z); CELLS];
        truncated_normal_quantiles(&mut means, 2.0, &bounds, &[share; CELLS]);
        assert_eq!(means[0], means[CELLS - 1]);
        (means[0] - 1.0) / 2.0
    }

    #[test]
    fn quantiles_agree_with_the_exact_functions() {
        let bounds = [
            f64::NEG_INFINITY,
            -5.0,
            -2.5,
            -0.3,
            0.0,
            0.001,
            1.0,
            3.5,
            f64::INFINITY,
        ];
        for (k, &high) in bounds.iter().enumerate() {
            for &low in &bounds[..k] {
                for share in [65, 13_000, 32_768, 59_000, 65_470] {
                    let (from, to) = (normal_cdf(low), normal_cdf(high));
                    let place = (f64::from(share) + 0.5) / 65_536.0;
                    let exact = normal_quantile(from + (to - from) * place);
                    let ours = f64::from(quantile(share, [low as f32, high as f32]));
                    assert!(
                        (ours - exact).abs() < 2e-3,
                        "{ours}, {exact} in {low}..{high}"
                    );
                }
            }
        }
    }

    #[test]
    fn an_interval_too_far_out_for_any_mass_gives_its_nearer_end() {
        assert_eq!(quantile(20_000, [50.0, f32::INFINITY]), 50.0);
        assert_eq!(quantile(20_000, [-900.0, -800.0]), -800.0);
    }

    #[test]
    fn a_point_gives_itself() {
        assert_eq!(quantile(20_000, [0.25, 0.25]), 0.25);
    }
}
