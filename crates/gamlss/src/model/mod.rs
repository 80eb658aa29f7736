//! A fitted model: its estimates, its diagnostics, and all that predicting needs.

mod by_row;
mod calibrate;
mod centile_check;
mod choose;
mod collapse;
mod columns;
mod covariance;
mod covariates;
mod curves_by;
mod effects;
mod fit;
mod grouped;
mod inference;
mod intervals;
mod observed;
mod parameters;
mod predict;
mod random;
mod ranges;
mod residuals;
mod search;
mod separation;
mod significance;
#[cfg(test)]
mod tests;
mod warnings;

use dataset::Table;
use dataset::wording::some_of;
use serde::{Deserialize, Serialize};

pub use centile_check::{CentileCheck, RangeCheck};
pub use choose::FamilyScore;
pub use covariates::Covariate;
pub use effects::{Axis, Effect};
pub use inference::Coefficient;
pub use intervals::{Ends, Intervals};
pub use observed::{Bins, Observed};
pub use predict::{Centile, Prediction};
pub use random::{LevelEffect, Variance};
pub use residuals::{Residuals, WormPoint};
pub use significance::TermTest;

use crate::basis::Basis;
use crate::design::{Coding, Frame, InPlace, Knots, Missing, ResponseCoding, Scope};
use crate::family::Parameter;
use crate::formula::Expr;
use crate::{Error, Spec};

/// The normal quantile that bounds a 95% interval.
const NORMAL_95: f64 = 1.959_963_984_540_054;

/// Fits a model to the complete rows of `table` by maximum likelihood.
///
/// A search that does not converge still gives a model, which says so in
/// [`converged`](Model::converged) and in its warnings. One that [collapses](Error::Collapsed) gives none.
pub fn fit(spec: &Spec, table: &Table) -> Result<Model, Error> {
    fit_until(spec, table, Vec::new(), &|| false)
}

/// Like [`fit`], where `.` does not stand for the `reserved` columns, and `cancelled` is asked
/// before each step whether to give up.
pub fn fit_until(
    spec: &Spec,
    table: &Table,
    reserved: Vec<String>,
    cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Model, Error> {
    if spec.choose_family {
        return choose::fit_best_family(spec, table, reserved, cancelled);
    }
    let scope = Scope {
        reserved,
        ..Scope::default()
    };
    let fit = |design: &InPlace| {
        let frame = Frame::of_rows(table, design.rows.clone());
        Model::fit(design, &frame, cancelled)
    };
    let design = InPlace::of(spec, &scope, table, Knots::Equal)?;
    let model = fit(&design)?;
    let crowded = some_of(design.crowded_smooths().iter().map(|of| format!("`{of}`")));
    if crowded.is_empty() {
        return Ok(model);
    }
    drop(design);
    match fit(&InPlace::of(spec, &scope, table, Knots::ByRows)?) {
        Ok(mut closer) if closer.converged && closer.aic < model.aic - search::CLEAR_LEAD => {
            closer.warnings.push(format!(
                "Most rows lie in one of the equal intervals of {crowded}, so its knots follow the rows instead."
            ));
            Ok(closer)
        }
        Err(Error::Cancelled) => Err(Error::Cancelled),
        _ => Ok(model),
    }
}

/// A fitted GAMLSS. Its JSON reads back exactly.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// What was fitted, with every term and link spelt out. In JSON its fields are the model's.
    #[serde(flatten)]
    pub spec: Spec,
    /// −2 × the log-likelihood, at the estimates of any random effects.
    #[serde(with = "numerics::float")]
    pub deviance: f64,
    /// The number of coefficients, with effective degrees of freedom for smooths and random terms.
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
    /// How many of them are censored.
    #[serde(default)]
    pub censored: usize,
    /// The columns whose gaps caused rows to be dropped.
    pub missing: Vec<Missing>,
    /// For each column, the codes that meant a missing cell when it was read.
    #[serde(default, skip_serializing_if = "std::collections::BTreeMap::is_empty")]
    pub missing_codes: std::collections::BTreeMap<String, Vec<String>>,
    /// The unpenalised coefficients, by parameter and in R's order.
    pub coefficients: Vec<Coefficient>,
    /// The curves of the smoothers.
    pub smooths: Vec<Smooth>,
    /// For each column of each random term.
    #[serde(default)]
    pub variances: Vec<Variance>,
    /// For each term. A model whose terms were selected has none, since they would not hold.
    #[serde(default)]
    pub tests: Vec<TermTest>,
    /// How far the quantile residuals are from normal.
    pub residuals: Residuals,
    /// The same, by ranges of the main predictor.
    #[serde(default)]
    pub centile_check: Option<CentileCheck>,
    /// The rows, counted on a grid over the centile chart.
    #[serde(default)]
    pub observed: Option<Observed>,
    /// If the family was [chosen](Spec::choose_family): all that were tried, the best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub families: Vec<FamilyScore>,
    /// What a reader of this model should know.
    pub warnings: Vec<String>,
    response: ResponseCoding,
    predictors: Vec<FittedPredictor>,
    #[serde(default)]
    ranges: Vec<ranges::ColumnRange>,
    #[serde(default)]
    spread: Option<intervals::Spread>,
    #[serde(default)]
    covariates: Vec<Covariate>,
}

/// How smooth one curve came out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Smooth {
    /// The parameter whose predictor holds it.
    pub parameter: Parameter,
    /// Its label.
    pub term: String,
    /// The level whose curve this is, if the term has one for each.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    random: Vec<random::FittedRandom>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct FittedTerm {
    coding: Coding,
    /// One for each column, and 0 for an aliased one.
    estimates: Vec<f64>,
}

/// An expression that a predictor reads, and its basis unless it is an offset.
struct Source<'a> {
    expr: &'a Expr,
    basis: Option<&'a Basis>,
}

impl Source<'_> {
    /// Whether it takes a column's own values for levels.
    fn is_factor(&self) -> bool {
        matches!(
            (self.expr, self.basis),
            (Expr::Name(_), Some(Basis::Levels(_)))
        )
    }
}

impl FittedPredictor {
    fn sources(&self) -> impl Iterator<Item = Source<'_>> {
        let slopes = self.random.iter().flat_map(|term| &term.coding.effects);
        let codings = self.terms.iter().map(|term| &term.coding).chain(slopes);
        let variables = codings
            .flat_map(Coding::variables)
            .map(|of| (&of.source, Some(&of.basis)));
        let offsets = self.offsets.iter().map(|offset| (offset, None));
        variables
            .chain(offsets)
            .map(|(expr, basis)| Source { expr, basis })
    }
}

impl Model {
    /// The level that counts as a success, if the response is a factor.
    pub fn success_level(&self) -> Option<&str> {
        self.response.success()
    }

    /// The columns that the predictors use as categories, and in no other way.
    pub fn factor_columns(&self) -> Vec<&str> {
        let (factors, others): (Vec<_>, Vec<_>) = self.sources().partition(|of| of.is_factor());
        let numeric = Vec::from_iter(others.iter().flat_map(|of| of.expr.names()));
        let names = factors.iter().flat_map(|of| of.expr.names());
        names.filter(|name| !numeric.contains(name)).collect()
    }

    /// What the terms, random slopes and offsets of all parameters read.
    fn sources(&self) -> impl Iterator<Item = Source<'_>> {
        self.predictors.iter().flat_map(FittedPredictor::sources)
    }

    /// Refuses a model whose file was edited into something that cannot be evaluated.
    fn check_sound(&self) -> Result<(), Error> {
        let parameters = self.predictors.iter().map(|predictor| &predictor.parameter);
        let mut terms = self
            .predictors
            .iter()
            .flat_map(|predictor| &predictor.terms);
        let is_sound = |term: &FittedTerm| {
            term.coding.is_sound() && term.coding.width() == term.estimates.len()
        };
        let sound = parameters.eq(self.spec.family.parameters())
            && terms.all(is_sound)
            && self.random_terms().all(|(_, term)| term.is_sound());
        sound.then_some(()).ok_or(Error::Damaged)
    }
}
