//! Finding the separator and the header in a file's first lines.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::records::{LINE_ENDS, Record, Records, Separator, holds_cells, is_marked};
use crate::wording::count;
use crate::{Error, cell, limits, number};

/// The number of rows by which the layout is judged.
pub(super) const SAMPLE_ROWS: usize = 40;

/// The line of names, and how the lines below it are split.
#[derive(Debug)]
pub(super) struct Header<'a> {
    pub(super) separator: Separator,
    /// A name for each column up to the last one that has one. Earlier ones may be empty.
    pub(super) names: Vec<String>,
    pub(super) record: Record<'a>,
    /// The number of title lines above it.
    titles: usize,
}

/// The separator that splits the most lines into the same number of cells.
pub(super) fn separator_of(text: &str) -> Separator {
    let lines = text.split(LINE_ENDS).filter(|line| holds_cells(line));
    let lines = Vec::from_iter(lines.take(SAMPLE_ROWS)).join("\n");
    let consistency = |separator: Separator| {
        let text = separator.tidy(&lines);
        let rows: Vec<Record> = Records::new(&text, 0, separator).collect();
        let width = usual_width(&rows)?;
        let with = |width: usize| rows.iter().filter(|row| row.width() == width).count();
        let is_lone_number = |row: &Record| row.width() == 1 || number::is_number(row.text.trim());
        let is_one_column = match separator {
            Separator::Spaces => {
                2 * with(width) <= rows.len() && rows[rows.len() - 1].width() != width
            }
            _ => rows.iter().all(is_lone_number) && rows[0].width() == 1,
        };
        // A header without a name for the row names counts half.
        (!is_one_column).then(|| 2 * with(width) + usize::from(width > 2 && with(width - 1) > 0))
    };
    let unquoted: String = lines
        .lines()
        .flat_map(|line| line.split('"').step_by(2))
        .collect();
    let occurs = |separator: &Separator| separator.occurs_in(&unquoted);
    let scored = Separator::USUAL
        .into_iter()
        .filter(occurs)
        .filter_map(|separator| Some((consistency(separator)?, separator)));
    let best = scored.min_by_key(|&(score, _)| Reverse(score));
    best.map_or(Separator::Absent, |(_, separator)| separator)
}

/// The commonest width above 1, or of several the first.
fn usual_width(rows: &[Record]) -> Option<usize> {
    let widths: Vec<usize> = rows
        .iter()
        .map(Record::width)
        .filter(|&width| width > 1)
        .collect();
    let frequency = |width: &usize| Reverse(widths.iter().filter(|&other| other == width).count());
    widths.iter().copied().min_by_key(frequency)
}

impl<'a> Header<'a> {
    /// The first line of `text` that is no title. If it `must_be_names`, values there are an error.
    pub(super) fn find(
        text: &'a str,
        separator: Separator,
        must_be_names: bool,
    ) -> Result<Self, Error> {
        let filled =
            || Records::new(text, 0, separator).filter(|record| record.filled().next().is_some());
        let records: Vec<Record> = filled()
            .filter(|record| !is_marked(record.text))
            .take(SAMPLE_ROWS)
            .collect();
        let grid = Grid::new(&records)?;
        let Some(row) = (0..records.len()).find(|&row| !grid.is_title(row)) else {
            return Err(Error::Data(
                "the input is empty; it needs a line of column names, and rows below it".into(),
            ));
        };
        let (mut record, mut names) = (records[row].clone(), grid.names(row)?);
        if must_be_names && (grid.holds_data(row, &names) || grid.is_under_ragged_header(row)) {
            // NumPy writes the names as a comment.
            let above = filled()
                .take_while(|above| above.start < record.start)
                .last();
            let above = above.filter(|above| is_marked(above.text));
            let unmarked = above
                .as_ref()
                .map_or("", |above| above.text.trim_start_matches(['#', '/', ' ']));
            let commented = Records::new(unmarked, 0, separator)
                .next()
                .map(|line| names_in(&line));
            let fits = |names: &Vec<String>| {
                names.len() == grid.extent(row) && names.iter().all(|name| cell::is_word(name))
            };
            (record, names) = above
                .zip(commented.filter(fits))
                .ok_or_else(|| grid.missing_header(row))?;
        }
        let is_title = |above: &&Record| above.start < record.start && !above.text.contains("sep=");
        let titles = records.iter().filter(is_title).count();
        Ok(Self {
            separator,
            names,
            record,
            titles,
        })
    }

    pub(super) fn note(&self) -> Option<String> {
        let (titles, line) = (count(self.titles, "line"), self.record.line());
        (self.titles > 0).then(|| format!("skipped {titles} above the header on line {line}"))
    }
}

fn names_in(record: &Record) -> Vec<String> {
    let name = |cell| {
        cell::unguarded(cell)
            .replace("\r\n", " ")
            .replace(LINE_ENDS, " ")
    };
    record.cells().map(name).collect()
}

/// The sample's cells, by row and column.
struct Grid<'a> {
    records: &'a [Record<'a>],
    rows: Vec<Vec<&'a str>>,
    /// The usual number of cells in a row.
    width: usize,
    /// The columns that hold anything.
    used: Vec<usize>,
}

impl<'a> Grid<'a> {
    fn new(records: &'a [Record<'a>]) -> Result<Self, Error> {
        let widest = records.iter().map(Record::width).max().unwrap_or(0);
        limits::check(widest, limits::COLUMNS, "columns")?;
        let width = usual_width(records).unwrap_or(1);
        let rows: Vec<Vec<&str>> = records
            .iter()
            .map(|record| record.cells().collect())
            .collect();
        let is_used = |&column: &usize| {
            rows.iter()
                .any(|row| row.len() == width && !row[column].is_empty())
        };
        let used = (0..width).filter(is_used).collect();
        Ok(Self {
            records,
            rows,
            width,
            used,
        })
    }

    fn cell(&self, row: usize, column: usize) -> &'a str {
        self.rows[row].get(column).copied().unwrap_or("")
    }

    /// The cells of `column` under `row` that are not missing.
    fn below(&self, row: usize, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        let rows = self.rows[row + 1..]
            .iter()
            .filter(|cells| cells.len() == self.width);
        rows.filter_map(move |cells| cells.get(column).copied())
            .filter(|cell| !cell::is_missing_number(cell))
    }

    fn has_numbers_below(&self, row: usize, column: usize) -> bool {
        self.below(row, column)
            .next()
            .is_some_and(number::is_number)
    }

    /// Whether the row has a cell for every column in use, but perhaps for that of the row names.
    fn is_complete(&self, row: usize) -> bool {
        self.used
            .iter()
            .skip(1)
            .all(|&column| !self.cell(row, column).is_empty())
    }

    /// The number of cells up to the last that is not empty.
    fn extent(&self, row: usize) -> usize {
        self.rows[row]
            .iter()
            .rposition(|cell| !cell.is_empty())
            .map_or(0, |last| last + 1)
    }

    fn is_title(&self, row: usize) -> bool {
        let record = &self.records[row];
        let names_the_second_of_two = self.used.len() == 2 && self.is_complete(row);
        if self.extent(row) > self.width
            || 2 * record.filled().count() <= self.used.len() && !names_the_second_of_two
        {
            return true;
        }
        // A title that is as wide as the table gives way only to a line that is plainly the header.
        self.records.get(row + 1).is_some_and(|next| {
            let stands_apart =
                !self.is_complete(row) || next.start > record.end || record.text.starts_with('#');
            stands_apart && self.is_complete(row + 1) && self.names_numbers(row + 1)
        })
    }

    /// Whether the row holds only words, and some of them head numbers.
    fn names_numbers(&self, row: usize) -> bool {
        self.records[row].filled().all(cell::is_word)
            && self
                .used
                .iter()
                .any(|&column| self.has_numbers_below(row, column))
    }

    fn names(&self, row: usize) -> Result<Vec<String>, Error> {
        let mut names = names_in(&self.records[row]);
        names.truncate(self.extent(row));
        // As R writes them, row names have no cell in the header.
        if self.rows[row].len() + 1 == self.width && self.used.last() == Some(&(self.width - 1)) {
            let mut seen = HashSet::new();
            let is_row_name = |cell| {
                seen.insert(cell) && !(number::is_number(cell) && cell.contains(['.', ',', '-']))
            };
            if !self.below(row, 0).all(is_row_name) {
                return Err(self.unequal(row));
            }
            names.insert(0, String::new());
        }
        Ok(names)
    }

    /// Whether the supposed names look like one more row of the columns below.
    fn holds_data(&self, row: usize, names: &[String]) -> bool {
        let named = || {
            names
                .iter()
                .enumerate()
                .filter(|(_, name)| !cell::is_missing_number(name))
        };
        let is_quoted =
            |row: usize, text: &str| self.records[row].text.contains(&format!("\"{text}\""));
        let is_value = |(column, name): (usize, &String)| {
            let is_bare_number = |row: usize| {
                number::is_number(self.cell(row, column)) && !is_quoted(row, self.cell(row, column))
            };
            let is_marked_as_text =
                || is_quoted(row, name) && (row + 1..self.rows.len()).any(is_bare_number);
            number::is_number(name) && !is_marked_as_text()
        };
        let numeric = || named().filter(|&(column, _)| self.has_numbers_below(row, column));
        if numeric().next().is_none() {
            return named().all(|(column, name)| self.below(row, column).any(|cell| cell == name))
                && row + 1 < self.rows.len();
        }
        let year = |(_, name): (usize, &String)| {
            name.parse().ok().filter(|year| (1800..2200).contains(year))
        };
        let are_years = |years: Vec<u32>| years.len() > 1 && years.is_sorted_by(|a, b| a < b);
        let heads_years = || {
            let below_is_year = |(column, _)| {
                self.below(row, column)
                    .all(|cell| cell.len() == 4 && cell.parse::<u32>().is_ok())
            };
            numeric()
                .map(year)
                .collect::<Option<_>>()
                .is_some_and(are_years)
                && !numeric().all(below_is_year)
        };
        numeric().all(is_value) && !heads_years()
    }

    /// In a table of words no line is plainly the header, so a wide line just above is no title.
    fn is_under_ragged_header(&self, row: usize) -> bool {
        let is_ragged = |above: &Record| {
            above.end == self.records[row].start
                && above.width() != self.width
                && above.filled().count() > 1
        };
        self.records[..row].last().is_some_and(is_ragged)
            && !self
                .used
                .iter()
                .any(|&column| self.has_numbers_below(row, column))
    }

    fn missing_header(&self, row: usize) -> Error {
        match row.checked_sub(1) {
            Some(above) if self.rows[above].len() > 1 && self.rows[above].len() != self.width => {
                self.unequal(above)
            }
            _ => Error::at(
                self.records[row].line(),
                "there is no header, as this line holds values; add a line of column names above it, or quote names that are numbers",
            ),
        }
    }

    fn unequal(&self, row: usize) -> Error {
        let names = count(self.rows[row].len(), "name");
        let problem = format!(
            "the header has {names}, but the rows have {} cells; give each column one name",
            self.width
        );
        Error::at(self.records[row].line(), problem)
    }
}
