//! The whole data for graph learners.

use std::sync::Arc;

use dataset::{Column, Table, Values};
use graph_core::Constraints;
use ndarray::ArrayView2;
use numerics::Threads;
use numerics::dense::Cholesky;
use resample::{Failure, Population, Stream, View};

use super::adjusters::Adjusters;
use super::source::{Decisions, used_rows};
use super::{
    DataKind, Error, Moments, Preparation, Readings, Sample, Source, hints, limits, warnings,
};

/// Sums of numbers up to this size stay finite.
const LARGEST: f64 = 1e290;

/// How far rounding may take a given correlation matrix from symmetric and semidefinite.
const ROUNDING: f64 = 1e-6;

/// Removes the columns that are more than half missing, and returns a note that names them. It
/// renumbers the variables, so it comes before knowledge is resolved.
pub fn leave_out_mostly_missing(table: Table) -> (Table, Vec<String>) {
    let rows = table.rows();
    let columns = table.into_columns().into_iter();
    let (kept, left_out): (Vec<_>, Vec<_>) = columns.partition(|c| 2 * c.gaps() <= rows);
    let note = |column: &Column| {
        let (name, missing) = (&column.name, column.gaps());
        format!("Column `{name}` is left out: {missing} of its {rows} cells are missing.")
    };
    let table = Table::new(kept).expect("some columns of a table are a table");
    (table, left_out.iter().map(note).collect())
}

/// The whole data for graph learners, checked once.
#[derive(Debug)]
pub struct GraphData {
    whole: Sample,
    readings: Readings,
    warnings: Vec<String>,
}

impl GraphData {
    /// Checks a table whose columns are the variables, decides what `preparation` leaves to the
    /// data, and prepares the sample of all rows in the caller's rayon pool.
    pub fn new(
        table: &Table,
        preparation: impl Into<Preparation>,
        constraints: Constraints,
    ) -> Result<Self, Error> {
        Self::from_table(table.clone(), preparation.into(), constraints)
    }

    /// Like [`Self::new`], without a copy of the table.
    pub fn from_table(
        table: Table,
        preparation: Preparation,
        constraints: Constraints,
    ) -> Result<Self, Error> {
        check_size(table.rows(), table.columns().len())?;
        check_columns(table.columns().iter().chain(&preparation.adjust))?;
        let (source, decisions) = Source::of_table(table, preparation, constraints)?;
        check_source(&source)?;
        Ok(Self::of_whole(all_rows(source), decisions))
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
        let source = Arc::new(Source::of_covariance(names, constraints));
        let whole = Sample::of_moments(&source, moments);
        Ok(Self::of_whole(whole, Decisions::default()))
    }

    fn of_whole(whole: Sample, decisions: Decisions) -> Self {
        let Decisions { readings, holes } = decisions;
        let mut warnings = warnings::about(&whole, holes);
        warnings.extend(hints::about(&whole));
        Self {
            whole,
            readings,
            warnings,
        }
    }

    /// The variables' names.
    pub fn names(&self) -> &[String] {
        self.whole.names()
    }

    /// What the automatic transform decided.
    pub fn readings(&self) -> &Readings {
        &self.readings
    }

    /// What a user should know about these data.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The rows in their own units, with wild numbers missing, unless the data came as a covariance
    /// matrix.
    pub fn table(&self) -> Option<&Table> {
        self.whole.source.table.as_ref()
    }

    /// The sample of all rows.
    pub fn whole(&self) -> &Sample {
        &self.whole
    }

    /// The sample of all rows with each column [shuffled](Population::shuffled) on its own, so that
    /// none depends on another. There is none if the data came as a covariance matrix.
    pub fn shuffled(&self, population: &Population, stream: &mut Stream) -> Option<Sample> {
        let (table, source) = (self.table()?, &self.whole.source);
        let mut shuffle = || population.shuffled(|row| source.is_used[row as usize], stream);
        let [rows, _] = shuffle();
        let columns = table
            .columns()
            .iter()
            .map(|column| column.take(&shuffle()[1]));
        let table = Table::new(columns.collect()).ok()?;
        Some(all_rows(source.shuffled(table, &rows)))
    }

    /// Prepares a view on the calling thread. Its redrawn columns are keyed by variable.
    pub fn sample(&self, view: View<'_>) -> Result<Sample, Failure> {
        let fail = |cause: &str| Failure::Fit(cause.to_owned());
        let table = self.table();
        let table = table.ok_or_else(|| fail("a covariance matrix has no rows to resample"))?;
        let sample = Sample::of_view(&self.whole.source, table, view, Threads::One);
        if sample.positions.len() < limits::FEWEST_ROWS {
            return Err(fail(
                "a subsample has under 4 rows; give more rows, or use `learn`, which draws none",
            ));
        }
        Ok(sample)
    }
}

fn all_rows(source: Source) -> Sample {
    let (all, source) = (used_rows(&source.is_used), Arc::new(source));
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

fn check_columns<'a>(columns: impl Iterator<Item = &'a Column>) -> Result<(), Error> {
    let mut width = 0;
    for Column { name, values } in columns {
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

/// Checks what is left once rows are left out and columns expanded.
fn check_source(source: &Source) -> Result<(), Error> {
    let rows = used_rows(&source.is_used);
    check_size(rows.len(), source.names.len())?;
    let adjusters = Adjusters::of(&source.preparation, &rows).basis.len();
    if rows.len() < adjusters + limits::FEWEST_ROWS {
        return Err(Error::TooManyAdjusters {
            adjusters,
            rows: rows.len(),
        });
    }
    match source.widths.iter().sum() {
        width if width > limits::COLUMNS => Err(Error::TooManyColumns(width)),
        _ => Ok(()),
    }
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
