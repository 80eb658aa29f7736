//! What Stirling's formula leaves of ln Γ.
//!
//! Densities hold differences of ln Γ that cancel when a shape grows. Written with the error
//! δ(x) = ln Γ(x) − (x − ½)·ln x + x − ln √(2π), they keep their digits (Loader 2000). δ and its
//! derivatives are branch-free, like the functions of [`crate::elementary`].

use crate::elementary::{ln, polynomial};

/// The asymptotic series is used from here; smaller arguments are first raised by this much.
const SHIFT: f64 = 8.0;

/// The coefficients, in 1/x², of the series of δ's derivative of this order.
const fn series(order: usize) -> [f64; 8] {
    let mut series = [
        1.0 / 12.0,
        -1.0 / 360.0,
        1.0 / 1260.0,
        -1.0 / 1680.0,
        1.0 / 1188.0,
        -691.0 / 360_360.0,
        1.0 / 156.0,
        -3617.0 / 122_400.0,
    ];
    let mut i = 0;
    while i < 8 * order {
        series[i % 8] *= -((2 * (i % 8) + 1 + i / 8) as f64);
        i += 1;
    }
    series
}

/// The reciprocal of the argument at which the series is summed.
#[inline(always)]
fn raised_reciprocal(x: f64) -> f64 {
    1.0 / (x + if x < SHIFT { SHIFT } else { 0.0 })
}

/// 1/((x + j)(x + 7 − j)) for j from 0 to 3: the recurrence's eight factors, in pairs.
#[inline(always)]
fn paired_reciprocals(x: f64) -> [f64; 4] {
    let q = x * (x + 7.0);
    [1.0 / q, 1.0 / (q + 6.0), 1.0 / (q + 10.0), 1.0 / (q + 12.0)]
}

/// ln(Γ(x + k)/(Γ(x)·xᵏ)), which keeps its digits as it falls to 0 for large x.
pub fn ln_rising_ratio(x: f64, k: f64) -> f64 {
    (x + k - 0.5) * (k / x).ln_1p() - k + stirling_error(x + k) - stirling_error(x)
}

/// δ(x), for x > 0.
#[inline(always)]
pub fn stirling_error(x: f64) -> f64 {
    let r = raised_reciprocal(x);
    let square = r * r;
    let q = x * (x + 8.0);
    let rising = (q + 7.0) * (q + 12.0) * (q + 15.0) * (x + 4.0);
    let lowered = -(x + 0.5) * ln(x * r) - ln(rising * square * square * square * r) - SHIFT;
    r * polynomial(square, &const { series(0) }) + if x < SHIFT { lowered } else { 0.0 }
}

/// δ′(x) = ψ(x) − ln x + 1/(2x), where ψ is the digamma function.
#[inline(always)]
pub fn stirling_error_slope(x: f64) -> f64 {
    let r = raised_reciprocal(x);
    let [a, b, c, d] = paired_reciprocals(x);
    let lowered = 0.5 * (a * (x + 7.0) - r) - ln(x * r) - (2.0 * x + 7.0) * (a + b + c + d);
    r * r * polynomial(r * r, &const { series(1) }) + if x < SHIFT { lowered } else { 0.0 }
}

/// δ″(x) = ψ′(x) − 1/x − 1/(2x²).
#[inline(always)]
pub fn stirling_error_curvature(x: f64) -> f64 {
    let r = raised_reciprocal(x);
    let [a, b, c, d] = paired_reciprocals(x);
    let (reciprocal, pair_sum) = (a * (x + 7.0), 2.0 * x + 7.0);
    let squares = pair_sum * pair_sum * (a * a + b * b + c * c + d * d) - 2.0 * (a + b + c + d);
    let lowered = squares + r * (1.0 + 0.5 * r) - reciprocal * (1.0 + 0.5 * reciprocal);
    r * r * r * polynomial(r * r, &const { series(2) }) + if x < SHIFT { lowered } else { 0.0 }
}
