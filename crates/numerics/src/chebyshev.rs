//! A dear but smooth function at many points, from its values at a few.

use std::f64::consts::PI;
use std::sync::LazyLock;

/// The points at which the function itself is evaluated.
pub(crate) const NODES: usize = 24;
/// A series is trusted if its last two coefficients are below this.
const NEGLIGIBLE: f64 = 1e-10;
/// Points are taken this many at a time.
const LANES: usize = 32;

/// Each Chebyshev polynomial at each node. That of degree 1 gives the nodes themselves.
static POLYNOMIALS: LazyLock<[[f64; NODES]; NODES]> = LazyLock::new(|| {
    let angle = |node: usize| PI * (node as f64 + 0.5) / NODES as f64;
    std::array::from_fn(|degree| std::array::from_fn(|node| (degree as f64 * angle(node)).cos()))
});

/// Replaces `points` by the values there of `function`, if they differ and it is smooth enough over their range,
/// and tells whether it did.
#[inline(always)]
pub(crate) fn interpolate(
    points: &mut [f64],
    function: impl FnOnce([f64; NODES]) -> [f64; NODES],
) -> bool {
    if !crate::simd::sum(points).is_finite() {
        return false;
    }
    let ends = (points.iter()).fold((f64::MAX, f64::MIN), |(low, high), &x| {
        (low.min(x), high.max(x))
    });
    if ends.0 == ends.1 {
        return false;
    }
    let (middle, reach) = (ends.0.midpoint(ends.1), (0.5 * (ends.1 - ends.0)).max(1e-3));
    let values = function(POLYNOMIALS[1].map(|node| middle + reach * node));
    let mut series = [0.0; NODES];
    for (value, node) in values.into_iter().zip(0..) {
        for (sum, polynomial) in series.iter_mut().zip(&*POLYNOMIALS) {
            *sum += 2.0 / NODES as f64 * value * polynomial[node];
        }
    }
    let is_smooth = series[NODES - 2..]
        .iter()
        .all(|last| last.abs() < NEGLIGIBLE);

    // Clenshaw's recurrence.
    for points in points.chunks_mut(LANES).filter(|_| is_smooth) {
        let [mut x, mut next, mut after] = [[0.0; LANES]; 3];
        (x.iter_mut().zip(&*points)).for_each(|(x, point)| *x = (point - middle) / reach);
        for coefficient in series[1..].iter().rev() {
            for i in 0..LANES {
                (next[i], after[i]) = (2.0 * x[i] * next[i] + (coefficient - after[i]), next[i]);
            }
        }
        for (i, point) in points.iter_mut().enumerate() {
            *point = x[i] * next[i] - after[i] + 0.5 * series[0];
        }
    }
    is_smooth
}
