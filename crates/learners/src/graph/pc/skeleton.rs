//! The adjacency search.

use graph_core::{Constraints, Dag, EdgeKind, MarkedGraph};
use resample::Failure;
use rustc_hash::FxHashMap;

use super::Inquiry;

/// The adjacencies that tests have not removed, and why the others are absent.
pub(crate) struct Skeleton<'a> {
    /// The adjacencies, as undirected edges.
    pub(crate) graph: MarkedGraph,
    /// The set that removed each edge, keyed by ascending pair. An empty one may be left out.
    pub(super) separators: FxHashMap<(usize, usize), Vec<usize>>,
    /// The DAG whose edges the search started from, if it was not the complete graph.
    pub(super) start: Option<&'a Dag>,
}

impl<'a> Skeleton<'a> {
    /// Starts from every pair that knowledge allows.
    pub(crate) fn learn(inquiry: &mut Inquiry) -> Result<Self, Failure> {
        let constraints = inquiry.terms.constraints;
        let nodes: Vec<usize> = (0..inquiry.test.variables()).collect();
        let dependents = inquiry.ask_each(&nodes, |inquiry, &y| {
            Ok(inquiry.test.dependents(y, inquiry.terms.threshold))
        })?;
        let pairs = (dependents.into_iter().zip(nodes))
            .flat_map(|(below, y)| below.into_iter().map(move |x| (x, y)))
            .filter(|&(x, y)| !constraints.is_fixed(x, y));
        let mut pairs = pairs.collect();
        inquiry.screen(&mut pairs)?;
        Self::thin(pairs.into_iter().chain(constraints.required()), 1, inquiry)
    }

    /// Starts from the edges of `dag`, which obeys knowledge.
    pub(crate) fn learn_within(dag: &'a Dag, inquiry: &mut Inquiry) -> Result<Self, Failure> {
        let thinned = Self::thin(dag.edges(), 0, inquiry)?;
        let start = Some(dag);
        Ok(Self { start, ..thinned })
    }

    /// Tests `pairs` with sets of growing size. The neighbours are frozen while one size is tried,
    /// so the order of the variables does not matter.
    fn thin(
        pairs: impl Iterator<Item = (usize, usize)>,
        first_size: usize,
        inquiry: &mut Inquiry,
    ) -> Result<Self, Failure> {
        let (nodes, terms) = (inquiry.test.variables(), inquiry.terms);
        let mut pairs: Vec<_> = pairs.map(|(a, b)| (a.min(b), a.max(b))).collect();
        let mut separators = FxHashMap::default();
        for size in first_size.. {
            let pools = possible_parents(nodes, pairs.iter().copied(), terms.constraints);
            let found = inquiry.ask_each(&pairs, |inquiry, &(x, y)| {
                if terms.constraints.requires_adjacency(x, y) {
                    return Ok(None);
                }
                inquiry.first_separator((x, y), pairs.len(), [&pools[x], &pools[y]], size)
            })?;
            let mut found = found.into_iter();
            pairs.retain(|&pair| {
                let separator = found.next().flatten();
                separator.map(|s| separators.insert(pair, s.set)).is_none()
            });
            let has_larger_sets = pools.iter().any(|pool| pool.len() > size);
            if !has_larger_sets || size >= terms.depth {
                break;
            }
        }
        let mut graph = MarkedGraph::new(nodes);
        for (x, y) in pairs {
            graph.set_edge(x, EdgeKind::Undirected, y);
        }
        Ok(Self {
            graph,
            separators,
            start: None,
        })
    }

    /// Removes the edge of the ascending pair `(x, y)`, which `set` separates.
    pub(crate) fn separate(&mut self, (x, y): (usize, usize), set: Vec<usize>) {
        self.graph.remove_edge(x, y);
        self.separators.insert((x, y), set);
    }
}

/// For each node, the ascending neighbours that knowledge lets point to it.
fn possible_parents(
    nodes: usize,
    pairs: impl Iterator<Item = (usize, usize)>,
    constraints: &Constraints,
) -> Vec<Vec<usize>> {
    let mut pools = vec![Vec::new(); nodes];
    for (from, to) in pairs.flat_map(|(x, y)| [(x, y), (y, x)]) {
        if !constraints.forbids(from, to) {
            pools[to].push(from);
        }
    }
    pools.iter_mut().for_each(|pool| pool.sort_unstable());
    pools
}
