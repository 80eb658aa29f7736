//! Signs that a column or a table is not what it was read as.

use ndarray::{Array2, Axis};
use rustc_hash::FxHashMap;

use crate::column::distinct;
use crate::identifiers::has_word;
use crate::wording::{list, quote};
use crate::{Column, Error, Table, cell, label, number};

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
    let is_inexact = |&x: &f64| number::is_long_code(x) && (0.0..1e20).contains(&x);
    // One such number makes the sum of squares long too, which is far quicker than a search.
    let numbers = column.numbers().filter(|x| {
        let squares = numerics::simd::dot(x, x);
        squares.is_nan() || number::is_long_code(squares.sqrt())
    })?;
    numbers.iter().any(is_inexact).then(|| {
        format!(
            "column {} has numbers of 16 or more digits, which are rounded; if they are codes, name it in --categorical, or give them as text",
            quote(&column.name)
        )
    })
}

/// A warning if two of the column's levels differ only in case or the like, or are one number.
pub(crate) fn levels_alike(column: &Column) -> Option<String> {
    let mut seen = FxHashMap::default();
    column.factor()?.levels.iter().find_map(|level| {
        let key = match level.parse::<f64>() {
            Ok(number) if !number::is_long_code(number) => number.to_string(),
            _ => label::loose(level),
        };
        let earlier = seen.insert(key, level)?;
        Some(format!(
            "the levels {} and {} of column {} differ only in spelling, and are kept apart",
            quote(earlier),
            quote(level),
            quote(&column.name)
        ))
    })
}

/// A warning if a column that is named like a date holds a spreadsheet's numbers for the days from
/// 1954 to 2064.
pub(crate) fn day_numbers(column: &Column) -> Option<String> {
    let is_named_so = || has_word(&column.name, &["date", "day", "datum"]);
    let is_day = |x: &f64| x.is_nan() || (20_000.0..60_000.0).contains(x);
    (column.numbers()?.iter().all(is_day) && is_named_so()).then(|| {
        format!(
            "column {} looks like dates saved as numbers; if so, leave it out with --exclude",
            quote(&column.name)
        )
    })
}

/// A warning if the last row is labelled like a summary of the others.
pub(crate) fn row_of_totals(column: &Column) -> Option<String> {
    let factor = column.factor()?;
    let (last, earlier) = factor.codes.split_last()?;
    let label = factor.label(earlier.len())?;
    let is_summary = cell::is_total(label) || ["mean", "average"].contains(&&*label.to_lowercase());
    (is_summary && !earlier.contains(last)).then(|| {
        format!(
            "the last row is labelled {} and was read as data; if it sums up the others, delete it",
            quote(label)
        )
    })
}

/// A warning if a frame's strings are levels where a file's cells would be missing, or numbers.
pub(crate) fn strings_as_levels(column: &Column) -> Option<String> {
    let (levels, name) = (&column.factor()?.levels, quote(&column.name));
    match levels.iter().find(|level| cell::is_missing(level)) {
        Some(level) => Some(format!(
            "the text {} in column {name} is a level; if it means a missing value, name it in --missing",
            quote(level)
        )),
        None => cell::are_measurements(levels).then(|| {
            format!("column {name} is text, so each of its numbers is a level; if they are measurements, convert it")
        }),
    }
}

/// Refuses a square table that is symmetric, or a triangle, with correlations within ±1.
pub(crate) fn check_not_matrix(table: &Table) -> Result<(), Error> {
    let size = table.rows();
    let columns: Vec<&[f64]> = table.columns().iter().filter_map(Column::numbers).collect();
    let fits = |i: usize, j: usize| {
        let (x, mirrored) = (columns[i][j], columns[j][i]);
        let scale = (columns[i][i] * columns[j][j]).sqrt();
        x.abs().max(mirrored.abs()) <= 1.001 * scale
            && (x.is_nan() || mirrored.is_nan() || (x - mirrored).abs() <= 0.001 * scale)
    };
    match size > 2 && columns.len() == size && (0..size).all(|i| (0..i).all(|j| fits(i, j))) {
        true => Err(Error::Data(
            "the table is a correlation or covariance matrix, not rows of data; give the rows, or for `learn` put the sample size on a line above the names".into(),
        )),
        false => Ok(()),
    }
}

/// A note if rows that are named by the column `labels` seem to be the variables: they are called
/// genes or the like, or they differ widely in size where the columns are all alike.
pub(crate) fn turned(table: &Table, labels: &str) -> Option<String> {
    const FEATURES: [&str; 9] = [
        "gene",
        "probe",
        "transcript",
        "protein",
        "metabolite",
        "otu",
        "asv",
        "taxon",
        "feature",
    ];
    const SAMPLE: usize = 200;
    let columns = table.columns().iter().take(SAMPLE).map(Column::numbers);
    let columns: Vec<&[f64]> = columns
        .collect::<Option<_>>()
        .filter(|all: &Vec<_>| all.len() > 3)?;
    let cells = Array2::from_shape_fn((table.rows().min(SAMPLE), columns.len()), |(i, j)| {
        columns[j][i]
    });
    let cells = cells.mapv(|x| if x.is_nan() { 0.0 } else { x });
    let [by_column, by_row] = [0, 1].map(|axis| {
        cells
            .mean_axis(Axis(axis))
            .map_or(0.0, |means| means.var(0.0))
    });
    (has_word(labels, &FEATURES) || by_row > 10.0 * by_column && 2.0 * by_row > cells.var(0.0)).then(|| {
        "the columns were read as the variables; if the rows are, as in a table of gene expression, use --transpose".to_owned()
    })
}
