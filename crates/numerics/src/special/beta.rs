//! The beta distribution and Student's t.
//!
//! `statrs` keeps five digits of t's tail at 10⁹ degrees of freedom, which fits of nearly normal data
//! reach, and it cannot work on several rows at once.

use super::{LN_SQRT_2PI, Tails, normal_tails, stirling_error};
use crate::chebyshev::{self, NODES};
use crate::elementary::{exp, ln, ln_near_one};
use crate::simd::vectorized;

/// How many continued fractions advance in step.
const LANES: usize = 32;
/// A fraction takes about √min(a, b) terms at worst, so this serves shapes up to 10¹⁰.
const MOST_TERMS: u32 = 100_000;
/// With more degrees of freedom than this, t is normal to the last digit.
const NORMAL_DF: f64 = 1e20;
/// A tail that is taken from 1 leaves no trace below this.
const NEGLIGIBLE: f64 = 1e-20;

/// The tails of the beta distribution with shapes `a` and `b`, at the point `x.lower`, whose
/// distance from 1 is `x.upper`: the regularised incomplete beta function and its complement.
pub fn beta_tails(x: Tails, a: f64, b: f64) -> Tails {
    if x.lower <= 0.0 {
        Tails::from_lower(0.0)
    } else if x.upper <= 0.0 {
        Tails::from_upper(0.0)
    } else {
        let ([lower], [upper]) = incomplete_beta([x.lower], [x.upper], [a], [b]);
        Tails { lower, upper }
    }
}

/// The point at which the beta distribution has these tails.
pub fn beta_quantile(tails: Tails, a: f64, b: f64) -> f64 {
    let logistic = |t: f64| 1.0 / (1.0 + (-t).exp());
    let at_logit = |t: f64| {
        beta_tails(
            Tails {
                lower: logistic(t),
                upper: logistic(-t),
            },
            a,
            b,
        )
    };
    logistic(tails.invert((a / b).ln(), (1.0 / a + 1.0 / b).sqrt(), at_logit))
}

/// The tails of Student's t at `t`.
pub fn student_tails(t: f64, df: f64) -> Tails {
    if df > NORMAL_DF {
        return normal_tails(t);
    }
    Tails::symmetric(t, 0.5 * beta_tails(beta_point(t, df), 0.5 * df, 0.5).lower)
}

/// Writes P(T > |tᵢ|), with `df[i]` degrees of freedom, to `tails[i]`. One below 10⁻²⁰ may come out
/// as any such number.
pub fn student_upper_tails(t: &[f64], df: &[f64], tails: &mut [f64]) {
    vectorized(
        #[inline(always)]
        || {
            if t.len() >= 4 * NODES && interpolated_tails(t, df, tails) {
                return;
            }
            let chunks = t.chunks(LANES).zip(df.chunks(LANES));
            for ((t, df), tails) in chunks.zip(tails.chunks_mut(LANES)) {
                let (mut x, mut y, mut a) = ([0.0; LANES], [1.0; LANES], [1.0; LANES]);
                for (i, (&t, &df)) in t.iter().zip(df).enumerate() {
                    let df = df.min(NORMAL_DF);
                    let point = beta_point(t, df);
                    (x[i], y[i], a[i]) = (point.lower, point.upper, 0.5 * df);
                }
                let (both_sides, _) = incomplete_beta(x, y, a, [0.5; LANES]);
                for (tail, both_sides) in tails.iter_mut().zip(both_sides) {
                    *tail = 0.5 * both_sides;
                }
            }
        },
    );
}

/// Where all of `df` are the same, the logarithm of the tail is a smooth function of ln |t|. This
/// writes the tails from a few of its values, and tells whether those sufficed.
#[inline(always)]
fn interpolated_tails(t: &[f64], df: &[f64], tails: &mut [f64]) -> bool {
    if !df
        .iter()
        .fold(df[0] < NORMAL_DF, |same, &own| same & (own == df[0]))
    {
        return false;
    }
    // The tail is below (1 + t²/df)^(−df/2).
    let far = (df[0] * (-2.0 * NEGLIGIBLE.ln() / df[0]).exp_m1()).sqrt();
    if t.iter().fold(true, |all, t| all & (t.abs() > far)) {
        tails.fill(0.0);
        return true;
    }
    let within = |t: f64| if t > far { far } else { t };
    (tails.iter_mut().zip(t)).for_each(|(place, t)| *place = ln(within(t.abs())));
    let is_done = chebyshev::interpolate(
        tails,
        #[inline(always)]
        |nodes: [f64; NODES]| {
            let (mut x, mut y) = (nodes, nodes);
            for i in 0..NODES {
                let point = beta_point(exp(nodes[i]), df[0]);
                (x[i], y[i]) = (point.lower, point.upper);
            }
            let (mut values, _) = incomplete_beta(x, y, [0.5 * df[0]; NODES], [0.5; NODES]);
            values
                .iter_mut()
                .for_each(|both_sides| *both_sides = ln(0.5 * *both_sides));
            values
        },
    );
    tails.iter_mut().for_each(|tail| *tail = exp(*tail));
    is_done
}

/// The point at which Student's t has these tails.
pub fn student_quantile(tails: Tails, df: f64) -> f64 {
    let at_asinh = |u: f64| student_tails(u.sinh(), df);
    tails
        .invert(tails.normal_score().asinh(), 0.25, at_asinh)
        .sinh()
}

/// df/(df + t²) and its complement.
#[inline(always)]
fn beta_point(t: f64, df: f64) -> Tails {
    let ratio = t * t / df;
    Tails {
        lower: 1.0 / (1.0 + ratio),
        upper: 1.0 / (1.0 + 1.0 / ratio),
    }
}

/// Iₓ(a, b) and its complement at `N` points, where y = 1 − x.
///
/// The continued fraction is that of DiDonato and Morris (1992), which keeps its digits when one
/// shape is huge. It is summed as a series by Steed's method, on the side where it converges fast.
#[inline(always)]
fn incomplete_beta<const N: usize>(
    mut x: [f64; N],
    mut y: [f64; N],
    mut a: [f64; N],
    mut b: [f64; N],
) -> ([f64; N], [f64; N]) {
    let [mut side, mut kernel, mut gap, mut sum, mut term, mut ratio] = [[0.0; N]; 6];
    for i in 0..N {
        kernel[i] = beta_kernel(x[i], y[i], a[i], b[i]);
        side[i] = (a[i] + 1.0) * y[i] - (b[i] + 1.0) * x[i];
        (x[i], y[i]) = if side[i] < 0.0 {
            (y[i], x[i])
        } else {
            (x[i], y[i])
        };
        (a[i], b[i]) = if side[i] < 0.0 {
            (b[i], a[i])
        } else {
            (a[i], b[i])
        };
        gap[i] = a[i] * y[i] - b[i] * x[i];
        ratio[i] = (a[i] + 1.0) / (a[i] * (gap[i] + 1.0));
        (sum[i], term[i]) = (ratio[i], ratio[i]);
    }
    for m in (1..MOST_TERMS).map(f64::from) {
        let mut unfinished = false;
        for i in 0..N {
            let (a, b, x) = (a[i], b[i], x[i]);
            let scale = x / (a + (2.0 * m - 1.0));
            let shared = m * (b - m) * scale;
            let numerator = (a + (m - 1.0)) * (a + b + (m - 1.0)) * shared * scale * ratio[i];
            let last = (a + m) * (gap[i] + 1.0 + m * (1.0 + y[i])) / (a + (2.0 * m + 1.0));
            ratio[i] = 1.0 / (m + shared + last + numerator);
            term[i] *= -numerator * ratio[i];
            sum[i] += term[i];
            unfinished |= kernel[i] * term[i].abs() > f64::EPSILON * kernel[i] * sum[i];
        }
        if !unfinished {
            break;
        }
    }
    let (mut lower, mut upper) = ([0.0; N], [0.0; N]);
    for i in 0..N {
        let near = (kernel[i] * sum[i]).clamp(0.0, 1.0);
        (lower[i], upper[i]) = if side[i] < 0.0 {
            (1.0 - near, near)
        } else {
            (near, 1.0 - near)
        };
    }
    (lower, upper)
}

/// xᵃyᵇ/B(a, b).
#[inline(always)]
fn beta_kernel(x: f64, y: f64, a: f64, b: f64) -> f64 {
    let (total, gap) = (a + b, a * y - b * x);
    let powers = a * ln_near_one(x * total / a, -gap / a) + b * ln_near_one(y * total / b, gap / b);
    let errors = stirling_error(total) - stirling_error(a) - stirling_error(b);
    (a * b / total).sqrt() * exp(powers + errors - LN_SQRT_2PI)
}
