//! Seeded subsamples, correlated draws and the one perturb → fit → tally loop.
//!
//! A [`Learner`] selects items from a [`View`] of its data. A [`Runner`] hands it the subsamples of
//! a [`RowPlan`] and returns the [`Counts`] of what it selected.
//!
//! ```
//! use resample::*;
//!
//! /// Selects item 0 when the mean of the rows in view exceeds the setting.
//! struct MeanAbove(Vec<f64>);
//!
//! impl Learner for MeanAbove {
//!     type Setting = f64;
//!     type Prepared = f64;
//!
//!     fn prepare(&self, view: View<'_>) -> Result<f64, Failure> {
//!         let values = view.rows().iter().map(|&row| self.0[row as usize]);
//!         Ok(values.sum::<f64>() / view.rows().len() as f64)
//!     }
//!
//!     fn fit(&self, mean: &f64, bound: &f64, _: &mut Context) -> Fit {
//!         Ok((mean > bound).then_some((0, 0)).into_iter().collect())
//!     }
//! }
//!
//! let learner = MeanAbove((0..100).map(f64::from).collect());
//! let plan = RowPlan::new(Population::of(100), Scheme::Subsample, 0.5, 20)?;
//! let round = Round::main(&plan, &[90.0, 10.0]);
//! let counts = Runner::default().run(&learner, round)?;
//! assert_eq!(counts[0].proportion(0), 0.0);
//! assert_eq!(counts[1].proportion(0), 1.0);
//! # Ok::<(), Error>(())
//! ```

mod agreement;
mod blocks;
pub mod correlated;
mod counts;
mod error;
mod learner;
mod ledger;
pub mod limits;
mod population;
mod row_plan;
mod runner;
mod sampling;
mod stream;
mod view;
pub mod wild;

pub use agreement::{Agreement, Support};
pub use blocks::{Blocks, Dependence};
pub use counts::{Counts, ItemCounts};
pub use error::Error;
pub use learner::{Cancel, Context, Failure, Fit, Item, Learner, Selection};
pub use ledger::{Ledger, Shard};
pub use population::Population;
pub use row_plan::{RowPlan, Scheme};
pub use runner::{Observer, Progress, Round, Runner, Stage};
pub use sampling::Sampling;
pub use stream::{Purpose, Seed, Stream};
pub use view::{Redrawn, View};
