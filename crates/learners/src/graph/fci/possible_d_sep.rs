//! Removing the edges that only a set with distant nodes can remove.
//!
//! If x and y are not adjacent in the true MAG, they are separated by D-SEP(x, y): the nodes that a
//! path of colliders reaches from x without leaving the ancestors of x and y. The adjacency search
//! has tried the parents of each. They fail only if x has a spouse that is an ancestor of y, y has
//! one that is an ancestor of x, and neither is an ancestor of the other (Claassen, Mooij and
//! Heskes 2013). Few edges can meet that condition, and only those are tested again.

use graph_core::{Constraints, MarkedGraph};
use resample::Failure;
use rustc_hash::FxHashSet;

use crate::graph::pc::{Inquiry, Skeleton};
use crate::graph::routes::Routes;

pub(super) fn prune(skeleton: &mut Skeleton, inquiry: &mut Inquiry) -> Result<(), Failure> {
    // The skeleton may still have false edges, so a triple alone proves nothing. A node that makes
    // a separated pair dependent, though, is an ancestor of neither.
    let colliders = skeleton.colliders_where(inquiry, |inquiry, [a, b, c], set| {
        inquiry.test.evidence(a, c, &[set, &[b]].concat()) > inquiry.terms.threshold
    })?;
    let outline = Outline::new(&skeleton.graph, colliders, inquiry.terms.constraints);
    let pairs: Vec<_> = skeleton.graph.pairs().collect();
    let found = inquiry.ask_each(&pairs, |inquiry, &(x, y)| match outline.pools(x, y) {
        Some([of_x, of_y]) => inquiry.distant_separator((x, y), [&of_x, &of_y]),
        None => Ok(None),
    })?;
    for (pair, separator) in pairs.into_iter().zip(found) {
        if let Some(separator) = separator {
            skeleton.separate(pair, separator.set);
        }
    }
    Ok(())
}

/// What is known of the true MAG so far.
struct Outline<'a> {
    graph: &'a MarkedGraph,
    constraints: &'a Constraints,
    colliders: FxHashSet<[usize; 3]>,
    possible_parents: Routes,
}

impl<'a> Outline<'a> {
    fn new(
        graph: &'a MarkedGraph,
        colliders: Vec<[usize; 3]>,
        constraints: &'a Constraints,
    ) -> Self {
        let both_ways = colliders
            .into_iter()
            .flat_map(|[a, b, c]| [[a, b, c], [c, b, a]]);
        let colliders: FxHashSet<_> = both_ways.collect();
        let arrows: &FxHashSet<_> = &colliders.iter().map(|&[a, b, _]| (a, b)).collect();
        let parents_of = |node: usize| {
            let may_cause =
                move |&v: &usize| !arrows.contains(&(node, v)) && !constraints.forbids(v, node);
            graph.adjacent(node).filter(may_cause)
        };
        let possible_parents = Routes::new(graph.nodes(), parents_of);
        Self {
            graph,
            constraints,
            colliders,
            possible_parents,
        }
    }

    /// Ascending supersets of D-SEP(x, y) and D-SEP(y, x), if the edge between them may be false.
    fn pools(&self, x: usize, y: usize) -> Option<[Vec<usize>; 2]> {
        if self.constraints.requires_adjacency(x, y) {
            return None;
        }
        // The possible proper ancestors of each, by paths that avoid the other.
        let reach = |node, other| {
            let reach = self.possible_parents.reach(node, &[other]);
            move |v: usize| v != node && reach.contains(v)
        };
        let (above_x, above_y) = (reach(x, y), reach(y, x));
        let of_x = self.graph.adjacent(x).filter(|&u| above_y(u));
        let of_y = self.graph.adjacent(y).filter(|&v| above_x(v));
        let mut spouses = of_x.flat_map(|u| of_y.clone().map(move |v| (u, v)));
        spouses.find(|(u, v)| u != v)?;
        let is_above = |node: usize| above_x(node) || above_y(node);
        Some([x, y].map(|end| self.collider_paths(end, is_above)))
    }

    /// The nodes reached from `start` through `allowed` nodes that may each be a collider.
    fn collider_paths(&self, start: usize, allowed: impl Fn(usize) -> bool) -> Vec<usize> {
        let onward = |node: usize| self.graph.adjacent(node).filter(|&v| allowed(v));
        let mut steps: Vec<_> = onward(start).map(|first| (start, first)).collect();
        let mut taken: FxHashSet<_> = steps.iter().copied().collect();
        while let Some((a, b)) = steps.pop() {
            let may_collide =
                |&c: &usize| self.colliders.contains(&[a, b, c]) || self.graph.is_adjacent(a, c);
            let next = onward(b).filter(may_collide).map(|c| (b, c));
            steps.extend(next.filter(|&step| taken.insert(step)));
        }
        let mut reached: Vec<usize> = taken.into_iter().map(|(_, node)| node).collect();
        reached.sort_unstable();
        reached.dedup();
        reached
    }
}
