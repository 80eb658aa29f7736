//! The data as graph learners see them.
//!
//! [`GraphData`] is the whole data, checked once. A [`Sample`] is one view of it, prepared once
//! for all settings.

mod abundances;
mod adjusters;
mod basis;
mod categories;
mod changes;
mod coefficients;
mod columns;
mod completed;
mod composition;
mod data;
mod error;
mod hints;
mod lags;
mod latent;
pub mod limits;
mod margins;
mod missing;
mod moments;
mod preparation;
mod readings;
mod relations;
mod source;
mod taming;
#[cfg(test)]
mod tests;
mod warnings;
mod weights;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use dataset::{Column, Table, Values};
use graph_core::Constraints;
use ndarray::ArrayView2;
use numerics::Threads;
use resample::{Redrawn, View};

use adjusters::Adjusters;
pub use categories::Categories;
pub use changes::{changes, wanders};
pub use coefficients::edge_coefficients;
pub use data::{GraphData, leave_out_mostly_missing};
pub use error::Error;
pub use lags::with_lags;
use moments::Moments;
pub use preparation::{Preparation, Transform};
pub use readings::Readings;
use source::Source;
pub(super) use weights::possible_parents;
pub use weights::{Strength, edge_strengths};

/// The types of the variables, which decide the score and the test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DataKind {
    /// All are numeric.
    Continuous,
    /// All are categorical.
    Categorical,
    /// There are some of each, or variables are embedded in several columns for another reason.
    Mixed,
}

/// One view of the data, prepared once for all settings.
///
/// A *variable* is a node of the graph. It is embedded as a [`block`](Self::block) of one or more
/// *columns* of the correlation matrix. For continuous data the two are numbered alike.
#[derive(Debug)]
pub struct Sample {
    source: Arc<Source>,
    positions: Vec<u32>,
    redrawn: Redrawn,
    threads: Threads,
    categories: Vec<Option<Categories>>,
    /// Where each variable's block starts, and where the last one ends.
    starts: Vec<usize>,
    /// Scores and tests of categorical data count cells, and never ask for this.
    moments: OnceLock<Moments>,
}

impl Sample {
    fn of_view(source: &Arc<Source>, table: &Table, view: View<'_>, threads: Threads) -> Self {
        let is_used = |row: &u32| source.is_used[*row as usize];
        let positions: Vec<u32> = view.rows().iter().copied().filter(is_used).collect();
        let used_cells = |draw: &[f64]| {
            let cells = view.rows().iter().zip(draw);
            cells
                .filter_map(|(row, &x)| is_used(row).then_some(x))
                .collect()
        };
        let mut redrawn = Redrawn::new();
        let mut categories = Vec::with_capacity(source.names.len());
        let mut starts = vec![0];
        for (variable, column) in table.columns().iter().enumerate() {
            let gathered = match &column.values {
                Values::Categorical(factor) => Some(Categories::gather(factor, &positions)),
                Values::Numeric(_) => {
                    redrawn.extend(
                        view.redrawn(variable)
                            .map(|draw| (variable, used_cells(draw))),
                    );
                    None
                }
            };
            let width = source.widths[variable];
            starts.push(starts[variable] + gathered.as_ref().map_or(width, Categories::width));
            categories.push(gathered);
        }
        Self {
            source: Arc::clone(source),
            positions,
            redrawn,
            threads,
            categories,
            starts,
            moments: OnceLock::new(),
        }
    }

    fn of_moments(source: &Arc<Source>, moments: Moments) -> Self {
        let variables = source.names.len();
        Self {
            source: Arc::clone(source),
            positions: Vec::new(),
            redrawn: Redrawn::new(),
            threads: Threads::One,
            categories: vec![None; variables],
            starts: (0..=variables).collect(),
            moments: moments.into(),
        }
    }

    /// The number of variables.
    pub fn variables(&self) -> usize {
        self.categories.len()
    }

    /// The variables' names.
    pub fn names(&self) -> &[String] {
        &self.source.names
    }

    /// The number of rows that the correlation matrix is worth: fewer than the view has, if cells
    /// are missing or tied, or rows depend on each other. For categorical data, whose cells are counted, it is the view's own number.
    pub fn rows(&self) -> usize {
        match self.kind() {
            DataKind::Categorical => self.positions.len(),
            DataKind::Continuous | DataKind::Mixed => self.moments().rows,
        }
    }

    /// The rows that limit how many columns a regression may have. Dependent rows that are worth
    /// very few still leave room for a handful.
    pub(super) fn room(&self) -> usize {
        const HANDFUL: usize = 20;
        match self.source.preparation.design_effect > 1.0 {
            true => self.rows().max(self.positions.len().min(HANDFUL)),
            false => self.rows(),
        }
    }

    /// The types of the variables.
    pub fn kind(&self) -> DataKind {
        self.source.kind
    }

    /// The knowledge that every graph must respect.
    pub fn constraints(&self) -> &Constraints {
        &self.source.constraints
    }

    /// The variables that are earlier values of others. Nothing causes them, and their dependence on
    /// each other is taken as given.
    pub(super) fn lagged(&self) -> Range<usize> {
        self.variables() - self.source.preparation.lagged..self.variables()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.starts[self.variables()]
    }

    /// A variable's columns, never none: the numbers and any curves of them, or an indicator for all
    /// but one of the levels that occur in this view.
    pub fn block(&self, variable: usize) -> Range<usize> {
        self.starts[variable]..self.starts[variable + 1]
    }

    /// The part of a variable's block that other variables are to explain: all but its curves. A
    /// curve of an effect is far from any few curves of its cause, and the rest would pass for edges.
    pub(super) fn responses(&self, variable: usize) -> Range<usize> {
        let block = self.block(variable);
        block.start..block.end + 1 - self.source.widths[variable]
    }

    /// The variable whose block holds `column`.
    pub(super) fn variable_of(&self, column: usize) -> usize {
        if self.columns() == self.variables() {
            return column;
        }
        self.starts.partition_point(|&start| start <= column) - 1
    }

    /// The correlation matrix of the columns: row-major, symmetric and positive semidefinite, with
    /// a unit diagonal. A constant column has no correlation with any other.
    pub fn correlation(&self) -> ArrayView2<'_, f64> {
        self.moments().correlation.view()
    }

    /// One row of the [`correlation`](Self::correlation) matrix.
    pub fn correlations_of(&self, column: usize) -> &[f64] {
        let row = self.moments().correlation.row(column);
        row.to_slice().expect("the matrix is row-major")
    }

    /// Each column's standard deviation, with divisor n.
    pub fn deviations(&self) -> &[f64] {
        &self.moments().deviations
    }

    /// Whether a variable takes fewer than two values in this view, and so can have no edges.
    pub fn is_constant(&self, variable: usize) -> bool {
        match self.categories(variable) {
            Some(categories) => categories.levels() < 2,
            None => self.deviations()[self.starts[variable]] == 0.0,
        }
    }

    /// A variable's cells, if it is categorical.
    pub fn categories(&self, variable: usize) -> Option<&Categories> {
        self.categories[variable].as_ref()
    }

    /// The view as a table, with redrawn columns in place. Numbers are as they are, except that
    /// parts of a whole are centred log-ratios and that what is adjusted for is taken out. There is
    /// no table if the data came as a covariance matrix.
    pub fn to_table(&self) -> Option<Table> {
        let columns = self.source.table.as_ref()?.columns().iter().enumerate();
        let columns = columns.map(|(variable, column)| match self.redrawn.get(&variable) {
            Some(draw) => Column::numeric(&column.name, draw.clone()),
            None => column.take(&self.positions),
        });
        let mut columns: Vec<Column> = columns.collect();
        let numeric = columns
            .iter_mut()
            .filter_map(|column| match &mut column.values {
                Values::Numeric(numbers) => Some(&mut numbers[..]),
                Values::Categorical(_) => None,
            });
        let mut numeric: Vec<&mut [f64]> = numeric.collect();
        if let Some(composition) = &self.source.composition {
            composition.centre_logs(&mut numeric, &self.positions);
        }
        let adjusters = Adjusters::of(&self.source.preparation, &self.positions);
        numeric.into_iter().for_each(|x| adjusters.remove_from(x));
        Table::new(columns).ok()
    }

    /// The largest absolute correlation between columns of different variables, times the `scale`
    /// of each of the two. From there up, an ℓ1 penalty leaves no edge.
    pub(super) fn largest_between_variables(&self, scale: impl Fn(usize) -> f64) -> f64 {
        let largest_of = |column: usize| {
            let earlier = self.block(self.variable_of(column)).start;
            let sizes = self.correlations_of(column)[..earlier].iter().enumerate();
            let sizes = sizes.map(|(other, r)| r.abs() * scale(other));
            sizes.fold(0.0, f64::max) * scale(column)
        };
        (0..self.columns()).map(largest_of).fold(0.0, f64::max)
    }

    fn view(&self) -> View<'_> {
        View::new(&self.positions).with_redrawn(&self.redrawn)
    }

    fn moments(&self) -> &Moments {
        self.moments.get_or_init(|| Moments::of(self))
    }
}
