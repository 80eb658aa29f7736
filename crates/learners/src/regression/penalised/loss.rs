//! What a path needs of the likelihood.

use std::borrow::Cow;

use gamlss::Parameter;
use gamlss::fitter::Start;
use numerics::simd::dot;

use super::working_set::WorkingSet;

/// −ℓ/N at the present point of a path, over the rows that are not held out.
pub(super) trait Loss {
    /// Each parameter's linear predictor.
    fn eta(&self) -> Vec<Vec<f64>>;

    /// Where an unpenalised fit of the active terms should begin.
    fn start(&self) -> Start<'_>;

    /// u, unless the rows no longer say anything about the parameter.
    fn unit(&self, parameter: Parameter) -> Option<f64>;

    /// The gradient in the parameter's standardised coefficients. It is 0 if there is no unit.
    fn gradient(&self, parameter: Parameter) -> Gradient<'_>;

    /// Takes a step for each parameter, unless its squared standardised length is `negligible`.
    /// Returns the steps' size in units of deviance.
    fn cycle(&mut self, sets: &mut [WorkingSet<'_>], lambda: f64, negligible: f64) -> f64;

    /// The deviance of the held-out rows, which is infinite if one is impossible.
    fn held_out_deviance(&self) -> f64;
}

/// A column's slope is `scale` times its product with `scores`.
pub(super) struct Gradient<'a> {
    pub scores: Cow<'a, [f64]>,
    pub scale: f64,
}

impl Gradient<'_> {
    pub(super) fn slope(&self, column: &[f64]) -> f64 {
        self.scale * dot(column, &self.scores)
    }
}

/// The rows that a path is fitted to.
#[derive(Debug, Clone, Copy)]
pub(super) struct Training<'a> {
    /// The rows that take no part.
    pub held_out: &'a [u32],
    /// N, the total prior weight of the others.
    pub mass: f64,
}

impl Training<'_> {
    /// `values`, with zeros in the held-out rows.
    pub(super) fn of(self, values: &[f64]) -> Cow<'_, [f64]> {
        let mut values = Cow::Borrowed(values);
        for &row in self.held_out {
            values.to_mut()[row as usize] = 0.0;
        }
        values
    }

    /// The sum of `value` over the held-out rows.
    pub(super) fn held_out_total(self, value: impl Fn(usize) -> f64) -> f64 {
        self.held_out.iter().map(|&row| value(row as usize)).sum()
    }
}
