//! A user's wishes for the subsamples, over a method's defaults.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Population, RowPlan, Scheme};

/// How to draw subsamples. What is not set is left to the method.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sampling {
    /// The number of subsamples: by default 20 for stars, 100 for edges, and 20 for terms (10 in a large table; under
    /// `threshold` 100, or 60 for boost).
    pub subsamples: Option<u32>,
    /// The share of the rows or groups in each subsample: by default the rule's for stars, 0.5 for
    /// edges, and 0.9 for terms (0.7 under `threshold`).
    pub fraction: Option<f64>,
    /// Draw rows with replacement.
    pub replace: Option<bool>,
}

impl Sampling {
    /// Plans the subsamples, with a method's own `scheme`, `fraction` and number of `subsamples`
    /// wherever nothing was set.
    pub fn plan(
        self,
        population: Population,
        scheme: Scheme,
        fraction: f64,
        subsamples: u32,
    ) -> Result<RowPlan, Error> {
        let scheme = match (self.replace, scheme) {
            (Some(true), Scheme::DisjointPairs) => return Err(Error::PairsWithReplacement),
            (Some(true), _) => Scheme::Bootstrap,
            (Some(false), Scheme::Bootstrap) => Scheme::Subsample,
            _ => scheme,
        };
        let fraction = self.fraction.unwrap_or(fraction);
        RowPlan::new(
            population,
            scheme,
            fraction,
            self.subsamples.unwrap_or(subsamples),
        )
    }
}

impl From<&RowPlan> for Sampling {
    /// The wishes that give this plan again.
    fn from(plan: &RowPlan) -> Self {
        Self {
            subsamples: Some(plan.subsamples()),
            fraction: Some(plan.fraction()),
            replace: Some(plan.scheme() == Scheme::Bootstrap),
        }
    }
}
