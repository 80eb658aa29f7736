//! What there is to say about an input.

use std::collections::BTreeMap;

use crate::wording::{count, list};
use crate::{Column, Data, Loaded, Table};

/// Why a column is not in the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LeftOut {
    OnRequest,
    RowNames,
    RowNumbers,
    Dates,
    Identifiers,
    Empty,
    Faulty,
}

#[derive(Debug, Default)]
pub(crate) struct Remarks {
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<String>,
    left_out: BTreeMap<LeftOut, Vec<String>>,
}

impl Remarks {
    pub(crate) fn leave_out(&mut self, name: &str, reason: LeftOut) {
        self.left_out.entry(reason).or_default().push(name.into());
    }

    /// The result of reading `data`.
    pub(crate) fn about(mut self, data: Data) -> Loaded {
        for (reason, names) in &self.left_out {
            let holding = match reason {
                LeftOut::OnRequest => continue,
                LeftOut::RowNames => "row names",
                LeftOut::RowNumbers => "numbers that name the rows",
                LeftOut::Dates => "dates or times",
                LeftOut::Identifiers => "text that differs in most rows",
                LeftOut::Empty => "no values",
                LeftOut::Faulty => "faulty, but not used",
            };
            let (names, advice) = (list(names), "to keep a column, name it in --columns");
            let note = format!("left out {names} ({holding}); {advice}");
            self.notes.push(note);
        }
        let mut summary = match &data {
            Data::Table(table) => contents(table),
            Data::Covariance(matrix) => {
                let (variables, rows) = (count(matrix.names().len(), "variable"), matrix.rows());
                format!("the covariances of {variables}, from {rows} rows")
            }
        };
        let left_out: Vec<String> = self.left_out.into_values().flatten().collect();
        if !left_out.is_empty() {
            summary += &format!("; left out {}", list(&left_out));
        }
        Loaded {
            data,
            summary,
            left_out,
            notes: self.notes,
            warnings: self.warnings,
        }
    }
}

fn contents(table: &Table) -> String {
    let (columns, all) = (table.columns(), table.columns().len());
    let numeric = columns.iter().filter_map(Column::numbers).count();
    let size = match (numeric, all - numeric) {
        (_, 0) => count(numeric, "numeric column"),
        (0, categorical) => count(categorical, "categorical column"),
        (_, rest) => format!("{all} columns ({numeric} numeric, {rest} categorical)"),
    };
    let rows = count(table.rows(), "row");
    match columns.iter().map(Column::gaps).sum() {
        0 => format!("{rows}, {size}"),
        missing => format!("{rows}, {size}, {}", count(missing, "missing cell")),
    }
}
