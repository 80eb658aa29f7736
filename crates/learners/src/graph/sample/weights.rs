//! The sign and strength of a graph's edges.

use graph_core::{Edge, Graph, Mark};
use ndarray::Array2;
use numerics::dense::Cholesky;
use rayon::prelude::*;

use super::Sample;

/// Lets collinear columns be conditioned on.
const RIDGE: f64 = 1e-12;

/// With less than this share of its variance left, a column has no partial correlation.
const DETERMINED: f64 = 1e-9;

/// Each edge's signed partial correlation, in the order of [`Graph::edges`].
///
/// An edge with one arrowhead is conditioned on the other possible parents of its head; any other
/// edge, on those of both its ends. A possible parent is a neighbour that is not pointed at. In a
/// DAG the sign is then that of the regression coefficient, and in an undirected graph that of the
/// partial correlation given all other variables.
///
/// There is no weight if an end is constant, has more than two levels or follows exactly from what
/// is conditioned on, or if there are too few rows for so many conditions.
pub fn edge_weights(sample: &Sample, graph: &Graph) -> Vec<Option<f64>> {
    let edges: Vec<Edge> = graph.edges().collect();
    let possible_parents = possible_parents(graph);
    let weight = |edge: &Edge| {
        let (at_from, at_to) = edge.kind.marks();
        let mut given = possible_parents[edge.to].clone();
        if at_from == at_to {
            given.extend(&possible_parents[edge.from]);
        }
        given.retain(|&node| node != edge.from && node != edge.to);
        given.sort_unstable();
        given.dedup();
        partial_correlation(sample, [edge.from, edge.to], &given)
    };
    edges.par_iter().map(weight).collect()
}

/// For each node, the ascending neighbours that it does not point at.
pub(in crate::graph) fn possible_parents(graph: &Graph) -> Vec<Vec<usize>> {
    let mut parents = vec![Vec::new(); graph.nodes()];
    for edge in graph.edges() {
        let (at_from, at_to) = edge.kind.marks();
        if at_from != Mark::Arrow {
            parents[edge.to].push(edge.from);
        }
        if at_to != Mark::Arrow {
            parents[edge.from].push(edge.to);
        }
    }
    parents.iter_mut().for_each(|list| list.sort_unstable());
    parents
}

fn partial_correlation(sample: &Sample, ends: [usize; 2], given: &[usize]) -> Option<f64> {
    let has_sign = |end: usize| sample.block(end).len() == 1 && !sample.is_constant(end);
    let variables = given.iter().chain(&ends);
    let columns: Vec<usize> = variables.flat_map(|&node| sample.block(node)).collect();
    let size = columns.len();
    if !ends.into_iter().all(has_sign) || size >= sample.rows() {
        return None;
    }
    let correlation = sample.correlation();
    let entry = |(i, j): (usize, usize)| correlation[[columns[i], columns[j]]];
    let among = Array2::from_shape_fn((size, size), entry);
    let factor = Cholesky::with_ridge(among.view(), RIDGE).ok()?;

    // The factor's last two rows hold the ends' residuals in an orthonormal basis.
    let (lower, a, b) = (factor.lower(), size - 2, size - 1);
    let spread = lower[[b, a]].hypot(lower[[b, b]]);
    (lower[[a, a]].min(spread).powi(2) > DETERMINED).then(|| lower[[b, a]] / spread)
}
