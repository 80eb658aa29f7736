//! The sign and strength of a graph's edges.

use graph_core::{Edge, Graph, Mark};
use ndarray::{Array2, Axis};
use numerics::dense::Cholesky;
use rayon::prelude::*;

use super::Sample;
use crate::graph::DETERMINED;

/// Lets collinear columns be conditioned on, such as the indicators of all of a factor's levels.
pub(super) const RIDGE: f64 = 1e-12;

/// How closely an edge's ends are tied, given the variables around them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Strength {
    /// The partial correlation of two single columns.
    Signed(f64),
    /// The root mean square of the partial canonical correlations, where an end has several columns.
    /// Between two factors, and with nothing given, that is Cramér's V.
    Unsigned(f64),
}

impl Strength {
    /// The partial correlation, if there is one.
    pub fn signed(self) -> Option<f64> {
        match self {
            Self::Signed(weight) => Some(weight),
            Self::Unsigned(_) => None,
        }
    }

    /// From 0 to 1.
    pub fn size(self) -> f64 {
        let (Self::Signed(size) | Self::Unsigned(size)) = self;
        size.abs()
    }
}

/// Each edge's strength, in the order of [`Graph::edges`].
///
/// An edge with one arrowhead is conditioned on the other possible parents of its head; any other
/// edge, on those of both its ends. A possible parent is a neighbour that is not pointed at. In a
/// DAG the sign is then that of the regression coefficient, and in an undirected graph that of the
/// partial correlation given all other variables.
///
/// There is none if an end is constant, if a single column follows exactly from what is conditioned
/// on, or if there are too few rows for so many conditions.
pub fn edge_strengths(sample: &Sample, graph: &Graph) -> Vec<Option<Strength>> {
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
        strength(sample, [edge.from, edge.to], &given)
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

fn strength(sample: &Sample, ends: [usize; 2], given: &[usize]) -> Option<Strength> {
    let variables = given.iter().chain(&ends);
    let columns: Vec<usize> = variables.flat_map(|&node| sample.block(node)).collect();
    let size = columns.len();
    if ends.into_iter().any(|end| sample.is_constant(end)) || size >= sample.rows() {
        return None;
    }
    let correlation = sample.correlation();
    let entry = |(i, j): (usize, usize)| correlation[[columns[i], columns[j]]];
    let among = Array2::from_shape_fn((size, size), entry);
    let factor = Cholesky::with_ridge(among.view(), RIDGE).ok()?;

    // The factor's last rows hold the ends' residuals in an orthonormal basis.
    let [first, second] = ends.map(|end| sample.block(end).len());
    let (lower, a, b) = (factor.lower(), size - second - first, size - second);
    if first * second == 1 {
        let spread = lower[[b, a]].hypot(lower[[b, b]]);
        let is_left = lower[[a, a]].min(spread).powi(2) > DETERMINED;
        return is_left.then(|| Strength::Signed(lower[[b, a]] / spread));
    }
    let residuals = lower.split_at(Axis(0), b).1.split_at(Axis(1), a).1;
    let spread = Cholesky::with_ridge(residuals.dot(&residuals.t()).view(), DETERMINED).ok()?;
    let explained = |column: usize| {
        let mut shared = residuals.column(column).to_vec();
        spread.solve_lower(&mut shared);
        numerics::simd::dot(&shared, &shared)
    };
    let mean = (0..first).map(explained).sum::<f64>() / first.min(second) as f64;
    Some(Strength::Unsigned(mean.min(1.0).sqrt()))
}
