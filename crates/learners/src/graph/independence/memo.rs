//! Remembering the results of a costly test.

use rustc_hash::FxHashMap;

use super::IndependenceTest;
use crate::graph::Sample;

/// Bounds the table at a few tens of megabytes. Later results are not kept.
const MOST_RESULTS: usize = 900_000;

pub(super) struct Memo<'a> {
    test: Box<dyn IndependenceTest + 'a>,
    results: FxHashMap<u128, f64>,
}

impl<'a> Memo<'a> {
    pub(super) fn new(test: Box<dyn IndependenceTest + 'a>) -> Self {
        let results = FxHashMap::default();
        Self { test, results }
    }
}

impl IndependenceTest for Memo<'_> {
    fn variables(&self) -> usize {
        self.test.variables()
    }

    fn largest_set(&self) -> usize {
        self.test.largest_set()
    }

    fn evidence(&mut self, x: usize, y: usize, given: &[usize]) -> f64 {
        // The variables are the digits of the key, unless there are too many.
        let base = self.variables() as u128 + 1;
        let append = |key: u128, &v: &usize| key.checked_mul(base)?.checked_add(v as u128 + 1);
        let key = [x, y].iter().chain(given).try_fold(0, append);
        if let Some(&known) = key.and_then(|key| self.results.get(&key)) {
            return known;
        }
        let evidence = self.test.evidence(x, y, given);
        if let Some(key) = key.filter(|_| self.results.len() < MOST_RESULTS) {
            self.results.insert(key, evidence);
        }
        evidence
    }

    fn load(&self, variable: usize) -> f64 {
        self.test.load(variable)
    }

    fn room(&self, pair: (usize, usize)) -> f64 {
        self.test.room(pair)
    }

    fn foresee(&mut self, candidates: &[usize]) {
        self.test.foresee(candidates);
    }

    fn sample(&self) -> Option<&Sample> {
        self.test.sample()
    }

    fn fork(&self) -> Box<dyn IndependenceTest + '_> {
        Box::new(Memo::new(self.test.fork()))
    }
}
