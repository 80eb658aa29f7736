//! What reading returns.

use crate::{Covariance, Error, Table};

/// The data, and what there is to say about them.
#[derive(Debug, Clone, PartialEq)]
pub struct Loaded {
    /// What was read.
    pub data: Data,
    /// One line: the rows, the columns by type, and anything left out.
    pub summary: String,
    /// The names of the input's columns that are not in the data.
    pub left_out: Vec<String>,
    /// Choices that the reader made, such as a column that it left out.
    pub notes: Vec<String>,
    /// Signs of a mistake in the data.
    pub warnings: Vec<String>,
}

/// Rows, or only their covariances.
#[derive(Debug, Clone, PartialEq)]
pub enum Data {
    /// Rows of typed cells.
    Table(Table),
    /// A covariance or correlation matrix.
    Covariance(Covariance),
}

impl Data {
    /// The number of rows, which for a covariance matrix is its sample size.
    pub fn rows(&self) -> usize {
        match self {
            Self::Table(table) => table.rows(),
            Self::Covariance(covariance) => covariance.rows(),
        }
    }

    /// The variables' names, in order.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Table(table) => table.names().collect(),
            Self::Covariance(covariance) => covariance.names().iter().map(String::as_str).collect(),
        }
    }

    /// The SHA-256 of the parsed data, in hexadecimal.
    pub fn digest(&self) -> String {
        match self {
            Self::Table(table) => table.digest(),
            Self::Covariance(covariance) => covariance.digest(),
        }
    }

    /// The table, for a job that needs rows.
    pub fn table(&self) -> Result<&Table, Error> {
        match self {
            Self::Table(table) => Ok(table),
            Self::Covariance(_) => Err(needs_rows()),
        }
    }

    /// Like [`Data::table`], by value.
    pub fn into_table(self) -> Result<Table, Error> {
        match self {
            Self::Table(table) => Ok(table),
            Self::Covariance(_) => Err(needs_rows()),
        }
    }
}

fn needs_rows() -> Error {
    Error::of(
        "a covariance matrix has no rows to resample or fit; give the table itself, or use `learn`",
    )
}
