//! Parents of several columns, such as factors, whose gain is a ratio of determinants.

use std::ops::Range;

use super::Gaussian;
use crate::graph::Sample;
use crate::graph::score::Change;
use crate::graph::score::regression::{LANES, add_products};

impl Gaussian<'_> {
    /// The addition of a variable whose columns were solved from this `place` on, if it is wide, gains
    /// and has `room`.
    pub(super) fn add_wide(
        &mut self,
        candidate: usize,
        place: usize,
        room: usize,
    ) -> Option<Change> {
        let block = self.sample.block(candidate);
        if !(2..=room).contains(&block.len()) {
            return None;
        }
        // The squared canonical correlations sum to at most tail/left, which rules out most.
        let (places, mut left, mut tail) =
            (place..place + block.len(), self.floors[candidate], 0.0);
        for place in places.clone() {
            let squares = &self.squares[place / LANES];
            left -= squares.head[place % LANES];
            tail += squares.tail[place % LANES];
        }
        let is_ruled_out = left > tail && self.gain(tail / (left - tail), block.len()) <= 0.0;
        if is_ruled_out || self.columns.contains(&block.start) {
            return None;
        }
        let [without, with] = self.log_determinants(places, Some(block.clone()));
        let gain = self.gain(without - with, block.len());
        (gain > 0.0).then(|| Change::new(candidate, gain))
    }

    /// ln det of the products of the solved columns at these `places`, without the node's rows and with
    /// them. Given their `block`, it is that of its correlations less those products.
    pub(super) fn log_determinants(
        &mut self,
        places: Range<usize>,
        block: Option<Range<usize>>,
    ) -> [f64; 2] {
        let (size, side, width) = (self.columns.len(), self.variable_of.len(), places.len());
        let stride = width.next_multiple_of(numerics::LANES);
        let (rows, sums, factor) = &mut self.block;
        rows.clear();
        rows.resize(size * stride, 0.0);
        for (place, column) in places.enumerate() {
            for (i, row) in self.solved[column / LANES * size..][..size]
                .iter()
                .enumerate()
            {
                rows[i * stride + place] = row.0[column % LANES];
            }
        }
        sums.clear();
        sums.resize(width * stride, 0.0);
        let sign = if block.is_some() { -1.0 } else { 1.0 };
        if let Some(block) = block {
            for (sums, column) in sums.chunks_exact_mut(stride).zip(block.clone()) {
                sums[..width].copy_from_slice(&self.correlations[column * side..][block.clone()]);
            }
        }
        let (parents, own) = rows.split_at(self.split * stride);
        [parents, own].map(|rows| {
            add_products(sums, rows, stride, sign);
            factor.compute(width, |i, j| sums[i * stride + j]);
            factor.log_determinant_from(0)
        })
    }
}

/// A bound from below on the eigenvalues of a variable's own correlations (Gershgorin 1931).
pub(super) fn least_eigenvalue(sample: &Sample, variable: usize) -> f64 {
    let block = sample.block(variable);
    let sizes = |column| {
        sample.correlations_of(column)[block.clone()]
            .iter()
            .map(|r| r.abs())
    };
    2.0 - (block.clone().map(|column| sizes(column).sum())).fold(0.0, f64::max)
}
