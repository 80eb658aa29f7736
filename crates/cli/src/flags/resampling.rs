//! The flags of every command that draws subsamples.

use std::path::PathBuf;

use clap::Args;
use stabsel::Rows;
use stabsel::confidence::{Assumption, C0Grid};
use stabsel::resample::correlated::{Correlation, Counting, Grouping, Perturbation};
use stabsel::resample::{Sampling, Shard};

use super::word;

#[derive(Args)]
#[command(next_help_heading = "Resampling")]
pub(crate) struct Resampling {
    /// The number of subsamples [default: 20 for stars, 60 for boost, or else 100]
    #[arg(long, value_name = "B")]
    subsamples: Option<u32>,
    /// The share of the rows in each subsample [default: the rule's for stars, 0.5 for edges, 0.7 for terms]
    #[arg(long, value_name = "SHARE")]
    fraction: Option<f64>,
    /// Draw rows with replacement
    #[arg(long, conflicts_with = "no_replace")]
    replace: bool,
    /// Draw rows without replacement
    #[arg(long)]
    no_replace: bool,
    /// Draw together the rows that share a value of this column, such as a subject's visits
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// Keep the share of each value of this column in every subsample
    #[arg(long, value_name = "COLUMN")]
    strata: Option<String>,
    /// Compute only part I of N, from 1, for `merge` to join
    #[arg(long, value_name = "I/N")]
    pub(crate) shard: Option<Shard>,
    /// Save finished subsamples here, and resume from them when run again
    #[arg(long, value_name = "FILE")]
    pub(crate) checkpoint: Option<PathBuf>,
}

impl Resampling {
    pub(crate) fn sampling(&self) -> Sampling {
        Sampling {
            subsamples: self.subsamples,
            fraction: self.fraction,
            replace: (self.replace || self.no_replace).then_some(self.replace),
        }
    }

    pub(crate) fn rows(&self) -> Rows {
        Rows {
            group: self.group.clone(),
            strata: self.strata.clone(),
        }
    }
}

// How correlated columns are redrawn.
#[derive(Args)]
pub(crate) struct Draws {
    /// Count a selection under draws even if it is not also made without them, as R does
    #[arg(long)]
    unpaired: bool,
    /// What c0 is compared with: pearson or spearman
    #[arg(long, default_value = "pearson", value_parser = word::<Correlation>)]
    correlation: Correlation,
    /// How correlated columns are grouped: neighbours or communities
    #[arg(long, default_value = "neighbours", value_parser = word::<Grouping>)]
    grouping: Grouping,
}

impl Draws {
    pub(crate) fn perturbation(&self) -> Perturbation {
        Perturbation {
            correlation: self.correlation,
            grouping: self.grouping,
            counting: if self.unpaired {
                Counting::Unpaired
            } else {
                Counting::Paired
            },
        }
    }
}

// The bound on false selections.
#[derive(Args)]
pub(crate) struct Bound {
    /// Keep the expected number of false selections at or below E
    #[arg(long, value_name = "E")]
    pub(crate) max_false: Option<f64>,
    /// What that bound assumes: none, unimodal or r-concave
    #[arg(long, default_value = "unimodal", value_parser = word::<Assumption>)]
    pub(crate) assumption: Assumption,
}

/// Reads `V1,V2,…`.
pub(super) fn c0_grid(text: &str) -> Result<C0Grid, String> {
    let values: Result<Vec<f64>, _> = text.split(',').map(|value| value.trim().parse()).collect();
    let values = values.map_err(|_| "write numbers from 0 to 1, with commas between")?;
    C0Grid::new(values).map_err(|error| error.to_string())
}
