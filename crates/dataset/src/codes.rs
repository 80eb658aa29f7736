//! Numbers such as −999 that stand for a missing value.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::column::distinct;
use crate::wording::{count, quote, some_of};
use crate::{Column, ReadOptions, Table, names};

/// A code is so many times as far from the median as any other number on its side.
const FAR: f64 = 3.0;
/// No code is smaller than this, but for −9.
const SMALLEST: f64 = 77.0;

/// The cells of a table that seem to hold a code for a missing value.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Codes(Vec<Coded>);

#[derive(Debug, Clone, PartialEq)]
struct Coded {
    column: String,
    codes: Vec<f64>,
    rows: Vec<usize>,
}

impl Codes {
    /// Finds the numbers that look like a code and lie far from the rest of their column, among the
    /// columns that a job with these `options` uses as numbers.
    pub fn guess(table: &Table, options: &ReadOptions) -> Self {
        let positions = |names: &[String]| -> Vec<usize> {
            names
                .iter()
                .filter_map(|name| table.position(name).ok())
                .collect()
        };
        let [wanted, factors, labels] =
            [&options.wanted, &options.factors, &options.labels].map(|names| positions(names));
        let is_used = |(position, _): &(usize, &Column)| {
            options.guesses_codes()
                && (!options.only_wanted || wanted.contains(position))
                && !factors.contains(position)
                && !labels.contains(position)
        };
        let coded = |(_, column): (usize, &Column)| {
            let numbers = column.numbers()?;
            let codes = codes_among(numbers).filter(|codes| !codes.is_empty())?;
            let rows = (0..numbers.len())
                .filter(|&row| codes.contains(&numbers[row]))
                .collect();
            Some(Coded {
                column: column.name.clone(),
                codes,
                rows,
            })
        };
        let columns = table.columns().par_iter().enumerate();
        Self(columns.filter(is_used).filter_map(coded).collect())
    }

    /// The codes of each column, as [`ReadOptions::missing_codes`] has them.
    pub fn by_column(&self) -> BTreeMap<String, Vec<String>> {
        let entry = |one: &Coded| {
            (
                one.column.clone(),
                one.codes.iter().map(f64::to_string).collect(),
            )
        };
        self.0.iter().map(entry).collect()
    }

    /// The codes, separated by commas, and a phrase that names their cells, if there are any.
    pub fn describe(&self) -> Option<(String, String)> {
        let codes: Vec<f64> = self.0.iter().flat_map(|one| one.codes.clone()).collect();
        let codes = Vec::from_iter(distinct(&codes, usize::MAX)?.iter().map(f64::to_string));
        let rows = |rows: &[usize]| {
            let numbers = some_of(rows.iter().map(|row| row + 1));
            format!("{} {numbers}", if rows.len() == 1 { "row" } else { "rows" })
        };
        let first = self.0.first()?;
        let cells = count(self.0.iter().map(|one| one.rows.len()).sum(), "cell");
        let columns = some_of(self.0.iter().map(|one| quote(&one.column)));
        let places = match self.0.iter().all(|one| one.rows == first.rows) {
            true => format!("{} of {columns}", rows(&first.rows)),
            false => some_of(self.0.iter().map(|one| match one.rows.len() {
                ..=3 => format!("{} in {}", quote(&one.column), rows(&one.rows)),
                many => format!(
                    "{} in {many} rows from row {}",
                    quote(&one.column),
                    one.rows[0] + 1
                ),
            })),
        };
        Some((codes.join(","), format!("{cells}: {places}")))
    }
}

impl Table {
    /// Makes missing the cells that hold one of their column's `codes`.
    pub fn blank(&mut self, codes: &BTreeMap<String, Vec<String>>) {
        for (name, codes) in codes {
            if let Ok(position) = names::find("column", name, self.names()) {
                self.columns_mut()[position].blank(codes);
            }
        }
    }
}

/// Whether `x` is all nines, like −9, 99 or 999.9, or else one of the codes that surveys put beside
/// those, like 98, 997 or −88. It is `None` for other numbers.
fn is_nines(x: f64) -> Option<bool> {
    if x.abs() < SMALLEST && !(-10.0..=-9.0).contains(&x) {
        return None;
    }
    let digits = x.abs().to_string().replace('.', "");
    let is_all = |digit| digits.chars().all(|c| c == digit);
    let is_sibling =
        is_all('8') || is_all('7') || matches!(digits.trim_start_matches('9'), "7" | "8");
    (is_all('9') || is_sibling && x.fract() == 0.0).then(|| is_all('9'))
}

fn codes_among(numbers: &[f64]) -> Option<Vec<f64>> {
    let ends = [f64::min, f64::max].map(|pick| numbers.iter().copied().fold(f64::NAN, pick));
    ends.into_iter().find_map(is_nines)?;
    let mut sorted: Vec<f64> = numbers.iter().copied().filter(|x| !x.is_nan()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    // The suspects are at the ends, and the rest lies between them.
    let start = sorted.iter().position(|&x| is_nines(x).is_none())?;
    let end = sorted.iter().rposition(|&x| is_nines(x).is_none())?;
    let rest = &sorted[start..=end];
    let (low, median, high) = (rest[0], rest[rest.len() / 2], rest[rest.len() - 1]);

    let is_code = |cells: &&[f64]| {
        let code = cells[0];
        let (edge, shoulder) = match (code < low, rest.len().isqrt().min(rest.len() - 1)) {
            (true, depth) => (low, rest[depth]),
            (false, depth) => (high, rest[rest.len() - 1 - depth]),
        };
        // A heavy tail makes one far number, but not the same one twice. So a lone number must also
        // clear the stretch of the tail, from its shoulder to its edge.
        let stretch = match cells.len() == 1 && edge != median {
            true => (edge - median) / (shoulder - median),
            false => 1.0,
        };
        let is_far = (code - median).abs() > FAR * stretch.abs() * (edge - median).abs();
        (is_far || code < 0.0 && low >= 0.0) && (cells.len() > 1 || is_nines(code) == Some(true))
    };
    let suspects = [&sorted[..start], &sorted[end + 1..]]
        .into_iter()
        .flat_map(|side| side.chunk_by(|a, b| a == b));
    (low < high).then(|| suspects.filter(is_code).map(|cells| cells[0]).collect())
}
