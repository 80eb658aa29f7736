//! The text of `fit` and `predict`, and of the model that a selection ends with.

use dataset::wording::count;
use gamlss::{Coefficient, Model};
use serde_json::Value;

use super::layout::{p_value, short_table, significant, table};
use crate::Outcome;

pub(super) fn fit(outcome: &Outcome) -> Option<Vec<String>> {
    let model = outcome.model.as_deref()?;
    let of = &model.residuals;
    let residuals = format!(
        "Quantile residuals: mean {:.2}, variance {:.2}, skewness {:.2}, kurtosis {:.2}.\n\
         If the family fits, these are near 0, 1, 0 and 3.",
        of.mean, of.variance, of.skewness, of.kurtosis,
    );
    let inference = |coefficient: &Coefficient| {
        let [low, high] = coefficient.interval?.map(|end| significant(end.0));
        Some(vec![low, high, p_value(coefficient.p_value?)])
    };
    let coefficients = coefficients(model, &["95% from", "to", "p"], inference);
    Some(vec![
        summary(model),
        coefficients,
        smooths(model),
        residuals,
    ])
}

pub(super) fn predict(outcome: &Outcome) -> Option<Vec<String>> {
    let predictions = outcome.predictions.as_ref()?;
    let names = predictions.columns.iter().map(String::as_str);
    let headings: Vec<&str> = ["row"].into_iter().chain(names).collect();
    let text = |cell: &Value| {
        cell.as_f64()
            .map_or_else(|| cell.as_str().unwrap_or("NA").to_owned(), significant)
    };
    let row = |(row, cells): (usize, &Vec<Value>)| {
        [(row + 1).to_string()]
            .into_iter()
            .chain(cells.iter().map(text))
            .collect()
    };
    Some(vec![short_table(
        "predictions",
        &headings,
        predictions.rows.iter().enumerate().map(row),
    )])
}

/// The family, the fit's measures and the formulas.
pub(super) fn summary(model: &Model) -> String {
    let family = model.spec.family;
    let mut text = format!(
        "{family} ({}) on {}: deviance {:.2}, df {}, AIC {:.2}, BIC {:.2}.",
        family.title(),
        count(model.rows, "row"),
        model.deviance,
        (model.df * 100.0).round() / 100.0,
        model.aic,
        model.bic,
    );
    if !model.converged {
        text += "\nThe fit did not converge, so these numbers are not reliable.";
    }
    for (parameter, formula) in &model.spec.formulas {
        let link = model
            .spec
            .links
            .get(parameter)
            .map(|link| format!("{link} link"));
        text += &format!(
            "\n  {:<5}  {formula}   ({})",
            parameter.name(),
            link.unwrap_or_default()
        );
    }
    if let Some(level) = model.success_level() {
        text += &format!("\nA success is `{level}`.");
    }
    text
}

/// Each coefficient's estimate and standard error, and then the columns that `more` gives.
pub(super) fn coefficients(
    model: &Model,
    headings: &[&str],
    more: impl Fn(&Coefficient) -> Option<Vec<String>>,
) -> String {
    let row = |coefficient: &Coefficient| {
        let mut row = vec![coefficient.parameter.to_string(), coefficient.name.clone()];
        row.push(
            coefficient
                .estimate
                .map_or_else(|| "aliased".to_owned(), significant),
        );
        row.extend(coefficient.std_error.map(|error| significant(error.0)));
        row.extend(more(coefficient).unwrap_or_default());
        row
    };
    let estimate = if model.spec.standardize {
        "per s.d."
    } else {
        "estimate"
    };
    let error = if model.spec.group.is_some() {
        "robust error"
    } else {
        "std. error"
    };
    let headings = [&["<", "<coefficient", estimate, error], headings].concat();
    short_table(
        "coefficients",
        &headings,
        model.coefficients.iter().map(row),
    )
}

pub(super) fn smooths(model: &Model) -> String {
    let row = |smooth: &gamlss::Smooth| {
        vec![
            smooth.parameter.to_string(),
            smooth.term.clone(),
            format!("{:.2}", smooth.df),
        ]
    };
    table(
        &["<", "<smooth", "df beyond its line"],
        model.smooths.iter().map(row),
    )
}
