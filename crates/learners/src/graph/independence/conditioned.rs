//! A pair and its candidates, given some variables, and the best conditioning set so far.
//!
//! Loops over lanes use indices, since iterator adaptors are not sure to be inlined into
//! [`numerics::simd::vectorized`].
#![expect(clippy::needless_range_loop, reason = "see above")]

use numerics::LANES;

use super::DETERMINED;

/// The pair's covariance matrix.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pair {
    xx: f64,
    yy: f64,
    xy: f64,
}

/// A candidate's variance, and its covariances with the pair.
#[derive(Debug, Clone, Copy)]
pub(super) struct Candidate {
    pub(super) variance: f64,
    with_x: f64,
    with_y: f64,
}

/// One number for each of [`LANES`] candidates.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lanes(pub [f64; LANES]);

/// [`LANES`] candidates.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Block {
    variance: Lanes,
    with_x: Lanes,
    with_y: Lanes,
    /// Their positions among all candidates, or −1 for padding.
    position: Lanes,
}

/// The set with the smallest r² so far.
#[derive(Debug, Clone, Default)]
pub(super) struct Best {
    /// The members that the walk has chosen, with which every offer begins.
    pub(super) chosen: Vec<usize>,
    set: Vec<usize>,
    r_squared: f64,
    /// The r² at which the walk stops.
    enough: f64,
}

impl Pair {
    /// Given nothing.
    pub(super) fn of(xy: f64) -> Self {
        Self {
            xx: 1.0,
            yy: 1.0,
            xy,
        }
    }

    #[inline(always)]
    pub(super) fn given(self, candidate: Candidate) -> Self {
        let Self { xx, yy, xy } = self.scaled_given(candidate);
        let scale = candidate.variance.recip();
        Self {
            xx: xx * scale,
            yy: yy * scale,
            xy: xy * scale,
        }
    }

    /// [`Self::given`] times the candidate's variance, which needs no division.
    #[inline(always)]
    fn scaled_given(self, candidate: Candidate) -> Self {
        let Candidate {
            variance,
            with_x,
            with_y,
        } = candidate;
        Self {
            xx: self.xx * variance - with_x * with_x,
            yy: self.yy * variance - with_y * with_y,
            xy: self.xy * variance - with_x * with_y,
        }
    }
}

impl Candidate {
    /// Given nothing.
    #[inline(always)]
    pub(super) fn of(with_x: f64, with_y: f64) -> Self {
        Self {
            variance: 1.0,
            with_x,
            with_y,
        }
    }
}

impl Lanes {
    #[inline(always)]
    pub(super) fn times(mut self, factor: f64) -> Self {
        for lane in 0..LANES {
            self.0[lane] *= factor;
        }
        self
    }

    /// These, less `factor` times the `others`.
    #[inline(always)]
    pub(super) fn less(mut self, factor: f64, others: Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] -= factor * others.0[lane];
        }
        self
    }
}

impl Block {
    /// A candidate without a position is padding.
    #[inline(always)]
    pub(super) fn new(candidates: [Candidate; LANES], positions: [Option<usize>; LANES]) -> Self {
        Self {
            variance: Lanes(candidates.map(|candidate| candidate.variance)),
            with_x: Lanes(candidates.map(|candidate| candidate.with_x)),
            with_y: Lanes(candidates.map(|candidate| candidate.with_y)),
            position: Lanes(positions.map(|position| position.map_or(-1.0, |at| at as f64))),
        }
    }

    #[inline(always)]
    pub(super) fn lane(&self, lane: usize) -> Candidate {
        Candidate {
            variance: self.variance.0[lane],
            with_x: self.with_x.0[lane],
            with_y: self.with_y.0[lane],
        }
    }

    /// The same given `pivot` too, from their `covariances` with it and their `slopes` on it.
    #[inline(always)]
    pub(super) fn given(&self, pivot: Candidate, covariances: Lanes, slopes: Lanes) -> Self {
        let mut variance = self.variance;
        for lane in 0..LANES {
            variance.0[lane] -= slopes.0[lane] * covariances.0[lane];
        }
        Self {
            variance,
            with_x: self.with_x.less(pivot.with_x, slopes),
            with_y: self.with_y.less(pivot.with_y, slopes),
            position: self.position,
        }
    }
}

impl Best {
    /// Starts a walk that ends at an |r| of `enough`, and takes none of `too_much` or more.
    pub(super) fn reset(&mut self, enough: f64, too_much: f64) {
        self.chosen.clear();
        self.set.clear();
        (self.r_squared, self.enough) = (too_much * too_much, enough * enough);
    }

    #[inline(always)]
    pub(super) fn is_enough(&self) -> bool {
        self.r_squared <= self.enough && !self.set.is_empty()
    }

    /// Its |r|, and the `variable` of each of its members.
    pub(super) fn found(&self, variable: impl Fn(usize) -> usize) -> Option<(f64, Vec<usize>)> {
        let set = || self.set.iter().copied().map(variable).collect();
        (!self.set.is_empty()).then(|| (self.r_squared.sqrt(), set()))
    }

    /// Offers the candidate at `position` with each later one. `covariances` gives theirs with it,
    /// for each block.
    #[inline(always)]
    pub(super) fn offer_twos(
        &mut self,
        pair: Pair,
        blocks: &[Block],
        position: usize,
        covariances: impl Fn(usize) -> Lanes,
    ) {
        let pivot = blocks[position / LANES].lane(position % LANES);
        if pivot.variance <= DETERMINED {
            return;
        }
        let (pair, precision) = (pair.given(pivot), pivot.variance.recip());
        // The last member can only lower the pair's variances, so the screen does without that.
        let variances = pair.xx * pair.yy;
        let passed = f64::from(position as u32);
        for index in (position + 1) / LANES..blocks.len() {
            let covariances = covariances(index);
            let block = blocks[index].given(pivot, covariances, covariances.times(precision));
            let (most, mut is_promising) = (self.r_squared * variances, false);
            for lane in 0..LANES {
                let last = block.lane(lane);
                let xy = pair.scaled_given(last).xy;
                let is_small = xy * xy < most * (last.variance * last.variance);
                is_promising |= is_small & (block.position.0[lane] > passed);
            }
            if is_promising {
                self.offer_block(pair, block, position);
            }
        }
    }

    #[cold]
    fn offer_block(&mut self, pair: Pair, block: Block, pivot: usize) {
        self.chosen.push(pivot);
        for (lane, &position) in block.position.0.iter().enumerate() {
            if position > pivot as f64 {
                self.offer(pair, block.lane(lane), position as usize);
            }
        }
        self.chosen.pop();
    }

    /// Keeps the chosen with `member`, the `last`, if that is better, and says whether it is.
    #[inline(always)]
    pub(super) fn offer(&mut self, pair: Pair, last: Candidate, member: usize) -> bool {
        let Pair { xx, yy, xy } = pair.scaled_given(last);
        let least = DETERMINED * last.variance;
        let is_better = (xy * xy < self.r_squared * xx * yy)
            & (last.variance > DETERMINED)
            & (xx > least)
            & (yy > least);
        if is_better {
            self.r_squared = xy * xy / (xx * yy);
            self.set.clear();
            self.set.extend(self.chosen.iter().chain([&member]));
        }
        is_better
    }
}
