//! A normal response with one spread for all rows, whose fit has a closed form.

use std::f64::consts::TAU;

use gamlss::Parameter;
use ndarray::Array2;
use numerics::dense::Cholesky;
use numerics::simd::{axpy, dot, sum, vectorized};

use super::Replicate;
use super::design_effect::Evidence;
use super::products::{gram, inner, weighted};

/// The closed form is trusted while each column, and the response, keeps more than this share of
/// its sum of squares given the columns before it.
const WELL_POSED: f64 = 1e-8;

/// The fit of μ's columns and σ's intercept.
pub(super) struct LeastSquares {
    /// Those of μ, and then ln σ.
    pub coefficients: Vec<f64>,
    pub residuals: Vec<f64>,
    pub variance: f64,
    /// The rows' total prior weight.
    mass: f64,
    /// Of XᵀWX.
    factor: Cholesky,
}

impl LeastSquares {
    /// There is none if the columns are nearly aliased or the fit is nearly exact. The general
    /// fitter knows what to make of those.
    pub(super) fn new(replicate: &Replicate<'_>, columns: &[&[f64]]) -> Option<Self> {
        let response = replicate.response();
        let (weights, mut residuals) = (response.weights, response.y.to_vec());
        if let Some(offset) = replicate.offset(Parameter::Mu) {
            axpy(-1.0, offset, &mut residuals);
        }
        let gram = gram(weights, columns);
        let factor = Cholesky::new(gram.view()).ok()?;
        let is_own = |j: usize| factor.lower()[[j, j]].powi(2) > WELL_POSED * gram[[j, j]];
        if !(0..columns.len()).all(is_own) {
            return None;
        }

        let mut coefficients = Vec::with_capacity(columns.len() + 1);
        coefficients.extend(columns.iter().map(|x| inner(weights, x, &residuals)));
        factor.solve_lower(&mut coefficients);
        let explained = dot(&coefficients, &coefficients);
        factor.solve_upper(&mut coefficients);
        for (&coefficient, column) in coefficients.iter().zip(columns) {
            axpy(-coefficient, column, &mut residuals);
        }
        let mass = weights.map_or(residuals.len() as f64, sum);
        let variance = inner(weights, &residuals, &residuals) / mass;
        coefficients.push(variance.ln() / 2.0);
        (variance.is_normal() && variance * mass > WELL_POSED * explained).then_some(Self {
            coefficients,
            residuals,
            variance,
            mass,
            factor,
        })
    }

    pub(super) fn deviance(&self) -> f64 {
        deviance(self.mass, self.mass * self.variance, self.variance)
    }

    /// The linear predictors. Like σ's, that of an intercept alone has one value for all rows.
    pub(super) fn eta(&self, replicate: &Replicate<'_>) -> Vec<Vec<f64>> {
        let is_level = replicate.data().intercept(Parameter::Mu).is_some()
            && replicate.offset(Parameter::Mu).is_none();
        match self.coefficients[..] {
            [mu, sigma] if is_level => vec![vec![mu], vec![sigma]],
            _ => eta(replicate.response().y, &self.residuals, self.variance),
        }
    }

    /// The rows' evidence about a direction in which μ alone moves.
    pub(super) fn evidence(&self, weights: Option<&[f64]>, moves: Vec<f64>) -> Evidence {
        let mut scores = weighted(weights, &moves).into_owned();
        let (mut information, precision) = (moves, self.variance.recip());
        vectorized(
            #[inline(always)]
            || {
                let rows = scores.iter_mut().zip(&mut information);
                for ((score, own), residual) in rows.zip(&self.residuals) {
                    let pull = precision * *score;
                    (*score, *own) = (pull * residual, pull * *own);
                }
            },
        );
        Evidence {
            scores,
            information,
        }
    }

    /// The inverse of the information, in which μ and σ are orthogonal.
    pub(super) fn covariance(&self) -> Array2<f64> {
        let (inverse, last) = (self.factor.inverse(), self.coefficients.len() - 1);
        Array2::from_shape_fn((last + 1, last + 1), |(i, j)| {
            match (i == last, j == last) {
                (false, false) => self.variance * inverse[[i, j]],
                (true, true) => 0.5 / self.mass,
                _ => 0.0,
            }
        })
    }
}

/// The deviance of rows with this total weight and this weighted sum of squared residuals.
pub(super) fn deviance(mass: f64, squares: f64, variance: f64) -> f64 {
    mass * (TAU * variance).ln() + squares / variance
}

/// The linear predictors of μ and σ that leave these residuals of `y`.
pub(super) fn eta(y: &[f64], residuals: &[f64], variance: f64) -> Vec<Vec<f64>> {
    let mu = y.iter().zip(residuals).map(|(y, residual)| y - residual);
    vec![mu.collect(), vec![variance.ln() / 2.0]]
}
