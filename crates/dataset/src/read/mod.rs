//! Reading files and streams: bytes, then lines, then cells, then typed columns.

mod covariance;
mod decimal;
mod header;
mod labels;
mod records;
mod rows;
mod source;
mod table;
mod workbook;

use std::io::{Cursor, Read};
use std::path::Path;

use crate::screen::Remarks;
use crate::{Error, Loaded, ReadOptions, limits};
use covariance::Preamble;
use header::Header;
pub(crate) use labels::not_a_number;
use records::Separator;
use source::{Blocks, Source, Stream};

/// Reads a table or a covariance matrix from the file at `path`, or from standard input for `-`.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded, Error> {
    read_stream(source::open(path.as_ref())?, options)
}

/// Reads a table or a covariance matrix from a stream.
pub fn read_from(stream: impl Read, options: &ReadOptions) -> Result<Loaded, Error> {
    read_stream(Box::new(stream), options)
}

fn read_stream(stream: Stream<'_>, options: &ReadOptions) -> Result<Loaded, Error> {
    let mut remarks = Remarks::default();
    let (stream, separator): (Stream, _) = match Source::of(stream)? {
        Source::Text(_) if options.sheet.is_some() => {
            return Err(Error::Data(
                "the input is not a workbook, so it has no sheets; drop --sheet".into(),
            ));
        }
        Source::Text(stream) => (stream, None),
        Source::Workbook(stream) => {
            let text = workbook::text(stream, options.sheet.as_deref(), &mut remarks)?;
            (Box::new(Cursor::new(text)), Some(Separator::Byte(b'\t')))
        }
    };
    let mut blocks = Blocks::new(stream, limits::TABLE_BYTES);
    let head = blocks.head(2 * header::SAMPLE_ROWS)?;

    if let Some(preamble) = Preamble::find(&head)? {
        return preamble
            .read(head, blocks, options.decimal)?
            .screen(options, remarks);
    }
    let sample = header::sample(&head);
    if ["/knowledge", "addtemporal", "Graph Nodes:"]
        .iter()
        .any(|start| sample.trim_start().starts_with(start))
    {
        return Err(Error::Data(
            "the input is a knowledge or graph file; give the table of data here".into(),
        ));
    }
    let header = Header::find(
        sample,
        separator.unwrap_or_else(|| header::separator_of(sample)),
    )?;
    table::read(header, &head, blocks, options, remarks)
}

/// Reads a knowledge or graph file, unpacked and decoded like a table. Every line ends in `\n`.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    let Source::Text(stream) = Source::of(source::open(path.as_ref())?)? else {
        return Err(Error::Data(format!(
            "`{}` is not text; save it as plain text",
            path.as_ref().display()
        )));
    };
    let mut blocks = Blocks::new(stream, limits::TEXT_BYTES);
    let mut text = String::new();
    while let Some(block) = blocks.next()? {
        text.push_str(&block.text);
    }
    Ok(text)
}
