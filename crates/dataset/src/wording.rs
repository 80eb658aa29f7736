//! Counts, lists and quotations that keep a message to one line.

use std::fmt::Display;

const MOST_LISTED: usize = 10;
const LONGEST_QUOTE: usize = 40;

/// "1 row" or "2 rows".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The start of `text` in backticks, without control characters.
pub(crate) fn quote(text: &str) -> String {
    let printable = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = printable.take(LONGEST_QUOTE).collect();
    let is_cut = text.chars().nth(LONGEST_QUOTE).is_some();
    format!("`{start}{}`", if is_cut { "…" } else { "" })
}

/// The first few items and the number of the others, as in "a, b and 3 more".
pub fn some_of(items: impl IntoIterator<Item: Display>) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(MOST_LISTED);
    let first = Vec::from_iter(first.map(|item| item.to_string())).join(", ");
    match items.count() {
        0 => first,
        others => format!("{first} and {others} more"),
    }
}

/// [`some_of`] the names, quoted.
pub(crate) fn list(names: &[impl AsRef<str>]) -> String {
    some_of(names.iter().map(|name| quote(name.as_ref())))
}

/// `text` without the control characters that a user's names could send to a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}
