//! Background knowledge, resolved to node numbers.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::{Cycle, Dag};

/// Which directed edges are forbidden and which are required.
///
/// The default constrains nothing, for any number of nodes. No required edge is forbidden, and the
/// required edges form no cycle.
#[derive(Debug, Clone, Default)]
pub struct Constraints {
    forbidden: Relation,
    required: Relation,
    required_edges: Vec<(usize, usize)>,
}

/// Why no graph can obey some constraints.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Conflict {
    /// The edge from the first node to the second is both required and forbidden.
    #[error(
        "the edge from node {0} to node {1} is both required and forbidden; drop one of the two"
    )]
    RequiredAndForbidden(usize, usize),
    /// The required edges form a cycle.
    #[error(transparent)]
    Cycle(#[from] Cycle),
}

impl Constraints {
    /// Constraints on `nodes` nodes, from pairs `(from, to)`.
    ///
    /// # Panics
    /// If a pair holds a node from `nodes` up.
    pub fn new(
        nodes: usize,
        forbidden: impl IntoIterator<Item = (usize, usize)>,
        required: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Conflict> {
        let mut relation = Relation::new(nodes);
        for (from, to) in forbidden {
            relation.insert(&[from], &[to]);
        }
        Self::from_relation(relation, required.into_iter().collect())
    }

    pub(crate) fn from_relation(
        mut forbidden: Relation,
        mut required_edges: Vec<(usize, usize)>,
    ) -> Result<Self, Conflict> {
        required_edges.sort_unstable();
        required_edges.dedup();
        let nodes = forbidden.row_of.len();
        Dag::from_edges(nodes, required_edges.iter().copied())?;
        let mut required = Relation::new(nodes);
        for &(from, to) in &required_edges {
            if forbidden.contains(from, to) {
                return Err(Conflict::RequiredAndForbidden(from, to));
            }
            required.insert(&[from], &[to]);
            forbidden.insert(&[to], &[from]);
        }
        Ok(Self {
            forbidden,
            required,
            required_edges,
        })
    }

    /// These constraints on `nodes` nodes, with every edge into one of `roots` forbidden too.
    pub fn without_causes(mut self, nodes: usize, roots: &[usize]) -> Result<Self, Conflict> {
        if roots.is_empty() {
            return Ok(self);
        }
        self.forbidden.row_of.resize(nodes, Relation::NO_ROW);
        self.forbidden.insert(&Vec::from_iter(0..nodes), roots);
        Self::from_relation(self.forbidden, self.required_edges)
    }

    /// Whether nothing is forbidden or required.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.forbidden.rows.is_empty()
    }

    /// Whether `from --> to` is forbidden. The reverse of a required edge is.
    #[inline]
    pub fn forbids(&self, from: usize, to: usize) -> bool {
        self.forbidden.contains(from, to)
    }

    /// Whether `from --> to` is required.
    #[inline]
    pub fn requires(&self, from: usize, to: usize) -> bool {
        self.required.contains(from, to)
    }

    /// Whether both directions are forbidden, so that the two nodes are never adjacent.
    #[inline]
    pub fn forbids_adjacency(&self, a: usize, b: usize) -> bool {
        self.forbids(a, b) && self.forbids(b, a)
    }

    /// Whether one direction is required, so that the two nodes are always adjacent.
    #[inline]
    pub fn requires_adjacency(&self, a: usize, b: usize) -> bool {
        self.requires(a, b) || self.requires(b, a)
    }

    /// Whether the constraints, and not the data, decide if the two nodes are adjacent.
    #[inline]
    pub fn is_fixed(&self, a: usize, b: usize) -> bool {
        self.forbids_adjacency(a, b) || self.requires_adjacency(a, b)
    }

    /// The number of pairs among `nodes` nodes that are not [fixed](Self::is_fixed).
    pub fn free_pairs(&self, nodes: usize) -> u64 {
        let never_adjacent = |a: usize| {
            let row = self.forbidden.row(a).into_iter();
            let lower = row.flat_map(FixedBitSet::ones).take_while(|&b| b < a);
            lower.filter(|&b| self.forbids(b, a)).count() as u64
        };
        let required = self.required().filter(|&(from, to)| from.max(to) < nodes);
        let fixed = (0..nodes).map(never_adjacent).sum::<u64>() + required.count() as u64;
        nodes as u64 * nodes.saturating_sub(1) as u64 / 2 - fixed
    }

    /// The required edges, as `(from, to)` in ascending order. They form no cycle.
    pub fn required(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.required_edges.iter().copied()
    }
}

/// A set of ordered pairs of distinct nodes, as a row of bits for each first node. Nodes that were
/// always inserted together, such as those of a tier, share their row.
#[derive(Debug, Clone, Default)]
pub(crate) struct Relation {
    row_of: Vec<usize>,
    rows: Vec<FixedBitSet>,
    sharers: Vec<usize>,
}

impl Relation {
    const NO_ROW: usize = usize::MAX;

    pub(crate) fn new(nodes: usize) -> Self {
        Self {
            row_of: vec![Self::NO_ROW; nodes],
            ..Self::default()
        }
    }

    #[inline]
    fn row(&self, from: usize) -> Option<&FixedBitSet> {
        self.rows.get(*self.row_of.get(from)?)
    }

    #[inline]
    fn contains(&self, from: usize, to: usize) -> bool {
        self.row(from).is_some_and(|row| row.contains(to)) && from != to
    }

    /// Adds every pair of a cause and an effect. The causes are distinct.
    pub(crate) fn insert(&mut self, causes: &[usize], effects: &[usize]) {
        if effects.is_empty() {
            return;
        }
        let mut by_row: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &cause in causes {
            by_row.entry(self.row_of[cause]).or_default().push(cause);
        }
        for (row, members) in by_row {
            let is_theirs_alone = self.sharers.get(row) == Some(&members.len());
            let row = if is_theirs_alone {
                row
            } else {
                self.split(row, &members)
            };
            for &effect in effects {
                self.rows[row].insert(effect);
            }
        }
    }

    /// Gives `members` their own copy of the row that they share with others.
    fn split(&mut self, row: usize, members: &[usize]) -> usize {
        let copy = if row == Self::NO_ROW {
            FixedBitSet::with_capacity(self.row_of.len())
        } else {
            self.sharers[row] -= members.len();
            self.rows[row].clone()
        };
        for &member in members {
            self.row_of[member] = self.rows.len();
        }
        self.rows.push(copy);
        self.sharers.push(members.len());
        self.rows.len() - 1
    }
}
