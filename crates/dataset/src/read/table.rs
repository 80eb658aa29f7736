//! Reading delimited text into a table, a few blocks at a time.

use std::mem::take;

use rayon::prelude::*;

use super::decimal::Evidence;
use super::header::{Header, SAMPLE_ROWS};
use super::labels::Labels;
use super::records::{Records, Separator};
use super::rows::{Mode, Rows, Shape};
use super::source::{Block, Blocks};
use crate::options::{Keep, Kind, Role};
use crate::screen::{LeftOut, Remarks, screen};
use crate::wording::count;
use crate::{Column, DecimalMark, Error, Loaded, ReadOptions, Values, limits, names};

/// The blocks that are parsed together. It is fixed, so nothing depends on the number of threads.
const BATCH: usize = 8;
/// The name by which a first column without one can be asked for.
const ROW_NAMES: &str = "row_names";

/// Reads the rows under `header`, from the rest of `head` and then from `blocks`.
pub(super) fn read(
    header: Header,
    head: &str,
    mut blocks: Blocks,
    options: &ReadOptions,
    mut remarks: Remarks,
) -> Result<Loaded, Error> {
    if header.titles > 0 {
        let titles = count(header.titles, "line");
        remarks.notes.push(format!(
            "skipped {titles} above the header on line {}",
            header.line
        ));
    }
    let above = head.split_inclusive('\n').take(header.next_line - 1);
    let body = &head[above.map(str::len).sum()..];
    let mark = options
        .decimal
        .or_else(|| decimal_mark(body, header.separator, &mut remarks));

    let mut table = Growing::new(&header, mark, options)?;
    table.append(table.shape().parse(body, header.next_line)?)?;
    loop {
        let batch = std::iter::from_fn(|| blocks.next().transpose()).take(BATCH);
        let batch: Vec<Block> = batch.collect::<Result<_, _>>()?;
        if batch.is_empty() {
            break;
        }
        let shape = table.shape();
        let parse = |block: Block| shape.parse(&block.text, block.first_line);
        for rows in batch.into_par_iter().map(parse).collect::<Vec<_>>() {
            table.append(rows?)?;
        }
    }
    if table.rows == table.blank_end {
        return Err(Error::at(
            header.line,
            "there are no rows below this header; give a file with data",
        ));
    }
    let columns = table.finish(&mut remarks)?;
    screen(columns, options, remarks)
}

/// The decimal mark that the first rows show, where they could hold a decimal comma.
fn decimal_mark(body: &str, separator: Separator, remarks: &mut Remarks) -> Option<DecimalMark> {
    let suggests_commas = separator == Separator::Byte(b';');
    let telltale = if separator == Separator::Byte(b',') {
        b'"'
    } else {
        b','
    };
    if !suggests_commas && memchr::memchr(telltale, body.as_bytes()).is_none() {
        return None;
    }
    let body = separator.tidy(body);
    let mut records = Records::new(&body, 0, separator);
    let mut evidence = Evidence::default();
    while let Some(record) = records.next() {
        record.cells().for_each(|cell| evidence.add(cell));
        if record.line > SAMPLE_ROWS && (evidence.mark().is_some() || evidence.is_mixed()) {
            break;
        }
    }
    if suggests_commas && evidence.ambiguous && evidence.mark().is_none() {
        remarks.warnings.push(
            "a point before three digits was read as decimal; if it separates thousands, use --decimal comma".into(),
        );
    }
    evidence.mark()
}

/// The cells of a column so far.
enum Cells {
    Skipped(LeftOut),
    Numbers(Vec<f64>),
    Labels(Labels),
}

/// The table so far.
struct Growing {
    columns: Vec<(String, Role, Cells)>,
    rows: usize,
    /// How many of the last rows are blank lines.
    blank_end: usize,
    keep_empty_rows: bool,
    separator: Separator,
    mark: Option<DecimalMark>,
    header_line: usize,
}

impl Growing {
    fn new(
        header: &Header,
        mark: Option<DecimalMark>,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let mut names: Vec<&str> = header.names.iter().map(String::as_str).collect();
        let row_names = names
            .iter()
            .take_while(|name| name.is_empty())
            .count()
            .checked_sub(1);
        if let Some(column) = row_names.filter(|_| !names.contains(&ROW_NAMES)) {
            names[column] = ROW_NAMES;
        }
        let named: Vec<&str> = names
            .iter()
            .copied()
            .filter(|name| !name.is_empty())
            .collect();
        names::check_distinct(named.iter().copied())?;
        let mut roles = options.roles(&named)?.into_iter();
        let unnamed = Role {
            keep: Keep::IfData,
            kind: Kind::Any,
        };
        let column = |(column, name): (usize, &str)| {
            let role = if name.is_empty() { None } else { roles.next() }.unwrap_or(unnamed);
            let cells = match role.keep {
                Keep::No => Cells::Skipped(LeftOut::OnRequest),
                Keep::IfData if row_names == Some(column) => Cells::Skipped(LeftOut::RowNames),
                _ if role.kind != Kind::Any => Cells::Labels(Labels::default()),
                _ => Cells::Numbers(Vec::new()),
            };
            (name.to_owned(), role, cells)
        };
        let columns = names.into_iter().enumerate().map(column).collect();
        Ok(Self {
            columns,
            rows: 0,
            blank_end: 0,
            keep_empty_rows: options.keep_empty_rows,
            separator: header.separator,
            mark,
            header_line: header.line,
        })
    }

    fn shape(&self) -> Shape {
        let mode = |(_, _, cells): &(_, _, Cells)| match cells {
            Cells::Skipped(_) => Mode::Skip,
            Cells::Numbers(_) => Mode::Numbers,
            Cells::Labels(_) => Mode::Labels,
        };
        Shape {
            separator: self.separator,
            mark: self.mark,
            keep_empty_rows: self.keep_empty_rows,
            modes: self.columns.iter().map(mode).collect(),
        }
    }

    fn append(&mut self, block: Rows) -> Result<(), Error> {
        let width = self.columns.len();
        let added = block.numbers.len() / width;
        self.rows += added;
        self.blank_end = block.blank_end
            + if block.blank_end == added {
                self.blank_end
            } else {
                0
            };
        let kept = self
            .columns
            .iter()
            .filter(|column| !matches!(column.2, Cells::Skipped(_)));
        limits::check(self.rows, limits::ROWS, "rows")?;
        limits::check(self.rows * kept.count(), limits::CELLS, "cells")?;

        let mut labelled = block.labels.into_iter().peekable();
        let mut label_bytes = 0;
        for (column, (_, _, cells)) in self.columns.iter_mut().enumerate() {
            let numbers = block.numbers.chunks_exact(width).map(|row| row[column]);
            let later = labelled.next_if(|labels| labels.0 == column);
            if let (Cells::Numbers(earlier), Some(_)) = (&*cells, &later) {
                let mut labels = Labels::default();
                labels.push_numbers(earlier.iter().copied(), self.mark, self.header_line + 1);
                *cells = Cells::Labels(labels);
            }
            match cells {
                Cells::Skipped(_) => {}
                Cells::Numbers(earlier) => {
                    // Doubling would leave up to half of a large table's memory unused.
                    if earlier.capacity() < self.rows {
                        earlier.reserve_exact(added.max(earlier.len() / 8));
                    }
                    earlier.extend(numbers);
                }
                Cells::Labels(labels) => {
                    match later {
                        Some((_, later)) => labels.append(later),
                        None => labels.push_numbers(numbers, self.mark, block.first_line),
                    }
                    label_bytes += labels.bytes();
                }
            }
        }
        limits::check(label_bytes, limits::LABEL_BYTES, "bytes of distinct labels").or_else(
            |limit| {
                // A stray word among numbers is the likelier cause, and the more useful message.
                self.finish(&mut Remarks::default())?;
                Err(limit)
            },
        )
    }

    fn finish(&mut self, remarks: &mut Remarks) -> Result<Vec<(Column, Role)>, Error> {
        let mut columns = Vec::new();
        for (position, (name, role, cells)) in (1..).zip(take(&mut self.columns)) {
            let values = match cells {
                Cells::Skipped(reason) => {
                    remarks.leave_out(name, reason);
                    continue;
                }
                Cells::Numbers(mut numbers) => {
                    numbers
                        .iter_mut()
                        .for_each(|x| *x = if x.is_nan() { f64::NAN } else { *x });
                    Values::Numeric(numbers)
                }
                Cells::Labels(labels) => labels.finish(&name, role.kind, self.mark)?,
            };
            let mut column = Column { name, values };
            column.truncate(self.rows - self.blank_end);
            if !column.name.is_empty() {
                columns.push((column, role));
            } else if !column.is_all_missing() {
                let problem = format!("column {position} has values but no name; give it one");
                return Err(Error::at(self.header_line, problem));
            }
        }
        Ok(columns)
    }
}
