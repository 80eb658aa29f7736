//! A fitted model: its estimates, its diagnostics, and all that predicting needs.

mod effects;
mod fit;
mod inference;
mod predict;
mod residuals;
#[cfg(test)]
mod tests;
mod warnings;

use dataset::Table;
use numerics::simd::axpy;
use serde::{Deserialize, Serialize};

pub use effects::{Axis, Effect};
pub use inference::Coefficient;
pub use predict::{Centile, Prediction};
pub use residuals::{Residuals, WormPoint};

use crate::basis::Basis;
use crate::design::{Coding, Frame, InPlace, Missing, ResponseCoding, Scope};
use crate::family::Parameter;
use crate::formula::Expr;
use crate::{Error, Spec};

/// The normal quantile that bounds a 95% interval.
const NORMAL_95: f64 = 1.959_963_984_540_054;

/// Fits a model to the complete rows of `table` by maximum likelihood.
///
/// A search that does not converge still gives a model, which says so in
/// [`converged`](Model::converged) and in its warnings.
pub fn fit(spec: &Spec, table: &Table) -> Result<Model, Error> {
    fit_until(spec, table, Vec::new(), &|| false)
}

/// Like [`fit`], where `.` does not stand for the `reserved` columns, and `cancelled` is asked
/// before each step whether to give up.
pub fn fit_until(
    spec: &Spec,
    table: &Table,
    reserved: Vec<String>,
    cancelled: &dyn Fn() -> bool,
) -> Result<Model, Error> {
    let scope = Scope {
        reserved,
        ..Scope::default()
    };
    let design = InPlace::of(spec, &scope, table)?;
    Model::fit(
        &design,
        &Frame::of_rows(table, design.rows.clone()),
        cancelled,
    )
}

/// A fitted GAMLSS. Its JSON reads back exactly.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// What was fitted, with every term and link spelt out. In JSON its fields are the model's.
    #[serde(flatten)]
    pub spec: Spec,
    /// −2 × the log-likelihood.
    #[serde(with = "numerics::float")]
    pub deviance: f64,
    /// The number of coefficients, with effective degrees of freedom for smooths.
    #[serde(with = "numerics::float")]
    pub df: f64,
    /// deviance + 2·df.
    #[serde(with = "numerics::float")]
    pub aic: f64,
    /// deviance + ln(n)·df, where n is the number of rows, or the sum of whole-number weights.
    #[serde(with = "numerics::float")]
    pub bic: f64,
    /// Whether the search reached an optimum.
    pub converged: bool,
    /// The steps that it took.
    pub iterations: usize,
    /// The number of rows used.
    pub rows: usize,
    /// The columns whose gaps caused rows to be dropped.
    pub missing: Vec<Missing>,
    /// For each column, the codes that meant a missing cell when it was read.
    #[serde(default, skip_serializing_if = "std::collections::BTreeMap::is_empty")]
    pub missing_codes: std::collections::BTreeMap<String, Vec<String>>,
    /// The unpenalised coefficients, by parameter and in R's order.
    pub coefficients: Vec<Coefficient>,
    /// The `pb` terms.
    pub smooths: Vec<Smooth>,
    /// How far the quantile residuals are from normal.
    pub residuals: Residuals,
    /// What a reader of this model should know.
    pub warnings: Vec<String>,
    response: ResponseCoding,
    predictors: Vec<FittedPredictor>,
}

/// How smooth a `pb` term came out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Smooth {
    /// The parameter whose predictor holds it.
    pub parameter: Parameter,
    /// Its label.
    pub term: String,
    /// The effective degrees of freedom of its non-linear part: 0 for a straight line. R's `edf`
    /// also counts the constant and the line, and so is greater by 2.
    #[serde(with = "numerics::float")]
    pub df: f64,
    /// The weight of its penalty.
    #[serde(with = "numerics::float")]
    pub lambda: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct FittedPredictor {
    parameter: Parameter,
    offsets: Vec<Expr>,
    /// The intercept, if there is one, is the first.
    terms: Vec<FittedTerm>,
    profiles: Vec<effects::Profile>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct FittedTerm {
    coding: Coding,
    /// One for each column, and 0 for an aliased one.
    estimates: Vec<f64>,
}

impl Model {
    /// The level that counts as a success, if the response is a factor.
    pub fn success_level(&self) -> Option<&str> {
        self.response.success()
    }

    /// The columns that the predictors use as categories, and in no other way.
    pub fn factor_columns(&self) -> Vec<&str> {
        let terms = self
            .predictors
            .iter()
            .flat_map(|predictor| &predictor.terms);
        let variables = terms.flat_map(|term| term.coding.variables());
        let (factors, others): (Vec<_>, Vec<_>) = variables.partition(|variable| {
            matches!(
                (&variable.source, &variable.basis),
                (Expr::Name(_), Basis::Levels(_))
            )
        });
        let offsets = self
            .predictors
            .iter()
            .flat_map(|predictor| &predictor.offsets);
        let others = others
            .into_iter()
            .map(|variable| &variable.source)
            .chain(offsets);
        let numeric: Vec<&str> = others.flat_map(Expr::names).collect();
        let names = factors
            .into_iter()
            .flat_map(|variable| variable.source.names());
        names.filter(|name| !numeric.contains(name)).collect()
    }

    /// Refuses a model whose file was edited into something that cannot be evaluated.
    fn check_sound(&self) -> Result<(), Error> {
        let parameters = self.predictors.iter().map(|predictor| &predictor.parameter);
        let mut terms = self
            .predictors
            .iter()
            .flat_map(|predictor| &predictor.terms);
        let is_sound = |term: &FittedTerm| {
            term.coding
                .variables()
                .all(|variable| variable.basis.is_sound())
                && term.coding.width() == term.estimates.len()
        };
        let sound = parameters.eq(self.spec.family.parameters()) && terms.all(is_sound);
        sound.then_some(()).ok_or(Error::Damaged)
    }
}

/// Adds a combination of columns to a linear predictor. Fitting and predicting both sum in this
/// way, and so agree to the last bit.
fn accumulate(estimates: &[f64], columns: &[impl AsRef<[f64]>], eta: &mut [f64]) {
    for (&estimate, column) in estimates.iter().zip(columns) {
        axpy(estimate, column.as_ref(), eta);
    }
}
