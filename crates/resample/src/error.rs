//! Why a run of replicates gave no counts.

use crate::limits;

/// A run could not be planned, or did not reach its end.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The number of subsamples is out of range.
    #[error("{0} subsamples is out of range; use from 2 to the limit of {max}", max = limits::SUBSAMPLES)]
    Subsamples(u32),
    /// Subsamples come in pairs, and their number is odd.
    #[error("subsamples are drawn in disjoint pairs, so {0} cannot be drawn; use an even number")]
    OddSubsamples(u32),
    /// Disjoint pairs were asked for with replacement.
    #[error(
        "subsamples are drawn in disjoint pairs here, so they cannot be drawn with replacement"
    )]
    PairsWithReplacement,
    /// The fraction is out of range for the scheme.
    #[error("the fraction cannot be {fraction}; give a number above 0 and {bound}")]
    Fraction {
        /// What was given.
        fraction: f64,
        /// The upper bound, in words.
        bound: &'static str,
    },
    /// A subsample would be too small to fit anything to.
    #[error(
        "a subsample would hold {size} of the {total} {unit}; use more data or a larger fraction"
    )]
    TooSmall {
        /// The size of a subsample.
        size: usize,
        /// The size of the data.
        total: usize,
        /// What is counted: rows or groups.
        unit: &'static str,
    },
    /// A row has no group or stratum.
    #[error("column `{column}` is missing in data row {row}; every row needs a value there")]
    MissingLabel {
        /// The column of groups or strata.
        column: String,
        /// The row, counted from 1.
        row: usize,
    },
    /// Whole groups cannot be drawn within strata.
    #[error(
        "the group of data row {row} lies in several strata of `{column}`; drop the strata or the groups"
    )]
    GroupSpansStrata {
        /// The column of strata.
        column: String,
        /// The row, counted from 1.
        row: usize,
    },
    /// The blocks are neither a keyword nor a length.
    #[error("`{0}` is no choice of blocks; write auto, off, copies or a number of rows from 1")]
    Blocks(String),
    /// The blocks are too long for the data.
    #[error("blocks of {length} rows leave under 4 blocks in {rows} rows; use shorter ones")]
    TooFewBlocks {
        /// The rows in a block.
        length: usize,
        /// The rows in the data.
        rows: usize,
    },
    /// The shard is not of the form I/N.
    #[error("`{0}` is not a shard; write I/N with I from 1 to N, and N at most {max}", max = limits::SHARDS)]
    Shard(String),
    /// More than a tenth of the fits failed.
    #[error("{failed} of {total} fits failed, most often because {cause}")]
    TooManyFailures {
        /// The number that failed.
        failed: u32,
        /// The number tried.
        total: u32,
        /// The commonest cause.
        cause: String,
    },
    /// Saved counts do not fit this run.
    #[error("the saved counts do not fit this run; start it afresh with another file")]
    ForeignLedger,
    /// The observer could not save the ledger.
    #[error("{0}")]
    Save(String),
    /// The run was cancelled.
    #[error("the run was cancelled")]
    Cancelled,
    /// The runner's shard is complete, and the run can only go on once all shards are merged.
    #[error("this shard is complete; merge it with the others")]
    ShardComplete,
}
