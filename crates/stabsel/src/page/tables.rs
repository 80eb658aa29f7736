//! A result's tables, trimmed and rounded for reading.

use report::{Block, Column, Table};
use serde_json::Value;

use super::{left_out, plain};
use crate::render::layout::{p_value, significant};
use crate::{Outcome, Records};

const MOST_ROWS: usize = 500;

/// Each kind of edge, as files and as pages write it.
const ARROWS: [(&str, &str); 7] = [
    ("-->", "⟶"),
    ("<--", "⟵"),
    ("---", "——"),
    ("<->", "⟷"),
    ("o->", "○⟶"),
    ("<-o", "⟵○"),
    ("o-o", "○—○"),
];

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

/// Every table that has rows, but for the curves and effects, which are only the points of their pictures.
pub(super) fn all(outcome: &Outcome) -> Vec<Block> {
    let hidden: &[&str] = match outcome.selection() {
        // It takes no account of the selection.
        Some(_) => &["p_value"],
        None => &[],
    };
    let hidden = [hidden, &MINOR_FUNCTIONALS].concat();
    let names = outcome.table_names().into_iter();
    let tables = names
        .filter(|&name| !matches!(name, "curves" | "effects"))
        .filter_map(|name| Some((name, outcome.table(name).ok()?)));
    tables
        .filter(|(_, records)| !records.rows.is_empty())
        .map(|(name, records)| Block::Table(table(name, records, &hidden)))
        .collect()
}

fn table(name: &str, mut records: Records, hidden: &[&str]) -> Table {
    let position = |name: &str| records.columns.iter().position(|column| column == name);
    let keys = ["proportion", "frequency", "weight"].map(position);
    if let Some((kind, is_sure)) = position("kind").zip(position("direction_stable")) {
        for row in records.rows.iter_mut().filter(|row| row[is_sure] == false) {
            let symbol = row[kind].as_str().filter(|symbol| symbol.ends_with('>'));
            row[kind] = symbol.map_or(row[kind].clone(), |symbol| {
                format!("{} ?", arrow(symbol)).into()
            });
        }
    }
    let rank =
        |row: &Vec<Value>| keys.map(|key| row.get(key?)?.as_f64().map(|x| x.abs().to_bits()));
    records
        .rows
        .sort_by_cached_key(|row| std::cmp::Reverse(rank(row)));

    let shown = &records.rows[..records.rows.len().min(MOST_ROWS)];
    let mut cut = left_out(shown.len(), records.rows.len(), "rows");
    if !cut.is_empty() {
        cut += &format!(" Run with --format csv --table {name} for all, or see the result file.");
    }
    let numbers = (name == "predictions").then(|| Column {
        name: "row".to_owned(),
        numeric: true,
        cells: (1..=shown.len()).map(|row| row.to_string()).collect(),
    });
    let is_blank = |cell: &&Value| {
        cell.is_null() || **cell == false || (name == "frequencies" && **cell == 0.0)
    };
    let columns = (0..).zip(&records.columns).filter_map(|(at, heading)| {
        let cells = shown
            .iter()
            .map(|row| row.get::<usize>(at).unwrap_or(&Value::Null));
        let cells: Vec<&Value> = cells.collect();
        let is_wanted = !hidden.contains(&heading.as_str()) && !cells.iter().all(is_blank);
        is_wanted.then(|| column(name, heading, &cells))
    });
    let (title, explanation) = describe(name);
    Table {
        title: format!("{title} ({})", records.rows.len()),
        caption: format!("{explanation}{cut}"),
        columns: numbers.into_iter().chain(columns).collect(),
    }
}

/// A table's title, and what its headings don't say.
fn describe(table: &str) -> (&str, &str) {
    match table {
        "edges" => (
            "Edges",
            "The weight is the partial correlation on all rows, and the strength its size, also at \
             factors. The direction is the share of the subsamples with this very kind of edge.",
        ),
        "path" => ("Points of the path", ""),
        "frequencies" => (
            "Pairs that were ever adjacent",
            "The share of the subsamples with any edge, and with each kind.",
        ),
        "confidence" => (
            "Confidence over c0",
            "The area is the mean share over c0, and area pos its part above the threshold. \
             The cover is the share of the grid that reaches the threshold. The index is 1 less \
             the lowest c0 down to which the share stays at 0.95 or more.",
        ),
        "terms" => (
            "Terms",
            "A term is kept from the false discovery rate q up. The positive share is that of the selections with a positive coefficient.",
        ),
        "clusters" => (
            "Clusters of interchangeable terms",
            "The proportion is the share of the subsamples that selected any member.",
        ),
        "coefficients" => ("Coefficients", "On the scale of each parameter's link."),
        "tests" => (
            "Tests of whole terms",
            "Each against its absence, given all the others.",
        ),
        "families" => ("Families that were tried", ""),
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
            "By ranges of the main predictor: the percentage of rows under each centile, and the \
             moments of the quantile residuals, which should be near 0, 1, 0 and 3.",
        ),
        "c0_scores" => (
            "Scores of c0",
            "The score adds up how far the stable terms exceed the threshold.",
        ),
        "scores" => ("Scores of the configurations", ""),
        "predictions" => ("Predictions", ""),
        other => (other, ""),
    }
}

fn column(table: &str, heading: &str, cells: &[&Value]) -> Column {
    let numbers: Vec<f64> = cells.iter().filter_map(|cell| cell.as_f64()).collect();
    let has_any_scale = matches!(
        table,
        "coefficients" | "predictions" | "variances" | "levels" | "centiles" | "path" | "scores"
    );
    let is_exact = |&decimals: &usize| {
        let is_exact = |&x: &f64| x.abs() < 1e9 && format!("{x:.decimals$}").parse() == Ok(x);
        numbers.iter().all(is_exact)
    };
    // As few decimals as show every number exactly, but shares always have two.
    let are_counts = cells.iter().all(|cell| !cell.is_f64());
    let fewest = if has_any_scale || are_counts { 0 } else { 2 };
    let decimals = (fewest..4).find(is_exact).or((!has_any_scale).then_some(3));
    let text = |cell: &&Value| match (cell, cell.as_f64(), decimals) {
        (_, Some(x), _) if heading == "p_value" || heading == "q" => p_value(x),
        (_, Some(x), _) if heading == "coefficient" => significant(x),
        (_, Some(x), Some(decimals)) => format!("{x:.decimals$}"),
        (_, Some(x), None) if table == "scores" && x.abs() >= 1.0 => format!("{x:.3}"),
        (_, Some(x), None) => significant(x),
        (Value::Bool(true), ..) => "yes".to_owned(),
        (Value::String(text), ..) => match heading {
            "kind" => arrow(text).to_owned(),
            "term" | "terms" | "name" => plain(text),
            _ => text.clone(),
        },
        _ => String::new(),
    };
    let name = match heading {
        "lower" | "upper" => format!("95% {heading}"),
        _ => arrow(heading).replace('_', " "),
    };
    Column {
        name,
        numeric: !numbers.is_empty(),
        cells: cells.iter().map(text).collect(),
    }
}

fn arrow(text: &str) -> &str {
    let found = ARROWS.into_iter().find(|&(marks, _)| marks == text);
    found.map_or(text, |(_, arrow)| arrow)
}
