//! Reading files and streams: bytes, then text, then rows of cells, then columns.

mod blocks;
mod bytes;
mod columns;
mod covariance;
mod dialect;
mod encoding;
mod header;
mod records;
mod rows;
mod workbook;

use std::io::Read;
use std::path::Path;

use crate::remarks::Remarks;
use crate::{Error, Loaded, ReadOptions, limits};
use covariance::Matrix;
use header::Holds;
use rows::Body;

/// Reads a table or a covariance matrix from the file at `path`, or from standard input for `-`.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded, Error> {
    let bytes = bytes::of_path(path.as_ref(), limits::TABLE_BYTES)?;
    read_bytes(&bytes, options)
}

/// Reads a table or a covariance matrix from a stream.
pub fn read_from(stream: impl Read, options: &ReadOptions) -> Result<Loaded, Error> {
    read_bytes(&bytes::of_stream(stream, 0, limits::TABLE_BYTES)?, options)
}

/// Reads a knowledge or graph file, unpacked and decoded like a table.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    let bytes = bytes::of_path(path.as_ref(), limits::TEXT_BYTES)?;
    let path = path.as_ref().display();
    let problem = format!("`{path}` is not text in one encoding; save it as UTF-8");
    let unfit = |_| Error::Data(problem);
    let text = encoding::decode(&bytes, None, &mut Remarks::default()).map_err(unfit)?;
    Ok(crate::label::composed(&text).into_owned())
}

fn read_bytes(bytes: &[u8], options: &ReadOptions) -> Result<Loaded, Error> {
    let (mut remarks, is_workbook) = (Remarks::default(), bytes.starts_with(b"PK\x03\x04"));
    let no_sheets = "the input is not a workbook, so it has no sheets; drop --sheet";
    let text = match options.sheet.as_deref() {
        sheet if is_workbook => workbook::text(bytes, sheet, &mut remarks)?.into(),
        Some(_) => return Err(Error::of(no_sheets)),
        None => encoding::decode(bytes, options.encoding.as_deref(), &mut remarks)?,
    };
    let text = text.trim_end_matches(['\n', '\r', ' ', '\x1a']);

    let others = ["/knowledge", "addtemporal", "Graph Nodes:"];
    if let Some(matrix) = Matrix::find(text)? {
        return matrix.read(options, remarks);
    } else if others.iter().any(|x| text.trim_start().starts_with(x)) {
        let problem = "the input is a knowledge or graph file; give the table of data here";
        return Err(Error::of(problem));
    }
    let separator = is_workbook.then_some(b'\t');
    let separator = separator.unwrap_or_else(|| dialect::separator_of(text));
    let text = dialect::tidy(text, separator);
    let holds = match options.transpose {
        true => Holds::Variable,
        false => Holds::Names,
    };
    let header = header::find(&text, separator, holds)?;
    let body = Body::new(header, options, &mut remarks);
    match options.transpose {
        true => columns::read_transposed(&body, remarks),
        false => columns::read(&body, remarks),
    }
}
