//! Why a job gave no result, sorted by whose move it is.

use std::fmt::Display;

use stars::PathPoint;

/// A job gave no result. The text is one line that says what to do.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The call is wrong: an unknown name, a value out of range, or options that conflict.
    #[error("{0}")]
    Usage(String),
    /// A file cannot be read or written, or holds something unfit for the job.
    #[error("{0}")]
    Data(String),
    /// The fits failed.
    #[error("{0}")]
    Fit(String),
    /// No point of a StARS grid passes the cutoff.
    #[error("{reason}")]
    Unstable {
        /// The lowest instability, and the direction in which to extend the grid.
        reason: String,
        /// The path that was measured.
        path: Vec<PathPoint>,
    },
    /// The run was cancelled.
    #[error("the run was cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn usage(cause: impl Display) -> Self {
        Self::Usage(cause.to_string())
    }

    pub(crate) fn data(cause: impl Display) -> Self {
        Self::Data(cause.to_string())
    }

    /// A fault in the file at `path`.
    pub(crate) fn in_file(path: &std::path::Path, cause: impl Display) -> Self {
        Self::Data(format!("{}: {cause}", path.display()))
    }
}

impl From<dataset::names::Unknown> for Error {
    fn from(error: dataset::names::Unknown) -> Self {
        Self::usage(error)
    }
}

impl From<dataset::Error> for Error {
    fn from(error: dataset::Error) -> Self {
        match error {
            dataset::Error::Name(_) => Self::usage(error),
            _ => Self::data(error),
        }
    }
}

impl From<resample::Error> for Error {
    fn from(error: resample::Error) -> Self {
        use resample::Error::*;
        match error {
            Subsamples(_)
            | OddSubsamples(_)
            | PairsWithReplacement
            | Fraction { .. }
            | Blocks(_)
            | Shard(_) => Self::usage(error),
            TooSmall { .. }
            | MissingLabel { .. }
            | GroupSpansStrata { .. }
            | TooFewBlocks { .. }
            | ForeignLedger
            | Save(_) => Self::data(error),
            TooManyFailures { .. } | ShardComplete => Self::Fit(error.to_string()),
            Cancelled => Self::Cancelled,
        }
    }
}

impl From<stars::Error> for Error {
    fn from(error: stars::Error) -> Self {
        match error {
            stars::Error::Run(error) => error.into(),
            stars::Error::Unstable { reason, path } => Self::Unstable { reason, path },
            stars::Error::FinalFit(_) => Self::Fit(error.to_string()),
            stars::Error::NoRows => Self::data(error),
            _ => Self::usage(error),
        }
    }
}

impl From<gamlss::Error> for Error {
    fn from(error: gamlss::Error) -> Self {
        use gamlss::Error::*;
        match error {
            Family(
                gamlss::family::Error::Support { .. } | gamlss::family::Error::CutOff { .. },
            )
            | Data(_)
            | Collapsed(_)
            | Damaged => Self::data(error),
            Cancelled => Self::Cancelled,
            Syntax { .. } | Name(_) | Family(_) | Term { .. } | Spec(_) | Limit { .. } => {
                Self::usage(error)
            }
        }
    }
}

impl From<simulate::graph::Error> for Error {
    fn from(error: simulate::graph::Error) -> Self {
        Self::usage(error)
    }
}

impl From<simulate::regression::Error> for Error {
    fn from(error: simulate::regression::Error) -> Self {
        Self::usage(error)
    }
}

impl From<selectboost::Error> for Error {
    fn from(error: selectboost::Error) -> Self {
        match error {
            selectboost::Error::Usage(message) => Self::Usage(message),
            selectboost::Error::Fit(_) => Self::Fit(error.to_string()),
            selectboost::Error::Model(error) => error.into(),
            selectboost::Error::Run(error) => error.into(),
            selectboost::Error::Stars(error) => error.into(),
        }
    }
}
