//! Standard errors, intervals and p-values.

use ndarray::{Array1, Array2, ShapeBuilder};
use numerics::dense::{gram, product};
use numerics::float::Float;
use numerics::special::{Tails, student_quantile, student_tails};
use serde::{Deserialize, Serialize};

use crate::design::InPlace;
use crate::family::{Evaluation, Parameter};
use crate::fitter::{Fitter, Predictor};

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
    /// The variances if rows were independent.
    plain_variances: Array1<f64>,
    /// The degrees of freedom of the t distribution.
    df: f64,
    critical_value: f64,
}

impl Uncertainty {
    pub(super) fn new(
        design: &InPlace,
        columns: &[Predictor],
        fitter: &Fitter,
        model_df: f64,
    ) -> Self {
        let plain = fitter.covariance();
        let plain_variances = plain.diag().to_owned();
        let (covariance, df) = match &design.groups {
            None => (plain, (observations(design) - model_df).max(1.0)),
            Some(groups) => {
                let scores = group_scores(groups, columns, fitter.evaluation());
                (sandwich(plain, &scores), scores.nrows() as f64 - 1.0)
            }
        };
        Self {
            covariance,
            plain_variances,
            df,
            critical_value: student_quantile(Tails::from_upper(0.025), df),
        }
    }

    pub(super) fn plain_error(&self, column: usize) -> f64 {
        self.plain_variances[column].sqrt()
    }

    pub(super) fn coefficient(
        &self,
        parameter: Parameter,
        name: String,
        estimate: Option<f64>,
        column: usize,
    ) -> Coefficient {
        let variance = self.covariance[[column, column]];
        let error = if variance > 0.0 {
            variance.sqrt()
        } else {
            f64::INFINITY
        };
        let interval =
            |b: f64| [-1.0, 1.0].map(|side| Float(b + side * self.critical_value * error));
        Coefficient {
            parameter,
            name,
            estimate,
            std_error: estimate.map(|_| Float(error)),
            interval: estimate.map(interval),
            p_value: estimate.map(|b| 2.0 * student_tails(b / error, self.df).smaller()),
        }
    }
}

/// As in R's gamlss, whole-number weights are frequencies, and other weights leave n as it is.
pub(super) fn observations(design: &InPlace) -> f64 {
    match &design.weights {
        Some(weights) if weights.iter().all(|weight| weight.fract() == 0.0) => weights.iter().sum(),
        _ => design.rows.len() as f64,
    }
}

/// The score of each coefficient, summed within each group.
fn group_scores(groups: &[u32], predictors: &[Predictor], evaluation: &Evaluation) -> Array2<f64> {
    let count = groups.iter().max().map_or(0, |&last| last as usize + 1);
    let width = predictors
        .iter()
        .map(|predictor| predictor.columns.len())
        .sum();
    let columns = predictors
        .iter()
        .zip(Parameter::ALL)
        .flat_map(|(predictor, parameter)| {
            predictor
                .columns
                .iter()
                .map(move |&column| (column, evaluation.score(parameter)))
        });
    let mut sums = Array2::zeros((count, width).f());
    for (mut sums, (column, scores)) in sums.columns_mut().into_iter().zip(columns) {
        for ((&group, x), score) in groups.iter().zip(column).zip(scores) {
            sums[group as usize] += x * score;
        }
    }
    sums
}

/// The cluster-robust covariance of Liang and Zeger (1986), times G/(G − 1) for G groups. An
/// infinite variance stays infinite.
fn sandwich(plain: Array2<f64>, scores: &Array2<f64>) -> Array2<f64> {
    let groups = scores.nrows() as f64;
    let bread = plain.mapv(|value| if value.is_finite() { value } else { 0.0 });
    let mut robust = gram(product(scores.view(), bread.view()).view()) * (groups / (groups - 1.0));
    robust.zip_mut_with(&plain, |robust, &plain| {
        if !plain.is_finite() {
            *robust = plain;
        }
    });
    robust
}
