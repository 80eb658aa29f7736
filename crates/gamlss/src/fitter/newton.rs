//! Damped Newton steps on the penalised deviance.

use std::borrow::Cow;
use std::mem::swap;

use numerics::simd::{axpy, sum};

use super::design::Design;
use super::layout::Bordered;
use super::penalty::Penalty;
use crate::family::{Detail, Evaluation, Likelihood, Parameter};

/// The damping that follows an undamped step's failure.
const FIRST_DAMPING: f64 = 1.0 / 64.0;
/// A damping outside this range is none at all, or allows no step.
const DAMPINGS: std::ops::Range<f64> = 1e-10..1e14;
/// A point at which no progress is made counts as an optimum if a scoring step promises less
/// deviance than this. It is R's tolerance.
const STATIONARY: f64 = 1e-3;
/// One step moves a predictor on a log or logit scale by at most this plus its own size, so that a
/// shape does not leap to where the likelihood is flat.
const LONGEST_MOVE: f64 = 3.0;
/// A step has kept its promise if it gains that to within this share.
const KEPT: f64 = 0.15;

/// What a step achieved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Moved,
    Converged,
    Stalled,
}

/// The current point of a search, with the derivatives there.
#[derive(Debug, Clone, Default)]
pub(super) struct Search {
    pub design: Design,
    /// For the centred columns of all parameters, end to end, and then for the random effects.
    pub coefficients: Vec<f64>,
    pub eta: Vec<Vec<f64>>,
    pub deviance: f64,
    pub evaluation: Evaluation,
    /// Of the log-likelihood, without penalties.
    pub gradient: Vec<f64>,
    /// The observed information, without penalties.
    pub curvature: Bordered,
    pub penalty: Penalty,
    /// Each row's curvature in σ that goes with the penalty's tilt, if there is one.
    pub stiffness: Vec<f64>,
    /// Memory for an evaluation near the current point.
    pub nearby: Evaluation,
    /// The parameters that stay where they are.
    pub held: Vec<Parameter>,
    /// Whether a step that keeps its promise leaves the curvature as it is.
    pub reuses_curvature: bool,
    /// Whether the curvature is that of an earlier point.
    is_curvature_old: bool,
    /// What damping adds to the curvature. It is computed only when needed.
    metric: Option<Bordered>,
    damping: f64,
    /// What each step so far has gained.
    gains: Vec<f64>,
    first_coefficients: Vec<f64>,
    trial_eta: Vec<Vec<f64>>,
    /// Whether `evaluation` is of a rejected trial instead of the current point.
    stale: bool,
}

/// A proposed change of the coefficients.
struct Step {
    change: Vec<f64>,
    /// The fall in the penalised deviance that the quadratic model predicts, to within a factor 2
    /// if the step is damped.
    promise: f64,
}

impl Search {
    /// Moves to the point nearest to `eta`, and tells whether everything is finite there.
    pub(super) fn begin(&mut self, likelihood: &Likelihood, eta: &[Vec<f64>]) -> bool {
        let design = &self.design;
        assert_eq!(eta.len(), design.blocks.len(), "one start a parameter");
        let blocks = design.blocks.iter().zip(eta);
        self.coefficients = blocks
            .flat_map(|(block, eta)| design.nearest(block, eta))
            .collect();
        self.coefficients.resize(design.size(), 0.0);
        self.first_coefficients.clone_from(&self.coefficients);
        self.penalty = Penalty::new(design);
        self.stiffness.clear();
        self.held.clear();
        self.damping = 0.0;
        self.gains.clear();

        predict(design, &self.coefficients, &mut self.eta);
        self.deviance = likelihood.evaluate(&self.eta, Detail::Curvature, &mut self.evaluation);
        let finite = self.differentiate(true) && self.deviance.is_finite();
        if !finite {
            self.deviance = f64::INFINITY;
        }
        finite
    }

    /// Takes one step, damped as little as will lower the penalised deviance.
    pub(super) fn step(&mut self, likelihood: &Likelihood, tolerance: f64) -> Progress {
        let mut step = self.solve(likelihood, 0.0);
        if step
            .as_ref()
            .is_some_and(|newton| newton.promise < tolerance)
        {
            return Progress::Converged;
        }
        if self.is_curvature_old {
            if step.is_some_and(|newton| self.attempt(likelihood, &newton).is_some()) {
                return Progress::Moved;
            }
            self.refresh(likelihood);
            self.differentiate(true);
            return self.step(likelihood, tolerance);
        }
        if self.is_creeping(tolerance) && self.is_stationary(likelihood) {
            return Progress::Converged;
        }
        if self.damping > 0.0 {
            // Near an optimum the undamped step is nearly always good, whatever came before.
            let near = step.filter(|newton| newton.promise <= 1.0);
            if near.is_some_and(|newton| self.attempt(likelihood, &newton).is_some()) {
                return Progress::Moved;
            }
            step = self.solve(likelihood, self.damping);
        }
        while self.damping < DAMPINGS.end {
            if let Some(step) = step {
                if let Some(gain) = self.attempt(likelihood, &step) {
                    self.adapt_damping(gain / step.promise);
                    return Progress::Moved;
                } else if step.promise < 1e-3 * tolerance {
                    break;
                }
            }
            self.damping = if self.damping > 0.0 {
                4.0 * self.damping
            } else {
                FIRST_DAMPING
            };
            step = self.solve(likelihood, self.damping);
        }
        self.damping = 0.0;
        self.refresh(likelihood);
        if self.is_stationary(likelihood) {
            Progress::Converged
        } else {
            Progress::Stalled
        }
    }

    pub(super) fn held_columns(&self) -> impl Iterator<Item = usize> {
        (self.held.iter()).flat_map(|k| self.design.blocks[k.index()].columns.clone())
    }

    /// What the last step gained, if there was one.
    pub(super) fn last_gain(&self) -> Option<f64> {
        self.gains.last().copied()
    }

    /// The fall in the penalised deviance that an undamped step promises, if there is such a step.
    pub(super) fn promise(&mut self, likelihood: &Likelihood) -> Option<f64> {
        Some(self.solve(likelihood, 0.0)?.promise)
    }

    /// The linear predictors at which the search began.
    pub(super) fn first_eta(&self) -> Vec<Vec<f64>> {
        let mut eta = Vec::new();
        predict(&self.design, &self.first_coefficients, &mut eta);
        eta
    }

    /// Ends the search, and frees the rows that its information does not need.
    pub(super) fn shrink(&mut self) {
        (self.eta, self.trial_eta, self.nearby) = Default::default();
        if self.evaluation.cusp_weight().is_none() {
            self.design.x = Default::default();
        }
    }

    /// Solves (curvature + penalty + damping·metric)·change = the penalised gradient, if that
    /// matrix is positive definite.
    fn solve(&mut self, likelihood: &Likelihood, damping: f64) -> Option<Step> {
        let mut system = self.curvature.clone();
        if damping > 0.0 {
            let metric = self.metric(likelihood);
            system.core.scaled_add(damping, &metric.core);
            axpy(damping, &metric.strips, &mut system.strips);
        }
        self.held_columns()
            .for_each(|j| system.core[[j, j]] = 1e100);
        let factor = self.design.layout.factor(system, &self.penalty, 0.0)?;
        let mut change = self.penalty.gradient(&self.gradient, &self.coefficients);
        let promise = factor.solve(&mut change);
        promise.is_finite().then_some(Step { change, promise })
    }

    /// XᵀWX within each parameter, where a row's weight is the larger of its working weight and the
    /// size of its curvature. A damping near 1 then outweighs any negative curvature, and nothing
    /// depends on the columns' scales.
    fn metric(&mut self, likelihood: &Likelihood) -> &Bordered {
        if self.metric.is_none() {
            self.refresh(likelihood);
        }
        self.metric.get_or_insert_with(|| {
            let (design, mut metric) = (&self.design, self.design.layout.zeros());
            for block in &design.blocks {
                let k = block.parameter;
                let both = self
                    .evaluation
                    .weight(k)
                    .iter()
                    .zip(self.evaluation.curvature(k, k));
                let mut weights: Vec<f64> = both
                    .map(|(weight, curvature)| weight.max(curvature.abs()))
                    .collect();
                if let (Parameter::Mu, Some(cusp)) = (k, self.evaluation.cusp_weight()) {
                    weights
                        .iter_mut()
                        .zip(cusp)
                        .for_each(|(weight, &cusp)| *weight = weight.max(cusp));
                }
                // The floor keeps the metric regular when some rows have stopped informing.
                let floor = 1e-9 * sum(&weights) / weights.len() as f64 + 1e-200;
                weights.iter_mut().for_each(|weight| *weight += floor);
                design
                    .layout
                    .fill(design, &weights, [block, block], &mut metric);
            }
            metric
        })
    }

    /// Takes `step` if it lowers the penalised deviance, and returns the gain.
    fn attempt(&mut self, likelihood: &Likelihood, step: &Step) -> Option<f64> {
        let moved = self.coefficients.iter().zip(&step.change);
        let trial: Vec<f64> = moved.map(|(value, change)| value + change).collect();
        predict(&self.design, &trial, &mut self.trial_eta);
        if self.leaps(likelihood) {
            return None;
        }
        self.stale = true;
        let deviance =
            likelihood.evaluate(&self.trial_eta, Detail::Curvature, &mut self.evaluation);
        let gain = self.deviance - deviance
            + (self.penalty.value(&self.coefficients) - self.penalty.value(&trial));
        if gain <= 1e-4 * step.promise {
            return None;
        }
        let is_kept = self.damping == 0.0 && (gain / step.promise - 1.0).abs() < KEPT;
        if !self.differentiate(!(self.reuses_curvature && is_kept)) {
            self.stale = true;
            self.refresh(likelihood);
            self.differentiate(true);
            return None;
        }
        (self.coefficients, self.deviance) = (trial, deviance);
        swap(&mut self.eta, &mut self.trial_eta);
        self.gains.push(gain);
        Some(gain)
    }

    /// Whether the trial moves some predictor further than [`LONGEST_MOVE`] allows. Rows that tell
    /// nothing of it do not count, since no damping holds a smooth back where there are only those.
    fn leaps(&self, likelihood: &Likelihood) -> bool {
        let too_far = |((now, next), weight): ((&f64, &f64), &f64)| {
            (*weight > 0.0) & ((next - now).abs() > LONGEST_MOVE + now.abs())
        };
        let leaps = |(k, block): (usize, _)| {
            let (now, next) = (&self.eta[k], &self.trial_eta[k]);
            let weights = if now.len() == 1 {
                &[1.0]
            } else {
                self.design.weights_of(block)
            };
            let rows = now.iter().zip(next).zip(weights);
            likelihood.links()[k].is_dimensionless()
                && rows.fold(false, |any, row| any | too_far(row))
        };
        self.design.blocks.iter().enumerate().any(leaps)
    }

    /// Sums the evaluation's rows into the gradient, and `anew` into the curvature, and tells whether
    /// they are finite.
    fn differentiate(&mut self, anew: bool) -> bool {
        self.gradient.resize(self.design.size(), 0.0);
        for block in &self.design.blocks {
            let score = self.evaluation.score(block.parameter);
            self.design
                .sum_by_coefficient(block, score, &mut self.gradient);
        }
        if anew {
            self.curvature = self.curvature_with(|k, l| self.evaluation.curvature(k, l).into());
        }
        (self.metric, self.stale, self.is_curvature_old) = (None, false, !anew);
        (sum(&self.gradient) + self.curvature.core.sum() + sum(&self.curvature.strips)).is_finite()
    }

    /// The observed information, if each pair of parameters has these curvatures in the `rows`.
    pub(super) fn curvature_with<'a>(
        &self,
        rows: impl Fn(Parameter, Parameter) -> Cow<'a, [f64]>,
    ) -> Bordered {
        let (design, mut curvature) = (&self.design, self.design.layout.zeros());
        for (k, block) in design.blocks.iter().enumerate() {
            for other in &design.blocks[..=k] {
                let pair = [other.parameter, block.parameter];
                let mut weights = rows(pair[0], pair[1]);
                if pair == [Parameter::Sigma; 2] && !self.stiffness.is_empty() {
                    axpy(1.0, &self.stiffness, weights.to_mut());
                }
                design
                    .layout
                    .fill(design, &weights, [other, block], &mut curvature);
            }
        }
        curvature
    }

    /// Brings the evaluation back to the current point.
    fn refresh(&mut self, likelihood: &Likelihood) {
        if std::mem::take(&mut self.stale) {
            likelihood.evaluate(&self.eta, Detail::Curvature, &mut self.evaluation);
        }
    }

    /// Damps less after a step that kept its promise, and more after one that fell well short.
    fn adapt_damping(&mut self, kept: f64) {
        self.damping *= match kept {
            0.75.. => 0.125,
            0.25.. => 1.0,
            _ => 2.0,
        };
        if self.damping < DAMPINGS.start {
            self.damping = 0.0;
        }
    }

    /// Whether the last steps gained next to nothing, and no more as they went. This ends the
    /// approach to an optimum at a parameter's limit, where Newton's test may never apply. Gains
    /// that are tiny but growing mean that the search is leaving such a limit.
    fn is_creeping(&self, tolerance: f64) -> bool {
        self.gains.last_chunk().is_some_and(|&[a, b, c, d]| {
            a + b + c + d < (300.0 * tolerance).min(10.0 * STATIONARY) && c + d <= a + b
        })
    }

    fn is_stationary(&mut self, likelihood: &Likelihood) -> bool {
        let step = [1.0, 4.0, 64.0]
            .into_iter()
            .find_map(|damping| self.solve(likelihood, damping));
        step.is_some_and(|step| step.promise < STATIONARY)
    }
}

fn predict(design: &Design, coefficients: &[f64], eta: &mut Vec<Vec<f64>>) {
    eta.resize(design.blocks.len(), Vec::new());
    for (block, eta) in design.blocks.iter().zip(eta) {
        design.predict(block, coefficients, eta);
    }
}
