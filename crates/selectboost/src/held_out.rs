//! How well the selection predicts rows that it did not see.

use numerics::simd::sum;
use rayon::prelude::*;
use resample::{Cancel, Purpose, Round, RowPlan, Runner, Seed};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::rule::Rule;
use crate::run::Run;

const FOLDS: usize = 5;
/// The fewest draws that make a vote.
const DRAWS: u32 = 3;
/// The false discovery rates that are tried beside the run's own rule, the loosest first.
const LOOSER: [f64; 2] = [0.5, 0.2];
/// One of them is clearly better from this many standard errors.
const CLEARLY: f64 = 2.0;

/// The deviance per row in folds that the selection, and then the fit, did not see. Each fold's terms
/// come from a vote of only three subsamples, without draws.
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
    /// 1 − exp(deviance − base deviance): for a normal mean, the share of the base model's squared
    /// error that the terms remove.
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
        let (data, population) = (&run.study.data, run.plan.population());
        if data.candidates().is_empty() {
            return Ok(None);
        }
        let stream = &mut runner.seed().stream(Purpose::Folds, 1, 0);
        let folds = population.folds(FOLDS.min(population.units()), stream);
        let (seed, cancel) = (runner.seed(), runner.lone_context().cancel);
        let each = folds
            .par_iter()
            .map(|fold| deviances(run, fold, seed, &cancel));
        let Ok(by_fold) = each.collect::<Result<Vec<_>, _>>() else {
            return Ok(cancel.check().map(|()| None)?);
        };

        let mass = data
            .design()
            .weights
            .as_deref()
            .map_or(run.rows.len() as f64, sum);
        let per_row = |of: usize| by_fold.iter().map(|fold| fold[of]).sum::<f64>() / mass;
        let error = |a: usize, b: usize| {
            let (count, gap) = (by_fold.len() as f64, (per_row(a) - per_row(b)) * mass);
            let squares = by_fold
                .iter()
                .map(|fold| (fold[a] - fold[b] - gap / count).powi(2));
            (squares.sum::<f64>() * count / (count - 1.0)).sqrt() / mass
        };
        let r_squared = |of: usize| -(per_row(of) - per_row(0)).exp_m1();
        let better = (2..)
            .zip(looser(run.rule))
            .filter(|&(of, _)| per_row(1).min(per_row(0)) - per_row(of) > CLEARLY * error(1, of));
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

/// The deviance in `fold` of the base model, of the run's rule, and of each looser level.
fn deviances(run: &Run<'_>, fold: &[u32], seed: Seed, cancel: &Cancel) -> Result<Vec<f64>, Error> {
    let (data, mut training) = (&run.study.data, run.rows.clone());
    training.retain(|row| fold.binary_search(row).is_err());
    let (population, whole) = (run.study.population(&training)?, &run.plan);
    let subsamples = DRAWS * whole.subsamples_per_draw();
    let plan =
        RowPlan::new(population, whole.scheme(), whole.fraction(), subsamples)?.within(&training);
    let runner = &mut Runner::new(seed).watched(&(), cancel.clone());
    let counts = runner.run(&run.voter(), Round::main(&plan, &[None]))?;

    let rules = Vec::from_iter(looser(run.rule).map(Rule::Fdr).chain([run.rule]));
    let decisions = run.decide_by(&rules, &counts[0], &training, cancel)?;
    let mut models = Vec::from_iter(decisions.iter().map(|decision| decision.chosen(data)));
    models.rotate_right(1);
    models.insert(0, Vec::new());
    Ok(data.held_out_deviances(&models, &training, fold, cancel)?)
}
