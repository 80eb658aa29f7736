//! The loss of a normal response with one spread for all rows.
//!
//! Its quadratic model in μ is exact and σ has a closed form, so no step needs checking.

use std::borrow::Cow;

use gamlss::Parameter;
use gamlss::family::Response;
use gamlss::fitter::Start;

use super::loss::{Gradient, Loss, Training};
use super::working_set::WorkingSet;
use crate::regression::least_squares;
use crate::regression::products::{inner, weighted};

pub(super) struct Squares<'a> {
    response: Response<'a>,
    training: Training<'a>,
    /// The prior weights with zeros for the held-out rows, unless all are 1.
    weights: Option<Cow<'a, [f64]>>,
    residuals: Vec<f64>,
    variance: f64,
}

impl<'a> Squares<'a> {
    /// `mu` has a value for each row, or one for all.
    pub(super) fn new(response: Response<'a>, training: Training<'a>, mu: &[f64]) -> Self {
        let weights = match (response.weights, training.held_out) {
            (Some(weights), _) => Some(training.of(weights)),
            (None, []) => None,
            (None, _) => Some(
                training
                    .of(&vec![1.0; response.y.len()])
                    .into_owned()
                    .into(),
            ),
        };
        let residuals: Vec<f64> = match mu {
            [mu] => response.y.iter().map(|y| y - mu).collect(),
            _ => response.y.iter().zip(mu).map(|(y, mu)| y - mu).collect(),
        };
        Self {
            response,
            training,
            variance: inner(weights.as_deref(), &residuals, &residuals) / training.mass,
            weights,
            residuals,
        }
    }
}

impl Loss for Squares<'_> {
    fn eta(&self) -> Vec<Vec<f64>> {
        least_squares::eta(self.response.y, &self.residuals, self.variance)
    }

    /// The refits of least squares need no start.
    fn start(&self) -> Start<'_> {
        Start::Cold
    }

    fn unit(&self, _: Parameter) -> Option<f64> {
        Some(self.variance.sqrt().recip()).filter(|unit| unit.is_normal())
    }

    fn gradient(&self, parameter: Parameter) -> Gradient<'_> {
        Gradient {
            scores: weighted(self.weights.as_deref(), &self.residuals),
            scale: self.unit(parameter).unwrap_or(0.0) / self.training.mass,
        }
    }

    fn cycle(&mut self, sets: &mut [WorkingSet<'_>], lambda: f64, negligible: f64) -> f64 {
        let (set, weights, mass) = (&mut sets[0], self.weights.as_deref(), self.training.mass);
        let Some(unit) = self.unit(Parameter::Mu) else {
            return 0.0;
        };
        if set.has_grown() {
            set.reweigh(weights, mass);
        }
        let step = set.solve(&self.gradient(Parameter::Mu), unit, lambda, negligible);
        if step.size <= negligible {
            return 0.0;
        }
        set.add_effect(&step, -1.0, &mut self.residuals);
        set.take(&step, 1.0);
        let variance = inner(weights, &self.residuals, &self.residuals) / mass;
        let change = (variance / std::mem::replace(&mut self.variance, variance)).ln();
        mass * (step.size + change * change / 2.0)
    }

    fn held_out_deviance(&self) -> f64 {
        let weight = |row: usize| self.response.weights.map_or(1.0, |weights| weights[row]);
        let square = |row| weight(row) * self.residuals[row].powi(2);
        let mass = self.training.held_out_total(weight);
        match least_squares::deviance(mass, self.training.held_out_total(square), self.variance) {
            deviance if deviance.is_finite() => deviance,
            _ => f64::INFINITY,
        }
    }
}
