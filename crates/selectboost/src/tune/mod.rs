//! Comparing configurations of `select`, by their stability or their held-out deviance.

mod configs;
mod trials;

use std::collections::BTreeMap;

use gamlss::Family;
use learners::settings::Value;
use resample::{Cancel, Purpose, Runner, Seed, Stage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::run::Run;
use crate::select::{DEFAULT_SUBSAMPLES, select_in};
use crate::study::Study;
use crate::{Error, Options, Problem, Selected, TermSpec, limits};
use configs::Candidate;
pub use configs::Config;
use trials::Trial;

/// Under a rule that tests, and under a threshold.
const TRIAL_SUBSAMPLES: [u32; 2] = [20, 30];

/// What configurations are compared by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// Σ max(proportion − threshold, 0), less `score_lambda` for each stable term.
    Stability,
    /// Minus the held-out deviance, with the selection repeated inside each fold.
    Deviance,
}

/// What to compare, and how.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TuneOptions {
    /// What all configurations share, and how the winner is run in full.
    #[serde(flatten)]
    pub select: Options,
    /// The values to try for `family`, an option or an engine's parameter. Every combination is a
    /// configuration. The word `off` unsets an option such as `c0`.
    #[serde(rename = "try")]
    pub tried: BTreeMap<String, Vec<Value>>,
    /// The score: by default `stability`, or `deviance` if rules or families are tried.
    pub metric: Option<Metric>,
    /// What the stability score charges for each stable term.
    pub score_lambda: f64,
    /// The number of folds of the deviance score.
    pub folds: usize,
    /// The number of subsamples of each configuration: 20 (30 under `threshold`), or `subsamples` if that
    /// is fewer.
    pub trial_subsamples: Option<u32>,
}

impl Default for TuneOptions {
    fn default() -> Self {
        Self {
            select: Options::default(),
            tried: BTreeMap::new(),
            metric: None,
            score_lambda: 0.0,
            folds: 3,
            trial_subsamples: None,
        }
    }
}

/// The configurations' scores, and the full run of the best.
#[derive(Debug, Clone)]
pub struct Tuned {
    /// The options, with those of the comparison filled in.
    pub options: TuneOptions,
    /// Every configuration, best first. Ties keep the order in which the values were given.
    pub scores: Vec<Score>,
    /// The full run of the first, with the warnings of the comparison.
    pub selected: Selected,
}

/// How one configuration did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The values that were tried.
    pub config: Config,
    /// Higher is better. It is −∞ if the fits failed, or found a held-out row impossible.
    #[serde(with = "numerics::float")]
    pub score: f64,
}

/// Scores every configuration on a few subsamples, and runs the best in full.
pub fn tune(
    problem: &Problem<'_>,
    options: &TuneOptions,
    runner: &mut Runner<'_>,
) -> Result<Tuned, Error> {
    let (options, metric, subsamples) = options.resolved()?;
    let candidates = configs::product(&options.tried, problem, &options.select)?;
    let studies = studies(
        problem,
        &options,
        &candidates,
        &runner.lone_context().cancel,
    )?;
    let study = |candidate: &Candidate| {
        let mut all = studies.iter();
        let own = all.find(|study| study.data.family() == candidate.family);
        own.unwrap_or(&studies[0])
    };

    // One trial for each configuration and fold.
    let folds = match metric {
        Metric::Stability => vec![Vec::new()],
        Metric::Deviance => folds(&studies[0], options.folds, runner.seed())?,
    };
    let mut trials = Vec::new();
    for candidate in &candidates {
        let (study, own) = (study(candidate), &candidate.options);
        // A wrong option of the full run should not wait for the comparison.
        Run::new(study, study.rows(), own, DEFAULT_SUBSAMPLES)?;
        for held_out in &folds {
            trials.push(Trial::new(study, own, held_out, subsamples)?);
        }
    }
    let parts = trials::score(trials, options.score_lambda, runner)?;
    let (ranked, warnings) = rank(&candidates, parts.chunks(folds.len()))?;

    let best = ranked[0].0;
    let mut selected = select_in(study(best), &best.options, Stage::Extension, runner)?;
    selected.warnings.extend(warnings);
    if options.tried.contains_key("family") {
        let blocks = selected.spec.blocks;
        selected.spec = TermSpec {
            blocks,
            guess_family: false,
            ..problem.spec.clone()
        };
    }
    if metric == Metric::Stability && options.needs_deviance() {
        let advice = "use the metric `deviance`";
        let warning = format!("Stability cannot compare thresholds or families; {advice}.");
        selected.warnings.push(warning);
    }
    let score = |(candidate, score): (&Candidate, f64)| Score {
        config: candidate.config.clone(),
        score,
    };
    Ok(Tuned {
        scores: ranked.into_iter().map(score).collect(),
        selected,
        options,
    })
}

impl TuneOptions {
    /// The checked options with their defaults, their metric, and the subsamples of a trial.
    fn resolved(&self) -> Result<(Self, Metric, u32), Error> {
        if !(2..=limits::FOLDS).contains(&self.folds) {
            return Err(Error::Usage(format!(
                "there cannot be {} folds; use from 2 to the limit of {}",
                self.folds,
                limits::FOLDS
            )));
        } else if !(0.0..f64::INFINITY).contains(&self.score_lambda) {
            return Err(Error::usage("`score_lambda` must be a number from 0 up"));
        }
        let metric = self.metric.unwrap_or(match self.needs_deviance() {
            true => Metric::Deviance,
            false => Metric::Stability,
        });
        let most = self.select.voting.sampling.subsamples.unwrap_or(u32::MAX);
        let usual = TRIAL_SUBSAMPLES[usize::from(self.select.voting.threshold.is_some())];
        let subsamples = self.trial_subsamples.unwrap_or(usual.min(most));
        let resolved = Self {
            metric: Some(metric),
            trial_subsamples: Some(subsamples),
            ..self.clone()
        };
        Ok((resolved, metric, subsamples))
    }

    fn needs_deviance(&self) -> bool {
        let rules = ["threshold", "fdr", "max_false", "max-false", "family"];
        rules.iter().any(|&name| self.tried.contains_key(name))
    }
}

/// The design of each family. Scores are comparable only on the same rows.
fn studies<'a>(
    problem: &Problem<'a>,
    options: &TuneOptions,
    candidates: &[Candidate],
    cancel: &Cancel,
) -> Result<Vec<Study<'a>>, Error> {
    if !options.tried.contains_key("family") {
        return Ok(vec![Study::new(problem, problem.spec, cancel)?]);
    }
    let is_tried = |family: &Family| candidates.iter().any(|one| one.family == *family);
    let study = |family| Study::new(problem, &problem.spec.in_family(family), cancel);
    let studies = Family::all().filter(is_tried).map(study);
    let studies = studies.collect::<Result<Vec<_>, _>>()?;
    for pair in studies.windows(2) {
        let [a, b] = [0, 1].map(|place| &pair[place].data);
        let problem = if a.design().rows != b.design().rows {
            "missing values leave them different rows; drop the incomplete rows first"
        } else if a.family().support().is_discrete() != b.family().support().is_discrete() {
            "only one is discrete; try families of one kind"
        } else {
            continue;
        };
        let (a, b) = (a.family(), b.family());
        return Err(Error::Usage(format!(
            "families {a} and {b} cannot be compared, as {problem}"
        )));
    }
    Ok(studies)
}

fn folds(study: &Study<'_>, count: usize, seed: Seed) -> Result<Vec<Vec<u32>>, Error> {
    let population = study.population(&study.rows())?;
    if population.units() < count {
        return Err(Error::Usage(format!(
            "{count} folds are more than the rows or groups; use fewer"
        )));
    }
    Ok(population.folds(count, &mut seed.stream(Purpose::Folds, 0, 0)))
}

type Ranking<'a> = (Vec<(&'a Candidate, f64)>, Vec<String>);

/// Adds up each configuration's `parts` and puts the best first, with a warning for each that has
/// no score.
fn rank<'a, 'b>(
    candidates: &'a [Candidate],
    parts: impl Iterator<Item = &'b [Result<f64, String>]>,
) -> Result<Ranking<'a>, Error> {
    let (mut ranked, mut warnings) = (Vec::new(), Vec::new());
    for (candidate, parts) in candidates.iter().zip(parts) {
        let score: Result<f64, String> = parts.iter().cloned().sum();
        if let Err(cause) = &score {
            let values = candidate.config.iter();
            let values: Vec<_> = values.map(|(name, to)| format!("{name}={to}")).collect();
            warnings.push(format!("No score for {}: {cause}.", values.join(", ")));
        }
        ranked.push((candidate, score.unwrap_or(f64::NEG_INFINITY)));
    }
    if warnings.len() == ranked.len() {
        let first = &warnings[0];
        return Err(Error::Fit(format!("every configuration failed. {first}")));
    }
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok((ranked, warnings))
}
