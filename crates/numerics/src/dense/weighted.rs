//! Weighted products of a few columns that lie apart in memory.

use std::array::from_fn;

use ndarray::Array2;
use pulp::{Arch, Simd, WithSimd};

/// Products are taken for tiles of this many columns by this many, whose sums fill the registers.
const TILE: (usize, usize) = (2, 4);
/// Rows are taken this many at a time, so that the columns stay in the cache.
const PANEL: usize = 512;

/// Σ wᵢaᵢbᵢ at `[j, k]`, for column j of `left` and column k of `right`. It is quicker with the more
/// columns on the right, and twice as quick if both hold the very same slices.
pub fn weighted_products(weights: &[f64], left: &[&[f64]], right: &[&[f64]]) -> Array2<f64> {
    assert!(left.iter().chain(right).all(|x| x.len() == weights.len()));
    let is_symmetric = (left.iter().map(|x| x.as_ptr())).eq(right.iter().map(|x| x.as_ptr()));
    let mut out = Array2::zeros((left.len(), right.len()));
    for (first, weights) in (0..).step_by(PANEL).zip(weights.chunks(PANEL)) {
        for j in (0..left.len()).step_by(TILE.0) {
            for k in (if is_symmetric { j } else { 0 }..right.len()).step_by(TILE.1) {
                let (a, b) = (side(&left[j..], first), side(&right[k..], first));
                let sums = Arch::new().dispatch(Tile { weights, a, b });
                for (j, sums) in (j..left.len()).zip(sums) {
                    for (k, sum) in (k..right.len()).zip(sums) {
                        out[[j, k]] += sum;
                    }
                }
            }
        }
    }
    if is_symmetric {
        for j in 0..left.len() {
            (0..j).for_each(|k| out[[j, k]] = out[[k, j]]);
        }
    }
    out
}

/// The first `N` columns, from the row `first` on. Where there are fewer, the last is repeated.
fn side<'a, const N: usize>(columns: &[&'a [f64]], first: usize) -> [&'a [f64]; N] {
    from_fn(|j| &columns[j.min(columns.len() - 1)][first..])
}

struct Tile<'a> {
    weights: &'a [f64],
    a: [&'a [f64]; TILE.0],
    b: [&'a [f64]; TILE.1],
}

// Loops run over indices, since only what is inlined gets the instruction set.
#[expect(clippy::needless_range_loop, reason = "see above")]
impl WithSimd for Tile<'_> {
    type Output = [[f64; TILE.1]; TILE.0];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let (weights, rest) = S::as_simd_f64s(self.weights);
        let (mut a, mut b) = ([weights; TILE.0], [weights; TILE.1]);
        for j in 0..TILE.0 {
            a[j] = &S::as_simd_f64s(self.a[j]).0[..weights.len()];
        }
        for k in 0..TILE.1 {
            b[k] = &S::as_simd_f64s(self.b[k]).0[..weights.len()];
        }
        let mut sums = [[simd.splat_f64s(0.0); TILE.1]; TILE.0];
        for i in 0..weights.len() {
            for j in 0..TILE.0 {
                let weighted = simd.mul_f64s(weights[i], a[j][i]);
                for k in 0..TILE.1 {
                    sums[j][k] = simd.mul_add_e_f64s(weighted, b[k][i], sums[j][k]);
                }
            }
        }
        let mut totals = [[0.0; TILE.1]; TILE.0];
        for j in 0..TILE.0 {
            for k in 0..TILE.1 {
                totals[j][k] = simd.reduce_sum_f64s(sums[j][k]);
                for i in self.weights.len() - rest.len()..self.weights.len() {
                    totals[j][k] += self.weights[i] * self.a[j][i] * self.b[k][i];
                }
            }
        }
        totals
    }
}
