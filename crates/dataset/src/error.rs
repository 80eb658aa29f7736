//! What can be wrong with a table.

/// A table could not be read or built.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A name matches no column, or several.
    #[error(transparent)]
    Name(#[from] crate::names::Unknown),
    /// Two columns have one name.
    #[error("two columns are named `{0}`; rename one")]
    RepeatedName(String),
    /// The column at this position, from 1, has no name.
    #[error("column {0} has values but no name; give it one")]
    Unnamed(usize),
    /// The columns are not all of one length.
    #[error("column `{0}` does not have as many rows as the first column")]
    UnequalLength(String),
    /// The input could not be opened.
    #[error("cannot open `{path}`: {advice}")]
    Open {
        /// The path that was given.
        path: String,
        /// The cause, and what to do.
        advice: String,
    },
    /// The input broke off, or its compression is damaged.
    #[error("cannot read the input to its end ({0}); save or copy the file again")]
    Io(#[from] std::io::Error),
    /// A line is at fault.
    #[error("line {line}: {problem}")]
    Line {
        /// The line of the file or row of the sheet, counted from 1.
        line: usize,
        /// The cause, and what to do.
        problem: String,
    },
    /// The data as a whole are at fault; the text gives the cause, and what to do.
    #[error("{0}")]
    Data(String),
    /// The input is past one of the [`limits`](crate::limits).
    #[error("the input is over the limit of {limit} {what}; use a part of it")]
    Limit {
        /// The largest number allowed.
        limit: u64,
        /// What is counted.
        what: &'static str,
    },
    /// The system would not give the memory for this, which is so many bytes.
    #[error("{} would take about {} of memory, which is more than is free; use a part of the data, or a machine with more", .0, size(*.1))]
    Memory(String, usize),
}

fn size(bytes: usize) -> String {
    match bytes {
        ..1_000_000_000 => format!("{} MB", bytes.div_ceil(1_000_000)),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

impl Error {
    pub(crate) fn of(problem: &str) -> Self {
        Self::Data(problem.to_owned())
    }

    pub(crate) fn at(line: usize, problem: impl Into<String>) -> Self {
        let problem = problem.into();
        Self::Line { line, problem }
    }
}
