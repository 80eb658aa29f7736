//! Splitting text into cells, with the `csv` crate.

use std::cmp::Reverse;

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::cell;

pub(super) const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// Whether the layout is judged by the row at `position` too, if rows have so many `bytes`.
pub(super) fn is_sampled(position: usize, bytes: usize) -> bool {
    position < 8 || position < 40 && position * bytes < 1 << 16
}

/// The first few of `records`.
pub(super) fn sample<'a>(records: impl Iterator<Item = Record<'a>>) -> Vec<Record<'a>> {
    let is_early = |(x, i): &(Record, usize)| is_sampled(*i, x.text.len());
    Vec::from_iter(records.zip(0..).take_while(is_early).map(|x| x.0))
}

/// Whether a line starts as a comment does. Without the space, `#` may start a cell such as `#N/A`.
pub(super) fn is_marked(line: &str) -> bool {
    let line = line.trim_start_matches(' ');
    line.starts_with("//") || line.starts_with("# ") || line == "#"
}

/// Whether `c` can stand around cells, with any separator.
pub(super) fn is_padding(c: char) -> bool {
    c.is_whitespace() || ",;|\"".contains(c)
}

/// Whether a line is neither blank nor a comment, with any separator.
pub(super) fn holds_cells(line: &str) -> bool {
    !line.chars().all(is_padding) && !is_marked(line)
}

/// The commonest width above 1, or of several the first.
pub(super) fn usual_width(rows: &[Record]) -> Option<usize> {
    let widths = rows.iter().map(Record::width).filter(|&width| width > 1);
    let frequency = |&width: &usize| Reverse(rows.iter().filter(|x| x.width() == width).count());
    widths.min_by_key(frequency)
}

/// One row of cells, or a blank line.
#[derive(Debug, Clone, Default)]
pub(super) struct Record<'a> {
    pub(super) whole: &'a str,
    pub(super) separator: u8,
    /// Where it starts in the whole text, and where the next one does.
    pub(super) start: usize,
    pub(super) end: usize,
    /// Its text, with quotes and separators.
    pub(super) text: &'a str,
    /// The cells, with the spaces around them.
    pub(super) fields: StringRecord,
}

impl Record<'_> {
    pub(super) fn line(&self) -> usize {
        super::encoding::line_of(self.whole.as_bytes(), self.start)
    }

    pub(super) fn cell(&self, column: usize) -> &str {
        cell::trimmed(self.fields.get(column).unwrap_or_default())
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(cell::trimmed)
    }

    pub(super) fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells().filter(|cell| !cell.is_empty())
    }

    pub(super) fn width(&self) -> usize {
        self.fields.len()
    }

    /// The number of cells up to the last that is not empty.
    pub(super) fn extent(&self) -> usize {
        let last = (0..self.width()).rfind(|&column| !self.cell(column).is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// The number of cells that the text does not spell as CSV would.
    pub(super) fn cells_astray(&self) -> usize {
        let mut rest = self.text;
        let mut is_next = |cell: &str| {
            let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
            let is_bare = !cell.contains(['"', '\n', '\r']);
            let parts = rest.split_once(if is_bare { cell } else { &quoted });
            parts.map(|(_, after)| rest = after).is_some()
        };
        let is_astray = |field: &&str| !is_next(field) && !is_next(field.trim_end_matches(' '));
        self.fields.iter().filter(is_astray).count()
    }
}

/// The records of tidy text, from the start of one of them.
pub(super) struct Records<'a>(Reader<&'a [u8]>, Record<'a>, usize);

impl<'a> Records<'a> {
    pub(super) fn new(whole: &'a str, from: usize, separator: u8) -> Self {
        let (mut builder, mut before) = (ReaderBuilder::new(), Record::default());
        (before.whole, before.separator, before.end) = (whole, separator, from);
        let builder = builder.has_headers(false).flexible(true);
        let rest = &whole.as_bytes()[from..];
        Self(builder.delimiter(separator).from_reader(rest), before, from)
    }

    /// The next record, without the cost of a copy.
    pub(super) fn advance(&mut self) -> Option<&Record<'a>> {
        let Self(reader, record, from) = self;
        let (start, bytes) = (record.end, record.whole.as_bytes());
        record.fields.clear();
        let mut end = start + 1;
        // The parser passes over blank lines, which must be counted.
        if !matches!(bytes.get(start)?, b'\n' | b'\r') {
            // Valid text in memory, with rows of any width, leaves it no way to fail.
            reader.read_record(&mut record.fields).ok()?;
            end = *from + reader.position().byte() as usize;
        }
        end += usize::from(bytes[end - 1..].starts_with(b"\r\n"));
        let text = record.whole[start..end].trim_end_matches(LINE_ENDS);
        (record.start, record.end, record.text) = (start, end, text);
        // Between spaces, a cell is empty only if it is written `""`.
        let has_gaps = || record.fields.iter().any(str::is_empty);
        if record.separator == b' ' && has_gaps() && (text.contains("  ") || !text.contains("\"\""))
        {
            record.fields = record.fields.iter().filter(|x| !x.is_empty()).collect();
        }
        Some(record)
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        self.advance().cloned()
    }
}
