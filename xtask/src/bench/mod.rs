//! `cargo xtask bench`: stabsel beside the fastest peer for each job, on fresh data.

mod bindings;
mod engines;
mod gamlss;
mod graphs;
mod harness;
mod large_fits;
mod scaling;
mod structured;
mod terms;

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
}

pub(crate) fn run(options: Options) -> Result<()> {
    let mut bench = Bench::new(options)?;
    scaling::of_replicates(&mut bench)?;
    graphs::run(&mut bench)?;
    gamlss::run(&mut bench)?;
    structured::run(&mut bench)?;
    large_fits::run(&mut bench)?;
    engines::run(&mut bench)?;
    terms::run(&mut bench)?;
    scaling::run(&mut bench)?;
    bindings::run(&mut bench)?;
    bench.verdict.close()
}
