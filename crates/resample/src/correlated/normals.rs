//! Standard normal deviates in bulk.

use std::f64::consts::PI;

use numerics::elementary::ln;
use numerics::simd::vectorized;
use rand::{Rng, RngExt};

/// The gap between the uniform numbers that 32 random bits give.
const GRAIN: f64 = 1.0 / (1_u64 << 32) as f64;

/// `count` deviates by the method of Box and Muller (1958), which has no branch and so vectorises.
/// A radius comes from 32 bits, so none lies beyond 6.7.
pub(super) fn standard_normals(count: usize, rng: &mut impl Rng) -> Vec<f64> {
    let pairs = count.div_ceil(2);
    let (mut bits, mut normals) = (vec![0_u32; 2 * pairs], vec![0.0; 2 * pairs]);
    rng.fill(&mut bits[..]);
    let ((radii, angles), (xs, ys)) = (bits.split_at(pairs), normals.split_at_mut(pairs));
    vectorized(
        #[inline(always)]
        || {
            for (((x, y), &radius), &angle) in xs.iter_mut().zip(ys).zip(radii).zip(angles) {
                let radius = (-2.0 * ln(uniform(radius))).sqrt();
                let (sine, cosine) = sine_and_cosine(PI * (uniform(angle) - 0.5));
                // Twice that angle goes all the way round.
                (*x, *y) = (
                    radius * (1.0 - 2.0 * sine * sine),
                    radius * 2.0 * sine * cosine,
                );
            }
        },
    );
    normals.truncate(count);
    normals
}

#[inline(always)]
fn uniform(bits: u32) -> f64 {
    (f64::from(bits) + 0.5) * GRAIN
}

/// Taylor's series, which for |x| ≤ π/2 are within the grain of the angle.
#[inline(always)]
fn sine_and_cosine(x: f64) -> (f64, f64) {
    let (square, mut sine, mut cosine) = (x * x, 1.0, 1.0);
    for n in [14.0, 12.0, 10.0, 8.0, 6.0, 4.0, 2.0] {
        sine = 1.0 - square * (1.0 / (n * (n + 1.0))) * sine;
        cosine = 1.0 - square * (1.0 / (n * (n - 1.0))) * cosine;
    }
    (x * sine, cosine)
}
