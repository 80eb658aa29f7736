//! Draws from truncated normal distributions, without branches and in single precision, so that many
//! fit in a vector.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use crate::special::LN_SQRT_2PI;

/// The quantile at `share` of a standard normal variable that lies between `low` and `high`, to about
/// 10⁻³: enough for simulation, and a small part of the cost of the exact functions.
#[inline(always)]
pub fn truncated_normal_quantile(share: f32, low: f32, high: f32) -> f32 {
    // Φ is accurate in its lower tail, so an interval on the other side is mirrored.
    let (sign, share, low, high) = match low > -high {
        true => (-1.0, 1.0 - share, -high, -low),
        false => (1.0, share, low, high),
    };
    let (from, to) = (cdf(low), cdf(high));
    let z = quantile(from + (to - from) * share);
    let z = if z > low { z } else { low };
    sign * if z < high { z } else { high }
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

/// Their formula 26.2.23.
#[inline(always)]
fn quantile(p: f32) -> f32 {
    let tail = if p > 0.5 { 1.0 - p } else { p };
    let t = (-2.0 * ln(tail + f32::MIN_POSITIVE)).sqrt();
    let above = 2.515_517 + t * (0.802_853 + t * 0.010_328);
    let below = 1.0 + t * (1.432_788 + t * (0.189_269 + t * 0.001_308));
    (t - above / below).copysign(p - 0.5)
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
                for share in [0.001, 0.2, 0.5, 0.9, 0.999] {
                    let (from, to) = (normal_cdf(low), normal_cdf(high));
                    let exact = normal_quantile(from + (to - from) * share);
                    let ours = f64::from(truncated_normal_quantile(
                        share as f32,
                        low as f32,
                        high as f32,
                    ));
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
        assert_eq!(truncated_normal_quantile(0.3, 50.0, f32::INFINITY), 50.0);
        assert_eq!(truncated_normal_quantile(0.3, -900.0, -800.0), -800.0);
    }
}
