//! Which columns to read, and as what.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::read::not_a_number;
use crate::{
    Column, DecimalMark, Error, Loaded, Table, Values, cell, limits, names, screen, wording,
};

/// Which columns to read, and as what.
///
/// Names in `columns`, `exclude` and `categorical` follow [`names::matching`], so they may hold the
/// wildcard `*` or differ in case.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// Use only these columns, in the file's order; `*` matches any text.
    pub columns: Vec<String>,
    /// Leave these columns out.
    pub exclude: Vec<String>,
    /// Read these columns, or `all`, as categories.
    pub categorical: Vec<String>,
    /// Read numeric columns with at most this many distinct values as categories.
    pub max_categories: Option<usize>,
    /// A workbook's sheet, by name or by number from 1. The default is the first with any cells.
    pub sheet: Option<String>,
    /// The decimal mark, where the numbers do not show it.
    pub decimal: Option<DecimalMark>,
    /// Names that the job asks for, such as a formula's variables or the column of groups. These
    /// columns are kept whatever they look like, and whatever `columns` and `exclude` say. A name
    /// that matches no column is left for the job to report.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub wanted: Vec<String>,
    /// Columns whose cells name groups of rows. They are numeric only if that keeps all their
    /// labels apart. A name that matches no column is left for the job to report.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub labels: Vec<String>,
    /// Whether an empty line or a comment below the header is a row of missing cells, so that the
    /// rows line up with the file's. Blank lines at its end never are.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(skip)]
    pub keep_empty_rows: bool,
}

/// What the options say about one column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Role {
    pub(crate) keep: Keep,
    pub(crate) kind: Kind,
}

/// What a column is declared to hold, from the weakest claim to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// Whatever its cells show.
    Any,
    /// The names of groups, which may be numbers.
    Labels,
    Categories,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    No,
    /// Unless it only labels the rows.
    IfData,
    Yes,
}

impl ReadOptions {
    /// Treats a table that was made in memory like one that was read from a file.
    pub fn apply(&self, table: Table) -> Result<Loaded, Error> {
        if table.rows() == 0 {
            return Err(Error::Data(
                "the table has no rows; give one with data".into(),
            ));
        }
        limits::check(table.rows(), limits::ROWS, "rows")?;
        limits::check(table.columns().len(), limits::COLUMNS, "columns")?;
        let roles = self.roles(&table.names().collect::<Vec<_>>())?;
        let columns: Vec<_> = table.into_columns().into_iter().zip(roles).collect();
        for (column, role) in &columns {
            if role.keep != Keep::No {
                check_cells(column)?;
                if role.kind == Kind::Any {
                    check_words(column)?;
                }
            }
        }
        screen::screen(columns, self, screen::Remarks::default())
    }

    /// The role of each of the columns with these names.
    pub(crate) fn roles(&self, names: &[&str]) -> Result<Vec<Role>, Error> {
        let matching = |pattern: &str| names::matching("column", pattern, names.iter().copied());
        let is_spelt_out =
            |pattern: &str, column: usize| !pattern.contains('*') || names[column] == pattern;
        let all = |pattern: &str| pattern.eq_ignore_ascii_case("all") && !names.contains(&pattern);
        let keep = if self.columns.is_empty() {
            Keep::IfData
        } else {
            Keep::No
        };
        let kind = match self.categorical.iter().any(|pattern| all(pattern)) {
            true => Kind::Categories,
            false => Kind::Any,
        };
        let mut roles = vec![Role { keep, kind }; names.len()];

        for pattern in &self.columns {
            for column in matching(pattern)? {
                if is_spelt_out(pattern, column) {
                    roles[column].keep = Keep::Yes;
                } else if roles[column].keep == Keep::No {
                    roles[column].keep = Keep::IfData;
                }
            }
        }
        for pattern in self.categorical.iter().filter(|pattern| !all(pattern)) {
            for column in matching(pattern)? {
                roles[column].kind = Kind::Categories;
                if is_spelt_out(pattern, column) && roles[column].keep == Keep::IfData {
                    roles[column].keep = Keep::Yes;
                }
            }
        }
        for pattern in &self.exclude {
            for column in matching(pattern)? {
                roles[column].keep = Keep::No;
            }
        }
        let find = |name: &String| names::find("column", name, names.iter().copied()).ok();
        for column in self.wanted.iter().filter_map(find) {
            roles[column].keep = Keep::Yes;
        }
        for column in self.labels.iter().filter_map(find) {
            roles[column].kind = roles[column].kind.max(Kind::Labels);
        }
        Ok(roles)
    }
}

/// Checks what the readers guarantee: finite numbers, and codes that name a level.
fn check_cells(column: &Column) -> Result<(), Error> {
    let (row, fault) = match &column.values {
        Values::Numeric(numbers) => (numbers.iter().position(|x| x.is_infinite()), "is infinite"),
        Values::Categorical(factor) => {
            let is_stray = |&row: &usize| !column.is_missing(row) && factor.label(row).is_none();
            ((0..column.rows()).find(is_stray), "has no level")
        }
    };
    row.map_or(Ok(()), |row| {
        Err(Error::Data(format!(
            "row {} of column {} {fault}; correct it or make it missing",
            row + 1,
            wording::quote(&column.name)
        )))
    })
}

/// Refuses numbers that a stray word has made into text. A few numeric levels are taken as meant.
fn check_words(column: &Column) -> Result<(), Error> {
    let Some(factor) = column
        .factor()
        .filter(|factor| cell::are_measurements(&factor.levels))
    else {
        return Ok(());
    };
    let word = |row: usize| {
        Some((
            row + 1,
            factor.label(row).filter(|label| cell::is_word(label))?,
        ))
    };
    (0..column.rows())
        .find_map(word)
        .map_or(Ok(()), |(row, word)| {
            Err(Error::Data(format!(
                "row {row}: {}",
                not_a_number(word, &column.name)
            )))
        })
}
