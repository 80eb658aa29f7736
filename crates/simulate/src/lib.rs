//! Data with a known truth, for users, tests and benchmarks alike.
//!
//! ```
//! use resample::Seed;
//! use simulate::graph::{self, Options};
//!
//! let options = Options { rows: 200, variables: 10, degree: 2.0, ..Options::default() };
//! let simulated = graph::dag(&options, Seed(7))?;
//! assert_eq!(simulated.table.rows(), 200);
//! assert_eq!(simulated.truth.edges().count(), 10);
//! # Ok::<(), simulate::graph::Error>(())
//! ```

pub mod graph;
pub mod growth;
pub mod limits;
pub mod regression;
