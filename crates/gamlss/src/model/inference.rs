//! Standard errors, intervals and p-values.

use ndarray::{Array2, Axis};
use numerics::dense::gram;
use numerics::float::Float;
use numerics::special::{Tails, student_quantile, student_tails};
use serde::{Deserialize, Serialize};

use super::grouped::Grouped;
use crate::design::InPlace;
use crate::family::{Likelihood, Parameter};
use crate::fitter::{Fit, Fitter, RandomUncertainty};

/// One coefficient, on the scale of its parameter's link. All its numbers are absent if its column
/// is aliased: a combination of those before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Coefficient {
    /// The parameter whose predictor holds it.
    pub parameter: Parameter,
    /// R's name for its column, such as `(Intercept)` or `x:groupb`.
    pub name: String,
    /// The maximum-likelihood estimate.
    pub estimate: Option<f64>,
    /// Infinite if the data say nothing about the coefficient.
    pub std_error: Option<Float>,
    /// The 95% Wald interval.
    pub interval: Option<[Float; 2]>,
    /// Of the two-sided t test against 0.
    pub p_value: Option<f64>,
}

/// The sampling distribution of all coefficients, in the order of the fitter's columns.
pub(super) struct Uncertainty {
    pub covariance: Array2<f64>,
    /// If that is cluster-robust: the covariance if rows were independent.
    pub robust: Option<Array2<f64>>,
    /// The degrees of freedom of each coefficient's t distribution.
    pub dfs: Vec<f64>,
    /// The share of the observations that the model's degrees of freedom leave.
    pub residual_share: f64,
    /// For each random term: its effects' uncertainty, and the evidence for it.
    pub random: Vec<RandomUncertainty>,
    pub likelihood_ratios: Vec<f64>,
    /// The coefficients that are on their way to infinity.
    unbounded: Vec<usize>,
    /// The degrees of freedom that most coefficients have, and the quantile of t for them.
    usual: (f64, f64),
}

impl Uncertainty {
    pub(super) fn new(
        design: &InPlace,
        likelihood: &Likelihood,
        groups: Option<&Grouped>,
        fitter: &Fitter,
        fit: &Fit,
    ) -> Self {
        let (plain, mut random) = (fitter.covariance(), fitter.random_uncertainty());
        let unbounded = fitter.unbounded(likelihood, &plain);
        let mut df = (observations(design) - fit.df()).max(1.0);
        let residual_share = df / observations(design);
        let shifts = fitter.shifts(&random);
        let (of_columns, mut of_effects) = shifts.view().split_at(Axis(1), plain.nrows());
        let (mut covariance, robust, dfs) = match groups {
            None => {
                let dfs = mixed_dfs(&plain, df, &random);
                for term in random.iter_mut().filter(|_| !shifts.is_empty()) {
                    let own;
                    (own, of_effects) = of_effects.split_at(Axis(1), term.cross.ncols());
                    term.widen(of_columns, own);
                }
                (plain, None, dfs)
            }
            Some(groups) => {
                df = groups.count() as f64 - 1.0;
                let dfs = vec![df; plain.nrows()];
                (groups.sandwich(&plain, &unbounded), Some(plain), dfs)
            }
        };
        if !shifts.is_empty() {
            covariance += &gram(of_columns);
        }
        Self {
            covariance,
            robust,
            dfs,
            residual_share,
            random,
            likelihood_ratios: fitter.likelihood_ratios(likelihood),
            unbounded,
            usual: (df, critical_value(df)),
        }
    }

    /// The covariance if rows were independent, given any random effects.
    pub(super) fn plain(&self) -> &Array2<f64> {
        self.robust.as_ref().unwrap_or(&self.covariance)
    }

    pub(super) fn plain_error(&self, column: usize) -> f64 {
        match self.unbounded.contains(&column) {
            true => f64::INFINITY,
            false => self.plain()[[column, column]].sqrt(),
        }
    }

    pub(super) fn coefficient(
        &self,
        parameter: Parameter,
        name: String,
        estimate: Option<f64>,
        column: usize,
    ) -> Coefficient {
        let variance = self.covariance[[column, column]];
        let error = if variance > 0.0 && !self.unbounded.contains(&column) {
            variance.sqrt()
        } else {
            f64::INFINITY
        };
        let (df, (usual_df, usual)) = (self.dfs[column], self.usual);
        let margin = error
            * if df == usual_df {
                usual
            } else {
                critical_value(df)
            };
        let interval = |b: f64| [Float(b - margin), Float(b + margin)];
        Coefficient {
            parameter,
            name,
            estimate,
            std_error: estimate.map(|_| Float(error)),
            interval: estimate.map(interval),
            p_value: estimate.map(|b| 2.0 * student_tails(b / error, df).smaller()),
        }
    }
}

fn critical_value(df: f64) -> f64 {
    student_quantile(Tails::from_upper(0.025), df)
}

/// The degrees of freedom of each variance in `covariance`, after Satterthwaite (1946): the share that
/// a random term causes is known only from that term's levels, and the rest from the `residual` ones.
fn mixed_dfs(covariance: &Array2<f64>, residual: f64, random: &[RandomUncertainty]) -> Vec<f64> {
    let terms = Vec::from_iter(random.iter().map(RandomUncertainty::parts));
    let df = |(j, &variance): (usize, &f64)| {
        let (mut rest, mut reciprocal) = (1.0, 0.0);
        for (part, witnesses) in terms.iter().map(|parts| parts[j]) {
            let share = (part / variance).min(1.0);
            if share.is_normal() && witnesses > 1e-3 && variance.is_normal() {
                (rest, reciprocal) = (rest - share, reciprocal + share / witnesses);
            }
        }
        match reciprocal {
            0.0 => residual,
            _ => (reciprocal + f64::max(rest, 0.0) / residual)
                .recip()
                .clamp(1.0, residual),
        }
    };
    covariance.diag().iter().enumerate().map(df).collect()
}

/// As in R's gamlss, whole-number weights are frequencies, and other weights leave n as it is.
pub(super) fn observations(design: &InPlace) -> f64 {
    match &design.weights {
        Some(weights) if weights.iter().all(|weight| weight.fract() == 0.0) => weights.iter().sum(),
        _ => design.rows.len() as f64,
    }
}
