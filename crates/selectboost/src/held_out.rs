//! How well the selection predicts rows that it did not see.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use learners::regression::Loss;
use numerics::simd::sum;
use rayon::prelude::*;
use resample::{Counts, Failure, Learner, Progress, Runner, Stage, View};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::folds::Fold;
use crate::rule::Rule;
use crate::run::Run;
use crate::verdict::Verdict;
use crate::votes::Ballot;

/// The false discovery rates that are tried beside the run's own rule.
const LOOSER: [f64; 2] = [0.2, 0.5];
/// One of them is clearly better from this many standard errors.
const CLEARLY: f64 = 2.0;
/// It is worth its false terms only if it also adds this much to R².
const WORTHWHILE: f64 = 0.02;

/// The deviance per row in folds that the selection, and then the fit, did not see. Each fold's terms
/// come from one search and test of the other rows, without subsamples or draws.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct HeldOut {
    /// The number of folds.
    pub folds: usize,
    /// Of the base model.
    #[serde(with = "numerics::float")]
    pub base_deviance: f64,
    /// Of the selected model.
    #[serde(with = "numerics::float")]
    pub deviance: f64,
    /// The standard error of their difference.
    #[serde(with = "numerics::float")]
    pub std_error: f64,
    /// For a normal response, the share of the base model's squared error that the terms remove. For
    /// any other, its likeness 1 − exp(deviance − base deviance) (Cox and Snell 1989).
    #[serde(with = "numerics::float")]
    pub r_squared: f64,
    /// The best of the looser levels that predict clearly better, if any does.
    pub looser: Option<Looser>,
}

/// How the selection predicts at a higher false discovery rate.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Looser {
    /// That rate.
    pub fdr: f64,
    /// As in [`HeldOut`].
    #[serde(with = "numerics::float")]
    pub deviance: f64,
    /// As in [`HeldOut`].
    #[serde(with = "numerics::float")]
    pub r_squared: f64,
}

impl HeldOut {
    /// There is none without candidates, or if a fold leaves too few rows for the fits.
    pub(crate) fn of(run: &Run<'_>, runner: &Runner<'_>) -> Result<Option<Self>, Error> {
        let (data, folds) = (&run.study.data, &run.folds.0);
        if data.candidates().is_empty() || folds.is_empty() {
            return Ok(None);
        }
        let done = Mutex::new(0);
        let each = folds.par_iter().with_max_len(1).map(|fold| {
            let own = losses(run, fold);
            let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
            *done += 1;
            runner.report(Progress {
                stage: Stage::Extension,
                done: *done,
                total: folds.len() as u32,
            });
            own
        });
        let Ok(by_fold) = each.collect::<Result<Vec<_>, _>>() else {
            return Ok(runner.lone_context().cancel.check().map(|()| None)?);
        };

        let mass = data
            .design()
            .weights
            .as_deref()
            .map_or(run.rows.len() as f64, sum);
        let per_row = |of: usize| by_fold.iter().map(|fold| fold[of].deviance).sum::<f64>() / mass;
        let error = |a: usize, b: usize| {
            let (count, gap) = (by_fold.len() as f64, (per_row(a) - per_row(b)) * mass);
            let squares = by_fold
                .iter()
                .map(|fold| (fold[a].deviance - fold[b].deviance - gap / count).powi(2));
            (squares.sum::<f64>() * count / (count - 1.0)).sqrt() / mass
        };
        let squares = |of: usize| by_fold.iter().map(|fold| fold[of].squares).sum();
        let r_squared = |of: usize| match (squares(of), squares(0)) {
            (Some::<f64>(left), Some(whole)) => 1.0 - left / whole,
            _ => -(per_row(of) - per_row(0)).exp_m1(),
        };
        let better = (2..)
            .zip(looser(run.rule))
            .filter(|&(of, _)| per_row(1).min(per_row(0)) - per_row(of) > CLEARLY * error(1, of));
        let better = better.filter(|&(of, _)| r_squared(of) > r_squared(1) + WORTHWHILE);
        let best = better.min_by(|a, b| per_row(a.0).total_cmp(&per_row(b.0)));
        Ok(Some(Self {
            folds: folds.len(),
            base_deviance: per_row(0),
            deviance: per_row(1),
            std_error: error(0, 1),
            r_squared: r_squared(1),
            looser: best.map(|(of, fdr)| Looser {
                fdr,
                deviance: per_row(of),
                r_squared: r_squared(of),
            }),
        }))
    }
}

fn looser(rule: Rule) -> impl Iterator<Item = f64> {
    let is_looser = move |&level: &f64| !matches!(rule, Rule::Fdr(own) if own >= level);
    LOOSER.into_iter().filter(is_looser)
}

/// The loss in `fold` of the base model, of the run's rule, and of each looser level.
fn losses(run: &Run<'_>, fold: &Fold) -> Result<Vec<Loss>, Failure> {
    let (data, cancel) = (&run.study.data, &fold.context.cancel);
    let replicate = || run.learner.prepare(View::new(&fold.training));
    let vote = match fold.vote.get() {
        Some(vote) => vote.clone(),
        None => (run.voter()).vote(&replicate()?, &mut fold.context.clone())?,
    };
    let counts = Counts::of_fit(&Ok(vote));
    let votes = (&counts, &Verdict::of_votes(data, &counts));
    let mut held = data.candidates().to_vec();
    held.retain(|&term| Ballot::new(data).share_held(&counts, term) > 0.0);
    // Only a term that does not pass alone can become a stand-in.
    let sets = |level| match held.iter().all(|&term| votes.1.q[term] <= level) {
        true => Ok(Vec::new()),
        false => (run.thinning((&replicate()?, held), votes, level, cancel)?).sets(),
    };
    let own = run.decide_with(votes, sets)?.chosen(data);
    let mut models = vec![Vec::new(), own.clone()];
    models.extend(looser(run.rule).map(|level| {
        let all = votes.1.passing(data, level).into_iter().chain(own.clone());
        Vec::from_iter(BTreeSet::from_iter(all))
    }));
    let mut unseen = run.rows.clone();
    unseen.retain(|row| fold.training.binary_search(row).is_err());
    data.held_out_losses(&models, &fold.training, &unseen, cancel)
}
