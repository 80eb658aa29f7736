//! Random effects as sparse columns.

use std::ops::Range;

use ndarray::Array2;
use numerics::simd::weighted_dot;

use crate::family::Parameter;

/// Columns whose coefficients differ by level, and are normal about 0 with a common covariance.
#[derive(Debug, Clone)]
pub struct Random<'a> {
    /// Each row's level, below `count`.
    pub levels: &'a [u32],
    /// The number of levels. One without rows has effects of 0.
    pub count: usize,
    /// Ones for an intercept, and the variable of each slope.
    pub columns: Vec<&'a [f64]>,
    /// The covariance, if it is known and not to be estimated.
    pub covariance: Option<Array2<f64>>,
}

/// The design's copy of a [`Random`] term.
#[derive(Debug, Clone)]
pub(super) struct Grouped {
    pub parameter: Parameter,
    pub levels: Vec<u32>,
    pub count: usize,
    pub columns: Vec<Vec<f64>>,
    pub known: Option<Array2<f64>>,
    /// The position of its first effect among all coefficients. They run level by level.
    pub first: usize,
}

impl Grouped {
    pub(super) fn new(term: &Random<'_>, parameter: Parameter, first: usize) -> Self {
        Self {
            parameter,
            levels: term.levels.to_vec(),
            count: term.count,
            columns: term.columns.iter().map(|z| z.to_vec()).collect(),
            known: term.covariance.clone(),
            first,
        }
    }

    /// The effects of one level.
    pub(super) fn width(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn effects(&self) -> Range<usize> {
        self.first..self.first + self.count * self.width()
    }

    /// Adds its part of the linear predictor at the whole model's `coefficients`.
    pub(super) fn predict(&self, coefficients: &[f64], eta: &mut [f64]) {
        let (effects, width) = (&coefficients[self.effects()], self.width());
        for (a, column) in self.columns.iter().enumerate() {
            for ((eta, &level), z) in eta.iter_mut().zip(&self.levels).zip(column) {
                *eta += z * effects[level as usize * width + a];
            }
        }
    }

    /// Sets each effect's entry of `out` to the sum of its column times `values`.
    pub(super) fn sum_by_effect(&self, values: &[f64], out: &mut [f64]) {
        let (out, width) = (&mut out[self.effects()], self.width());
        out.fill(0.0);
        for (a, column) in self.columns.iter().enumerate() {
            for ((value, &level), z) in values.iter().zip(&self.levels).zip(column) {
                out[level as usize * width + a] += z * value;
            }
        }
    }

    /// Σ w·zzᵀ over all rows, made regular.
    pub(super) fn pooled_information(&self, weights: &[f64]) -> Array2<f64> {
        Array2::from_shape_fn((self.width(), self.width()), |(a, b)| {
            let sum = weighted_dot(weights, &self.columns[a], &self.columns[b]);
            sum + f64::from(a == b) * (1e-12 * sum + 1e-100)
        })
    }
}
