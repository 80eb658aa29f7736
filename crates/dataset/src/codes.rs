//! Numbers such as −999 that stand for a missing value.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::column::distinct;
use crate::wording::{count, quote, some_of};
use crate::{Column, ReadOptions, Table};

/// A code is so many times as far from the median as any other number on its side.
const FAR: f64 = 3.0;

/// A gap in a scale is no accident if a thinning tail would leave it empty less often than this.
const BY_CHANCE: f64 = 0.001;

/// The largest share of a scale's cells that can be codes. A planned value, such as month 9, has more.
const LARGEST_SHARE: f64 = 0.1;

/// The cells that seem to hold a code for a missing value: for each column that has any, its name,
/// its codes and their rows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Codes(Vec<(String, Vec<String>, Vec<usize>)>);

impl Codes {
    /// Finds the numbers that look like a code and lie far from the rest of their column, among the
    /// columns that a job with these `options` uses as numbers.
    pub fn guess(table: &Table, options: &ReadOptions) -> Self {
        let named = [&options.wanted, &options.factors, &options.labels];
        let found = |name: &String| Some(&table.column(name).ok()?.name);
        let [wanted, factors, labels] =
            named.map(|x| BTreeSet::from_iter(x.iter().flat_map(found)));
        let coded = |column: &Column| {
            let (name, numbers) = (&column.name, column.numbers()?);
            let is_used = !options.only_wanted || wanted.contains(name);
            let is_measured = is_used && !factors.contains(name) && !labels.contains(name);
            let codes = (is_measured && options.guesses_codes())
                .then(|| codes_among(numbers).or_else(|| past_a_scale(numbers)))??;
            let rows = (0..numbers.len()).filter(|&row| codes.contains(&numbers[row]));
            let spelt = codes.iter().map(f64::to_string).collect();
            (!codes.is_empty()).then(|| (name.clone(), spelt, rows.collect()))
        };
        Self(table.columns().par_iter().filter_map(coded).collect())
    }

    /// The codes of each column, as [`Table::blank`] takes them.
    pub fn by_column(&self) -> BTreeMap<String, Vec<String>> {
        self.0.iter().map(|x| (x.0.clone(), x.1.clone())).collect()
    }

    /// The codes, separated by commas, and a phrase that names their cells, if there are any.
    pub fn describe(&self) -> Option<(String, String)> {
        let (all, first) = (self.0.iter(), self.0.first()?);
        let codes = BTreeSet::from_iter(all.clone().flat_map(|x| x.1.clone()));
        let cells = count(all.clone().map(|x| x.2.len()).sum(), "cell");
        let rows = |rows: &[usize], most: usize| match rows {
            [only] => format!("row {}", only + 1),
            _ if rows.len() > most => format!("{} rows from row {}", rows.len(), rows[0] + 1),
            _ => format!("rows {}", some_of(rows.iter().map(|row| row + 1))),
        };
        let columns = some_of(all.clone().map(|x| quote(&x.0)));
        let places = match all.clone().all(|x| x.2 == first.2) {
            true => format!("{} of {columns}", rows(&first.2, usize::MAX)),
            false => some_of(all.map(|x| format!("{} in {}", quote(&x.0), rows(&x.2, 3)))),
        };
        Some((Vec::from_iter(codes).join(","), cells + ": " + &places))
    }
}

/// Whether `x` is all nines, like −9, 99 or 999.9, or else one of the codes that surveys put beside
/// those, like 98, 997 or −88. It is `None` for other numbers.
fn is_nines(x: f64) -> Option<bool> {
    if !(x >= 77.0 || x <= -9.0) {
        return None;
    }
    let digits = x.abs().to_string().replace('.', "");
    let is_all = |digit| digits.chars().all(|c| c == digit);
    let is_near = is_all('8') || is_all('7') || matches!(digits.trim_start_matches('9'), "7" | "8");
    (is_all('9') || is_near && x.fract() == 0.0).then(|| is_all('9'))
}

fn codes_among(numbers: &[f64]) -> Option<Vec<f64>> {
    // Unlike `f64::min`, a comparison passes over NaN at no cost.
    let widen = |[low, high]: [f64; 2], &x: &f64| {
        [
            if x < low { x } else { low },
            if x > high { x } else { high },
        ]
    };
    let ends = numbers
        .iter()
        .fold([f64::INFINITY, f64::NEG_INFINITY], widen);
    ends.into_iter().find_map(is_nines)?;
    let mut sorted: Vec<f64> = numbers.iter().copied().filter(|x| !x.is_nan()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    // The suspects are at the ends, and the rest lies between them.
    let start = sorted.iter().position(|&x| is_nines(x).is_none())?;
    let end = sorted.iter().rposition(|&x| is_nines(x).is_none())?;
    let (rest, median) = (&sorted[start..=end], sorted[start.midpoint(end)]);

    let is_code = |cells: &&[f64]| {
        let (code, is_repeated) = (cells[0], cells.len() > 1);
        let distance = |x: &f64| (x - median) * (code - median).signum();
        let mut tail = Vec::from_iter(rest.iter().map(distance).filter(|&x| x > 0.0));
        tail.sort_by(|a, b| b.total_cmp(a));
        tail.truncate(rest.len().isqrt());
        // A heavy tail makes one far number, but not the same one twice. So a lone number must also
        // clear the stretch of the tail, from its shoulder to its edge.
        let reach = match (tail.first(), tail.last()) {
            (Some(edge), Some(shoulder)) if !is_repeated => edge * edge / shoulder,
            (edge, _) => edge.copied().unwrap_or(rest[rest.len() - 1] - rest[0]),
        };
        let is_far = distance(&code) > FAR * reach || code < 0.0 && rest[0] >= 0.0;
        is_far && (is_repeated || is_nines(code) == Some(true))
    };
    let suspects = [&sorted[..start], &sorted[end + 1..]].concat();
    let codes = suspects.chunk_by(|a, b| a == b).filter(is_code);
    (sorted[start] < sorted[end]).then(|| codes.map(|cells| cells[0]).collect())
}

/// The codes of a short scale: 9, and perhaps 8 and 7, beyond a gap in whole numbers that count up.
fn past_a_scale(numbers: &[f64]) -> Option<Vec<f64>> {
    let values = distinct(numbers, 9).filter(|values| values.last() == Some(&9.0))?;
    let mut runs = values.chunk_by(|a, b| a + 1.0 == *b);
    let (scale, codes) = (runs.next()?, runs.flatten().copied().collect::<Vec<_>>());
    let (&first, &[0.0 | 1.0, .., top]) = (codes.first().filter(|&&x| x >= 7.0)?, scale) else {
        return None;
    };
    let cells = numbers.iter().filter(|&&x| x >= first).count() as f64;
    let is_rare = cells <= LARGEST_SHARE * numbers.len() as f64;
    (is_rare && (first - top).powf(-cells) < BY_CHANCE).then_some(codes)
}
