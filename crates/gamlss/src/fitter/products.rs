//! Weighted products of columns.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use numerics::simd::{axpy, vectorized};
use numerics::{Columns, LANES};
use rayon::prelude::*;

use super::design::Design;

type Lanes = [f64; LANES];

/// Products are taken for tiles of this many columns by this many, whose sums fill the registers.
const TILE: (usize, usize) = (2, 4);
/// Rows are taken this many at a time, so that the columns stay in the cache.
const PANEL: usize = 512;

impl Design {
    /// Sets `out[i, j]` and `out[j, i]` to Σ weight·xᵢ·xⱼ, for i in `left` and j in `right`. The
    /// ranges are either equal or disjoint.
    pub(super) fn products(
        &self,
        weights: &[f64],
        left: &Range<usize>,
        right: &Range<usize>,
        out: &mut Array2<f64>,
    ) {
        // The wider range goes along the wider side of a tile.
        let (left, right) = if left.len() > right.len() {
            (right, left)
        } else {
            (left, right)
        };
        let slots = [left, right].map(|range| &self.slots[range.clone()]);
        let of_rows = |first: usize, weights: &[f64]| slab_products(&self.x, first, weights, slots);
        let sums = match self.threads.slab(weights.len()) {
            None => of_rows(0, weights),
            Some(slab) => {
                let slabs = weights.par_chunks(slab).enumerate();
                let parts: Vec<_> = slabs
                    .map(|(index, weights)| of_rows(index * slab, weights))
                    .collect();
                let mut sums = vec![0.0; left.len() * right.len()];
                parts.iter().for_each(|part| axpy(1.0, part, &mut sums));
                sums
            }
        };
        let is_symmetric = slots[0] == slots[1];
        for (a, i) in left.clone().enumerate() {
            for (b, j) in right.clone().enumerate() {
                let (a, b) = if is_symmetric && b < a {
                    (b, a)
                } else {
                    (a, b)
                };
                let sum = sums[a * right.len() + b];
                (out[[i, j]], out[[j, i]]) = (sum, sum);
            }
        }
    }
}

/// The row-major products of the columns `left` and `right` over the rows from `first` on, one for
/// each weight. If those are the same columns, only the upper triangle is complete.
fn slab_products(
    x: &Columns,
    first: usize,
    weights: &[f64],
    [left, right]: [&[usize]; 2],
) -> Vec<f64> {
    let is_symmetric = left == right;
    let mut out = vec![0.0; left.len() * right.len()];
    for (panel, weights) in weights.chunks(PANEL).enumerate() {
        // A tile that overhangs the columns repeats the last.
        let column = |slots: &[usize], j: usize| {
            x.padded(slots[j.min(slots.len() - 1)])[first + panel * PANEL..]
                .as_chunks()
                .0
        };
        for i in (0..left.len()).step_by(TILE.0) {
            let a = [column(left, i), column(left, i + 1)];
            for j in (if is_symmetric { i } else { 0 }..right.len()).step_by(TILE.1) {
                let b = |k: usize| column(right, j + k);
                let (b, mut sums) = ([b(0), b(1), b(2), b(3)], [[[0.0; LANES]; TILE.1]; TILE.0]);
                vectorized(
                    #[inline(always)]
                    || tile(weights, a, b, &mut sums),
                );
                for row in i..left.len().min(i + TILE.0) {
                    for column in j..right.len().min(j + TILE.1) {
                        out[row * right.len() + column] += total(&sums[row - i][column - j]);
                    }
                }
            }
        }
    }
    out
}

/// Σ weight·a·b in each lane, for each pair of columns.
#[inline(always)]
fn tile(
    weights: &[f64],
    a: [&[Lanes]; TILE.0],
    b: [&[Lanes]; TILE.1],
    out: &mut [[Lanes; TILE.1]; TILE.0],
) {
    let (whole, rest) = weights.as_chunks::<LANES>();
    let mut last = [0.0; LANES];
    last[..rest.len()].copy_from_slice(rest);
    let mut sums = *out;
    for chunk in 0..weights.len().div_ceil(LANES) {
        let weight = whole.get(chunk).unwrap_or(&last);
        let b = [b[0][chunk], b[1][chunk], b[2][chunk], b[3][chunk]];
        add_products(&mut sums[0], weight, &a[0][chunk], &b);
        add_products(&mut sums[1], weight, &a[1][chunk], &b);
    }
    *out = sums;
}

/// Spelled out, since the compiler keeps the sums in registers only if no loop runs over them.
#[inline(always)]
fn add_products(sums: &mut [Lanes; TILE.1], weight: &Lanes, a: &Lanes, b: &[Lanes; TILE.1]) {
    for lane in 0..LANES {
        let weighted = weight[lane] * a[lane];
        sums[0][lane] += weighted * b[0][lane];
        sums[1][lane] += weighted * b[1][lane];
        sums[2][lane] += weighted * b[2][lane];
        sums[3][lane] += weighted * b[3][lane];
    }
}

fn total(s: &Lanes) -> f64 {
    ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
}

/// The rows and columns of a square matrix that lie in `range`.
pub(super) fn diagonal_block<'a>(
    matrix: &'a Array2<f64>,
    range: &Range<usize>,
) -> ArrayView2<'a, f64> {
    matrix.slice_each_axis(|_| range.clone().into())
}
