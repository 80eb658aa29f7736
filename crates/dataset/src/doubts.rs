//! Signs that a column is not what it was read as.

use rustc_hash::FxHashMap;

use crate::column::distinct;
use crate::wording::{list, quote};
use crate::{Column, Table, cell};

/// A note on the numeric columns that may well be codes for categories.
pub(crate) fn few_integers(table: &Table) -> Option<String> {
    let is_codes = |values: Vec<f64>| values.len() >= 3 && values.iter().all(|x| x.fract() == 0.0);
    let is_suspect = |column: &&Column| {
        column
            .numbers()
            .and_then(|x| distinct(x, 5))
            .is_some_and(is_codes)
    };
    let suspects = table.columns().iter().filter(is_suspect);
    let names: Vec<&str> = suspects.map(|column| column.name.as_str()).collect();
    (!names.is_empty()).then(|| {
        format!(
            "read {} as numeric, with only three to five whole values; if those are categories, use --categorical",
            list(&names)
        )
    })
}

/// A warning if what may be codes for groups or levels are too long to be told apart as numbers.
pub(crate) fn long_codes(column: &Column) -> Option<String> {
    let is_inexact = |&x: &f64| cell::is_long_code(x) && (0.0..1e20).contains(&x);
    // One such number makes the sum of squares long too, which is far quicker than a search.
    let numbers = column.numbers().filter(|x| {
        let squares = numerics::simd::dot(x, x);
        squares.is_nan() || cell::is_long_code(squares.sqrt())
    })?;
    numbers.iter().any(is_inexact).then(|| {
        format!(
            "column {} has numbers of 16 or more digits, which are rounded; if they are codes, name it in --categorical, or give them as text",
            quote(&column.name)
        )
    })
}

/// A warning if two of the column's levels differ only in case, or are one number.
pub(crate) fn levels_alike(column: &Column) -> Option<String> {
    let mut seen = FxHashMap::default();
    column.factor()?.levels.iter().find_map(|level| {
        let (key, how) = match level.parse::<f64>() {
            Ok(number) if !cell::is_long_code(number) => (number.to_string(), "spelling"),
            _ => (level.to_lowercase(), "case"),
        };
        let earlier = seen.insert(key, level)?;
        Some(format!(
            "the levels {} and {} of column {} differ only in {how}, and are kept apart",
            quote(earlier),
            quote(level),
            quote(&column.name)
        ))
    })
}

/// A warning if a column that is named like a date holds a spreadsheet's numbers for the days from
/// 1954 to 2064.
pub(crate) fn day_numbers(column: &Column) -> Option<String> {
    let name = column.name.to_lowercase();
    let is_named_so = name
        .split([' ', '_', '.'])
        .any(|word| matches!(word, "date" | "day" | "datum"));
    let is_day = |x: &f64| x.is_nan() || (20_000.0..60_000.0).contains(x);
    (is_named_so && column.numbers()?.iter().all(is_day)).then(|| {
        format!(
            "column {} looks like dates saved as numbers; if so, leave it out with --exclude",
            quote(&column.name)
        )
    })
}

/// A warning if the last row is labelled like a summary of the others.
pub(crate) fn row_of_totals(column: &Column) -> Option<String> {
    const LABELS: [&str; 6] = ["total", "totals", "grand total", "sum", "mean", "average"];
    let factor = column.factor()?;
    let (last, earlier) = factor.codes.split_last()?;
    let label = factor.label(earlier.len())?;
    (LABELS.contains(&label.to_lowercase().as_str()) && !earlier.contains(last)).then(|| {
        format!(
            "the last row is labelled {} and was read as data; if it sums up the others, delete it",
            quote(label)
        )
    })
}
