//! Reading files and streams: bytes, then text, then rows of cells, then columns.

mod blocks;
mod bytes;
mod columns;
mod covariance;
mod header;
mod records;
mod rows;
mod workbook;

use std::io::Read;
use std::path::Path;

use crate::remarks::Remarks;
use crate::{Error, Loaded, ReadOptions, limits};
use covariance::Matrix;
use header::Header;
use rows::Body;

const ZIP: &[u8] = b"PK\x03\x04";

/// Reads a table or a covariance matrix from the file at `path`, or from standard input for `-`.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded, Error> {
    read_bytes(
        &bytes::of_path(path.as_ref(), limits::TABLE_BYTES)?,
        options,
    )
}

/// Reads a table or a covariance matrix from a stream.
pub fn read_from(stream: impl Read, options: &ReadOptions) -> Result<Loaded, Error> {
    read_bytes(&bytes::of_stream(stream, 0, limits::TABLE_BYTES)?, options)
}

/// Reads a knowledge or graph file, unpacked and decoded like a table.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    let bytes = bytes::of_path(path.as_ref(), limits::TEXT_BYTES)?;
    let text = bytes::decode(&bytes, None, &mut Remarks::default()).map_err(|error| {
        let fault = match error {
            Error::Line { line, .. } => format!("mixes encodings, on line {line}"),
            _ => "is not text".to_owned(),
        };
        Error::Data(format!(
            "`{}` {fault}; save it as plain text in UTF-8",
            path.as_ref().display()
        ))
    })?;
    Ok(crate::label::composed(&text).into_owned())
}

fn read_bytes(bytes: &[u8], options: &ReadOptions) -> Result<Loaded, Error> {
    let mut remarks = Remarks::default();
    let (text, separator) = if bytes.starts_with(ZIP) {
        let text = workbook::text(bytes, options.sheet.as_deref(), &mut remarks)?;
        (text.into(), Some(workbook::SEPARATOR))
    } else if options.sheet.is_some() {
        return Err(Error::Data(
            "the input is not a workbook, so it has no sheets; drop --sheet".into(),
        ));
    } else {
        (
            bytes::decode(bytes, options.encoding.as_deref(), &mut remarks)?,
            None,
        )
    };
    let text = text.trim_end_matches(['\n', '\r', ' ', '\x1a']);

    if let Some(matrix) = Matrix::find(text)? {
        return matrix.read(options, remarks);
    }
    if ["/knowledge", "addtemporal", "Graph Nodes:"]
        .iter()
        .any(|start| text.trim_start().starts_with(start))
    {
        return Err(Error::Data(
            "the input is a knowledge or graph file; give the table of data here".into(),
        ));
    }
    let separator = separator.unwrap_or_else(|| header::separator_of(text));
    let text = separator.tidy(text);
    let header = Header::find(&text, separator, !options.transpose)?;
    remarks.notes.extend(header.note());
    let body = Body::new(header, options, &mut remarks);
    match options.transpose {
        true => columns::read_transposed(&body, remarks),
        false => columns::read(&body, remarks),
    }
}
