//! Which records below the header are rows, and how they spell their numbers.

use super::header::Header;
use super::records::{LINE_ENDS, Record, Records, is_marked, is_padding, is_sampled, sample};
use crate::number::{self, Evidence};
use crate::remarks::Remarks;
use crate::wording::{count, quote};
use crate::{DecimalMark, Error, ReadOptions, cell};

/// How far into the rows the decimal mark is looked for.
const MARK_BYTES: usize = 1 << 20;
const MOST_FOOTERS: usize = 20;

/// A table's text, and what its first rows show.
pub(super) struct Body<'a> {
    pub(super) text: &'a str,
    pub(super) header: Record<'a>,
    pub(super) names: Vec<String>,
    pub(super) options: &'a ReadOptions,
    pub(super) mark: Option<DecimalMark>,
    /// For each column, whether the first rows are mostly numbers.
    numeric: Vec<bool>,
    /// The first rows that are plainly rows.
    rows: Vec<Record<'a>>,
}

impl<'a> Body<'a> {
    pub(super) fn new(header: Header<'a>, options: &'a ReadOptions, remarks: &mut Remarks) -> Self {
        let (names, titles, header) = (header.names, header.titles, header.record);
        let (text, width, skipped) = (header.whole, names.len(), count(titles, "line"));
        if titles > 0 {
            let place = format!("above the header on line {}", header.line());
            remarks.notes.push(format!("skipped {skipped} {place}"));
        }
        let rows = sample(Records::new(text, header.end, header.separator)).into_iter();
        let is_plain = |row: &Record| !row.text.starts_with('#') && !is_marked(row.text);
        let rows = Vec::from_iter(rows.filter(|row| row.width() >= width && is_plain(row)));
        let is_numeric = |column: usize| {
            let cells = rows.iter().map(|row| row.cell(column));
            let numbers = cells.clone().filter(|x| number::is_number(x)).count();
            numbers >= cells.filter(|x| cell::is_word(x)).count().max(1)
        };
        let (mark, numeric) = (None, (0..width).map(is_numeric).collect());
        let mut body = Self {
            text,
            header,
            names,
            options,
            mark,
            numeric,
            rows,
        };
        body.mark = options.decimal.or_else(|| body.decimal_mark(remarks));
        if options.is_current() && !options.keep_empty_rows {
            while body.drop_footer(remarks).is_some() {}
        }
        body
    }

    pub(super) fn records(&self, from: usize) -> Records<'a> {
        Records::new(self.text, from, self.header.separator)
    }

    /// Whether `record` is a row, and not empty, a comment or the header again. A ragged row is an
    /// error.
    pub(super) fn is_row(&self, record: &Record) -> Result<bool, Error> {
        let (width, found, text) = (self.numeric.len(), record.width(), record.text);
        let fits = found == width || found > width && record.cells().skip(width).all(str::is_empty);
        let pieces = |x: &str| x.split(char::from(record.separator)).count();
        // A cell that has taken in whole rows holds their separators.
        let has_rows = || {
            let mut lines = text.split(LINE_ENDS).filter(|line| !line.is_empty());
            let is_long = |cell: &str| cell.contains(LINE_ENDS) && pieces(cell) >= width;
            lines.all(|line| pieces(line) == width) && (!fits || record.fields.iter().any(is_long))
        };
        if memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some()
            && (record.cells_astray() > 0 || is_marked(text) && !fits || has_rows())
        {
            let problem = "a quote opens here and takes in the rows below; close it or remove it";
            return Err(Error::at(record.line(), problem));
        }
        let is_header = record.cells().eq(self.header.cells()) && self.numeric.contains(&true);
        let Some(first) = record.filled().next().filter(|_| !is_header) else {
            return Ok(false);
        };
        if is_marked(text) || text.starts_with('#') && !cell::is_missing(first) {
            let is_alone = width > 1 && record.filled().count() == 1;
            return Ok(fits && !is_alone && !(is_marked(text) && self.is_comment(record, first)));
        }
        let advice = match found < width {
            _ if fits => return Ok(true),
            true => "fill the row, with NA for a missing value, or start a comment with `# `",
            false => "name every column, and quote any cell that holds the separator",
        };
        let cells = count(found, "cell");
        let problem = format!("the row has {cells}, but the header has {width}; {advice}");
        Err(Error::at(record.line(), problem))
    }

    /// Labels such as `# 1` start rows. So a marked line of the right width is a comment only if it
    /// has words among the numbers, or if its mark stands before a label like those of other rows.
    fn is_comment(&self, record: &Record, first: &str) -> bool {
        let stem = first.trim_start_matches(['#', '/', ' ', '"']);
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '"');
        let is_alike = |row: &Record| row.cell(0).trim_end_matches(char::is_numeric) == stem;
        let mut cells = record.cells().zip(&self.numeric);
        cells.any(|(cell, &is_numeric)| is_numeric && cell::is_word(cell))
            || !stem.is_empty() && self.rows.iter().any(is_alike)
    }

    /// The note on so many `lines` that were not rows, if one starts at `first`.
    pub(super) fn note_on(&self, lines: usize, first: Option<usize>) -> Option<String> {
        let (lines, line) = (count(lines, "line"), self.records(first?).next()?.line());
        let what = "below the header (empty, a comment or the header again)";
        Some(format!("skipped {lines} {what}, from line {line}"))
    }

    /// The number in `field`, which is NaN if it is missing.
    #[inline]
    pub(super) fn number(&self, field: &str) -> Option<f64> {
        let is_plain = self.mark != Some(DecimalMark::Comma);
        if is_plain && let Some(x) = number::plain_number(field) {
            return Some(x);
        }
        let cell = cell::trimmed(field);
        let is_missing = || cell::is_missing_number(cell) || self.options.is_missing_word(cell);
        number::parse(cell, self.mark).or_else(|| is_missing().then_some(f64::NAN))
    }

    /// The decimal mark that the first rows show, where they could hold a decimal comma.
    fn decimal_mark(&self, remarks: &mut Remarks) -> Option<DecimalMark> {
        let (start, separator) = (self.header.end, self.header.separator);
        let end = self.text.len().min(start + MARK_BYTES);
        let telltale = if separator == b',' { b'"' } else { b',' };
        if separator != b';' && !self.text.as_bytes()[start..end].contains(&telltale) {
            return None;
        }
        let mut evidence = Evidence::default();
        for (row, record) in self.records(start).enumerate() {
            if self.is_row(&record).unwrap_or(false) {
                record.cells().for_each(|cell| evidence.add(cell));
            }
            if record.end >= end || !is_sampled(row, 0) && evidence.first.is_some() {
                break;
            }
        }
        if separator == b';' && evidence.is_ambiguous && evidence.mark().is_none() {
            let doubt = "a point before three digits was read as decimal; if it separates thousands, use --decimal comma";
            remarks.warnings.push(doubt.into());
        }
        evidence.mark()
    }

    /// Cuts off a last line that is labelled as totals or holds a lone phrase, as no line above does.
    fn drop_footer(&mut self, remarks: &mut Remarks) -> Option<()> {
        let start = self.text.trim_end_matches(is_padding).rfind(LINE_ENDS)? + 1;
        let last = self.records(start).next()?;
        let label = last.filled().next().filter(|x| cell::is_word(x))?;
        let is_phrase = self.names.len() > 2 && last.filled().count() == 1 && label.contains(' ');
        let is_totals = cell::is_total(label) && last.filled().any(number::is_number);
        let above = self.text.get(self.header.end..start)?;
        // After an odd number of quotes, the line is the end of a cell.
        let is_own = || above.matches('"').count() % 2 == 0 && !above.contains(label);
        ((is_phrase || is_totals) && remarks.notes.len() < MOST_FOOTERS && is_own()).then(|| {
            self.text = &self.text[..start];
            let note = format!("skipped line {}, a footer: {}", last.line(), quote(label));
            remarks.notes.push(note);
        })
    }
}
