//! What is done to a table before a graph is learnt from it.

use dataset::Column;
use resample::Cancel;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What is done to numeric columns before they are correlated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Transform {
    /// Wild values lose their say, and each column is read on the scale that suits the data.
    #[default]
    Auto,
    /// Nothing, as in Tetrad.
    None,
    /// Each value becomes the normal quantile of its rank (Liu, Lafferty and Wasserman 2009).
    Rank,
    /// Log-ratios, for counts or shares of a whole.
    Clr,
}

/// How a table becomes the correlations that learners see.
#[derive(Debug, Clone)]
pub struct Preparation {
    /// What is done to numeric columns.
    pub transform: Transform,
    /// Whether each numeric column is embedded in a few polynomials, so that curves are found.
    pub nonlinear: bool,
    /// Whether it gets twice as many, as a learner may [need](crate::graph::GraphLearner::needs_fine_curves).
    pub fine_curves: bool,
    /// Whether numbers may turn out to be codes, which needs a learner that takes categories.
    pub allows_categories: bool,
    /// Whether a large subsample's correlations may be in single precision. That is enough for a learner
    /// that [shrinks](crate::graph::GraphLearner::shrinks), but would hide exact relations from the others.
    pub allows_rounding: bool,
    /// Columns that everything is conditioned on, and that are not nodes.
    pub adjust: Vec<Column>,
    /// How many of the last columns are [earlier values](super::with_lags) of the others.
    pub lagged: usize,
    /// How many rows are worth one independent row.
    pub design_effect: f64,
    /// Cuts EM short. Whoever sets it must discard what was learnt since.
    pub cancel: Cancel,
}

impl From<Transform> for Preparation {
    fn from(transform: Transform) -> Self {
        Self {
            transform,
            nonlinear: false,
            fine_curves: false,
            allows_categories: true,
            allows_rounding: false,
            adjust: Vec::new(),
            lagged: 0,
            design_effect: 1.0,
            cancel: Cancel::default(),
        }
    }
}
