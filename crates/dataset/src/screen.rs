//! From a source's columns to the table that is analysed.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::column::distinct;
use crate::identifiers::not_data;
use crate::remarks::{LeftOut, Remarks};
use crate::roles::{self, Keep, Kind, Role};
use crate::typing::{Cells, Fault, typed};
use crate::wording::quote;
use crate::{Column, Data, Error, Factor, Loaded, ReadOptions, Table, Values};
use crate::{doubts, label, limits};

impl ReadOptions {
    /// Treats a table that was made in memory like one that was read from a file.
    pub fn apply(&self, table: Table) -> Result<Loaded, Error> {
        let cells = |Column { name, values }| match values {
            Values::Numeric(numbers) => (name, Cells::Numbers(numbers)),
            Values::Categorical(factor) => (name, Cells::Categories(factor)),
        };
        self.read_columns(table.into_columns().into_iter().map(cells).collect())
    }

    /// Types and checks the named columns of a data frame, as a file's are.
    pub fn read_columns(&self, columns: Vec<(String, Cells)>) -> Result<Loaded, Error> {
        let (names, cells): (Vec<String>, Vec<Cells>) = columns.into_iter().unzip();
        let rows = cells.iter().find_map(Cells::rows);
        if names.is_empty() || rows == Some(0) {
            return Err(Error::of("the table has no rows; give one with data"));
        } else if self.transpose {
            return Err(Error::of("only a file can be transposed; turn the frame"));
        }
        limits::check(rows.unwrap_or(0), limits::ROWS, "rows")?;
        let roles = roles::assign(&names, self)?;
        let locate = |row, problem| Error::Data(format!("row {}: {problem}", row + 1));
        screen(roles, cells, self, Remarks::default(), locate)
    }
}

/// Types each column, leaves out what is not data, and describes the result. `locate` makes the
/// error for a problem in a row.
pub(crate) fn screen(
    roles: Vec<Role>,
    cells: Vec<Cells>,
    options: &ReadOptions,
    mut remarks: Remarks,
    locate: impl Fn(usize, String) -> Error,
) -> Result<Loaded, Error> {
    let judge = |(role, cells)| {
        let mut warnings = Vec::new();
        (judged(role, cells, options, &mut warnings), warnings)
    };
    let verdicts: Vec<_> = roles.par_iter().zip(cells).map(judge).collect();
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    for role in &roles {
        *uses.entry(&role.name).or_default() += 1;
    }
    let mut kept = Vec::new();
    for ((role, (verdict, warnings)), position) in roles.iter().zip(verdicts).zip(1..) {
        remarks.warnings.extend(warnings);
        let name = role.name.clone();
        let fault = match verdict {
            Ok(Err(_)) if name.is_empty() => continue,
            _ if name.is_empty() => Error::Unnamed(position),
            Ok(_) if uses[&*name] > 1 && role.is_read() => Error::RepeatedName(name),
            Err(Fault(Some(row), problem)) => locate(row, problem),
            Err(Fault(None, problem)) => Error::Data(problem),
            Ok(verdict) => {
                kept.extend(verdict.map_err(|why| remarks.leave_out(&name, why)));
                continue;
            }
        };
        match options.only_wanted && role.keep != Keep::Yes {
            true => remarks.leave_out(&role.name, LeftOut::Faulty),
            false => return Err(fault),
        }
    }
    let table = Table::new(kept)?;
    if table.rows() == 0 {
        let problem = "no column with data is left; name the columns to use in --columns";
        return Err(Error::of(problem));
    }
    if !options.only_wanted && options.is_current() {
        doubts::check_not_matrix(&table)?;
        let first = &roles[0].name;
        if !options.transpose && table.column(first).is_err() {
            remarks.notes.extend(doubts::turned(&table, first));
        }
    }
    remarks.notes.extend(doubts::few_integers(&table));
    Ok(remarks.about(Data::Table(table)))
}

/// The column as it is analysed, or why it is left out.
fn judged(
    role: &Role,
    cells: Cells,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<Result<Column, LeftOut>, Fault> {
    if let Keep::No(why) = role.keep {
        return Ok(Err(why));
    }
    let is_ordered = matches!(cells, Cells::Categories(_));
    let mut column = Column::new(&role.name, typed(cells, role, options)?);
    warnings.extend(doubts::row_of_totals(&column));
    if role.kind != Kind::Any || role.keep == Keep::Yes {
        warnings.extend(doubts::long_codes(&column));
    }
    // Row 99 has the number 99, and so may a group, even where that is a code.
    let is_optional = role.keep == Keep::IfData;
    if is_optional && let Some(why) = not_data(&column, options) {
        return Ok(Err(why));
    } else if role.kind != Kind::Labels {
        column.blank(&options.missing);
    }
    if is_optional && column.is_all_missing() {
        return Ok(Err(LeftOut::Empty));
    }
    let is_few = |x: &[f64]| options.max_categories.and_then(|most| distinct(x, most));
    match &mut column.values {
        Values::Numeric(x) if role.kind == Kind::Categories || is_few(x).is_some() => {
            column.values = Values::Categorical(Factor::from_numbers(x));
        }
        Values::Categorical(factor) if !is_ordered && options.is_current() => {
            factor.sort_by(label::alphabetical);
            if role.kind == Kind::Any {
                warnings.extend(doubts::strings_as_levels(&column));
            }
        }
        Values::Categorical(factor) if !is_ordered => factor.sort_by(str::to_owned),
        _ => {}
    }
    // There may be nearly as many groups as rows.
    let (levels, most) = (column.factor().map(|x| x.levels.len()), limits::LEVELS);
    if levels > Some(most as usize) && role.kind != Kind::Labels {
        let problem = format!("is over the limit of {most} levels; leave it out with --exclude");
        let name = quote(&role.name);
        return Err(Fault(None, format!("column {name} {problem}")));
    }
    warnings.extend(doubts::levels_alike(&column));
    warnings.extend(doubts::day_numbers(&column));
    Ok(Ok(column))
}
