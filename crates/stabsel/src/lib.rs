//! Which graph edges and regression terms survive when the data are perturbed.
//!
//! Each method is a builder, such as [`Stars`] or [`Select`], that runs on an array, a table or a
//! file.
//!
//! ```
//! use stabsel::{Seed, Stars, simulate};
//!
//! let simulated = simulate::graph::dag(&Default::default(), Seed(1))?;
//! let tuned = Stars::new().learner("boss").fit(&simulated.table)?;
//!
//! let graph = tuned.graph().to_named()?;
//! assert!(graph.compare(&simulated.named_truth())?.adjacencies.f1 > 0.9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Underneath, a [`Job`] says what to compute, [`run`] computes it, and the [`Outcome`] is the
//! result file. The command line and the Python and R packages do nothing else. The crates that hold the
//! methods are re-exported for those who want the parts.

#[cfg(doctest)]
#[doc = concat!(include_str!("../../../README.md"), include_str!("../../../docs/rust.md"))]
struct Manual;

mod api;
pub mod binding;
mod checkpoint;
mod compare;
mod demo;
mod error;
mod graph_input;
mod graphs;
mod job;
mod models;
pub mod options;
pub mod outcome;
mod page;
mod partial;
mod reading;
mod render;
mod requested;
mod rows;
mod run;
mod settling;
mod simulation;
mod stored;
mod terms;
mod writing;

pub use {
    confidence, dataset, gamlss, graph_core, learners, ndarray, resample, selectboost, simulate,
    stars,
};

// What the builders take.
pub use confidence::{Assumption, Integration};
pub use dataset::{Column, DecimalMark, Table};
pub use learners::graph::sample::Transform;
pub use resample::correlated::{Correlation, Grouping};
pub use resample::{Blocks, Seed};
pub use selectboost::{Holes, Metric, Wild};
pub use stars::{Ensemble, Measure, RuleName};

pub use api::*;
pub use compare::{Compared, compare, parse_graph, read_graph};
pub use demo::{Demo, demo};
pub use error::Error;
pub use job::{GraphSpec, Job, Resampled, Task, read_knowledge};
pub use models::PredictSpec;
pub use outcome::Outcome;
pub use partial::Partial;
pub use render::{Format, Records, path_table};
pub use rows::Rows;
pub use run::{Hooks, merge, rerun, run, run_shard};
pub use simulation::Simulation;
pub use stored::{Fingerprint, Header};
pub use terms::Selection;
pub use writing::{check_writable, write_file};
