//! The tables that a fitted model gives.

use gamlss::{Axis, CentileCheck, Coefficient, Effect, Model, RangeCheck};
use serde_json::{Value, json};

use crate::{Error, Records, Task};

/// The tables of `task`'s model, apart from its coefficients.
pub(super) fn names(task: &Task) -> Vec<&'static str> {
    if let Task::Predict(spec) = task {
        return spec.calibrate.iter().map(|_| "levels").collect();
    }
    let Some(spec) = task.model_spec() else {
        return Vec::new();
    };
    let has_random = spec
        .formulas
        .values()
        .any(|of| !of.grouping_names().is_empty());
    let names = [
        ("tests", matches!(task, Task::Fit(_))),
        ("families", spec.choose_family),
        ("variances", has_random),
        ("levels", has_random),
        ("effects", true),
        ("centiles", true),
    ];
    names
        .into_iter()
        .filter_map(|(name, is_there)| is_there.then_some(name))
        .collect()
}

pub(super) fn table(name: &str, model: &Model) -> Result<Records, Error> {
    let (leading, items): (&[&str], Value) = match name {
        "coefficients" => (
            &[
                "parameter",
                "name",
                "estimate",
                "std_error",
                "lower",
                "upper",
                "p_value",
            ],
            model.coefficients.iter().map(with_ends).collect(),
        ),
        "tests" => (
            &["parameter", "term", "df", "statistic", "p_value"],
            json!(model.tests),
        ),
        "families" => (&["family", "df"], json!(model.families)),
        "variances" => (
            &[
                "parameter",
                "term",
                "name",
                "levels",
                "variance",
                "std_dev",
                "df",
            ],
            json!(model.variances),
        ),
        "levels" => (&["parameter", "term"], json!(model.level_effects()?)),
        "effects" => (
            &[
                "parameter",
                "column",
                "by",
                "level",
                "value",
                "estimate",
                "lower",
                "upper",
            ],
            model.effects()?.iter().flat_map(points).collect(),
        ),
        _ => (
            &["column", "from", "to", "rows"],
            model.centile_check.iter().flat_map(ranges).collect(),
        ),
    };
    Ok(Records::new(leading, items))
}

fn with_ends(coefficient: &Coefficient) -> Value {
    let mut row = json!(coefficient);
    let ends = row
        .as_object_mut()
        .and_then(|fields| fields.remove("interval"))
        .unwrap_or_default();
    (row["lower"], row["upper"]) = (ends[0].clone(), ends[1].clone());
    row
}

/// A factor's points have a `level` and no `value`. Those of a curve by group have both.
fn points(effect: &Effect) -> impl Iterator<Item = Value> {
    let points = effect.estimates.iter().zip(&effect.margins).enumerate();
    points.map(move |(point, (estimate, margin))| {
        let (level, value) = match &effect.axis {
            Axis::Numbers(grid) => (effect.level.as_ref(), Some(grid[point])),
            Axis::Levels(levels) => (levels.get(point), None),
        };
        json!({
            "parameter": effect.parameter, "column": effect.column, "by": effect.by, "level": level,
            "value": value, "estimate": estimate, "lower": estimate - margin, "upper": estimate + margin,
        })
    })
}

fn ranges(check: &CentileCheck) -> impl Iterator<Item = Value> {
    check.ranges.iter().map(|range| {
        let RangeCheck {
            from,
            to,
            rows,
            under,
            ..
        } = range;
        let mut row = json!({ "column": check.column, "from": from, "to": to, "rows": rows });
        for (percent, share) in CentileCheck::CENTILES.iter().zip(under) {
            row[format!("under_{percent}")] = json!(share);
        }
        (row["mean"], row["variance"]) = (json!(range.mean), json!(range.variance));
        (row["skewness"], row["kurtosis"]) = (json!(range.skewness), json!(range.kurtosis));
        row
    })
}
