//! Correlation groups and the von Mises–Fisher draws that replace their columns, after SelectBoost
//! (Bertrand et al. 2021).
//!
//! [`Correlations`] finds each column's group and redraws the grouped columns. [`Perturbed`]
//! does that around any [`Learner`](crate::Learner), so that c0 becomes its setting.
//!
//! ```
//! use resample::correlated::{Correlation, Correlations, Grouping};
//! use resample::{Cancel, Seed};
//!
//! let columns = [
//!     [1.0, 2.0, 3.0, 4.0, 5.0],
//!     [9.0, 8.0, 5.0, 4.0, 1.0],
//!     [1.0, 0.0, 3.0, 0.0, 1.0],
//! ];
//! let correlations = Correlations::new(columns, Correlation::Pearson);
//! let cancel = Cancel::default();
//! let redrawn = correlations.redraw(0.8, Grouping::Neighbours, Seed(1), &cancel)?;
//! assert!(redrawn.keys().eq(&[0, 1]));
//! assert_eq!(correlations.clusters(0.8), [vec![0, 1], vec![2]]);
//! # Ok::<(), resample::Failure>(())
//! ```

mod clusters;
mod communities;
mod correlations;
mod groups;
mod links;
mod normalize;
mod perturbed;
mod von_mises_fisher;

pub use correlations::{Correlation, Correlations};
pub use groups::Grouping;
pub use normalize::{Scale, missing_rows, normalize, normalize_exactly, ranks, standardize};
pub use perturbed::{Counting, Perturbation, Perturbed, PerturbedView};
pub use von_mises_fisher::{Sphere, VonMisesFisher};

#[cfg(test)]
mod tests;
