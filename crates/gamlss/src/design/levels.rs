//! Choosing a factor's levels from the training rows, and finding new rows among them.

use std::collections::HashMap;

use dataset::wording::some_of;
use dataset::{Factor, canonical};

use super::evaluate::Value;
use super::frame::Frame;
use crate::Error;
use crate::formula::{Arguments, Expr};

pub(super) const FACTOR: &[&str] = &["x", "levels", "labels"];

/// Whether `expr` makes a factor of its argument, and at most orders its levels.
pub(super) fn is_factor_call(expr: &Expr) -> bool {
    matches!(expr.function(), Some("factor" | "as.factor" | "relevel"))
        && !Arguments::of(expr, FACTOR).is_ok_and(|arguments| arguments.get("labels").is_some())
}

/// The expression inside any calls of `factor` and `relevel`, and the levels that they give it.
pub(super) fn learn(expr: &Expr, frame: &Frame) -> Result<(Expr, Vec<String>), Error> {
    if !is_factor_call(expr) {
        return Ok((expr.clone(), in_use(&frame.evaluate(expr)?.into_factor())));
    }
    let relevel = expr.function() == Some("relevel");
    let parameters = if relevel { &["x", "ref"] } else { FACTOR };
    let arguments = Arguments::of(expr, parameters)?;
    let (source, mut levels) = learn(arguments.required("x")?, frame)?;
    if relevel {
        let reference = match arguments.required("ref")? {
            Expr::Number(_) => arguments.count("ref", levels.len())?.map(|place| place - 1),
            Expr::Text(name) => levels.iter().position(|level| level == name),
            _ => None,
        };
        let unknown = || arguments.error(format!("`ref` must be one of {}", quoted(&levels)));
        let reference = reference.ok_or_else(unknown)?;
        levels[..=reference].rotate_right(1);
    } else if let Some(order) = arguments.levels("levels")? {
        let places = places(&order);
        if let Some(level) = levels
            .iter()
            .find(|level| !places.contains_key(level.as_str()))
        {
            return Err(arguments.error(format!("add {level:?} to `levels`")));
        }
        levels.sort_by_key(|level| places[level.as_str()]);
    }
    Ok((source, levels))
}

/// Each row's position among `levels`, or NaN if its cell is missing.
pub(super) fn positions(
    source: &Expr,
    levels: &[String],
    frame: &Frame,
) -> Result<Vec<f64>, Error> {
    let factor = Value::into_factor(frame.evaluate(source)?);
    let known = matches(&factor, levels);
    let position = |(row, &code): (usize, &u32)| match known.get(code as usize) {
        None => Ok(f64::NAN),
        Some(Some(place)) => Ok(*place as f64),
        Some(None) => Err(Error::Data(format!(
            "`{source}` is {:?} in row {}, a level that the model was not fitted to; use one of {}",
            factor.levels[code as usize],
            frame.row_number(row),
            quoted(levels)
        ))),
    };
    factor.codes.iter().enumerate().map(position).collect()
}

/// The position among `levels` of each level of `factor`.
pub(super) fn matches(factor: &Factor, levels: &[String]) -> Vec<Option<usize>> {
    let by_name = places(levels);
    // One file may be read with the level "1.0" where another has the number 1.
    let bits = |level: &str| level.parse().ok().map(f64::to_bits);
    let numbered = levels
        .iter()
        .zip(0..)
        .filter_map(|(level, place)| Some((bits(level)?, place)));
    let by_number: HashMap<u64, usize> = numbered.collect();
    let by_spelling: HashMap<_, usize> = levels
        .iter()
        .map(|level| canonical(level))
        .zip(0..)
        .collect();
    let find = |level: &String| {
        by_name
            .get(level.as_str())
            .or_else(|| by_spelling.get(&*canonical(level)))
            .or_else(|| by_number.get(&bits(level)?))
    };
    factor
        .levels
        .iter()
        .map(|level| find(level).copied())
        .collect()
}

/// The levels that occur, in their order.
pub(crate) fn in_use(factor: &Factor) -> Vec<String> {
    let levels = factor.levels.iter().zip(factor.counts());
    let used = levels.filter(|&(_, rows)| rows > 0);
    used.map(|(level, _)| level.clone()).collect()
}

fn places(levels: &[String]) -> HashMap<&str, usize> {
    levels.iter().map(String::as_str).zip(0..).collect()
}

fn quoted(levels: &[String]) -> String {
    some_of(levels.iter().map(|level| format!("{level:?}")))
}
