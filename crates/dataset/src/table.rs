//! Columns of equal length with distinct names.

use std::collections::{BTreeMap, HashSet};

use crate::{Column, Error, Factor, Values, names};

/// Columns of equal length with distinct names.
#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    columns: Vec<Column>,
}

impl Table {
    /// Checks the columns and makes them a table.
    pub fn new(columns: Vec<Column>) -> Result<Self, Error> {
        check_distinct(columns.iter().map(|column| column.name.as_str()))?;
        match columns.iter().find(|x| x.rows() != columns[0].rows()) {
            Some(column) => Err(Error::UnequalLength(column.name.clone())),
            None => Ok(Self { columns }),
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Column::rows)
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Makes missing the cells that hold one of their column's `codes`.
    pub fn blank(&mut self, codes: &BTreeMap<String, Vec<String>>) {
        for (name, codes) in codes {
            if let Ok(position) = self.position(name) {
                self.columns[position].blank(codes);
            }
        }
    }

    /// Makes these `rows` missing in the columns whose name `is_meant`.
    pub fn blank_rows(&mut self, rows: &[u32], is_meant: impl Fn(&str) -> bool) {
        for column in self.columns.iter_mut().filter(|x| is_meant(&x.name)) {
            for &row in rows {
                match &mut column.values {
                    Values::Numeric(numbers) => numbers[row as usize] = f64::NAN,
                    Values::Categorical(factor) => factor.codes[row as usize] = Factor::MISSING,
                }
            }
        }
    }

    /// Takes the table apart.
    pub fn into_columns(self) -> Vec<Column> {
        self.columns
    }

    /// The columns' names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// The position of the column that a user means by `name`.
    pub fn position(&self, name: &str) -> Result<usize, names::Unknown> {
        names::find("column", name, self.names())
    }

    /// The column that a user means by `name`.
    pub fn column(&self, name: &str) -> Result<&Column, names::Unknown> {
        Ok(&self.columns[self.position(name)?])
    }

    /// The given rows, in the given order.
    pub fn take(&self, rows: &[u32]) -> Self {
        let columns = self.columns.iter().map(|column| column.take(rows));
        let columns = columns.collect();
        Self { columns }
    }
}

/// Fails on the first name that is repeated.
pub(crate) fn check_distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<(), Error> {
    let mut seen = HashSet::new();
    let repeated = names.into_iter().find(|name| !seen.insert(*name));
    repeated.map_or(Ok(()), |name| Err(Error::RepeatedName(name.to_owned())))
}
