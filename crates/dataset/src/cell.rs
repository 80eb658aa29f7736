//! What the text of one cell stands for, other than a number.

use std::borrow::Cow;

use crate::number::is_number;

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
    let is_usual = matches!(cell, "" | "NA" | "*" | "N/A" | "n/a" | "<NA>");
    let is_programs = matches!(cell, "NaN" | "nan" | "null" | "NULL");
    // Spreadsheets translate their errors, but keep the form: `#DIV/0!`, `#NAME?`, `#WERT!`.
    let is_error = |name: &str| {
        let is_capitals = |name: &str| !name.contains(|c: char| c.is_lowercase() || c == ' ');
        matches!(name, "N/A" | "NV") || name.strip_suffix(['!', '?']).is_some_and(is_capitals)
    };
    is_usual || is_programs || cell.strip_prefix('#').is_some_and(is_error)
}

/// Whether `cell` is missing among numbers, though among words it may be a level.
pub(crate) fn is_missing_number(cell: &str) -> bool {
    let is_none = matches!(cell, "None" | "none" | "NONE" | "Null");
    is_missing(cell) || is_none || matches!(cell, "na" | "NAN" | "-nan" | "." | "?")
}

/// Whether `cell` labels a row of totals.
pub(crate) fn is_total(cell: &str) -> bool {
    let word = cell.trim_end_matches(':').to_lowercase();
    cell == "All" || ["total", "totals", "grand total", "sum", "mean"].contains(&&*word)
}

/// Whether `cell` has no place in a column of numbers.
pub(crate) fn is_word(cell: &str) -> bool {
    !is_number(cell) && !is_missing_number(cell)
}

/// Whether too many of these labels are numbers, with or without units, for them to be categories.
pub(crate) fn are_measurements(labels: &[String]) -> bool {
    const MOST_NUMERIC_LEVELS: usize = 12;
    let is_measured = |label: &&String| is_quantity(label) && !is_date(label, true);
    let quantities = labels.iter().filter(is_measured).count();
    quantities > MOST_NUMERIC_LEVELS && 2 * quantities > labels.len()
}

/// Whether `cell` is a date or a time of day, such as `2024-01-31`, `31.1.24`, `Jan 31, 2024` or
/// `9:30`. If `is_wide`, so are a date in any year and a span such as `2 days 01:30:00` or `36:15:00`.
pub(crate) fn is_date(cell: &str, is_wide: bool) -> bool {
    let months =
        "january february march april may june july august september october november december";
    let starts = |part: String| months.split(' ').any(|month| month.starts_with(&part));
    let is_month = |part: &str| part.len() >= 3 && starts(part.to_lowercase());
    let within = |part: &str, most: u32| part.parse().is_ok_and(|x: u32| x <= most);
    let is_day = |part: &str| part.len() <= 2 && within(part, 31);
    let last_year = if is_wide { 9999 } else { 2200 };
    let is_year = |part: &str| matches!(part.len(), 2 | 4) && within(part, last_year);
    let parts = cell.split(['-', '/', '.', ' ', ',', 'T']);
    let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).take(3).collect();
    match parts[..] {
        [a, b, c] if (is_day(b) || is_month(b)) && is_year(a) && is_day(c) => true,
        [a, b, c] if (is_day(b) || is_month(b)) && is_year(c) => is_day(a) || is_month(a),
        [year, month] if year.len() == 4 && within(year, 2200) => within(month, 12),
        [month, year] if is_month(month) => is_year(year),
        [_, "days", time] => is_wide && is_date(time, false),
        [time, ..] => time.split_once(':').is_some_and(|(hours, rest)| {
            let is_span = is_wide && rest.contains(':');
            let most = if is_span { 9999 } else { 24 };
            within(hours, most) && rest.split(':').all(|x| x.len() == 2 && within(x, 60))
        }),
        [] => false,
    }
}

fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.len() > 1 && text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number(text)
}

/// `text` as a CSV cell that a spreadsheet does not run: what could be a formula gets an apostrophe
/// before it, which the readers take off again. `-inf` gets none, so that it stays a number.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    match is_formula(text) && text.parse::<f64>().is_err() {
        true => format!("'{text}").into(),
        false => text.into(),
    }
}

/// Undoes [`spreadsheet_text`].
pub(crate) fn unguarded(cell: &str) -> &str {
    let guarded = cell.strip_prefix('\'');
    guarded.filter(|text| is_formula(text)).unwrap_or(cell)
}

/// `cell` without the spaces around it, visible or not.
#[inline]
pub(crate) fn trimmed(cell: &str) -> &str {
    if let [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] = cell.as_bytes() {
        return cell;
    }
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
}
