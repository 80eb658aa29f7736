//! Tables on their way out, a column at a time.

use dataset::{Column, Factor, Values};
use serde_json::Value;

use crate::Records;

/// The columns of results that hold names, which are text even if they are empty or spell a number.
const NAMES: [&str; 10] = [
    "from",
    "to",
    "kind",
    "parameter",
    "name",
    "term",
    "terms",
    "column",
    "by",
    "level",
];

/// One column of a result's table.
#[derive(Debug, Clone, PartialEq)]
pub enum Cells {
    /// Numbers that are not counts, with NaN for a missing one.
    Floats(Vec<f64>),
    /// Counts, booleans or text, with null for a missing one.
    Others(Vec<Value>),
}

impl Records {
    /// Each column's name and cells.
    pub fn by_column(&self) -> impl Iterator<Item = (String, Cells)> {
        self.columns.iter().enumerate().map(|(position, name)| {
            let cells = || self.rows.iter().map(|row| &row[position]);
            let floats: Option<Vec<f64>> = cells().map(float).collect();
            let cells = match floats.filter(|_| !NAMES.contains(&name.as_str())) {
                Some(floats) => Cells::Floats(floats),
                None => Cells::Others(cells().cloned().collect()),
            };
            (name.clone(), cells)
        })
    }
}

/// The cell, unless it is a count, a boolean or text. JSON spells an infinity as text.
fn float(cell: &Value) -> Option<f64> {
    match cell {
        Value::Null => Some(f64::NAN),
        Value::String(text) => text.parse().ok().filter(|x: &f64| !x.is_finite()),
        _ => cell.as_f64().filter(|_| cell.is_f64()),
    }
}

/// A column's numbers, or the positions of its categories among the levels; NaN is missing.
pub fn numbers(column: Column) -> Vec<f64> {
    let position = |&code: &u32| match code {
        Factor::MISSING => f64::NAN,
        code => code.into(),
    };
    match column.values {
        Values::Numeric(numbers) => numbers,
        Values::Categorical(factor) => factor.codes.iter().map(position).collect(),
    }
}
