//! StARS: choosing a learner's settings by the stability of its edges.

use graph_core::Graph;
use learners::settings::{Overrides, Parameter, Settings};
use resample::{Population, Runner, Sampling, Stage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::automatic;
use crate::grid::Axes;
use crate::judge::Judge;
use crate::kept::Kept;
use crate::ladder::Ladder;
use crate::survey::{Measured, Survey};
use crate::{
    EdgeFrequency, Error, Grid, Measure, Problem, Rule, RuleOptions, STABLE, Voting, advice,
};

/// How to run StARS.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Options {
    /// The values to try for a parameter: a list, or `LOW:HIGH[:STEP]` (step 0.5). By default a
    /// pilot finds them.
    pub grid: Grid,
    /// Read the grid's numbers as exponents of 10.
    pub log_scale: bool,
    /// The rule.
    #[serde(flatten)]
    pub choice: RuleOptions,
    /// What two fits must share to agree on an edge.
    pub measure: Measure,
    /// The share of the subsamples from which an edge, or its direction, is stable: by default 0.6.
    pub threshold: Option<f64>,
    /// Departures from the rule's own subsamples.
    #[serde(flatten)]
    pub sampling: Sampling,
    /// Whether the number of subsamples was left to the rule, which drew until its choice was settled.
    #[schemars(skip)]
    pub settled: bool,
}

/// One point of the grid, and how stable the graphs were there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PathPoint {
    /// The values of the tuned parameters.
    pub values: Overrides,
    /// The number of subsamples that were fitted here.
    pub subsamples: Option<u32>,
    /// The instability D.
    pub instability: f64,
    /// The mean number of edges in a subsample's graph.
    pub mean_edges: f64,
    /// What the rule ranks by: the agreement score, or else the instability.
    pub score: f64,
}

/// What StARS chose, and why.
#[derive(Debug, Clone)]
pub struct Tuned {
    /// The options, with the rule's defaults filled in.
    pub options: Options,
    /// The grid's points, from sparse to dense.
    pub path: Vec<PathPoint>,
    /// The position of the choice on the path.
    pub selected: usize,
    /// All of the learner's settings at the choice.
    pub settings: Settings,
    /// The learner's graph on all rows at the choice.
    pub graph: Graph,
    /// The edges' frequencies at the choice.
    pub frequencies: Vec<EdgeFrequency>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Tunes the problem's learner on subsamples of `population`, and runs it on all rows.
pub fn tune(
    problem: &Problem<'_>,
    population: Population,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<Tuned, Error> {
    problem.data.table().ok_or(Error::NoRows)?;
    let rule = Rule::new(options.choice)?;
    let threshold = Voting {
        threshold: options.threshold,
        ..Voting::default()
    }
    .threshold_or(STABLE)?;
    let mut sampling = options.sampling;
    sampling.subsamples = sampling.subsamples.filter(|_| !options.settled);
    let settles = rule == Rule::Agreement && sampling.subsamples.is_none();
    let plan = rule.plan(sampling, population)?;
    // Only an automatic grid comes back to a subsample.
    let kept = match options.grid.is_empty() {
        true => Kept::new(problem.data, plan.population().rows()),
        false => Kept::default(),
    };
    let survey = Survey::new(problem, rule, options.measure, &plan, kept);
    let mut judge = Judge::new(&survey);
    let mut warnings = Vec::new();

    // Run the learner on every subsample at every grid point.
    let ladder = match (options.grid.is_empty(), options.log_scale) {
        (true, true) => return Err(Error::LogScaleWithoutGrid),
        (true, false) => Some(Ladder::of(problem)?),
        (false, _) => None,
    };
    let (tuned, mut measured) = match &ladder {
        Some(ladder) => (
            ladder.tuned(),
            automatic::measure(&mut judge, ladder, runner, &mut warnings)?,
        ),
        None => measure_grid(&survey, options, runner)?,
    };

    // Choose a point, and run the learner there on all rows. If nothing beats chance, the sparsest.
    let choice = match settles {
        true => judge.settle(&mut measured, ladder.as_ref(), runner)?,
        false => judge.choose(&measured, runner)?,
    };
    let mut path = Vec::from_iter(measured.iter().map(|point| describe(point, &tuned)));
    for (measured, point) in measured.iter().zip(&path) {
        problem.check_items(&measured.counts)?;
        let failures = measured.counts.check_failures()?.into_iter();
        warnings.extend(failures.map(|failure| format!("at {point}, {failure}")));
    }
    let Some(selected) = choice.or((rule == Rule::Agreement).then_some(0)) else {
        let reason = advice::no_answer(rule, &path, &tuned);
        return Err(Error::Unstable { reason, path });
    };
    for (measured, point) in measured.iter().zip(&mut path) {
        if choice.is_none() || judge.trials.is_chance(&measured.settings) {
            point.score = 0.0;
        }
    }
    let Measured {
        settings,
        counts,
        stability,
        ..
    } = measured.swap_remove(selected);
    let graph = judge.trials.graph(&settings, runner)?;

    if let Some(warning) = advice::empty(&graph, problem) {
        warnings.push(warning);
    } else if rule == Rule::Agreement {
        warnings.extend(advice::no_agreement(
            choice.is_some(),
            survey.agrees(stability),
        ));
    }
    if choice.is_some() && !options.grid.is_empty() {
        warnings.extend(advice::at_the_edge(&path, selected, &tuned));
    }
    warnings.extend(advice::past_the_peak(rule, &path, selected));
    Ok(Tuned {
        options: Options {
            choice: rule.options(),
            threshold: Some(threshold),
            sampling: Sampling {
                subsamples: path[selected].subsamples,
                ..Sampling::from(&plan)
            },
            settled: settles,
            ..options.clone()
        },
        frequencies: EdgeFrequency::all(&counts),
        path,
        selected,
        settings,
        graph,
        warnings,
    })
}

/// Measures a user's grid, and returns its parameters with the points from sparse to dense.
fn measure_grid<'a>(
    survey: &Survey<'a>,
    options: &Options,
    runner: &mut Runner<'_>,
) -> Result<(Vec<&'a Parameter>, Vec<Measured>), Error> {
    let Problem {
        parameters,
        overrides,
        ..
    } = survey.problem;
    let axes = Axes::check(&options.grid, options.log_scale, parameters, overrides)?;
    let settings = axes.settings(parameters, overrides)?;
    settings
        .iter()
        .try_for_each(|settings| survey.problem.check(settings))?;
    let mut measured = survey.measure(runner, Stage::Main, 0..survey.plan.draws(), &settings)?;

    let tuned: Vec<&Parameter> = axes.0.iter().map(|&(parameter, _)| parameter).collect();
    if !matches!(
        tuned[..],
        [Parameter {
            sparser: Some(_),
            ..
        }]
    ) {
        // No one parameter orders the points, so their graphs do.
        measured.sort_by(|a, b| survey.free_edges(a).total_cmp(&survey.free_edges(b)));
    }
    Ok((tuned, measured))
}

fn describe(point: &Measured, tuned: &[&Parameter]) -> PathPoint {
    let mut values = point.settings.values().clone();
    values.retain(|name, _| tuned.iter().any(|parameter| parameter.name == *name));
    let stability = point.stability;
    PathPoint {
        values,
        subsamples: Some(point.counts.succeeded() + point.counts.failed()),
        instability: stability.instability,
        mean_edges: stability.mean_selected,
        score: stability.agreement.unwrap_or(stability.instability),
    }
}

impl std::fmt::Display for PathPoint {
    /// Writes the point's values, as in `penalty 2, restarts 0`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let values = self
            .values
            .iter()
            .map(|(name, value)| format!("{name} {value}"));
        f.write_str(&values.collect::<Vec<_>>().join(", "))
    }
}
