//! Parsing one block of rows. Blocks know nothing of each other, so threads can share them out.

use super::decimal;
use super::labels::Labels;
use super::number::Numbers;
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
#[derive(Debug, Default)]
pub(super) struct Rows {
    pub(super) first_line: usize,
    /// Row by row, with a slot for every column.
    pub(super) numbers: Vec<f64>,
    /// The columns that are kept as text instead, in ascending order.
    pub(super) labels: Vec<(usize, Labels)>,
    /// How many of the last rows are blank lines.
    pub(super) blank_end: usize,
}

impl Shape {
    pub(super) fn parse(&self, text: &str, first_line: usize) -> Result<Rows, Error> {
        if let Some(numbers) = self.plain_numbers(text) {
            return Ok(Rows {
                first_line,
                numbers,
                ..Rows::default()
            });
        }
        let text = self.separator.tidy(text);
        let mut modes = self.modes.clone();
        loop {
            if let Some(rows) = self.any_cells(&text, first_line, &mut modes)? {
                return Ok(rows);
            }
        }
    }

    /// The fast path, for a block of full rows in which every cell is a bare number or missing.
    /// Each byte is read once, because the number's own end is the cell's.
    fn plain_numbers(&self, text: &str) -> Option<Vec<f64>> {
        if self.mark == Some(DecimalMark::Comma) || self.modes.contains(&Mode::Labels) {
            return None;
        }
        let (bytes, separator, width) = (text.as_bytes(), self.separator.byte(), self.modes.len());
        let mut numbers = Vec::with_capacity((count(b'\n', bytes) * width).min(bytes.len()));
        let (mut reader, mut at) = (Numbers::default(), 0);
        while at < bytes.len() {
            let row_start = at;
            for column in 1..=width {
                let end = if column == width { b'\n' } else { separator };
                let (x, length) = match reader.read(&bytes[at..]) {
                    Some(number) => number,
                    None => (f64::NAN, self.missing_length(&text[at..], end)?),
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
        }
        Some(numbers)
    }

    /// The length of the cell that `rest` starts with, if it is missing.
    #[cold]
    fn missing_length(&self, rest: &str, end: u8) -> Option<usize> {
        let length = rest
            .bytes()
            .position(|byte| byte == end || byte == b'\n' || byte == self.separator.byte())?;
        let is_cell = length > 0 || self.separator != Separator::Spaces;
        (is_cell && cell::is_missing(&rest[..length])).then_some(length)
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
        let labels = labels
            .into_iter()
            .enumerate()
            .filter(|&(column, _)| modes[column] == Mode::Labels);
        Ok(is_whole.then(|| Rows {
            first_line,
            numbers,
            labels: labels.collect(),
            blank_end,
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
                1 => "[-0-9.eé ,\n]{0,3}|inf|None|nano",
            ], 6),
            separator in prop::sample::select(&Separator::USUAL[..]),
        ) {
            let line = |cells: &[String]| cells.join(&char::from(separator.byte()).to_string()) + "\n";
            let text: String = cells.chunks(2).map(line).collect();
            let shape = Shape { separator, mark: None, keep_empty_rows: false, modes: vec![Mode::Numbers; 2] };
            let is_clean = cells.iter().all(|cell| cell::plain_number(cell.as_bytes()).is_some());
            let fast = shape.plain_numbers(&text);
            prop_assert!(fast.is_some() || !is_clean);
            if let Some(fast) = fast {
                let general = shape.any_cells(&text, 1, &mut shape.modes.clone()).unwrap().unwrap();
                prop_assert!(general.labels.is_empty());
                prop_assert_eq!(format!("{fast:?}"), format!("{:?}", general.numbers));
            }
        }
    }
}
