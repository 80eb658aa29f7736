//! Choosing all penalties, each parameter's on its own working model.

use ndarray::Array2;
use numerics::dense::Cholesky;

use super::curve::Curve;
use super::design::Design;
use super::diagnosis::is_at_limit;
use super::layout::Layout;
use super::newton::Search;
use super::penalty::Penalty;
use super::variance::{self, Variance};
use super::working::WorkingModel;
use super::{Predictor, SmoothFit, Smoothing, spread};
use crate::family::{Likelihood, Parameter};

/// The penalties are settled when an update moves no term's df by more than this, or for a term
/// with many, by more than a tenth of this share of them.
const SETTLED: f64 = 1e-3;
/// The most rounds on one working model.
const MOST_ROUNDS: usize = 50;
/// In this many first updates the fit is still moving, so a λ that turns back is not oscillating.
const EARLY_UPDATES: usize = 5;

/// The penalised terms of all parameters.
#[derive(Debug, Clone, Default)]
pub(super) struct Smoother {
    pub parts: Vec<Part>,
    updates: usize,
}

/// Those of one parameter.
#[derive(Debug, Clone)]
pub(super) struct Part {
    pub parameter: Parameter,
    layout: Layout,
    pub terms: Terms,
    /// For each curve and then each variance.
    paces: Vec<Pace>,
    /// Whether the parameter is held or at its limit, so that none of its coefficients fits anything.
    pub is_idle: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Terms {
    pub curves: Vec<Curve>,
    pub variances: Vec<Variance>,
}

/// The part of a proposed change of ln λ that is made. It halves each time that λ turns back.
#[derive(Debug, Clone, Copy)]
struct Pace {
    share: f64,
    last_move: f64,
}

impl Smoother {
    pub(super) fn new(predictors: &[Predictor<'_>], design: &Design) -> Self {
        let mut parts = Vec::new();
        for (predictor, block) in predictors.iter().zip(&design.blocks) {
            let count = predictor.smooths.len() + predictor.random.len();
            if count == 0 {
                continue;
            }
            let first = block.columns.start;
            let curves = predictor.smooths.iter().enumerate().map(|(place, smooth)| {
                let mut bounds = design
                    .bounds
                    .iter()
                    .filter(|bound| bound.lies_in(&block.columns));
                Curve {
                    columns: first + smooth.columns.start..first + smooth.columns.end,
                    line: bounds
                        .find(|bound| bound.smooth == place)
                        .map(|of| of.columns[0]),
                    smoothing: smooth.smoothing,
                    fit: SmoothFit {
                        lambda: 0.0,
                        df: 0.0,
                    },
                }
            });
            let layout = Layout::new(&design.random, std::slice::from_ref(block));
            let variances = layout
                .seats
                .iter()
                .map(|&(t, _)| Variance::new(t, &design.random[t]));
            parts.push(Part {
                parameter: block.parameter,
                terms: Terms {
                    curves: curves.collect(),
                    variances: variances.collect(),
                },
                layout,
                paces: vec![
                    Pace {
                        share: 1.0,
                        last_move: 0.0
                    };
                    count
                ],
                is_idle: false,
            });
        }
        Self { parts, updates: 0 }
    }

    /// Chooses every penalty anew at the search's point, and tells whether they have settled.
    pub(super) fn update(&mut self, search: &mut Search, likelihood: &Likelihood) -> bool {
        self.updates += 1;
        let update = |part: &mut Part| part.update(search, likelihood, self.updates);
        self.parts
            .iter_mut()
            .map(update)
            .fold(true, |all, own| all & own)
    }
}

impl Part {
    fn update(&mut self, search: &mut Search, likelihood: &Likelihood, updates: usize) -> bool {
        let block = &search.design.blocks[self.parameter.index()];
        let model = WorkingModel::new(search, block, &self.layout, likelihood);
        let is_idle = search.held.contains(&self.parameter)
            || is_at_limit(search, likelihood, self.parameter);
        let was_idle = std::mem::replace(&mut self.is_idle, is_idle);
        let (terms, penalty) = (&mut self.terms, &mut search.penalty);
        if updates == 1 || was_idle && !self.is_idle {
            terms
                .curves
                .iter_mut()
                .for_each(|curve| curve.begin(&model));
            for variance in &terms.variances {
                let (term, weights) = (variance.term, search.evaluation.weight(self.parameter));
                penalty.precisions[term] =
                    variance.first_precision(&search.design.random[term], weights);
            }
        }
        for bound in penalty
            .bounds
            .iter_mut()
            .filter(|bound| bound.lies_in(&block.columns))
        {
            bound.weigh(model.information_about(bound.columns[0]));
        }

        let (dfs, sizes) = (terms.dfs(), terms.sizes(penalty));
        if self.is_idle {
            terms.rest(penalty);
        } else {
            // A constraint makes the df jump, so that rounds may cycle until the pace ends it.
            let may_cycle =
                updates > EARLY_UPDATES && terms.curves.iter().any(|of| of.line.is_some());
            terms.choose(&model, penalty, if may_cycle { 2 } else { MOST_ROUNDS });
        }
        if updates > EARLY_UPDATES && !self.is_idle && !was_idle {
            let moves = (self.paces.iter_mut().zip(terms.sizes(penalty)).zip(sizes))
                .map(|((pace, now), before)| pace.retreat((now / before).ln()));
            let retreats: Vec<f64> = moves.collect();
            if retreats.iter().any(|&factor| factor != 1.0) {
                terms.scale(&retreats, penalty);
                terms.choose(&model, penalty, 0);
            }
        }
        if self.parameter == Parameter::Mu
            && likelihood.links().len() > 1
            && !terms.variances.is_empty()
        {
            let curves = terms.curves.iter().map(|curve| curve.fit.df);
            spread::correct(
                search,
                likelihood,
                &terms.variances,
                model.unpenalised + curves.sum::<f64>(),
            );
        }
        largest_change(&dfs, &terms.dfs()) < SETTLED
    }

    /// For each random term, how much higher the working model's restricted deviance is without it.
    pub(super) fn likelihood_ratios(&self, search: &Search, likelihood: &Likelihood) -> Vec<f64> {
        let block = &search.design.blocks[self.parameter.index()];
        let model = WorkingModel::new(search, block, &self.layout, likelihood);
        let weights = search.evaluation.weight(self.parameter);
        let deviance = |without: Option<usize>| {
            let (mut terms, mut penalty) = (self.terms.clone(), search.penalty.clone());
            if let Some(variance) = without.map(|place| &mut terms.variances[place]) {
                variance.is_estimated = false;
                penalty.precisions[variance.term] =
                    variance::absent(&search.design.random[variance.term], weights);
            }
            terms.choose(&model, &mut penalty, MOST_ROUNDS);
            Some(
                model.restricted_deviance(&model.solve(&mut penalty)?)
                    - terms.log_determinant(&penalty)?,
            )
        };
        let whole = deviance(None);
        let ratio = |place: usize| Some((deviance(Some(place))? - whole?).max(0.0));
        (0..self.terms.variances.len())
            .map(|place| ratio(place).unwrap_or(0.0))
            .collect()
    }
}

impl Terms {
    fn dfs(&self) -> Vec<f64> {
        let curves = self.curves.iter().map(|curve| curve.fit.df);
        curves
            .chain(self.variances.iter().map(|of| of.df))
            .collect()
    }

    /// Each term's λ, or a measure of its precision.
    fn sizes(&self, penalty: &Penalty) -> Vec<f64> {
        let size = |of: &Variance| {
            variance::symmetric_inverse(&penalty.precisions[of.term])
                .diag()
                .sum()
                .recip()
        };
        let curves = self.curves.iter().map(|curve| curve.fit.lambda);
        curves.chain(self.variances.iter().map(size)).collect()
    }

    fn scale(&mut self, factors: &[f64], penalty: &mut Penalty) {
        let (of_curves, of_variances) = factors.split_at(self.curves.len());
        (self.curves.iter_mut().zip(of_curves)).for_each(|(curve, by)| curve.fit.lambda *= by);
        (self.variances.iter().zip(of_variances))
            .for_each(|(of, &by)| penalty.precisions[of.term] *= by);
    }

    /// Removes every term: without information, any penalty of ordinary size does.
    fn rest(&mut self, penalty: &mut Penalty) {
        for curve in &mut self.curves {
            curve.fit = SmoothFit {
                lambda: curve.fit.lambda.max(1e3),
                df: 0.0,
            };
            penalty.ridge[curve.columns.clone()].fill(curve.fit.lambda);
        }
        for variance in self.variances.iter_mut().filter(|of| of.is_estimated) {
            penalty.precisions[variance.term] = Array2::eye(variance.covariance.nrows()) * 1e3;
            variance.covariance.fill(0.0);
            variance.df = 0.0;
        }
    }

    /// Iterates the penalties towards their fixed point. Leaves them in `penalty`, and their df in
    /// the terms.
    fn choose(&mut self, model: &WorkingModel, penalty: &mut Penalty, rounds: usize) {
        let precisions = penalty.precisions.clone();
        for round in 0..=rounds {
            for curve in &self.curves {
                penalty.ridge[curve.columns.clone()].fill(curve.fit.lambda);
            }
            let Some(solved) = model.solve(penalty) else {
                return;
            };
            let before = self.dfs();
            (self.curves.iter_mut()).for_each(|curve| curve.fit.df = curve.df(model, &solved));
            for (variance, blocks) in self.variances.iter_mut().zip(&solved.blocks) {
                variance.measure(&penalty.precisions[variance.term], blocks);
            }
            let dfs = self.dfs();
            if round == rounds || round > 0 && largest_change(&before, &dfs) < 0.3 * SETTLED {
                // Many effects magnify a change too small to matter into one that delays the end.
                if round == 1 {
                    penalty.precisions = precisions;
                }
                return;
            }

            let residual =
                model.residual_variance(&solved, model.unpenalised + dfs.iter().sum::<f64>());
            // As in R, the df that a monotone smooth is given are those before its constraint.
            let is_sized =
                |curve: &Curve| curve.line.is_some() && matches!(curve.smoothing, Smoothing::Df(_));
            let unbound = || {
                model.solve(&mut Penalty {
                    bounds: Vec::new(),
                    ..penalty.clone()
                })
            };
            let unbound = self.curves.iter().any(is_sized).then(unbound).flatten();
            for curve in &mut self.curves {
                let own = unbound.as_ref().filter(|_| is_sized(curve));
                curve.advance(model, own.unwrap_or(&solved), residual);
            }
            let variances = self.variances.iter_mut().zip(&solved.blocks);
            for (variance, blocks) in variances.filter(|(variance, _)| variance.is_estimated) {
                let effects = &solved.coefficients[penalty.effects[variance.term].clone()];
                variance.advance(
                    &mut penalty.precisions[variance.term],
                    effects,
                    blocks,
                    residual,
                );
            }
        }
    }

    fn log_determinant(&self, penalty: &Penalty) -> Option<f64> {
        let curves =
            (self.curves.iter()).map(|of| Some(of.columns.len() as f64 * of.fit.lambda.ln()));
        let variances = self.variances.iter().map(|of| {
            let factor = Cholesky::new(penalty.precisions[of.term].view()).ok()?;
            Some(of.level_dfs.len() as f64 * factor.log_determinant())
        });
        curves.chain(variances).sum()
    }
}

impl Pace {
    /// The factor that takes back the part of a `change` of ln λ that is not to be made.
    fn retreat(&mut self, change: f64) -> f64 {
        self.share = if change * self.last_move < 0.0 {
            0.5 * self.share
        } else {
            (1.2 * self.share).min(1.0)
        };
        self.last_move = change;
        ((self.share - 1.0) * change).exp()
    }
}

fn largest_change(before: &[f64], now: &[f64]) -> f64 {
    let change = |(before, now): (&f64, &f64)| (now - before).abs() / (now / 10.0).max(1.0);
    before.iter().zip(now).map(change).fold(0.0, f64::max)
}
