//! Maximum (penalised) likelihood on numbers alone: a [`Likelihood`] and columns for each
//! parameter.
//!
//! All parameters move together, by Newton steps on the exact observed information, damped where
//! that is indefinite or a step fails (Levenberg 1944; Marquardt 1963).

mod columns;
mod curve;
mod design;
mod diagnosis;
mod factor;
mod fill;
mod information;
mod layout;
mod monotone;
mod newton;
mod outcome;
mod pace;
mod penalty;
mod products;
mod quadrature;
mod random;
mod smoothing;
mod spread;
mod terms;
#[cfg(test)]
mod tests;
mod unknown_covariance;
mod variance;
mod working;

use std::ops::Range;

pub(crate) use design::independent;
use diagnosis::{at_limits, diagnose};
pub(crate) use information::RandomUncertainty;
pub use monotone::Monotone;
use newton::{Progress, Search};
use numerics::Threads;
pub use outcome::{Failure, Fit, ParameterFit, RandomFit, SmoothFit};
pub use random::Random;
use smoothing::Smoother;

use crate::basis::Column;
use crate::family::{Evaluation, Likelihood};

/// Once a step gains less deviance than this, μ and σ are near enough for the shapes to move.
const NEAR_GAIN: f64 = 1.0;
/// A search that has taken this many steps may be collapsing, which no later step undoes.
const SLOW: usize = 8;
/// From this many columns, the curvature costs more than the rest of a step.
const WIDE: usize = 24;

/// One parameter's linear predictor: its offset plus a combination of its columns.
///
/// Every column has one finite value for each row. Put the intercept first, if there is one: the
/// other columns are then centred, so that their origins do not matter.
#[derive(Debug, Clone)]
pub struct Predictor<'a, Column = &'a [f64]> {
    /// A column that depends linearly on those before it is aliased, as in R.
    pub columns: Vec<Column>,
    /// A part with coefficient 1.
    pub offset: Option<&'a [f64]>,
    /// Disjoint ranges of the columns that carry a penalty.
    pub smooths: Vec<Smooth>,
    /// The smooths that may not turn back.
    pub monotone: Vec<Monotone>,
    /// Effects that differ by level. They are not among the columns.
    pub random: Vec<Random<'a>>,
}

/// A predictor whose wide terms may be in pieces.
pub(crate) type Compact<'a> = Predictor<'a, Column<'a>>;

impl Default for Predictor<'_> {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl<'a> Predictor<'a> {
    /// A predictor of these columns alone.
    pub fn new(columns: Vec<&'a [f64]>) -> Self {
        Self {
            columns,
            offset: None,
            smooths: Vec::new(),
            monotone: Vec::new(),
            random: Vec::new(),
        }
    }

    /// The same, with other columns.
    pub(crate) fn with(self, columns: Vec<Column<'a>>) -> Compact<'a> {
        Predictor {
            columns,
            offset: self.offset,
            smooths: self.smooths,
            monotone: self.monotone,
            random: self.random,
        }
    }
}

impl Compact<'_> {
    /// Whether column `j` belongs to a smooth's curve.
    pub(crate) fn penalises(&self, j: usize) -> bool {
        self.smooths.iter().any(|of| of.columns.contains(&j))
    }

    /// Whether it has a smooth or a random term.
    pub(crate) fn is_penalised(&self) -> bool {
        !(self.smooths.is_empty() && self.random.is_empty())
    }
}

/// Columns whose coefficients b add λ·Σb² to the deviance that is minimised.
#[derive(Debug, Clone, PartialEq)]
pub struct Smooth {
    /// Positions in [`Predictor::columns`]. A smooth's unpenalised part is not among them.
    pub columns: Range<usize>,
    /// How λ is chosen.
    pub smoothing: Smoothing,
}

/// How the λ of a [`Smooth`] is chosen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Smoothing {
    /// By local maximum likelihood, as R's `pb` does by default.
    Estimated,
    /// The same, starting from an earlier fit's λ.
    EstimatedFrom(f64),
    /// So that the penalised columns have these effective degrees of freedom.
    Df(f64),
    /// It is given.
    Lambda(f64),
}

/// Where the search begins.
#[derive(Debug, Clone, Copy)]
pub enum Start<'a> {
    /// From the response alone.
    Cold,
    /// As near as the columns allow to these linear predictors, such as [`Fit::linear_predictors`]
    /// of a model with other terms on the same rows. If that fails, the fit starts again cold, unless
    /// it has shown that the likelihood has no maximum.
    Warm(&'a [Vec<f64>]),
}

/// The settings of a fit, and memory that is reused from one fit to the next.
///
/// After a fit it holds that fit's state, from which [`Self::evaluation`], [`Self::information`]
/// and [`Self::covariance`] are read.
#[derive(Debug, Clone)]
pub struct Fitter {
    /// A fit has converged when a Newton step would gain less deviance than this (10⁻⁷).
    pub tolerance: f64,
    /// The most steps in one search (300).
    pub most_iterations: usize,
    /// Whether a fit with many rows may use several threads (it may not).
    pub threads: Threads,
    /// Whether a wide fit may keep its curvature for as long as that predicts its steps (it may not).
    /// That is quicker, but [`Self::information`] and [`Self::covariance`] are then rough.
    pub reuses_curvature: bool,
    /// Whether ν and τ keep their starting values to the end, in a fit with penalties.
    pub(crate) keeps_shapes: bool,
    /// Whether μ's random effects are integrated out, by [`quadrature`] or for the sake of the [`spread`].
    pub(crate) integrates: bool,
    search: Search,
    smoother: Smoother,
}

impl Default for Fitter {
    fn default() -> Self {
        Self {
            tolerance: 1e-7,
            most_iterations: 300,
            threads: Threads::One,
            reuses_curvature: false,
            keeps_shapes: false,
            integrates: true,
            search: Search::default(),
            smoother: Smoother::default(),
        }
    }
}

impl Fitter {
    /// Fits one predictor for each of the family's parameters. See [`Fit::failure`] before using
    /// the result.
    ///
    /// # Panics
    /// If the predictors are not as many as the parameters, or a column's length is not the number
    /// of rows.
    pub fn fit(
        &mut self,
        likelihood: &Likelihood,
        predictors: &[Predictor<'_>],
        start: Start<'_>,
    ) -> Fit {
        self.fit_until(likelihood, predictors, start, &|| false)
    }

    /// Like [`Self::fit`], but asks `cancelled` before each step whether to give up.
    pub fn fit_until(
        &mut self,
        likelihood: &Likelihood,
        predictors: &[Predictor<'_>],
        start: Start<'_>,
        cancelled: &dyn Fn() -> bool,
    ) -> Fit {
        let compact = predictors.iter().map(|predictor| {
            let columns = predictor.columns.iter().map(|&x| Column::Dense(x.into()));
            predictor.clone().with(columns.collect())
        });
        self.fit_compact(likelihood, &Vec::from_iter(compact), start, cancelled)
    }

    pub(crate) fn fit_compact(
        &mut self,
        likelihood: &Likelihood,
        predictors: &[Compact<'_>],
        start: Start<'_>,
        cancelled: &dyn Fn() -> bool,
    ) -> Fit {
        assert_eq!(
            predictors.len(),
            likelihood.links().len(),
            "one predictor a parameter"
        );
        self.search.design.threads = self.threads;
        self.search.evaluation.set_threads(self.threads);
        self.search.design.prepare(predictors, likelihood);
        self.search.reuses_curvature = self.reuses_curvature
            && self.search.design.width() >= WIDE
            && !predictors.iter().any(Compact::is_penalised);
        if let Start::Warm(eta) = start {
            let began = self.begin_warm(likelihood, eta);
            let fit = self.minimise(likelihood, predictors, began, cancelled);
            // A shape that stays at its limit though the deviance curves away from it is stranded.
            let search = &mut self.search;
            let mut is_stranded = || {
                !at_limits(search, likelihood).is_empty() && search.promise(likelihood).is_none()
            };
            let is_final = matches!(fit.failure, Some(Failure::Cancelled | Failure::Collapsed));
            if is_final || (fit.converged() && !is_stranded()) {
                return fit;
            }
        }
        let began = self.begin_cold(likelihood);
        // The start's residuals ignore the penalties. Shapes that were free from the first would
        // read the gap as heavy tails or skew, and lead the search to a poor optimum.
        if predictors.iter().any(Compact::is_penalised) {
            self.search.held = likelihood.family().shapes();
        }
        self.minimise(likelihood, predictors, began, cancelled)
    }

    /// Rao's score statistic for `predictors`, at the linear predictors `eta` of a smaller model.
    pub(crate) fn score_statistic(
        likelihood: &Likelihood,
        predictors: &[Compact<'_>],
        eta: &[Vec<f64>],
    ) -> Option<f64> {
        let mut search = Search::default();
        search.design.prepare(predictors, likelihood);
        search.begin(likelihood, eta).then_some(())?;
        Smoother::new(predictors, &search.design, false).update(&mut search, likelihood);
        search.promise(likelihood)
    }

    /// Each row's log-density and its derivatives, at the last fit and in full
    /// [`Detail`](crate::family::Detail). A coefficient's score in a row is its column times its
    /// parameter's score.
    pub fn evaluation(&self) -> &Evaluation {
        &self.search.evaluation
    }

    /// The rows that the last fit has fitted exactly, if it [collapsed](Failure::Collapsed).
    pub(crate) fn collapsed_rows(&self, likelihood: &Likelihood) -> Vec<usize> {
        diagnosis::collapsed_rows(&self.search, likelihood, true)
    }

    /// Frees the memory that only another fit would use. What is known of the last one remains.
    pub fn shrink(&mut self) {
        self.search.shrink();
        self.smoother = Smoother::default();
    }

    /// Begins at `eta`. A shape at its limit is drawn back to where its slope is more than rounding
    /// error, or a chain of warm fits would carry it beyond return.
    fn begin_warm(&mut self, likelihood: &Likelihood, eta: &[Vec<f64>]) -> bool {
        const FURTHEST: f64 = 20.0;
        if !self.search.begin(likelihood, eta) {
            return false;
        }
        let mut too_far = at_limits(&self.search, likelihood);
        too_far.retain(|k| eta[k.index()].iter().any(|value| value.abs() > FURTHEST));
        if too_far.is_empty() {
            return true;
        }
        let mut eta = eta.to_vec();
        for k in too_far {
            eta[k.index()]
                .iter_mut()
                .for_each(|value| *value = value.clamp(-FURTHEST, FURTHEST));
        }
        self.search.begin(likelihood, &eta)
    }

    /// Begins at a least-squares fit for μ or, if that leaves μ's range, at a constant.
    fn begin_cold(&mut self, likelihood: &Likelihood) -> bool {
        let design = &self.search.design;
        let regressed = likelihood.start(|target| design.nearest_location(target));
        self.search.begin(likelihood, &regressed)
            || self.search.begin(likelihood, &likelihood.constant_start())
    }

    /// Alternates between choosing the penalties and stepping, until neither changes anything.
    fn minimise(
        &mut self,
        likelihood: &Likelihood,
        predictors: &[Compact<'_>],
        began: bool,
        cancelled: &dyn Fn() -> bool,
    ) -> Fit {
        let search = &mut self.search;
        let mut smoother = Smoother::new(predictors, &search.design, self.integrates);
        let mut iterations = 0;
        let failure = loop {
            if !began {
                break Some(Failure::NoStart);
            } else if cancelled() {
                break Some(Failure::Cancelled);
            } else if iterations >= SLOW && diagnose(search, likelihood, None).is_some() {
                break Some(Failure::Collapsed);
            }
            let settled = smoother.update(search, likelihood);
            match search.step(likelihood, self.tolerance) {
                progress if !(search.held.is_empty() || self.keeps_shapes) => {
                    let is_far = search.last_gain().is_some_and(|gain| gain > NEAR_GAIN);
                    iterations += 1;
                    if progress != Progress::Moved
                        || !is_far
                        || iterations >= self.most_iterations / 10
                    {
                        search.held.clear();
                    }
                }
                Progress::Converged if settled => break diagnose(search, likelihood, None),
                Progress::Stalled if settled => {
                    break diagnose(search, likelihood, Some(Failure::Stalled));
                }
                _ if iterations == self.most_iterations => {
                    break diagnose(search, likelihood, Some(Failure::TooSlow(iterations)));
                }
                _ => iterations += 1,
            }
        };
        self.smoother = smoother;
        Fit::new(search, &self.smoother, iterations, failure)
    }
}
