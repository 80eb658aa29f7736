//! The whole data for graph learners.

use std::sync::Arc;

use dataset::{Column, Table, Values};
use graph_core::Constraints;
use ndarray::ArrayView2;
use numerics::Threads;
use numerics::dense::Cholesky;
use rand::seq::SliceRandom;
use resample::{Failure, Stream, View};

use super::{DataKind, Error, Moments, Sample, Source, Transform, limits, warnings};

/// Sums of numbers up to this size stay finite.
const LARGEST: f64 = 1e290;

/// How far rounding may take a given correlation matrix from symmetric and semidefinite.
const ROUNDING: f64 = 1e-6;

/// Removes the columns that are more than half missing, and returns a note that names them. It
/// renumbers the variables, so it comes before knowledge is resolved.
pub fn leave_out_mostly_missing(table: Table) -> (Table, Vec<String>) {
    let rows = table.rows();
    let missing = |column: &Column| (0..rows).filter(|&row| column.is_missing(row)).count();
    let columns = table.into_columns().into_iter();
    let (kept, left_out): (Vec<_>, Vec<_>) = columns.partition(|c| 2 * missing(c) <= rows);
    let note = |column: &Column| {
        let (name, missing) = (&column.name, missing(column));
        format!("Column `{name}` is left out: {missing} of its {rows} cells are missing.")
    };
    let table = Table::new(kept).expect("some columns of a table are a table");
    (table, left_out.iter().map(note).collect())
}

/// The whole data for graph learners, checked once.
#[derive(Debug)]
pub struct GraphData {
    whole: Sample,
    warnings: Vec<String>,
}

impl GraphData {
    /// Checks a table whose columns are the variables, and prepares the sample of all its rows in
    /// the caller's rayon pool.
    pub fn new(
        table: &Table,
        transform: Transform,
        constraints: Constraints,
    ) -> Result<Self, Error> {
        check_size(table.rows(), table.columns().len())?;
        check_columns(table)?;
        Ok(Self::of_whole(all_rows(
            table.clone(),
            transform,
            constraints,
        )))
    }

    /// Checks the covariance or correlation matrix of `rows` rows. Such data cannot be resampled.
    pub fn from_covariance(
        names: Vec<String>,
        matrix: ArrayView2<'_, f64>,
        rows: usize,
        constraints: Constraints,
    ) -> Result<Self, Error> {
        check_size(rows, names.len())?;
        if matrix.dim() != (names.len(), names.len()) {
            return Err(Error::CovarianceShape(names.len()));
        }
        let mut moments = Moments::of_covariance(matrix.as_standard_layout().into_owned(), rows);
        if let Some(variable) = first_invalid(&moments) {
            return Err(Error::NotCovariance(names[variable].clone()));
        }
        let transposed = moments.correlation.t().to_owned();
        let correlation = &mut moments.correlation;
        correlation.zip_mut_with(&transposed, |entry, &other| *entry = entry.midpoint(other));
        let source = Arc::new(Source {
            names,
            table: None,
            kind: DataKind::Continuous,
            transform: Transform::None,
            constraints,
        });
        Ok(Self::of_whole(Sample::of_moments(&source, moments)))
    }

    fn of_whole(whole: Sample) -> Self {
        let warnings = warnings::about(&whole);
        Self { whole, warnings }
    }

    /// The variables' names.
    pub fn names(&self) -> &[String] {
        self.whole.names()
    }

    /// What a user should know about these data.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The rows, unless the data came as a covariance matrix.
    pub fn table(&self) -> Option<&Table> {
        self.whole.source.table.as_ref()
    }

    /// The sample of all rows.
    pub fn whole(&self) -> &Sample {
        &self.whole
    }

    /// The sample of `rows` with each column in its own random order, so that none depends on
    /// another. There is none if the data came as a covariance matrix.
    pub fn shuffled(&self, rows: &[u32], stream: &mut Stream) -> Option<Sample> {
        let (table, source) = (self.table()?, &self.whole.source);
        let mut order = rows.to_vec();
        let columns = table.columns().iter().map(|column| {
            order.shuffle(stream);
            column.take(&order)
        });
        let table = Table::new(columns.collect()).ok()?;
        Some(all_rows(
            table,
            source.transform,
            source.constraints.clone(),
        ))
    }

    /// Prepares a view on the calling thread. Its redrawn columns are keyed by variable.
    pub fn sample(&self, view: View<'_>) -> Result<Sample, Failure> {
        let fail = |cause: &str| Failure::Fit(cause.to_owned());
        let table = self.table();
        let table = table.ok_or_else(|| fail("a covariance matrix has no rows to resample"))?;
        if view.rows().len() < limits::FEWEST_ROWS {
            return Err(fail(
                "a subsample has under 4 rows; use more rows or a larger fraction",
            ));
        }
        let source = &self.whole.source;
        Ok(Sample::of_view(source, table, view, Threads::One))
    }
}

fn all_rows(table: Table, transform: Transform, constraints: Constraints) -> Sample {
    let all: Vec<u32> = (0..table.rows() as u32).collect();
    let source = Arc::new(Source {
        names: table.names().map(str::to_owned).collect(),
        kind: kind_of(&table),
        table: Some(table),
        transform,
        constraints,
    });
    let table = source.table.as_ref().expect("it was just given");
    let sample = |threads| Sample::of_view(&source, table, View::new(&all), threads);
    // A thread that waits for rayon runs other jobs, one of which could ask for the matrix again.
    // So it is computed either now, or on demand without the pool.
    if source.kind == DataKind::Categorical {
        return sample(Threads::One);
    }
    let whole = sample(Threads::Pool);
    whole.moments();
    whole
}

fn kind_of(table: &Table) -> DataKind {
    let columns = table.columns();
    match columns.iter().filter_map(Column::numbers).count() {
        0 => DataKind::Categorical,
        numeric if numeric == columns.len() => DataKind::Continuous,
        _ => DataKind::Mixed,
    }
}

fn check_size(rows: usize, variables: usize) -> Result<(), Error> {
    if variables < 2 {
        Err(Error::TooFewVariables(variables))
    } else if variables > limits::VARIABLES {
        Err(Error::TooManyVariables(variables))
    } else if rows < limits::FEWEST_ROWS {
        Err(Error::TooFewRows(rows))
    } else {
        Ok(())
    }
}

fn check_columns(table: &Table) -> Result<(), Error> {
    let mut width = 0;
    for Column { name, values } in table.columns() {
        let column = name.clone();
        match values {
            Values::Numeric(numbers) => match numbers.iter().position(|x| x.abs() > LARGEST) {
                Some(row) => {
                    return Err(Error::TooLarge {
                        column,
                        row: row + 1,
                    });
                }
                None => width += 1,
            },
            Values::Categorical(factor) => match factor.levels.len() {
                levels @ ..=limits::LEVELS => width += levels.max(2) - 1,
                levels => return Err(Error::TooManyLevels { column, levels }),
            },
        }
    }
    if width > limits::COLUMNS {
        return Err(Error::TooManyColumns(width));
    }
    Ok(())
}

/// The first variable at which a given matrix stops being a covariance matrix.
fn first_invalid(moments: &Moments) -> Option<usize> {
    let matrix = &moments.correlation;
    let is_sound = |i: usize| {
        let is_mirrored = |j| (matrix[[i, j]] - matrix[[j, i]]).abs() <= ROUNDING;
        moments.deviations[i].is_finite() && (0..i).all(is_mirrored)
    };
    let indefinite = || Cholesky::with_ridge(matrix.view(), ROUNDING).err();
    let unsound = (0..matrix.nrows()).find(|&i| !is_sound(i));
    unsound.or_else(|| indefinite().map(|failure| failure.column))
}
