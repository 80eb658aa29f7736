//! Measuring the stability of grid points on a run's subsamples, and ranking them.

use std::ops::Range;

use learners::graph::sample::DataKind;
use learners::settings::{Domain, Overrides, Parameter, Settings, Value};
use resample::{Counts, Item, Round, RowPlan, Runner, Stage};

use crate::kept::Kept;
use crate::problem::EdgeLearner;
use crate::{Candidates, Error, Measure, Problem, Rule, Stability};

/// Halves find less than all rows do, so a point that is denser than the default pays only this
/// share of the toll.
const TOLL_IF_DENSER: f64 = 0.25;

/// Enough to break an exact tie, and to change nothing else.
const TIE: f64 = 1e-6;

/// A grid point and its counts so far.
pub(crate) struct Measured {
    pub(crate) settings: Settings,
    /// The number of the plan's draws that are counted, from the first.
    pub(crate) draws: u32,
    pub(crate) counts: Counts,
    pub(crate) stability: Stability,
}

/// Everything that stays the same from one round of a StARS run to the next.
pub(crate) struct Survey<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) rule: Rule,
    pub(crate) plan: &'a RowPlan,
    pub(crate) candidates: Candidates,
    pub(crate) required: Vec<Item>,
    measure: Measure,
    learner: EdgeLearner<'a>,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(
        problem: &'a Problem<'a>,
        rule: Rule,
        measure: Measure,
        plan: &'a RowPlan,
        kept: Kept,
    ) -> Self {
        Self {
            problem,
            rule,
            plan,
            candidates: problem.candidates(),
            required: problem.required(),
            measure,
            learner: EdgeLearner {
                problem,
                rule,
                kept,
            },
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
        self.measure_beside(runner, stage, draws, settings, |_| {})
    }

    /// The same, with something to do [meanwhile](Runner::run_beside) with the points as they stand.
    pub(crate) fn measure_beside(
        &self,
        runner: &mut Runner<'_>,
        stage: Stage,
        draws: Range<u32>,
        settings: &[Settings],
        meanwhile: impl Fn(Vec<Measured>) + Sync,
    ) -> Result<Vec<Measured>, Error> {
        let round = Round {
            stage,
            plan: self.plan,
            draws: draws.clone(),
            settings,
            fixed: &self.required,
        };
        let measured = |(settings, counts): (&Settings, Counts)| Measured {
            settings: settings.clone(),
            draws: draws.len() as u32,
            stability: Stability::of(&counts, self.candidates, self.measure),
            counts,
        };
        let points = |counts: Vec<Counts>| settings.iter().zip(counts).map(measured).collect();
        let counts = runner.run_beside(&self.learner, round, |so_far| meanwhile(points(so_far)))?;
        Ok(points(counts))
    }

    /// Adds the counts of `more` draws to a point's.
    pub(crate) fn pool(&self, point: &mut Measured, more: &Measured) {
        point.draws += more.draws;
        point.counts.add(&more.counts);
        point.stability = Stability::of(&point.counts, self.candidates, self.measure);
    }

    /// The positions that the rule could choose on a path from sparse to dense, the best first.
    pub(crate) fn ranking(&self, path: &[Measured]) -> Vec<usize> {
        let merit = |(point, merit): (&Measured, f64)| Stability {
            agreement: Some(merit),
            ..point.stability
        };
        self.rule.ranking(&Vec::from_iter(
            path.iter().zip(self.merits(path)).map(merit),
        ))
    }

    /// Each point's agreement, less a toll for its distance from the learner's default: its doubt
    /// for each factor of e. So ties go to the default, and only clear agreement moves far from it.
    pub(crate) fn merits(&self, path: &[Measured]) -> Vec<f64> {
        let default = self.problem.settings().values();
        let Some(home) = self.home(path) else {
            return Vec::new();
        };
        let merit = |(position, point): (usize, &Measured)| {
            let toll = if position < home { 1.0 } else { TOLL_IF_DENSER };
            point.stability.agreement.unwrap_or(0.0)
                - toll * point.stability.doubt * self.distance(&point.settings, default)
        };
        path.iter().enumerate().map(merit).collect()
    }

    /// The point that suits all rows as the one at `position` suits halves.
    pub(crate) fn for_all_rows(&self, path: &[Measured], position: usize) -> usize {
        let (Problem { learner, data, .. }, settings) = (self.problem, &path[position].settings);
        let moved = learner.for_all_rows(data.whole(), settings);
        if self.rule != Rule::Agreement || moved.is_empty() {
            return position;
        }
        let mut target = settings.values().clone();
        target.extend(moved);
        self.nearest(path, &target).unwrap_or(position)
    }

    /// The mean number of edges at `point` that knowledge does not require.
    pub(crate) fn free_edges(&self, point: &Measured) -> f64 {
        point.stability.mean_selected - self.required.len() as f64
    }

    /// Whether the halves agree at a point by more than the run's usual splits can tell from random
    /// picks.
    pub(crate) fn agrees(&self, point: Stability) -> bool {
        point.agreement > Some(point.doubt / f64::from(self.plan.draws()).sqrt())
    }

    /// Whether rows are drawn in groups or blocks.
    pub(crate) fn is_grouped(&self) -> bool {
        self.plan.population().groups().is_some()
    }

    /// The cells of the table, or none if it is plainly numeric, so that a subsample costs little.
    pub(crate) fn dear_cells(&self) -> usize {
        let data = self.problem.data;
        let is_plain =
            data.whole().kind() == DataKind::Continuous && data.readings().latent.is_empty();
        usize::from(!is_plain) * self.plan.population().rows() * data.names().len()
    }

    /// The point nearest to the learner's default.
    pub(crate) fn home(&self, path: &[Measured]) -> Option<usize> {
        self.nearest(path, self.problem.settings().values())
    }

    fn nearest(&self, path: &[Measured], target: &Overrides) -> Option<usize> {
        let distance = |&position: &usize| self.distance(&path[position].settings, target);
        (0..path.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The largest |log ratio| among the parameters that govern sparsity. A level α counts as
    /// −ln α, which is about proportional to a penalty. Any other parameter only breaks ties.
    fn distance(&self, settings: &Settings, target: &Overrides) -> f64 {
        let (mut largest, mut others) = (0.0_f64, 0.0);
        for Parameter {
            name,
            domain,
            sparser,
            ..
        } in &self.problem.parameters
        {
            match (&settings.values()[name], &target[name]) {
                (&Value::Number(a), &Value::Number(b)) if sparser.is_some() && a.min(b) > 0.0 => {
                    let is_level = *domain == Domain::Probability;
                    largest =
                        largest.max(if is_level { a.ln() / b.ln() } else { a / b }.ln().abs());
                }
                (a, b) => others += f64::from(a != b),
            }
        }
        largest + TIE * others
    }
}
