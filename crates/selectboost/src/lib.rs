//! SelectBoost (Bertrand et al. 2021) for a GAMLSS: the terms of each parameter that survive
//! subsampling and correlated draws.
//!
//! [`select`] gives each candidate a q-value and a frequency, and fits those that pass. [`boost`] does
//! so along a grid of correlation thresholds, and [`tune`] compares configurations.
//!
//! ```
//! use resample::{Runner, Seed};
//! use selectboost::{Options, Problem, TermSpec};
//!
//! let simulated = simulate::regression::generate(&Default::default(), Seed(1))?;
//! let spec = TermSpec { response: Some("y".to_owned()), ..TermSpec::default() };
//! let problem = Problem::new(&simulated.table, &spec);
//!
//! let selected = selectboost::select(&problem, &Options::default(), &mut Runner::default())?;
//! let stable = selected.terms.iter().filter(|term| term.stable);
//! let truth = simulated.truth.iter().map(|term| (term.parameter, &term.term));
//! assert!(stable.map(|term| (term.parameter, &term.term)).eq(truth));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boost;
mod clusters;
mod decision;
mod error;
mod folds;
mod held_out;
mod intervals;
pub mod limits;
mod logarithms;
mod options;
mod penalty;
mod problem;
mod repair;
mod rule;
mod run;
mod select;
mod sets;
mod steady;
mod study;
mod tune;
mod units;
mod verdict;
mod voter;
mod votes;

pub use boost::{BoostOptions, Boosted, C0Score, Confidence, CurvePoint, boost};
pub use error::Error;
pub use held_out::{HeldOut, Looser};
pub use options::Options;
pub use problem::{Problem, TermSpec};
pub use repair::{Holes, Wild};
pub use select::{Cluster, Selected, TermFrequency, select};
pub use tune::{Config, Metric, Score, TuneOptions, Tuned, tune};
