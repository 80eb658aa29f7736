//! The standard normal distribution.
//!
//! The tails come from `libm`, since the `erfc` of `statrs` has only ten digits.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use statrs::function::erf::erfc_inv;

use super::Tails;
use crate::elementary::polynomial;

/// ln √(2π).
pub const LN_SQRT_2PI: f64 = statrs::consts::LN_SQRT_2PI;

/// Φ(z) = P(Z ≤ z), with full relative accuracy down to 10⁻³⁰⁰.
pub fn normal_cdf(z: f64) -> f64 {
    normal_tail(-z)
}

/// P(Z > z), with full relative accuracy down to 10⁻³⁰⁰.
pub fn normal_tail(z: f64) -> f64 {
    0.5 * libm::erfc(z * FRAC_1_SQRT_2)
}

/// Both tails at `z`.
pub fn normal_tails(z: f64) -> Tails {
    Tails::symmetric(z, normal_tail(z.abs()))
}

/// ln Φ(z), which stays finite where Φ underflows. It is 0 where Φ rounds to 1.
pub fn ln_normal_cdf(z: f64) -> f64 {
    const MILLS_RATIO: [f64; 6] = [1.0, -1.0, 3.0, -15.0, 105.0, -945.0];
    if z > 8.5 {
        0.0
    } else if z > 0.0 {
        (-normal_tail(z)).ln_1p()
    } else if z > -37.0 {
        normal_cdf(z).ln()
    } else {
        (polynomial(1.0 / (z * z), &MILLS_RATIO) / -z).ln() - 0.5 * z * z - LN_SQRT_2PI
    }
}

/// Φ⁻¹(p). For a small upper tail q, use `-normal_quantile(q)`.
pub fn normal_quantile(p: f64) -> f64 {
    match p {
        0.0..=1.0 => -SQRT_2 * erfc_inv(2.0 * p),
        _ => f64::NAN,
    }
}
