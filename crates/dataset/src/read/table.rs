//! Reading delimited text into a table, a few blocks at a time.

use std::mem::take;

use numerics::simd::may_hold_nan;
use rayon::prelude::*;

use super::decimal::Evidence;
use super::header::{Header, SAMPLE_ROWS};
use super::labels::Labels;
use super::records::{Records, Separator};
use super::rows::{Mode, Rows, Shape};
use super::source::Blocks;
use crate::options::{Keep, Kind, Role};
use crate::screen::{LeftOut, Remarks, screen};
use crate::wording::count;
use crate::{Column, DecimalMark, Error, Loaded, ReadOptions, Values, limits, names};

/// The blocks that are parsed together. It is fixed, so nothing depends on the number of threads.
const BATCH: usize = 8;
/// The columns that one thread takes from a batch at a time.
const RUN: usize = 8;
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
    let mut batch = vec![table.shape().parse(body, header.next_line)?];
    while !batch.is_empty() {
        table.append(batch)?;
        batch = parse_batch(&table.shape(), &mut blocks)?;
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

/// Parses the next few blocks, each while the next is being read.
fn parse_batch(shape: &Shape, blocks: &mut Blocks) -> Result<Vec<Rows>, Error> {
    let mut parsed = [const { None }; BATCH];
    rayon::in_place_scope(|scope| {
        for slot in &mut parsed {
            let Some(block) = blocks.next()? else { break };
            scope.spawn(move |_| *slot = Some(shape.parse(&block.text, block.first_line)));
        }
        Ok::<_, Error>(())
    })?;
    parsed.into_iter().flatten().collect()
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

impl Cells {
    fn make_room(&mut self, rows: usize) {
        // Doubling would leave up to half of a large table's memory unused.
        if let Self::Numbers(numbers) = self
            && numbers.capacity() < rows
        {
            numbers.reserve_exact((rows - numbers.len()).max(numbers.len() / 3));
        }
    }

    /// Adds one `column` of `block`. The first cell of all is on `first_line`.
    fn append(
        &mut self,
        block: &Rows,
        column: usize,
        mark: Option<DecimalMark>,
        first_line: usize,
    ) {
        match (&mut *self, block.labels(column)) {
            (Self::Skipped(_), _) => {}
            (Self::Numbers(earlier), None) => earlier.extend(block.numbers(column)),
            (Self::Numbers(earlier), Some(later)) => {
                let mut labels = Labels::default();
                labels.push_numbers(earlier.iter().copied(), mark, first_line);
                labels.append(later);
                *self = Self::Labels(labels);
            }
            (Self::Labels(labels), None) => {
                labels.push_numbers(block.numbers(column), mark, block.first_line);
            }
            (Self::Labels(labels), Some(later)) => labels.append(later),
        }
    }

    fn label_bytes(&self) -> usize {
        match self {
            Self::Labels(labels) => labels.bytes(),
            _ => 0,
        }
    }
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

    fn append(&mut self, batch: Vec<Rows>) -> Result<(), Error> {
        for block in &batch {
            self.rows += block.count();
            if block.blank_end < block.count() {
                self.blank_end = 0;
            }
            self.blank_end += block.blank_end;
        }
        let kept = self
            .columns
            .iter()
            .filter(|column| !matches!(column.2, Cells::Skipped(_)));
        limits::check(self.rows, limits::ROWS, "rows")?;
        limits::check(self.rows * kept.count(), limits::CELLS, "cells")?;

        // Neighbouring columns share cache lines in a block, so they go to one thread together.
        let runs = self.columns.par_chunks_mut(RUN).enumerate();
        runs.for_each(|(run, columns)| {
            for block in &batch {
                for (column, (_, _, cells)) in (run * RUN..).zip(&mut *columns) {
                    cells.make_room(self.rows);
                    cells.append(block, column, self.mark, self.header_line + 1);
                }
            }
        });
        let label_bytes = self
            .columns
            .iter()
            .map(|column| column.2.label_bytes())
            .sum();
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
                    if may_hold_nan(&numbers) {
                        let gaps = numbers.iter_mut().filter(|x| x.is_nan());
                        gaps.for_each(|x| *x = f64::NAN);
                    }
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
