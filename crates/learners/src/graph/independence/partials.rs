//! The smallest partial correlation over all conditioning sets of one size.
//!
//! Sets are walked as a tree. Choosing a member conditions the candidates after it on that member,
//! so sets share the work on their common prefix, and all choices of the last member are screened
//! in one vectorised sweep.
//!
//! Loops over lanes use indices, since iterator adaptors are not sure to be inlined into
//! [`simd::vectorized`].
#![expect(clippy::needless_range_loop, reason = "see above")]

use std::array::from_fn;

use numerics::{LANES, simd};
use resample::{Cancel, Failure};

use super::conditioned::{Best, Block, Candidate, Lanes, Pair};
use super::{DETERMINED, Query};
use crate::graph::Sample;

/// Fewer candidates than this are quicker to try than to sort.
const FEWEST_SORTED: usize = 2 * LANES;

#[derive(Debug, Clone)]
pub(super) struct Partials<'a> {
    sample: &'a Sample,
    /// The candidates, padded to whole blocks.
    variables: Vec<usize>,
    /// The number of candidates before the padding.
    count: usize,
    /// Layer `d` holds the candidates given the first `d` that are chosen.
    layers: Vec<Layer>,
    /// The slope of each candidate on the one that was chosen last.
    slopes: Vec<Lanes>,
    best: Best,
}

/// The candidates after those that are chosen, given those.
#[derive(Debug, Clone, Default)]
struct Layer {
    blocks: Vec<Block>,
    /// For each candidate, a row of its covariances with the later ones.
    covariances: Vec<Lanes>,
}

impl<'a> Partials<'a> {
    pub(super) fn new(sample: &'a Sample) -> Self {
        Self {
            sample,
            variables: Vec::new(),
            count: 0,
            layers: Vec::new(),
            slopes: Vec::new(),
            best: Best::default(),
        }
    }

    /// The smallest |r| and its set, or any that is at most `enough`. There is none unless some
    /// |r| is below `too_much`.
    pub(super) fn smallest(
        &mut self,
        query: &Query,
        enough: f64,
        too_much: f64,
    ) -> Result<Option<(f64, Vec<usize>)>, Failure> {
        let (x, y) = query.pair;
        let [of_x, of_y] = [x, y].map(|v| self.sample.correlations_of(v));
        let pair = Pair::of(of_x[y]);
        self.best.reset(enough, too_much);
        match query.size {
            0 => return Ok(Some((of_x[y].abs(), Vec::new())).filter(|found| found.0 < too_much)),
            // Most pairs are parted by one of their first few candidates, so none is gathered ahead.
            1 => {
                for v in query.candidates() {
                    let candidate = Candidate::of(of_x[v], of_y[v]);
                    if self.best.offer(pair, candidate, v) && self.best.is_enough() {
                        break;
                    }
                }
                return Ok(self.best.found(|v| v));
            }
            size => {
                self.load(query, of_x, of_y);
                match size {
                    2 => self.choose_two(pair),
                    _ => self.choose_more(pair, size, query.cancel)?,
                }
            }
        }
        Ok(self.best.found(|position| self.variables[position]))
    }

    /// Lists the candidates, and fills the blocks of the first layer.
    fn load(&mut self, query: &Query, of_x: &[f64], of_y: &[f64]) {
        self.variables.clear();
        self.variables.extend(query.candidates());
        self.count = self.variables.len();
        if self.count >= FEWEST_SORTED {
            // What explains most of the pair's covariance is the likeliest to end the walk early.
            // As one integer with its variable, it sorts several times faster.
            let key = |&v: &usize| {
                let explained = (of_x[v] * of_y[v]).abs() as f32;
                u64::from(!explained.to_bits()) << 32 | v as u64
            };
            let mut keys: Vec<u64> = self.variables.iter().map(key).collect();
            keys.sort_unstable();
            self.variables.clear();
            self.variables
                .extend(keys.iter().map(|&key| key as u32 as usize));
        }
        let width = self.count.div_ceil(LANES);
        self.variables.resize(width * LANES, 0);
        let layers = self.layers.len().max(query.size - 1);
        self.layers.resize_with(layers, Layer::default);

        let block = |(index, variables): (usize, &[usize; LANES])| {
            let real = |lane| Some(index * LANES + lane).filter(|&at| at < self.count);
            let candidates = variables.map(|v| Candidate::of(of_x[v], of_y[v]));
            Block::new(candidates, from_fn(real))
        };
        let blocks = self.variables.as_chunks().0.iter().enumerate().map(block);
        self.layers[0].blocks.clear();
        self.layers[0].blocks.extend(blocks);
    }

    /// Tries the sets of two. Each correlation is needed once at most, so none is copied.
    fn choose_two(&mut self, pair: Pair) {
        let (sample, variables) = (self.sample, &self.variables[..]);
        let (blocks, chunks) = (&self.layers[0].blocks[..], variables.as_chunks().0);
        simd::vectorized(
            #[inline(always)]
            || {
                for position in 0..self.count.saturating_sub(1) {
                    let row = sample.correlations_of(variables[position]);
                    self.best.offer_twos(
                        pair,
                        blocks,
                        position,
                        #[inline(always)]
                        |index| gather(row, &chunks[index]),
                    );
                    if self.best.is_enough() {
                        break;
                    }
                }
            },
        );
    }

    /// Tries the sets of three or more, on a compact copy of the candidates' correlations.
    fn choose_more(&mut self, pair: Pair, size: usize, cancel: &Cancel) -> Result<(), Failure> {
        let chunks = self.variables.as_chunks().0;
        let (width, count) = (chunks.len(), self.count);
        self.slopes.resize(width, Lanes::default());
        for (depth, layer) in self.layers[..size - 1].iter_mut().enumerate() {
            layer.blocks.resize(width, Block::default());
            if depth + 2 < size && layer.covariances.len() < count * width {
                layer.covariances.resize(count * width, Lanes::default());
            }
        }
        for (position, &variable) in self.variables[..count].iter().enumerate() {
            let row = self.sample.correlations_of(variable);
            for index in (position + 1) / LANES..width {
                self.layers[0].covariances[position * width + index] = gather(row, &chunks[index]);
            }
        }
        self.extend(pair, 0, size, cancel)
    }

    /// Tries every way to choose `missing` more candidates, at least three, from `start` on.
    fn extend(
        &mut self,
        pair: Pair,
        start: usize,
        missing: usize,
        cancel: &Cancel,
    ) -> Result<(), Failure> {
        let depth = self.best.chosen.len();
        for position in start..(self.count + 1).saturating_sub(missing) {
            cancel.check()?;
            let pivot = self.layers[depth].blocks[position / LANES].lane(position % LANES);
            if pivot.variance <= DETERMINED {
                continue;
            }
            let pair = pair.given(pivot);
            self.best.chosen.push(position);
            simd::vectorized(
                #[inline(always)]
                || self.condition(pair, position, pivot, missing == 3),
            );
            if missing > 3 {
                self.extend(pair, position + 1, missing - 1, cancel)?;
            }
            self.best.chosen.pop();
            if self.best.is_enough() {
                break;
            }
        }
        Ok(())
    }

    /// Conditions the candidates after `pivot`, which is at `at`, on it. If `two_are_left` to
    /// choose, it tries those in place of keeping the covariances.
    #[inline(always)]
    fn condition(&mut self, pair: Pair, at: usize, pivot: Candidate, two_are_left: bool) {
        let width = self.slopes.len();
        let (known, newest) = self.layers.split_at_mut(self.best.chosen.len());
        let (known, newest) = (&known[known.len() - 1], &mut newest[0]);
        let of_pivot = &known.covariances[at * width..][..width];
        let (slopes, blocks) = (&mut self.slopes[..width], &mut newest.blocks[..width]);
        let precision = pivot.variance.recip();
        for index in (at + 1) / LANES..width {
            slopes[index] = of_pivot[index].times(precision);
            blocks[index] = known.blocks[index].given(pivot, of_pivot[index], slopes[index]);
        }
        for position in at + 1..self.count - 1 {
            let row = &known.covariances[position * width..][..width];
            let shared = of_pivot[position / LANES].0[position % LANES];
            if two_are_left {
                self.best.offer_twos(
                    pair,
                    blocks,
                    position,
                    #[inline(always)]
                    |index| row[index].less(shared, slopes[index]),
                );
                if self.best.is_enough() {
                    break;
                }
            } else {
                let kept = &mut newest.covariances[position * width..][..width];
                for index in (position + 1) / LANES..width {
                    kept[index] = row[index].less(shared, slopes[index]);
                }
            }
        }
    }
}

#[inline(always)]
fn gather(row: &[f64], variables: &[usize; LANES]) -> Lanes {
    let mut gathered = Lanes::default();
    for lane in 0..LANES {
        gathered.0[lane] = row[variables[lane]];
    }
    gathered
}
