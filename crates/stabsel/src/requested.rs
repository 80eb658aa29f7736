//! Which of the columns that were read the user asked for, rather than the job.

use dataset::{Column, ReadOptions, Table, names};

use crate::Error;

/// The columns of `table` that `read` asks for, without those that are set `apart`.
pub(crate) fn variables(
    table: Table,
    apart: &[&Column],
    read: &ReadOptions,
) -> Result<Table, Error> {
    let requested = requested(&table, read);
    let is_variable = |column: &Column| apart.iter().all(|other| other.name != column.name);
    let columns = table.into_columns().into_iter().zip(requested);
    let kept = columns.filter(|(column, is_requested)| *is_requested && is_variable(column));
    Ok(Table::new(kept.map(|(column, _)| column).collect())?)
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
