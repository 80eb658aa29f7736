//! Weighted products of columns.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use numerics::dense::weighted_products;
use rayon::prelude::*;

use super::design::Design;

impl Design {
    /// Sets `out[i, j]` and `out[j, i]` to Σ weight·xᵢ·xⱼ, for i in `left` and j in `right`. The
    /// ranges are either equal or disjoint, and `out` starts at the column `origin`.
    pub(super) fn products(
        &self,
        weights: &[f64],
        left: &Range<usize>,
        right: &Range<usize>,
        origin: usize,
        out: &mut Array2<f64>,
    ) {
        // The wider range goes along the wider side of a tile.
        let (left, right) = if left.len() > right.len() {
            (right, left)
        } else {
            (left, right)
        };
        let slots = [left, right].map(|range| &self.slots[range.clone()]);
        let of_rows = |first: usize, weights: &[f64]| {
            let cut = |&slot: &usize| &self.x.column(slot)[first..][..weights.len()];
            let [left, right] = slots.map(|slots| Vec::from_iter(slots.iter().map(cut)));
            weighted_products(weights, &left, &right)
        };
        let sums = match self.threads.slab(weights.len()) {
            None => of_rows(0, weights),
            Some(slab) => {
                let slabs = weights.par_chunks(slab).enumerate();
                let parts: Vec<_> = slabs
                    .map(|(index, weights)| of_rows(index * slab, weights))
                    .collect();
                let sums = parts.into_iter().reduce(|sums, part| sums + part);
                sums.expect("there are rows")
            }
        };
        for ((a, b), &sum) in sums.indexed_iter() {
            let (i, j) = (left.start + a - origin, right.start + b - origin);
            (out[[i, j]], out[[j, i]]) = (sum, sum);
        }
    }
}

/// The rows and columns of a square matrix that lie in `range`.
pub(super) fn diagonal_block<'a>(
    matrix: &'a Array2<f64>,
    range: &Range<usize>,
) -> ArrayView2<'a, f64> {
    matrix.slice_each_axis(|_| range.clone().into())
}
