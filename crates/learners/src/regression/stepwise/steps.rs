//! R's search: add or drop whichever term lowers the criterion most, until none does.

use std::ops::RangeInclusive;

use resample::{Cancel, Failure};
use rustc_hash::FxHashSet;

use super::MOST_DF_PER_ROW;
use crate::regression::design_effect::Credit;
use crate::regression::fitted::Fitted;
use crate::regression::scores::Scores;
use crate::regression::{Current, Task};

/// Screening trusts a refit to change the deviance by its score or Wald statistic, within this
/// factor.
const MARGIN: f64 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Both,
    Forward,
    Backward,
}

enum Step {
    /// A term, after any marginals that the model lacks.
    Add(Vec<usize>),
    /// A term, with the credit that the model gives to its loss.
    Drop(usize, Credit),
}

/// A step, with a generous estimate of how far it would lower the criterion.
type Prospect = (Step, f64);

/// Drops the task's terms from `model` while that lowers the criterion, or the cap demands it.
pub(in crate::regression) fn prune<'a>(
    task: Task<'a>,
    model: Fitted<'a>,
    cancel: &Cancel,
) -> Result<Current, Failure> {
    Steps::new(task, Direction::Backward, true).settle(model, cancel)
}

pub(super) struct Steps<'a> {
    task: Task<'a>,
    direction: Direction,
    screened: bool,
    /// The candidates of each earlier model. Design effects differ between models, so without this
    /// the steps could go round in a circle.
    visited: FxHashSet<Vec<usize>>,
}

impl<'a> Steps<'a> {
    pub(super) fn new(task: Task<'a>, direction: Direction, screened: bool) -> Self {
        Self {
            task,
            direction,
            screened,
            visited: FxHashSet::default(),
        }
    }

    /// Steps from `model` until no step helps.
    pub(super) fn settle(
        mut self,
        mut model: Fitted<'a>,
        cancel: &Cancel,
    ) -> Result<Current, Failure> {
        while let Some(better) = self.step(&model, cancel)? {
            self.visited.insert(model.candidates().collect());
            model = better;
        }
        if model.candidates().count() > self.task.cap {
            let cause = "no model within the cap on selections could be fitted";
            return Err(Failure::Fit(cause.to_owned()));
        }
        Ok(model.into_current())
    }

    /// The best neighbour of `model`, if it is better. Only when no single term helps may one bring
    /// its marginals with it, which finds a U beside its flat line, and a pure interaction.
    fn step(&self, model: &Fitted<'a>, cancel: &Cancel) -> Result<Option<Fitted<'a>>, Failure> {
        let most = self.task.criterion.most_terms(self.task.replicate.rows());
        let room = match self.direction {
            Direction::Backward => 0,
            _ => (most.min(self.task.cap)).saturating_sub(model.candidates().count()),
        };
        let scores = (self.screened && room > 0).then(|| Scores::new(model, self.task.candidates));
        let additions = |sizes| self.additions(model, scores.as_ref(), sizes);
        let mut singles = additions(1..=room.min(1));
        singles.extend(self.drops(model));
        match self.best(model, singles, cancel)? {
            None => self.best(model, additions(2..=room), cancel),
            better => Ok(better),
        }
    }

    fn drops(&self, model: &Fitted<'a>) -> impl Iterator<Item = Prospect> {
        let criterion = self.task.criterion;
        let can_go = |&term: &usize| {
            self.direction != Direction::Forward && self.task.has(term) && !model.needs(term)
        };
        model.candidates().filter(can_go).map(move |term| {
            let credit = model.credit(&[term], criterion);
            let hope = match self.screened {
                true => model.price_of(term, criterion) - credit.of(model.wald(&[term]) / MARGIN),
                false => f64::INFINITY,
            };
            (Step::Drop(term, credit), hope)
        })
    }

    /// The additions whose number of terms is one of `sizes`.
    fn additions(
        &self,
        model: &Fitted<'a>,
        scores: Option<&Scores<'_>>,
        sizes: RangeInclusive<usize>,
    ) -> Vec<Prospect> {
        let (terms, criterion) = (self.task.replicate.data().terms(), self.task.criterion);
        let prospect = |&term: &usize| {
            let lacking = model.lacking(term);
            if model.holds(term) || !sizes.contains(&(lacking.clone().count() + 1)) {
                return None;
            }
            let hope = scores.map_or(f64::INFINITY, |scores| {
                let block = scores.block(term);
                let marginals = lacking.clone().count() as f64 * criterion.k();
                // A curve's penalty spares it much of the price of its columns.
                let spared = if terms[term].curve.is_some() {
                    MARGIN
                } else {
                    1.0
                };
                let hope = |(gain, df): (f64, f64)| {
                    MARGIN * (block.gain_of_marginals() + gain) - criterion.price(df / spared)
                };
                block.orders().map(hope).fold(f64::MIN, f64::max) - marginals
            });
            (hope > 0.0).then(|| (Step::Add(lacking.chain([term]).collect()), hope))
        };
        self.task.candidates.iter().filter_map(prospect).collect()
    }

    /// Refits the prospects from the most hopeful down, until none that is left could win. A step
    /// whose fit fails is not taken.
    fn best(
        &self,
        model: &Fitted<'a>,
        mut prospects: Vec<Prospect>,
        cancel: &Cancel,
    ) -> Result<Option<Fitted<'a>>, Failure> {
        prospects.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_over_cap = model.candidates().count() > self.task.cap;
        let (mut best, mut to_beat) = (None, if is_over_cap { f64::MIN } else { 0.0 });
        for (step, hope) in prospects {
            if hope <= to_beat {
                break;
            }
            let mut terms: Vec<usize> = model.candidates().collect();
            match &step {
                Step::Add(added) => terms.extend(added),
                Step::Drop(dropped, _) => terms.retain(|term| term != dropped),
            }
            terms.sort_unstable();
            if !self.visited.contains(&terms)
                && let Some(trial) = model.refit(terms, cancel)?
                && let Some(merit) = self.merit(model, &step, &trial, to_beat)
            {
                (best, to_beat) = (Some(trial), merit);
            }
        }
        Ok(best)
    }

    /// How far `step`, from `model` to `trial`, lowers the criterion, if it is allowed and that
    /// beats `to_beat`.
    fn merit(
        &self,
        model: &Fitted<'a>,
        step: &Step,
        trial: &Fitted<'a>,
        to_beat: f64,
    ) -> Option<f64> {
        let criterion = self.task.criterion;
        let gain = model.deviance() - trial.deviance();
        let price = trial.price(criterion) - model.price(criterion);
        match step {
            Step::Add(added) => {
                let is_allowed = gain - price > to_beat
                    && trial.df() <= MOST_DF_PER_ROW * self.task.replicate.rows() as f64
                    && trial.credit(added, criterion).of(gain) > price;
                is_allowed.then_some(gain - price)
            }
            Step::Drop(_, credit) => {
                Some(-price - credit.of(-gain)).filter(|&merit| merit > to_beat)
            }
        }
    }
}
