//! Selection along a grid of c0: how much perturbation each term withstands.

use confidence::{C0Grid, Estimate, Frequency, Functionals, Integration, Summary};
use gamlss::Parameter;
use resample::correlated::Correlations;
use resample::{Counts, Item, Runner, Stage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::run::Run;
use crate::study::Study;
use crate::{Error, Options, Problem, Selected, limits};

/// The default number under the proportion rule.
const DEFAULT_SUBSAMPLES: u32 = 60;

/// How to run the grid.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BoostOptions {
    /// How to select at each c0. Its own `c0` must not be set.
    #[serde(flatten)]
    pub select: Options,
    /// The values of c0: by default 0.1 to 0.9 by 0.1.
    pub c0_grid: Option<C0Grid>,
    /// Take the deciles of the candidates' |correlations| as the grid.
    pub deciles: bool,
    /// Rank terms by the Wilson lower bounds of their proportions.
    pub conservative: bool,
    /// How curves are integrated.
    pub integration: Integration,
}

/// The terms' curves, and the run at the best c0.
#[derive(Debug, Clone)]
pub struct Boosted {
    /// The options, with the defaults filled in.
    pub options: BoostOptions,
    /// The chosen c0.
    pub c0: f64,
    /// The run at that c0, with the warnings of all.
    pub selected: Selected,
    /// The score of each c0.
    pub c0_scores: Vec<C0Score>,
    /// Each candidate's proportion at each c0. The points that are `stable` at one c0 are its
    /// stable set.
    pub curves: Vec<CurvePoint>,
    /// What each candidate's curve comes to, best first.
    pub confidence: Vec<Confidence>,
}

/// How much stability is left at one c0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct C0Score {
    /// The correlation threshold.
    pub c0: f64,
    /// Σ max(proportion − threshold, 0) over the candidates.
    pub score: f64,
    /// The number of candidates that reach the threshold.
    pub stable: usize,
}

/// One candidate at one c0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    /// The parameter.
    pub parameter: Parameter,
    /// The term's label.
    pub term: String,
    /// The correlation threshold.
    pub c0: f64,
    /// The share of the replicates that selected the term.
    pub proportion: f64,
    /// Whether that reached the threshold.
    pub stable: bool,
}

/// The summary of one candidate's curve.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Confidence {
    /// The parameter.
    pub parameter: Parameter,
    /// The term's label.
    pub term: String,
    /// What the curve comes to.
    #[serde(flatten)]
    pub functionals: Functionals,
}

/// Selects terms at each c0 of a grid, on the same subsamples, and returns the best c0's model with
/// every candidate's curve.
pub fn boost(
    problem: &Problem<'_>,
    options: &BoostOptions,
    runner: &mut Runner<'_>,
) -> Result<Boosted, Error> {
    let study = Study::new(problem, problem.spec, &runner.lone_context().cancel)?;
    let grid = options.grid(&study)?;
    let run = Run::whole(&study, &options.select, DEFAULT_SUBSAMPLES, runner)?;
    let counts = run.count(grid.values(), Stage::Main, runner)?;
    let failures = failures(&grid, &counts)?;

    let scores: Vec<f64> = counts.iter().map(|at| run.stability(at)).collect();
    let best = grid.choose(&scores);
    let c0 = grid.values()[best];
    let mut selected = Selected::new(&run, &counts[best], runner)?;
    selected.options.c0 = Some(c0);
    let elsewhere = failures.into_iter().filter(|(at, _)| *at != c0);
    let elsewhere = elsewhere.map(|(at, warning)| format!("At c0 = {at}, {warning}"));
    selected.warnings.extend(elsewhere);

    let score = |place: usize| C0Score {
        c0: grid.values()[place],
        score: scores[place],
        stable: run.frequent(&counts[place]).count(),
    };
    let summary = options.summary(&grid, run.rule.threshold());
    let (curves, confidence) = curves(&run, &grid, &counts, &summary);
    Ok(Boosted {
        c0,
        selected,
        c0_scores: (0..scores.len()).map(score).collect(),
        curves,
        confidence,
        options: BoostOptions {
            select: run.options,
            c0_grid: Some(grid),
            deciles: false,
            ..options.clone()
        },
    })
}

impl BoostOptions {
    fn grid(&self, study: &Study<'_>) -> Result<C0Grid, Error> {
        if self.select.c0.is_some() {
            return Err(Error::usage(
                "`boost` runs a grid of c0; give the grid, or use `select` for one c0",
            ));
        }
        match (&self.c0_grid, self.deciles) {
            (grid, false) => Ok(grid.clone().unwrap_or_default()),
            (Some(_), true) => Err(Error::usage(
                "a grid of c0 cannot be combined with the deciles; drop one",
            )),
            (None, true) => {
                let columns = study.data.drawable().into_iter().map(|(_, values)| values);
                let correlations =
                    Correlations::new(columns, self.select.voting.perturbation.correlation);
                C0Grid::new(correlations.deciles()).map_err(|_| {
                    Error::usage("deciles need two numeric candidates or more; use a grid of c0")
                })
            }
        }
    }

    fn summary(&self, grid: &C0Grid, threshold: f64) -> Summary {
        let estimate = match self.conservative {
            true => Estimate::WilsonLower,
            false => Estimate::Proportion,
        };
        let summary = Summary::new(grid, threshold).estimate(estimate);
        summary.integration(self.integration)
    }
}

/// The warnings about failed fits, each with its c0.
fn failures(grid: &C0Grid, counts: &[Counts]) -> Result<Vec<(f64, String)>, Error> {
    let mut warnings = Vec::new();
    for (&c0, counts) in grid.values().iter().zip(counts) {
        warnings.extend(counts.check_failures()?.into_iter().map(|text| (c0, text)));
    }
    Ok(warnings)
}

fn curves(
    run: &Run<'_>,
    grid: &C0Grid,
    counts: &[Counts],
    summary: &Summary,
) -> (Vec<CurvePoint>, Vec<Confidence>) {
    let candidates = run.study.data.candidates();
    let (mut points, mut confidence) = (Vec::new(), Vec::new());
    for &candidate in candidates {
        let item = candidate as Item;
        let frequency = |at: &Counts| Frequency::new(at.count(item), at.succeeded());
        let curve: Vec<Frequency> = counts.iter().map(frequency).collect();
        if candidates.len() > limits::FLAT_CURVES && curve.iter().all(|f| f.count() == 0) {
            continue;
        }
        let (parameter, term) = run.study.name(candidate);
        points.extend(
            grid.values()
                .iter()
                .zip(counts)
                .map(|(&c0, at)| CurvePoint {
                    parameter,
                    term: term.clone(),
                    c0,
                    proportion: at.proportion(item),
                    stable: run.is_frequent(at, item),
                }),
        );
        confidence.push(Confidence {
            parameter,
            term,
            functionals: summary.of(&curve),
        });
    }
    confidence.sort_by(|a, b| a.functionals.best_first(&b.functionals));
    (points, confidence)
}
