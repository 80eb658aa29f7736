//! Columns that label the rows rather than measure them.

use crate::column::distinct;
use crate::remarks::LeftOut;
use crate::{Column, ReadOptions, Values, cell};

/// In fewer rows, a column counts up or never repeats by chance.
const FEWEST_TELLING_ROWS: usize = 5;
/// In fewer rows, most of a factor's levels may occur just once.
const FEWEST_ROWS_WITH_REPEATS: usize = 20;
/// With fewer labels, a column may well be a treatment or a site, which is a variable like any other.
const FEWEST_SUBJECTS: usize = 20;

const IDS: &str = "id pid seqn eid mrn";
const SUBJECTS: &str = "subject subj patient participant person individual respondent";
const TRENDS: &str = "year yr age dose time t day week month hour period";

/// Why the column is not data, if it is not.
pub(crate) fn not_data(column: &Column, options: &ReadOptions) -> Option<LeftOut> {
    let is_date = |level: &String| cell::is_date(level, options.is_current());
    let factor = match &column.values {
        _ if column.is_all_missing() => return Some(LeftOut::Empty),
        Values::Numeric(x) => {
            return names_rows(x, &column.name, options).then_some(LeftOut::RowNumbers);
        }
        Values::Categorical(factor) => factor,
    };
    if factor.levels.iter().all(is_date) {
        return Some(LeftOut::Dates);
    }
    let cells = factor.codes.len() - column.gaps();
    if 2 * factor.levels.len() <= cells {
        return None;
    }
    let unique = factor.counts().iter().filter(|&&rows| rows == 1).count();
    let mostly = options.is_current() && cells >= FEWEST_ROWS_WITH_REPEATS && 2 * unique > cells;
    (mostly || unique == cells && cells >= FEWEST_TELLING_ROWS).then_some(LeftOut::Identifiers)
}

impl Column {
    /// Whether it is named like an identifier, and says for each row which of many subjects it is from.
    pub fn names_subjects(&self) -> bool {
        let is_word = |word: &str| word.eq_ignore_ascii_case(&self.name);
        let are_subjects = |labels| (FEWEST_SUBJECTS..self.rows()).contains(&labels);
        (has_word(&self.name, IDS) || SUBJECTS.split(' ').any(is_word))
            && self.gaps() == 0
            && match &self.values {
                Values::Numeric(x) => distinct(x, x.len()).is_some_and(|all| {
                    are_subjects(all.len()) && all.iter().all(|x| x.fract() == 0.0)
                }),
                Values::Categorical(factor) => are_subjects(factor.levels.len()),
            }
    }
}

fn names_rows(x: &[f64], name: &str, options: &ReadOptions) -> bool {
    let rows = x.len();
    if rows < FEWEST_TELLING_ROWS || !x.iter().all(|x| x.fract() == 0.0) {
        return false;
    }
    let counts_rows = matches!(x[0], 0.0 | 1.0) && x.windows(2).all(|x| x[1] == x[0] + 1.0);
    if !options.is_current() {
        return counts_rows;
    }
    let is_id = has_word(name, IDS);
    if has_word(name, TRENDS) && !is_id {
        return counts_rows && !options.keep_trends;
    }
    // Serial numbers start high or at a round number, where years do not, and have few gaps.
    let [low, high] = [f64::min, f64::max].map(|pick| x.iter().copied().fold(x[0], pick));
    let is_serial = (low >= 1000.0 || low > 100.0 && low % 100.0 == 1.0)
        && !(1500.0..=2100.0).contains(&low)
        && high - low < 1.1 * rows as f64;
    counts_rows || (is_id || is_serial) && distinct(x, rows * 9 / 10).is_none()
}

/// Whether one of `words` is in `name`, as `id` is in `patient_id`, `PatientID` and `id2`.
pub(crate) fn has_word(name: &str, words: &str) -> bool {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let mut parts = spaced.split(|c: char| !c.is_alphabetic());
    let singular = |part: &str| part.to_lowercase().trim_end_matches('s').to_owned();
    parts.any(|part| words.split(' ').any(|word| word == singular(part)))
}
