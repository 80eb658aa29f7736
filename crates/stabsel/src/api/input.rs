//! What the methods run on.

use std::path::Path;

use dataset::{Column, Loaded, ReadOptions, Table};
use ndarray::{ArrayView1, ArrayView2};

use crate::Error;

/// Data for a method: an array with a row for each observation, such an array paired with a
/// response, a [`Table`], or a file's path.
///
/// An array's columns are named `X1`, `X2`, … and the response `y`. NaN is a missing cell.
pub trait Input {
    /// The response, if the data say which it is.
    const RESPONSE: Option<&str> = None;

    /// Types and screens the columns, as a file's are.
    fn load(self, options: &ReadOptions) -> Result<Loaded, Error>;
}

impl Input for Table {
    fn load(self, options: &ReadOptions) -> Result<Loaded, Error> {
        Ok(options.apply(self)?)
    }
}

impl Input for &Table {
    fn load(self, options: &ReadOptions) -> Result<Loaded, Error> {
        self.clone().load(options)
    }
}

impl Input for &Path {
    fn load(self, options: &ReadOptions) -> Result<Loaded, Error> {
        Ok(dataset::read(self, options)?)
    }
}

impl Input for ArrayView2<'_, f64> {
    fn load(self, options: &ReadOptions) -> Result<Loaded, Error> {
        Table::new(columns(self))?.load(options)
    }
}

impl Input for (ArrayView2<'_, f64>, ArrayView1<'_, f64>) {
    const RESPONSE: Option<&'static str> = Some("y");

    fn load(self, options: &ReadOptions) -> Result<Loaded, Error> {
        let mut columns = columns(self.0);
        columns.push(Column::numeric("y", self.1.to_vec()));
        Table::new(columns)?.load(options)
    }
}

fn columns(array: ArrayView2<'_, f64>) -> Vec<Column> {
    let named = (1..).zip(array.columns());
    named
        .map(|(number, cells)| Column::numeric(format!("X{number}"), cells.to_vec()))
        .collect()
}
