//! How many conditioning sets a search may try, since their number doubles with each neighbour.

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
/// search is screened first.
pub(super) const SIZE_IN_FULL: usize = 3;
const PAIRS_UNSCREENED: f64 = 3000.0;

/// The parameter `sets`: the most sets of one size that one pair gets from one pool.
#[derive(Clone, Copy)]
pub(super) struct Allowance(pub(super) f64);

impl Allowance {
    /// For the sets of this `size` in a search among so many adjacent `pairs`.
    pub(super) fn shared_by(self, pairs: usize, size: usize) -> Self {
        match size {
            ..=SIZE_IN_FULL => self,
            _ => self.share((PAIRS_IN_FULL / pairs as f64).clamp(LEAST_SHARE, 1.0)),
        }
    }

    pub(super) fn least(self) -> Self {
        self.share(LEAST_SHARE)
    }

    pub(super) fn for_best(self) -> Self {
        self.share(SHARE_FOR_BEST)
    }

    fn share(self, share: f64) -> Self {
        Self((share * self.0).max(FEWEST_SETS.min(self.0)))
    }

    /// Whether it covers all sets of this `size` among `count` candidates.
    pub(super) fn covers(self, count: usize, size: usize) -> bool {
        binomial(count, size) <= self.0
    }

    /// Whether a search must be screened, given the number of candidates in each pool of each pair.
    pub(super) fn needs_screen(self, counts: impl Iterator<Item = usize>) -> bool {
        let sets = counts.map(|count| binomial(count, SIZE_IN_FULL));
        sets.sum::<f64>() > PAIRS_UNSCREENED * self.0
    }

    /// The size of the largest sets to draw from `count` candidates. If some size has too many sets, it
    /// is half the length of the longest shortlist of which none has, since a hub would otherwise spend
    /// its whole allowance at every size.
    pub(super) fn largest_set(self, count: usize) -> usize {
        // The middle size has the most sets. Each step adds one candidate.
        let mut middle_sets = 1.0;
        let too_many = (1..=count).find(|&length| {
            middle_sets = middle_sets * length as f64 / length.div_ceil(2) as f64;
            middle_sets > self.0
        });
        too_many.map_or(count, |length| (length - 1) / 2)
    }
}

fn binomial(n: usize, k: usize) -> f64 {
    (0..k).fold(1.0, |ways, i| {
        ways * n.saturating_sub(i) as f64 / (i + 1) as f64
    })
}
