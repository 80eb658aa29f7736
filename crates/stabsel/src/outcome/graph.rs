//! Graphs and edge frequencies under their nodes' names.

use std::collections::HashMap;

use graph_core::{EdgeKind, Graph, GraphClass, Mark, NamedGraph};
use learners::graph::sample::{GraphData, Strength, edge_coefficients, edge_strengths};
use serde::{Deserialize, Serialize};
use stars::EdgeFrequency;

use crate::Error;

/// A graph in a result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GraphRecord {
    /// What the graph claims to be.
    pub kind: GraphClass,
    /// The variables, in the data's order.
    pub nodes: Vec<String>,
    /// The edges, ordered by their nodes.
    pub edges: Vec<EdgeRecord>,
}

/// An edge in a result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EdgeRecord {
    /// The node at the first mark.
    pub from: String,
    /// The node at the second mark.
    pub to: String,
    /// The marks.
    pub kind: EdgeKind,
    /// The signed partial correlation on all rows, where one is defined.
    pub weight: Option<f64>,
    /// The share of the subsamples in which the nodes were adjacent, if any were drawn.
    pub frequency: Option<f64>,
    /// Whether knowledge required the edge, so that its frequency is no evidence.
    pub required: bool,
    /// Whether the frequency reaches the threshold.
    pub stable: Option<bool>,
    /// The share of the subsamples that had this very kind of edge.
    pub direction: Option<f64>,
    /// Whether that reaches the threshold.
    pub direction_stable: Option<bool>,
    /// For a directed edge between numeric columns, the regression coefficient in the data's units.
    pub coefficient: Option<f64>,
    /// From 0 to 1: the size of the weight or, at a factor, the partial Cramér's V.
    pub strength: Option<f64>,
}

impl EdgeRecord {
    /// Whether it has an arrowhead.
    pub(crate) fn is_arrow(&self) -> bool {
        self.kind.marks().1 == Mark::Arrow
    }

    /// Whether it has an arrowhead that the subsamples do not support.
    pub(crate) fn is_doubtful(&self) -> bool {
        self.is_arrow() && self.direction_stable == Some(false)
    }

    /// Its marks, with `?` between them if the arrow is doubtful.
    pub(crate) fn symbol(&self) -> String {
        let mut symbol = self.kind.symbol().to_owned();
        if self.is_doubtful() {
            symbol.replace_range(1..2, "?");
        }
        symbol
    }
}

/// How often two nodes were adjacent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PairFrequency {
    /// The earlier column.
    pub from: String,
    /// The later column.
    pub to: String,
    /// The share of the subsamples in which they were adjacent.
    pub proportion: f64,
    /// That share by kind of edge, the most frequent first.
    pub kinds: Vec<KindShare>,
}

/// How often a pair was joined by one kind of edge.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KindShare {
    /// The marks, read from the pair's `from` to its `to`; so also `<--` and `<-o`.
    pub kind: String,
    /// The share of the subsamples.
    pub proportion: f64,
}

impl GraphRecord {
    pub(crate) fn new(graph: &Graph, data: &GraphData) -> Self {
        let (names, whole) = (data.names(), data.whole());
        let measures = edge_strengths(whole, graph)
            .into_iter()
            .zip(edge_coefficients(whole, graph));
        let record =
            |(edge, (strength, coefficient)): (graph_core::Edge, (Option<Strength>, _))| {
                EdgeRecord {
                    from: names[edge.from].clone(),
                    to: names[edge.to].clone(),
                    kind: edge.kind,
                    weight: strength.and_then(Strength::signed),
                    frequency: None,
                    required: whole.constraints().requires_adjacency(edge.from, edge.to),
                    stable: None,
                    direction: None,
                    direction_stable: None,
                    coefficient,
                    strength: strength.map(Strength::size),
                }
            };
        Self {
            kind: graph.class(),
            nodes: names.to_vec(),
            edges: graph.edges().zip(measures).map(record).collect(),
        }
    }

    /// Says of each edge how often the subsamples had it, and whether that reaches `threshold`.
    pub(crate) fn mark(&mut self, frequencies: &[PairFrequency], threshold: f64) {
        let pairs: HashMap<_, _> = frequencies
            .iter()
            .map(|pair| ((&pair.from, &pair.to), pair))
            .collect();
        for edge in &mut self.edges {
            let (pair, symbol) = match pairs.get(&(&edge.from, &edge.to)) {
                Some(pair) => (Some(pair), edge.kind.symbol()),
                None => (pairs.get(&(&edge.to, &edge.from)), backwards(edge.kind)),
            };
            let alike = pair.and_then(|pair| pair.kinds.iter().find(|share| share.kind == symbol));
            let frequency = pair.map_or(0.0, |pair| pair.proportion);
            let direction = alike.map_or(0.0, |share| share.proportion);
            (edge.frequency, edge.stable) = (Some(frequency), Some(frequency >= threshold));
            (edge.direction, edge.direction_stable) =
                (Some(direction), Some(direction >= threshold));
        }
    }

    /// The graph over numbered nodes.
    pub fn to_named(&self) -> Result<NamedGraph, Error> {
        let numbers: HashMap<&String, usize> = self.nodes.iter().zip(0..).collect();
        let number = |name| {
            let missing = || {
                Error::Data(format!(
                    "the result has an edge at `{name}`, which is not among its nodes"
                ))
            };
            numbers.get(name).copied().ok_or_else(missing)
        };
        let edges = self
            .edges
            .iter()
            .map(|edge| Ok((number(&edge.from)?, edge.kind, number(&edge.to)?)));
        let edges: Vec<_> = edges.collect::<Result<_, Error>>()?;
        let graph = Graph::from_edges(self.kind, self.nodes.len(), edges);
        Ok(NamedGraph::new(self.nodes.clone(), graph))
    }
}

impl PairFrequency {
    pub(crate) fn new(frequency: &EdgeFrequency, names: &[String]) -> Self {
        let (from, to) = frequency.nodes;
        let share = |&(edge, proportion): &(graph_core::Edge, f64)| {
            let kind = if edge.from == to {
                backwards(edge.kind)
            } else {
                edge.kind.symbol()
            };
            KindShare {
                kind: kind.to_owned(),
                proportion,
            }
        };
        Self {
            from: names[from].clone(),
            to: names[to].clone(),
            proportion: frequency.proportion,
            kinds: frequency.edges.iter().map(share).collect(),
        }
    }
}

/// A kind's symbol, read from the second node to the first.
fn backwards(kind: EdgeKind) -> &'static str {
    match kind {
        EdgeKind::Directed => "<--",
        EdgeKind::PartiallyDirected => "<-o",
        kind => kind.symbol(),
    }
}
