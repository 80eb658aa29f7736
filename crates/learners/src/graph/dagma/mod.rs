//! Linear DAGMA (Bello, Aragam and Ravikumar 2022).

mod coordinate;
mod solver;
#[cfg(test)]
mod tests;

use graph_core::{EdgeKind, Graph, GraphClass, MarkedGraph};
use ndarray::Array2;
use resample::{Cancel, Context, Failure};

use super::sample::DataKind;
use super::sample::limits::DAGMA_VARIABLES;
use super::undirected::descending_scan;
use super::{GraphLearner, Sample, Scan};
use crate::settings::{Domain, Parameter, Settings, Sparser};
use solver::Solver;

const LAMBDA: &str = "lambda";
const THRESHOLD: &str = "threshold";

/// The standard deviations within which products of covariances stay in range.
const DEVIATIONS: std::ops::RangeInclusive<f64> = 1e-30..=1e30;

/// The bound s on the spectral radius of W∘W at each stage of the central path.
const RADII: [f64; 5] = [1.0, 0.9, 0.8, 0.7, 0.6];

/// Linear DAGMA: penalised least squares, under a log-determinant barrier that vanishes just on
/// DAGs. Its answer depends on the columns' scales.
#[derive(Debug, Clone, Copy)]
pub struct Dagma;

impl GraphLearner for Dagma {
    fn name(&self) -> &str {
        "dagma"
    }

    fn parameters(&self, _: &Sample) -> Vec<Parameter> {
        vec![
            Parameter::new(LAMBDA, Domain::NonNegative, 0.03).sparser(Sparser::Larger),
            Parameter::new(THRESHOLD, Domain::NonNegative, 0.3).sparser(Sparser::Larger),
        ]
    }

    fn check(&self, whole: &Sample, _: &Settings) -> Result<(), String> {
        let name = |variable: usize| &whole.names()[variable];
        let variables = 0..whole.variables();
        if let Some(variable) = variables.clone().find(|&v| whole.categories(v).is_some()) {
            let name = name(variable);
            return Err(format!(
                "dagma needs numeric columns, and `{name}` is categorical; leave it out or use boss"
            ));
        }
        if whole.kind() != DataKind::Continuous {
            return Err("dagma finds linear relations only; drop `--nonlinear` or use boss".into());
        }
        if variables.len() > DAGMA_VARIABLES {
            let count = variables.len();
            return Err(format!(
                "{count} variables is past dagma's limit of {DAGMA_VARIABLES}; leave some out or use boss"
            ));
        }
        let is_extreme = |deviation: &f64| *deviation > 0.0 && !DEVIATIONS.contains(deviation);
        match whole.deviations().iter().position(is_extreme).map(name) {
            Some(name) => Err(format!(
                "the scale of column `{name}` is too extreme for dagma; rescale it"
            )),
            None => Ok(()),
        }
    }

    fn warning(&self, whole: &Sample) -> Option<String> {
        /// Equal noise seldom spreads the standard deviations further than this.
        const WIDE: f64 = 30.0;
        let columns = whole.deviations().iter().zip(whole.names());
        let varying = columns.filter(|&(&deviation, _)| deviation > 0.0);
        let (least, narrow) = varying.clone().min_by(|a, b| a.0.total_cmp(b.0))?;
        let (largest, wide) = varying.max_by(|a, b| a.0.total_cmp(b.0))?;
        let ratio = numerics::float::round(largest / least, 2);
        (ratio > WIDE).then(|| {
            format!(
                "dagma's graph depends on the columns' units, and these differ widely: `{wide}` \
                 varies {ratio} times as much as `{narrow}`; put them in like units, or use boss."
            )
        })
    }

    /// The threshold decides how many edges are left, whatever λ, and one fit serves all its values.
    /// A weight is on the scale of a ratio of standard deviations.
    fn scan(&self, whole: &Sample, _: &Settings) -> Option<Scan> {
        const MOST_STEPS: f64 = 40.0;
        let varying = || whole.deviations().iter().copied().filter(|&sd| sd > 0.0);
        let extremes = varying().reduce(f64::max).zip(varying().reduce(f64::min));
        let ratio = extremes.map_or(1.0, |(largest, least)| largest / least);
        let (sparsest, densest) = (2.0 * ratio, 0.005 / ratio);
        let steps_per_decade = (MOST_STEPS / (sparsest / densest).log10()).ceil().min(8.0);
        Some(descending_scan(
            THRESHOLD,
            [sparsest, 1.0, densest],
            steps_per_decade,
        ))
    }

    fn takes_categories(&self) -> bool {
        false
    }

    fn shrinks(&self) -> bool {
        true
    }

    fn learn(
        &self,
        sample: &Sample,
        settings: &Settings,
        context: &mut Context,
    ) -> Result<Graph, Failure> {
        let weights = fit(sample, settings.number(LAMBDA), &context.cancel)?;
        Ok(strongest_dag(sample, &weights, settings.number(THRESHOLD)))
    }

    /// Neighbours on the path that differ only in `threshold` share a fit.
    fn learn_path(
        &self,
        sample: &Sample,
        path: &[Settings],
        context: &mut Context,
        emit: &mut dyn FnMut(Result<Graph, Failure>),
    ) {
        for run in path.chunk_by(|a, b| a.number(LAMBDA) == b.number(LAMBDA)) {
            let weights = fit(sample, run[0].number(LAMBDA), &context.cancel);
            for settings in run {
                let weights = weights.as_ref().map_err(Failure::clone);
                emit(
                    weights
                        .map(|weights| strongest_dag(sample, weights, settings.number(THRESHOLD))),
                );
            }
        }
    }
}

/// Follows the central path: minimises μ·(loss + λ‖W‖₁) + hₛ(W) for μ = 1, 0.1, …, each time from
/// the last solution. Returns the weights as `[child, parent]`.
fn fit(sample: &Sample, lambda: f64, cancel: &Cancel) -> Result<Array2<f64>, Failure> {
    if sample.kind() != DataKind::Continuous {
        return Err(Failure::Fit("dagma needs numeric columns".to_owned()));
    }
    let mut solver = Solver::new(sample, lambda);
    for (stage, mu) in mu_schedule(sample).enumerate() {
        solver.minimise(mu, RADII[stage.min(RADII.len() - 1)], cancel)?;
    }
    Ok(solver.weights())
}

/// The paper's five values of μ, moved down where the variances are so large that the loss would
/// swamp the barrier, or up where they are so small that the barrier would swamp the loss.
fn mu_schedule(sample: &Sample) -> impl Iterator<Item = f64> {
    let largest = sample
        .deviations()
        .iter()
        .copied()
        .fold(0.0, f64::max)
        .powi(2);
    let first = if largest > 0.0 {
        1.0_f64.clamp(0.5 / largest, 1e4 / largest)
    } else {
        1.0
    };
    (0..RADII.len() as i32).map(move |stage| first * 0.1_f64.powi(stage))
}

/// The required edges, and then those above the threshold from the strongest down, except any that
/// would close a cycle. The barrier makes such edges rare, but not impossible.
fn strongest_dag(sample: &Sample, weights: &Array2<f64>, threshold: f64) -> Graph {
    let is_strong = |(_, weight): &(_, &f64)| **weight != 0.0 && weight.abs() >= threshold;
    let mut strong: Vec<_> = weights.indexed_iter().filter(is_strong).collect();
    strong.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let strong = strong
        .into_iter()
        .map(|((child, parent), _)| (parent, child));
    let mut dag = MarkedGraph::new(sample.variables());
    for (parent, child) in sample.constraints().required().chain(strong) {
        if !dag.is_ancestor(child, parent) {
            dag.set_edge(parent, EdgeKind::Directed, child);
        }
    }
    dag.to_graph(GraphClass::Dag)
}
