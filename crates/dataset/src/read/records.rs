//! Splitting text into cells, with the `csv` crate.

use std::borrow::Cow;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::bytes::line_of;
use crate::cell;

pub(super) const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// What stands between cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
    /// Nothing, as there is one column.
    Absent,
}

impl Separator {
    /// The likeliest first, since text and numbers hold the later ones more often.
    pub(super) const USUAL: [Self; 5] = [
        Self::Byte(b'\t'),
        Self::Byte(b';'),
        Self::Byte(b','),
        Self::Byte(b'|'),
        Self::Spaces,
    ];

    pub(super) fn byte(self) -> u8 {
        match self {
            Self::Byte(byte) => byte,
            Self::Spaces => b' ',
            // Text never holds this byte.
            Self::Absent => 0,
        }
    }

    pub(super) fn occurs_in(self, text: &str) -> bool {
        match self {
            Self::Spaces => text.contains([' ', '\t', '\u{a0}']),
            _ => text.as_bytes().contains(&self.byte()),
        }
    }

    /// `text` in the dialect that `csv` reads: with one kind of space between cells, no spaces before
    /// an opening quote, and `""` where R's `write.table` has `\"`.
    pub(super) fn tidy(self, text: &str) -> Cow<'_, str> {
        let mut text = Cow::from(text);
        if self == Self::Spaces && (text.contains('\t') || text.contains('\u{a0}')) {
            text = text.replace(['\t', '\u{a0}'], " ").into();
        }
        if memchr::memchr(b'"', text.as_bytes()).is_some() {
            text = self.mended(text, "\\\"", |text| text.replace("\\\"", "\"\""));
            if self != Self::Spaces {
                text = self.mended(text, " \"", |text| self.unpadded(text));
            }
        }
        text
    }

    /// `mend(text)`, if that leaves fewer quotes astray in the first lines that hold `sign`.
    fn mended<'a>(
        self,
        text: Cow<'a, str>,
        sign: &str,
        mend: impl Fn(&str) -> String,
    ) -> Cow<'a, str> {
        let mut lines = String::new();
        let mut rest = &*text;
        while let Some(at) =
            memchr::memmem::find(rest.as_bytes(), sign.as_bytes()).filter(|_| lines.len() < 1 << 14)
        {
            let start = rest[..at].rfind(LINE_ENDS).map_or(0, |end| end + 1);
            let end = rest[at..]
                .find(LINE_ENDS)
                .map_or(rest.len(), |end| at + end + 1);
            lines.push_str(&rest[start..end]);
            rest = &rest[end..];
        }
        let astray = |text: &str| {
            Records::new(text, 0, self)
                .map(|record| record.cells_astray())
                .sum::<usize>()
        };
        match !lines.is_empty() && astray(&mend(&lines)) < astray(&lines) {
            true => mend(&text).into(),
            false => text,
        }
    }

    fn unpadded(self, text: &str) -> String {
        let opens_cell = |before: &&str| before.ends_with([char::from(self.byte()), '\n', '\r']);
        let mut pieces: Vec<&str> = text.trim_start_matches(' ').split('"').collect();
        for before in &mut pieces {
            *before = Some(before.trim_end_matches(' '))
                .filter(opens_cell)
                .unwrap_or(before);
        }
        pieces.join("\"")
    }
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

/// One row of cells, or a blank line.
#[derive(Debug, Clone)]
pub(super) struct Record<'a> {
    pub(super) whole: &'a str,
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
        line_of(self.whole.as_bytes(), self.start)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(cell::trimmed)
    }

    /// The cells that are not empty.
    pub(super) fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells().filter(|cell| !cell.is_empty())
    }

    pub(super) fn width(&self) -> usize {
        self.fields.len()
    }

    /// The number of cells that the text does not spell as CSV would.
    pub(super) fn cells_astray(&self) -> usize {
        let is_in = |cell: &str| match cell.contains(['"', '\n', '\r']) {
            true => self
                .text
                .contains(&format!("\"{}\"", cell.replace('"', "\"\""))),
            false => self.text.contains(cell),
        };
        let is_spelt = |field: &&str| is_in(field) || is_in(field.trim_end_matches(' '));
        self.width() - self.fields.iter().filter(is_spelt).count()
    }
}

/// The records of [tidy](Separator::tidy) text, from the start of one of them.
pub(super) struct Records<'a> {
    reader: Reader<&'a [u8]>,
    from: usize,
    separator: Separator,
    record: Record<'a>,
    spare: StringRecord,
}

impl<'a> Records<'a> {
    pub(super) fn new(whole: &'a str, from: usize, separator: Separator) -> Self {
        let mut builder = ReaderBuilder::new();
        builder
            .has_headers(false)
            .flexible(true)
            .delimiter(separator.byte());
        let (fields, spare) = Default::default();
        Self {
            reader: builder.from_reader(&whole.as_bytes()[from..]),
            from,
            separator,
            record: Record {
                whole,
                start: from,
                end: from,
                text: "",
                fields,
            },
            spare,
        }
    }

    /// The next record, without the cost of a copy.
    pub(super) fn advance(&mut self) -> Option<&Record<'a>> {
        let record = &mut self.record;
        let (start, bytes) = (record.end, record.whole.as_bytes());
        record.fields.clear();
        let mut end = start + 1;
        // The parser passes over blank lines, which must be counted.
        if !matches!(bytes.get(start)?, b'\n' | b'\r') {
            // Valid text in memory, with rows of any width, leaves it no way to fail.
            self.reader.read_record(&mut record.fields).ok()?;
            end = self.from + self.reader.position().byte() as usize;
        }
        end += usize::from(bytes[end - 1..].starts_with(b"\r\n"));
        (record.start, record.end) = (start, end);
        record.text = record.whole[start..end].trim_end_matches(LINE_ENDS);
        // Between spaces, a cell is empty only if it is written `""`.
        if self.separator == Separator::Spaces
            && record.fields.iter().any(str::is_empty)
            && (record.text.contains("  ") || !record.text.contains("\"\""))
        {
            self.spare.clear();
            self.spare
                .extend(record.fields.iter().filter(|field| !field.is_empty()));
            std::mem::swap(&mut self.spare, &mut record.fields);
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
