//! The largest inputs that are read.

use std::hint::black_box;

use crate::Error;

/// Rows of a table.
pub const ROWS: u64 = 20_000_000;
/// Columns of a table.
pub const COLUMNS: u64 = 100_000;
/// Cells in the columns that are kept, or entries of a covariance matrix.
pub const CELLS: u64 = 180_000_000;
/// Levels of a categorical column that is kept.
pub const LEVELS: u64 = 100_000;
/// Bytes in a line that is sure to be read; one of twice as many never is.
pub const LINE_BYTES: u64 = 16_000_000;
/// Bytes of a table's text, once unpacked.
pub const TABLE_BYTES: u64 = 4_000_000_000;
/// Bytes of a workbook, packed or unpacked.
pub const WORKBOOK_BYTES: u64 = 400_000_000;
/// Bytes of a knowledge or graph file, once unpacked.
pub const TEXT_BYTES: u64 = 64_000_000;

/// Fails if `count` of `what` is more than `limit`.
pub(crate) fn check(count: usize, limit: u64, what: &'static str) -> Result<(), Error> {
    let excess = (count as u64 > limit).then_some(Error::Limit { limit, what });
    excess.map_or(Ok(()), Err)
}

/// Fails unless the system would give `bytes` of memory for `what`, such as "the table". A failed
/// allocation ends the process, so this comes before a large one.
pub fn check_memory(bytes: usize, what: &str) -> Result<(), Error> {
    const NOT_WORTH_ASKING: usize = 1 << 24;
    // The pages are never touched. Without `black_box`, the request would be optimised away.
    let ask = || black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes);
    match bytes < NOT_WORTH_ASKING || ask().is_ok() {
        true => Ok(()),
        false => Err(Error::Memory(what.to_owned(), bytes)),
    }
}
