//! Typed tables and their readers.
//!
//! [`read`] takes delimited text, gzip, a workbook or a Tetrad covariance file. It returns what the
//! clean file would give, or an error that names the cause. A file goes from bytes to cells in `read`,
//! and from there, like a data frame's [`Cells`], to typed columns in `typing` and checks in `screen`.
//!
//! ```
//! let file = "id;dose;site\n1;0,5;north\n2;1,25;south\n3;NA;north\n4;2;south\n5;4;north\n";
//! let loaded = dataset::read_from(file.as_bytes(), &dataset::ReadOptions::default())?;
//! assert_eq!(
//!     loaded.summary,
//!     "5 rows, 2 columns (1 numeric, 1 categorical), 1 missing cell; left out `id`"
//! );
//! let table = loaded.data.into_table()?;
//! assert_eq!(table.column("Dose")?.numbers().unwrap()[..2], [0.5, 1.25]);
//! # Ok::<(), dataset::Error>(())
//! ```

mod cell;
mod codes;
mod column;
mod covariance;
mod digest;
mod doubts;
mod error;
mod factor;
mod identifiers;
mod label;
pub mod limits;
mod loaded;
pub mod names;
mod number;
mod options;
mod read;
mod remarks;
mod roles;
mod screen;
mod table;
mod typing;
pub mod wording;
mod write;

pub use cell::spreadsheet_text;
pub use codes::Codes;
pub use column::{Column, Values};
pub use covariance::Covariance;
pub use error::Error;
pub use factor::Factor;
pub use label::canonical;
pub use loaded::{Data, Loaded};
pub use number::DecimalMark;
pub use options::{Conventions, ReadOptions};
pub use read::{read, read_from, read_text};
pub use table::Table;
pub use typing::Cells;
