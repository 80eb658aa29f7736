//! The folds in which a selection is tried on rows that it did not see.
//!
//! They are what the first subsamples of the default plan leave out, so a default run has already
//! searched the other rows of each. Any other run searches them afterwards, with the same result.

use std::sync::OnceLock;

use resample::{Context, RowPlan, Runner, Scheme, Selection};

use crate::rule::{FOLDS, TESTING_FRACTION};

#[derive(Default)]
pub(crate) struct Folds(pub Vec<Fold>);

pub(crate) struct Fold {
    /// The rows outside it, ascending.
    pub training: Vec<u32>,
    pub context: Context,
    /// What a search of those rows selects, and how it votes.
    pub vote: OnceLock<Selection>,
}

impl Folds {
    /// Those of the population of `plan`, which is all of a design's rows. Too few rows have none.
    pub(crate) fn new(plan: &RowPlan, runner: &Runner<'_>) -> Self {
        let population = plan.population().clone();
        let count = FOLDS.min(population.units() as u32);
        let Ok(plan) = RowPlan::new(population, Scheme::Subsample, TESTING_FRACTION, count) else {
            return Self::default();
        };
        let (plan, seed, cancel) = (plan.balanced(), runner.seed(), runner.lone_context().cancel);
        let fold = |draw| Fold {
            training: plan.draw(seed, draw).swap_remove(0),
            context: Context::of_subsample(seed, (draw, 0), cancel.clone()),
            vote: OnceLock::new(),
        };
        Self((0..count).map(fold).collect())
    }

    /// The fold whose search is that of these `rows` in this unused `context`, if any.
    pub(crate) fn find(&self, rows: &[u32], context: &Context) -> Option<&Fold> {
        (self.0.iter()).find(|fold| fold.context.stream == context.stream && fold.training == rows)
    }
}
