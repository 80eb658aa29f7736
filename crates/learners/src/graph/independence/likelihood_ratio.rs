//! The degenerate-Gaussian likelihood-ratio test (Andrews, Ramsey and Cooper 2019).

use std::ops::Range;

use super::{DETERMINED, IndependenceTest, ROWS_PER_CONDITION, UNTESTABLE, level};
use crate::graph::Sample;

/// Tests whether two variables' columns are uncorrelated given the columns of others, by Wilks's Λ
/// with Bartlett's correction. A categorical variable's columns are its indicators.
#[derive(Debug, Clone)]
pub struct LikelihoodRatio<'a> {
    sample: &'a Sample,
    columns: Vec<usize>,
    joint: Residuals,
    y_alone: Residuals,
}

impl<'a> LikelihoodRatio<'a> {
    /// The test on `sample`.
    pub fn new(sample: &'a Sample) -> Self {
        Self {
            sample,
            columns: Vec::new(),
            joint: Residuals::default(),
            y_alone: Residuals::default(),
        }
    }

    /// The evidence that two ranges of columns are correlated.
    fn between(&mut self, [x, y]: [Range<usize>; 2], given: &[usize]) -> f64 {
        let Self {
            sample,
            columns,
            joint,
            y_alone,
        } = self;
        columns.clear();
        columns.extend(given.iter().flat_map(|&v| sample.block(v)));
        let (x_start, y_start) = (columns.len(), columns.len() + x.len());
        columns.extend(x.chain(y));
        if x_start * ROWS_PER_CONDITION > sample.rows() {
            return UNTESTABLE;
        }

        let correlation = sample.correlation();
        joint.load(columns.len(), |i, j| correlation[[columns[i], columns[j]]]);
        let conditions = joint.regress_out(0..x_start).rank;
        y_alone.load(columns.len() - y_start, |i, j| {
            joint.entry(y_start + i, y_start + j)
        });
        let y_before = y_alone.regress_out(0..y_alone.size);
        let x_rank = joint.regress_out(x_start..y_start).rank;
        let y_after = joint.regress_out(y_start..columns.len());

        let df = x_rank * y_before.rank;
        let spent = 1.0 + conditions as f64 + (x_rank + y_before.rank + 1) as f64 / 2.0;
        // A column of y that x determines has, in effect, the least variance that can be told.
        let lost = y_before.rank.saturating_sub(y_after.rank) as f64;
        let log_wilks = y_after.log_determinant + lost * DETERMINED.ln() - y_before.log_determinant;
        match df {
            0 => UNTESTABLE,
            _ => level::of_chi_squared(-(sample.rows() as f64 - spent).max(0.0) * log_wilks, df),
        }
    }
}

impl IndependenceTest for LikelihoodRatio<'_> {
    fn variables(&self) -> usize {
        self.sample.variables()
    }

    fn largest_set(&self) -> usize {
        self.sample.rows() / ROWS_PER_CONDITION
    }

    /// With curves, each variable in turn is the one to be explained.
    fn evidence(&mut self, x: usize, y: usize, given: &[usize]) -> f64 {
        let sample = self.sample;
        let forward = [sample.block(x), sample.responses(y)];
        let backward = [sample.responses(x), sample.block(y)];
        if forward == backward {
            return self.between(forward, given);
        }
        self.between(forward, given)
            .max(self.between(backward, given))
    }

    fn sample(&self) -> Option<&Sample> {
        Some(self.sample)
    }

    fn fork(&self) -> Box<dyn IndependenceTest + '_> {
        Box::new(Self::new(self.sample))
    }
}

/// The upper triangle of the covariance of some columns, given those regressed out so far.
#[derive(Debug, Clone, Default)]
struct Residuals {
    entries: Vec<f64>,
    size: usize,
}

/// The columns of a block that do not follow from earlier ones.
struct Span {
    rank: usize,
    log_determinant: f64,
}

impl Residuals {
    fn load(&mut self, size: usize, entry: impl Fn(usize, usize) -> f64) {
        self.size = size;
        self.entries.resize(size * size, 0.0);
        for i in 0..size {
            for j in i..size {
                self.entries[i * size + j] = entry(i, j);
            }
        }
    }

    fn entry(&self, i: usize, j: usize) -> f64 {
        self.entries[i * self.size + j]
    }

    /// Regresses each column of `block` out of all later columns.
    fn regress_out(&mut self, block: Range<usize>) -> Span {
        let mut span = Span {
            rank: 0,
            log_determinant: 0.0,
        };
        for k in block {
            let (done, later) = self.entries.split_at_mut((k + 1) * self.size);
            let pivot_row = &done[k * self.size..];
            if pivot_row[k] <= DETERMINED {
                continue;
            }
            span.rank += 1;
            span.log_determinant += pivot_row[k].ln();
            for (row, i) in later.chunks_exact_mut(self.size).zip(k + 1..) {
                let slope = pivot_row[i] / pivot_row[k];
                for (entry, pivot) in row[i..].iter_mut().zip(&pivot_row[i..]) {
                    *entry -= slope * pivot;
                }
            }
        }
        span
    }
}
