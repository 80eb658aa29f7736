//! From the columns as they were read to the table that is analysed.

use std::collections::BTreeMap;

use numerics::simd::may_hold_nan;

use crate::column::distinct;
use crate::options::{Keep, Kind, Role};
use crate::wording::{count, list, quote};
use crate::{
    Column, Data, Error, Factor, Loaded, ReadOptions, Table, Values, cell, doubts, limits,
};

/// In fewer rows, a column counts up or never repeats by chance.
const FEWEST_TELLING_ROWS: usize = 5;

/// Why a column is not in the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LeftOut {
    OnRequest,
    RowNames,
    RowNumbers,
    Dates,
    Identifiers,
    Empty,
}

/// What there is to say about an input.
#[derive(Debug, Default)]
pub(crate) struct Remarks {
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<String>,
    left_out: BTreeMap<LeftOut, Vec<String>>,
}

impl Remarks {
    pub(crate) fn leave_out(&mut self, name: String, reason: LeftOut) {
        self.left_out.entry(reason).or_default().push(name);
    }

    /// The result of reading `data`, which `contents` describes.
    pub(crate) fn about(mut self, data: Data, contents: String) -> Loaded {
        for (reason, names) in &self.left_out {
            let holding = match reason {
                LeftOut::OnRequest => continue,
                LeftOut::RowNames => "row names",
                LeftOut::RowNumbers => "row numbers",
                LeftOut::Dates => "dates or times",
                LeftOut::Identifiers => "text that differs in every row",
                LeftOut::Empty => "no values",
            };
            self.notes.push(format!(
                "left out {} ({holding}); to keep a column, name it in --columns",
                list(names)
            ));
        }
        let left_out: Vec<String> = self.left_out.into_values().flatten().collect();
        let summary = match left_out.is_empty() {
            true => contents,
            false => format!("{contents}; left out {}", list(&left_out)),
        };
        Loaded {
            data,
            summary,
            left_out,
            notes: self.notes,
            warnings: self.warnings,
        }
    }
}

/// Leaves out what is not data, settles each column's type and describes the result.
pub(crate) fn screen(
    columns: Vec<(Column, Role)>,
    options: &ReadOptions,
    mut remarks: Remarks,
) -> Result<Loaded, Error> {
    remarks.warnings.extend(
        columns
            .iter()
            .find_map(|(column, _)| doubts::row_of_totals(column)),
    );
    let mut kept = Vec::new();
    for (column, role) in columns {
        let reason = match role.keep {
            Keep::No => Some(LeftOut::OnRequest),
            Keep::IfData => not_data(&column),
            Keep::Yes => None,
        };
        if role.kind != Kind::Any || role.keep == Keep::Yes {
            remarks.warnings.extend(doubts::long_codes(&column));
        }
        match reason {
            Some(reason) => remarks.leave_out(column.name, reason),
            None => kept.push(typed(column, role, options.max_categories)?),
        }
    }
    let table = Table::new(kept)?;
    if table.rows() == 0 {
        return Err(Error::Data(
            "no column with data is left; name the columns to use in --columns".into(),
        ));
    }
    remarks.notes.extend(doubts::few_integers(&table));
    for doubt in [doubts::levels_alike, doubts::day_numbers] {
        remarks
            .warnings
            .extend(table.columns().iter().filter_map(doubt));
    }
    let contents = contents(&table);
    Ok(remarks.about(Data::Table(table), contents))
}

fn not_data(column: &Column) -> Option<LeftOut> {
    if column.is_all_missing() {
        return Some(LeftOut::Empty);
    }
    match &column.values {
        Values::Numeric(numbers) => {
            let counts_up =
                matches!(numbers[0], 0.0 | 1.0) && numbers.windows(2).all(|x| x[1] == x[0] + 1.0);
            (counts_up && numbers.len() >= FEWEST_TELLING_ROWS).then_some(LeftOut::RowNumbers)
        }
        Values::Categorical(factor) if factor.levels.iter().all(|level| cell::is_date(level)) => {
            Some(LeftOut::Dates)
        }
        Values::Categorical(factor) => {
            let counts = factor.counts();
            let differs = counts.iter().all(|&count| count <= 1)
                && counts.iter().sum::<usize>() >= FEWEST_TELLING_ROWS;
            differs.then_some(LeftOut::Identifiers)
        }
    }
}

fn typed(mut column: Column, role: Role, max_categories: Option<usize>) -> Result<Column, Error> {
    if let Some(numbers) = column.numbers()
        && (role.kind == Kind::Categories
            || max_categories.is_some_and(|most| distinct(numbers, most).is_some()))
    {
        column.values = Values::Categorical(Factor::from_numbers(numbers));
    }
    // There may be nearly as many groups as rows.
    match column.factor().filter(|_| role.kind != Kind::Labels) {
        Some(factor) if factor.levels.len() as u64 > limits::LEVELS => Err(Error::Data(format!(
            "column {} is over the limit of {} levels; leave it out with --exclude",
            quote(&column.name),
            limits::LEVELS
        ))),
        _ => Ok(column),
    }
}

fn contents(table: &Table) -> String {
    let columns = table.columns();
    let numeric = columns.iter().filter_map(Column::numbers).count();
    let size = match (numeric, columns.len() - numeric) {
        (_, 0) => count(numeric, "numeric column"),
        (0, categorical) => count(categorical, "categorical column"),
        (_, categorical) => format!(
            "{} columns ({numeric} numeric, {categorical} categorical)",
            columns.len()
        ),
    };
    let missing = |column: &Column| match &column.values {
        Values::Numeric(numbers) if !may_hold_nan(numbers) => 0,
        Values::Numeric(numbers) => numbers.iter().filter(|x| x.is_nan()).count(),
        Values::Categorical(factor) => factor.codes.len() - factor.counts().iter().sum::<usize>(),
    };
    let rows = count(table.rows(), "row");
    match columns.iter().map(missing).sum() {
        0 => format!("{rows}, {size}"),
        missing => format!("{rows}, {size}, {}", count(missing, "missing cell")),
    }
}
