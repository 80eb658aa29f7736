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
        Box::new(Steps {
            task,
            direction: Direction::of(task.settings),
            screened: task.settings.word("refit") == "screened",
            visited: FxHashSet::default(),
        })
    }
}

struct Steps<'a> {
    task: Task<'a>,
    direction: Direction,
    screened: bool,
    /// The candidates of each model so far. Design effects differ between models, so without this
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
        let mut model = Fitted::new(self.task.replicate, terms, start, cancel)?;
        self.visited.clear();
        loop {
            self.visited.insert(model.candidates().collect());
            match self.step(&model, cancel)? {
                Some(better) => model = better,
                None => break,
            }
        }
        if model.candidates().count() > self.task.cap {
            let cause = "no model within the cap on selections could be fitted";
            return Err(Failure::Fit(cause.to_owned()));
        }
        *current = model.into_current();
        Ok(())
    }
}

impl<'a> Steps<'a> {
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

    /// The drops that are allowed, where `to_beat` is the merit of the best addition.
    fn drops(&self, model: &Fitted<'a>, held: &[usize], to_beat: f64) -> Vec<Prospect> {
        let terms = self.task.replicate.data().terms();
        let needs = |other: usize, term| terms[other].marginals.contains(&term);
        let can_go = |&term: &usize| {
            self.direction != Direction::Forward
                && self.task.has(term)
                && !held.iter().any(|&other| needs(other, term))
                && !self.visited.contains(&Step::Drop(term).applied_to(held))
        };
        let prospect = |term| (Step::Drop(term), self.hope_of_drop(model, term, to_beat));
        let droppable = held.iter().copied().filter(can_go);
        most_hopeful_first(droppable.map(prospect).collect())
    }

    /// Closer bounds on the loss cost more, so each is tried only if it could rule the drop out.
    fn hope_of_drop(&self, model: &Fitted<'a>, term: usize, to_beat: f64) -> f64 {
        if !self.screened {
            return f64::INFINITY;
        }
        let price = model.price_of(term, self.task.criterion);
        let most = price - screen::least_loss(0.0);
        if most <= to_beat {
            return most;
        }
        let (wald, credit) = (model.wald(&[term]), self.credit(model, &[term]));
        let hope = price - credit(screen::least_loss(wald));
        match hope > to_beat && price - credit(wald) <= to_beat {
            true => price - credit(screen::probed_loss(&self.task, model, term)),
            false => hope,
        }
    }

    /// The additions that could help, among those whose number of terms is one of `sizes`.
    fn additions(
        &self,
        held: &[usize],
        scores: Option<&Scores<'_>>,
        sizes: RangeInclusive<usize>,
    ) -> Vec<Prospect> {
        let terms = self.task.replicate.data().terms();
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
            let line = scores.zip(step.line(replicate.data()));
            if self.visited.contains(&terms)
                || lead.as_ref().is_some_and(|lead| self.can_wait(&step, lead))
                || line.is_some_and(|(scores, line)| scores.rules_out(line, to_beat))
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
            Step::Drop(term) => -price - self.credit(model, &[*term])(-gain),
        };
        let is_allowed = || match &step {
            Step::Add(added) => {
                self.is_within_rows(&trial) && self.credit(&trial, added)(gain) > price
            }
            Step::Drop(_) => true,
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

    /// Gives the part of a gain from `terms` that counts, judged in the `larger` model that has them.
    fn credit(&self, larger: &Fitted<'a>, terms: &[usize]) -> impl Fn(f64) -> f64 + use<> {
        let effect = (self.task.criterion.is_robust()).then(|| larger.design_effect(terms));
        move |gain| effect.map_or(gain, |effect| effect.discount(gain))
    }
}

fn most_hopeful_first(mut prospects: Vec<Prospect>) -> Vec<Prospect> {
    prospects.sort_by(|a, b| b.1.total_cmp(&a.1));
    prospects
}
