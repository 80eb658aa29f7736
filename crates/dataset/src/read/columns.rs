//! Gathering a table's rows into columns.

use rayon::prelude::*;

use super::blocks::{Block, Mode};
use super::rows::Body;
use crate::factor::Coder;
use crate::remarks::Remarks;
use crate::roles::{self, Kind, Role};
use crate::screen::screen;
use crate::wording::list;
use crate::{Cells, Error, Loaded, cell, limits};

/// The columns that one thread takes from a batch at a time. They share cache lines there.
const RUN: usize = 8;
/// The memory that one distinct label may take, from reading it to sorting it.
const LABEL_BYTES: usize = 160;

/// Reads a table that has a column for each variable.
pub(super) fn read(body: &Body, mut remarks: Remarks) -> Result<Loaded, Error> {
    let (options, start) = (body.options, body.header.end);
    let roles = roles::assign(&body.names, options)?;
    // Most columns of words show it in their first row. The others need a second pass.
    let (mut first, modes) = (Block::default(), vec![Mode::Numbers; roles.len()]);
    body.block(&modes, start..body.text.len().min(start + 1), &mut first)?;
    let mode = |(column, role): (usize, &Role)| match first.numbers.get(column) {
        _ if !role.is_read() => Mode::Skip,
        x if role.kind != Kind::Any || x == Some(&f64::INFINITY) => Mode::Text,
        _ => Mode::Numbers,
    };
    let modes: Vec<Mode> = roles.iter().enumerate().map(mode).collect();
    let (mut columns, note, has_words) = gather(body, &modes)?;
    remarks.notes.extend(note);
    let again = |cells: &Cells| match cells {
        Cells::Numbers(numbers) if has_words && numbers.contains(&f64::INFINITY) => Mode::Text,
        _ => Mode::Skip,
    };
    let modes: Vec<Mode> = columns.par_iter().map(again).collect();
    if modes.contains(&Mode::Text) {
        let both = columns.iter_mut().zip(gather(body, &modes)?.0);
        both.filter(|(_, text)| *text != Cells::Unread)
            .for_each(|(cells, text)| *cells = text);
    }
    screen(roles, columns, options, remarks, |row, problem| {
        let records = body.records(start);
        let mut rows =
            records.filter(|x| options.keep_empty_rows || body.is_row(x).unwrap_or(true));
        Error::at(rows.nth(row).map_or(0, |row| row.line()), problem)
    })
}

/// The cells of each column, a note on the lines that are not rows, and whether words were met.
fn gather(body: &Body, modes: &[Mode]) -> Result<(Vec<Cells>, Option<String>, bool), Error> {
    let in_mode = |mode| modes.iter().filter(|&&other| other == mode).count();
    let (numeric, textual) = (in_mode(Mode::Numbers), in_mode(Mode::Text));
    let (text, kept) = (body.text.as_bytes(), (numeric + textual).max(1));
    let (mut numbers, mut batch) = (vec![Vec::new(); numeric], Vec::new());
    let mut coders = Vec::from_iter((0..textual).map(|_| Coder::default()));

    let (mut at, mut rows, mut skipped, mut first) = (body.header.end, 0, 0, None);
    let mut has_words = false;
    while at < text.len() {
        body.batch(modes, at, &mut batch)?;
        for block in &batch {
            (at, rows, skipped) = (block.end, rows + block.rows, skipped + block.skipped.len());
            has_words |= block.has_words;
            first = first.or(block.skipped.first().copied());
        }
        limits::check(rows, limits::ROWS, "rows")?;
        limits::check(rows * kept, limits::CELLS, "cells")?;
        if numbers.first().is_some_and(|cells| cells.capacity() < rows) {
            // The rows to come are judged by those so far, since doubling would waste memory.
            let likely = rows + (text.len() - at) * rows / at * 11 / 10;
            let more = likely.min(limits::CELLS as usize / kept) - numbers[0].len();
            limits::check_memory(8 * more * kept, "the table")?;
            numbers.iter_mut().for_each(|x| x.reserve_exact(more));
        }
        let runs = numbers.par_chunks_mut(RUN).enumerate();
        runs.for_each(|(run, columns)| {
            for block in &batch {
                for (column, cells) in (run * RUN..).zip(&mut *columns) {
                    cells.extend(block.numbers.chunks_exact(numeric).map(|row| row[column]));
                }
            }
        });
        let runs = coders.par_chunks_mut(RUN).enumerate();
        runs.for_each(|(run, coders)| {
            for block in &batch {
                for first in (0..block.rows).map(|row| row * textual + run * RUN) {
                    for (field, coder) in (first..).zip(&mut *coders) {
                        coder.push(block.text.get(field));
                    }
                }
            }
        });
        let labels: usize = coders.iter().map(Coder::levels).sum();
        limits::check_memory(labels * LABEL_BYTES + 4 * rows * textual, "the labels")?;
    }
    if rows == 0 {
        let problem = "there are no rows below this header; give a file with data";
        return Err(Error::at(body.header.line(), problem));
    }
    let (mut numbers, mut coders) = (numbers.into_iter(), coders.into_iter());
    let cells = |mode: &Mode| match mode {
        Mode::Skip => Cells::Unread,
        Mode::Numbers => Cells::Numbers(numbers.next().unwrap_or_default()),
        Mode::Text => Cells::Text(coders.next().unwrap_or_default().finish(), body.mark),
    };
    let note = body.note_on(skipped, first);
    Ok((modes.iter().map(cells).collect(), note, has_words))
}

/// Reads a table that has a row for each variable. The header is one more of them, which is left
/// out if it only names the samples.
pub(super) fn read_transposed(body: &Body, mut remarks: Remarks) -> Result<Loaded, Error> {
    limits::check_memory(8 * body.text.len(), "the transposed table")?;
    let (header, mut rows, mut skipped) = (&body.names, Vec::new(), Vec::new());
    for record in body.records(body.header.end) {
        match body.is_row(&record)? {
            true => rows.push(record.fields),
            false => skipped.push(record.start),
        }
        limits::check(rows.len(), limits::COLUMNS, "variables")?;
    }
    let note = body.note_on(skipped.len(), skipped.first().copied());
    remarks.notes.extend(note);

    // The variables' names may have empty columns before them, and descriptions after them.
    let has =
        |j: usize, fits: fn(&str) -> bool| rows.iter().any(|row| fits(cell::trimmed(&row[j])));
    let named = (0..header.len()).find(|&j| has(j, |x| !x.is_empty()));
    let named = named.unwrap_or(0);
    let start = (named + 1..header.len()).find(|&j| has(j, |x| !x.is_empty() && !cell::is_word(x)));
    let samples = start.unwrap_or(named + 1)..header.len();
    if samples.start > named + 1 {
        let names = list(&header[named + 1..samples.start]);
        let note = format!("left out {names} (text about the variables)");
        remarks.notes.push(note);
    }
    rows.insert(0, header.iter().collect());
    let name = |row: &csv::StringRecord| cell::unguarded(cell::trimmed(&row[named])).to_owned();
    let roles = roles::assign(&Vec::from_iter(rows.iter().map(name)), body.options)?;
    let cells = |(row, role): (csv::StringRecord, &Role)| {
        let fields = samples.clone().map(|column| cell::trimmed(&row[column]));
        let numbers: Option<_> = fields.clone().map(|field| body.number(field)).collect();
        let text = || Cells::Text(Coder::from_iter(fields.map(Some)).finish(), body.mark);
        let numbers = numbers.filter(|_| role.kind == Kind::Any);
        numbers.map_or_else(text, Cells::Numbers)
    };
    let columns = rows.into_par_iter().zip(&roles).map(cells).collect();
    screen(roles, columns, body.options, remarks, |row, problem| {
        let column = samples.start + row + 1;
        Error::Data(format!("column {column} of the file: {problem}"))
    })
}
