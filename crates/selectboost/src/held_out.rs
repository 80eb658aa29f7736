//! How well the selection predicts rows that it did not see.

use numerics::simd::sum;
use rayon::prelude::*;
use resample::{Context, Failure, Learner, Purpose, RowPlan, Runner, Scheme, View};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::decision::Decision;
use crate::rule::Rule;
use crate::run::Run;
use crate::sets::Thinning;
use crate::verdict::Verdict;

const FOLDS: usize = 10;
/// The false discovery rates that are tried beside the run's own rule, the loosest first.
const LOOSER: [f64; 2] = [0.5, 0.2];
/// One of them is clearly better from this many standard errors.
const CLEARLY: f64 = 2.0;

/// The deviance per row in folds that the selection, and then the fit, did not see. Each fold's
/// terms come from one search, without the vote.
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
    /// There is none without candidates, or if a fold's fits fail.
    pub(crate) fn of(run: &Run<'_>, runner: &Runner<'_>) -> Result<Option<Self>, Error> {
        let (data, population) = (&run.study.data, run.plan.population());
        if data.candidates().is_empty() {
            return Ok(None);
        }
        let stream = &mut runner.seed().stream(Purpose::Folds, 1, 0);
        let folds = population.folds(FOLDS.min(population.units()), stream);
        let lone = runner.lone_context();
        let context = Context {
            parallel: false,
            ..lone
        };
        let seed = runner.seed();
        let each = folds
            .par_iter()
            .map(|fold| deviances(run, fold, seed, &mut context.clone()));
        let by_fold: Vec<Vec<f64>> = match each.collect() {
            Err(Failure::Fit(_)) => return Ok(None),
            finished => finished?,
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
fn deviances(
    run: &Run<'_>,
    fold: &[u32],
    seed: resample::Seed,
    context: &mut Context,
) -> Result<Vec<f64>, Failure> {
    let (data, selector) = (&run.study.data, &run.learner.selector);
    let mut training = run.rows.clone();
    training.retain(|row| fold.binary_search(row).is_err());
    // The prices are those of a subsample, so the search gets no more rows than one has.
    let plan = run.study.population(&training).ok().and_then(|population| {
        let share = run.plan.size() as f64 / population.units() as f64;
        RowPlan::new(population, Scheme::Subsample, share, 2).ok()
    });
    let searched = plan.map_or_else(
        || training.clone(),
        |plan| plan.within(&training).draw(seed, 0).swap_remove(0),
    );
    let replicate = selector.prepare(View::new(&searched))?;
    let (selection, findings) = selector.fit_and_test(&replicate, run.lambda, context)?;

    let verdict = Verdict::of_findings(data, &findings);
    let held = Vec::from_iter(findings.iter().filter(|of| of.is_held).map(|of| of.term));
    let inquiry = selector.inquire(&replicate, &held, &context.cancel)?;
    let mut thinning = Thinning::new(data, inquiry, &verdict, held);
    let mut at = |level| {
        let sets = thinning.sets(level)?;
        Ok(Decision::by_q(data, (&verdict, &sets), level, |_| 1.0).chosen(data))
    };
    let mut models = looser(run.rule)
        .map(&mut at)
        .collect::<Result<Vec<_>, Failure>>()?;
    let own = match run.rule {
        Rule::Fdr(level) => at(level)?,
        Rule::ExpectedFalse(most) => Decision::by_expected_false(data, &verdict, most).stable,
        Rule::Proportion(_) => selection.items().iter().map(|of| of.0 as usize).collect(),
    };
    models.splice(..0, [Vec::new(), own]);
    data.held_out_deviances(&models, &training, fold, &context.cancel)
}
