//! Remembering the fits of categorical families.

use rustc_hash::FxHashMap;

use super::counter::{Counter, without};
use super::formula::{Fit, Formula};
use crate::graph::Sample;

/// Roughly the bytes past which all fits are forgotten.
const MEMORY: usize = 64 << 20;

/// Roughly the bytes of a family's key and its slot in a map.
const ENTRY: usize = 128;

/// The fits of families, each given as its ascending parents and then its node. They are kept, so
/// that the penalties of a path count each table once.
pub(super) struct Tables<'a> {
    counter: Counter<'a>,
    fits: FxHashMap<Vec<usize>, Fit>,
    additions: FxHashMap<Vec<usize>, Vec<(usize, Fit)>>,
    bytes: usize,
}

impl<'a> Tables<'a> {
    /// If it `is_screened`, each node is offered only a shortlist of parents.
    pub(super) fn new(sample: &'a Sample, is_screened: bool) -> Self {
        Self {
            counter: Counter::new(sample, is_screened),
            fits: FxHashMap::default(),
            additions: FxHashMap::default(),
            bytes: 0,
        }
    }

    pub(super) fn fit(&mut self, formula: Formula, family: &[usize]) -> Fit {
        self.forget_stale(formula);
        if let Some(&fit) = self.fits.get(family) {
            return fit;
        }
        // Most families were met as an addition to a smaller one.
        let as_addition = |place: usize| {
            let additions = self.additions.get(&without(family, Some(place)))?;
            let found = additions.binary_search_by_key(&family[place], |&(parent, _)| parent);
            Some(additions[found.ok()?].1)
        };
        let known = (0..family.len() - 1).find_map(as_addition);
        let fit = known.unwrap_or_else(|| self.counter.fit(family));
        self.fits.insert(family.to_vec(), fit);
        self.bytes += ENTRY;
        fit
    }

    /// Each further parent that leaves enough rows, ascending, and the fit with it.
    pub(super) fn additions(&mut self, formula: Formula, family: &[usize]) -> &[(usize, Fit)] {
        self.forget_stale(formula);
        self.count_additions(family, vec![None]);
        &self.additions[family]
    }

    /// Finds the additions to `family`, and to it without each parent, in one reading of the rows.
    pub(super) fn prepare_exchanges(&mut self, formula: Formula, family: &[usize]) {
        self.forget_stale(formula);
        let places =
            (0..family.len() - 1).filter(|&place| self.counter.can_sum_over(family, place));
        self.count_additions(family, places.map(Some).chain([None]).collect());
    }

    /// Makes sure of the additions to `family` without each of the parents that are `left_out`.
    fn count_additions(&mut self, family: &[usize], mut left_out: Vec<Option<usize>>) {
        left_out.retain(|&place| !self.additions.contains_key(&without(family, place)));
        if left_out.is_empty() {
            return;
        }
        for (&place, additions) in left_out
            .iter()
            .zip(self.counter.additions(family, &left_out))
        {
            self.bytes += ENTRY + size_of_val(&*additions);
            self.additions.insert(without(family, place), additions);
        }
    }

    fn forget_stale(&mut self, formula: Formula) {
        if formula != self.counter.judge.formula || self.bytes > MEMORY {
            self.fits.clear();
            self.additions.clear();
            (self.counter.judge.formula, self.bytes) = (formula, 0);
        }
    }
}
