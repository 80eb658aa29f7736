//! What is added to the deviance: cᵀPc − 2·tiltᵀc, for the coefficients c of all parameters.

use std::ops::Range;

use ndarray::Array2;
use numerics::simd::dot;

use super::design::{Design, Role};
use super::monotone::Bound;

#[derive(Debug, Clone, Default)]
pub(super) struct Penalty {
    /// Each dense column's λ. It is 1 for an aliased column, which keeps systems regular.
    pub ridge: Vec<f64>,
    /// For each random term: the block of P that all its levels have, and its coefficients.
    pub precisions: Vec<Array2<f64>>,
    pub effects: Vec<Range<usize>>,
    pub bounds: Vec<Bound>,
    /// The slope that integrating μ's random effects out adds to the log-likelihood, if any.
    pub tilt: Vec<f64>,
}

impl Penalty {
    /// Before any λ is chosen.
    pub(super) fn new(design: &Design) -> Self {
        let ridge = |&role| f64::from(role == Role::Aliased);
        let random = || design.random.iter();
        Self {
            ridge: design.roles.iter().map(ridge).collect(),
            precisions: random().map(|term| Array2::eye(term.width())).collect(),
            effects: random().map(|term| term.effects()).collect(),
            bounds: design.bounds.clone(),
            tilt: Vec::new(),
        }
    }

    /// Pc.
    pub(super) fn pull(&self, coefficients: &[f64]) -> Vec<f64> {
        let mut pull = Vec::with_capacity(coefficients.len());
        pull.extend(
            self.ridge
                .iter()
                .zip(coefficients)
                .map(|(ridge, c)| ridge * c),
        );
        for (precision, effects) in self.precisions.iter().zip(&self.effects) {
            let rows = precision.as_slice().expect("contiguous");
            for level in coefficients[effects.clone()].chunks_exact(precision.nrows()) {
                let times = |row: &[f64]| row.iter().zip(level).map(|(p, c)| p * c).sum::<f64>();
                pull.extend(rows.chunks_exact(level.len()).map(times));
            }
        }
        (self.bounds.iter()).for_each(|bound| bound.add_pull(coefficients, &mut pull));
        pull
    }

    /// The gradient of the penalised log-likelihood, from that of the plain one.
    pub(super) fn gradient(&self, plain: &[f64], coefficients: &[f64]) -> Vec<f64> {
        let mut gradient = self.pull(coefficients);
        (gradient.iter_mut().zip(plain)).for_each(|(pull, plain)| *pull = plain - *pull);
        (gradient.iter_mut().zip(&self.tilt)).for_each(|(sum, tilt)| *sum += tilt);
        gradient
    }

    pub(super) fn value(&self, coefficients: &[f64]) -> f64 {
        let tilted = dot(&self.tilt, &coefficients[..self.tilt.len()]);
        dot(coefficients, &self.pull(coefficients)) - 2.0 * tilted
    }

    /// Adds the bounds' part of P to a matrix that starts with the columns `dense`.
    pub(super) fn add_bounds(&self, dense: &Range<usize>, system: &mut Array2<f64>) {
        let own = self.bounds.iter().filter(|bound| bound.lies_in(dense));
        own.for_each(|bound| bound.add_to(system, dense.start));
    }
}
