//! The graph on which searches work.

use fixedbitset::FixedBitSet;

use crate::{EdgeKind, Graph, GraphClass, Mark};

/// A graph whose edges and marks can change, stored as sorted lists of links.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MarkedGraph {
    links: Vec<Vec<Link>>,
}

/// An edge, as seen from one of its nodes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Link {
    /// The node at the other end.
    pub node: usize,
    /// The mark at this end.
    pub near: Mark,
    /// The mark at the other end.
    pub far: Mark,
}

impl MarkedGraph {
    /// A graph with no edges.
    pub fn new(nodes: usize) -> Self {
        Self {
            links: vec![Vec::new(); nodes],
        }
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.links.len()
    }

    /// The edges at `node`, in ascending order of their other node.
    #[inline]
    pub fn links(&self, node: usize) -> &[Link] {
        &self.links[node]
    }

    /// The marks at `a` and at `b`, if the two are adjacent.
    #[inline]
    pub fn marks(&self, a: usize, b: usize) -> Option<(Mark, Mark)> {
        let link = self.links[a][self.position(a, b).ok()?];
        Some((link.near, link.far))
    }

    /// The mark at `to` on its edge with `from`.
    #[inline]
    pub fn mark(&self, from: usize, to: usize) -> Option<Mark> {
        self.marks(from, to).map(|(_, at_to)| at_to)
    }

    /// Whether an edge joins the two nodes.
    #[inline]
    pub fn is_adjacent(&self, a: usize, b: usize) -> bool {
        self.position(a, b).is_ok()
    }

    /// Whether `from --> to` is an edge.
    #[inline]
    pub fn is_directed(&self, from: usize, to: usize) -> bool {
        self.marks(from, to) == Some((Mark::Tail, Mark::Arrow))
    }

    /// Whether `a --- b` is an edge.
    #[inline]
    pub fn is_undirected(&self, a: usize, b: usize) -> bool {
        self.marks(a, b) == Some((Mark::Tail, Mark::Tail))
    }

    /// The nodes joined to `node` by any edge, ascending.
    pub fn adjacent(&self, node: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        self.links[node].iter().map(|link| link.node)
    }

    /// The nodes `v` with `v --> node`, ascending.
    pub fn parents(&self, node: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        self.joined(node, Mark::Arrow, Mark::Tail)
    }

    /// The nodes `v` with `node --> v`, ascending.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        self.joined(node, Mark::Tail, Mark::Arrow)
    }

    /// The nodes `v` with `node --- v`, ascending.
    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> + Clone + '_ {
        self.joined(node, Mark::Tail, Mark::Tail)
    }

    /// The nodes whose edge with `node` has the mark `near` at `node` and `far` at their own end.
    pub(crate) fn joined(
        &self,
        node: usize,
        near: Mark,
        far: Mark,
    ) -> impl Iterator<Item = usize> + Clone + '_ {
        let links = self.links[node].iter();
        links.filter_map(move |link| (link.near == near && link.far == far).then_some(link.node))
    }

    /// The adjacent pairs `(a, b)` with `a < b`, ascending.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let above = |a| {
            self.adjacent(a)
                .filter(move |&b| a < b)
                .map(move |b| (a, b))
        };
        (0..self.nodes()).flat_map(above)
    }

    /// Every `[a, b, c]` with `a < c` in which `b` is adjacent to two nodes that are not adjacent.
    pub fn unshielded_triples(&self) -> impl Iterator<Item = [usize; 3]> + '_ {
        let triples = (0..self.nodes()).flat_map(move |b| {
            let from = move |a| self.adjacent(b).map(move |c| [a, b, c]);
            self.adjacent(b).flat_map(from)
        });
        triples.filter(|&[a, _, c]| a < c && !self.is_adjacent(a, c))
    }

    /// Whether directed edges lead from `from` to `to`, or the two are the same.
    pub fn is_ancestor(&self, from: usize, to: usize) -> bool {
        self.reach(from, Mark::Tail, Mark::Arrow).any(|v| v == to)
    }

    /// `start`, and each node to which edges with the marks `near` and `far` lead from it.
    pub(crate) fn reach(
        &self,
        start: usize,
        near: Mark,
        far: Mark,
    ) -> impl Iterator<Item = usize> + '_ {
        let mut seen = FixedBitSet::with_capacity(self.nodes());
        seen.insert(start);
        let mut stack = vec![start];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(self.joined(node, near, far).filter(|&v| !seen.put(v)));
            Some(node)
        })
    }

    /// Adds an edge, or replaces the one between the two nodes.
    pub fn set_edge(&mut self, from: usize, kind: EdgeKind, to: usize) {
        let (at_from, at_to) = kind.marks();
        self.set_marks(from, at_from, at_to, to);
    }

    /// Makes `from --> to` an edge.
    pub fn orient(&mut self, from: usize, to: usize) {
        self.set_edge(from, EdgeKind::Directed, to);
    }

    /// Callers never pair a tail with a circle, so that every edge has an [`EdgeKind`].
    pub(crate) fn set_marks(&mut self, a: usize, at_a: Mark, at_b: Mark, b: usize) {
        for (here, near, far, node) in [(a, at_a, at_b, b), (b, at_b, at_a, a)] {
            let link = Link { node, near, far };
            match self.position(here, node) {
                Ok(position) => self.links[here][position] = link,
                Err(position) => self.links[here].insert(position, link),
            }
        }
    }

    /// Removes the edge between the two nodes, if there is one.
    pub fn remove_edge(&mut self, a: usize, b: usize) {
        self.links[a].retain(|link| link.node != b);
        self.links[b].retain(|link| link.node != a);
    }

    /// The same adjacencies, with `mark` at every end.
    pub(crate) fn with_marks(&self, mark: Mark) -> Self {
        let mut graph = self.clone();
        for link in graph.links.iter_mut().flatten() {
            (link.near, link.far) = (mark, mark);
        }
        graph
    }

    /// The same edges, as a graph that claims to be of `class`.
    pub fn to_graph(&self, class: GraphClass) -> Graph {
        let edges = self.links.iter().enumerate().flat_map(|(from, links)| {
            links.iter().filter_map(move |link| {
                let kind = EdgeKind::from_marks(link.near, link.far)?;
                (link.near != link.far || from < link.node).then_some((from, kind, link.node))
            })
        });
        Graph::from_edges(class, self.nodes(), edges)
    }

    #[inline]
    fn position(&self, a: usize, b: usize) -> Result<usize, usize> {
        self.links[a].binary_search_by_key(&b, |link| link.node)
    }
}

impl From<&Graph> for MarkedGraph {
    fn from(graph: &Graph) -> Self {
        let mut marked = Self::new(graph.nodes());
        for edge in graph.edges() {
            marked.set_edge(edge.from, edge.kind, edge.to);
        }
        marked
    }
}
