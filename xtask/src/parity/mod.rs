//! `cargo xtask parity`: do we return what Tetrad and R's gamlss return?

mod gamlss;
mod graphs;
mod inference;

use std::path::Path;

use anyhow::Result;

use crate::verdict::Verdict;

/// One of the sets of checks.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Part {
    Graphs,
    Gamlss,
    Inference,
}

pub(crate) fn run(folder: &Path, only: Option<Part>) -> Result<()> {
    let mut verdict = Verdict::default();
    let wants = |part| only.is_none_or(|only| only == part);
    if wants(Part::Graphs) {
        graphs::run(folder, &mut verdict)?;
    }
    if wants(Part::Gamlss) {
        gamlss::run(folder, &mut verdict)?;
    }
    if wants(Part::Inference) {
        inference::check(&mut verdict)?;
    }
    verdict.close()
}
