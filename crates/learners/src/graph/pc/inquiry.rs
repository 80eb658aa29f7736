//! How a search puts its questions to a test.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use graph_core::Constraints;
use rayon::prelude::*;
use resample::{Cancel, Context, Failure};

use crate::graph::independence::{self, IndependenceTest, Query, Separator};
use crate::graph::sample::DataKind;
use crate::graph::{Sample, screen};
use crate::settings::{Domain, Parameter, Settings, Sparser};

pub(crate) const DEFAULT_ALPHA: f64 = 0.01;

/// Fewer questions than this are not worth sharing among threads.
const FEWEST_SHARED: usize = 32;

/// A search for adjacencies has the `sets` of this many pairs. More pairs share them, so only small
/// searches are exact.
const PAIRS_IN_FULL: f64 = 100.0;

/// A pair keeps at least this share of `sets`. A search beyond its neighbours gets no more, since its
/// pools are far larger and it seldom changes the graph.
const LEAST_SHARE: f64 = 0.02;

/// The share of `sets` for the best separator of a pair. There are far more such pairs than edges, none
/// ends its search early, and among thousands of sets the largest p-value is a matter of chance.
const SHARE_FOR_BEST: f64 = 0.0025;

/// No share is under this many sets.
const FEWEST_SETS: f64 = 20.0;

/// Sets of up to this size are never shared out, since a few common causes can explain thousands of
/// pairs without leading any shortlist. If they would take the `sets` of more pairs than this, the
/// search is [screened](screen) first.
const SIZE_IN_FULL: usize = 3;
const PAIRS_UNSCREENED: f64 = 3000.0;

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
    most_sets: f64,
    cancel: &'a Cancel,
}

impl Terms<'_> {
    fn share_of_sets(&self, share: f64) -> f64 {
        (share * self.most_sets).max(FEWEST_SETS.min(self.most_sets))
    }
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
            most_sets: settings.number("sets"),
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
        let sets = ends.map(|end| binomial(neighbours[end] - 1, SIZE_IN_FULL));
        if sets.sum::<f64>() <= PAIRS_UNSCREENED * self.terms.most_sets {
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
        let all = self.terms.most_sets;
        let share = all * PAIRS_IN_FULL / pairs as f64;
        let most_sets = match size {
            ..=SIZE_IN_FULL => all,
            _ => share.clamp(self.terms.share_of_sets(LEAST_SHARE), all),
        };
        self.separator(pair, pools, size..=size, most_sets, self.terms.threshold)
    }

    /// The first subset of one of the ascending `pools` that separates `pair`, which no set of
    /// neighbours does.
    pub(crate) fn distant_separator(
        &mut self,
        pair: (usize, usize),
        pools: [&[usize]; 2],
    ) -> Result<Option<Separator>, Failure> {
        let most_sets = self.terms.share_of_sets(LEAST_SHARE);
        self.separator(pair, pools, 1..=usize::MAX, most_sets, self.terms.threshold)
    }

    /// The subset of one of the ascending `pools` that separates `pair` with the largest p-value.
    pub(crate) fn best_separator(
        &mut self,
        pair: (usize, usize),
        pools: [&[usize]; 2],
    ) -> Result<Option<Separator>, Failure> {
        let most_sets = self.terms.share_of_sets(SHARE_FOR_BEST);
        self.separator(pair, pools, 0..=usize::MAX, most_sets, 0.0)
    }

    fn separator(
        &mut self,
        pair: (usize, usize),
        pools: [&[usize]; 2],
        sizes: RangeInclusive<usize>,
        most_sets: f64,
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
        let largest = counts.map(|count| largest_set(count, most_sets).min(depth));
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
                let pool = &self.shortlist(&query, counts[side], most_sets);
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

    /// The query's pool or, if its `count` candidates give too many sets, those of them that are
    /// most related to both of the pair.
    fn shortlist<'q>(
        &mut self,
        query: &Query<'q>,
        count: usize,
        most_sets: f64,
    ) -> Cow<'q, [usize]> {
        let is_affordable = |&count: &usize| binomial(count, query.size) <= most_sets;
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

/// The size of the largest sets to draw from `count` candidates. If some size has too many sets, it
/// is half the length of the longest shortlist of which none has, since a hub would otherwise spend
/// its whole allowance at every size.
fn largest_set(count: usize, most_sets: f64) -> usize {
    // The middle size has the most sets. Each step adds one candidate.
    let mut middle_sets = 1.0;
    let too_many = (1..=count).find(|&length| {
        middle_sets = middle_sets * length as f64 / length.div_ceil(2) as f64;
        middle_sets > most_sets
    });
    too_many.map_or(count, |length| (length - 1) / 2)
}

fn binomial(n: usize, k: usize) -> f64 {
    (0..k).fold(1.0, |ways, i| {
        ways * n.saturating_sub(i) as f64 / (i + 1) as f64
    })
}
