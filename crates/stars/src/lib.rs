//! StARS, the stability approach to regularisation selection (Liu, Roeder and Wasserman 2010),
//! for any graph learner; and the stability of each edge at fixed settings.
//!
//! ```
//! use graph_core::Constraints;
//! use learners::graph::Boss;
//! use learners::graph::sample::{GraphData, Transform};
//! use learners::settings::Overrides;
//! use resample::{Population, Runner, Seed};
//!
//! let simulated = simulate::graph::dag(&Default::default(), Seed(1))?;
//! let data = GraphData::new(&simulated.table, Transform::None, Constraints::default())?;
//! let settings = Overrides::new();
//! let problem = stars::Problem::new(&Boss, &data, &settings)?;
//! let rows = Population::of(simulated.table.rows());
//!
//! let tuned = stars::tune(&problem, rows, &stars::Options::default(), &mut Runner::default())?;
//! assert!(graph_core::compare(&tuned.graph, &simulated.truth).adjacencies.f1 > 0.9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod automatic;
mod capped;
mod chance;
mod edge_item;
mod edges;
mod error;
mod frequency;
mod grid;
mod judge;
mod kept;
mod ladder;
pub mod limits;
mod problem;
mod rule;
mod stability;
mod survey;
mod trials;
mod tune;
mod voting;

pub use chance::beats_chance;
pub use edges::{EdgeCurve, EdgeOptions, EdgeStability, edges};
pub use error::Error;
pub use frequency::{EdgeFrequency, Ensemble, STABLE};
pub use grid::{Grid, parse_axis};
pub use problem::Problem;
pub use rule::{Rule, RuleName, RuleOptions};
pub use stability::{Candidates, Measure, Stability};
pub use tune::{Options, PathPoint, Tuned, tune};
pub use voting::Voting;
