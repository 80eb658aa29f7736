//! The steps from one equivalence class to the next.
//!
//! Each picks a DAG of the class, by saying which neighbours of a node are its parents, and changes
//! one edge into that node. These are Chickering's (2002) Insert and Delete, and the turning of an
//! arrow (Hauser and Bühlmann 2012).

use std::cell::LazyCell;
use std::cmp::Reverse;

use graph_core::Mark;

use super::Class;
use crate::graph::score::{Change, Families, TOLERANCE};

/// What happens to the edge. A later kind goes first, whatever the gains.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// `other --> node` is added.
    Insert = 1,
    /// `node --> other` becomes `other --> node`.
    Turn,
    /// `other --> node` is removed.
    Delete,
}

/// The order in which operators are applied: by kind, then by gain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority(u64);

impl Priority {
    /// Below that of any operator.
    pub(super) const NONE: Self = Self(0);

    fn new(kind: Kind, gain: f64) -> Self {
        match gain > TOLERANCE {
            // Positive floating-point numbers are ordered like their bits.
            true => Self((kind as u64) << 32 | u64::from((gain as f32).to_bits())),
            false => Self::NONE,
        }
    }
}

/// A valid step that raises the score.
#[derive(Debug)]
pub(super) struct Operator {
    pub(super) kind: Kind,
    pub(super) node: usize,
    pub(super) other: usize,
    /// The neighbours of `node` that are its parents in the DAG that is changed.
    pub(super) inward: Vec<usize>,
    pub(super) gain: f64,
}

impl Operator {
    pub(super) fn priority(&self) -> Priority {
        Priority::new(self.kind, self.gain)
    }

    /// The highest priority of an operator on an edge into `node`, if none closed a cycle.
    pub(super) fn hope_at(node: usize, class: &Class, families: &mut Families) -> Priority {
        let mut hope = Priority::NONE;
        for inward in class.parent_choices(node) {
            for (kind, _, gain) in candidates(node, &inward, class, families) {
                hope = hope.max(Priority::new(kind, gain));
            }
        }
        hope
    }

    /// The first of the operators on edges into `node` that have the highest priority. `barred` is
    /// told the priority of each that might beat it but for a cycle, and the nodes on that cycle.
    pub(super) fn best_at(
        node: usize,
        class: &Class,
        families: &mut Families,
        mut barred: impl FnMut(Priority, &[usize]),
    ) -> Option<Self> {
        let mut best: Option<Self> = None;
        for inward in class.parent_choices(node) {
            let below = LazyCell::new(|| class.possible_descendants(node, &inward));
            let mut candidates = candidates(node, &inward, class, families);
            candidates.sort_by_key(|&(kind, _, gain)| Reverse(Priority::new(kind, gain)));
            for (kind, other, gain) in candidates {
                let priority = Priority::new(kind, gain);
                if priority <= best.as_ref().map_or(Priority::NONE, Self::priority) {
                    break;
                } else if kind != Kind::Delete && class.is_exhausted(other, node) {
                    continue;
                }
                match class.cycle(kind, node, other, &below) {
                    Some(cycle) => barred(priority, &cycle),
                    None => {
                        let inward = inward.clone();
                        best = Some(Self {
                            kind,
                            node,
                            other,
                            inward,
                            gain,
                        });
                    }
                }
            }
        }
        best
    }
}

/// The changes that raise the score if the neighbours `inward` are parents, valid or not, as their
/// kind, other node and gain.
fn candidates(
    node: usize,
    inward: &[usize],
    class: &Class,
    families: &mut Families,
) -> Vec<(Kind, usize, f64)> {
    let family = families.of(node, class.parents(node).iter().chain(inward).copied());
    let removal = Change::best(families.removals(family));
    if let Some(removal) = removal.filter(|removal| removal.gain() > TOLERANCE) {
        return vec![(Kind::Delete, removal.parent(), removal.gain())];
    }
    let additions = families.additions(family).to_vec();
    let mut candidates = Vec::with_capacity(additions.len());
    // Both lists ascend.
    let mut links = class.graph().links(node).iter().peekable();
    for addition in additions {
        let other = addition.parent();
        while links.next_if(|link| link.node < other).is_some() {}
        match links.next_if(|link| link.node == other) {
            None => candidates.push((Kind::Insert, other, addition.gain())),
            Some(link) if link.far == Mark::Arrow => {
                let parents = class.parents(other);
                let theirs = families.of(other, parents.iter().copied());
                let removal = families.removals(theirs)[parents.partition_point(|&v| v < node)];
                let gain = addition.gain() + removal.gain();
                candidates.extend((gain > TOLERANCE).then_some((Kind::Turn, other, gain)));
            }
            Some(_) => {}
        }
    }
    candidates
}
