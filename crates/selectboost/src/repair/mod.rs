//! What is done to a table's candidates and response before a search sees them.

mod holes;
mod leaks;

use std::borrow::Cow;

use dataset::wording::{count, some_of};
use dataset::{Column, Table, Values};
use rayon::prelude::*;
use resample::wild;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use leaks::Leak;

/// What becomes of a row in which a candidate has no value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Holes {
    /// The hole is filled from the other candidates, and a mostly empty candidate is left out.
    #[default]
    Fill,
    /// The row is left out.
    Drop,
}

/// What becomes of a cell that lies far beyond the rest of its column.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Wild {
    /// The search pulls it in to the edge of the other values.
    #[default]
    Bound,
    /// It stays as it is.
    Keep,
}

/// What a column is to a selection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    None,
    /// The response, if that is one column.
    Response,
    /// Any other column that is needed whatever is selected.
    Fixed,
    /// A column that a scope names.
    Named,
    /// A column that only `.` stands for.
    Implied,
}

impl Use {
    fn is_candidate(self) -> bool {
        matches!(self, Self::Named | Self::Implied)
    }
}

/// A table as the search sees it.
pub(crate) struct Repaired<'a> {
    original: &'a Table,
    pub table: Cow<'a, Table>,
    /// The use of each column of `table`.
    pub uses: Vec<Use>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl<'a> Repaired<'a> {
    /// Leaves out the candidates that cannot serve, bounds wild cells, and fills holes.
    pub(crate) fn new(original: &'a Table, uses: Vec<Use>, holes: Holes, wild: Wild) -> Self {
        let mut repaired = Self {
            original,
            table: Cow::Borrowed(original),
            uses,
            notes: Vec::new(),
            warnings: Vec::new(),
        };
        if holes == Holes::Fill {
            repaired.leave_out_empty();
        }
        repaired.leave_out_leaks();
        if wild == Wild::Bound {
            repaired.bound_wild_cells();
        }
        if holes == Holes::Fill {
            repaired.fill_holes();
        }
        repaired
    }

    /// The table for the final fit, in which the response is as it was given. A cell of one of the
    /// `chosen` columns that was filled or bounded is missing there, unless that would cost most of
    /// the design's `rows`; a warning then says so.
    pub(crate) fn for_refit(
        &self,
        chosen: &[&str],
        rows: &[u32],
    ) -> (Cow<'_, Table>, Option<String>) {
        let Cow::Owned(table) = &self.table else {
            return (Cow::Borrowed(self.original), None);
        };
        let needed = self.columns().filter(|(_, column, used)| {
            !used.is_candidate() || chosen.contains(&column.name.as_str())
        });
        let (mut repaired, mut genuine) = (Vec::new(), Vec::new());
        for (place, column, used) in needed {
            let given = self.original.column(&column.name).expect("its own column");
            let is_search_only = used == Use::Response;
            repaired.push(if is_search_only { given } else { column }.clone());
            genuine.push(match (given.numbers(), table.columns()[place].numbers()) {
                (Some(given), Some(seen)) if !is_search_only => {
                    let kept = |(&given, &seen)| if given == seen { given } else { f64::NAN };
                    Column::numeric(&column.name, given.iter().zip(seen).map(kept).collect())
                }
                _ => given.clone(),
            });
        }
        let is_whole = |&&row: &&u32| {
            let mut own = genuine
                .iter()
                .filter(|column| chosen.contains(&column.name.as_str()));
            own.all(|column| !column.is_missing(row as usize))
        };
        let whole = rows.iter().filter(is_whole).count();
        let (columns, warning) = match 2 * whole >= rows.len() {
            true => (genuine, None),
            false => {
                let warning = format!(
                    "Only {whole} of {} rows have all the kept terms, so the final model is fitted \
                     to the filled values, and its standard errors are too small.",
                    rows.len()
                );
                (repaired, Some(warning))
            }
        };
        (
            Cow::Owned(Table::new(columns).expect("a table's columns")),
            warning,
        )
    }

    fn columns(&self) -> impl Iterator<Item = (usize, &Column, Use)> {
        let columns = self.table.columns().iter().zip(&self.uses).enumerate();
        columns.map(|(place, (column, &used))| (place, column, used))
    }

    /// The rows that have the response and all else that is always needed.
    fn usable_rows(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.table.rows()).collect();
        for (_, column, _) in self
            .columns()
            .filter(|of| matches!(of.2, Use::Response | Use::Fixed))
        {
            rows.retain(|&row| !column.is_missing(row));
        }
        rows
    }

    fn leave_out_empty(&mut self) {
        let rows = self.usable_rows();
        let is_empty = |(_, column, used): &(usize, &Column, Use)| {
            let gaps = || rows.iter().filter(|&&row| column.is_missing(row)).count();
            *used == Use::Implied && holes::has_any(column) && 2 * gaps() > rows.len()
        };
        let empty: Vec<usize> = self.columns().filter(is_empty).map(|of| of.0).collect();
        if !empty.is_empty() {
            let names = self.names(&empty);
            self.notes.push(format!(
                "Empty in most rows, and so left out: {names}. Name such a column in a scope to try it."
            ));
            self.remove(&empty);
        }
    }

    fn leave_out_leaks(&mut self) {
        let response = self.columns().find(|of| of.2 == Use::Response);
        let Some(response) = response.map(|of| leaks::Response::new(of.1)) else {
            return;
        };
        let (mut left_out, mut kept) = (Vec::new(), Vec::new());
        for (place, column, used) in self.columns().filter(|of| of.2.is_candidate()) {
            match (response.leak(column), used) {
                (Some(Leak::Exact), Use::Implied) => left_out.push(place),
                (Some(_), _) => kept.push(place),
                (None, _) => {}
            }
        }
        for &place in &left_out {
            let name = self.names(&[place]);
            self.warnings.push(format!(
                "{name} determines the response, as a copy in other units would, so it was left out."
            ));
        }
        for &place in &kept {
            let name = self.names(&[place]);
            self.warnings.push(format!(
                "{name} all but determines the response; exclude it if it was computed from it."
            ));
        }
        self.remove(&left_out);
    }

    fn bound_wild_cells(&mut self) {
        let numeric = self
            .columns()
            .filter(|of| of.2.is_candidate() || of.2 == Use::Response);
        let numeric: Vec<_> = numeric
            .filter_map(|of| Some((of.0, of.1, of.1.numbers()?)))
            .collect();
        let bound = |&(place, column, values): &(usize, &Column, &[f64])| {
            let (low, high) = wild::bounds(values)?.into_inner();
            // A rare marker must still stand apart, while a response must stay in its support.
            let margin = if self.uses[place] == Use::Response {
                0.0
            } else {
                (high - low) / 4.0
            };
            let bounded = values
                .iter()
                .map(|x| x.clamp(low - margin, high + margin))
                .collect();
            let wild = (1..).zip(values).filter(|of| *of.1 < low || *of.1 > high);
            let cells = wild.map(|(row, x)| format!("{x} in row {row} of `{}`", column.name));
            Some(((place, Values::Numeric(bounded)), Vec::from_iter(cells)))
        };
        let (bounded, cells): (Vec<_>, Vec<_>) = numeric.par_iter().filter_map(bound).unzip();
        if !bounded.is_empty() {
            self.notes.push(format!(
                "Far beyond the rest of its column: {}. The search pulls each in to the others, \
                 and the final fit takes one of a kept term for missing; `--wild keep` does neither.",
                some_of(cells.concat())
            ));
            self.replace(bounded);
        }
    }

    fn fill_holes(&mut self) {
        let candidates = self.columns().filter(|of| of.2.is_candidate());
        let candidates: Vec<_> = candidates.map(|of| (of.0, of.1)).collect();
        let filled = holes::fill(&candidates);
        let (rows, places) = (
            self.usable_rows(),
            Vec::from_iter(filled.iter().map(|of| of.0)),
        );
        let gaps = |&place: &usize| {
            let column = &self.table.columns()[place];
            rows.iter().filter(|&&row| column.is_missing(row)).count()
        };
        let cells: usize = places.iter().map(gaps).sum();
        if cells > 0 {
            self.notes.push(format!(
                "For the search, {} of {} were filled from the other candidates, without the \
                 response; `--holes drop` leaves out their rows instead.",
                count(cells, "missing cell"),
                self.names(&places),
            ));
            self.replace(filled);
        }
    }

    fn names(&self, places: &[usize]) -> String {
        some_of(
            places
                .iter()
                .map(|&place| format!("`{}`", self.table.columns()[place].name)),
        )
    }

    fn replace(&mut self, values: Vec<(usize, Values)>) {
        self.edit(|columns| {
            values
                .into_iter()
                .for_each(|(place, new)| columns[place].values = new)
        });
    }

    /// `places` are ascending.
    fn remove(&mut self, places: &[usize]) {
        if !places.is_empty() {
            places
                .iter()
                .rev()
                .for_each(|&place| _ = self.uses.remove(place));
            self.edit(|columns| {
                places
                    .iter()
                    .rev()
                    .for_each(|&place| _ = columns.remove(place))
            });
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut Vec<Column>)) {
        let table = std::mem::replace(&mut self.table, Cow::Borrowed(self.original));
        let mut columns = table.into_owned().into_columns();
        change(&mut columns);
        self.table = Cow::Owned(Table::new(columns).expect("a table's columns"));
    }
}
