//! Choosing one smooth's λ on its parameter's working model (Rigby and Stasinopoulos 2014).

use std::ops::Range;

use super::products::diagonal_block;
use super::working::{Solved, WorkingModel};
use super::{SmoothFit, Smoothing};

/// The first λ and the limits of λ, as multiples of the largest information in one of its columns.
const FIRST_LAMBDA: f64 = 1e-3;
const LAMBDAS: [f64; 2] = [1e-12, 1e7];

#[derive(Debug, Clone)]
pub(super) struct Curve {
    /// Among the columns of all parameters.
    pub columns: Range<usize>,
    /// The line of a monotone smooth, which its constraint may take degrees of freedom from.
    pub line: Option<usize>,
    pub smoothing: Smoothing,
    pub fit: SmoothFit,
}

impl Curve {
    pub(super) fn is_estimated(&self) -> bool {
        matches!(
            self.smoothing,
            Smoothing::Estimated | Smoothing::EstimatedFrom(_)
        )
    }

    /// The largest information in one of the columns.
    fn scale(&self, model: &WorkingModel) -> f64 {
        let each = self.columns.clone().map(|j| model.information_about(j));
        each.fold(1e-200, f64::max)
    }

    fn limited(&self, lambda: f64, model: &WorkingModel) -> f64 {
        let [low, high] = LAMBDAS.map(|limit| limit * self.scale(model));
        // `min` comes first so that 0/0, from a smooth with nothing left to fit, gives `high`.
        lambda.min(high).max(low)
    }

    pub(super) fn begin(&mut self, model: &WorkingModel) {
        self.fit.lambda = match self.smoothing {
            Smoothing::Lambda(lambda) => lambda.max(LAMBDAS[0] * self.scale(model)),
            Smoothing::EstimatedFrom(lambda) => self.limited(lambda, model),
            Smoothing::Estimated | Smoothing::Df(_) => FIRST_LAMBDA * self.scale(model),
        };
    }

    /// Its effective degrees of freedom.
    pub(super) fn df(&self, model: &WorkingModel, solved: &Solved) -> f64 {
        let leverage = |j: usize| solved.leverage(j - model.layout.dense.start);
        let own: f64 = self.columns.clone().map(leverage).sum();
        match self
            .line
            .filter(|&line| model.information_about(line) > 0.0)
        {
            Some(line) => own + leverage(line) - 1.0,
            None => own.max(0.0),
        }
    }

    /// Moves λ towards its fixed point, given the working model's residual variance.
    pub(super) fn advance(&mut self, model: &WorkingModel, solved: &Solved, variance: f64) {
        let (lambda, own) = (self.fit.lambda, self.columns.clone());
        let df = self.df(model, solved).max(1e-12);
        let next = match self.smoothing {
            Smoothing::Lambda(_) => return,
            // The ratio of the residual variance to the variance of the coefficients.
            Smoothing::Estimated | Smoothing::EstimatedFrom(_) => {
                variance * df / own.map(|j| solved.coefficients[j].powi(2)).sum::<f64>()
            }
            // A Newton step on ln df as a function of ln λ.
            Smoothing::Df(target) => {
                let first = own.start - model.layout.dense.start;
                let inverse = diagonal_block(&solved.inverse, &(first..first + own.len()));
                let squares = inverse.fold(0.0, |sum, v| sum + (lambda * v).powi(2));
                let fall = (lambda * inverse.diag().sum() - squares).max(1e-12);
                lambda * ((df / target).ln() * df / fall).clamp(-3.0, 3.0).exp()
            }
        };
        self.fit.lambda = self.limited(next, model);
    }
}
