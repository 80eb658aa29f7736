//! The loss of any family, lowered by Fisher scoring on one parameter at a time.

use gamlss::Parameter;
use gamlss::family::{Detail, Evaluation, Likelihood};
use gamlss::fitter::Start;
use numerics::simd::{sum, vectorized};
use resample::Failure;

use super::loss::{Gradient, Loss, Training};
use super::working_set::{Step, WorkingSet};

const MOST_HALVINGS: i32 = 20;

/// A step moves a predictor on a log or logit scale by no more than this, so that a shape does not
/// leap to where the likelihood is flat.
const LONGEST_MOVE: f64 = 3.0;

/// A curvature is kept until the rows' shares of the weight have moved by this much in all. It
/// only guides the steps, so the solution does not depend on it.
const STALE: f64 = 0.05;

pub(super) struct Scoring<'a> {
    likelihood: &'a Likelihood,
    training: Training<'a>,
    eta: Vec<Vec<f64>>,
    deviance: f64,
    evaluation: Evaluation,
    /// For each parameter, the rows' shares of the weight in its set's curvature.
    shares: [Vec<f64>; 4],
}

impl<'a> Scoring<'a> {
    pub(super) fn new(
        likelihood: &'a Likelihood,
        training: Training<'a>,
        eta: &[Vec<f64>],
    ) -> Result<Self, Failure> {
        let mut loss = Self {
            likelihood,
            training,
            eta: eta.to_vec(),
            deviance: 0.0,
            evaluation: Evaluation::default(),
            shares: Default::default(),
        };
        loss.evaluate();
        if !loss.deviance.is_finite() {
            let cause = "the likelihood is not finite at the start of the penalised path";
            return Err(Failure::Fit(cause.to_owned()));
        }
        Ok(loss)
    }

    /// Takes a scoring step for one parameter, and returns its size in units of deviance.
    fn improve(&mut self, set: &mut WorkingSet<'_>, lambda: f64, negligible: f64) -> f64 {
        let parameter = set.basis.parameter;
        let Some(unit) = self.unit(parameter) else {
            return 0.0;
        };
        self.reweigh(set);
        let step = set.solve(&self.gradient(parameter), unit, lambda, negligible);
        if step.size <= negligible {
            return 0.0;
        }
        let share = self.search_along(set, &step, unit, lambda);
        set.take(&step, share);
        share * share * self.training.mass * step.size
    }

    /// Brings the curvature of `set` near enough to that of the working weights.
    fn reweigh(&mut self, set: &mut WorkingSet<'_>) {
        if set.is_level() && !set.has_grown() {
            return;
        }
        let parameter = set.basis.parameter;
        let weights = self.training.of(self.evaluation.weight(parameter));
        let (shares, scale) = (&mut self.shares[parameter.index()], sum(&weights).recip());
        let drift = || {
            let pairs = shares.iter().zip(&*weights);
            let moves: Vec<f64> = pairs.map(|(old, new)| (scale * new - old).abs()).collect();
            sum(&moves)
        };
        if set.has_grown() || drift() >= STALE {
            *shares = weights.iter().map(|weight| scale * weight).collect();
            set.reweigh(Some(shares), 1.0);
        }
    }

    /// Halves `step` until it lowers the objective, moves there, and returns the share taken.
    fn search_along(&mut self, set: &WorkingSet<'_>, step: &Step, unit: f64, lambda: f64) -> f64 {
        let (at, mass) = (set.basis.parameter.index(), self.training.mass);
        let effect = set.effect(step, self.likelihood.rows());
        let longest = match self.likelihood.links()[at].is_dimensionless() {
            true => LONGEST_MOVE / largest_size(&effect).max(LONGEST_MOVE),
            false => 1.0,
        };
        let penalty = |share| 2.0 * mass * set.penalty_after(step, share, unit, lambda);
        let rounding = 1e-13 * (self.deviance.abs() + mass);
        let to_beat = self.deviance + penalty(0.0);
        let start = std::mem::take(&mut self.eta[at]);
        for share in (0..MOST_HALVINGS).map(|halvings| longest * 0.5f64.powi(halvings)) {
            self.eta[at] = shifted(&start, share, &effect);
            self.evaluate();
            // A step that gains far less than it promised has overshot, and would swing back.
            let promised = share * mass * step.size;
            if self.deviance + penalty(share) <= to_beat - 0.25 * promised + rounding {
                return share;
            }
        }
        self.eta[at] = start;
        self.evaluate();
        0.0
    }

    fn evaluate(&mut self) {
        (self.likelihood).evaluate(&self.eta, Detail::Working, &mut self.evaluation);
        self.deviance = deviance(sum(&self.training.of(self.evaluation.log_density())));
    }
}

impl Loss for Scoring<'_> {
    fn eta(&self) -> Vec<Vec<f64>> {
        self.eta.clone()
    }

    fn start(&self) -> Start<'_> {
        Start::Warm(&self.eta)
    }

    fn unit(&self, parameter: Parameter) -> Option<f64> {
        let information = sum(&self.training.of(self.evaluation.weight(parameter)));
        Some((information / self.training.mass).sqrt()).filter(|unit| unit.is_normal())
    }

    fn gradient(&self, parameter: Parameter) -> Gradient<'_> {
        let scale = |unit: f64| 1.0 / (self.training.mass * unit);
        Gradient {
            scores: self.training.of(self.evaluation.score(parameter)),
            scale: self.unit(parameter).map_or(0.0, scale),
        }
    }

    fn cycle(&mut self, sets: &mut [WorkingSet<'_>], lambda: f64, negligible: f64) -> f64 {
        let improve = |set| self.improve(set, lambda, negligible);
        sets.iter_mut().map(improve).sum()
    }

    fn held_out_deviance(&self) -> f64 {
        let log_density = self.evaluation.log_density();
        deviance(self.training.held_out_total(|row| log_density[row]))
    }
}

fn deviance(log_likelihood: f64) -> f64 {
    match log_likelihood.is_finite() {
        true => -2.0 * log_likelihood,
        false => f64::INFINITY,
    }
}

/// The largest |value|. Sizes are in the order of their bits, and a maximum of integers vectorises.
fn largest_size(values: &[f64]) -> f64 {
    f64::from_bits(vectorized(
        #[inline(always)]
        || values.iter().fold(0, |most, x| x.abs().to_bits().max(most)),
    ))
}

/// `eta` + `share`·`effect`, where each has a value for every row or one for all.
fn shifted(eta: &[f64], share: f64, effect: &[f64]) -> Vec<f64> {
    match (eta, effect) {
        (_, &[by]) => eta.iter().map(|at| at + share * by).collect(),
        (&[at], _) => effect.iter().map(|by| at + share * by).collect(),
        _ => (eta.iter().zip(effect).map(|(at, by)| at + share * by)).collect(),
    }
}
