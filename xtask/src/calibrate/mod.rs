//! `cargo xtask calibrate`: the simulation study behind the defaults.

mod graph_scenarios;
mod graphs;
mod real_data;
mod summary;
mod terms;
mod trust;

use std::path::PathBuf;

use anyhow::Result;

use crate::verdict::Verdict;
pub(crate) use terms::{Draw, LITERATURE};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Runs only these parts: graphs, trust, real-data, terms, or the name of a learner, of a part
    /// of trust (networks, a table's file), of real-data (blemishes, linear, dependent-rows, lags,
    /// likert) or of terms (power, strains, noise, intervals, tables)
    only: Vec<String>,
    /// Uses the scenarios and seeds on which rules are chosen, not those that are reported
    #[arg(long)]
    choosing: bool,
    /// A folder of real tables, with sachs.txt, sachs.truth.txt and networks/, to include those
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
    /// Of the designs of terms, runs only those whose names contain this; repeatable
    #[arg(long)]
    design: Vec<String>,
    /// A folder with the real tables of docs/accuracy.md, to predict them beside glmnet
    #[arg(long, value_name = "FOLDER")]
    tables: Option<PathBuf>,
}

impl Options {
    /// Whether to run `method`, which belongs to `part`.
    fn wants(&self, part: &str, method: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name == part || name == method)
    }

    /// The first seed of the studies of StARS's rule.
    fn graph_seed(&self) -> u64 {
        3 * self.first_seed()
    }

    /// The two sets of scenarios share no seed.
    fn first_seed(&self) -> u64 {
        if self.choosing { 0 } else { 8_000_000 }
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let mut verdict = Verdict::default();
    graphs::run(options, &mut verdict)?;
    trust::run(options, &mut verdict)?;
    real_data::run(options, &mut verdict)?;
    terms::run(options, &mut verdict)?;
    verdict.close()
}
