//! Developer chores: `cargo xtask --help`.

mod bench;
mod calibrate;
mod chores;
mod generate;
mod layers;
mod packages;
mod parity;
mod peers;
mod process;
mod release;
mod samples;
mod verdict;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", about = "Developer chores")]
enum Task {
    /// Times stabsel beside its peers, which it installs under ~/.cache/stabsel
    Bench(bench::Options),
    /// Measures the accuracy of the defaults on simulated data
    Calibrate(calibrate::Options),
    /// Checks the crates' layers, generated files, formatting, lints, docs and the LAPACK back end
    Ci,
    /// Rewrites the Rust builders, Python's keywords and R's functions from the options' declarations
    Generate,
    /// Installs and uses the committed code, its crates and the R package outside the checkout
    ReleaseCheck,
    /// Rewrites the snapshots of what people read, and shows what changed
    Snapshots,
    /// Compares results with those of Tetrad and R's gamlss
    Parity {
        /// A folder that holds data/ and reference/
        folder: PathBuf,
        /// Runs one part only
        #[arg(long)]
        only: Option<parity::Part>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Bench(options) => bench::run(options),
        Task::Calibrate(options) => calibrate::run(&options),
        Task::Ci => chores::ci(),
        Task::Generate => generate::write(),
        Task::ReleaseCheck => release::check(),
        Task::Snapshots => chores::snapshots(),
        Task::Parity { folder, only } => parity::run(&folder, only),
    }
}
