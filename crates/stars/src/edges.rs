//! Edge stability: each edge's frequency at fixed settings, and the consensus graph.

use confidence::{C0Grid, Frequency, Functionals, Guarantee, Summary};
use graph_core::Graph;
use resample::correlated::{Counting, Perturbed};
use resample::{Counts, Item, Population, Round, Runner};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::capped::Capped;
use crate::{EdgeFrequency, Ensemble, Error, Problem, STABLE, Voting, edge_item};

const DEFAULT_SUBSAMPLES: u32 = 100;

/// How to measure edge stability.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct EdgeOptions {
    /// Which pairs the consensus keeps.
    pub ensemble: Ensemble,
    /// Redraw the columns that have at least this |correlation| with another.
    pub c0: Option<f64>,
    /// Redraw them at each of these values of c0, for confidence curves.
    pub c0_grid: Option<C0Grid>,
    /// The threshold, the draws, the bound, and departures from 100 half-samples.
    #[serde(flatten)]
    pub voting: Voting,
}

/// The edges' frequencies and their consensus.
#[derive(Debug, Clone)]
pub struct EdgeStability {
    /// The options, with the defaults filled in.
    pub options: EdgeOptions,
    /// The consensus graph.
    pub graph: Graph,
    /// The frequency of every pair that was ever adjacent.
    pub frequencies: Vec<EdgeFrequency>,
    /// The c0 that those are from, if columns were redrawn.
    pub c0: Option<f64>,
    /// With a grid of c0, every pair's curve, the most trustworthy first.
    pub curves: Vec<EdgeCurve>,
    /// The bound on false edges, if one was asked for.
    pub guarantee: Option<Guarantee>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// How much perturbation one pair's adjacency withstands.
#[derive(Debug, Clone)]
pub struct EdgeCurve {
    /// The lower node and the higher.
    pub nodes: (usize, usize),
    /// The pair's frequency at each c0 of the grid.
    pub proportions: Vec<f64>,
    /// What the curve comes to.
    pub functionals: Functionals,
}

/// Runs the problem's learner on subsamples of `population`, and sums up its graphs.
pub fn edges(
    problem: &Problem<'_>,
    population: Population,
    options: &EdgeOptions,
    runner: &mut Runner<'_>,
) -> Result<EdgeStability, Error> {
    let table = problem.data.table().ok_or(Error::NoRows)?;
    let voting = options.voting;
    options.check()?;
    let threshold = voting.threshold_or(STABLE)?;
    let c0_grid = options.c0_values()?;
    let plan = voting.plan(population, 0.5, DEFAULT_SUBSAMPLES)?;
    let guarantee = voting.guarantee(problem.candidates().free as usize, &plan, threshold)?;

    // Count the edges, at each c0 if columns are redrawn.
    let learner = Capped::new(problem, guarantee.map(|guarantee| guarantee.q));
    let settings = problem.settings();
    let counts = match &c0_grid {
        None => runner.run(&learner, Round::main(&plan, std::slice::from_ref(settings)))?,
        Some(grid) => {
            let columns = table.columns().iter().enumerate();
            let numeric = columns.filter_map(|(node, column)| Some((node, column.numbers()?)));
            let perturbed = Perturbed::keyed(&learner, settings, numeric, voting.perturbation);
            runner.run(&perturbed, Round::main(&plan, grid.values()))?
        }
    };
    let mut warnings = Vec::new();
    for counts in &counts {
        problem.check_items(counts)?;
        warnings.extend(counts.check_failures()?);
    }
    warnings.dedup();

    // The consensus comes from the c0 at which the most stability is left.
    let score = |counts: &Counts| {
        let proportions = counts.items().map(|pair| counts.share(pair.total()));
        confidence::stability_score(proportions, threshold)
    };
    let scores: Vec<f64> = counts.iter().map(score).collect();
    let chosen = c0_grid.as_ref().map_or(0, |grid| grid.choose(&scores));
    let frequencies = EdgeFrequency::all(&counts[chosen]);
    let nodes = problem.data.names().len();
    let curves = options
        .c0_grid
        .as_ref()
        .map(|grid| curves(&counts, grid, threshold));
    Ok(EdgeStability {
        options: EdgeOptions {
            voting: voting.resolved(options.uses_threshold().then_some(threshold), &plan),
            ..options.clone()
        },
        graph: options.ensemble.consensus(&frequencies, threshold, nodes),
        frequencies,
        c0: c0_grid.map(|grid| grid.values()[chosen]),
        curves: curves.unwrap_or_default(),
        guarantee,
        warnings,
    })
}

impl EdgeOptions {
    fn uses_threshold(&self) -> bool {
        self.ensemble == Ensemble::Threshold || self.c0_grid.is_some()
    }

    fn check(&self) -> Result<(), Error> {
        const BOUND: &str = "a bound on false edges";
        const OTHER: &str = "another ensemble than `threshold`";
        let is_bounded = self.voting.max_false.is_some();
        if self.voting.threshold.is_some() && !self.uses_threshold() {
            return Err(Error::Exclusive("a threshold", OTHER));
        } else if is_bounded && self.ensemble != Ensemble::Threshold {
            return Err(Error::Exclusive(BOUND, OTHER));
        }
        // Paired counts are at most the plain ones, whichever c0 is chosen. Unpaired ones are not.
        let is_unpaired = self.voting.perturbation.counting == Counting::Unpaired;
        if is_bounded && is_unpaired && self.c0_grid.is_some() {
            return Err(Error::Exclusive(BOUND, "unpaired counts over a grid of c0"));
        }
        Ok(())
    }

    fn c0_values(&self) -> Result<Option<C0Grid>, Error> {
        match (self.c0, &self.c0_grid) {
            (Some(_), Some(_)) => Err(Error::Exclusive("one c0", "a grid of c0")),
            (Some(c0), None) => Ok(Some(C0Grid::new(vec![c0])?)),
            (None, grid) => Ok(grid.clone()),
        }
    }
}

fn curves(counts: &[Counts], grid: &C0Grid, threshold: f64) -> Vec<EdgeCurve> {
    let mut pairs: Vec<Item> = counts
        .iter()
        .flat_map(Counts::items)
        .map(|pair| pair.item())
        .collect();
    pairs.sort_unstable();
    pairs.dedup();
    let summary = Summary::new(grid, threshold);
    let curve = |pair| {
        let frequency = |counts: &Counts| Frequency::new(counts.count(pair), counts.succeeded());
        let curve: Vec<Frequency> = counts.iter().map(frequency).collect();
        EdgeCurve {
            nodes: edge_item::nodes(pair),
            proportions: curve.iter().map(|point| point.proportion()).collect(),
            functionals: summary.of(&curve),
        }
    };
    let mut curves: Vec<EdgeCurve> = pairs.into_iter().map(curve).collect();
    curves.sort_by(|a, b| a.functionals.best_first(&b.functionals));
    curves
}
