//! Generalised additive models for location, scale and shape (Rigby and Stasinopoulos 2005).
//!
//! The response has a distribution with up to four parameters, each with its own formula. Families,
//! formulas and the names of coefficients are those of R's `gamlss`.
//!
//! ```
//! use dataset::{Column, Table};
//! use gamlss::{Parameter, Spec};
//!
//! // Two lines that fan out from y = 1 + 2x.
//! let x: Vec<f64> = (0..100).map(|i| f64::from(i / 2) / 50.0).collect();
//! let y = x.iter().zip([-1.0, 1.0].repeat(50)).map(|(x, side)| 1.0 + 2.0 * x + side * x.exp());
//! let table = Table::new(vec![Column::numeric("y", y.collect()), Column::numeric("x", x)])?;
//!
//! let spec = Spec::new("NO".parse()?, "y ~ x")?.with(Parameter::Sigma, "~ x")?;
//! let model = gamlss::fit(&spec, &table)?;
//! for (coefficient, truth) in model.coefficients.iter().zip([1.0, 2.0, 0.0, 1.0]) {
//!     assert!((coefficient.estimate.unwrap() - truth).abs() < 1e-4);
//! }
//! let median = &model.predict(&table, &[50.0])?.centiles[0];
//! assert!((median.values[0] - 1.0).abs() < 1e-4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`fit`] is three layers, each usable alone: a [`design`] turns formulas and a table into
//! columns, a [`family`] gives a likelihood, and the [`fitter`] maximises it.

mod basis;
pub mod design;
mod error;
pub mod family;
pub mod fitter;
mod formula;
pub mod limits;
mod model;
mod spec;

pub use error::Error;
pub use family::{Family, Link, Parameter};
pub use formula::Formula;
pub use model::{
    Axis, Bins, Centile, CentileCheck, Coefficient, Covariate, Effect, Ends, FamilyScore,
    Intervals, LevelEffect, Model, Observed, Prediction, RangeCheck, Residuals, Smooth, TermTest,
    Variance, WormPoint, fit, fit_until,
};
pub use spec::Spec;
