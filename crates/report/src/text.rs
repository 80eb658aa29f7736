//! Fitting names into pictures, without knowing the reader's fonts.

use textwrap::core::{Word, display_width};
use textwrap::{Options, WordSeparator, WordSplitter};

/// The size of labels, in pixels.
pub(crate) const SIZE: f64 = 12.0;

/// A generous estimate of a label's width in pixels.
pub(crate) fn width(text: &str) -> f64 {
    let ems = |c: char| match c {
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | ' ' | '.' | ',' | ':' | '(' | ')' => 0.36,
        'm' | 'w' | 'M' | 'W' | '…' => 0.92,
        c if c.is_uppercase() => 0.72,
        c => [0.0, 0.6, 1.02][display_width(c.encode_utf8(&mut [0; 4])).min(2)],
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

/// A name on a few short lines.
pub(crate) fn wrap(name: &str) -> Vec<String> {
    let words = WordSeparator::Custom(|line| {
        Box::new(line.split_inclusive([' ', '_', '-', '…']).map(Word::from))
    });
    let name = elide(&name.replace('\n', " "), 480.0);
    // A name that is a little too long stays whole, rather than leave a letter on its own line.
    let columns = if display_width(&name) <= 20 { 20 } else { 16 };
    let options = Options::new(columns)
        .word_separator(words)
        .word_splitter(WordSplitter::NoHyphenation);
    let lines = textwrap::wrap(&name, options);
    lines.into_iter().map(String::from).collect()
}

/// Replaces the characters that XML forbids even when escaped.
pub(crate) fn printable(markup: &str) -> String {
    let is_forbidden =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    markup.replace(is_forbidden, "\u{fffd}")
}
