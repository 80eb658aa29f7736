//! Selection curves, their functionals and error bounds.
//!
//! The crate knows only items and counts, so it serves edges and terms alike. A [`Summary`] turns
//! an item's counts along a [`C0Grid`] into its [`Functionals`], and an [`ErrorBound`] ties a
//! threshold to the expected number of false selections.
//!
//! ```
//! use confidence::{Assumption, C0Grid, ErrorBound, Frequency, Summary};
//!
//! let grid = C0Grid::new(vec![0.5, 0.7, 0.9])?;
//! let curve = [30, 60, 60].map(|count| Frequency::new(count, 60));
//! let functionals = Summary::new(&grid, 0.6).of(&curve);
//! assert!((functionals.area - 0.875).abs() < 1e-12);
//!
//! // 10 selections a fit among 100 candidates, on 50 pairs of half-samples.
//! let bound = ErrorBound::new(Assumption::RConcave, 100, 50)?;
//! assert_eq!(bound.threshold_for(10, 1.0)?.threshold, 0.62);
//! # Ok::<(), confidence::Error>(())
//! ```

mod bound;
mod discoveries;
mod error;
mod frequency;
mod functionals;
mod grid;
pub mod limits;

pub use bound::{Assumption, ErrorBound, Guarantee};
pub use discoveries::{Claim, expected_false, q_values};
pub use error::Error;
pub use frequency::Frequency;
pub use functionals::{Estimate, Functionals, Integration, Summary};
pub use grid::{C0Grid, stability_score};
