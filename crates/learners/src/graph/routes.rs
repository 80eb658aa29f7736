//! Which nodes lead to which, for searches that ask again after every step.

use fixedbitset::FixedBitSet;

const WORD: usize = usize::BITS as usize;

/// One-way steps between nodes. A node's steps are the non-zero words of a bit set, so following
/// them is quick in sparse and dense graphs alike.
pub(super) struct Routes {
    /// For each node, the position and the bits of each word.
    steps: Vec<Vec<(usize, usize)>>,
}

impl Routes {
    /// The steps from each node to those that `next` gives for it.
    pub(super) fn new<I: Iterator<Item = usize>>(nodes: usize, next: impl Fn(usize) -> I) -> Self {
        let steps = vec![Vec::new(); nodes];
        let mut routes = Self { steps };
        (0..nodes).for_each(|node| routes.replace(node, next(node)));
        routes
    }

    /// Replaces the steps from `node` by those to the ascending `next`.
    pub(super) fn replace(&mut self, node: usize, next: impl Iterator<Item = usize>) {
        let words = &mut self.steps[node];
        words.clear();
        for (position, bit) in next.map(|to| (to / WORD, 1 << (to % WORD))) {
            match words.last_mut() {
                Some((last, bits)) if *last == position => *bits |= bit,
                _ => words.push((position, bit)),
            }
        }
    }

    /// `start`, and all nodes that it leads to without entering a `blocked` one.
    pub(super) fn reach(&self, start: usize, blocked: &[usize]) -> Reach {
        let mut nodes = FixedBitSet::with_capacity(self.steps.len());
        nodes.extend(blocked.iter().copied().chain([start]));
        let (words, mut found, mut next) = (nodes.as_mut_slice(), vec![(start, 0)], 0);
        while let Some(&(node, _)) = found.get(next) {
            for &(position, bits) in &self.steps[node] {
                let mut new = bits & !words[position];
                words[position] |= new;
                while new != 0 {
                    found.push((position * WORD + new.trailing_zeros() as usize, next));
                    new &= new - 1;
                }
            }
            next += 1;
        }
        blocked.iter().for_each(|&node| nodes.remove(node));
        Reach { nodes, found }
    }
}

/// The nodes that one node leads to, itself included.
pub(super) struct Reach {
    nodes: FixedBitSet,
    /// Each of them, nearest first, with the index here of the one before it.
    found: Vec<(usize, usize)>,
}

impl Reach {
    pub(super) fn contains(&self, node: usize) -> bool {
        self.nodes.contains(node)
    }

    /// A shortest path to `node`, from there back to the start, if there is one.
    pub(super) fn path_to(&self, node: usize) -> Option<Vec<usize>> {
        if !self.contains(node) {
            return None;
        }
        let last = self.found.iter().position(|&(found, _)| found == node);
        let back = std::iter::successors(last, |&at| (at > 0).then(|| self.found[at].1));
        Some(back.map(|at| self.found[at].0).collect())
    }
}

#[cfg(test)]
mod tests {
    use graph_core::MarkedGraph;
    use rand::{RngExt, SeedableRng};
    use resample::Stream;

    use super::*;

    #[test]
    fn the_reach_is_that_of_a_plain_search() {
        const NODES: usize = 150;
        const BLOCKED: usize = 70;
        let mut stream = Stream::seed_from_u64(1);
        let [mut whole, mut open] = [(); 2].map(|()| MarkedGraph::new(NODES));
        for (from, to) in (0..NODES).flat_map(|to| (0..to).map(move |from| (from, to))) {
            if stream.random_bool(0.03) {
                whole.orient(from, to);
                if to != BLOCKED {
                    open.orient(from, to);
                }
            }
        }
        let routes = Routes::new(NODES, |node| whole.children(node));
        for start in 0..BLOCKED {
            let reach = routes.reach(start, &[BLOCKED]);
            for node in 0..NODES {
                assert_eq!(reach.contains(node), open.is_ancestor(start, node));
                if let Some(path) = reach.path_to(node) {
                    assert_eq!((path[0], path[path.len() - 1]), (node, start));
                    assert!(
                        path.windows(2)
                            .all(|step| open.is_directed(step[1], step[0]))
                    );
                }
            }
        }
    }
}
