//! Choosing all penalties, each parameter's on its own working model.

use super::curve::Curve;
use super::design::Design;
use super::diagnosis::is_at_limit;
use super::layout::Layout;
use super::newton::{Progress, Search};
use super::pace::Pace;
use super::penalty::Penalty;
use super::quadrature;
use super::terms::{SETTLED, Terms, largest_change};
use super::variance::{self, Variance};
use super::working::WorkingModel;
use super::{Compact, SmoothFit};
use crate::family::{Likelihood, Parameter};

/// The most rounds on one working model.
const MOST_ROUNDS: usize = 50;
/// In this many first updates the fit is still moving, so a λ that turns back is not oscillating.
const EARLY_UPDATES: usize = 5;
/// An integral holds only near the variances at which it was taken, so an update multiplies their
/// precisions by no less and no more than these.
const NEAR: [f64; 2] = [0.5, 4.0];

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
    /// Whether it is μ, and its effects' posteriors are not normal.
    pub is_skewed: bool,
    may_integrate: bool,
    /// The points of quadrature along each axis. There are none until it has been used.
    points: Vec<usize>,
}

impl Smoother {
    pub(super) fn new(predictors: &[Compact<'_>], design: &Design, may_integrate: bool) -> Self {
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
                paces: vec![Pace::FULL; count],
                is_idle: false,
                is_skewed: false,
                may_integrate,
                points: Vec::new(),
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
        let is_late = updates > EARLY_UPDATES;
        if updates == 1 || was_idle && !is_idle {
            self.terms.begin(search, &model, self.parameter);
        }
        let bounds = search.penalty.bounds.iter_mut();
        for bound in bounds.filter(|bound| bound.lies_in(&self.layout.dense)) {
            bound.weigh(model.information_about(bound.columns[0]));
        }

        // μ's effects are integrated out: exactly where their posteriors are skewed, once that can
        // be done, and otherwise as if they were normal.
        let variances = &self.terms.variances;
        let has_effects = self.parameter == Parameter::Mu && !variances.is_empty();
        self.is_skewed = has_effects
            && model.known_variance.is_some()
            && variances.iter().all(|of| of.is_estimated);
        let is_skewed = self.is_skewed && self.may_integrate;
        let integral =
            is_skewed.then(|| quadrature::integrate(search, &model, likelihood, &mut self.points));
        let is_current = !matches!(integral, Some(None));
        let terms = &mut self.terms;
        if let Some(integral @ Some(_)) = integral {
            terms.tilt(search, &model, likelihood, integral);
        }

        let penalty = &mut search.penalty;
        let (dfs, sizes) = (terms.dfs(), terms.sizes(penalty));
        let precisions = penalty.precisions.clone();
        if is_idle {
            terms.rest(penalty);
        } else {
            // A constraint makes the df jump, so that rounds may cycle until the pace ends it.
            let may_cycle = is_late && terms.curves.iter().any(|of| of.line.is_some());
            terms.choose(&model, penalty, if may_cycle { 2 } else { MOST_ROUNDS });
        }

        let is_paced = is_late && !is_idle && !was_idle;
        let moves = self.paces.iter_mut().zip(terms.sizes(penalty)).zip(&sizes);
        let shares = Vec::from_iter(moves.enumerate().map(|(place, ((pace, now), before))| {
            let change = (now / before).ln();
            let share = if is_paced { pace.of(change) } else { 1.0 };
            match is_skewed && place >= terms.curves.len() {
                true => share.min(change.clamp(NEAR[0].ln(), NEAR[1].ln()) / change),
                false => share,
            }
        }));
        if shares.iter().any(|&share| share < 1.0) {
            terms.retreat(&shares, &sizes, &precisions, penalty);
            terms.choose(&model, penalty, 0);
        }
        if has_effects && self.may_integrate && self.points.is_empty() {
            terms.tilt(search, &model, likelihood, None);
        }
        is_current && largest_change(&dfs, &terms.dfs()) < SETTLED
    }

    /// For each random term, how much higher the working model's restricted deviance is without it.
    pub(super) fn likelihood_ratios(&self, search: &Search, likelihood: &Likelihood) -> Vec<f64> {
        let ratio = |place: usize| match self.is_skewed {
            // Levels that their effects fit perfectly have no weight left in the fit's own working
            // model, so its ratio would fall as the variance grows.
            true => {
                let without = self.refit_without(place, search, likelihood);
                self.likelihood_ratio(place, &without, &search.penalty, likelihood)
            }
            false => self.likelihood_ratio(place, search, &search.penalty, likelihood),
        };
        let places = 0..self.terms.variances.len();
        places.map(|place| ratio(place).unwrap_or(0.0)).collect()
    }

    /// A precision that leaves the random term at `place` no effect.
    fn absent(&self, place: usize, search: &Search) -> ndarray::Array2<f64> {
        let term = &search.design.random[self.terms.variances[place].term];
        variance::absent(term, search.evaluation.weight(self.parameter))
    }

    /// The optimum without the random term at `place`, under the other penalties as they are.
    fn refit_without(&self, place: usize, search: &Search, likelihood: &Likelihood) -> Search {
        let mut without = search.clone();
        without.penalty.tilt.clear();
        without.penalty.precisions[self.terms.variances[place].term] = self.absent(place, search);
        (0..MOST_ROUNDS).any(|_| without.step(likelihood, SETTLED) != Progress::Moved);
        without
    }

    /// The ratio on the working model at `search`, whose penalties are chosen anew from `first`.
    fn likelihood_ratio(
        &self,
        place: usize,
        search: &Search,
        first: &Penalty,
        likelihood: &Likelihood,
    ) -> Option<f64> {
        let block = &search.design.blocks[self.parameter.index()];
        let mut model = WorkingModel::new(search, block, &self.layout, likelihood);
        if self.parameter != Parameter::Mu {
            model.trust_no_more_than(likelihood, self.terms.dfs().iter().sum());
        }
        let deviance = |is_absent: bool| {
            let (mut terms, mut penalty) = (self.terms.clone(), search.penalty.clone());
            penalty.precisions.clone_from(&first.precisions);
            terms.variances.iter_mut().for_each(|of| of.excess = 0.0);
            if is_absent {
                terms.variances[place].is_estimated = false;
                penalty.precisions[terms.variances[place].term] = self.absent(place, search);
            }
            terms.choose(&model, &mut penalty, MOST_ROUNDS);
            let solved = model.solve(&mut penalty)?;
            Some(model.restricted_deviance(&solved) - terms.log_determinant(&penalty)?)
        };
        Some((deviance(true)? - deviance(false)?).max(0.0))
    }
}
