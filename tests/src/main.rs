//! Tests that span crates: the command line, the facade, and properties of every learner.

mod edges;
mod every_learner;
#[cfg(unix)]
mod guides;
mod long_runs;
mod messages;
mod models;
mod real_data;
mod shell;
mod stars;
mod stored;
mod support;
mod tables;
mod trust;
