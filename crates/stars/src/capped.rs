//! Holding each fit to a number of edges, as the bounds on false selections require.

use graph_core::{Edge, Graph};
use learners::graph::Sample;
use learners::graph::sample::{Strength, edge_strengths};
use learners::settings::Settings;
use resample::{Context, Failure, Fit, Learner, View};

use crate::problem::selection;
use crate::{Problem, edge_item};

/// A learner that keeps only its strongest edges, besides those that knowledge requires.
pub(crate) struct Capped<'a> {
    problem: &'a Problem<'a>,
    cap: usize,
}

impl<'a> Capped<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, cap: Option<usize>) -> Self {
        let cap = cap.map_or(usize::MAX, |cap| cap + problem.required().len());
        Self { problem, cap }
    }
}

impl Learner for Capped<'_> {
    type Setting = Settings;
    type Prepared = Sample;

    fn prepare(&self, view: View<'_>) -> Result<Sample, Failure> {
        self.problem.data.sample(view)
    }

    fn fit(&self, sample: &Sample, settings: &Settings, context: &mut Context) -> Fit {
        let graph = self.problem.learner.learn(sample, settings, context)?;
        if graph.edge_count() <= self.cap {
            return Ok(selection(graph));
        }
        let strongest = strongest_first(sample, &graph).take(self.cap);
        Ok(strongest.map(edge_item::encode).collect())
    }
}

fn strongest_first(sample: &Sample, graph: &Graph) -> impl Iterator<Item = Edge> {
    let size = |(edge, strength): (Edge, Option<Strength>)| match sample
        .constraints()
        .requires_adjacency(edge.from, edge.to)
    {
        true => (edge, f64::INFINITY),
        false => (edge, strength.map_or(0.0, Strength::size)),
    };
    let mut edges: Vec<_> = graph
        .edges()
        .zip(edge_strengths(sample, graph))
        .map(size)
        .collect();
    edges.sort_by(|a, b| b.1.total_cmp(&a.1));
    edges.into_iter().map(|(edge, _)| edge)
}
