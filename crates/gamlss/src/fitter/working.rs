//! One parameter's working model: the weighted least-squares problem that approximates the
//! likelihood at the current point.

use ndarray::Array2;
use numerics::simd::{dot, sum};

use super::design::{Block, Role};
use super::factor::Factor;
use super::layout::{Bordered, Layout};
use super::newton::Search;
use super::penalty::Penalty;
use crate::family::{Likelihood, Parameter};

/// A trace of ridge on every column covers rows that have stopped informing.
const TRACE: f64 = 1e-13;
/// The steps of monotone smooths that are held change all at once in this many rounds, and then
/// one by one.
const BOLD_ROUNDS: usize = 8;
const MOST_ROUNDS: usize = 60;
/// With fewer rows than this to a level, σ, ν and τ cannot tell their residual variance from that of
/// their random effects.
const FEW_ROWS: f64 = 5.0;

pub(super) struct WorkingModel<'a> {
    pub layout: &'a Layout,
    /// XᵀWX.
    pub information: Bordered,
    /// Over all parameters.
    coefficients: Vec<f64>,
    gradient: Vec<f64>,
    /// The weighted sum of squares of the working residuals.
    squares: f64,
    rows: f64,
    pub unpenalised: f64,
    /// The residual variance, where it is not to be estimated.
    pub known_variance: Option<f64>,
}

/// A working model's optimum under some penalty.
pub(super) struct Solved<'a> {
    factor: Factor<'a>,
    /// Over all parameters.
    pub coefficients: Vec<f64>,
    /// The core of (XᵀWX + P)⁻¹, and its blocks for each random term.
    pub inverse: Array2<f64>,
    pub blocks: Vec<Vec<f64>>,
    /// The weighted sum of squared residuals, and the penalty.
    squares: f64,
    penalty: f64,
}

impl<'a> WorkingModel<'a> {
    pub(super) fn new(
        search: &Search,
        block: &Block,
        layout: &'a Layout,
        likelihood: &Likelihood,
    ) -> Self {
        let (design, response) = (&search.design, likelihood.response());
        let weights = search.evaluation.weight(block.parameter);
        let mut information = layout.zeros();
        layout.fill(design, weights, [block, block], &mut information);
        let (mut squares, mut rows) = (0.0, 0.0);
        for (score, &weight) in search.evaluation.score(block.parameter).iter().zip(weights) {
            if weight > 0.0 {
                squares += score * score / weight;
                rows += 1.0;
            }
        }
        let family = likelihood.family();
        let is_known = !response.is_plain()
            || match block.parameter {
                Parameter::Mu => {
                    let has_spread =
                        family.parameters().len() > 1 && !family.support().is_discrete();
                    layout.levels() > 0 && !has_spread
                }
                _ => rows < FEW_ROWS * layout.levels() as f64,
            };
        let roles = design.roles[block.columns.clone()].iter();
        Self {
            layout,
            information,
            coefficients: search.coefficients.clone(),
            gradient: search.gradient.clone(),
            squares,
            rows,
            unpenalised: roles.filter(|&&role| role == Role::Free).count() as f64,
            known_variance: is_known.then(|| mean_weight(likelihood)),
        }
    }

    /// The information about one of the design's dense columns.
    pub(super) fn information_about(&self, column: usize) -> f64 {
        self.information.core[[column - self.layout.dense.start; 2]]
    }

    /// Solves it, and leaves in `penalty` the steps of monotone smooths that must be held.
    pub(super) fn solve(&self, penalty: &mut Penalty) -> Option<Solved<'a>> {
        let (layout, mut round) = (self.layout, 0);
        let (factor, shift, coefficients) = loop {
            let factor = layout.factor(self.information.clone(), penalty, TRACE)?;
            let mut whole = penalty.gradient(&self.gradient, &self.coefficients);
            factor.solve(&mut whole);
            let mut shift = vec![0.0; whole.len()];
            for own in self.ranges(penalty) {
                shift[own.clone()].copy_from_slice(&whole[own]);
            }
            let moved = self.coefficients.iter().zip(&shift);
            let coefficients: Vec<f64> = moved.map(|(value, by)| value + by).collect();
            round += 1;
            let bounds = penalty
                .bounds
                .iter_mut()
                .filter(|bound| bound.lies_in(&layout.dense));
            let hold = |changed, bound: &mut super::monotone::Bound| {
                bound.hold(&coefficients, round > BOLD_ROUNDS) | changed
            };
            if round == MOST_ROUNDS || !bounds.fold(false, hold) {
                break (factor, shift, coefficients);
            }
        };
        // XᵀWX·shift is the gradient less the pull at the optimum.
        let pull = penalty.pull(&coefficients);
        let tilted = dot(&penalty.tilt, &shift[..penalty.tilt.len()]);
        let explained = dot(&shift, &self.gradient) + dot(&shift, &pull) + tilted;
        let own = |range: std::ops::Range<usize>| dot(&pull[range.clone()], &coefficients[range]);
        let (inverse, blocks) = factor.inverse(penalty);
        Some(Solved {
            factor,
            inverse,
            blocks,
            squares: (self.squares - explained).max(0.0),
            penalty: self.ranges(penalty).map(own).sum(),
            coefficients,
        })
    }

    /// The positions of its own coefficients.
    fn ranges(&self, penalty: &Penalty) -> impl Iterator<Item = std::ops::Range<usize>> {
        let random = self
            .layout
            .seats
            .iter()
            .map(|(t, _)| penalty.effects[*t].clone());
        [self.layout.dense.clone()].into_iter().chain(random)
    }

    /// The variance of the working residuals of a fit with `df`. It counts rows, not weights, so
    /// that no λ depends on the weights' scale.
    pub(super) fn residual_variance(&self, solved: &Solved, df: f64) -> f64 {
        let estimate = solved.squares / (self.rows - df).max(1.0);
        self.known_variance.unwrap_or(estimate)
    }

    /// Fixes the residual variance at its estimate beside terms with `df`, or at the likelihood's own
    /// if that is larger. Effects on a spread absorb the very rows that have the largest working
    /// residuals, so beside them the estimate is too small for a test.
    pub(super) fn trust_no_more_than(&mut self, likelihood: &Likelihood, df: f64) {
        let estimate = self.squares / (self.rows - self.unpenalised - df).max(1.0);
        self.known_variance
            .get_or_insert(estimate.max(mean_weight(likelihood)));
    }

    /// −2 × the restricted log-likelihood, but for a constant and the penalty's log-determinant.
    pub(super) fn restricted_deviance(&self, solved: &Solved) -> f64 {
        let squares = solved.squares + solved.penalty;
        let fit = match self.known_variance {
            Some(variance) => squares / variance,
            None => (self.rows - self.unpenalised) * squares.ln(),
        };
        fit + solved.factor.log_determinant()
    }
}

impl Solved<'_> {
    /// A dense column's entry on the diagonal of (XᵀWX + P)⁻¹XᵀWX, counted from the first.
    pub(super) fn leverage(&self, j: usize) -> f64 {
        self.inverse.row(j).dot(&self.factor.reduced.core.row(j))
    }
}

/// The mean of the prior weights that are not 0.
pub(super) fn mean_weight(likelihood: &Likelihood) -> f64 {
    likelihood.response().weights.map_or(1.0, |weights| {
        sum(weights) / weights.iter().filter(|&&weight| weight > 0.0).count() as f64
    })
}
