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

/// With this many rows to each of μ's degrees of freedom, standard errors are within 2.5% of right.
const ENOUGH_ROWS: f64 = 20.0;

/// The sampling distribution of all coefficients, in the order of the fitter's columns.
pub(super) struct Uncertainty {
    pub covariance: Array2<f64>,
    /// The inverse of the information, if the covariance is anything else.
    plain: Option<Array2<f64>>,
    /// The degrees of freedom of each coefficient's t distribution.
    pub dfs: Vec<f64>,
    /// What takes Wald's statistic under the [plain](Self::plain) covariance to the scale of F.
    pub to_f: f64,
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
        let to_f = df / observations(design) / weights_scale(design);
        let shifts = fitter.shifts(&random);
        let (of_columns, mut of_effects) = shifts.view().split_at(Axis(1), plain.nrows());
        let (mut covariance, plain, dfs) = match groups {
            None => {
                let dfs = mixed_dfs(&plain, df, &random);
                for term in random.iter_mut().filter(|_| !shifts.is_empty()) {
                    let own;
                    (own, of_effects) = of_effects.split_at(Axis(1), term.cross.ncols());
                    term.widen(of_columns, own);
                }
                let widening = weights_scale(design) * small_sample_factor(design, fit);
                random.iter_mut().for_each(|term| term.scale(widening));
                match widening {
                    1.0 => (plain, None, dfs),
                    _ => (&plain * widening, Some(plain), dfs),
                }
            }
            Some(groups) => {
                df = groups.count() as f64 - 1.0;
                let (robust, dfs) = groups.sandwich(&plain, &unbounded);
                (robust, Some(plain), dfs)
            }
        };
        if !shifts.is_empty() {
            covariance += &gram(of_columns);
        }
        Self {
            covariance,
            plain,
            dfs,
            to_f,
            random,
            likelihood_ratios: fitter.likelihood_ratios(likelihood),
            unbounded,
            usual: (df, critical_value(df)),
        }
    }

    /// The covariance if rows were independent, given any random effects.
    pub(super) fn plain(&self) -> &Array2<f64> {
        self.plain.as_ref().unwrap_or(&self.covariance)
    }

    /// Whether a coefficient is on its way to infinity.
    pub(super) fn is_unbounded(&self, column: usize) -> bool {
        self.unbounded.contains(&column)
    }

    pub(super) fn plain_error(&self, column: usize) -> f64 {
        match self.is_unbounded(column) {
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
        let error = if variance > 0.0 && !self.is_unbounded(column) {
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

/// How many times the likelihood counts an observation. It is not 1 under weights that are no
/// frequencies, whose scale is arbitrary.
pub(super) fn weights_scale(design: &InPlace) -> f64 {
    let total = |weights: &Vec<f64>| weights.iter().sum::<f64>() / observations(design);
    design.weights.as_ref().map_or(1.0, total)
}

/// Maximum likelihood understates a variance by the share of the rows that μ uses up. This undoes it
/// where it matters, unless random terms have seen to that.
fn small_sample_factor(design: &InPlace, fit: &Fit) -> f64 {
    let (family, mu, rows) = (design.spec.family, &fit.parameters[0], observations(design));
    let has_spread = family.parameters().len() > 1 && !family.support().is_discrete();
    let is_plain = has_spread && design.censoring.is_none() && mu.random.is_empty();
    match is_plain && rows < ENOUGH_ROWS * mu.df {
        true => rows / (rows - mu.df).max(1.0),
        false => 1.0,
    }
}

/// As in R's gamlss, whole-number weights are frequencies, and other weights leave n as it is.
pub(super) fn observations(design: &InPlace) -> f64 {
    match &design.weights {
        Some(weights) if weights.iter().all(|weight| weight.fract() == 0.0) => weights.iter().sum(),
        _ => design.rows.len() as f64,
    }
}
