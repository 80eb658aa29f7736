//! Signs that a column or a table is not what it was read as.

use ndarray::{Array2, Axis};
use rustc_hash::FxHashMap;

use crate::column::distinct;
use crate::identifiers::has_word;
use crate::number::is_long_code;
use crate::wording::{list, quote};
use crate::{Column, Error, Table, cell, label};

/// A note on the numeric columns that may well be codes for categories.
pub(crate) fn few_integers(table: &Table) -> Option<String> {
    let suspects = table.columns().iter().filter_map(|column| {
        let values = distinct(column.numbers()?, 5)?;
        (values.len() >= 3 && values.iter().all(|x| x.fract() == 0.0)).then_some(&column.name)
    });
    let names = list(&Some(Vec::from_iter(suspects)).filter(|names| !names.is_empty())?);
    let doubt = "if those are categories, use --categorical";
    Some(format!(
        "only three to five whole numbers occur in {names}; {doubt}"
    ))
}

fn about(column: &Column, doubt: &str) -> String {
    format!("column {} {doubt}", quote(&column.name))
}

/// A warning if what may be codes for groups or levels are too long to be told apart as numbers.
pub(crate) fn long_codes(column: &Column) -> Option<String> {
    let is_inexact = |&x: &f64| is_long_code(x) && (0.0..1e20).contains(&x);
    // One such number makes the sum of squares long too, which is far quicker than a search.
    let numbers = column.numbers()?;
    let size = numerics::simd::dot(numbers, numbers).sqrt();
    let doubt = "has numbers of 16 or more digits, which are rounded; if they are codes, name it in --categorical, or give them as text";
    let is_long = (size.is_nan() || is_long_code(size)) && numbers.iter().any(is_inexact);
    is_long.then(|| about(column, doubt))
}

/// A warning if two of the column's levels differ only in case or the like, or are one number.
pub(crate) fn levels_alike(column: &Column) -> Option<String> {
    let mut seen = FxHashMap::default();
    column.factor()?.levels.iter().find_map(|level| {
        let key = match level.parse::<f64>() {
            Ok(number) if !is_long_code(number) => number.to_string(),
            _ => label::loose(level),
        };
        let [a, b, name] = [seen.insert(key, level)?, level, &column.name].map(|x| quote(x));
        let doubt = "differ only in spelling, and are kept apart";
        Some(format!("the levels {a} and {b} of column {name} {doubt}"))
    })
}

/// A warning if a column that is named like a date has a spreadsheet's days from 1954 to 2064.
pub(crate) fn day_numbers(column: &Column) -> Option<String> {
    let is_day = |x: &f64| x.is_nan() || (20_000.0..60_000.0).contains(x);
    let are_days = column.numbers()?.iter().all(is_day) && has_word(&column.name, "date day datum");
    let doubt = "looks like dates saved as numbers; if so, leave it out with --exclude";
    are_days.then(|| about(column, doubt))
}

/// A warning if the last row is labelled like a summary of the others.
pub(crate) fn row_of_totals(column: &Column) -> Option<String> {
    let (last, earlier) = column.factor()?.codes.split_last()?;
    let label = column.factor()?.label(earlier.len())?;
    let is_summary = cell::is_total(label) || label.eq_ignore_ascii_case("average");
    let doubt = "and was read as data; if it sums up the others, delete it";
    let warning = || format!("the last row is labelled {} {doubt}", quote(label));
    (is_summary && !earlier.contains(last)).then(warning)
}

/// A warning if a frame's strings are levels where a file's cells would be missing, or numbers.
pub(crate) fn strings_as_levels(column: &Column) -> Option<String> {
    let levels = &column.factor()?.levels;
    let gap = levels.iter().find(|level| cell::is_missing(level));
    let gap = gap.map(|x| format!("has the level `{x}`; if it is missing, name it in --missing"));
    let text = "is text, so each of its numbers is a level; if they are measurements, convert it";
    let doubt = gap.or_else(|| cell::are_measurements(levels).then(|| text.into()))?;
    Some(about(column, &doubt))
}

/// Refuses a square table that is symmetric, or a triangle, with correlations within ±1.
pub(crate) fn check_not_matrix(table: &Table) -> Result<(), Error> {
    let x: Vec<&[f64]> = table.columns().iter().filter_map(Column::numbers).collect();
    let fits = |i: usize, j: usize| {
        let (gap, scale) = ((x[i][j] - x[j][i]).abs(), (x[i][i] * x[j][j]).sqrt());
        x[i][j].abs().max(x[j][i].abs()) <= 1.001 * scale && (gap.is_nan() || gap <= 0.001 * scale)
    };
    let problem = "the table is a correlation or covariance matrix, not rows of data; give the rows, or for `learn` put the sample size on a line above the names";
    let is_square = x.len() > 2 && x.len() == table.rows();
    match is_square && (0..x.len()).all(|i| (0..i).all(|j| fits(i, j))) {
        true => Err(Error::of(problem)),
        false => Ok(()),
    }
}

/// A note if rows that are named by the column `labels` seem to be the variables: they are called
/// genes or the like, or they differ widely in size where the columns are all alike.
pub(crate) fn turned(table: &Table, labels: &str) -> Option<String> {
    const FEATURES: &str = "gene probe transcript protein metabolite otu asv taxon feature";
    const SAMPLE: usize = 200;
    let columns = table.columns().iter().take(SAMPLE).map(Column::numbers);
    let columns: Vec<&[f64]> = columns.collect::<Option<_>>()?;
    let size = (table.rows().min(SAMPLE), columns.len());
    let mut cells = Array2::from_shape_fn(size, |(i, j)| columns[j][i]);
    cells.mapv_inplace(|x| if x.is_nan() { 0.0 } else { x });
    let spread = |axis| Some(cells.mean_axis(Axis(axis))?.var(0.0));
    let is_uneven = spread(1)? > f64::max(10.0 * spread(0)?, cells.var(0.0) / 2.0);
    let note = "the columns were read as the variables; if the rows are, as in a table of gene expression, use --transpose";
    (size.1 > 3 && (is_uneven || has_word(labels, FEATURES))).then(|| note.into())
}
