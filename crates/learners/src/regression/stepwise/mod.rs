//! Stepwise selection on a generalised Akaike criterion, jointly over the parameters.

mod leap;
mod screen;
mod step;

use std::ops::RangeInclusive;

use gamlss::fitter::Start;
use resample::{Cancel, Context, Failure};
use rustc_hash::FxHashSet;

use super::fitted::Fitted;
use super::{Criterion, Current, Engine, Search, Task, TermData};
use crate::settings::{Domain, Parameter, Settings};
use screen::Scores;
use step::Step;

/// A model may spend at most this share of its rows on degrees of freedom. Nearer to saturation,
/// the spread collapses and any term seems to gain.
const MOST_DF_PER_ROW: f64 = 0.5;

/// Adds or drops whichever term lowers the criterion most, until none does.
#[derive(Debug, Clone, Copy)]
pub struct Stepwise;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Direction {
    Both,
    Forward,
    Backward,
}

impl Direction {
    fn of(settings: &Settings) -> Self {
        match settings.word("direction") {
            "forward" => Self::Forward,
            "backward" => Self::Backward,
            _ => Self::Both,
        }
    }
}

impl Engine for Stepwise {
    fn name(&self) -> &str {
        "stepwise"
    }

    fn parameters(&self) -> Vec<Parameter> {
        let directions = Domain::Choice(&["both", "forward", "backward"]);
        let refits = Domain::Choice(&["screened", "all"]);
        let mut parameters = Criterion::parameters();
        parameters.push(Parameter::new("direction", directions, "both"));
        parameters.push(Parameter::new("refit", refits, "screened"));
        parameters
    }

    fn check(
        &self,
        data: &TermData,
        candidates: &[usize],
        settings: &Settings,
        fraction: f64,
    ) -> Result<(), String> {
        let terms = data.base().iter().chain(candidates);
        let columns: usize = terms.map(|&term| data.terms()[term].columns.len()).sum();
        let rows = (fraction * data.design().rows.len() as f64).floor();
        let most = (MOST_DF_PER_ROW * rows).min(gamlss::limits::MODEL_COLUMNS as f64);
        if Direction::of(settings) == Direction::Backward && columns as f64 > most {
            return Err(format!(
                "a backward search starts from all {columns} columns, too many for subsamples of \
                 {rows} rows; use direction=both, or fewer candidates"
            ));
        }
        Ok(())
    }

    fn start<'a>(&self, task: Task<'a>) -> Box<dyn Search + 'a> {
        let screened = task.settings.word("refit") == "screened";
        Box::new(Steps::new(task, Direction::of(task.settings), screened))
    }
}

/// Drops the task's terms from `model` while that lowers the criterion, or the cap demands it.
pub(super) fn prune<'a>(
    task: Task<'a>,
    model: Fitted<'a>,
    cancel: &Cancel,
) -> Result<Current, Failure> {
    Steps::new(task, Direction::Backward, true).settle(model, cancel)
}

struct Steps<'a> {
    task: Task<'a>,
    direction: Direction,
    screened: bool,
    /// The candidates of each earlier model. Design effects differ between models, so without this
    /// the steps could go round in a circle.
    visited: FxHashSet<Vec<usize>>,
}

/// A step, with a generous estimate of how far it would lower the criterion.
type Prospect = (Step, f64);

/// The best step so far, with its fit and how far it lowers the criterion.
struct Lead<'a> {
    step: Step,
    model: Fitted<'a>,
    merit: f64,
}

impl Search for Steps<'_> {
    fn select(
        &mut self,
        current: &mut Current,
        _: Option<f64>,
        context: &mut Context,
    ) -> Result<(), Failure> {
        let mut terms: Vec<usize> = current.terms.keys().copied().collect();
        if self.direction != Direction::Both {
            terms.retain(|&term| !self.task.has(term));
        }
        if self.direction == Direction::Backward {
            terms.extend(self.task.candidates);
        }
        let (start, cancel) = (Start::Warm(&current.eta), &context.cancel);
        let model = Fitted::new(self.task.replicate, terms, start, cancel)?;
        *current = self.settle(model, cancel)?;
        Ok(())
    }
}

impl<'a> Steps<'a> {
    fn new(task: Task<'a>, direction: Direction, screened: bool) -> Self {
        Self {
            task,
            direction,
            screened,
            visited: FxHashSet::default(),
        }
    }

    /// Steps from `model` until no step helps.
    fn settle(&mut self, mut model: Fitted<'a>, cancel: &Cancel) -> Result<Current, Failure> {
        self.visited.clear();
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
        let held: Vec<usize> = model.candidates().collect();
        let most = self.task.criterion.most_terms(self.task.replicate.rows());
        let room = match self.direction {
            Direction::Backward => 0,
            _ => most.min(self.task.cap).saturating_sub(held.len()),
        };
        let scores = (self.screened && room > 0).then(|| Scores::new(&self.task, model));
        let additions = |sizes| self.additions(&held, scores.as_ref(), sizes);

        let singles = additions(1..=room.min(1));
        if let Some(larger) = self.leap(model, &singles, room, cancel)? {
            return Ok(Some(larger));
        }
        let best = |prospects, lead| self.best(model, scores.as_ref(), prospects, lead, cancel);
        let mut lead = best(singles, None)?;
        let drops = self.drops(model, &held, self.to_beat(&held, lead.as_ref()));
        lead = best(drops, lead)?;
        if lead.is_none() {
            lead = best(additions(2..=room), None)?;
        }
        Ok(lead.map(|lead| lead.model))
    }

    /// The merit that a step must exceed. Any will do while the model is beyond the cap.
    fn to_beat(&self, held: &[usize], lead: Option<&Lead<'a>>) -> f64 {
        match lead {
            Some(lead) => lead.merit,
            None if held.len() > self.task.cap => f64::MIN,
            None => 0.0,
        }
    }

    /// The drops whose merit could exceed `to_beat`.
    fn drops(&self, model: &Fitted<'a>, held: &[usize], to_beat: f64) -> Vec<Prospect> {
        let terms = self.task.replicate.data().terms();
        let needs = |other: usize, term| terms[other].marginals.contains(&term);
        let can_go = |&term: &usize| {
            self.direction != Direction::Forward
                && self.task.has(term)
                && !held.iter().any(|&other| needs(other, term))
        };
        let prospect = |term| {
            let (criterion, is_exhaustive) = (self.task.criterion, !self.screened);
            let price = model.price_of(term, criterion);
            // A drop saves no more than the price, so its design effect is seldom needed.
            (is_exhaustive || price - screen::least_loss(0.0) > to_beat).then(|| {
                let credit = model.credit(&[term], criterion);
                let hope = match is_exhaustive {
                    true => f64::INFINITY,
                    false => price - credit.of(screen::least_loss(model.wald(&[term]))),
                };
                (Step::Drop(term, credit), hope)
            })
        };
        let droppable = held.iter().copied().filter(can_go);
        let prospects = droppable.filter_map(prospect);
        most_hopeful_first(prospects.filter(|of| of.1 > to_beat).collect())
    }

    /// The additions that could help, among those whose number of terms is one of `sizes`.
    fn additions(
        &self,
        held: &[usize],
        scores: Option<&Scores<'_>>,
        sizes: RangeInclusive<usize>,
    ) -> Vec<Prospect> {
        let terms = self.task.replicate.data().terms();
        if sizes.is_empty() {
            return Vec::new();
        }
        let is_new = |term: &&usize| held.binary_search(term).is_err();
        let (mut prospects, mut added) = (Vec::new(), Vec::new());
        for &term in self.task.candidates.iter().filter(is_new) {
            added.clear();
            added.extend(terms[term].marginals.iter().filter(is_new));
            added.push(term);
            if sizes.contains(&added.len()) {
                let hope = scores.map_or(f64::INFINITY, |scores| scores.hope(&added));
                prospects.extend((hope > 0.0).then(|| (Step::Add(added.clone()), hope)));
            }
        }
        most_hopeful_first(prospects)
    }

    /// Refits the prospects from the most hopeful down, until none that is left could win. A step
    /// whose fit fails is not taken.
    fn best(
        &self,
        model: &Fitted<'a>,
        scores: Option<&Scores<'_>>,
        prospects: Vec<Prospect>,
        mut lead: Option<Lead<'a>>,
        cancel: &Cancel,
    ) -> Result<Option<Lead<'a>>, Failure> {
        let (replicate, held) = (self.task.replicate, model.candidates().collect::<Vec<_>>());
        for (step, hope) in prospects {
            let to_beat = self.to_beat(&held, lead.as_ref());
            if hope <= to_beat {
                break;
            }
            let terms = step.applied_to(&held);
            if self.visited.contains(&terms)
                || lead.as_ref().is_some_and(|lead| self.can_wait(&step, lead))
                || self.is_ruled_out(model, scores, &step, to_beat)
            {
                continue;
            }
            // The fit of a twin is a far better start than the model that lacks them both.
            let is_twin =
                |lead: &&Lead<'a>| self.screened && step.is_twin_of(&lead.step, replicate);
            let start = lead
                .as_ref()
                .filter(is_twin)
                .map_or(model, |twin| &twin.model);
            if let Some(trial) = Fitted::attempt(replicate, terms, start.warm(), cancel)? {
                lead = self.judge(model, step, trial, to_beat).or(lead);
            }
        }
        Ok(lead)
    }

    /// Whether one evaluation of the deviance shows that the merit of `step` is at most `to_beat`.
    fn is_ruled_out(
        &self,
        model: &Fitted<'a>,
        scores: Option<&Scores<'_>>,
        step: &Step,
        to_beat: f64,
    ) -> bool {
        let &Step::Drop(term, credit) = step else {
            let line = scores.zip(step.line(self.task.replicate.data()));
            return line.is_some_and(|(scores, line)| scores.rules_out(line, to_beat));
        };
        let falls_short =
            |loss| model.price_of(term, self.task.criterion) - credit.of(loss) <= to_beat;
        self.screened
            && falls_short(model.wald(&[term]))
            && falls_short(screen::probed_loss(&self.task, model, term))
    }

    /// The lead that `step` from `model` to `trial` takes, if it is allowed and beats `to_beat`.
    fn judge(
        &self,
        model: &Fitted<'a>,
        step: Step,
        trial: Fitted<'a>,
        to_beat: f64,
    ) -> Option<Lead<'a>> {
        let gain = model.deviance() - trial.deviance();
        let price = trial.price(self.task.criterion) - model.price(self.task.criterion);
        let merit = match &step {
            Step::Add(_) => gain - price,
            Step::Drop(_, credit) => -price - credit.of(-gain),
        };
        let is_allowed = || match &step {
            Step::Add(added) => {
                self.is_within_rows(&trial)
                    && trial.credit(added, self.task.criterion).of(gain) > price
            }
            Step::Drop(..) => true,
        };
        (merit > to_beat && is_allowed()).then_some(Lead {
            step,
            model: trial,
            merit,
        })
    }

    /// Whether screening passes over `step` for now. While a term of μ gains more than one unit a
    /// row, fits that bend the other parameters to stand in for it are slow and of no use.
    fn can_wait(&self, step: &Step, lead: &Lead<'a>) -> bool {
        let replicate = self.task.replicate;
        self.screened
            && lead.merit > replicate.rows() as f64
            && lead.step.adds_to_mu(replicate.data())
            && !step.adds_to_mu(replicate.data())
    }

    fn is_within_rows(&self, model: &Fitted<'a>) -> bool {
        model.df() <= MOST_DF_PER_ROW * self.task.replicate.rows() as f64
    }
}

fn most_hopeful_first(mut prospects: Vec<Prospect>) -> Vec<Prospect> {
    prospects.sort_by(|a, b| b.1.total_cmp(&a.1));
    prospects
}
