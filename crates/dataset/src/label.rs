//! The one spelling of a label, and the order of levels.

use std::borrow::Cow;

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The signs that come before digits and letters, in the order of Unicode's collation.
const SIGNS: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

/// `label` as the readers spell it: trimmed, with composed accents (NFC), and in capitals if it is a logical
/// value. Two labels are the same if this is.
pub fn canonical(label: &str) -> Cow<'_, str> {
    let label = crate::cell::trimmed(label);
    match truth(label) {
        Some(true) => "TRUE".into(),
        Some(false) => "FALSE".into(),
        None => composed(label),
    }
}

pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    match text.is_ascii() || is_nfc(text) {
        true => text.into(),
        false => text.nfc().collect(),
    }
}

/// `label` without what often differs by mistake: case, spaces, a full stop, the width of letters.
pub(crate) fn loose(label: &str) -> String {
    let letters = label.trim_end_matches('.').nfkc();
    let letters = letters.filter(|c| !c.is_whitespace());
    letters.flat_map(char::to_lowercase).collect()
}

pub(crate) fn truth(label: &str) -> Option<bool> {
    match label {
        "TRUE" | "True" | "true" => Some(true),
        "FALSE" | "False" | "false" => Some(false),
        _ => None,
    }
}

/// A key that sorts as R does in an English locale: by the bare letters, then by their accents, and
/// then with small letters first.
pub(crate) fn alphabetical(label: &str) -> impl Ord + use<> {
    let lower: String = label.to_lowercase().nfd().collect();
    let rank = |c: char| (c.is_alphanumeric(), SIGNS.find(c).unwrap_or(SIGNS.len()), c);
    let bare = lower.chars().filter(|&c| !is_combining_mark(c));
    let bare: Vec<_> = bare.map(rank).collect();
    (bare, lower, std::cmp::Reverse(label.to_owned()))
}
