//! The information that a fit is expected to have.
//!
//! The observed information follows each row's residual, so one outlier or a wrong family can make
//! it singular, and any score then looks large. This one cannot be less than nothing. Families give
//! no expected information between parameters, so that takes one correlation for all rows.

use gamlss::Parameter;
use gamlss::family::Evaluation;
use ndarray::{Array2, Axis};
use numerics::dense::{Cholesky, weighted_products};
use numerics::simd::sum;

use super::Replicate;

/// Parameters whose scores correlate less than this are taken to be orthogonal.
const ORTHOGONAL: f64 = 0.01;
/// The least share of a parameter's information that the others leave it.
const LEAST_LEFT: f64 = 0.01;
/// This share of its information is added to each coefficient, so that separation has an inverse.
const RIDGE: f64 = 1e-12;

/// Each row's information about each pair of parameters that are not orthogonal.
pub(super) struct Information(Vec<((Parameter, Parameter), Vec<f64>)>);

/// Some parameters' columns, with each parameter's together.
type Coefficients<'a> = &'a [(Parameter, usize)];

impl Information {
    pub(super) fn new(rows: &Evaluation, parameters: &[Parameter]) -> Self {
        let (mut pairs, mut correlations) = (Vec::new(), Array2::eye(parameters.len()));
        for &a in parameters {
            pairs.push(((a, a), rows.weight(a).to_vec()));
            for &b in &parameters[a.index() + 1..] {
                let weights = rows.weight(a).iter().zip(rows.weight(b));
                let both: Vec<f64> = weights.map(|(a, b)| (a * b).sqrt()).collect();
                let correlation = sum(rows.curvature(a, b)) / sum(&both);
                if correlation.is_finite() && correlation.abs() > ORTHOGONAL {
                    correlations[[a.index(), b.index()]] = correlation.clamp(-1.0, 1.0);
                    pairs.push(((a, b), both));
                }
            }
        }
        while Cholesky::with_ridge(correlations.view(), -LEAST_LEFT).is_err() {
            correlations *= 1.0 - LEAST_LEFT;
            correlations.diag_mut().fill(1.0);
        }
        for ((a, b), rows) in pairs.iter_mut().filter(|pair| pair.0.0 != pair.0.1) {
            let correlation = correlations[[a.index(), b.index()]];
            rows.iter_mut().for_each(|shared| *shared *= correlation);
        }
        Self(pairs)
    }

    pub(super) fn between(&self, a: Parameter, b: Parameter) -> Option<&[f64]> {
        let pair = self.0.iter().find(|pair| pair.0 == (a.min(b), a.max(b)))?;
        Some(&pair.1)
    }

    /// The information that each of `left` shares with each of `right`, which should be the fewer.
    pub(super) fn shared(
        &self,
        replicate: &Replicate<'_>,
        left: Coefficients<'_>,
        right: Coefficients<'_>,
    ) -> Array2<f64> {
        let runs = |all: Coefficients<'_>| -> Vec<_> {
            let mut end = 0;
            let run = |run: Coefficients<'_>| {
                let values: Vec<&[f64]> = run.iter().map(|of| replicate.column(of.1)).collect();
                end += run.len();
                (run[0].0, end - run.len()..end, values)
            };
            all.chunk_by(|a, b| a.0 == b.0).map(run).collect()
        };
        let (mut shared, rights) = (Array2::zeros((left.len(), right.len())), runs(right));
        for (a, rows, lefts) in runs(left) {
            let mut rows = shared.slice_axis_mut(Axis(0), rows.into());
            for (b, columns, rights) in &rights {
                if let Some(weights) = self.between(a, *b) {
                    let mut part = rows.slice_axis_mut(Axis(1), columns.clone().into());
                    part.assign(&weighted_products(weights, &lefts, rights));
                }
            }
        }
        shared
    }

    /// The covariance of `coefficients` under these ridge `penalties`. It is 0 for one that has no
    /// information or an infinite penalty.
    pub(super) fn covariance(
        &self,
        replicate: &Replicate<'_>,
        coefficients: Coefficients<'_>,
        penalties: &[f64],
    ) -> Array2<f64> {
        let mut precision = self.shared(replicate, coefficients, coefficients);
        let own = precision.diag_mut().into_iter().zip(penalties);
        own.for_each(|(own, penalty)| *own += RIDGE * *own + penalty);
        let known = Vec::from_iter((0..penalties.len()).filter(|&j| precision[[j, j]].is_normal()));
        let precision = precision.select(Axis(0), &known).select(Axis(1), &known);
        let mut covariance = Array2::zeros((penalties.len(), penalties.len()));
        if let Ok(factor) = Cholesky::new(precision.view()) {
            for ((i, j), &entry) in factor.inverse().indexed_iter() {
                covariance[[known[i], known[j]]] = entry;
            }
        }
        covariance
    }
}
