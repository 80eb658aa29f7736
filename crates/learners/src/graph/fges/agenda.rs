//! Which node to look at next.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::operator::Priority;

/// For each node, a bound on the priority of its best operator. A step that may have raised that
/// must raise the bound; one that lowered it is noticed when the node comes up.
pub(super) struct Agenda {
    bounds: Vec<Priority>,
    ranked: BTreeSet<(Reverse<Priority>, usize)>,
    /// For each node, how often it has come up.
    turns: Vec<u32>,
    /// For each node, those that have an operator barred by a cycle through it: the turn at which
    /// that was seen, and its priority.
    waiting: Vec<FxHashMap<usize, (u32, Priority)>>,
}

impl Agenda {
    pub(super) fn new(nodes: usize) -> Self {
        Self {
            bounds: vec![Priority::NONE; nodes],
            ranked: BTreeSet::new(),
            turns: vec![0; nodes],
            waiting: vec![FxHashMap::default(); nodes],
        }
    }

    /// The first node with the highest bound, unless no operator is left. This starts the node's
    /// next turn, which voids whatever it was waiting for.
    pub(super) fn next(&mut self) -> Option<(usize, Priority)> {
        let &(Reverse(bound), node) = self.ranked.first()?;
        self.turns[node] += 1;
        Some((node, bound))
    }

    pub(super) fn set(&mut self, node: usize, bound: Priority) {
        let old = std::mem::replace(&mut self.bounds[node], bound);
        if old != bound {
            self.ranked.remove(&(Reverse(old), node));
            if bound != Priority::NONE {
                self.ranked.insert((Reverse(bound), node));
            }
        }
    }

    /// Sets aside an operator at `node` until its `cycle` may have been cut.
    pub(super) fn wait(&mut self, node: usize, priority: Priority, cycle: &[usize]) {
        let seen = (self.turns[node], priority);
        for &on_cycle in cycle {
            let waiting = &mut self.waiting[on_cycle];
            if waiting.len() == waiting.capacity() {
                waiting.retain(|&other, &mut (turn, _)| turn == self.turns[other]);
                waiting.reserve(waiting.len());
            }
            let latest = waiting.entry(node).or_insert(seen);
            *latest = seen.max(*latest);
        }
    }

    /// Takes back the operators whose cycles pass through `cut`.
    pub(super) fn wake(&mut self, cut: usize) {
        for (node, (turn, priority)) in std::mem::take(&mut self.waiting[cut]) {
            if turn == self.turns[node] {
                self.set(node, self.bounds[node].max(priority));
            }
        }
    }
}
