//! Parsing the rows, a block of text on each thread.

use std::ops::Range;

use csv::StringRecord;
use rayon::prelude::*;

use super::records::LINE_ENDS;
use super::rows::Body;
use crate::{DecimalMark, Error, cell, limits};

/// The text that one thread parses at a time, unless rows are long. A batch then stays in the cache.
const BLOCK_BYTES: usize = 1 << 16;
/// The blocks that are parsed together.
const BATCH: usize = 16;

/// How a column's cells are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Skip,
    /// As numbers, if none is a word.
    Numbers,
    Text,
}

/// The rows that start in a stretch of the text.
#[derive(Default)]
pub(super) struct Block {
    /// Where the next row starts.
    pub(super) end: usize,
    pub(super) rows: usize,
    /// Row by row, the cells of the columns in either mode. A word among numbers is infinite.
    pub(super) numbers: Vec<f64>,
    pub(super) text: StringRecord,
    pub(super) has_words: bool,
    /// Where the lines start that are not rows.
    pub(super) skipped: Vec<usize>,
}

impl Body<'_> {
    /// Fills `blocks` with the rows from `start`. Each is taken to start at a line end, and is parsed
    /// again if the block before it shows that this line end was within quotes.
    pub(super) fn batch(
        &self,
        modes: &[Mode],
        mut start: usize,
        blocks: &mut Vec<Block>,
    ) -> Result<(), Error> {
        let size = BLOCK_BYTES.max(32 * modes.len());
        let next = |&start: &usize| {
            let rest = &self.text[self.text.ceil_char_boundary(start + size)..];
            let rest = rest.trim_start_matches(|c| !LINE_ENDS.contains(&c));
            let rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or("");
            (start < self.text.len()).then_some(self.text.len() - rest.len())
        };
        let bounds = Vec::from_iter(std::iter::successors(Some(start), next).take(BATCH + 1));
        blocks.resize_with(bounds.len() - 1, Block::default);
        let parse = |(at, block): (&[usize], _)| self.block(modes, at[0]..at[1], block);
        let guesses: Vec<_> = bounds.par_windows(2).zip(&mut *blocks).map(parse).collect();
        for ((at, block), guess) in bounds.windows(2).zip(blocks).zip(guesses) {
            match start == at[0] {
                true => guess?,
                false => self.block(modes, start..at[1], block)?,
            }
            start = block.end;
        }
        Ok(())
    }

    pub(super) fn block(
        &self,
        modes: &[Mode],
        at: Range<usize>,
        block: &mut Block,
    ) -> Result<(), Error> {
        (block.end, block.rows, block.has_words) = (at.start, 0, false);
        block.numbers.clear();
        block.text.clear();
        block.skipped.clear();
        while block.end < at.end && self.bare_row(modes, block).is_some() {}
        if block.end >= at.end {
            return Ok(());
        }
        let mut records = self.records(block.end);
        let gaps = StringRecord::from_iter(modes.iter().map(|_| ""));
        while let Some(record) = records.advance().filter(|record| record.start < at.end) {
            block.end = record.end;
            let fields = if self.is_row(record)? {
                &record.fields
            } else if self.options.keep_empty_rows {
                let (cells, most) = (block.rows * modes.len(), limits::CELLS / BATCH as u64);
                limits::check(cells, most, "cells in a run of empty rows")?;
                &gaps
            } else {
                block.skipped.push(record.start);
                continue;
            };
            for (field, mode) in fields.iter().zip(modes) {
                self.push(field, *mode, block);
            }
            block.rows += 1;
        }
        Ok(())
    }

    #[inline]
    fn push(&self, field: &str, mode: Mode, block: &mut Block) {
        match mode {
            Mode::Skip => {}
            Mode::Text => block.text.push_field(cell::trimmed(field)),
            Mode::Numbers => {
                let number = self.number(field);
                block.has_words |= number.is_none();
                block.numbers.push(number.unwrap_or(f64::INFINITY));
            }
        }
    }

    /// Adds the next row if it is full and has no quotes. That is twice as fast as `csv`, because a
    /// number is then scanned once: its own end is the cell's.
    fn bare_row(&self, modes: &[Mode], block: &mut Block) -> Option<()> {
        let (gap, bytes, mut at) = (self.header.separator, self.text.as_bytes(), block.end);
        let is_usual = |first: u8| first.is_ascii_alphanumeric() || b"-.".contains(&first);
        if !is_usual(bytes[at]) || self.text[at..].starts_with(self.header.text) {
            return None;
        }
        let (numbers, labels) = (block.numbers.len(), block.text.len());
        let (is_plain, mut column) = (self.mark != Some(DecimalMark::Comma), 0);
        let ends_cell = |byte: &u8| *byte == gap || matches!(byte, b'\n' | b'\r' | b'"');
        let is_full = modes.iter().all(|&mode| {
            let rest = &bytes[at..];
            // The signs of data are unpredictable, so the parser is spared a branch on them.
            let sign = usize::from(rest.first() == Some(&b'-'));
            let length = if mode == Mode::Numbers
                && is_plain
                && rest.get(sign).is_some_and(u8::is_ascii_digit)
                && let Ok((x, length)) = fast_float2::parse_partial::<f64, _>(&rest[sign..])
                && x.is_finite()
            {
                block.numbers.push(x * [1.0, -1.0][sign]);
                sign + length
            } else {
                let length = rest.iter().position(ends_cell).unwrap_or(rest.len());
                self.push(&self.text[at..at + length], mode, block);
                length
            };
            (at, column) = (at + length + 1, column + 1);
            at += usize::from(rest[length..].starts_with(b"\r\n"));
            let end = if column < modes.len() { gap } else { b'\n' };
            bytes.get(at - 1) == Some(&end) && (length > 0 || gap != b' ')
        });
        if !is_full {
            block.numbers.truncate(numbers);
            block.text.truncate(labels);
        }
        is_full.then(|| (block.end, block.rows) = (at, block.rows + 1))
    }
}
