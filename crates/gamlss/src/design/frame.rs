//! The rows of a table that a model uses, with its columns found by name.

use std::borrow::Cow;
use std::collections::HashMap;

use dataset::{Column, Table, Values};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::formula::Expr;

/// How many rows lack a value in one column.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missing {
    /// The column's name.
    pub column: String,
    /// The number of rows.
    pub rows: usize,
}

pub(crate) struct Frame<'a> {
    table: &'a Table,
    positions: HashMap<&'a str, usize>,
    /// Ascending rows of the table.
    rows: Vec<u32>,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(table: &'a Table) -> Self {
        Self::of_rows(table, (0..table.rows() as u32).collect())
    }

    pub(crate) fn of_rows(table: &'a Table, rows: Vec<u32>) -> Self {
        Self {
            table,
            positions: table.names().zip(0..).collect(),
            rows,
        }
    }

    pub(crate) fn rows(&self) -> &[u32] {
        &self.rows
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.table.names()
    }

    /// The whole column that a user means by `name`.
    pub(crate) fn column(&self, name: &str) -> Result<&'a Column, Error> {
        let position = match self.positions.get(name) {
            Some(&exact) => exact,
            None => self.table.position(name)?,
        };
        Ok(&self.table.columns()[position])
    }

    /// The cells of a column in the rows that are kept.
    pub(crate) fn values(&self, name: &str) -> Result<Cow<'a, Values>, Error> {
        let column = self.column(name)?;
        Ok(match self.rows.len() == column.rows() {
            true => Cow::Borrowed(&column.values),
            false => Cow::Owned(column.take(&self.rows).values),
        })
    }

    /// The table's own numbers, if `expr` only names them and all rows are kept.
    pub(crate) fn whole_column(&self, expr: &Expr) -> Option<&'a [f64]> {
        let Expr::Name(name) = expr else {
            return None;
        };
        let numbers = self.column(name).ok()?.numbers()?;
        (numbers.len() == self.rows.len()).then_some(numbers)
    }

    /// The same, with dates as numbers unless the column is used as a factor.
    pub(crate) fn values_as_used(
        &self,
        name: &str,
        is_factor: bool,
    ) -> Result<Cow<'a, Values>, Error> {
        match self.dates(name).filter(|_| !is_factor) {
            Some(days) => Ok(Cow::Owned(Values::Numeric(days))),
            None => self.values(name),
        }
    }

    /// The numbers or dates of a column in the rows that are kept, if there is such a column.
    pub(crate) fn numeric_column(&self, name: &str) -> Option<Cow<'a, [f64]>> {
        match self.values_as_used(name, false).ok()? {
            Cow::Borrowed(Values::Numeric(numbers)) => Some(numbers.into()),
            Cow::Owned(Values::Numeric(numbers)) => Some(numbers.into()),
            _ => None,
        }
    }

    /// Whether the table has every column that `expr` reads.
    pub(crate) fn has_columns_of(&self, expr: &Expr) -> bool {
        expr.names().iter().all(|name| self.column(name).is_ok())
    }

    /// The value that R gives to `name`, unless a column has just that name.
    pub(super) fn constant(&self, name: &str) -> Option<Expr> {
        let value = match name {
            "T" | "F" => Expr::Bool(name == "T"),
            "pi" => Expr::Number(std::f64::consts::PI),
            "Inf" => Expr::list(&[f64::INFINITY]),
            _ => return None,
        };
        (!self.positions.contains_key(name)).then_some(value)
    }

    /// `expr` with each name spelt as in the table, but for the [constants](Self::constant) inside
    /// its calls.
    pub(crate) fn resolve(&self, expr: &Expr) -> Result<Expr, Error> {
        let mut resolved = expr.clone();
        self.respell(&mut resolved, false)?;
        Ok(resolved)
    }

    fn respell(&self, expr: &mut Expr, is_in_call: bool) -> Result<(), Error> {
        if let Expr::Name(name) = expr
            && !(is_in_call && self.constant(name).is_some())
        {
            name.clone_from(&self.column(name)?.name);
        }
        let is_in_call = is_in_call || expr.function().is_some();
        (expr.parts_mut().into_iter()).try_for_each(|part| self.respell(part, is_in_call))
    }

    /// Keeps the rows whose place passes `keep`.
    pub(crate) fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        let places = (0..self.rows.len()).filter(|&place| keep(place));
        self.rows = places.map(|place| self.rows[place]).collect();
    }

    /// Drops the rows that lack a value in any of the named columns, and counts the gaps in each.
    pub(crate) fn drop_incomplete<'n>(
        &mut self,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Result<Vec<Missing>, Error> {
        let mut missing = Vec::new();
        let mut complete = vec![true; self.table.rows()];
        for name in names {
            let column = self.column(name)?;
            if column
                .numbers()
                .is_some_and(|x| !numerics::simd::may_hold_nan(x))
            {
                continue;
            }
            let gaps = self
                .rows
                .iter()
                .filter(|&&row| column.is_missing(row as usize));
            let rows = gaps.inspect(|&&row| complete[row as usize] = false).count();
            if rows > 0 {
                let column = column.name.clone();
                missing.push(Missing { column, rows });
            }
        }
        if !missing.is_empty() {
            self.rows.retain(|&row| complete[row as usize]);
        }
        Ok(missing)
    }

    /// The number, from 1, that the table gives to the row kept at `place`.
    pub(crate) fn row_number(&self, place: usize) -> usize {
        self.rows[place] as usize + 1
    }

    /// Refuses the first of the values of `expr` that is not finite.
    pub(crate) fn check_finite(&self, expr: &Expr, values: &[f64]) -> Result<(), Error> {
        if numerics::simd::sum(values).is_finite() {
            return Ok(());
        }
        let problem = match values.iter().position(|value| !value.is_finite()) {
            Some(place) => format!(
                "it has no finite value in row {}; change the formula or remove such rows",
                self.row_number(place)
            ),
            None => "its values are too large; rescale it".to_owned(),
        };
        Err(Error::term(expr, problem))
    }
}
