//! What the text of one cell stands for.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The character before a number's fraction. The other of the two may group its thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl DecimalMark {
    /// The finite number that `cell` spells with this mark.
    pub(crate) fn parse(self, cell: &str) -> Option<f64> {
        let direct = (self == Self::Point).then(|| plain_number(cell.as_bytes()));
        direct.flatten().or_else(|| self.parse_grouped(cell))
    }

    /// The mark, if `cell` is a number with only one of the two.
    pub(crate) fn shown_by(cell: &str) -> Option<Self> {
        match (Self::Point.parse(cell), Self::Comma.parse(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    fn parse_grouped(self, cell: &str) -> Option<f64> {
        let (mark, grouping) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let is_grouping =
            |c| c == grouping || matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’');
        let unsigned = cell.trim_start_matches(['-', '+', '−']);
        let whole = unsigned.split(mark).next()?;
        if whole.contains(is_grouping) && !is_in_thousands(whole.split(is_grouping))
            || unsigned[whole.len()..].contains(is_grouping)
        {
            return None;
        }
        let mut respelt = [0; 64];
        let mut length = 0;
        for c in cell.chars().filter(|&c| !is_grouping(c)) {
            *respelt.get_mut(length)? = match c {
                '−' => b'-',
                c if c == mark => b'.',
                c => u8::try_from(c).ok()?,
            };
            length += 1;
        }
        plain_number(&respelt[..length])
    }
}

fn is_in_thousands<'a>(mut groups: impl Iterator<Item = &'a str>) -> bool {
    let leads = |group: &str| group.len() <= 3 && !group.starts_with('0') && is_digits(group);
    groups.next().is_some_and(leads) && groups.all(|group| group.len() == 3 && is_digits(group))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The finite number that `cell` spells as programs do.
pub(crate) fn plain_number(cell: &[u8]) -> Option<f64> {
    fast_float2::parse(cell)
        .ok()
        .filter(|x: &f64| x.is_finite())
}

/// Whether `x` is so large that neighbouring whole numbers round to it.
pub(crate) fn is_long_code(x: f64) -> bool {
    x.abs() >= 2_f64.powi(53)
}

/// Whether `cell` is a number with either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    DecimalMark::Point.parse(cell).is_some() || DecimalMark::Comma.parse(cell).is_some()
}

/// Whether `cell` is a number with a unit or a sign around it, such as `12%`, `$5` or `3 kg`.
fn is_quantity(cell: &str) -> bool {
    let number = match cell.rsplit_once([' ', '\u{a0}']) {
        Some((number, unit)) if !unit.starts_with(|c: char| c.is_ascii_digit()) => number,
        _ => cell,
    };
    is_number(number.trim_matches(|c| "%$€£¥()<>~°-= \u{a0}".contains(c)))
}

/// Whether `cell` is missing in a column of any type.
pub(crate) fn is_missing(cell: &str) -> bool {
    const WORDS: [&str; 10] = [
        "", "NA", "*", "N/A", "n/a", "NaN", "nan", "null", "NULL", "<NA>",
    ];
    // Spreadsheets translate their errors, but keep the form: `#DIV/0!`, `#NAME?`, `#WERT!`.
    let is_error = |name: &str| {
        let is_capitals = |name: &str| !name.contains(|c: char| c.is_lowercase() || c == ' ');
        matches!(name, "N/A" | "NV") || name.strip_suffix(['!', '?']).is_some_and(is_capitals)
    };
    WORDS.contains(&cell) || cell.strip_prefix('#').is_some_and(is_error)
}

/// What is missing among numbers, and a level among words.
const MISSING_AMONG_NUMBERS: [&str; 10] = [
    "", "None", "none", "NONE", "na", "NAN", "-nan", "Null", ".", "?",
];

/// A NaN, if `cell` is missing in a column of numbers. Its payload records the spelling for
/// [`missing_word`], in case the column turns out to be text.
pub(crate) fn missing_number(cell: &str) -> Option<f64> {
    let word = match is_missing(cell) {
        true => 0,
        false => MISSING_AMONG_NUMBERS
            .iter()
            .position(|&word| word == cell)?,
    };
    Some(f64::from_bits(f64::NAN.to_bits() | word as u64))
}

/// The cell for which [`missing_number`] gave `nan`.
pub(crate) fn missing_word(nan: f64) -> &'static str {
    MISSING_AMONG_NUMBERS
        .get((nan.to_bits() ^ f64::NAN.to_bits()) as usize)
        .unwrap_or(&"")
}

pub(crate) fn is_missing_number(cell: &str) -> bool {
    missing_number(cell).is_some()
}

/// Whether `cell` has no place in a column of numbers.
pub(crate) fn is_word(cell: &str) -> bool {
    !is_number(cell) && !is_missing_number(cell)
}

/// Whether too many of these labels are numbers, with or without units, for them to be categories.
pub(crate) fn are_measurements(labels: &[String]) -> bool {
    const MOST_NUMERIC_LEVELS: usize = 12;
    let quantities = labels
        .iter()
        .filter(|label| is_quantity(label) && !is_date(label))
        .count();
    quantities > MOST_NUMERIC_LEVELS && 2 * quantities > labels.len()
}

/// Whether `cell` is a date or a time of day, such as `2024-01-31`, `31.1.24`, `Jan 31, 2024` or
/// `9:30`.
pub(crate) fn is_date(cell: &str) -> bool {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    let is_month = |part: &str| {
        part.len() >= 3
            && MONTHS
                .iter()
                .any(|month| month.starts_with(&part.to_lowercase()))
    };
    let within = |part: &str, most: u32| part.parse().is_ok_and(|x: u32| x <= most);
    let is_day = |part: &str| part.len() <= 2 && within(part, 31);
    let is_year = |part: &str| matches!(part.len(), 2 | 4) && within(part, 2200);
    let parts = cell.split(['-', '/', '.', ' ', ',', 'T']);
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).take(3).collect();
    match parts[..] {
        [a, b, c] if (is_day(b) || is_month(b)) && is_year(a) && is_day(c) => true,
        [a, b, c] if (is_day(b) || is_month(b)) && is_year(c) => is_day(a) || is_month(a),
        [year, month] if year.len() == 4 && is_year(year) => within(month, 12),
        [month, year] if is_month(month) => is_year(year),
        [time, ..] => time.split_once(':').is_some_and(|(hours, rest)| {
            within(hours, 24)
                && rest
                    .split(':')
                    .all(|part| part.len() == 2 && within(part, 60))
        }),
        [] => false,
    }
}

fn is_formula(text: &str) -> bool {
    text.len() > 1 && text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number(text)
}

/// `text` as a CSV cell that a spreadsheet does not run: what could be a formula gets an apostrophe
/// before it, which the readers take off again.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    match is_formula(text.trim_start_matches('\'')) {
        true => format!("'{text}").into(),
        false => text.into(),
    }
}

/// Undoes [`spreadsheet_text`].
pub(crate) fn unguarded(cell: &str) -> &str {
    let guarded = cell.strip_prefix('\'');
    guarded
        .filter(|text| is_formula(text.trim_start_matches('\'')))
        .unwrap_or(cell)
}
