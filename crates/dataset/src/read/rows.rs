//! Parsing one block of rows. Blocks know nothing of each other, so threads can share them out.

use super::decimal;
use super::labels::Labels;
use super::records::{Record, Records, Separator};
use super::source::count;
use crate::{DecimalMark, Error, cell, limits, wording};

/// How a column's cells are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// Not at all.
    Skip,
    /// As numbers, until one is a word.
    Numbers,
    Labels,
}

/// What is known of the rows before they are read.
#[derive(Debug, Clone)]
pub(super) struct Shape {
    pub(super) separator: Separator,
    pub(super) mark: Option<DecimalMark>,
    pub(super) keep_empty_rows: bool,
    /// One for each column.
    pub(super) modes: Vec<Mode>,
}

/// The cells of a block.
#[derive(Debug)]
pub(super) struct Rows {
    pub(super) first_line: usize,
    width: usize,
    /// Row by row, with a slot for every column.
    numbers: Vec<f64>,
    /// The columns that are kept as text instead, in ascending order.
    labels: Vec<(usize, Labels)>,
    /// How many of the last rows are blank lines.
    pub(super) blank_end: usize,
}

impl Rows {
    /// `labels` has an entry for every column.
    fn new(first_line: usize, numbers: Vec<f64>, labels: Vec<Labels>, modes: &[Mode]) -> Self {
        let labels = labels.into_iter().enumerate();
        Self {
            first_line,
            width: modes.len(),
            numbers,
            labels: labels
                .filter(|&(column, _)| modes[column] == Mode::Labels)
                .collect(),
            blank_end: 0,
        }
    }

    pub(super) fn count(&self) -> usize {
        self.numbers.len() / self.width
    }

    pub(super) fn numbers(&self, column: usize) -> impl Iterator<Item = f64> {
        let rows = self.numbers.chunks_exact(self.width);
        rows.map(move |row| row[column])
    }

    /// The column's cells, if they are kept as text.
    pub(super) fn labels(&self, column: usize) -> Option<&Labels> {
        let place = self.labels.binary_search_by_key(&column, |kept| kept.0);
        Some(&self.labels[place.ok()?].1)
    }
}

impl Shape {
    pub(super) fn parse(&self, text: &str, first_line: usize) -> Result<Rows, Error> {
        if let Some(rows) = self.bare_cells(text, first_line) {
            return Ok(rows);
        }
        let text = self.separator.tidy(text);
        let mut modes = self.modes.clone();
        loop {
            if let Some(rows) = self.any_cells(&text, first_line, &mut modes)? {
                return Ok(rows);
            }
        }
    }

    /// The fast path, for a block of full rows in which every cell is a bare number, a bare label
    /// or missing. A number is read once, because its own end is the cell's.
    fn bare_cells(&self, text: &str, first_line: usize) -> Option<Rows> {
        if self.mark == Some(DecimalMark::Comma) {
            return None;
        }
        let (bytes, separator, width) = (text.as_bytes(), self.separator.byte(), self.modes.len());
        let mut numbers = Vec::with_capacity((count(b'\n', bytes) * width).min(bytes.len()));
        let mut labels: Vec<Labels> = self.modes.iter().map(|_| Labels::default()).collect();
        let (mut at, mut line) = (0, first_line);
        while at < bytes.len() {
            let row_start = at;
            for (column, &mode) in self.modes.iter().enumerate() {
                let number = match mode {
                    Mode::Labels => None,
                    _ => fast_float2::parse_partial::<f64, _>(&bytes[at..])
                        .ok()
                        .filter(|(x, _)| x.is_finite()),
                };
                let (x, length) = match number {
                    Some(number) => number,
                    None => {
                        let cell = self.bare_cell(&text[at..])?;
                        match mode {
                            Mode::Labels => labels[column].push(cell, line),
                            Mode::Numbers if !cell::is_missing(cell) => return None,
                            _ => {}
                        }
                        (f64::NAN, cell.len())
                    }
                };
                let end = if column + 1 == width {
                    b'\n'
                } else {
                    separator
                };
                at += length + 1;
                if bytes.get(at - 1) != Some(&end) {
                    return None;
                }
                numbers.push(x);
            }
            if at - row_start == width {
                return None;
            }
            line += 1;
        }
        Some(Rows::new(first_line, numbers, labels, &self.modes))
    }

    /// The cell that `rest` starts with, unless it has a space or a quote, or could open a comment.
    #[inline(never)]
    fn bare_cell<'a>(&self, rest: &'a str) -> Option<&'a str> {
        let separator = char::from(self.separator.byte());
        let cell = &rest[..rest.find(|c: char| c == separator || c == '"' || c.is_whitespace())?];
        let is_cell = !cell.is_empty() || self.separator != Separator::Spaces;
        let is_comment = cell.starts_with(['#', '/']) && !cell::is_missing(cell);
        (is_cell && !is_comment).then_some(cell)
    }

    /// The general path. A word below the first row turns its column to labels in `modes`; the
    /// cells above it have then lost their text, so there is no result, and the caller tries again.
    fn any_cells(
        &self,
        text: &str,
        first_line: usize,
        modes: &mut [Mode],
    ) -> Result<Option<Rows>, Error> {
        let mut numbers = Vec::new();
        let mut labels: Vec<Labels> = modes.iter().map(|_| Labels::default()).collect();
        let mut is_whole = true;
        let mut records = Records::new(text, first_line, self.separator);
        let mut next_line = first_line;
        while let Some(record) = records.next() {
            if !self.is_row(record)? {
                continue;
            }
            self.pass_over(record.line - next_line, modes, &mut numbers, &mut labels)?;
            next_line = record.next_line;
            let is_first = numbers.is_empty();
            for ((cell, mode), labels) in record.cells().zip(&mut *modes).zip(&mut labels) {
                let mut number = None;
                if *mode == Mode::Numbers {
                    number =
                        decimal::number(cell, self.mark).or_else(|| cell::missing_number(cell));
                    if number.is_none() {
                        *mode = Mode::Labels;
                        is_whole &= is_first;
                    }
                }
                if *mode == Mode::Labels {
                    labels.push(cell, record.line);
                }
                numbers.push(number.unwrap_or(f64::NAN));
            }
        }
        let left = (first_line + count(b'\n', text.as_bytes())).saturating_sub(next_line);
        let empty = self.pass_over(left, modes, &mut numbers, &mut labels)?;
        let is_blank = |line: &&str| line.trim_matches(' ').is_empty();
        let blank_end = text.lines().rev().take(empty).take_while(is_blank).count();
        Ok(is_whole.then(|| Rows {
            blank_end,
            ..Rows::new(first_line, numbers, labels, modes)
        }))
    }

    /// Adds the rows that `lines` lines without cells stand for, and returns how many those are.
    fn pass_over(
        &self,
        lines: usize,
        modes: &[Mode],
        numbers: &mut Vec<f64>,
        labels: &mut [Labels],
    ) -> Result<usize, Error> {
        if !self.keep_empty_rows || lines == 0 {
            return Ok(0);
        }
        let cells = numbers.len() + lines * modes.len();
        limits::check(cells, limits::CELLS, "cells")?;
        numbers.resize(cells, f64::NAN);
        for (labels, _) in labels
            .iter_mut()
            .zip(modes)
            .filter(|(_, mode)| **mode == Mode::Labels)
        {
            (0..lines).for_each(|_| labels.push("", 0));
        }
        Ok(lines)
    }

    /// Whether the record is a row, and not a comment. A ragged row is an error.
    fn is_row(&self, record: &Record) -> Result<bool, Error> {
        let (width, found) = (self.modes.len(), record.width());
        if record.next_line > record.line + 1 && record.cells().any(|cell| self.holds_rows(cell)) {
            return Err(Error::at(
                record.line,
                "a quote opens here and takes in the rows below; close it or remove it",
            ));
        }
        let fits = found == width || found > width && record.cells().skip(width).all(str::is_empty);
        if record.text.starts_with('#') {
            let first = record.cells().next().unwrap_or_default();
            let is_alone = width > 1 && record.filled().count() == 1;
            if !cell::is_missing(first) && (is_alone || !fits) {
                return Ok(false);
            }
        }
        if fits {
            return Ok(true);
        }
        let cells = wording::count(found, "cell");
        let advice = match found < width {
            true => "fill the row, with NA for a missing value, or start a comment with `# `",
            false => "name every column, and quote any cell that holds the separator",
        };
        Err(Error::at(
            record.line,
            format!("the row has {cells}, but the header has {width}; {advice}"),
        ))
    }

    /// Whether a quoted cell runs on over lines that are as wide as rows.
    fn holds_rows(&self, cell: &str) -> bool {
        let is_row =
            |line: &str| count(self.separator.byte(), line.as_bytes()) + 1 >= self.modes.len();
        cell.lines().nth(1).is_some_and(is_row)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_fast_path_agrees_with_the_general_one(
            cells in prop::collection::vec(prop_oneof![
                8 => "[-+]?[0-9]{1,20}(\\.[0-9]{0,4})?(e-?[0-9]{1,3})?",
                2 => "|NA|\\*|#N/A|nan",
                1 => "[-0-9.eé ,\n]{0,3}|inf|None|nano|#a|//|\"a\"|a\tb",
            ], 6),
            separator in prop::sample::select(&Separator::USUAL[..]),
            modes in prop::collection::vec(prop::sample::select(&[Mode::Numbers, Mode::Labels, Mode::Skip][..]), 2),
        ) {
            let line = |cells: &[String]| cells.join(&char::from(separator.byte()).to_string()) + "\n";
            let text: String = cells.chunks(2).map(line).collect();
            let shape = Shape { separator, mark: None, keep_empty_rows: false, modes };
            let is_clean = cells.iter().all(|cell| cell::plain_number(cell.as_bytes()).is_some());
            let fast = shape.bare_cells(&text, 1);
            prop_assert!(fast.is_some() || !is_clean);
            if let Some(fast) = fast {
                let general = shape.any_cells(&separator.tidy(&text), 1, &mut shape.modes.clone()).unwrap().unwrap();
                let kept = |rows: &Rows| -> Vec<u64> {
                    let cells = rows.numbers.iter().zip(shape.modes.iter().cycle());
                    cells.filter(|(_, mode)| **mode != Mode::Skip).map(|(x, _)| x.to_bits()).collect()
                };
                prop_assert_eq!(kept(&fast), kept(&general));
                prop_assert_eq!(fast.labels, general.labels);
            }
        }
    }
}
