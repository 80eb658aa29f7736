//! How a search puts its questions to a test.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use graph_core::Constraints;
use rayon::prelude::*;
use resample::{Cancel, Context, Failure};

use super::allowance::{Allowance, SIZE_IN_FULL};
use crate::graph::independence::{self, IndependenceTest, Query, Separator, UNTESTABLE};
use crate::graph::sample::DataKind;
use crate::graph::{Sample, screen};
use crate::settings::{Domain, Parameter, Settings, Sparser};

pub(crate) const DEFAULT_ALPHA: f64 = 0.01;

/// Fewer questions than this are not worth sharing among threads.
const FEWEST_SHARED: usize = 32;

/// A pair is given up at a size if its likeliest sets all leave this much more evidence than would do.
const HOPELESS: f64 = 10.0;

/// The parameters of every search that tests.
pub(crate) fn parameters(whole: &Sample) -> Vec<Parameter> {
    // Fisher's z shares its work among sets. Any other test costs hundreds of times as much.
    let sets = match whole.kind() {
        DataKind::Continuous => 100_000.0,
        DataKind::Categorical | DataKind::Mixed => 250.0,
    };
    vec![
        Parameter::new("alpha", Domain::Probability, DEFAULT_ALPHA).sparser(Sparser::Smaller),
        Parameter::new("depth", Domain::Integer(-1, 1000), -1.0),
        Parameter::new("sets", Domain::Integer(1, i32::MAX), sets),
    ]
}

/// A test, and the terms on which one fit asks it.
pub(crate) struct Inquiry<'a> {
    pub(crate) test: &'a mut dyn IndependenceTest,
    pub(crate) terms: Terms<'a>,
    parallel: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Terms<'a> {
    pub(crate) constraints: &'a Constraints,
    /// The most evidence at which a pair counts as independent.
    pub(crate) threshold: f64,
    pub(super) depth: usize,
    sets: Allowance,
    cancel: &'a Cancel,
}

impl<'a> Inquiry<'a> {
    pub(crate) fn new(
        test: &'a mut dyn IndependenceTest,
        constraints: &'a Constraints,
        settings: &Settings,
        context: &'a Context,
    ) -> Self {
        let depth = usize::try_from(settings.number("depth") as i64).unwrap_or(usize::MAX);
        let terms = Terms {
            constraints,
            threshold: independence::threshold(settings.number("alpha")),
            depth: depth.min(test.largest_set()),
            sets: Allowance(settings.number("sets")),
            cancel: &context.cancel,
        };
        let parallel = context.parallel && rayon::current_num_threads() > 1;
        Self {
            test,
            terms,
            parallel,
        }
    }

    /// Answers each question, in order. No answer may depend on another.
    pub(crate) fn ask_each<Q: Sync, A: Send>(
        &mut self,
        questions: &[Q],
        answer: impl Fn(&mut Inquiry, &Q) -> Result<A, Failure> + Sync,
    ) -> Result<Vec<A>, Failure> {
        let terms = self.terms;
        let ask = |test: &mut dyn IndependenceTest, question| {
            terms.cancel.check()?;
            answer(
                &mut Inquiry {
                    test,
                    terms,
                    parallel: false,
                },
                question,
            )
        };
        if self.parallel && questions.len() >= FEWEST_SHARED {
            let (questions, test) = (questions.par_iter(), &*self.test);
            questions
                .map_init(|| test.fork(), |test, q| ask(&mut **test, q))
                .collect()
        } else {
            questions.iter().map(|q| ask(self.test, q)).collect()
        }
    }

    /// Drops those of too many related `pairs` that the clear predictors of one end separate.
    pub(super) fn screen(&mut self, pairs: &mut Vec<(usize, usize)>) -> Result<(), Failure> {
        let mut neighbours = vec![0; self.test.variables()];
        for end in pairs.iter().flat_map(|&(x, y)| [x, y]) {
            neighbours[end] += 1;
        }
        let ends = pairs.iter().flat_map(|&(x, y)| [x, y]);
        if !self
            .terms
            .sets
            .needs_screen(ends.map(|end| neighbours[end] - 1))
        {
            return Ok(());
        }
        let left = self.ask_each(&Vec::from_iter(0..neighbours.len()), |inquiry, &x| {
            let (terms, sample) = (inquiry.terms, inquiry.test.sample());
            Ok(sample.map(|sample| screen::dependents(sample, x, terms.threshold, terms.depth)))
        })?;
        let is_left = |x: usize, y: usize| left[x].as_ref().is_none_or(|left| left[y]);
        pairs.retain(|&(x, y)| is_left(x, y) && is_left(y, x));
        Ok(())
    }

    /// The first subset of one of the ascending `pools`, of this `size`, that separates `pair`, which
    /// is one of so many `pairs`.
    pub(crate) fn first_separator(
        &mut self,
        pair: (usize, usize),
        pairs: usize,
        pools: [&[usize]; 2],
        size: usize,
    ) -> Result<Option<Separator>, Failure> {
        let sets = self.terms.sets.shared_by(pairs, size);
        self.separator(pair, pools, size..=size, sets, self.terms.threshold)
    }

    /// The first subset of one of the ascending `pools` that separates `pair`, which no set of
    /// neighbours does.
    pub(crate) fn distant_separator(
        &mut self,
        pair: (usize, usize),
        pools: [&[usize]; 2],
    ) -> Result<Option<Separator>, Failure> {
        let sets = self.terms.sets.least();
        self.separator(pair, pools, 1..=usize::MAX, sets, self.terms.threshold)
    }

    /// The subset of one of the ascending `pools` that separates `pair` with the largest p-value.
    pub(crate) fn best_separator(
        &mut self,
        pair: (usize, usize),
        pools: [&[usize]; 2],
    ) -> Result<Option<Separator>, Failure> {
        self.separator(pair, pools, 0..=usize::MAX, self.terms.sets.for_best(), 0.0)
    }

    fn separator(
        &mut self,
        pair: (usize, usize),
        pools: [&[usize]; 2],
        sizes: RangeInclusive<usize>,
        sets: Allowance,
        enough: f64,
    ) -> Result<Option<Separator>, Failure> {
        let Terms {
            threshold,
            depth,
            cancel,
            ..
        } = self.terms;
        let counts = pools.map(|pool| {
            let own = [pair.0, pair.1].map(|end| usize::from(pool.binary_search(&end).is_ok()));
            pool.len() - own[0] - own[1]
        });
        let largest = counts.map(|count| sets.largest_set(count).min(depth));
        let mut best: Option<Separator> = None;
        for size in sizes.take_while(|&size| size <= largest[0].max(largest[1])) {
            // The empty set is in both pools.
            for side in (usize::from(size == 0)..2).filter(|&side| size <= largest[side]) {
                let query = Query {
                    pair,
                    pool: pools[side],
                    size,
                    enough,
                    too_much: best.as_ref().map_or(threshold, |best| best.evidence),
                    cancel,
                };
                if self.is_hopeless(&query, counts[side])? {
                    continue;
                }
                let pool = &self.shortlist(&query, counts[side], sets);
                let is_better = |found: &Separator| match &best {
                    Some(best) => found.evidence < best.evidence,
                    None => found.evidence <= threshold,
                };
                let found = self.test.weakest(&Query { pool, ..query })?;
                best = found.filter(is_better).or(best);
                if best.as_ref().is_some_and(|best| best.evidence <= enough) {
                    return Ok(best);
                }
            }
        }
        Ok(best)
    }

    /// Whether a few of the query's many large sets show that the others need not be tried. In a tall
    /// table most edges are beyond doubt, and would otherwise take most of the tests.
    fn is_hopeless(&mut self, query: &Query, count: usize) -> Result<bool, Failure> {
        let few = self.terms.sets.least();
        if query.size <= SIZE_IN_FULL || few.covers(count, query.size) {
            return Ok(false);
        }
        let enough = query.too_much + HOPELESS;
        let pool = &self.shortlist(query, count, few);
        let weakest = self.test.weakest(&Query {
            pool,
            enough,
            too_much: UNTESTABLE,
            ..*query
        })?;
        Ok(weakest.is_some_and(|weakest| weakest.evidence > enough))
    }

    /// The query's pool or, if its `count` candidates give too many sets, those of them that are
    /// most related to both of the pair.
    fn shortlist<'q>(
        &mut self,
        query: &Query<'q>,
        count: usize,
        sets: Allowance,
    ) -> Cow<'q, [usize]> {
        let is_affordable = |&count: &usize| sets.covers(count, query.size);
        if is_affordable(&count) {
            return query.pool.into();
        }
        let kept = query.size + (query.size + 1..count).take_while(is_affordable).count();
        let (x, y) = query.pair;
        let promise = |v| (self.test.association(x, v) * self.test.association(y, v), v);
        let mut ranked: Vec<(f64, usize)> = query.candidates().map(promise).collect();
        ranked.select_nth_unstable_by(kept, |a, b| b.0.total_cmp(&a.0));
        ranked[..kept].iter().map(|&(_, v)| v).collect()
    }
}
