//! The design's own copy of its columns, and their sums and combinations.

use std::sync::Arc;

use indexmap::IndexMap;
use numerics::simd::{axpy, dot, sum};

use super::Compact;
use super::design::{Block, Design};
use crate::basis::{Column, range};

/// With fewer numbers than this, a wide term is quicker written out than in pieces.
const FEW_NUMBERS: usize = 1 << 17;

impl Design {
    /// Takes in the columns, with those that follow an intercept centred.
    pub(super) fn copy_centred(&mut self, predictors: &[Compact<'_>]) {
        let (weights, mut distinct) = (&self.weights, IndexMap::new());
        let (rows, mass) = (weights.len(), sum(weights));
        self.slots = vec![0; self.roles.len()];
        self.centres = vec![0.0; self.roles.len()];
        for (predictor, block) in predictors.iter().zip(&mut self.blocks) {
            for (j, column) in block.columns.clone().zip(&predictor.columns) {
                let is_centred = block.intercept.is_some() && j > block.columns.start;
                let identity = match column {
                    Column::Dense(values) => (values.as_ptr().addr(), 0),
                    Column::Part(term, place) if rows * term.width() < FEW_NUMBERS => {
                        (Arc::as_ptr(term).addr(), *place)
                    }
                    Column::Part(term, 0) => {
                        let mut term = (**term).clone();
                        if is_centred {
                            let means = term.sums(weights).into_iter().map(|sum| sum / mass);
                            let centres = term.centre(means.collect());
                            self.centres[j..][..centres.len()].copy_from_slice(&centres);
                        }
                        block.wide.push((j, term));
                        continue;
                    }
                    Column::Part(..) => continue,
                };
                self.slots[j] = distinct.insert_full((identity, is_centred), column).0;
                block.stored.push(j);
            }
        }
        self.x.reshape(rows, distinct.len() + 1);
        let mut centres = Vec::new();
        for (((_, is_centred), source), column) in distinct.into_iter().zip(self.x.columns_mut()) {
            let source = source.borrowed().into_values();
            assert_eq!(source.len(), rows, "one value a row");
            let centre = if is_centred {
                dot(weights, &source) / mass
            } else {
                0.0
            };
            column.fill(-centre);
            axpy(1.0, &source, column);
            centres.push(centre);
        }
        for &j in self.blocks.iter().flat_map(|block| &block.stored) {
            self.centres[j] = centres[self.slots[j]];
        }
    }

    /// Replaces column `j`, which is in this `block`, by zeros.
    pub(super) fn clear(&mut self, block: usize, j: usize) {
        match self.blocks[block].wide_at(j) {
            Some(place) => {
                let (first, term) = &mut self.blocks[block].wide[place];
                term.clear(j - *first);
            }
            None => {
                self.slots[j] = self.x.count() - 1;
                self.x.column_mut(self.slots[j]).fill(0.0);
            }
        }
    }

    /// A column that is stored.
    pub(super) fn column(&self, j: usize) -> &[f64] {
        self.x.column(self.slots[j])
    }

    /// About the largest size of a value in column `j`, which is in this `block`.
    pub(super) fn reach(&self, block: &Block, j: usize) -> f64 {
        let [low, high] = match block.wide_at(j).map(|place| &block.wide[place]) {
            Some((first, term)) => term.range(j - first),
            None => range(self.column(j)),
        };
        high.max(-low)
    }

    /// Sets `out` to each of a block's columns times `values`.
    pub(super) fn sum_by_column(&self, block: &Block, values: &[f64], out: &mut [f64]) {
        let origin = block.columns.start;
        (block.stored.iter()).for_each(|&j| out[j - origin] = dot(self.column(j), values));
        for (first, term) in &block.wide {
            out[first - origin..][..term.width()].copy_from_slice(&term.sums(values));
        }
    }

    /// Sets the entry of each of a block's coefficients in `out` to its column times `values`.
    pub(super) fn sum_by_coefficient(&self, block: &Block, values: &[f64], out: &mut [f64]) {
        self.sum_by_column(block, values, &mut out[block.columns.clone()]);
        (self.random_of(block)).for_each(|term| term.sum_by_effect(values, out));
    }

    /// Writes a block's linear predictor at the whole model's `coefficients`.
    pub(super) fn predict(&self, block: &Block, coefficients: &[f64], eta: &mut Vec<f64>) {
        let level = block
            .intercept
            .map_or(0.0, |value| value * coefficients[block.columns.start]);
        let skipped = usize::from(block.intercept.is_some());
        let constant = block.columns.len() == skipped
            && block.offset.is_none()
            && self.random_of(block).next().is_none();
        eta.clear();
        eta.resize(if constant { 1 } else { self.x.rows() }, level);
        (block.offset.iter()).for_each(|offset| axpy(1.0, offset, eta));
        (block.stored[skipped..].iter()).for_each(|&j| axpy(coefficients[j], self.column(j), eta));
        (block.wide.iter()).for_each(|(first, term)| term.add_to(&coefficients[*first..], eta));
        (self.random_of(block)).for_each(|term| term.predict(coefficients, eta));
    }
}

impl Block {
    /// The position of the wide term that has column `j`, if one has.
    fn wide_at(&self, j: usize) -> Option<usize> {
        (self.wide.iter()).position(|(first, term)| (*first..first + term.width()).contains(&j))
    }
}
