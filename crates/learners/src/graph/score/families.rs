//! A memory of the families that a search has met.
//!
//! Searches come back to the same parent sets again and again. Each set is assessed once, against
//! all nodes, so the answer serves whatever the order or the rest of the graph allows next time.

use graph_core::Constraints;
use rand::{Rng, SeedableRng};
use resample::{Cancel, Failure, Stream};
use rustc_hash::FxHashMap;

use super::{Change, Criterion, Score, Scores, TOLERANCE};

/// Roughly the bytes past which families that are not in use are forgotten.
const MEMORY: usize = 128 << 20;

/// A node with one set of parents, as known to [`Families`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Family(u32);

#[derive(Debug, Clone, Copy)]
struct Record {
    score: f64,
    /// The exclusive or of the parents' keys (Zobrist 1970), which one step updates in O(1).
    key: u64,
    node: u32,
    /// Where in `changes` the removals start, the additions start, and the additions end.
    bounds: [u32; 3],
}

/// Assessed families, under one score and the sample's knowledge.
pub(crate) struct Families<'a> {
    score: Box<dyn Score + 'a>,
    constraints: &'a Constraints,
    keys: Vec<u64>,
    /// For each node, its families by key.
    known: Vec<FxHashMap<u64, Family>>,
    records: Vec<Record>,
    changes: Vec<Change>,
    /// The bytes that were still in use after the last forgetting.
    kept: usize,
    parents: Vec<usize>,
    /// Whether a new parent may take the place of an old one.
    exchanges: bool,
}

impl<'a> Families<'a> {
    pub(crate) fn new(scores: &Scores<'a>, criterion: Criterion) -> Self {
        let sample = scores.sample;
        let nodes = sample.variables();
        let mut stream = Stream::seed_from_u64(0);
        Self {
            score: scores.under(criterion),
            constraints: sample.constraints(),
            keys: (0..nodes).map(|_| stream.next_u64()).collect(),
            known: vec![FxHashMap::default(); nodes],
            records: Vec::new(),
            changes: Vec::new(),
            kept: 0,
            parents: Vec::new(),
            exchanges: false,
        }
    }

    /// The same, but with exchanges of one parent for another among the [`Self::additions`].
    pub(crate) fn with_exchanges(self) -> Self {
        Self {
            exchanges: true,
            ..self
        }
    }

    pub(crate) fn nodes(&self) -> usize {
        self.keys.len()
    }

    pub(crate) fn constraints(&self) -> &'a Constraints {
        self.constraints
    }

    /// Roughly what a parent that explains nothing costs.
    pub(crate) fn edge_cost(&self) -> f64 {
        self.score.edge_cost()
    }

    pub(crate) fn score(&self, family: Family) -> f64 {
        self.record(family).score
    }

    /// The removal of each parent, ascending. That of a required parent gains −∞.
    pub(crate) fn removals(&self, family: Family) -> &[Change] {
        let [start, end, _] = self.record(family).bounds;
        &self.changes[start as usize..end as usize]
    }

    /// The additions that raise the score and are not forbidden, ascending. Searches remove
    /// before they add, so there are none while a removal gains more than [`TOLERANCE`].
    pub(crate) fn additions(&self, family: Family) -> &[Change] {
        let [_, start, end] = self.record(family).bounds;
        &self.changes[start as usize..end as usize]
    }

    pub(crate) fn parents(&self, family: Family) -> impl Iterator<Item = usize> + '_ {
        self.removals(family).iter().map(Change::parent)
    }

    /// The family with these parents, given in any order.
    pub(crate) fn of(&mut self, node: usize, parents: impl IntoIterator<Item = usize>) -> Family {
        self.parents.clear();
        self.parents.extend(parents);
        let keys = self.parents.iter().map(|&parent| self.keys[parent]);
        let key = keys.fold(0, |all, key| all ^ key);
        if let Some(&family) = self.known[node].get(&key) {
            return family;
        }
        self.parents.sort_unstable();
        self.assess(node, key)
    }

    /// The family with only the parents that knowledge requires.
    pub(crate) fn required(&mut self, node: usize) -> Family {
        let edges = self.constraints.required();
        self.of(node, edges.filter(|edge| edge.1 == node).map(|edge| edge.0))
    }

    /// The family without `parent`, which it need not have.
    pub(crate) fn without(&mut self, family: Family, parent: usize) -> Family {
        let has_parent = self.parents(family).any(|v| v == parent);
        if has_parent {
            self.toggle(family, parent)
        } else {
            family
        }
    }

    /// The family with `parent` added if it is absent, and removed if it is present.
    fn toggle(&mut self, family: Family, parent: usize) -> Family {
        let record = *self.record(family);
        let (node, key) = (record.node as usize, record.key ^ self.keys[parent]);
        if let Some(&family) = self.known[node].get(&key) {
            return family;
        }
        let mut parents = std::mem::take(&mut self.parents);
        parents.clear();
        parents.extend(self.parents(family));
        match parents.binary_search(&parent) {
            Ok(place) => drop(parents.remove(place)),
            Err(place) => parents.insert(place, parent),
        }
        self.parents = parents;
        self.assess(node, key)
    }

    /// Adds the best candidate, or else removes the worst parent, until neither raises the score:
    /// the grow-shrink of Andrews et al. (2023), from any start.
    pub(crate) fn grow_shrink(
        &mut self,
        mut family: Family,
        is_candidate: impl Fn(usize) -> bool,
        cancel: &Cancel,
    ) -> Result<Family, Failure> {
        loop {
            cancel.check()?;
            let grow = || Change::best_of(self.additions(family), &is_candidate);
            let Some(change) = Change::best(self.removals(family)).or_else(grow) else {
                return Ok(family);
            };
            let mut next = self.toggle(family, change.parent());
            if self.score(next) <= self.score(family)
                && let Some(replaced) = Change::best(self.removals(next))
            {
                next = self.toggle(next, replaced.parent());
            }
            // A gain can be rounding error, and following those could go round in circles.
            if self.score(next) <= self.score(family) {
                return Ok(family);
            }
            family = next;
        }
    }

    /// Whether it is time for [`Self::keep_only`].
    pub(crate) fn is_full(&self) -> bool {
        self.bytes() > MEMORY + self.kept
    }

    /// Forgets every family but these, which it renumbers.
    pub(crate) fn keep_only(&mut self, in_use: &mut [Family]) {
        let (mut records, mut changes) = (Vec::new(), Vec::new());
        self.known.iter_mut().for_each(FxHashMap::clear);
        for family in in_use {
            let mut record = *self.record(*family);
            let [start, _, end] = record.bounds;
            record.bounds = record.bounds.map(|at| at - start + changes.len() as u32);
            changes.extend_from_slice(&self.changes[start as usize..end as usize]);
            *family = Family(records.len() as u32);
            self.known[record.node as usize].insert(record.key, *family);
            records.push(record);
        }
        self.records.clone_from(&records);
        self.changes.clone_from(&changes);
        self.kept = self.bytes();
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.changes) + 2 * size_of_val(&*self.records)
    }

    fn record(&self, family: Family) -> &Record {
        &self.records[family.0 as usize]
    }

    /// Assesses and records the family of `node` with `self.parents`.
    fn assess(&mut self, node: usize, key: u64) -> Family {
        let (changes, constraints) = (&mut self.changes, self.constraints);
        let score = self.score.family(node, &self.parents);
        let start = changes.len();
        self.score.removals(changes);
        for removal in &mut changes[start..] {
            if constraints.requires(removal.parent(), node) {
                removal.gain = f32::NEG_INFINITY;
            }
        }
        let middle = changes.len();
        if changes[start..]
            .iter()
            .all(|removal| removal.gain() <= TOLERANCE)
        {
            match self.exchanges {
                true => self.score.additions_or_exchanges(changes),
                false => self.score.additions(changes),
            }
        }
        if !constraints.is_empty() {
            let is_forbidden = |change: &mut Change| constraints.forbids(change.parent(), node);
            changes.extract_if(middle.., is_forbidden).for_each(drop);
        }
        let bounds = [start, middle, changes.len()].map(|bound| bound as u32);
        let family = Family(self.records.len() as u32);
        self.records.push(Record {
            score,
            key,
            node: node as u32,
            bounds,
        });
        self.known[node].insert(key, family);
        family
    }
}
