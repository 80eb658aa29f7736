//! Counts or shares of a whole, whose size in each row is arbitrary.

use dataset::{Column, Table};

use super::Error;

/// What is added to each count, if any is zero.
const PSEUDO_COUNT: f64 = 0.5;

pub(super) const FEWEST_PARTS: usize = 3;
/// The numeric columns of a table, as parts of a whole.
#[derive(Debug, Clone)]
pub(super) struct Composition {
    /// For each row, the value of one count.
    units: Vec<f64>,
    /// For each row, the logarithm of its total count.
    depths: Vec<f64>,
    pseudo_count: f64,
    /// For each variable, how far its logarithm follows the size: not at all where it is zero.
    pub(super) loadings: Vec<f64>,
}

impl Composition {
    /// Checks the parts, and marks the rows in which all are zero as unused.
    pub(super) fn of(table: &Table, is_used: &mut [bool]) -> Result<Self, Error> {
        let columns = table.columns().iter();
        let parts: Vec<_> = columns.filter_map(|x| Some((x, x.numbers()?))).collect();
        if parts.len() < FEWEST_PARTS {
            return Err(Error::TooFewParts(parts.len()));
        }
        let rows = table.rows();
        let (mut totals, mut least) = (vec![0.0; rows], vec![f64::INFINITY; rows]);
        let (mut has_zero, mut are_counts) = (vec![false; rows], true);
        for (column, numbers) in parts {
            for (row, &x) in numbers.iter().enumerate() {
                if x < 0.0 {
                    let (column, row) = (column.name.clone(), row + 1);
                    return Err(Error::NegativePart { column, row });
                } else if x > 0.0 {
                    totals[row] += x;
                    least[row] = least[row].min(x);
                    are_counts &= x.fract() == 0.0;
                }
                has_zero[row] |= x == 0.0;
            }
        }
        for row in 0..rows {
            is_used[row] &= totals[row] > 0.0;
            has_zero[row] &= is_used[row];
        }

        // Among shares, a row that reaches zero has about one count in its least part.
        let finest = least.iter().copied().fold(f64::MAX, f64::min);
        let unit = |row: usize| match (are_counts, has_zero[row]) {
            (true, _) => 1.0,
            (false, true) => least[row],
            (false, false) => finest,
        };
        let units: Vec<f64> = (0..rows).map(unit).collect();
        let pseudo_count = if has_zero.contains(&true) {
            PSEUDO_COUNT
        } else {
            0.0
        };
        let loading = |column: &Column| {
            let counts = column
                .numbers()?
                .iter()
                .zip(&units)
                .map(|(x, unit)| x / unit);
            let slopes = counts.map(|count| count / (count + pseudo_count));
            let slopes: Vec<f64> = slopes.filter(|slope| !slope.is_nan()).collect();
            Some(slopes.iter().sum::<f64>() / slopes.len().max(1) as f64)
        };
        // Shares sum to 1 but for rounding, which is no depth.
        let depth = |(total, unit): (&f64, &f64)| ((total / unit).ln() * 100.0).round();
        Ok(Self {
            depths: totals.iter().zip(&units).map(depth).collect(),
            loadings: table
                .columns()
                .iter()
                .map(|x| loading(x).unwrap_or(0.0))
                .collect(),
            units,
            pseudo_count,
        })
    }

    /// A column to adjust for, since shallow rows share their zeros.
    pub(super) fn depth(&self) -> Column {
        Column::numeric("depth", self.depths.clone())
    }

    pub(super) fn take(&self, rows: &[u32]) -> Self {
        let take = |all: &[f64]| rows.iter().map(|&row| all[row as usize]).collect();
        Self {
            units: take(&self.units),
            depths: take(&self.depths),
            ..self.clone()
        }
    }

    /// Replaces a part's values in `rows` by their logarithms.
    pub(super) fn take_logs(&self, values: &mut [f64], rows: &[u32]) {
        for (x, &row) in values.iter_mut().zip(rows) {
            // A redrawn column can fall below zero.
            let count = if *x <= 0.0 {
                PSEUDO_COUNT
            } else {
                *x / self.units[row as usize] + self.pseudo_count
            };
            *x = count.ln();
        }
    }

    /// Replaces the values of all `parts` in `rows` by their centred log-ratios.
    pub(super) fn centre_logs(&self, parts: &mut [&mut [f64]], rows: &[u32]) {
        parts.iter_mut().for_each(|part| self.take_logs(part, rows));
        for row in 0..rows.len() {
            let logs = || parts.iter().map(|part| part[row]).filter(|x| !x.is_nan());
            let mean = logs().sum::<f64>() / logs().count() as f64;
            parts.iter_mut().for_each(|part| part[row] -= mean);
        }
    }
}
