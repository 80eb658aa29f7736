//! Finding the header in a file's first lines.

use std::collections::HashSet;

use super::records::{LINE_ENDS, Record, Records, is_marked, sample, usual_width};
use crate::number::is_number;
use crate::wording::count;
use crate::{Error, cell, limits};

/// The line of names.
pub(super) struct Header<'a> {
    /// A name for each column up to the last one that has one. Earlier ones may be empty.
    pub(super) names: Vec<String>,
    pub(super) record: Record<'a>,
    /// The number of title lines above it.
    pub(super) titles: usize,
}

/// What the first line of a table holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    /// The columns' names, so that values there are an error.
    Names,
    /// Those or, if that is not yet to be judged, values.
    Anything,
    /// The samples' names or the first variable of a transposed table, which may have gaps anywhere.
    Variable,
}

/// The first line of `text` that is no title.
pub(super) fn find(text: &str, separator: u8, holds: Holds) -> Result<Header<'_>, Error> {
    let filled = || Records::new(text, 0, separator).filter(|x| x.filled().next().is_some());
    let rows = sample(filled().filter(|x| !is_marked(x.text)));
    let widest = rows.iter().map(Record::width).max().unwrap_or(0);
    limits::check(widest, limits::COLUMNS, "columns")?;
    let (width, rows) = (usual_width(&rows).unwrap_or(1), &rows[..]);
    let full = rows.iter().filter(|row| row.width() == width);
    let is_used = |&j: &usize| full.clone().any(|row| !row.cell(j).is_empty());
    let used = (0..width).filter(is_used).collect();
    let grid = Grid { rows, width, used };

    let empty = "the input is empty; it needs a line of column names, and rows below it";
    let is_title = |row: usize| match holds {
        Holds::Variable => grid.is_title_of_variables(row),
        Holds::Names | Holds::Anything => grid.is_title(row),
    };
    let row = (0..rows.len()).find(|&row| !is_title(row));
    let row = row.ok_or_else(|| Error::of(empty))?;
    let (mut record, mut names) = (rows[row].clone(), grid.names(row)?);
    if let (Holds::Variable, Some(&last)) = (holds, grid.used.last()) {
        names.resize(names.len().max(last + 1), String::new());
    }
    if holds == Holds::Names && (grid.holds_data(row, &names) || grid.is_under_ragged_header(row)) {
        // NumPy writes the names as a comment, and `# of visits` looks like one.
        let above = filled().take_while(|x| x.start < record.start).last();
        let comment = above.filter(|x| is_marked(x.text)).and_then(|above| {
            let unmarked = above.text.trim_start_matches(['#', '/', ' ']);
            let is_name = unmarked.starts_with("of ");
            let unmarked = if is_name { above.text } else { unmarked };
            let own = names_in(&Records::new(unmarked, 0, separator).next()?);
            (own.len() == names.len() && own.iter().all(|x| cell::is_word(x)))
                .then_some((above, own))
        });
        (record, names) = comment.ok_or_else(|| grid.missing_header(row))?;
    }
    let is_title = |x: &&Record| x.start < record.start && !x.text.contains("sep=");
    let titles = rows.iter().filter(is_title).count();
    Ok(Header {
        names,
        record,
        titles,
    })
}

fn names_in(record: &Record) -> Vec<String> {
    let names = record.cells().take(record.extent()).map(cell::unguarded);
    Vec::from_iter(names.map(|name| name.replace("\r\n", " ").replace(LINE_ENDS, " ")))
}

/// The first rows.
struct Grid<'a> {
    rows: &'a [Record<'a>],
    /// The usual number of cells in a row.
    width: usize,
    /// The columns that hold anything.
    used: Vec<usize>,
}

impl Grid<'_> {
    /// The cells of `column` under `row` that are not missing.
    fn below(&self, row: usize, column: usize) -> impl Iterator<Item = &str> {
        let (rows, width) = (&self.rows[row + 1..], self.width);
        let rows = rows.iter().filter(move |row| row.width() == width);
        let cells = rows.map(move |row| row.cell(column));
        cells.filter(|cell| !cell::is_missing_number(cell))
    }

    fn heads_numbers(&self, row: usize, column: usize) -> bool {
        self.below(row, column).next().is_some_and(is_number)
    }

    fn heads_any_numbers(&self, row: usize) -> bool {
        self.used.iter().any(|&j| self.heads_numbers(row, j))
    }

    /// Whether the row has a cell for every column in use, but perhaps for that of the row names.
    fn is_complete(&self, row: &Record) -> bool {
        self.used.iter().skip(1).all(|&j| !row.cell(j).is_empty())
    }

    fn is_title(&self, row: usize) -> bool {
        let (line, used) = (&self.rows[row], self.used.len());
        let names_the_second_of_two = used == 2 && self.is_complete(line);
        let is_sparse = 2 * line.filled().count() <= used && !names_the_second_of_two;
        // A title that is as wide as the table gives way only to a line that is plainly the header.
        let gives_way = |next: &Record| {
            (!self.is_complete(line) || next.start > line.end || line.text.starts_with('#'))
                && (self.is_complete(next) && next.filled().all(cell::is_word))
                && self.heads_any_numbers(row + 1)
        };
        line.extent() > self.width || is_sparse || self.rows.get(row + 1).is_some_and(gives_way)
    }

    /// Gaps say nothing of a variable, so a line as wide as the table is a title only if it is sparse
    /// and has no number.
    fn is_title_of_variables(&self, row: usize) -> bool {
        let line = &self.rows[row];
        let is_variable =
            2 * line.filled().count() > self.used.len() || line.filled().skip(1).any(is_number);
        self.is_title(row) && !(line.width() == self.width && is_variable)
    }

    fn names(&self, row: usize) -> Result<Vec<String>, Error> {
        let (mut names, mut seen) = (names_in(&self.rows[row]), HashSet::new());
        // As R writes them, row names have no cell in the header.
        if self.rows[row].width() + 1 == self.width && self.used.last() == Some(&(self.width - 1)) {
            let is_row_name = |x| seen.insert(x) && !(is_number(x) && x.contains(['.', ',', '-']));
            if !self.below(row, 0).all(is_row_name) {
                return Err(self.unequal(&self.rows[row]));
            }
            names.insert(0, String::new());
        }
        Ok(names)
    }

    /// Whether the supposed names look like one more row of the columns below.
    fn holds_data(&self, row: usize, names: &[String]) -> bool {
        let mut named = (0..names.len()).filter(|&j| !cell::is_missing_number(&names[j]));
        let numeric = Vec::from_iter(named.clone().filter(|&j| self.heads_numbers(row, j)));
        let rest = &self.rows[row + 1..];
        if numeric.is_empty() {
            return !rest.is_empty() && named.all(|j| self.below(row, j).any(|x| x == names[j]));
        }
        let is_quoted = |line: &Record, text: &str| line.text.contains(&format!("\"{text}\""));
        let is_value = |&j: &usize| {
            let is_bare = |line: &Record| is_number(line.cell(j)) && !is_quoted(line, line.cell(j));
            let is_text = is_quoted(&self.rows[row], &names[j]) && rest.iter().any(is_bare);
            is_number(&names[j]) && !is_text
        };
        let year = |text: &str| text.parse().ok().filter(|x: &u32| (1800..2200).contains(x));
        let years: Option<Vec<_>> = numeric.iter().map(|&j| year(&names[j])).collect();
        let heads_years = |&j: &usize| self.below(row, j).all(|x| year(x).is_some());
        let are_years = years.is_some_and(|x| x.len() > 1 && x.is_sorted_by(|a, b| a < b));
        numeric.iter().all(is_value) && (!are_years || numeric.iter().all(heads_years))
    }

    /// In a table of words no line is plainly the header, so a wide line just above is no title.
    fn is_under_ragged_header(&self, row: usize) -> bool {
        let start = self.rows[row].start;
        let is_ragged =
            |x: &Record| x.end == start && x.width() != self.width && x.filled().count() > 1;
        self.rows[..row].last().is_some_and(is_ragged) && !self.heads_any_numbers(row)
    }

    fn missing_header(&self, row: usize) -> Error {
        let problem = "there is no header, as this line holds values; add a line of column names above it, or quote names that are numbers";
        match self.rows[..row].last() {
            Some(above) if above.width() > 1 && above.width() != self.width => self.unequal(above),
            _ => Error::at(self.rows[row].line(), problem),
        }
    }

    fn unequal(&self, header: &Record) -> Error {
        let (names, width) = (count(header.width(), "name"), self.width);
        let problem = format!("the header has {names}, but the rows have {width} cells");
        Error::at(header.line(), problem + "; give each column one name")
    }
}
