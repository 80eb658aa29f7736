//! Writing a table as CSV.

use std::fmt::Write as _;
use std::io::{self, Write};

use csv::{QuoteStyle, WriterBuilder};

use crate::{Column, Table, Values, number, spreadsheet_text};

impl Table {
    /// Writes the table as CSV. Numbers read back exactly, a missing cell is `NA`, and names and
    /// levels go through [`spreadsheet_text`].
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        // Without quotes, these could be taken for a comment, a separator or a row of numbers.
        let is_awkward =
            |text: &str| text.starts_with(['#', '/']) || text.contains([';', '\t', '|']);
        let factors = self.columns().iter().filter_map(Column::factor);
        let levels = factors
            .flat_map(|factor| &factor.levels)
            .map(String::as_str);
        let quoted =
            self.names().any(number::is_number) || self.names().chain(levels).any(is_awkward);
        let builder = |style| {
            let mut builder = WriterBuilder::new();
            builder.quote_style(if quoted { style } else { QuoteStyle::Necessary });
            builder
        };

        let mut header = builder(QuoteStyle::Always).from_writer(&mut out);
        let names = self.names().map(|name| spreadsheet_text(name).into_owned());
        header.write_record(names).map_err(io_error)?;
        header.flush()?;
        drop(header);

        let mut body = builder(QuoteStyle::NonNumeric).from_writer(out);
        let mut text = String::new();
        for row in 0..self.rows() {
            for column in self.columns() {
                text.clear();
                spell(column, row, &mut text);
                body.write_field(&text).map_err(io_error)?;
            }
            body.write_record(None::<&str>).map_err(io_error)?;
        }
        body.flush()
    }
}

fn spell(column: &Column, row: usize, text: &mut String) {
    // Writing to a string cannot fail.
    let _ = match &column.values {
        Values::Categorical(factor) => {
            text.write_str(&spreadsheet_text(factor.label(row).unwrap_or("NA")))
        }
        Values::Numeric(numbers) => match numbers[row] {
            x if x.is_nan() => text.write_str("NA"),
            x if x == 0.0 || (1e-5..1e15).contains(&x.abs()) => write!(text, "{x}"),
            x => write!(text, "{x:e}"),
        },
    };
}

/// Keeps the error's kind, so that a caller can tell a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
