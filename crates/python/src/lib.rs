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

/// The process's own allocator is tuned by its host. Dask makes glibc return every large block to
/// the system, and so does any thread that ends, after which each of its pages is faulted in again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        job::{Job, parse_axis},
        outcome::{Outcome, Partial},
        run::{merge, run, run_shard},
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
