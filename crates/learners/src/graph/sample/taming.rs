//! Wild rows and cells, which get no say in a graph.
//!
//! They are left out rather than bounded: many cells at a bound would act as noise, and noise in a
//! column keeps it from separating its neighbours.

use std::borrow::Cow;

use dataset::{Column, Table, Values};
use rayon::prelude::*;
use resample::wild;

use super::Preparation;
use super::adjusters::Adjusters;

/// Ranks bound a wild cell well enough, unless more than this share of the column is wild.
const LEFT_TO_RANKS: f64 = 0.01;

/// The wild values of a table.
pub(super) struct Wild {
    pub(super) rows: Vec<u32>,
    /// For each column, the other rows in which it is wild.
    pub(super) cells: Vec<Vec<u32>>,
}

impl Wild {
    /// What is wild among `rows`, both as it is and given what is adjusted for, and the
    /// [misfits](wild::misfits) among the other rows.
    pub(super) fn find(table: &Table, rows: &[u32], preparation: &Preparation) -> Self {
        let (mut wild, adjusters) = (Self::in_table(table), Adjusters::of(preparation, rows));
        if !adjusters.basis.is_empty() && !wild.is_empty() {
            let mut columns = table.take(rows).into_columns();
            for column in &mut columns {
                if let Values::Numeric(numbers) = &mut column.values {
                    adjusters.remove_from(numbers);
                }
            }
            let still = Self::in_table(&Table::new(columns).expect("the names are the same"));
            let holds =
                |places: &[u32], row: &u32| places.iter().any(|&k| rows[k as usize] == *row);
            wild.rows.retain(|row| holds(&still.rows, row));
            for (cells, still) in wild.cells.iter_mut().zip(&still.cells) {
                cells.retain(|row| holds(still, row));
            }
        }
        let mut tame = rows.to_vec();
        tame.retain(|row| wild.rows.binary_search(row).is_err());
        let adjust = |rows: &[u32], cells: &mut [f64]| {
            let adjusters = Adjusters::of(preparation, rows);
            cells
                .chunks_mut(rows.len())
                .for_each(|column| adjusters.remove_from(column));
        };
        wild.rows.extend(wild::misfits(
            &Vec::from_iter(table.columns()),
            &tame,
            adjust,
        ));
        wild.rows.sort_unstable();
        for cells in &mut wild.cells {
            cells.retain(|row| wild.rows.binary_search(row).is_err());
        }
        wild
    }

    fn in_table(table: &Table) -> Self {
        let cells = |column: &Column| {
            let numbers = column.numbers()?;
            let tame = wild::bounds(numbers)?;
            let outside = (0..)
                .zip(numbers)
                .filter(|(_, x)| !x.is_nan() && !tame.contains(x));
            Some(outside.map(|(row, _)| row).collect())
        };
        let columns = table.columns().par_iter();
        Self {
            rows: wild::rows(table),
            cells: columns.map(|x| cells(x).unwrap_or_default()).collect(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.cells.iter().all(Vec::is_empty)
    }

    /// Forgets the odd wild cell of a column that is ranked, where it is most likely a real extreme.
    pub(super) fn leave_to_ranks(&mut self, is_ranked: impl Fn(usize) -> bool, rows: usize) {
        for (variable, cells) in self.cells.iter_mut().enumerate() {
            if is_ranked(variable) && cells.len() as f64 <= 1.0 + LEFT_TO_RANKS * rows as f64 {
                cells.clear();
            }
        }
    }

    /// The table with its wild numbers missing.
    pub(super) fn blank<'a>(&self, table: &'a Table) -> Cow<'a, Table> {
        if self.is_empty() {
            return Cow::Borrowed(table);
        }
        let mut columns = table.columns().to_vec();
        for (column, cells) in columns.iter_mut().zip(&self.cells) {
            if let Values::Numeric(numbers) = &mut column.values {
                let rows = cells.iter().chain(&self.rows);
                rows.for_each(|&row| numbers[row as usize] = f64::NAN);
            }
        }
        Cow::Owned(Table::new(columns).expect("the names are the same"))
    }
}
