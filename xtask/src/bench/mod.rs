//! `cargo xtask bench`: stabsel beside the fastest peer for each job, on fresh data.

mod bindings;
mod engines;
mod gamlss;
mod graph_cliffs;
mod graphs;
mod harness;
mod large_fits;
mod scaling;
mod structured;
mod terms;

use std::path::PathBuf;

use anyhow::Result;

use harness::Bench;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Runs only the rows whose names contain one of these
    only: Vec<String>,
    /// Leaves out the rows whose names contain this; repeatable
    #[arg(long)]
    skip: Vec<String>,
    /// The seed of the data [default: a fresh one]
    #[arg(long)]
    seed: Option<u64>,
    /// A folder of real tables, with stocks.csv, building.txt and networks/, to time those too
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
}

pub(crate) fn run(options: Options) -> Result<()> {
    let real_tables = options.data.clone();
    let mut bench = Bench::new(options)?;
    scaling::of_replicates(&mut bench)?;
    graphs::run(&mut bench)?;
    graph_cliffs::run(&mut bench, real_tables.as_deref())?;
    gamlss::run(&mut bench)?;
    structured::run(&mut bench)?;
    large_fits::run(&mut bench)?;
    engines::run(&mut bench)?;
    terms::run(&mut bench)?;
    scaling::run(&mut bench)?;
    bindings::run(&mut bench)?;
    bench.verdict.close()
}
