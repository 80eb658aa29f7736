//! Measuring the stability of grid points on a run's subsamples.

use std::ops::Range;

use learners::settings::Settings;
use resample::{Counts, Item, Round, RowPlan, Runner, Stage};

use crate::problem::EdgeLearner;
use crate::{Candidates, Error, Measure, Problem, Rule, Stability};

/// A grid point and its counts so far.
pub(crate) struct Measured {
    pub(crate) settings: Settings,
    pub(crate) counts: Counts,
    pub(crate) stability: Stability,
}

impl Measured {
    /// The agreement score, which is 0 under the other rules.
    pub(crate) fn agreement(&self) -> f64 {
        self.stability.agreement.unwrap_or(0.0)
    }
}

/// Everything that stays the same from one round of a StARS run to the next.
pub(crate) struct Survey<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) rule: Rule,
    pub(crate) plan: &'a RowPlan,
    pub(crate) candidates: Candidates,
    measure: Measure,
    required: Vec<Item>,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(
        problem: &'a Problem<'a>,
        rule: Rule,
        measure: Measure,
        plan: &'a RowPlan,
    ) -> Self {
        Self {
            problem,
            rule,
            plan,
            candidates: problem.candidates(),
            measure,
            required: problem.required(),
        }
    }

    /// Fits `draws` at each of `settings`.
    pub(crate) fn measure(
        &self,
        runner: &mut Runner<'_>,
        stage: Stage,
        draws: Range<u32>,
        settings: &[Settings],
    ) -> Result<Vec<Measured>, Error> {
        let learner = EdgeLearner {
            problem: self.problem,
            rule: self.rule,
        };
        let round = Round {
            stage,
            plan: self.plan,
            draws,
            settings,
            fixed: &self.required,
        };
        let counted = settings.iter().zip(runner.run(&learner, round)?);
        Ok(counted
            .map(|(settings, counts)| self.summarise(settings.clone(), counts))
            .collect())
    }

    pub(crate) fn summarise(&self, settings: Settings, counts: Counts) -> Measured {
        Measured {
            stability: Stability::of(&counts, self.candidates, self.measure),
            settings,
            counts,
        }
    }

    /// The choice on a path that runs from sparse to dense.
    pub(crate) fn choose(&self, path: &[Measured]) -> Option<usize> {
        let stabilities: Vec<Stability> = path.iter().map(|point| point.stability).collect();
        self.rule.choose(&stabilities)
    }

    /// Whether the rule is agreement, and the halves agree beyond chance nowhere on `path`.
    pub(crate) fn agrees_nowhere(&self, path: &[Measured]) -> bool {
        self.rule == Rule::Agreement && path.iter().all(|point| point.agreement() == 0.0)
    }

    /// The mean number of edges at `point` that knowledge does not require.
    pub(crate) fn free_edges(&self, point: &Measured) -> f64 {
        point.stability.mean_selected - self.required.len() as f64
    }
}
