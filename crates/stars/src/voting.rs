//! The options that edges and terms share.

use confidence::{Assumption, ErrorBound, Guarantee};
use resample::correlated::Perturbation;
use resample::{Population, RowPlan, Sampling, Scheme};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Error;

/// How subsamples vote on edges or terms.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Voting {
    /// The share of the subsamples from which an edge or a term is stable: by default 0.6 for
    /// edges. For terms it replaces the rule `fdr`.
    pub threshold: Option<f64>,
    /// How correlated columns are redrawn and counted.
    #[serde(flatten)]
    pub perturbation: Perturbation,
    /// Keep the expected number of false selections at or below this.
    pub max_false: Option<f64>,
    /// What the bound on false selections assumes.
    pub assumption: Assumption,
    /// Departures from the method's own subsamples.
    #[serde(flatten)]
    pub sampling: Sampling,
}

impl Voting {
    /// The checked threshold, which is `default` unless set.
    pub fn threshold_or(&self, default: f64) -> Result<f64, Error> {
        match self.threshold.unwrap_or(default) {
            threshold if threshold > 0.0 && threshold <= 1.0 => Ok(threshold),
            threshold => Err(Error::Threshold(threshold)),
        }
    }

    /// The subsamples, with the method's `fraction` and number wherever nothing was set. A bound on
    /// false selections needs disjoint halves.
    pub fn plan(
        &self,
        population: Population,
        fraction: f64,
        subsamples: u32,
    ) -> Result<RowPlan, resample::Error> {
        let (scheme, fraction) = match self.max_false {
            Some(_) => (Scheme::DisjointPairs, 0.5),
            None => (Scheme::Subsample, fraction),
        };
        self.sampling.plan(population, scheme, fraction, subsamples)
    }

    /// The cap on each fit's selections that keeps the false ones under `max_false`, if that is set.
    pub fn guarantee(
        &self,
        candidates: usize,
        plan: &RowPlan,
        threshold: f64,
    ) -> Result<Option<Guarantee>, Error> {
        let guarantee = self.max_false.map(|max_false| {
            let bound = ErrorBound::new(self.assumption, candidates, plan.draws() as usize)?;
            bound.q_for(threshold, max_false)
        });
        Ok(guarantee.transpose()?)
    }

    /// The same with this threshold and these subsamples spelt out.
    pub fn resolved(self, threshold: Option<f64>, plan: &RowPlan) -> Self {
        Self {
            threshold,
            sampling: plan.into(),
            ..self
        }
    }
}
