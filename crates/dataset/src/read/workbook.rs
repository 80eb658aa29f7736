//! A sheet of an .xlsx workbook as tab-separated text, so that one reader judges both.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::ops::RangeInclusive;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::header::Header;
use super::records::{Separator, is_marked};
use crate::remarks::Remarks;
use crate::wording::quote;
use crate::{DecimalMark, Error, limits, names, number};

pub(super) const SEPARATOR: Separator = Separator::Byte(b'\t');

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

const BYTES: &str = "bytes of workbook";

/// The sheet that is named or numbered, or else the first with any cells. Line i is the sheet's
/// row i.
pub(super) fn text(
    bytes: &[u8],
    sheet: Option<&str>,
    remarks: &mut Remarks,
) -> Result<String, Error> {
    limits::check(bytes.len(), limits::WORKBOOK_BYTES, BYTES)?;
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;

    let worksheets = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let sheets: Vec<_> = worksheets.cloned().collect();
    if let Some(asked) = sheet {
        let by_name = names::find(
            "sheet",
            asked,
            sheets.iter().map(|sheet| sheet.name.as_str()),
        );
        let by_number = asked
            .parse()
            .ok()
            .filter(|number| (1..=sheets.len()).contains(number));
        let position =
            by_name.or_else(|unknown| by_number.map(|number| number - 1).ok_or(unknown))?;
        return sheet_text(&mut workbook, &sheets[position].name);
    }
    for sheet in sheets
        .iter()
        .filter(|sheet| sheet.visible == SheetVisible::Visible)
    {
        let text = sheet_text(&mut workbook, &sheet.name)?;
        if !text.is_empty() {
            if sheets.len() > 1 {
                let name = quote(&sheet.name);
                remarks.notes.push(format!(
                    "read the sheet {name}, one of {}; choose another with --sheet",
                    sheets.len()
                ));
            }
            return Ok(text);
        }
    }
    Ok(String::new())
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::Data(format!(
        "the input is not a readable .xlsx workbook ({error}); save it as .xlsx or CSV"
    ))
}

/// Unpacks everything to nowhere first, since the sizes that an archive states may be false.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), Error> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut total = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        limits::check(part.size() as usize, limits::WORKBOOK_BYTES, BYTES)?;
        total += io::copy(
            &mut part.take(limits::WORKBOOK_BYTES + 1 - total),
            &mut io::sink(),
        )?;
        limits::check(total as usize, limits::WORKBOOK_BYTES, BYTES)?;
    }
    limits::check_memory(3 * total as usize, "the workbook")
}

/// The text of a cell, by its row and column.
type Sheet = BTreeMap<(u32, u32), String>;

fn sheet_text(workbook: &mut Workbook, name: &str) -> Result<String, Error> {
    let merged = workbook
        .merge_cells_by_sheet_name(name)
        .map_err(unreadable)?;
    let mut reader = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let mut cells = Sheet::new();
    // One shared string or merged cell can fill any number of places.
    let mut bytes = 0;
    let mut put = |cells: &mut Sheet, place, text: String| {
        bytes += text.len();
        cells.insert(place, text);
        limits::check(bytes, limits::WORKBOOK_BYTES, BYTES)
    };
    while let Some(cell) = reader.next_cell().map_err(unreadable)? {
        if let Some(text) = Some(spelt(cell.get_value())).filter(|text| !text.is_empty()) {
            put(&mut cells, cell.get_position(), text)?;
        }
    }
    // An empty first column would be taken for row names.
    let columns = cells.keys().map(|place| place.1);
    let (left, right) = (
        columns.clone().min().unwrap_or(0),
        columns.max().unwrap_or(0),
    );
    let bottom = cells.last_key_value().map_or(0, |(place, _)| place.0);
    limits::check(
        (bottom as usize + 1).saturating_mul(right as usize + 1),
        limits::CELLS,
        "cells",
    )?;

    let text = lines(&cells, left..=right);
    let header = Header::find(&text, SEPARATOR, false)
        .ok()
        .filter(|_| !merged.is_empty());
    let Some(header) = header.map(|header| header.record.line() as u32 - 1) else {
        return Ok(text);
    };
    // Titles stay as they are, and so do names that stand over several columns or rows.
    for range in merged
        .iter()
        .filter(|range| range.end.0 >= header && range.start.0 != header)
    {
        let Some(value) = cells.get(&range.start).cloned() else {
            continue;
        };
        if range.start.1 <= left && range.end.1 >= right && left < right {
            // A cell across the whole table is a heading or a footnote.
            cells.insert(
                range.start,
                format!("\"# {}", value.trim_start_matches('"')),
            );
            continue;
        }
        for row in range.start.0..=range.end.0.min(bottom) {
            for column in range.start.1..=range.end.1.min(right) {
                put(&mut cells, (row, column), value.clone())?;
            }
        }
    }
    Ok(lines(&cells, left..=right))
}

fn lines(cells: &Sheet, columns: RangeInclusive<u32>) -> String {
    let mut text = String::new();
    for row in cells
        .last_key_value()
        .into_iter()
        .flat_map(|(last, _)| 0..=last.0)
    {
        let filled: Vec<_> = cells.range((row, 0)..=(row, u32::MAX)).collect();
        let mut line = vec![
            "";
            if filled.is_empty() {
                0
            } else {
                columns.clone().count()
            }
        ];
        for (place, cell) in &filled {
            line[(place.1 - columns.start()) as usize] = cell;
        }
        match filled[..] {
            // Out of its quotes, a lone cell can be seen to be a comment.
            [(_, lone)] if is_marked(lone.trim_start_matches('"')) => {
                text.push_str(&lone.replace('"', ""))
            }
            _ => text.push_str(&line.join("\t")),
        }
        text.push('\n');
    }
    text
}

fn spelt(value: &DataRef) -> String {
    let quoted = |text: &str| {
        format!(
            "\"{}\"",
            text.replace(char::is_control, " ").replace('"', "\"\"")
        )
    };
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => {
            // With a fourth decimal, the point cannot be taken for a thousands separator.
            let text = number.to_string();
            let is_ambiguous = text.contains('.')
                && number::is_number(&text)
                && DecimalMark::shown_by(&text).is_none();
            if is_ambiguous { text + "0" } else { text }
        }
        DataRef::SharedString(text) => quoted(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            quoted(text)
        }
        DataRef::Bool(true) => "TRUE".into(),
        DataRef::Bool(false) => "FALSE".into(),
        // A duration is in days. It becomes seconds, to the millisecond that a workbook holds.
        DataRef::DateTime(span) if span.is_duration() => spelt(&DataRef::Float(
            (span.as_f64() * 86_400_000.0).round() / 1000.0,
        )),
        DataRef::DateTime(date) => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::Error(_) => "NA".into(),
    }
}
