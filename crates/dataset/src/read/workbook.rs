//! A sheet of an .xlsx workbook as tab-separated text, so that one reader judges both.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::header::{self, Holds};
use super::records::is_marked;
use crate::limits::{self, WORKBOOK_BYTES};
use crate::remarks::Remarks;
use crate::wording::quote;
use crate::{DecimalMark, Error, names};

/// The text of each cell, by its row and column.
type Sheet = BTreeMap<(u32, u32), String>;

/// The sheet that is named or numbered, or else the first with any cells. Line i is its row i.
pub(super) fn text(file: &[u8], asked: Option<&str>, say: &mut Remarks) -> Result<String, Error> {
    check_unpacked_size(file)?;
    let mut workbook = Xlsx::new(Cursor::new(file)).map_err(unreadable)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(asked) = asked {
        let by_name = names::find("sheet", asked, sheets.iter().map(|sheet| &*sheet.name));
        let by_number = (0..sheets.len()).find(|i| asked == (i + 1).to_string());
        let position = by_name.or_else(|unknown| by_number.ok_or(unknown))?;
        return sheet_text(&mut workbook, &sheets[position].name);
    }
    for sheet in sheets.iter().filter(|x| x.visible == SheetVisible::Visible) {
        let text = sheet_text(&mut workbook, &sheet.name)?;
        if !text.is_empty() {
            let (name, all) = (quote(&sheet.name), sheets.len());
            let note = format!("read the sheet {name}, one of {all}; choose another with --sheet");
            say.notes.extend((all > 1).then_some(note));
            return Ok(text);
        }
    }
    Ok(String::new())
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    let problem = format!("the input is not a readable .xlsx workbook ({error})");
    Error::Data(problem + "; unpack it, or save it as .xlsx or CSV")
}

fn check_size(bytes: usize) -> Result<(), Error> {
    limits::check(bytes, WORKBOOK_BYTES, "bytes of workbook")
}

/// Unpacks everything to nowhere first, since the sizes that an archive states may be false.
fn check_unpacked_size(file: &[u8]) -> Result<(), Error> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).map_err(unreadable)?;
    let mut total = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        check_size(part.size() as usize)?;
        total += io::copy(&mut part.take(WORKBOOK_BYTES + 1 - total), &mut io::sink())?;
        check_size(total as usize)?;
    }
    limits::check_memory(3 * total as usize, "the workbook")
}

fn sheet_text(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<String, Error> {
    let merged = workbook.merge_cells_by_sheet_name(name);
    let mut merged = merged.map_err(unreadable)?;
    let mut reader = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let (mut cells, mut bytes) = (Sheet::new(), 0);
    // One shared string or merged cell can fill any number of places.
    let mut put = |cells: &mut Sheet, place, text: String| {
        bytes += text.len();
        cells.extend((!text.is_empty()).then_some((place, text)));
        check_size(bytes)
    };
    while let Some(cell) = reader.next_cell().map_err(unreadable)? {
        put(&mut cells, cell.get_position(), spelt(cell.get_value()))?;
    }
    // An empty first column would be taken for row names.
    let left = cells.keys().map(|place| place.1).min().unwrap_or(0);
    let right = cells.keys().map(|place| place.1).max().unwrap_or(0);
    let bottom = cells.keys().next_back().map_or(0, |place| place.0);
    let area = (bottom as usize + 1).saturating_mul(right as usize + 1);
    limits::check(area, limits::CELLS, "cells")?;

    let text = lines(&cells, left, right);
    let found = (!merged.is_empty()).then(|| header::find(&text, b'\t', Holds::Anything));
    let Some(Ok(header)) = found else {
        return Ok(text);
    };
    // Titles stay as they are, and so do names that stand over several columns or rows.
    let header = header.record.line() as u32 - 1;
    merged.retain(|x| x.end.0 >= header && x.start.0 != header && cells.contains_key(&x.start));
    for calamine::Dimensions { start, end } in merged {
        let value = cells[&start].clone();
        if start.1 <= left && end.1 >= right && left < right {
            // A cell across the whole table is a heading or a footnote.
            cells.insert(start, format!("# {value}"));
            continue;
        }
        for row in start.0..=end.0.min(bottom) {
            (start.1..=end.1.min(right))
                .try_for_each(|j| put(&mut cells, (row, j), value.clone()))?;
        }
    }
    Ok(lines(&cells, left, right))
}

fn lines(cells: &Sheet, left: u32, right: u32) -> String {
    let (cells, mut lines) = (Vec::from_iter(cells), Vec::new());
    for row in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
        let mut line = vec![""; (right - left + 1) as usize];
        for (place, cell) in row {
            line[(place.1 - left) as usize] = cell;
        }
        lines.resize(row[0].0.0 as usize, String::new());
        lines.push(match row {
            // Out of its quotes, a lone cell can be seen to be a comment.
            [(_, lone)] if is_marked(lone.trim_start_matches('"')) => lone.replace('"', ""),
            _ => line.join("\t"),
        });
    }
    lines.join("\n")
}

fn spelt(value: &DataRef) -> String {
    let quoted = |x: &str| format!("\"{}\"", x.replace('"', "\"\"")).replace(char::is_control, " ");
    let number = |x: f64| match x.to_string() {
        // With a fourth decimal, the point cannot be taken for a thousands separator.
        text if text.contains('.') && DecimalMark::shown_by(&text).is_none() => text + "0",
        text => text,
    };
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(x) => x.to_string(),
        DataRef::Float(x) => number(*x),
        DataRef::SharedString(text) => quoted(text),
        DataRef::String(x) | DataRef::DateTimeIso(x) | DataRef::DurationIso(x) => quoted(x),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        // A duration is in days. It becomes seconds, to the millisecond that a workbook holds.
        DataRef::DateTime(x) if x.is_duration() => number((x.as_f64() * 864e5).round() / 1e3),
        DataRef::DateTime(date) => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, h, m, s, _) => {
                format!("{year}-{month:02}-{day:02} {h:02}:{m:02}:{s:02}")
            }
        },
        DataRef::Error(_) => "NA".into(),
    }
}
