//! The columns that describe the rows rather than measure them.

use dataset::{ReadOptions, Table, names};
use resample::Population;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The structure of the rows, which every subsample respects.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Rows {
    /// Draw together the rows that share a value of this column, such as a subject's visits.
    #[schemars(title = "COLUMN")]
    pub group: Option<String>,
    /// Keep the share of each value of this column in every subsample.
    #[schemars(title = "COLUMN")]
    pub strata: Option<String>,
}

impl Rows {
    pub(crate) fn population(&self, table: &Table) -> Result<Population, Error> {
        let column =
            |name: &Option<String>| name.as_ref().map(|name| table.column(name)).transpose();
        Ok(Population::new(
            table.rows(),
            column(&self.group)?,
            column(&self.strata)?,
        )?)
    }

    /// `table` without the columns that were read only to describe its rows.
    pub(crate) fn variables(&self, table: Table, read: &ReadOptions) -> Result<Table, Error> {
        let position =
            |name: &Option<String>| name.as_ref().map(|name| table.position(name)).transpose();
        let requested = requested(&table, read);
        let is_excluded = |&column: &usize| !requested[column];
        let apart = [
            position(&self.group)?,
            position(&self.strata)?.filter(is_excluded),
        ];
        let columns = table.into_columns().into_iter().zip(0..);
        let kept = columns
            .filter_map(|(column, position)| (!apart.contains(&Some(position))).then_some(column));
        Ok(Table::new(kept.collect())?)
    }
}

/// The names of a table's columns, by why they were read.
pub(crate) struct Names {
    /// Those that the user asked for, which `.` in a formula stands for.
    pub(crate) requested: Vec<String>,
    /// Those that are there only because the job names them.
    pub(crate) reserved: Vec<String>,
}

impl Names {
    pub(crate) fn of(table: &Table, read: &ReadOptions) -> Self {
        let (mut asked_for, mut reserved) = (Vec::new(), Vec::new());
        for (name, is_requested) in table.names().zip(requested(table, read)) {
            let names = if is_requested {
                &mut asked_for
            } else {
                &mut reserved
            };
            names.push(name.to_owned());
        }
        Self {
            requested: asked_for,
            reserved,
        }
    }
}

/// For each column, whether `read` asks for it, rather than it being there because the job names it.
fn requested(table: &Table, read: &ReadOptions) -> Vec<bool> {
    let mut requested = vec![read.columns.is_empty(); table.columns().len()];
    for (patterns, verdict) in [(&read.columns, true), (&read.exclude, false)] {
        let matching = |pattern: &String| names::matching("column", pattern, table.names());
        for column in patterns.iter().flat_map(matching).flatten() {
            requested[column] = verdict;
        }
    }
    requested
}
