//! Fitting words into pictures and pages, without knowing the reader's fonts.

use maud::{Markup, html};
use unicode_width::UnicodeWidthChar;

/// The size of labels, in pixels.
pub(crate) const SIZE: f64 = 13.0;

/// A generous estimate of a label's width in pixels.
pub(crate) fn width(text: &str) -> f64 {
    let ems = |c: char| match c {
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | ' ' | '.' | ',' | ':' | '(' | ')' => 0.31,
        'm' | 'w' | 'M' | 'W' | '…' | '%' => 0.92,
        c if c.is_uppercase() => 0.72,
        c => [0.0, 0.57, 1.02][c.width().unwrap_or(1).min(2)],
    };
    SIZE * text.chars().map(ems).sum::<f64>()
}

/// The width of the widest of `texts`, up to `most`.
pub(crate) fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>, most: f64) -> f64 {
    let widths = texts.into_iter().map(|text| width(text.as_ref()));
    widths.fold(0.0, f64::max).min(most)
}

/// `text` within `room` pixels. The middle goes, since long names often differ only at one end. The
/// two names of a pair, `a – b`, are shortened apart.
pub(crate) fn shorten(text: &str, room: f64) -> String {
    const PAIR: &str = " – ";
    let Some((first, second)) = text.split_once(PAIR) else {
        return elide(text, room);
    };
    let room = room - width(PAIR);
    let first = elide(first, (room - width(second)).max(room / 2.0));
    format!("{first}{PAIR}{}", elide(second, room - width(&first)))
}

fn elide(text: &str, room: f64) -> String {
    if width(text) <= room.max(0.0) + 0.5 {
        return text.to_owned();
    }
    let fitting = |characters: &mut dyn Iterator<Item = char>| -> usize {
        let mut left = (room - width("…")) / 2.0;
        let fits = |c: &char| {
            left -= width(c.encode_utf8(&mut [0; 4]));
            left >= 0.0
        };
        characters.take_while(fits).map(char::len_utf8).sum()
    };
    let head = fitting(&mut text.chars());
    let tail = fitting(&mut text.chars().rev());
    format!("{}…{}", &text[..head], &text[text.len() - tail..])
}

/// `text` on lines of up to `room` pixels. Only spaces break, and a longer word is shortened.
pub(crate) fn wrap(text: &str, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(line) + width(" ") + width(word) <= room => {
                *line += &format!(" {word}")
            }
            _ => lines.push(elide(word, room)),
        }
    }
    lines
}

/// A sentence as HTML, in which what stands between backticks is set as a name.
pub(crate) fn prose(text: &str) -> Markup {
    let is_paired = text.matches('`').count().is_multiple_of(2);
    let parts = text.split(|c| c == '`' && is_paired).enumerate();
    html! {
        @for (place, part) in parts {
            @if place % 2 == 0 { (breakable(part)) } @else { var.short[!is_long(part)] { (breakable(part)) } }
        }
    }
}

/// Whether `text` is too long for a line on a phone.
pub(crate) fn is_long(text: &str) -> bool {
    width(text) > 220.0
}

/// `text` as HTML, in which a word that may not fit a line breaks after its underscores and dots.
pub(crate) fn breakable(text: &str) -> Markup {
    html! {
        @for word in text.split_inclusive(' ') {
            @if is_long(word) {
                @for part in word.split_inclusive(['_', '.']) { (part) wbr; }
            } @else { (word) }
        }
    }
}

/// Replaces the characters that XML forbids even when escaped.
pub(crate) fn printable(markup: &str) -> String {
    let is_forbidden =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    markup.replace(is_forbidden, "\u{fffd}")
}
