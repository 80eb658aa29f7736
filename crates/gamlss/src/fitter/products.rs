//! Weighted products of columns.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use numerics::dense::weighted_products;
use rayon::prelude::*;

use super::design::{Block, Design};
use crate::basis::Piecewise;

impl Design {
    /// Sets `out[i, j]` and `out[j, i]` to Σ weight·xᵢ·xⱼ, for the columns i and j of two blocks,
    /// which may be the same. `out` starts at the column `origin`.
    pub(super) fn products(
        &self,
        weights: &[f64],
        [a, b]: [&Block; 2],
        origin: usize,
        out: &mut Array2<f64>,
    ) {
        let mut set = |i: usize, j: usize, sum: f64| {
            (out[[i - origin, j - origin]], out[[j - origin, i - origin]]) = (sum, sum);
        };
        // The more columns go along the wider side of a tile.
        let (left, right) = match a.stored.len() > b.stored.len() {
            true => (&b.stored, &a.stored),
            false => (&a.stored, &b.stored),
        };
        for ((i, j), &sum) in self.stored_products(weights, [left, right]).indexed_iter() {
            set(left[i], right[j], sum);
        }

        // Each wide term meets the other block's stored columns, and each of its wide terms.
        let is_same = a.parameter == b.parameter;
        let mut pairs: Vec<(Other, &(usize, Piecewise))> = Vec::new();
        for (place, term) in a.wide.iter().enumerate() {
            pairs.push((Other::Stored(&b.stored), term));
            let partners = &b.wide[if is_same { place } else { 0 }..];
            pairs.extend(
                partners
                    .iter()
                    .map(|(first, of)| (Other::Wide(*first, of), term)),
            );
        }
        pairs.extend(
            (b.wide.iter().filter(|_| !is_same)).map(|term| (Other::Stored(&a.stored), term)),
        );
        let multiply = |(other, (_, term)): &(Other, &(usize, Piecewise))| match other {
            Other::Wide(_, other) => other.products(weights, term),
            Other::Stored(columns) => {
                let columns = Vec::from_iter(columns.iter().map(|&j| self.column(j)));
                term.dense_products(weights, &columns)
            }
        };
        let products: Vec<_> = match self.threads.slab(weights.len()) {
            Some(_) => pairs.par_iter().map(multiply).collect(),
            None => pairs.iter().map(multiply).collect(),
        };
        for ((other, (first, _)), sums) in pairs.iter().zip(products) {
            for ((i, j), &sum) in sums.indexed_iter() {
                match other {
                    Other::Wide(start, _) => set(start + i, first + j, sum),
                    Other::Stored(columns) => set(columns[i], first + j, sum),
                }
            }
        }
    }

    fn stored_products(&self, weights: &[f64], sides: [&[usize]; 2]) -> Array2<f64> {
        let of_rows = |first: usize, weights: &[f64]| {
            let cut = |&j: &usize| &self.column(j)[first..][..weights.len()];
            let [left, right] = sides.map(|side| Vec::from_iter(side.iter().map(cut)));
            weighted_products(weights, &left, &right)
        };
        let Some(slab) = self.threads.slab(weights.len()) else {
            return of_rows(0, weights);
        };
        let slabs = weights.par_chunks(slab).enumerate();
        let parts: Vec<_> = slabs
            .map(|(index, weights)| of_rows(index * slab, weights))
            .collect();
        let sums = parts.into_iter().reduce(|sums, part| sums + part);
        sums.expect("there are rows")
    }
}

/// What a wide term is multiplied with.
enum Other<'a> {
    Stored(&'a [usize]),
    /// With its first column.
    Wide(usize, &'a Piecewise),
}

/// The rows and columns of a square matrix that lie in `range`.
pub(super) fn diagonal_block<'a>(
    matrix: &'a Array2<f64>,
    range: &Range<usize>,
) -> ArrayView2<'a, f64> {
    matrix.slice_each_axis(|_| range.clone().into())
}
