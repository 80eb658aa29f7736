//! From a column's cells to its type. Files and frames all come through here.

use rustc_hash::FxHashMap;

use crate::number::{self, Evidence};
use crate::roles::{Kind, Role};
use crate::wording::quote;
use crate::{DecimalMark, Factor, ReadOptions, Values, cell, label};

/// The signs before a limit of detection.
const LIMITS: [char; 4] = ['<', '>', '≤', '≥'];

/// A column as its source has it. A [`Factor`] here may have any levels, in any order.
#[derive(Debug, Clone, PartialEq)]
pub enum Cells {
    /// Numbers, with NaN for a missing one.
    Numbers(Vec<f64>),
    /// A file's text, which may spell numbers and missing cells, and the file's decimal mark.
    Text(Factor, Option<DecimalMark>),
    /// A frame's strings or logical values. They are levels, unless they are plainly measurements.
    Strings(Factor),
    /// Categories whose order was chosen.
    Categories(Factor),
    /// Anything else, such as lists, which is a fault if the column is used.
    Unread,
}

impl Cells {
    pub(crate) fn rows(&self) -> Option<usize> {
        match self {
            Self::Numbers(numbers) => Some(numbers.len()),
            Self::Text(x, _) | Self::Strings(x) | Self::Categories(x) => Some(x.codes.len()),
            Self::Unread => None,
        }
    }
}

/// The row from 0 that shows why a column cannot be used, and the reason.
#[derive(Debug)]
pub(crate) struct Fault(pub(crate) Option<usize>, pub(crate) String);

/// The values of `cells`, with one spelling for each label. Their levels are not yet sorted.
pub(crate) fn typed(cells: Cells, role: &Role, options: &ReadOptions) -> Result<Values, Fault> {
    let fail = |row, what: &str| Err(Fault(row, format!("column {} {what}", quote(&role.name))));
    let is_free = role.kind == Kind::Any;
    let is_coded = |level: &str| options.is_missing_word(level);
    let mut factor = match cells {
        Cells::Numbers(numbers) => match numbers.iter().position(|x| x.is_infinite()) {
            None => return Ok(Values::Numeric(numbers)),
            row => return fail(row, "is infinite here; correct it, or make it missing"),
        },
        Cells::Text(mut factor, mark) => {
            factor.retain(|level| !cell::is_missing(level) && !is_coded(level));
            if !factor.levels.iter().any(|level| cell::is_word(level)) {
                match numbers(&factor, mark, role) {
                    Ok(x) if is_free || keeps_labels(&factor, &x) => return Ok(Values::Numeric(x)),
                    Err(fault) if is_free => return Err(fault),
                    _ => {}
                }
            }
            check_words(&factor, true, role, options)?;
            factor.rename(|level| Some(cell::unguarded(level).into()));
            factor
        }
        Cells::Strings(factor) | Cells::Categories(factor) if !factor.is_sound() => {
            return fail(None, "has a code without a level; correct it");
        }
        Cells::Strings(mut factor) if options.is_current() => {
            factor.rename(|level| Some(cell::trimmed(level).into()));
            let had_codes = factor.levels.iter().any(|level| is_coded(level));
            factor.retain(|level| !level.is_empty() && !is_coded(level));
            // Whole numbers are taken to be codes that were made text on purpose.
            let is_telling = |x: &String| cell::is_missing_number(x) || x.contains(['.', ',']);
            let levels = &factor.levels;
            if is_free
                && !levels.iter().any(|level| cell::is_word(level))
                && (had_codes || cell::are_measurements(levels) && levels.iter().any(is_telling))
            {
                return numbers(&factor, options.decimal, role).map(Values::Numeric);
            }
            check_words(&factor, false, role, options)?;
            factor
        }
        Cells::Strings(factor) | Cells::Categories(factor) => factor,
        Cells::Unread => return fail(None, "holds neither numbers nor labels; convert it"),
    };
    if factor.levels.is_empty() {
        return Ok(Values::Numeric(factor.valued(&[])));
    }
    let is_logical = factor.levels.iter().all(|x| label::truth(x).is_some());
    factor.rename(|level| match (options.is_current(), is_logical) {
        _ if is_coded(level) => None,
        _ if level.contains('\r') => Some(level.replace("\r\n", "\n").replace('\r', "\n").into()),
        (false, _) => Some(level.into()),
        (true, true) => Some(label::canonical(level)),
        (true, false) => Some(label::composed(level)),
    });
    Ok(Values::Categorical(factor))
}

/// The levels as numbers, with the column's own decimal mark if it shows one.
fn numbers(factor: &Factor, mark: Option<DecimalMark>, role: &Role) -> Result<Vec<f64>, Fault> {
    let mut evidence = Evidence::default();
    factor.levels.iter().for_each(|level| evidence.add(level));
    let mark = evidence.first.or(mark);
    let unclear = |level| fault(factor, level, role, &number::unclear(mark));
    let value = |(level, text): (usize, &String)| match cell::is_missing_number(text) {
        true => Ok(f64::NAN),
        false => number::parse(text, mark).ok_or_else(|| unclear(level)),
    };
    let values: Result<Vec<f64>, _> = factor.levels.iter().enumerate().map(value).collect();
    Ok(factor.valued(&values?))
}

/// Whether `numbers` round no level of `factor`, and keep apart such levels as 1.1 and 1.10.
fn keeps_labels(factor: &Factor, numbers: &[f64]) -> bool {
    let mut codes = FxHashMap::default();
    numbers.iter().zip(&factor.codes).all(|(&x, code)| {
        let is_own = *codes.entry((x + 0.0).to_bits()).or_insert(code) == code;
        x.is_nan() || is_own && !number::is_long_code(x)
    })
}

/// Refuses words among numbers, so that a typo or a row of units cannot make a factor.
fn check_words(x: &Factor, is_file: bool, role: &Role, options: &ReadOptions) -> Result<(), Fault> {
    let is_declared = role.kind != Kind::Any || options.max_categories >= Some(x.levels.len());
    let first = x.levels.iter().position(|level| cell::is_word(level));
    let Some(first) = first.filter(|_| !is_declared) else {
        return Ok(());
    };
    let counted = x.levels.iter().zip(x.counts());
    let counted = counted.filter(|(level, _)| !cell::is_missing_number(level));
    let (numbers, words): (Vec<_>, Vec<_>) = counted.partition(|x| number::is_number(x.0));
    let [in_numbers, in_words] = [&numbers, &words].map(|x| x.iter().map(|x| x.1).sum::<usize>());
    let fractions = numbers.iter().filter(|x| x.0.contains(['.', ','])).count();
    // However many cells say that nothing was detected, the few others are measurements.
    let are_limits = |signs: &[char]| words.iter().all(|word| word.0.starts_with(signs));
    let outnumber = numbers.len() > words.len();
    let is_assay = options.is_current()
        && (outnumber && (fractions >= 3 || are_limits(&['<', '≤']))
            || numbers.len() > 3 * words.len()
            || fractions > 0 && are_limits(&LIMITS));
    if !(is_file && in_numbers >= in_words || is_assay || cell::are_measurements(&x.levels)) {
        return Ok(());
    }
    let word = &x.levels[first];
    let or = "or name the column in --categorical or --exclude";
    let is_plain = |c: char| c.is_alphabetic() || " ./-_".contains(c);
    let advice = if word.ends_with('∞') || word.parse().is_ok_and(f64::is_infinite) {
        "is infinite; correct it, or write NA".to_owned()
    } else if word.starts_with(LIMITS) {
        format!("is a limit of detection, not a number; put a number in its place, {or}")
    } else if word.len() <= 20 && word.chars().all(is_plain) {
        let quotes = if word.contains(' ') { "\"" } else { "" };
        let code = [quotes, word, quotes].concat();
        format!("is not a number; correct it, make it missing with --missing {code}, {or}")
    } else {
        format!("is not a plain number; correct it, write NA, {or}")
    };
    Err(fault(x, first, role, &advice))
}

fn fault(factor: &Factor, level: usize, role: &Role, problem: &str) -> Fault {
    let row = factor.codes.iter().position(|&code| code as usize == level);
    let (cell, name) = (quote(&factor.levels[level]), quote(&role.name));
    let problem = format!("{cell} in the numeric column {name} {problem}");
    Fault(row, problem)
}
