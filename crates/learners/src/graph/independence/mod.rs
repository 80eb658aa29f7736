//! Tests of conditional independence, and the searches' questions to them.
//!
//! Every test reports *evidence* of dependence on one scale: the |z| of a standard normal variable
//! that has the same two-sided p-value. It orders results long after p-values have underflowed.

mod chi_square;
mod conditioned;
mod crossings;
mod fisher_z;
mod level;
mod likelihood_ratio;
mod memo;
mod oracle;
mod partials;
#[cfg(test)]
mod tests;

use resample::{Cancel, Failure};

use super::sample::DataKind;
use super::{DETERMINED, Sample};
pub use chi_square::ChiSquare;
pub use fisher_z::FisherZ;
pub(super) use level::{scan, threshold};
pub use likelihood_ratio::LikelihoodRatio;
use memo::Memo;
pub use oracle::DSeparation;

/// The evidence of a test that cannot be made, which therefore separates nothing.
pub const UNTESTABLE: f64 = f64::INFINITY;

/// The fewest rows for each column that is conditioned on, or each degree of freedom of a table.
const ROWS_PER_CONDITION: usize = 5;

/// A test of conditional independence between numbered variables.
pub trait IndependenceTest: Send + Sync {
    /// The number of variables.
    fn variables(&self) -> usize;

    /// The most variables that can be conditioned on.
    fn largest_set(&self) -> usize;

    /// The evidence that `x` and `y` depend on each other given `given`, from 0 to [`UNTESTABLE`].
    fn evidence(&mut self, x: usize, y: usize, given: &[usize]) -> f64;

    /// What conditioning on `variable` uses up of a pair's [`room`](Self::room).
    fn load(&self, _variable: usize) -> f64 {
        0.0
    }

    /// A set of two or more whose loads sum to more than this is [`UNTESTABLE`] for the pair.
    fn room(&self, _pair: (usize, usize)) -> f64 {
        f64::INFINITY
    }

    /// Says from which `candidates` the next sets are drawn, so that they can share work.
    fn foresee(&mut self, _candidates: &[usize]) {}

    /// The sample that is tested, whose correlations can screen a large search.
    fn sample(&self) -> Option<&Sample> {
        None
    }

    /// The same test, for another thread.
    fn fork(&self) -> Box<dyn IndependenceTest + '_>;

    /// How strongly two variables are related, given nothing, on any scale from 0 up.
    fn association(&mut self, x: usize, y: usize) -> f64 {
        self.evidence(x.min(y), x.max(y), &[])
    }

    /// The variables below `x` whose evidence with it, given nothing, exceeds `threshold`.
    fn dependents(&mut self, x: usize, threshold: f64) -> Vec<usize> {
        let below = 0..x;
        below
            .filter(|&y| self.evidence(y, x, &[]) > threshold)
            .collect()
    }

    /// The set of `query` that leaves the least evidence, or any that leaves no more than is
    /// [enough](Query::enough). There is none if no set can be tested, and need be none if all
    /// leave [too much](Query::too_much).
    fn weakest(&mut self, query: &Query) -> Result<Option<Separator>, Failure> {
        weakest_by_enumeration(self, query)
    }
}

/// All conditioning sets of one size for one pair.
#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    /// The pair.
    pub pair: (usize, usize),
    /// The variables from which sets are drawn. The pair's own are passed over.
    pub pool: &'a [usize],
    /// The size of the sets.
    pub size: usize,
    /// A set that leaves no more evidence than this may end the search.
    pub enough: f64,
    /// A set that leaves more evidence than this may be passed over.
    pub too_much: f64,
    /// To be checked between sets.
    pub cancel: &'a Cancel,
}

impl Query<'_> {
    /// The pool without the pair.
    pub fn candidates(&self) -> impl Iterator<Item = usize> + use<'_> {
        let (x, y) = self.pair;
        self.pool.iter().copied().filter(move |&v| v != x && v != y)
    }
}

/// A conditioning set, and the evidence that it leaves.
#[derive(Debug, Clone, PartialEq)]
pub struct Separator {
    /// The variables conditioned on.
    pub set: Vec<usize>,
    /// The evidence of dependence given them.
    pub evidence: f64,
}

/// The test that suits the sample's kind of data. Searches repeat their tests, and only Fisher's z is
/// quicker to repeat than to look up.
pub(super) fn for_sample(sample: &Sample) -> Box<dyn IndependenceTest + '_> {
    match sample.kind() {
        DataKind::Continuous => Box::new(FisherZ::new(sample)),
        DataKind::Categorical => Box::new(Memo::new(Box::new(ChiSquare::new(sample)))),
        DataKind::Mixed => Box::new(Memo::new(Box::new(LikelihoodRatio::new(sample)))),
    }
}

fn weakest_by_enumeration(
    test: &mut (impl IndependenceTest + ?Sized),
    query: &Query,
) -> Result<Option<Separator>, Failure> {
    // With the lightest first, the walk can leave a branch as soon as its sets are too heavy.
    let mut candidates = Vec::from_iter(query.candidates().map(|v| (test.load(v), v)));
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    test.foresee(&Vec::from_iter(candidates.iter().map(|&(_, v)| v)));
    let room = match query.size {
        0 | 1 => f64::INFINITY,
        _ => test.room(query.pair),
    };
    let fits = |picks: &[usize]| {
        picks.last().is_none_or(|&last| last < candidates.len())
            && picks.iter().map(|&pick| candidates[pick].0).sum::<f64>() <= room
    };
    let mut best: Option<Separator> = None;
    let mut picks: Vec<usize> = (0..query.size).collect();
    let (mut set, mut goes_on) = (Vec::new(), fits(&picks));
    while goes_on {
        query.cancel.check()?;
        set.clear();
        set.extend(picks.iter().map(|&pick| candidates[pick].1));
        let evidence = test.evidence(query.pair.0, query.pair.1, &set);
        if evidence < best.as_ref().map_or(UNTESTABLE, |best| best.evidence) {
            let set = set.clone();
            best = Some(Separator { set, evidence });
        }
        let advance = |first: usize| {
            let start = picks[first] + 1;
            for (pick, next) in picks[first..].iter_mut().zip(start..) {
                *pick = next;
            }
            fits(&picks)
        };
        goes_on = evidence > query.enough && (0..query.size).rev().any(advance);
    }
    test.foresee(&[]);
    Ok(best)
}
