//! Undirected graphs from ℓ1-penalised fits to the correlation matrix.

mod components;
mod estimate;
mod glasso;
pub(super) mod kernels;
mod lasso;
mod mb;
mod penalty;
#[cfg(test)]
mod tests;

use graph_core::{EdgeKind, Graph, GraphClass};

pub use glasso::Glasso;
pub use mb::Mb;

use super::{Sample, Scan};
use crate::settings::{Domain, Overrides, Parameter, Settings, Sparser};

const LAMBDA: &str = "lambda";

/// √(2 ln p / n): about the largest chance correlation of one column with all others.
fn default_lambda(whole: &Sample) -> f64 {
    (2.0 * (whole.variables() as f64).ln() / whole.rows() as f64).sqrt()
}

fn lambda_parameter(whole: &Sample) -> Parameter {
    Parameter::new(LAMBDA, Domain::Positive, default_lambda(whole)).sparser(Sparser::Larger)
}

/// Halves have twice the variance of all rows, so they need λ² to be larger by the default's square.
/// That allowance is taken back, as far as the default.
fn lambda_for_all_rows(whole: &Sample, settings: &Settings) -> Overrides {
    let (lambda, default) = (settings.number(LAMBDA), default_lambda(whole));
    let lowered = (lambda * lambda - default * default).sqrt().max(default);
    [(LAMBDA.to_owned(), lambda.min(lowered).into())].into()
}

/// From a λ that no correlation of a subsample is likely to reach, to far below their noise.
fn lambda_scan(whole: &Sample) -> Scan {
    const STEPS_PER_DECADE: f64 = 12.0;
    let sparsest =
        (whole.largest_between_variables(|_| 1.0) + 2.0 * default_lambda(whole)).min(1.0);
    let densest = 0.1 / (whole.rows() as f64).sqrt();
    descending_scan(
        LAMBDA,
        [sparsest, default_lambda(whole), densest],
        STEPS_PER_DECADE,
    )
}

/// The values `through`·10^(k/steps_per_decade), to three digits, from the first that reaches `high`
/// down to the first that reaches `low`.
pub(super) fn descending_scan(
    parameter: &str,
    [high, through, low]: [f64; 3],
    steps_per_decade: f64,
) -> Scan {
    let step_of = |value: f64| (value / through).log10() * steps_per_decade;
    let steps = step_of(low).floor() as i32..=step_of(high).ceil() as i32;
    let value = |step| {
        let exact = through * 10_f64.powf(f64::from(step) / steps_per_decade);
        numerics::float::round(exact, 3)
    };
    Scan {
        parameter: parameter.to_owned(),
        values: steps.rev().map(value).collect(),
    }
}

/// The graph of the given pairs of variables, in either order, and of those that are required.
fn undirected_graph(sample: &Sample, pairs: impl Iterator<Item = (usize, usize)>) -> Graph {
    let pairs = pairs.chain(sample.constraints().required());
    let edges = distinct(pairs.map(|(a, b)| (a.min(b), a.max(b)))).into_iter();
    let edges = edges.filter(|(a, b)| a != b && !sample.lagged().contains(a));
    let edges = edges.map(|(a, b)| (a, EdgeKind::Undirected, b));
    Graph::from_edges(GraphClass::Undirected, sample.variables(), edges)
}

/// The pairs in ascending order, each once.
fn distinct(pairs: impl Iterator<Item = (usize, usize)>) -> Vec<(usize, usize)> {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable_by_key(|&(a, b)| (a as u64) << 32 | b as u64);
    pairs.dedup();
    pairs
}
