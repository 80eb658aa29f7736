//! Whether a graph's edges are still needed once their weights are refitted without a penalty.

use graph_core::{Edge, Graph};
use resample::Support;

use super::gaussian::Gaussian;
use super::{Change, Score};
use crate::graph::Sample;
use crate::graph::sample::possible_parents;

/// A regression with fewer rows than this for each column is too noisy to judge by.
const ROWS_PER_COLUMN: usize = 2;

/// What `sample` says of each edge, in the order of [`Graph::edges`].
///
/// Each node is regressed on its possible parents by least squares. An edge has support if, at
/// each end that it may point to, it explains more than an unrelated variable would on average:
/// its χ² exceeds its degrees of freedom. Between single columns, the support has the slope's sign.
pub fn edge_support(sample: &Sample, graph: &Graph) -> Vec<Support> {
    // At this penalty the BIC charges 1 for each coefficient.
    let mut score = Gaussian::new(sample, (sample.rows() as f64).ln().recip());
    let (mut removals, mut slopes) = (Vec::new(), Vec::new());
    let mut judge = |(node, parents): (usize, &Vec<usize>)| {
        let width = |&variable: &usize| sample.block(variable).len();
        let columns: usize = parents.iter().map(width).sum();
        if columns == 0 || columns * ROWS_PER_COLUMN > sample.rows() {
            return Vec::new();
        }
        removals.clear();
        score.family(node, parents);
        score.removals(&mut removals);
        score.slopes(&mut slopes);
        let mut column = 0;
        let verdict = |removal: &Change| {
            let (slope, own_width) = (slopes[column], width(&removal.parent()));
            column += own_width;
            let (is_needed, has_sign) = (removal.gain() < 0.0, own_width * width(&node) == 1);
            match (is_needed, has_sign) {
                (false, _) => Support::Lacking,
                (true, false) => Support::Unsigned,
                (true, true) if slope > 0.0 => Support::Positive,
                (true, true) => Support::Negative,
            }
        };
        removals.iter().map(verdict).collect()
    };
    let parents = possible_parents(graph);
    let verdicts: Vec<Vec<Support>> = parents.iter().enumerate().map(&mut judge).collect();

    let verdict = |node: usize, parent: usize| {
        let place = parents[node].binary_search(&parent).ok()?;
        verdicts[node].get(place).copied()
    };
    let support = |edge: Edge| match (verdict(edge.to, edge.from), verdict(edge.from, edge.to)) {
        (Some(one), Some(other)) if one != other => Support::Lacking,
        (one, other) => one.or(other).unwrap_or_default(),
    };
    graph.edges().map(support).collect()
}

#[cfg(test)]
mod tests {
    use dataset::{Column, Table};
    use graph_core::{EdgeKind, GraphClass};
    use rand::RngExt;
    use resample::{Purpose, Seed};

    use super::*;
    use crate::graph::sample::{GraphData, Strength, Transform, edge_strengths};

    /// In a complete graph every regression is on all other columns, as every weight is.
    #[test]
    fn support_follows_the_partial_correlations() {
        let (rows, nodes) = (200, 40);
        let mut stream = Seed(1).stream(Purpose::Simulation, 0, 0);
        let mut column = |node| {
            let values = (0..rows).map(|_| stream.random()).collect();
            Column::numeric(format!("x{node}"), values)
        };
        let table = Table::new((0..nodes).map(&mut column).collect()).unwrap();
        let data = GraphData::new(&table, Transform::None, Default::default()).unwrap();
        let pairs = (0..nodes).flat_map(|b| (0..b).map(move |a| (a, EdgeKind::Undirected, b)));
        let graph = Graph::from_edges(GraphClass::Undirected, nodes, pairs);

        let expected = |weight: Option<Strength>| match weight.unwrap().signed().unwrap() {
            r if -(rows as f64) * (1.0 - r * r).ln() <= 1.0 => Support::Lacking,
            r if r > 0.0 => Support::Positive,
            _ => Support::Negative,
        };
        let weights = edge_strengths(data.whole(), &graph);
        let expected: Vec<Support> = weights.into_iter().map(expected).collect();
        assert_eq!(edge_support(data.whole(), &graph), expected);
    }
}
