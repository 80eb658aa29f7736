//! The flags for input and output.

use std::path::PathBuf;

use clap::Args;
use stabsel::Format;
use stabsel::dataset::{DecimalMark, ReadOptions};
use stabsel::resample::Seed;

use super::word;

/// The most threads that can be asked for.
const MOST_THREADS: i64 = 4096;

#[derive(Args)]
#[command(next_display_order = 900)]
pub(crate) struct Common {
    /// text, json, csv, tetrad, dot or graphml [default: from --out's extension, or text]
    #[arg(long, global = true)]
    pub(crate) format: Option<Format>,
    /// Which of the result's tables CSV holds
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) table: Option<String>,
    /// Write the result here instead of to standard output
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// Also write the result as one self-contained HTML page
    #[arg(long, global = true, value_name = "FILE.html")]
    pub(crate) report: Option<PathBuf>,
    /// The source of all randomness [default: 1]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// The number of threads, which never changes the result [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    pub(crate) threads: Option<u16>,
    /// Show no progress and no notes; warnings and errors remain
    #[arg(long, global = true)]
    pub(crate) quiet: bool,
}

impl Common {
    /// Whether the flags ask a command that writes only `format` for another. Any text may be .txt.
    pub(crate) fn asks_for_other_than(&self, format: Format) -> bool {
        let by_name = self
            .out
            .as_deref()
            .and_then(Format::of_file)
            .filter(|&named| named != Format::Text);
        self.format.or(by_name).is_some_and(|asked| asked != format)
    }

    pub(crate) fn seed(&self) -> Seed {
        self.seed.map(Seed).unwrap_or_default()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Data")]
pub(crate) struct Data {
    /// A table with a header, as delimited text (perhaps gzipped) or a workbook; - is standard input
    #[arg(help_heading = None)]
    pub(crate) data: PathBuf,
    /// Use only these columns; * matches any text
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
    /// Leave these columns out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Read these columns, or `all`, as categories
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    categorical: Vec<String>,
    /// Read numeric columns with at most N distinct values as categories
    #[arg(long, value_name = "N")]
    max_categories: Option<usize>,
    /// A workbook's sheet, by name or by number from 1
    #[arg(long)]
    sheet: Option<String>,
    /// The decimal mark, point or comma, where the numbers do not show it
    #[arg(long, value_name = "MARK", value_parser = word::<DecimalMark>)]
    decimal: Option<DecimalMark>,
}

impl Data {
    pub(crate) fn read_options(&self) -> ReadOptions {
        let trimmed = |names: &[String]| names.iter().map(|name| name.trim().to_owned()).collect();
        ReadOptions {
            columns: trimmed(&self.columns),
            exclude: trimmed(&self.exclude),
            categorical: trimmed(&self.categorical),
            max_categories: self.max_categories,
            sheet: self.sheet.clone(),
            decimal: self.decimal,
            ..ReadOptions::default()
        }
    }
}
