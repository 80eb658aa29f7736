//! A result's tables, explained and rounded for reading.

use report::{Block, Column, Table};
use serde_json::{Value, json};

use super::MOST_ITEMS;
use super::edges::arrow;
use super::words::{left_out, plain};
use crate::models::EXTRAPOLATED;
use crate::render::layout::{p_value, significant};
use crate::render::model_text::{estimate_headings, is_line_of_smooth};
use crate::{Outcome, Records};

/// The columns of `confidence` that only a program would want.
const MINOR_FUNCTIONALS: [&str; 8] = [
    "max_count",
    "max_proportion",
    "w_area",
    "sup",
    "inf",
    "quantiles_1",
    "quantiles_2",
    "quantiles_3",
];

/// The table with this name, if the result has it and it has rows.
pub(super) fn named(outcome: &Outcome, name: &str) -> Option<Block> {
    let records = records(outcome, name).filter(|records| !records.rows.is_empty())?;
    let shown = &records.rows[..records.rows.len().min(MOST_ITEMS)];
    let is_blank = |cell: &&Value| {
        cell.is_null() || **cell == false || (name == "frequencies" && **cell == 0.0)
    };
    let columns = records
        .columns
        .iter()
        .enumerate()
        .filter_map(|(at, heading)| {
            let cells = Vec::from_iter(shown.iter().map(|row| row.get(at).unwrap_or(&Value::Null)));
            let is_minor = MINOR_FUNCTIONALS.contains(&heading.as_str())
                || (name, heading.as_str()) == ("centiles", "column");
            let is_wanted = !is_minor && !cells.iter().all(is_blank);
            is_wanted.then(|| column(name, heading, &cells))
        });
    let (title, explanation) = describe(outcome, name);
    let cut = left_out(
        shown.len(),
        records.rows.len(),
        &format!("rows; --format csv --table {name} gives all"),
    );
    Some(Block::Table(Table {
        title: format!("{title} ({})", records.rows.len()),
        caption: explanation + &cut,
        columns: columns.collect(),
        of_links: false,
        folded: matches!(name, "frequencies" | "path" | "levels" | "c0_scores"),
    }))
}

/// A table as the page has it, where that is not as the result has it.
fn records(outcome: &Outcome, name: &str) -> Option<Records> {
    if name == "smooths" {
        let smooths = outcome.model.as_ref()?.smooths.iter();
        let rows = smooths.map(|of| {
            json!({"parameter": of.parameter, "term": of.term, "level": of.level, "df_beyond_its_line": of.df})
        });
        return Some(Records::new(&[], Vec::from_iter(rows)));
    }
    outcome.table_names().into_iter().find(|&own| own == name)?;
    let mut records = outcome.table(name).ok()?;
    let position = |name: &str| records.columns.iter().position(|column| column == name);
    match name {
        "frequencies" | "clusters" => {
            let at = position("proportion")?;
            let share = |row: &Vec<Value>| row[at].as_f64().unwrap_or_default();
            records.rows.sort_by(|a, b| share(b).total_cmp(&share(a)));
        }
        "coefficients" => {
            let model = outcome.model.as_deref()?;
            let (estimate, error, p) = (
                position("estimate")?,
                position("std_error")?,
                position("p_value")?,
            );
            for (row, coefficient) in records.rows.iter_mut().zip(&model.coefficients) {
                if outcome.selection().is_some() || is_line_of_smooth(model, coefficient) {
                    row[p] = Value::Null;
                }
                if coefficient.estimate.is_none() {
                    row[estimate] = "aliased".into();
                }
            }
            [records.columns[estimate], records.columns[error]] =
                estimate_headings(model).map(str::to_owned);
        }
        // The rows' own values, which come last, stay off the page.
        "predictions" => {
            let own = position(EXTRAPOLATED).map_or(records.columns.len(), |last| last + 1);
            records.columns.truncate(own);
            records.columns.insert(0, "row".to_owned());
            for (number, row) in (1..).zip(&mut records.rows) {
                row.insert(0, number.into());
            }
        }
        _ => {}
    }
    Some(records)
}

/// A table's title, and what its headings don't say.
fn describe<'a>(outcome: &Outcome, table: &'a str) -> (&'a str, String) {
    let (title, explanation) = match table {
        "path" => ("Points of the path", ""),
        "frequencies" => (
            "Every pair that some subsample joined",
            "The share of the subsamples with any edge, and with each kind.",
        ),
        "confidence" => (
            "Confidence over c0",
            "The area is the mean share over c0, and area pos its part above the threshold. \
             The cover is the share of the grid that reaches the threshold. The index is 1 less \
             the lowest c0 down to which the share stays at 0.95 or more.",
        ),
        "clusters" => (
            "Sets of interchangeable terms",
            "The proportion is the share of the subsamples that selected any member, and q is for the claim that some member matters.",
        ),
        "coefficients" => return ("Coefficients", of_coefficients(outcome)),
        "smooths" => (
            "Smooths",
            "How much each curve bends, in degrees of freedom (df). At 0 it is a straight line.",
        ),
        "tests" => (
            "Tests of whole terms",
            "Each is against its absence, given all the others.",
        ),
        "families" => ("Families that were tried", "A lower AIC or BIC is better."),
        "variances" => (
            "Variances of the random terms",
            "On the scale of each parameter's link.",
        ),
        "levels" => (
            "Random effects",
            "Each level's departure from the population.",
        ),
        "centiles" => (
            "Check of the centiles",
            "For each range of the worm plots: the percentage of its rows under each centile, and the residuals' mean, \
             variance, skewness and kurtosis, which should be near 0, 1, 0 and 3.",
        ),
        "c0_scores" => (
            "Scores of c0",
            "The score adds up how far the stable terms exceed the threshold.",
        ),
        "scores" => ("Scores of the configurations", ""),
        "predictions" => (
            "Predictions",
            "By the number of the row in its file. The rows' own values are not on this page.",
        ),
        other => (other, ""),
    };
    (title, explanation.to_owned())
}

fn of_coefficients(outcome: &Outcome) -> String {
    let links = outcome.model.iter().flat_map(|model| &model.spec.links);
    let links =
        super::words::list(links.map(|(parameter, link)| format!("{link} for {parameter}")));
    let selection = match &outcome.terms {
        Some(terms) if terms.iter().any(|term| term.q.is_some()) => {
            " The intervals allow for the selection; the standard errors do not."
        }
        Some(_) => " The standard errors and intervals ignore the selection.",
        None => "",
    };
    format!("On the scale of each parameter's link: {links}.{selection}")
}

fn column(table: &str, heading: &str, cells: &[&Value]) -> Column {
    let numbers: Vec<f64> = cells.iter().filter_map(|cell| cell.as_f64()).collect();
    let has_any_scale = match table {
        "centiles" => matches!(heading, "from" | "to"),
        _ => matches!(
            table,
            "coefficients" | "predictions" | "variances" | "levels" | "path" | "scores"
        ),
    };
    let is_exact = |&decimals: &usize| {
        let is_exact = |&x: &f64| x.abs() < 1e9 && format!("{x:.decimals$}").parse() == Ok(x);
        numbers.iter().all(is_exact)
    };
    let decimals = match has_any_scale || cells.iter().all(|cell| !cell.is_f64()) {
        true => (0..4).find(is_exact),
        false if heading.starts_with("under_") => Some(1),
        false => Some(2),
    };
    let text = |cell: &&Value| match (cell, cell.as_f64(), decimals) {
        (_, Some(x), _) if heading == "p_value" || heading == "q" => p_value(x),
        (_, Some(x), Some(decimals)) => {
            let rounds_to_zero = x.abs() < 0.5 * 0.1_f64.powi(decimals as i32);
            format!("{:.decimals$}", if rounds_to_zero { 0.0 } else { x })
        }
        (_, Some(x), None) if table == "scores" && x.abs() >= 1.0 => format!("{x:.3}"),
        (_, Some(x), None) => significant(x),
        (Value::Bool(true), ..) => "yes".to_owned(),
        (Value::String(text), ..) if matches!(heading, "term" | "terms" | "name") => plain(text),
        (Value::String(text), ..) => text.clone(),
        _ => String::new(),
    };
    let name = match heading {
        "lower" => "95% from".to_owned(),
        "upper" => "to".to_owned(),
        "p_value" => "p".to_owned(),
        "parameter" => "for".to_owned(),
        _ if heading.starts_with("under_") => heading.replace('_', " ") + "%",
        _ => arrow(heading).replace('_', " "),
    };
    Column {
        name,
        numeric: !numbers.is_empty(),
        cells: cells.iter().map(text).collect(),
    }
}
