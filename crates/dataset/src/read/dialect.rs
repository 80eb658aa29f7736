//! Telling the separator, and bringing text into the dialect that `csv` reads.

use std::borrow::Cow;
use std::cmp::Reverse;

use memchr::memmem;

use super::records::{LINE_ENDS, Record, Records, holds_cells, is_sampled, usual_width};
use crate::number::is_number;

/// The separators that occur in `text`, where a space stands for any run of spaces and tabs. The
/// likeliest come first, since text and numbers hold the later ones more often.
pub(super) fn separators_in(text: &str) -> impl Iterator<Item = u8> {
    let occurs =
        |&x: &u8| text.as_bytes().contains(&x) || x == b' ' && text.contains(['\t', '\u{a0}']);
    b"\t;,| ".iter().copied().filter(occurs)
}

/// The separator that splits the most lines into the same number of cells, or NUL for one column.
pub(super) fn separator_of(text: &str) -> u8 {
    let lines = text.split(LINE_ENDS).filter(|line| holds_cells(line));
    let lines = lines.zip(0..).take_while(|(x, i)| is_sampled(*i, x.len()));
    let lines = Vec::from_iter(lines.map(|(line, _)| line)).join("\n");
    let scored = |separator: u8| {
        let text = tidy(&lines, separator);
        let rows: Vec<Record> = Records::new(&text, 0, separator).collect();
        let width = usual_width(&rows)?;
        let with = |width: usize| rows.iter().filter(|row| row.width() == width).count();
        let is_lone_number = |row: &Record| row.width() == 1 || is_number(row.text.trim());
        let is_one_column = match separator {
            b' ' => 2 * with(width) <= rows.len() && rows.last()?.width() != width,
            _ => rows.iter().all(is_lone_number) && rows[0].width() == 1,
        };
        // A header without a name for the row names counts half.
        let score = 2 * with(width) + usize::from(width > 2 && with(width - 1) > 0);
        (!is_one_column).then_some((Reverse(score), separator))
    };
    let unquoted = String::from_iter(lines.lines().flat_map(|line| line.split('"').step_by(2)));
    let scores = separators_in(&unquoted).filter_map(scored);
    scores.min_by_key(|x| x.0).map_or(0, |best| best.1)
}

/// `text` with one kind of space between cells, no spaces before an opening quote, and `""` where
/// R's `write.table` has `\"`.
pub(super) fn tidy(text: &str, separator: u8) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    if separator == b' ' && (text.contains('\t') || text.contains('\u{a0}')) {
        text = text.replace(['\t', '\u{a0}'], " ").into();
    }
    if memchr::memchr(b'"', text.as_bytes()).is_none() {
        return text;
    }
    // Spaces before quotes would hide what the escapes do, so those are judged without them.
    let unescaped = |text: &str| text.replace("\\\"", "\"\"");
    let tight = |text: &str| unpadded(text, separator);
    let lines = lines_with(&text, b"\\\"");
    if astray(&tight(&unescaped(&lines)), separator) < astray(&tight(&lines), separator) {
        text = unescaped(&text).into();
    }
    let lines = lines_with(&text, b" \"");
    if astray(&tight(&lines), separator) < astray(&lines, separator) {
        text = tight(&text).into();
    }
    text
}

/// The first lines that hold `sign`.
fn lines_with(mut rest: &str, sign: &[u8]) -> String {
    let mut lines = String::new();
    while lines.len() < 1 << 14
        && let Some(at) = memmem::find(rest.as_bytes(), sign)
    {
        let start = rest[..at].rfind(LINE_ENDS).map_or(0, |end| end + 1);
        let length = rest[start..].find(LINE_ENDS).map(|end| end + 1);
        let (line, after) = rest[start..].split_at(length.unwrap_or(rest.len() - start));
        (lines, rest) = (lines + line, after);
    }
    lines
}

/// The number of cells that are not spelt as CSV would spell them.
fn astray(text: &str, separator: u8) -> usize {
    Records::new(text, 0, separator).fold(0, |count, row| count + row.cells_astray())
}

/// `text` without the spaces before each quote that opens a cell.
fn unpadded(text: &str, separator: u8) -> String {
    let (mut tight, mut is_quoted) = (String::with_capacity(text.len()), false);
    let mut has_closed = false;
    for piece in text.split_inclusive('"') {
        let (before, is_doubled) = (piece.strip_suffix('"'), has_closed && piece == "\"");
        let ends_cell = |x: &&str| {
            x.ends_with([char::from(separator), '\n', '\r']) || x.is_empty() && tight.is_empty()
        };
        let opening = before.map(|x| x.trim_end_matches(' ')).filter(ends_cell);
        let opening = opening.filter(|_| !is_quoted);
        match opening {
            Some(before) => tight.extend([before, "\""]),
            None => tight.push_str(piece),
        }
        (has_closed, is_quoted) = (is_quoted, opening.is_some() || is_doubled);
    }
    tight
}
