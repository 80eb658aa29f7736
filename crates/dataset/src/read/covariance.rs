//! Tetrad's covariance files: an optional `/covariance` line, the sample size, the names, and the
//! lower triangle or the whole matrix, whose rows may start with their names. Knowledge may follow.

use ndarray::{Array2, Axis};

use super::dialect::{separators_in, tidy};
use super::records::{LINE_ENDS, Record, Records, holds_cells, is_padding};
use crate::number::{self, Evidence};
use crate::remarks::{LeftOut, Remarks};
use crate::roles::{self, Kind};
use crate::wording::{count, quote};
use crate::{Covariance, Data, DecimalMark, Error, Loaded, ReadOptions, cell, limits};

/// The most lines of titles that can stand above the sample size.
const MOST_TITLES: usize = 5;

/// The text of a covariance matrix.
pub(super) struct Matrix<'a> {
    text: &'a str,
    rows: usize,
    /// How many lines with cells there are up to the sample size.
    above: usize,
    separator: u8,
}

impl<'a> Matrix<'a> {
    /// Looks for a covariance matrix at the start of `text`.
    pub(super) fn find(text: &'a str) -> Result<Option<Self>, Error> {
        let lines = text.split(LINE_ENDS).filter(|line| holds_cells(line));
        let mut lines = lines.map(|line| line.trim_matches(is_padding));
        let mut is_marked = false;
        for above in 1..=MOST_TITLES + 1 {
            let line = lines.next().unwrap_or_default();
            if let (Ok(rows), Some(names)) = (line.parse(), lines.clone().next()) {
                let separator = separators_in(names).next().unwrap_or(b' ');
                if is_marked || is_matrix(lines.clone(), separator) {
                    return Ok(Some(Self {
                        text,
                        rows,
                        above,
                        separator,
                    }));
                }
            } else if is_marked {
                let problem = "`/covariance` needs the sample size on the next line, and then the names; add them";
                return Err(Error::of(problem));
            }
            is_marked = line.eq_ignore_ascii_case("/covariance");
        }
        Ok(None)
    }

    /// Reads the names and the matrix, and keeps the variables that `options` choose.
    pub(super) fn read(self, options: &ReadOptions, mut remarks: Remarks) -> Result<Loaded, Error> {
        let text = tidy(self.text, self.separator);
        let records = || {
            let records = Records::new(&text, 0, self.separator);
            records.filter(|x| holds_cells(x.text)).skip(self.above)
        };
        let mut evidence = Evidence::default();
        let shown = |record: Record| {
            entries(&record, "").for_each(|entry| evidence.add(entry));
            evidence.mark()
        };
        let mark = options
            .decimal
            .or_else(|| records().skip(1).find_map(shown));
        let mut records = records();
        let header = records.next();
        let names = header.iter().flat_map(Record::filled);
        let names: Vec<String> = names.map(|name| cell::unguarded(name).into()).collect();
        let mut matrix = matrix(&names, &mut records, mark)?;
        let is_knowledge = |x: &Record| x.cell(0).eq_ignore_ascii_case("/knowledge");
        let after = records.next();
        if let Some(record) = after.as_ref().filter(|record| !is_knowledge(record)) {
            let problem = "the covariance matrix has more rows than names; name every variable";
            return Err(Error::at(record.line(), problem));
        }

        let (mut names, mut kept, roles) =
            (Vec::new(), Vec::new(), roles::assign(&names, options)?);
        for (variable, role) in roles.into_iter().enumerate() {
            if role.kind == Kind::Categories {
                let problem =
                    "a covariance matrix has no categorical variables; drop --categorical";
                return Err(Error::of(problem));
            } else if role.is_read() {
                kept.push(variable);
                names.push(role.name);
            } else {
                remarks.leave_out(&role.name, LeftOut::OnRequest);
            }
        }
        if kept.len() < matrix.nrows() {
            matrix = matrix.select(Axis(1), &kept).select(Axis(0), &kept);
        }
        let mut covariance = Covariance::new(names, self.rows, matrix)?;
        covariance.knowledge = after.map(|x| "\n".repeat(x.line() - 1) + &text[x.start..]);
        Ok(remarks.about(Data::Covariance(covariance)))
    }
}

/// Whether `lines` are names and then a triangle or a square of numbers, and not a table's rows.
fn is_matrix<'a>(lines: impl Iterator<Item = &'a str>, separator: u8) -> bool {
    let mut lines = lines.take_while(|line| !line.starts_with('/'));
    let [names, mut first] = [lines.next(), lines.next()].map(|line| {
        let text = tidy(line.unwrap_or_default(), separator);
        let record = Records::new(&text, 0, separator).next();
        Vec::from_iter(record.iter().flat_map(Record::filled).map(str::to_owned))
    });
    first.retain(|cell| Some(cell) != names.first());
    let p = names.len();
    (p > 1 && names.iter().any(|name| cell::is_word(name)))
        && first.iter().all(|cell| number::is_number(cell))
        && (first.len() == 1 || first.len() == p && lines.take(p).count() == p - 1)
}

/// The numbers of the row that may start with `name`.
fn entries<'a>(record: &'a Record, name: &'a str) -> impl Iterator<Item = &'a str> {
    let is_name = move |cell: &&str| *cell == name && cell::is_word(name);
    let cells = record.filled().skip_while(is_name);
    cells.flat_map(str::split_ascii_whitespace)
}

fn matrix(
    names: &[String],
    records: &mut dyn Iterator<Item = Record>,
    mark: Option<DecimalMark>,
) -> Result<Array2<f64>, Error> {
    let p = names.len();
    limits::check(p.saturating_mul(p), limits::CELLS, "cells")?;
    limits::check_memory(8 * p * p, "the covariance matrix")?;
    let (mut matrix, mut is_square) = (Array2::zeros((p, p)), false);
    for (row, name) in names.iter().enumerate() {
        let place = format!("the row of {}", quote(name));
        let Some(record) = records.next() else {
            let advice = "give a row for each name, and quote names with spaces";
            let problem = format!("the covariance matrix ends before {place}; {advice}");
            return Err(Error::Data(problem));
        };
        let fault = |problem| Error::at(record.line(), problem);
        let found = entries(&record, name).count();
        is_square |= row == 0 && found == p;
        let needed = if is_square { p } else { row + 1 };
        if found != needed {
            let found = count(found, "number");
            let rule = format!("a covariance matrix needs {needed} here");
            return Err(fault(format!("{place} has {found}; {rule}")));
        }
        for (column, entry) in entries(&record, name).enumerate() {
            let problem = || match number::is_number(entry) {
                true => number::unclear(mark),
                false => "is not a finite number; correct it".into(),
            };
            let unfit = || fault(format!("{} in {place} {}", quote(entry), problem()));
            matrix[[row, column]] = number::parse(entry, mark).ok_or_else(unfit)?;
            if !is_square {
                matrix[[column, row]] = matrix[[row, column]];
            }
        }
    }
    Ok(matrix)
}
