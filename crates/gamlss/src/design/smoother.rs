//! The penalised smoothers: `pb`, `pbm`, `pbc` and `cs`.

use ndarray::Array2;

use super::variable::need_distinct;
use crate::basis::{Basis, Scaling, Spline, distinct, mean, range, wave_df};
use crate::fitter::Smoothing;
use crate::formula::{Arguments, Expr};
use crate::{Error, limits};

/// How a smooth variable is penalised.
#[derive(Debug, Clone)]
pub(crate) struct Smoother {
    pub smoothing: Smoothing,
    /// For `pbm`, the [steps](crate::fitter::Monotone::steps) that may not be negative.
    pub steps: Option<Array2<f64>>,
    /// Whether its intervals and its smoothness are left to us, and most rows lie in one equal interval.
    pub is_crowded: bool,
}

/// Where the knots of a [crowded](Smoother::is_crowded) smooth lie.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Knots {
    /// At equal intervals, as in R.
    Equal,
    /// Closer together where the rows are.
    ByRows,
}

/// The arguments of `variable`, if it calls a smoother.
pub(super) fn arguments(variable: &Expr) -> Result<Option<Arguments<'_>>, Error> {
    let parameters: &[&str] = match variable.function() {
        Some("pb") => &["x", "df", "lambda", "inter", "by"],
        Some("pbm") => &["x", "df", "lambda", "mono", "inter", "by"],
        Some("pbc") => &["x", "df", "lambda", "inter", "period", "by"],
        Some("cs") => &["x", "df", "by"],
        _ => return Ok(None),
    };
    Arguments::of(variable, parameters).map(Some)
}

/// The variable by which a smooth differs, if `variable` is such a smooth.
pub(super) fn by(variable: &Expr) -> Result<Option<&Expr>, Error> {
    Ok(arguments(variable)?.and_then(|arguments| arguments.get("by")))
}

/// The basis of the smoother `function` on the values `x`, whose line has the scaling `line`.
pub(super) fn basis(
    function: &str,
    arguments: &Arguments,
    x: &[f64],
    mut line: Scaling,
    knots: Knots,
) -> Result<(Basis, Smoother), Error> {
    need_distinct(arguments, x, if function == "pbc" { 4 } else { 3 })?;
    if arguments.get("by").is_some() {
        // The main effect of that variable is then its effect at the mean of x.
        line.centre = mean(x);
    }
    let df = arguments.number("df")?;
    let mut is_crowded = false;
    let (basis, df, steps) = match function {
        "pbc" => {
            let intervals = intervals(arguments, x, 100)?.max(4);
            let curve = Spline::cyclic(cycle(arguments, x)?, intervals);
            (
                Basis::Cyclic(curve),
                df.map(|df| wave_df(intervals, df)),
                None,
            )
        }
        "cs" => {
            let df = df.unwrap_or(3.0);
            let knots = (16.0 + 3.0 * df).clamp(3.0, limits::KNOTS as f64) as usize;
            let curve = Spline::smoothing(x, knots);
            (Basis::Smooth { line, curve }, Some(df), None)
        }
        _ => {
            let intervals = intervals(arguments, x, 99)?;
            let is_given = |name: &&str| arguments.get(name).is_some();
            is_crowded = !["df", "lambda", "inter"].iter().any(is_given) && crowds(x, intervals);
            let curve = match is_crowded && knots == Knots::ByRows {
                true => Spline::uneven(x, intervals),
                false => Spline::curve(x, intervals),
            };
            let direction = (function == "pbm")
                .then(|| direction(arguments))
                .transpose()?;
            let steps = direction.map(|sign| curve.steps(line) * sign);
            (Basis::Smooth { line, curve }, df, steps)
        }
    };
    let smoothing = smoothing(arguments, df, basis.penalised())?;
    let smoother = Smoother {
        smoothing,
        steps,
        is_crowded,
    };
    Ok((basis, smoother))
}

/// Whether most of `x` lies in one of so many equal `intervals`.
fn crowds(x: &[f64], intervals: usize) -> bool {
    let ([low, high], mut counts) = (range(x), vec![0; intervals]);
    let interval =
        |x: f64| (((x - low) / (high - low) * intervals as f64) as usize).min(intervals - 1);
    x.iter().for_each(|&x| counts[interval(x)] += 1);
    counts.iter().any(|count| 2 * count > x.len())
}

/// As in R: 20, or 10 with fewer rows than `enough`, and never more than there are distinct values.
fn intervals(arguments: &Arguments, x: &[f64], enough: usize) -> Result<usize, Error> {
    let usual = if x.len() < enough { 10 } else { 20 };
    Ok(distinct(
        x,
        arguments.count("inter", limits::KNOTS)?.unwrap_or(usual),
    ))
}

/// The two values of x that are the same point of the cycle. In R they are the ends of its range.
fn cycle(arguments: &Arguments, x: &[f64]) -> Result<[f64; 2], Error> {
    let [low, high] = range(x);
    match arguments.number("period")? {
        None => Ok([low, high]),
        Some(period) if low + period > low && period.is_finite() => Ok([low, low + period]),
        Some(_) => Err(arguments.error("`period` must be above 0")),
    }
}

fn direction(arguments: &Arguments) -> Result<f64, Error> {
    match arguments.text("mono")? {
        None | Some("up") => Ok(1.0),
        Some("down") => Ok(-1.0),
        Some(_) => Err(arguments.error("`mono` must be \"up\" or \"down\"")),
    }
}

fn smoothing(arguments: &Arguments, df: Option<f64>, columns: usize) -> Result<Smoothing, Error> {
    match (arguments.number("lambda")?, df) {
        (None, None) => Ok(Smoothing::Estimated),
        (Some(lambda), None) if lambda > 0.0 && lambda.is_finite() => Ok(Smoothing::Lambda(lambda)),
        (Some(_), None) => Err(arguments.error("`lambda` must be above 0")),
        (None, Some(df)) if (0.0..columns as f64).contains(&df) => Ok(Smoothing::Df(df)),
        (None, Some(_)) => Err(arguments.error(format!("`df` must be from 0 to below {columns}"))),
        (Some(_), Some(_)) => Err(arguments.error("give `df` or `lambda`, not both")),
    }
}
