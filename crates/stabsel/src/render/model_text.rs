//! The text of `fit` and `predict`, and of the model that a selection ends with.

use dataset::wording::count;
use gamlss::{CentileCheck, Coefficient, Model, TermTest};
use serde_json::Value;

use super::layout::{p_value, short_table, significant, table};
use crate::Outcome;
use crate::models::EXTRAPOLATED;

/// The most families that the text lists.
const MOST_FAMILIES: usize = 8;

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
        let p = if is_line_of_smooth(model, coefficient) {
            String::new()
        } else {
            p_value(coefficient.p_value?)
        };
        Some(vec![low, high, p])
    };
    let coefficients = coefficients(model, &["95% from", "to", "p"], inference);
    Some(vec![
        summary(model),
        families(model),
        coefficients,
        smooths(model),
        tests(model),
        residuals,
        centile_check(model).unwrap_or_default(),
    ])
}

pub(super) fn predict(outcome: &Outcome) -> Option<Vec<String>> {
    let predictions = outcome.predictions.as_ref()?;
    // The inputs go first here, and a row that is extrapolated gets a mark.
    let mark = predictions
        .columns
        .iter()
        .position(|name| name == EXTRAPOLATED);
    let (own, all) = (
        mark.unwrap_or(predictions.columns.len()),
        predictions.columns.len(),
    );
    let is_marked = |at: &usize| {
        predictions
            .rows
            .iter()
            .any(|row| row.get(*at) == Some(&Value::Bool(true)))
    };
    let order: Vec<usize> = (own + 1..all)
        .chain(0..own)
        .chain(mark.filter(is_marked))
        .collect();
    let names = order.iter().map(|&at| predictions.columns[at].as_str());
    let headings: Vec<&str> = ["row"].into_iter().chain(names).collect();
    let text = |at: usize, cell: Option<&Value>| match (cell, cell.and_then(Value::as_f64)) {
        (_, Some(x)) if at > own && x.abs() < 1e15 && (x * 1e3).round() / 1e3 == x => x.to_string(),
        (_, Some(x)) => significant(x),
        (Some(Value::Bool(is_marked)), _) => if *is_marked { "yes" } else { "" }.to_owned(),
        _ => cell.and_then(Value::as_str).unwrap_or("NA").to_owned(),
    };
    let row = |(row, cells): (usize, &Vec<Value>)| {
        let cells = order.iter().map(|&at| text(at, cells.get(at)));
        [(row + 1).to_string()].into_iter().chain(cells).collect()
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
    if model.censored > 0 {
        text += &format!(
            "\nThe response is censored in {}.",
            count(model.censored, "row")
        );
    }
    if let Some(bounds) = model.spec.truncate {
        text += &format!("\nThe response is truncated to {bounds}.");
    }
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
    let [estimate, error] = estimate_headings(model);
    let headings = [&["<", "<coefficient", estimate, error], headings].concat();
    short_table(
        "coefficients",
        &headings,
        model.coefficients.iter().map(row),
    )
}

/// The headings of the estimates and of their standard errors.
pub(crate) fn estimate_headings(model: &Model) -> [&'static str; 2] {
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
    [estimate, error]
}

/// Such a coefficient shows no p-value, which would be taken for that of the smooth.
pub(crate) fn is_line_of_smooth(model: &Model, coefficient: &Coefficient) -> bool {
    let mut smooths = model.smooths.iter();
    smooths
        .any(|of| of.parameter == coefficient.parameter && coefficient.name.starts_with(&of.term))
}

/// The smooths, and the variances of the random terms.
pub(super) fn smooths(model: &Model) -> String {
    let smooth = |smooth: &gamlss::Smooth| {
        let level = smooth.level.as_ref().map(|level| format!(" for {level}"));
        vec![
            smooth.parameter.to_string(),
            smooth.term.clone() + &level.unwrap_or_default(),
            format!("{:.2}", smooth.df),
        ]
    };
    let variance = |of: &gamlss::Variance| {
        let correlations = Vec::from_iter(of.correlations.iter().map(|r| format!("{r:.2}")));
        let names = [of.parameter.to_string(), of.term.clone(), of.name.clone()];
        let numbers = [
            of.levels.to_string(),
            significant(of.variance),
            significant(of.std_dev),
        ];
        let correlations = (!correlations.is_empty()).then(|| correlations.join(" "));
        names
            .into_iter()
            .chain(numbers)
            .chain(correlations)
            .collect()
    };
    let headings = [
        "<",
        "<random term",
        "<effect",
        "levels",
        "variance",
        "std. dev.",
        "correlation",
    ];
    let is_correlated = model.variances.iter().any(|of| !of.correlations.is_empty());
    let tables = [
        table(
            &["<", "<smooth", "df beyond its line"],
            model.smooths.iter().map(smooth),
        ),
        table(
            &headings[..headings.len() - usize::from(!is_correlated)],
            model.variances.iter().map(variance),
        ),
    ];
    Vec::from_iter(tables.into_iter().filter(|table| !table.is_empty())).join("\n\n")
}

/// The tests that say more than a coefficient's own.
fn tests(model: &Model) -> String {
    let is_whole = |test: &&TermTest| {
        let is_separated = |of: &Coefficient| {
            (of.parameter == test.parameter && of.name.starts_with(&test.term))
                && of.std_error.is_some_and(|error| error.0.is_infinite())
        };
        test.df != 1.0
            || model.smooths.iter().any(|of| of.term == test.term)
            || model.coefficients.iter().any(is_separated)
    };
    let row = |test: &TermTest| {
        let df = ((test.df * 100.0).round() / 100.0).to_string();
        vec![
            test.parameter.to_string(),
            test.term.clone(),
            df,
            format!("{:.2}", test.statistic),
            p_value(test.p_value),
        ]
    };
    let rows: Vec<_> = model.tests.iter().filter(is_whole).map(row).collect();
    short_table(
        "tests",
        &["<", "<whole term", "df", "statistic", "p"],
        rows.into_iter(),
    )
}

fn families(model: &Model) -> String {
    let row = |score: &gamlss::FamilyScore| {
        let numbers = [score.df?, score.aic?, score.bic?].map(|x| format!("{x:.1}"));
        let names = [score.family.to_string(), score.family.title().to_owned()];
        Some(names.into_iter().chain(numbers).collect())
    };
    let rows: Vec<_> = model
        .families
        .iter()
        .filter_map(row)
        .take(MOST_FAMILIES)
        .collect();
    let more = match model.families.len() - rows.len() {
        0 => String::new(),
        hidden => format!("\n  … and {hidden} more; --format csv --table families lists all."),
    };
    table(&["<family", "<", "df", "AIC", "BIC"], rows) + &more
}

/// For a continuous response along a smooth, which is what a centile chart is.
fn centile_check(model: &Model) -> Option<String> {
    let check = model
        .centile_check
        .as_ref()
        .filter(|check| check.ranges.len() > 1)?;
    let is_smooth = model
        .smooths
        .iter()
        .any(|of| of.parameter == gamlss::Parameter::Mu);
    let centiles = CentileCheck::CENTILES.map(|percent| format!("{percent}%"));
    let headings = [&*check.column, "to", "rows"]
        .into_iter()
        .chain(centiles.iter().map(String::as_str));
    let headings: Vec<&str> = headings.chain(["mean", "var.", "skew.", "kurt."]).collect();
    let row = |of: &gamlss::RangeCheck| {
        let place = [
            significant(of.from),
            significant(of.to),
            of.rows.to_string(),
        ];
        let moments = [of.mean, of.variance, of.skewness, of.kurtosis].map(|x| format!("{x:.2}"));
        place
            .into_iter()
            .chain(of.under.map(|share| format!("{share:.1}")))
            .chain(moments)
            .collect()
    };
    (is_smooth && !model.spec.family.support().is_discrete()).then(|| {
        let rows = table(&headings, check.ranges.iter().map(row));
        format!("  The percentage of rows under each centile, and the residuals' moments:\n{rows}")
    })
}
