//! A column that has held a word, and what it turns out to be.

use rustc_hash::FxHashMap;

use super::decimal::{self, Evidence};
use crate::options::Kind;
use crate::wording::quote;
use crate::{DecimalMark, Error, Factor, Values, cell};

/// The memory that a label takes besides its text.
const LABEL_OVERHEAD: usize = 96;

/// Cells kept as text, with each distinct label stored once.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Labels {
    codes: Vec<u32>,
    levels: FxHashMap<String, u32>,
    /// The line on which each level first occurs.
    lines: Vec<usize>,
    bytes: usize,
    /// Whether some cells were read as numbers first, and so lost their spelling.
    respelt: bool,
}

impl Labels {
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn push(&mut self, cell: &str, line: usize) {
        let code = if cell::is_missing(cell) {
            Factor::MISSING
        } else {
            self.code(cell, line)
        };
        self.codes.push(code);
    }

    /// Adds cells that were read as numbers, in a block that starts at `line`.
    pub(super) fn push_numbers(
        &mut self,
        numbers: impl Iterator<Item = f64>,
        mark: Option<DecimalMark>,
        line: usize,
    ) {
        for x in numbers {
            self.respelt |= !x.is_nan();
            match mark {
                _ if x.is_nan() => self.push(cell::missing_word(x), line),
                Some(DecimalMark::Comma) => self.push(&x.to_string().replace('.', ","), line),
                _ => self.push(&x.to_string(), line),
            }
        }
    }

    pub(super) fn append(&mut self, later: &Self) {
        let levels = in_order(later.levels.iter().map(|(level, &code)| (&level[..], code)));
        let levels = levels.into_iter().zip(&later.lines);
        let codes: Vec<u32> = levels
            .map(|(level, &line)| self.code(level, line))
            .collect();
        let recode = |&code: &u32| codes.get(code as usize).copied().unwrap_or(Factor::MISSING);
        self.codes.extend(later.codes.iter().map(recode));
    }

    fn code(&mut self, label: &str, line: usize) -> u32 {
        if let Some(&code) = self.levels.get(label) {
            return code;
        }
        let code = self.lines.len() as u32;
        self.levels.insert(label.to_owned(), code);
        self.lines.push(line);
        self.bytes += label.len() + LABEL_OVERHEAD;
        code
    }

    /// Numbers if every label is one, or else categories. Words among numbers are an error, unless
    /// the column's `kind` was declared.
    pub(super) fn finish(
        self,
        name: &str,
        kind: Kind,
        mark: Option<DecimalMark>,
    ) -> Result<Values, Error> {
        let (respelt, is_declared) = (self.respelt, kind != Kind::Any);
        let (levels, codes, lines) = (in_order(self.levels.into_iter()), self.codes, self.lines);
        let mut factor = Factor { levels, codes };
        if factor.levels.iter().all(|level| !cell::is_word(level)) {
            match numbers(&factor, mark, respelt) {
                Ok(numbers) if is_declared && loses_labels(&factor, &numbers) => {}
                Ok(numbers) => return Ok(Values::Numeric(numbers)),
                Err(_) if is_declared => {}
                Err((level, mark)) => {
                    return Err(decimal::unclear(
                        lines[level],
                        &factor.levels[level],
                        name,
                        mark,
                    ));
                }
            }
        } else if let Some(level) = stray_word(&factor).filter(|_| !is_declared) {
            return Err(Error::at(
                lines[level],
                not_a_number(&factor.levels[level], name),
            ));
        }
        for level in &mut factor.levels {
            match decimal::number(level, mark).filter(|_| respelt) {
                Some(x) => *level = x.to_string(),
                None if level.starts_with('\'') => *level = cell::unguarded(level).to_owned(),
                None => {}
            }
        }
        Ok(Values::Categorical(factor.sorted()))
    }
}

/// Levels by their codes, which is in order of appearance.
fn in_order<T: Clone + Default>(coded: impl ExactSizeIterator<Item = (T, u32)>) -> Vec<T> {
    let mut levels = vec![T::default(); coded.len()];
    for (level, code) in coded {
        levels[code as usize] = level;
    }
    levels
}

/// The cells as numbers, with the column's own decimal mark if it shows one. An error is the level
/// at fault, and the mark that it does not fit.
fn numbers(
    factor: &Factor,
    file_mark: Option<DecimalMark>,
    respelt: bool,
) -> Result<Vec<f64>, (usize, Option<DecimalMark>)> {
    let mut evidence = Evidence::default();
    factor.levels.iter().for_each(|level| evidence.add(level));
    let mark = match evidence.mark() {
        // Cells that were read with the file's mark cannot be read again with another.
        Some(own) if respelt && own != file_mark.unwrap_or(DecimalMark::Point) => file_mark,
        None if evidence.is_mixed() => factor
            .levels
            .iter()
            .find_map(|level| DecimalMark::shown_by(level)),
        own => own.or(file_mark),
    };
    let value = |(level, label): (usize, &String)| match cell::is_missing_number(label) {
        true => Ok(f64::NAN),
        false => decimal::number(label, mark).ok_or((level, mark)),
    };
    let values: Vec<f64> = factor
        .levels
        .iter()
        .enumerate()
        .map(value)
        .collect::<Result<_, _>>()?;
    let number = |&code: &u32| values.get(code as usize).copied().unwrap_or(f64::NAN);
    Ok(factor.codes.iter().map(number).collect())
}

/// Whether `numbers` round a level of `factor`, or make one of two, such as 1.1 and 1.10.
fn loses_labels(factor: &Factor, numbers: &[f64]) -> bool {
    let mut codes = FxHashMap::default();
    let mut observed = numbers
        .iter()
        .zip(&factor.codes)
        .filter(|(x, _)| !x.is_nan());
    observed.any(|(&x, code)| {
        cell::is_long_code(x) || *codes.entry((x + 0.0).to_bits()).or_insert(code) != code
    })
}

/// The first word of a column that is mostly numbers, with or without units.
fn stray_word(factor: &Factor) -> Option<usize> {
    let cells_where = |holds: fn(&str) -> bool| -> usize {
        let levels = factor.levels.iter().zip(factor.counts());
        levels
            .filter(|(level, _)| holds(level))
            .map(|(_, count)| count)
            .sum()
    };
    let is_mostly_numbers = cells_where(cell::is_number) >= cells_where(cell::is_word);
    let first_word = factor.levels.iter().position(|level| cell::is_word(level));
    first_word.filter(|_| is_mostly_numbers || cell::are_measurements(&factor.levels))
}

/// What is wrong with `word` in the numeric column `name`, and what to do.
pub(crate) fn not_a_number(word: &str, name: &str) -> String {
    let is_infinite =
        word.trim_start_matches(['-', '+']) == "∞" || word.parse().is_ok_and(f64::is_infinite);
    let advice = match is_infinite {
        true => "is infinite; correct it, or write NA",
        false => {
            "is not a plain number; correct it, write NA, or name the column in --categorical or --exclude"
        }
    };
    format!(
        "{} in the numeric column {} {advice}",
        quote(word),
        quote(name)
    )
}
