//! How often each pair of nodes was adjacent, and the graphs that sum that up.

use graph_core::{Edge, Graph, GraphClass};
use resample::Counts;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::edge_item;

/// The frequency from which an edge is stable, unless a threshold is given.
pub const STABLE: f64 = 0.6;

/// How often two nodes were adjacent.
#[derive(Debug, Clone, PartialEq)]
pub struct EdgeFrequency {
    /// The lower node and the higher.
    pub nodes: (usize, usize),
    /// The share of the fits in which they were adjacent.
    pub proportion: f64,
    /// Each edge that joined them with its share of the fits, the most frequent first.
    pub edges: Vec<(Edge, f64)>,
}

impl EdgeFrequency {
    /// The frequency of every pair that was ever adjacent, in ascending order of nodes.
    pub(crate) fn all(counts: &Counts) -> Vec<Self> {
        let frequency = |pair: resample::ItemCounts<'_>| {
            let share =
                |(state, count)| (edge_item::decode(pair.item(), state), counts.share(count));
            let mut edges: Vec<(Edge, f64)> = pair.by_state().map(share).collect();
            edges.sort_by(|a, b| b.1.total_cmp(&a.1));
            Self {
                nodes: edge_item::nodes(pair.item()),
                proportion: counts.share(pair.total()),
                edges,
            }
        };
        counts.items().map(frequency).collect()
    }
}

/// Which pairs a consensus graph keeps. Each has its most frequent kind of edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ensemble {
    /// Those whose frequency reaches the threshold.
    #[default]
    Threshold,
    /// Every pair that was ever adjacent.
    Preserved,
    /// Those whose most frequent kind is more frequent than their absence.
    Highest,
    /// Those that have one kind in over half of the fits.
    Majority,
}

impl Ensemble {
    /// The consensus of `frequencies`. Its edges need not fit together as a DAG, CPDAG or PAG.
    pub fn consensus(self, frequencies: &[EdgeFrequency], threshold: f64, nodes: usize) -> Graph {
        // Far below the gap between two shares, and far above the rounding error of one.
        const MARGIN: f64 = 1e-12;
        let kept = frequencies.iter().filter_map(|pair| {
            let (edge, share) = pair.edges[0];
            let keep = match self {
                Self::Threshold => pair.proportion >= threshold,
                Self::Preserved => true,
                Self::Highest => share > 1.0 - pair.proportion + MARGIN,
                Self::Majority => share > 0.5,
            };
            keep.then_some((edge.from, edge.kind, edge.to))
        });
        Graph::from_edges(GraphClass::Mixed, nodes, kept)
    }
}

#[cfg(test)]
mod tests {
    use graph_core::EdgeKind::Directed;

    use super::*;

    #[test]
    fn ensembles_keep_different_pairs() {
        let pair = |to, forwards, backwards: f64| EdgeFrequency {
            nodes: (0, to),
            proportion: forwards + backwards,
            edges: vec![
                (Edge::new(0, Directed, to), forwards),
                (Edge::new(to, Directed, 0), backwards),
            ],
        };
        let pairs = [
            pair(1, 0.1, 0.05),
            pair(2, 0.35, 0.3),
            pair(3, 0.45, 0.4),
            pair(4, 0.55, 0.01),
        ];
        let kept = |ensemble: Ensemble| {
            let graph = ensemble.consensus(&pairs, 0.6, 5);
            graph.edges().map(|edge| edge.to).collect::<Vec<_>>()
        };
        assert_eq!(kept(Ensemble::Preserved), [1, 2, 3, 4]);
        assert_eq!(kept(Ensemble::Threshold), [2, 3]);
        assert_eq!(kept(Ensemble::Highest), [3, 4]);
        assert_eq!(kept(Ensemble::Majority), [4]);
    }
}
