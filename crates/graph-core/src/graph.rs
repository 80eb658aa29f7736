//! The graph that every learner returns.

use serde::{Deserialize, Serialize};

use crate::{Cycle, Dag, Edge, EdgeKind};

/// What a graph claims to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GraphClass {
    /// A directed acyclic graph.
    Dag,
    /// A class of Markov-equivalent DAGs.
    Cpdag,
    /// A partial ancestral graph.
    Pag,
    /// An undirected graph.
    Undirected,
    /// Edges of any kind, with no claim that they fit together.
    Mixed,
}

impl GraphClass {
    /// Every class.
    pub const ALL: [Self; 5] = [
        Self::Dag,
        Self::Cpdag,
        Self::Pag,
        Self::Undirected,
        Self::Mixed,
    ];

    /// The class as it is written in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dag => "dag",
            Self::Cpdag => "cpdag",
            Self::Pag => "pag",
            Self::Undirected => "undirected",
            Self::Mixed => "mixed",
        }
    }

    /// The class with this [name](Self::name), in any case.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let mut classes = Self::ALL.into_iter();
        classes.find(|class| class.name().eq_ignore_ascii_case(name.trim()))
    }

    /// Whether a member of the class can have an edge of this kind.
    pub fn admits(self, kind: EdgeKind) -> bool {
        match self {
            Self::Dag => kind == EdgeKind::Directed,
            Self::Cpdag => matches!(kind, EdgeKind::Directed | EdgeKind::Undirected),
            Self::Pag => kind != EdgeKind::Undirected,
            Self::Undirected => kind == EdgeKind::Undirected,
            Self::Mixed => true,
        }
    }

    /// The narrowest class that admits the kinds of `graph`'s edges. A directed graph with a cycle
    /// is mixed.
    pub(crate) fn suggested_by(graph: &Graph) -> Self {
        let mut classes = [Self::Dag, Self::Undirected, Self::Cpdag, Self::Pag].into_iter();
        match classes.find(|class| graph.edges().all(|edge| class.admits(edge.kind))) {
            Some(Self::Dag) if graph.directed_part().is_err() => Self::Mixed,
            class => class.unwrap_or(Self::Mixed),
        }
    }
}

/// Nodes numbered from 0, with at most one edge between two of them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Graph {
    class: GraphClass,
    nodes: usize,
    edges: Vec<Edge>,
}

impl Graph {
    /// A graph with the given edges.
    pub fn from_edges(
        class: GraphClass,
        nodes: usize,
        edges: impl IntoIterator<Item = (usize, EdgeKind, usize)>,
    ) -> Self {
        let edges = edges
            .into_iter()
            .map(|(from, kind, to)| Edge::new(from, kind, to));
        let mut edges: Vec<Edge> = edges.collect();
        edges.sort_unstable();
        Self {
            class,
            nodes,
            edges,
        }
    }

    /// What the graph claims to be.
    pub fn class(&self) -> GraphClass {
        self.class
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// The edges, ordered by their nodes.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + '_ {
        self.edges.iter().copied()
    }

    /// The number of edges.
    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// The edge between two nodes, whichever way it runs.
    pub fn edge(&self, a: usize, b: usize) -> Option<Edge> {
        let find = |pair| self.edges.binary_search_by_key(&pair, |e| (e.from, e.to));
        Some(self.edges[find((a, b)).or_else(|_| find((b, a))).ok()?])
    }

    /// The same edges, claiming to be of `class`.
    pub fn with_class(self, class: GraphClass) -> Self {
        Self { class, ..self }
    }

    /// The graph on `nodes` nodes in which node `v` has become `number(v)`.
    pub fn renumbered(&self, nodes: usize, number: impl Fn(usize) -> usize) -> Self {
        let edges = self.edges().map(|e| (number(e.from), e.kind, number(e.to)));
        Self::from_edges(self.class, nodes, edges)
    }

    /// The class whose form a truth takes when this graph is compared with it.
    pub(crate) fn compared_as(&self) -> GraphClass {
        match self.class {
            GraphClass::Mixed => GraphClass::suggested_by(self),
            class => class,
        }
    }

    /// The directed edges alone.
    pub(crate) fn directed_part(&self) -> Result<Dag, Cycle> {
        let directed = self.edges().filter(|edge| edge.kind == EdgeKind::Directed);
        Dag::from_edges(self.nodes, directed.map(|edge| (edge.from, edge.to)))
    }
}
