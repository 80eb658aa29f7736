//! The data as graph learners see them.
//!
//! [`GraphData`] is the whole data, checked once. A [`Sample`] is one view of it, prepared once
//! for all settings.

mod categories;
mod data;
mod error;
pub mod limits;
mod missing;
mod moments;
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
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use categories::Categories;
pub use data::{GraphData, leave_out_mostly_missing};
pub use error::Error;
use moments::Moments;
pub use weights::edge_weights;
pub(super) use weights::possible_parents;

/// The types of the variables, which decide the score and the test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DataKind {
    /// All are numeric.
    Continuous,
    /// All are categorical.
    Categorical,
    /// There are some of each.
    Mixed,
}

/// What is done to numeric columns before they are correlated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Transform {
    /// Nothing.
    #[default]
    None,
    /// Each value becomes the normal quantile of its rank (Liu, Lafferty and Wasserman 2009).
    Rank,
}

/// What all samples of one data set share.
#[derive(Debug)]
struct Source {
    names: Vec<String>,
    /// The rows, unless the data came as a covariance matrix.
    table: Option<Table>,
    kind: DataKind,
    transform: Transform,
    constraints: Constraints,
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
        let mut redrawn = Redrawn::new();
        let mut categories = Vec::with_capacity(source.names.len());
        let mut starts = vec![0];
        for (variable, column) in table.columns().iter().enumerate() {
            let gathered = match &column.values {
                Values::Categorical(factor) => Some(Categories::gather(factor, view.rows())),
                Values::Numeric(_) => {
                    redrawn.extend(view.redrawn(variable).map(|draw| (variable, draw.to_vec())));
                    None
                }
            };
            starts.push(starts[variable] + gathered.as_ref().map_or(1, Categories::width));
            categories.push(gathered);
        }
        Self {
            source: Arc::clone(source),
            positions: view.rows().to_vec(),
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
    /// are missing. For categorical data, whose cells are counted, it is the view's own number.
    pub fn rows(&self) -> usize {
        match self.kind() {
            DataKind::Categorical => self.positions.len(),
            DataKind::Continuous | DataKind::Mixed => self.moments().rows,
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

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.starts[self.variables()]
    }

    /// A variable's columns, never none: the numbers themselves, or an indicator for all but one of
    /// the levels that occur in this view.
    pub fn block(&self, variable: usize) -> Range<usize> {
        self.starts[variable]..self.starts[variable + 1]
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

    /// The view as a table, with redrawn columns in place and without the transform. There is none
    /// if the data came as a covariance matrix.
    pub fn to_table(&self) -> Option<Table> {
        let columns = self.source.table.as_ref()?.columns().iter().enumerate();
        let columns = columns.map(|(variable, column)| match self.redrawn.get(&variable) {
            Some(draw) => Column::numeric(&column.name, draw.clone()),
            None => column.take(&self.positions),
        });
        Table::new(columns.collect()).ok()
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
