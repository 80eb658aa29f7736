//! Why two nodes are not adjacent, and what follows for the nodes between them.

use graph_core::Dag;
use resample::Failure;

use super::{Inquiry, Skeleton};
use crate::graph::independence::Separator;

impl Skeleton<'_> {
    /// The unshielded triples whose middle is not in the separator of their ends, from the largest
    /// p-value to the smallest.
    pub(crate) fn colliders(&self, inquiry: &mut Inquiry) -> Result<Vec<[usize; 3]>, Failure> {
        self.colliders_where(inquiry, |_, _, _| true)
    }

    /// The [`colliders`](Self::colliders) that `confirms`, given the separator of their ends.
    pub(crate) fn colliders_where(
        &self,
        inquiry: &mut Inquiry,
        confirms: impl Fn(&mut Inquiry, [usize; 3], &[usize]) -> bool + Sync,
    ) -> Result<Vec<[usize; 3]>, Failure> {
        let mut triples: Vec<_> = self.graph.unshielded_triples().collect();
        triples.sort_unstable_by_key(|&[a, b, c]| (a, c, b));
        let by_ends: Vec<_> = triples
            .chunk_by(|s, t| (s[0], s[2]) == (t[0], t[2]))
            .collect();
        let found = inquiry.ask_each(&by_ends, |inquiry, triples| {
            let [a, _, c] = triples[0];
            let Some(Separator { set, evidence }) = self.separator(a, c, inquiry)? else {
                return Ok(Vec::new());
            };
            let open = triples.iter().filter(|[_, b, _]| !set.contains(b));
            let confirmed = open.filter(|&&triple| confirms(inquiry, triple, &set));
            Ok(confirmed.map(|&triple| (evidence, triple)).collect())
        })?;
        let mut colliders: Vec<_> = found.concat();
        colliders.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(colliders.into_iter().map(|(_, triple)| triple).collect())
    }

    /// The most credible separator of two nodes that are not adjacent: the starting DAG's, or the
    /// best among their neighbours, or the one that removed their edge. If knowledge or the screen
    /// removed it, there may be none.
    pub(crate) fn separator(
        &self,
        a: usize,
        b: usize,
        inquiry: &mut Inquiry,
    ) -> Result<Option<Separator>, Failure> {
        let constraints = inquiry.terms.constraints;
        let pair = (a.min(b), a.max(b));
        let recorded = self.separators.get(&pair);
        let was_never_scored = constraints.forbids_adjacency(a, b);
        if let Some(dag) = self
            .start
            .filter(|_| recorded.is_none() && !was_never_scored)
        {
            let set = separator_in(dag, a, b).to_vec();
            return Ok(Some(Separator { set, evidence: 0.0 }));
        }
        let pools = [pair.0, pair.1].map(|node| {
            let neighbours = self.graph.adjacent(node);
            Vec::from_iter(neighbours.filter(|&v| !constraints.forbids(v, node)))
        });
        let best = inquiry.best_separator(pair, [&pools[0], &pools[1]])?;
        Ok(best.or_else(|| {
            let set = recorded?.clone();
            let evidence = inquiry.test.evidence(pair.0, pair.1, &set);
            Some(Separator { set, evidence })
        }))
    }
}

/// A node's parents separate it from all that does not descend from it.
fn separator_in(dag: &Dag, a: usize, b: usize) -> &[usize] {
    dag.parents(if dag.is_ancestor(a, b) { b } else { a })
}
