//! Designs: formulas and a table become columns, with the map from terms to columns.
//!
//! A [`Design`] is built once, for all rows. It may hold candidate terms beside the model's own,
//! for a selector to try on subsamples; [`Design::refit`] then fits the chosen ones.

mod build;
mod categories;
mod coding;
mod contrasts;
mod dates;
mod evaluate;
mod frame;
mod freeze;
mod levels;
mod logarithm;
mod plan;
mod random;
mod response;
mod smoother;
mod store;
mod survival;
#[cfg(test)]
pub(crate) mod tests;
mod variable;

use std::collections::BTreeMap;

use dataset::Table;
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use coding::Coding;
pub use evaluate::functions;
pub(crate) use frame::Frame;
pub use frame::Missing;
pub(crate) use levels::in_use as levels_in_use;
pub use logarithm::Logarithm;
pub use random::RandomTerm;
pub(crate) use random::{Level, RandomCoding};
pub(crate) use response::ResponseCoding;
pub(crate) use smoother::Knots;

use store::Wide;

use crate::basis;
use crate::family::{Link, Parameter, Response};
use crate::fitter::Smoothing;
use crate::formula::{Expr, Operator};
use crate::{Error, Formula, Model, Spec};

/// The terms that a selector may add to a model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// The candidates of each parameter. One that is a base term as well stays a base term.
    pub formulas: BTreeMap<Parameter, Formula>,
    /// Columns with another role, such as strata. They must be complete, and `.` leaves them out.
    pub reserved: Vec<String>,
}

/// The columns of a model and of its candidates, in the rows that are complete.
#[derive(Debug, Clone)]
pub struct Design<Column = Vec<f64>> {
    /// The rows of the table that are used, ascending.
    pub rows: Vec<u32>,
    /// The response; for a binomial family, the successes.
    pub response: Vec<f64>,
    /// The number of trials, for a binomial family.
    pub trials: Option<Vec<f64>>,
    /// As in [`Response::censoring`].
    pub censoring: Option<Vec<[f64; 2]>>,
    /// The prior weights, all above 0.
    pub weights: Option<Vec<f64>>,
    /// Each row's group, numbered from 0 without gaps: by the spec's column of groups, or else by
    /// the levels of a random term. Subsamples and folds should take groups whole.
    pub groups: Option<Vec<u32>>,
    /// Every distinct column, once. Terms refer to them by position; some are only
    /// [inputs](Term::inputs).
    pub columns: Vec<Column>,
    /// One for each parameter of the family, in order.
    pub predictors: Vec<Predictor>,
    /// The columns whose gaps caused rows to be dropped.
    pub missing: Vec<Missing>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    pub(crate) spec: Spec,
    pub(crate) response_coding: ResponseCoding,
}

/// A design that borrows those of its columns that its table already holds, and keeps wide terms
/// in pieces.
pub(crate) type InPlace<'a> = Design<basis::Column<'a>>;

/// The additive predictor of one parameter.
#[derive(Debug, Clone)]
pub struct Predictor {
    /// The parameter.
    pub parameter: Parameter,
    /// Its link.
    pub link: Link,
    /// The position of the column of ones, if the formula has an intercept.
    pub intercept: Option<usize>,
    /// The sum of the formula's offsets.
    pub offset: Option<Vec<f64>>,
    /// The base terms and then the candidates, each in R's order.
    pub terms: Vec<Term>,
    /// The random terms, which are always in the model.
    pub random: Vec<RandomTerm>,
    pub(crate) offsets: Vec<Expr>,
}

/// Whether a term is always in the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It is.
    Base,
    /// A selector decides.
    Candidate,
}

/// One term of a predictor. Its columns are positions in [`Design::columns`].
#[derive(Debug, Clone)]
pub struct Term {
    /// R's label, such as `log(x)` or `a:b`.
    pub label: String,
    /// Its label in a model, if it [stands for its logarithm](Design::take_logarithms).
    pub logarithm: Option<String>,
    /// Whether it is always in the model.
    pub role: Role,
    /// Its unpenalised columns. For `pb(x)` that is its line, or none beside a term `x`.
    pub columns: Vec<usize>,
    /// The non-linear part of a smooth.
    pub curve: Option<Curve>,
    /// The terms that should be in a model before this one, as positions in
    /// [`Predictor::terms`]: the main effects and lower interactions that an interaction
    /// contains, `x` for `pb(x)`, and `g` for `pb(x, by = g)`. Its columns are coded on that assumption.
    pub marginals: Vec<usize>,
    /// The numeric variables that its columns are computed from: `log(x)` for `log(x)`, and `x`
    /// for `pb(x)` and `x:g`. Terms with the same variable have the same position here.
    pub inputs: Vec<usize>,
    pub(crate) coding: Coding,
    pub(crate) smoother: Option<smoother::Smoother>,
    /// The input of each part of `coding`, factors included.
    sources: Vec<usize>,
    expr: Expr,
}

/// The non-linear part of a smooth. Its penalty is λ times the sum of its squared coefficients.
///
/// This is the smooth as a selector tries it. A [`Model`] also gives each level of a `by` its own λ,
/// and keeps `pbm` monotone.
#[derive(Debug, Clone)]
pub struct Curve {
    /// Positions in [`Design::columns`].
    pub columns: Vec<usize>,
    /// How λ is chosen.
    pub smoothing: Smoothing,
}

impl Term {
    /// Its unpenalised columns, and then those of its curve.
    pub fn all_columns(&self) -> impl Iterator<Item = usize> {
        let penalised = self.curve.iter().flat_map(|curve| &curve.columns);
        self.columns.iter().chain(penalised).copied()
    }
}

impl Design {
    /// Checks the formulas against the table, drops incomplete rows and computes every column.
    pub fn new(spec: &Spec, scope: &Scope, table: &Table) -> Result<Self, Error> {
        let design = build::design(
            spec,
            scope,
            Frame::new(table),
            (Wide::InColumns, Knots::Equal),
        )?;
        Ok(Self {
            columns: design
                .columns
                .into_par_iter()
                .map(|column| column.into_values().into_owned())
                .collect(),
            rows: design.rows,
            response: design.response,
            trials: design.trials,
            censoring: design.censoring,
            weights: design.weights,
            groups: design.groups,
            predictors: design.predictors,
            missing: design.missing,
            warnings: design.warnings,
            spec: design.spec,
            response_coding: design.response_coding,
        })
    }

    /// The columns of `term`, as in [`Term::all_columns`], in some `rows` of this design and with
    /// other values for some inputs. `redrawn` is asked for each of the term's
    /// [inputs](Term::inputs), and may answer with one value for each of `rows`. Knots and
    /// scalings stay as they are.
    pub fn recode<'a>(
        &self,
        term: &Term,
        rows: &[u32],
        redrawn: impl Fn(usize) -> Option<&'a [f64]>,
    ) -> Vec<Vec<f64>> {
        let values = |source: &usize| {
            let stored = || {
                rows.iter()
                    .map(|&row| self.columns[*source][row as usize])
                    .collect()
            };
            let drawn = term
                .inputs
                .contains(source)
                .then(|| redrawn(*source))
                .flatten();
            drawn.map_or_else(stored, <[f64]>::to_vec)
        };
        let inputs: Vec<Vec<f64>> = term.sources.iter().map(values).collect();
        term.coding.columns(&inputs, rows.len())
    }
}

impl<'a> InPlace<'a> {
    pub(crate) fn of(
        spec: &Spec,
        scope: &Scope,
        table: &'a Table,
        knots: Knots,
    ) -> Result<Self, Error> {
        build::design(spec, scope, Frame::new(table), (Wide::InPieces, knots))
    }

    /// The labels of the smooths whose knots depend on the choice of [`Knots`].
    pub(crate) fn crowded_smooths(&self) -> IndexSet<&str> {
        let terms = self.predictors.iter().flat_map(|of| &of.terms);
        let crowded = terms.filter(|term| term.smoother.as_ref().is_some_and(|of| of.is_crowded));
        crowded.map(|term| term.label.as_str()).collect()
    }
}

impl<Column> Design<Column> {
    /// The response with all that is known of it, as a likelihood takes them.
    pub fn response(&self) -> Response<'_> {
        Response {
            y: &self.response,
            trials: self.trials.as_deref(),
            weights: self.weights.as_deref(),
            censoring: self.censoring.as_deref(),
            truncation: self.spec.truncate,
        }
    }

    /// The model of the base terms and the `chosen` candidates, with every term and link spelt
    /// out. `chosen` is given a parameter and a position in its [`Predictor::terms`].
    pub fn spec(&self, chosen: impl Fn(Parameter, usize) -> bool) -> Spec {
        let mut spec = self.spec.clone();
        for predictor in &self.predictors {
            let parameter = predictor.parameter;
            let terms = predictor.terms.iter().enumerate();
            let kept =
                terms.filter(|(place, term)| term.role == Role::Base || chosen(parameter, *place));
            let no_intercept = predictor.intercept.is_none().then_some(Expr::Number(0.0));
            let summands = (no_intercept.into_iter())
                .chain(kept.map(|(_, term)| term.expr.clone()))
                .chain(predictor.random.iter().map(|term| term.expr.clone()))
                .chain(
                    predictor
                        .offsets
                        .iter()
                        .map(|offset| offset.clone().passed_to("offset")),
                );
            let formula = Formula {
                response: (parameter == Parameter::Mu).then(|| self.response_coding.expr.clone()),
                terms: Expr::join(Operator::Plus, summands).unwrap_or(Expr::Number(1.0)),
            };
            spec.formulas.insert(parameter, formula);
            spec.links.insert(parameter, predictor.link);
        }
        spec
    }

    /// Fits [`spec(chosen)`](Self::spec) to those of this design's rows that are complete in
    /// `table`, in this design's groups, unless it is `cancelled` first. The model does not repeat this design's warnings.
    pub fn refit(
        &self,
        table: &Table,
        chosen: impl Fn(Parameter, usize) -> bool,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Model, Error> {
        let frame = |rows: &[u32]| Frame::of_rows(table, rows.to_vec());
        let mut design = build::design(
            &self.spec(chosen),
            &Scope::default(),
            frame(&self.rows),
            (Wide::InPieces, Knots::Equal),
        )?;
        design.missing.splice(..0, self.missing.iter().cloned());
        let place = |row: &u32| self.rows.partition_point(|earlier| earlier < row);
        let own = |all: &Vec<u32>| design.rows.iter().map(|row| all[place(row)]).collect();
        design.groups = design
            .groups
            .take()
            .or_else(|| self.groups.as_ref().map(own));
        design
            .warnings
            .retain(|warning| !self.warnings.contains(warning));
        let mut model = Model::fit(&design, &frame(&design.rows), cancelled)?;
        model.tests.clear();
        Ok(model)
    }
}
