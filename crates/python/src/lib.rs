//! `stabsel._native`: the facade's jobs and outcomes as Python objects.
//!
//! The package in `python/stabsel` is its only caller. Options cross as JSON and columns as
//! buffers, and `_native.pyi` there states the types.

#![cfg(feature = "bindings")]

mod columns;
mod error;
mod job;
mod learner;
mod outcome;
mod run;
mod truth;
mod worker;

/// How the system's allocator treats large blocks is up to the host: under Dask, glibc hands them
/// back at once, and their pages are then faulted in again for every fit.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        job::{Job, options, parse_axis},
        outcome::{Outcome, Partial},
        run::{merge, rerun, run, run_shard},
        truth::{compare, simulate},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `stabsel` command and returns its exit status.
    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| cli::run(arguments))
    }
}
