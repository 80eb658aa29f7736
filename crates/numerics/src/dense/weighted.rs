//! Weighted products of columns that lie apart in memory.

use ndarray::Array2;
use pulp::{Arch, Simd, WithSimd};

use super::indicators::Sorted;
use crate::Columns;

/// Rows are taken this many at a time, so that the columns stay in the cache.
const PANEL: usize = 512;
/// So many columns of a panel stay in a core's own cache.
const BAND: usize = 48;
/// From this many columns on both sides, it pays to look for indicators.
const MANY: usize = 32;

/// From this many columns on both sides, it pays to gather the rows that have weight, if at most
/// one in this many has.
const SEVERAL: usize = 4;

/// Σ wᵢaᵢbᵢ at `[j, k]`, for column j of `left` and column k of `right`. It is twice as quick if
/// both hold the very same slices, and far quicker where `left` holds a large factor or
/// most weights are 0.
pub fn weighted_products(weights: &[f64], left: &[&[f64]], right: &[&[f64]]) -> Array2<f64> {
    assert!(left.iter().chain(right).all(|x| x.len() == weights.len()));
    let width = left.len().min(right.len());
    let weighty = || weights.iter().filter(|&&weight| weight != 0.0).count();
    if width >= SEVERAL && SEVERAL * weighty() <= weights.len() {
        return of_weighty_rows(weights, left, right);
    } else if width < MANY {
        return of_dense(weights, left, right);
    }
    let lefts = Sorted::new(left);
    if 2 * lefts.dense.len() > left.len() {
        return of_dense(weights, left, right);
    }
    let rights = (!are_same(left, right)).then(|| Sorted::new(right));
    let rights = rights.as_ref().unwrap_or(&lefts);
    let mut out = Array2::zeros((left.len(), right.len()));
    for ((j, k), &sum) in of_dense(weights, &lefts.dense, &rights.dense).indexed_iter() {
        out[[lefts.places[j], rights.places[k]]] = sum;
    }
    lefts.with_dense(rights, weights, |[j, k], sum| out[[j, k]] = sum);
    rights.with_dense(&lefts, weights, |[k, j], sum| out[[j, k]] = sum);
    lefts.with_indicators(rights, weights, &mut out);
    out
}

fn of_weighty_rows(weights: &[f64], left: &[&[f64]], right: &[&[f64]]) -> Array2<f64> {
    let rows = Vec::from_iter((0..weights.len()).filter(|&row| weights[row] != 0.0));
    let gather = |all: &&[f64]| Vec::from_iter(rows.iter().map(|&row| all[row]));
    let others = if are_same(left, right) { &[] } else { right };
    let gathered = Vec::from_iter(left.iter().chain(others).map(gather));
    let columns = Vec::from_iter(gathered.iter().map(Vec::as_slice));
    let sides = (
        &columns[..left.len()],
        &columns[columns.len() - right.len()..],
    );
    of_dense(&gather(&weights), sides.0, sides.1)
}

fn are_same(left: &[&[f64]], right: &[&[f64]]) -> bool {
    (left.iter().map(|x| x.as_ptr())).eq(right.iter().map(|x| x.as_ptr()))
}

fn of_dense(weights: &[f64], left: &[&[f64]], right: &[&[f64]]) -> Array2<f64> {
    let is_symmetric = are_same(left, right);
    let mut out = vec![0.0; left.len() * right.len()];
    let (many, few, strides) = match left.len() >= right.len() {
        true => (left, right, (right.len(), 1)),
        false => (right, left, (1, right.len())),
    };
    Arch::new().dispatch(Products {
        weights,
        many,
        few,
        is_symmetric,
        strides,
        out: &mut out,
    });
    if is_symmetric {
        for j in 0..left.len() {
            (0..j).for_each(|k| out[j * left.len() + k] = out[k * left.len() + j]);
        }
    }
    Array2::from_shape_vec((left.len(), right.len()), out).expect("one entry a pair")
}

/// The side with `many` columns is read once, while the other stays in the cache.
struct Products<'a> {
    weights: &'a [f64],
    many: &'a [&'a [f64]],
    few: &'a [&'a [f64]],
    is_symmetric: bool,
    /// How far apart in `out` the neighbours on each side lie.
    strides: (usize, usize),
    out: &'a mut [f64],
}

impl WithSimd for Products<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // The sums of a tile, and the numbers that they are made of, fill the registers.
        match S::REGISTER_COUNT {
            32.. => self.by_tiles::<S, 4>(simd),
            _ => self.by_tiles::<S, 3>(simd),
        }
    }
}

// Loops run over indices, since only what is inlined gets the instruction set.
#[expect(clippy::needless_range_loop, reason = "see above")]
impl Products<'_> {
    /// A band of the few columns is weighted once, and then meets all of the many.
    #[inline(always)]
    fn by_tiles<S: Simd, const A: usize>(mut self, simd: S) {
        let mut weighted = Columns::default();
        for first in (0..self.weights.len()).step_by(PANEL) {
            let rows = first..self.weights.len().min(first + PANEL);
            for band in (0..self.few.len()).step_by(BAND) {
                let width = BAND.min(self.few.len() - band);
                weighted.reshape(rows.len(), width);
                for k in 0..width {
                    let (own, x) = (weighted.column_mut(k), &self.few[band + k][rows.clone()]);
                    for ((own, x), w) in own.iter_mut().zip(x).zip(&self.weights[rows.clone()]) {
                        *own = w * x;
                    }
                }
                let last = if self.is_symmetric {
                    band + width
                } else {
                    self.many.len()
                };
                for j in (0..last).step_by(A) {
                    let needless = if self.is_symmetric {
                        j.saturating_sub(band)
                    } else {
                        0
                    };
                    for k in (needless..width).step_by(4) {
                        let (from, corner) = ((&weighted, k), (j, band + k));
                        match width - k {
                            1 => self.add_tile::<S, A, 1>(simd, first, from, corner),
                            2 => self.add_tile::<S, A, 2>(simd, first, from, corner),
                            3 => self.add_tile::<S, A, 3>(simd, first, from, corner),
                            _ => self.add_tile::<S, A, 4>(simd, first, from, corner),
                        }
                    }
                }
            }
        }
    }

    /// The panel from the row `first`, for `A` by `B` columns from the `corner`. The `B` are those of
    /// `weighted` from `place`. Where there are fewer than `A`, the last is repeated.
    #[inline(always)]
    fn add_tile<S: Simd, const A: usize, const B: usize>(
        &mut self,
        simd: S,
        first: usize,
        (weighted, place): (&Columns, usize),
        corner: (usize, usize),
    ) {
        let (rows, many) = (first..first + weighted.rows(), &self.many[corner.0..]);
        let whole = rows.len() / S::F64_LANES;
        let (mut a, mut b) = ([(&[][..], &[][..]); A], [&[][..]; B]);
        for j in 0..A {
            let own = S::as_simd_f64s(&many[j.min(many.len() - 1)][rows.clone()]);
            a[j] = (&own.0[..whole], own.1);
        }
        for k in 0..B {
            b[k] = S::as_simd_f64s(weighted.padded(place + k)).0;
        }

        let mut sums = [[simd.splat_f64s(0.0); B]; A];
        if !a[0].1.is_empty() {
            for j in 0..A {
                let end = simd.partial_load_f64s(a[j].1);
                for k in 0..B {
                    sums[j][k] = simd.mul_f64s(b[k][whole], end);
                }
            }
        }
        for k in 0..B {
            b[k] = &b[k][..whole];
        }
        for i in 0..whole {
            for k in 0..B {
                for j in 0..A {
                    sums[j][k] = simd.mul_add_e_f64s(b[k][i], a[j].0[i], sums[j][k]);
                }
            }
        }
        let mut totals = [[0.0; B]; A];
        for j in 0..A {
            for k in 0..B {
                totals[j][k] = simd.reduce_sum_f64s(sums[j][k]);
            }
        }
        for j in 0..A.min(many.len()) {
            for k in 0..B {
                let place = (corner.0 + j) * self.strides.0 + (corner.1 + k) * self.strides.1;
                self.out[place] += totals[j][k];
            }
        }
    }
}
