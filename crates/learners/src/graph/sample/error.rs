//! Why no graph can be learnt from some data.

use super::limits;

/// The data are unfit for a graph learner.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// There is no pair of variables.
    #[error("a graph needs at least 2 variables, and the data have {0}; include more columns")]
    TooFewVariables(usize),
    /// There are hardly any rows.
    #[error("a graph needs at least {min} rows, and the data have {0}; use more data", min = limits::FEWEST_ROWS)]
    TooFewRows(usize),
    /// There are more variables than [`limits::VARIABLES`].
    #[error("{0} variables is past the limit of {max}; leave some columns out", max = limits::VARIABLES)]
    TooManyVariables(usize),
    /// The embedding is wider than [`limits::COLUMNS`].
    #[error("the variables and their levels make {0} columns, past the limit of {max}; merge levels or leave some columns out", max = limits::COLUMNS)]
    TooManyColumns(usize),
    /// A variable has more levels than [`limits::LEVELS`].
    #[error("column `{column}` has {levels} levels, past the limit of {max}; merge levels, leave it out, or give it as --group if it names subjects", max = limits::LEVELS)]
    TooManyLevels {
        /// Its name.
        column: String,
        /// Its number of levels.
        levels: usize,
    },
    /// A number is infinite, or so large that sums of it would be.
    #[error("column `{column}` is infinite or too large in data row {row}; correct or rescale it")]
    TooLarge {
        /// Its column.
        column: String,
        /// Its row, counted from 1.
        row: usize,
    },
    /// A part of a whole is below zero.
    #[error(
        "column `{column}` is negative in data row {row}, so it is no count or share; leave it out, or use another transform than clr"
    )]
    NegativePart {
        /// Its column.
        column: String,
        /// Its row, counted from 1.
        row: usize,
    },
    /// There are hardly any parts of a whole.
    #[error("clr needs at least 3 numeric columns, and the data have {0}; use another transform")]
    TooFewParts(usize),
    /// Curves or lags were asked for among parts of a whole.
    #[error("`{0}` cannot be combined with `--transform clr`; drop one of the two")]
    NotWithClr(&'static str),
    /// Adjusting uses up the rows.
    #[error(
        "adjusting takes {adjusters} coefficients, and there are only {rows} rows; adjust for fewer columns or levels"
    )]
    TooManyAdjusters {
        /// The number of coefficients.
        adjusters: usize,
        /// The number of rows.
        rows: usize,
    },
    /// Hardly any row has so long a past.
    #[error(
        "only {rows_left} rows have {lags} earlier rows in their series or group; use fewer lags"
    )]
    TooManyLags {
        /// The number of lags.
        lags: usize,
        /// The rows that have them all.
        rows_left: usize,
    },
    /// A lagged copy would have the name of a column.
    #[error("the data already have a column `{0}`, which is the name of a lagged copy; rename it")]
    LagNameTaken(String),
    /// Knowledge requires an edge into an earlier value.
    #[error(
        "the knowledge requires an edge into a lagged copy, but nothing causes the past; remove it"
    )]
    CauseOfThePast,
    /// A covariance matrix does not have a row and a column for each name.
    #[error("the covariance matrix is not {0} × {0}; give a row and a column for each name")]
    CovarianceShape(usize),
    /// A matrix is not symmetric and positive semidefinite.
    #[error(
        "the matrix is no covariance matrix: it is not symmetric and positive semidefinite at `{0}`; check that row's entries"
    )]
    NotCovariance(String),
}
