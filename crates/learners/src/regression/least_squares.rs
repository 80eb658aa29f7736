//! A normal response with one spread for all rows, whose fit has a closed form.

use std::borrow::Cow;
use std::cell::OnceCell;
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

/// A difference of sums of squares has digits to spare while it is above this share of their size.
const UNCANCELLED: f64 = 1e-4;

/// The fit of μ's columns and σ's intercept.
pub(super) struct LeastSquares<'a> {
    replicate: &'a Replicate<'a>,
    columns: Vec<&'a [f64]>,
    /// Those of μ, and then ln σ.
    pub coefficients: Vec<f64>,
    variance: f64,
    /// The rows' total prior weight.
    mass: f64,
    /// Of XᵀWX.
    factor: Cholesky,
    /// Most fits are only compared, and never need them.
    residuals: OnceCell<Vec<f64>>,
}

impl<'a> LeastSquares<'a> {
    /// There is none if the columns are nearly aliased or the fit is nearly exact. The general
    /// fitter knows what to make of those.
    pub(super) fn new(replicate: &'a Replicate<'a>, columns: &[&'a [f64]]) -> Option<Self> {
        let (weights, target) = (replicate.response().weights, target(replicate));
        let gram = gram(weights, columns);
        let factor = Cholesky::new(gram.view()).ok()?;
        let is_own = |j: usize| factor.lower()[[j, j]].powi(2) > WELL_POSED * gram[[j, j]];
        if !(0..columns.len()).all(is_own) {
            return None;
        }

        let mut coefficients = Vec::with_capacity(columns.len() + 1);
        coefficients.extend(columns.iter().map(|x| inner(weights, x, &target)));
        factor.solve_lower(&mut coefficients);
        let explained = dot(&coefficients, &coefficients);
        factor.solve_upper(&mut coefficients);
        let parts = coefficients.iter().zip(gram.diag());
        let size: f64 = parts.map(|(b, squares)| b * b * squares).sum();
        let mut fit = Self {
            replicate,
            columns: columns.to_vec(),
            coefficients,
            variance: 0.0,
            mass: weights.map_or(target.len() as f64, sum),
            factor,
            residuals: OnceCell::new(),
        };

        let squares = match inner(weights, &target, &target) - explained {
            left if left > UNCANCELLED * size => left,
            _ => inner(weights, fit.residuals(), fit.residuals()),
        };
        fit.variance = squares / fit.mass;
        fit.coefficients.push(fit.variance.ln() / 2.0);
        (fit.variance.is_normal() && squares > WELL_POSED * explained).then_some(fit)
    }

    pub(super) fn deviance(&self) -> f64 {
        deviance(self.mass, self.mass * self.variance, self.variance)
    }

    /// The linear predictors. Like σ's, that of an intercept alone has one value for all rows.
    pub(super) fn eta(&self) -> Vec<Vec<f64>> {
        let is_level = self.replicate.data().intercept(Parameter::Mu).is_some()
            && self.replicate.offset(Parameter::Mu).is_none();
        match self.coefficients[..] {
            [mu, sigma] if is_level => vec![vec![mu], vec![sigma]],
            _ => eta(self.replicate.response().y, self.residuals(), self.variance),
        }
    }

    /// The rows' evidence about a direction in which μ alone moves.
    pub(super) fn evidence(&self, moves: Vec<f64>) -> Evidence {
        let mut scores = weighted(self.replicate.response().weights, &moves).into_owned();
        let (mut information, precision) = (moves, self.variance.recip());
        let residuals = self.residuals();
        vectorized(
            #[inline(always)]
            || {
                let rows = scores.iter_mut().zip(&mut information);
                for ((score, own), residual) in rows.zip(residuals) {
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
        let (inverse, last) = (self.factor.inverse(), self.columns.len());
        let entry = |(i, j)| match (i == last, j == last) {
            (false, false) => self.variance * inverse[[i, j]],
            (true, true) => 0.5 / self.mass,
            _ => 0.0,
        };
        Array2::from_shape_fn((last + 1, last + 1), entry)
    }

    fn residuals(&self) -> &[f64] {
        self.residuals.get_or_init(|| {
            let mut residuals = target(self.replicate).into_owned();
            for (&coefficient, column) in self.coefficients.iter().zip(&self.columns) {
                axpy(-coefficient, column, &mut residuals);
            }
            residuals
        })
    }
}

/// The response, less μ's offset.
fn target<'a>(replicate: &'a Replicate<'a>) -> Cow<'a, [f64]> {
    let mut target = Cow::Borrowed(replicate.response().y);
    if let Some(offset) = replicate.offset(Parameter::Mu) {
        axpy(-1.0, offset, target.to_mut());
    }
    target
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
