//! Which graph edges and regression terms survive when the data are perturbed.
//!
//! A [`Job`] says what to compute, [`run`] computes it, and the [`Outcome`] is the result file.
//! The command line and the Python package do nothing else. The crates underneath are re-exported
//! for those who want the parts.
//!
//! ```
//! use stabsel::{Hooks, Job, Task, simulate};
//!
//! let simulated = simulate::graph::dag(&Default::default(), Default::default())?;
//! let job = Job::from(Task::Stars(Default::default()));
//! let data = job.read_options().apply(simulated.table.clone())?;
//! let outcome = stabsel::run(&job, data, &Hooks::default())?;
//!
//! let graph = outcome.graph.expect("StARS returns a graph").to_named()?;
//! assert!(graph.compare(&simulated.named_truth())?.adjacencies.f1 > 0.9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod compare;
mod demo;
mod error;
mod graphs;
mod job;
mod models;
pub mod outcome;
mod page;
mod partial;
mod render;
mod rows;
mod run;
mod stored;
mod terms;
mod writing;

pub use {
    confidence, dataset, gamlss, graph_core, learners, report, resample, selectboost, simulate,
    stars,
};

pub use compare::{Compared, compare, parse_graph, read_graph};
pub use demo::{Demo, demo};
pub use error::Error;
pub use job::{GraphSpec, Job, Resampled, Task, read_knowledge};
pub use models::PredictSpec;
pub use numerics::prepare_heap;
pub use outcome::Outcome;
pub use partial::Partial;
pub use render::{Format, Records, path_table};
pub use rows::Rows;
pub use run::{Hooks, merge, run, run_shard};
pub use stored::{Fingerprint, Header};
pub use terms::Selection;
pub use writing::{check_writable, write_file};
