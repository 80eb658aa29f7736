//! From a variable of a formula, such as `ns(log(x), df = 4)`, to its source and its basis.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::evaluate::Value;
use super::frame::Frame;
use super::levels;
use super::smoother::{self, Knots, Smoother};
use crate::basis::{Basis, Placement, Polynomial, Scaling, Spline, distinct, range};
use crate::formula::{Arguments, Expr, constants};
use crate::{Error, limits};

/// A variable, with all that is needed to code new rows like the training rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Variable {
    pub label: String,
    /// What the basis is applied to.
    pub source: Expr,
    pub basis: Basis,
}

impl Variable {
    /// The argument of the basis in each row, NaN where it is missing.
    pub(crate) fn read(&self, frame: &Frame) -> Result<Vec<f64>, Error> {
        match &self.basis {
            Basis::Levels(levels) => levels::positions(&self.source, levels, frame),
            _ => frame.numbers(&self.source),
        }
    }
}

/// A variable's source in the training rows.
pub(super) struct Input<'a> {
    pub source: Expr,
    /// Present for a factor, whose values are positions among them.
    pub levels: Option<Vec<String>>,
    pub values: Cow<'a, [f64]>,
}

impl<'a> Input<'a> {
    pub(super) fn read(variable: &Expr, frame: &Frame<'a>) -> Result<Self, Error> {
        let numeric = |source: &Expr, values| Self {
            source: source.clone(),
            levels: None,
            values,
        };
        let input = if let Some(values) = frame.whole_column(variable) {
            numeric(variable, values.into())
        } else if let Some(arguments) = basis_arguments(variable)? {
            let source = arguments.required("x")?;
            numeric(source, frame.numbers(source)?.into())
        } else if let Some(days) = frame.series_of_dates(variable) {
            numeric(variable, days.into())
        } else if !levels::is_factor_call(variable)
            && let Value::Numbers(values) = frame.evaluate(variable)?
        {
            numeric(variable, values.into())
        } else {
            let (source, levels) = levels::learn(variable, frame)?;
            Self {
                values: levels::positions(&source, &levels, frame)?.into(),
                source,
                levels: Some(levels),
            }
        };
        frame.check_finite(&input.source, &input.values)?;
        Ok(input)
    }
}

/// The arguments of `variable`, if it calls a function that makes a basis.
fn basis_arguments(variable: &Expr) -> Result<Option<Arguments<'_>>, Error> {
    let parameters: &[&str] = match variable.function() {
        Some("scale") => &["x"],
        Some("poly") => &["x", "degree", "raw"],
        Some("bs") => &["x", "df", "knots", "degree", "intercept", "Boundary.knots"],
        Some("ns") => &["x", "df", "knots", "intercept", "Boundary.knots"],
        _ => return smoother::arguments(variable),
    };
    Arguments::of(variable, parameters).map(Some)
}

/// The basis of a numeric `variable` whose source has the values `x`, and a smooth's penalty.
/// `line` is the scaling of a plain variable and of a smooth's line.
pub(super) fn numeric_basis(
    variable: &Expr,
    x: &[f64],
    line: Scaling,
    knots: Knots,
) -> Result<(Basis, Option<Smoother>), Error> {
    let Some(arguments) = basis_arguments(variable)? else {
        return Ok((Basis::Line(line), None));
    };
    let basis = match variable.function() {
        Some("poly") => Basis::Polynomial(polynomial(&arguments, x)?),
        Some("bs") => {
            let degree = arguments.count("degree", limits::DEGREE)?.unwrap_or(3);
            let (placement, intercept) = placement(&arguments, x, degree)?;
            Basis::Spline(Spline::plain(&placement, degree, intercept))
        }
        Some("ns") => {
            let (placement, intercept) = placement(&arguments, x, 1)?;
            Basis::Spline(Spline::natural(&placement, intercept))
        }
        Some("scale") | None => Basis::Line(Scaling::standard(x)),
        Some(function) => {
            let (basis, smoother) = smoother::basis(function, &arguments, x, line, knots)?;
            return Ok((basis, Some(smoother)));
        }
    };
    Ok((basis, None))
}

/// For `poly(x, z, degree = 2)`, a call of `poly` on each of its variables; otherwise none.
pub(super) fn joint_polynomial(variable: &Expr) -> Result<Vec<Expr>, Error> {
    if variable.function() != Some("poly") {
        return Ok(Vec::new());
    }
    let (arguments, inputs) = Arguments::with_dots(variable, &["x", "degree", "raw"])?;
    let is_column =
        |input: &&Expr| constants::numbers(input).is_none() && !input.names().is_empty();
    if inputs.len() < 2 || !inputs.iter().all(is_column) || arguments.get("x").is_some() {
        return Ok(Vec::new());
    }
    let each = arguments.count("degree", limits::DEGREE)?.unwrap_or(1) + 1;
    let (what, advice) = (
        "products in a polynomial",
        "lower its degree, or use fewer variables",
    );
    Error::check_limit(
        each.saturating_pow(inputs.len() as u32),
        limits::MODEL_COLUMNS,
        what,
        advice,
    )?;
    Ok(inputs
        .into_iter()
        .map(|input| arguments.with("x", input.clone()))
        .collect())
}

fn polynomial(arguments: &Arguments, x: &[f64]) -> Result<Polynomial, Error> {
    let degree = arguments.count("degree", limits::DEGREE)?.unwrap_or(1);
    if arguments.flag("raw")? {
        return Ok(Polynomial::Raw(degree));
    }
    need_distinct(arguments, x, degree + 1)?;
    Ok(Polynomial::orthogonal(x, degree))
}

/// The knots of a spline that has `least` columns with no interior knot and no intercept, and
/// whether it has an intercept.
fn placement(arguments: &Arguments, x: &[f64], least: usize) -> Result<(Placement, bool), Error> {
    need_distinct(arguments, x, 2)?;
    let intercept = arguments.flag("intercept")?;
    let least = least + usize::from(intercept);
    let boundary = match arguments.numbers("Boundary.knots")?.as_deref() {
        None => range(x),
        Some(ends @ [a, b]) if a != b && (a - b).is_finite() => range(ends),
        Some(_) => return Err(arguments.error("`Boundary.knots` must be two different numbers")),
    };
    let placement = match arguments.numbers("knots")? {
        Some(mut interior) => {
            Error::check_limit(
                interior.len(),
                limits::KNOTS,
                "knots in a spline",
                "use fewer",
            )?;
            interior.sort_by(f64::total_cmp);
            Placement { boundary, interior }
        }
        None => {
            let df = arguments
                .count("df", least + limits::KNOTS)?
                .unwrap_or(least);
            let too_small = || arguments.error(format!("`df` must be at least {least}"));
            Placement::at_quantiles(x, df.checked_sub(least).ok_or_else(too_small)?, boundary)
        }
    };
    let [low, high] = boundary;
    if placement
        .interior
        .iter()
        .any(|&knot| knot <= low || knot >= high)
    {
        return Err(arguments.error(format!("give `knots` strictly between {low} and {high}")));
    }
    Ok((placement, intercept))
}

pub(super) fn need_distinct(arguments: &Arguments, x: &[f64], needed: usize) -> Result<(), Error> {
    match distinct(x, needed) {
        found if found < needed => Err(arguments.error(format!(
            "it needs {needed} distinct values and has {found}; use a simpler term"
        ))),
        _ => Ok(()),
    }
}
