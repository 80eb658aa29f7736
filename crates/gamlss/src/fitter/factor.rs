//! The Cholesky factorisation of a penalised [`Bordered`] matrix, strips first.

use ndarray::Array2;
use numerics::dense::Cholesky;
use numerics::simd::{dot, vectorized};

use super::layout::{Bordered, Layout, Seat};
use super::penalty::Penalty;

/// A matrix whose strips have been eliminated.
pub(super) struct Reduced<'a> {
    layout: &'a Layout,
    /// The rows of the upper triangular factor.
    strips: Vec<f64>,
    /// What the strips leave of the core, with the penalties of its random effects alone.
    pub core: Array2<f64>,
}

pub(super) struct Factor<'a> {
    pub reduced: Reduced<'a>,
    core: Cholesky,
}

impl Layout {
    /// Adds the random effects' penalties to `matrix` and eliminates its strips, if they are
    /// positive definite.
    pub(super) fn reduce(&self, matrix: Bordered, penalty: &Penalty) -> Option<Reduced<'_>> {
        let Bordered {
            mut core,
            mut strips,
        } = matrix;
        let mut shared = Array2::zeros((self.slots.len(), self.slots.len()));
        for (t, seat) in &self.seats {
            let (precision, effects) = (&penalty.precisions[*t], &penalty.effects[*t]);
            let (target, first, count) = match seat {
                Seat::Strip(slot) => (&mut shared, *slot, precision.nrows()),
                Seat::Core { first, .. } => (&mut core, *first, effects.len()),
            };
            for at in (first..first + count).step_by(precision.nrows()) {
                let own = at..at + precision.nrows();
                target
                    .slice_each_axis_mut(|_| own.clone().into())
                    .scaled_add(1.0, precision);
            }
        }
        let (shared, side) = (shared.as_slice()?, self.core.len());
        let cells = core.as_slice_mut().expect("row-major");
        let is_definite = self.levels() == 0
            || vectorized(
                #[inline(always)]
                || {
                    (0..self.levels()).all(
                        #[inline(always)]
                        |level| self.eliminate(level, shared, &mut strips, cells, side),
                    )
                },
            );
        is_definite.then_some(Reduced {
            layout: self,
            strips,
            core,
        })
    }

    #[inline(always)]
    fn eliminate(
        &self,
        level: usize,
        penalty: &[f64],
        strips: &mut [f64],
        core: &mut [f64],
        side: usize,
    ) -> bool {
        let ((start, length), links) = (self.strip(level), self.links(level));
        let (slots, dense) = (self.slots.len(), self.dense.len());
        for a in 0..slots {
            let (row, later) =
                strips[start + a * length..start + slots * length].split_at_mut(length);
            (a..slots).for_each(|b| row[b] += penalty[a * slots + b]);
            if row[a].is_nan() || row[a] <= 0.0 {
                return false;
            }
            let scale = row[a].sqrt().recip();
            row[a..].iter_mut().for_each(|entry| *entry *= scale);
            for (b, other) in (a + 1..).zip(later.chunks_exact_mut(length)) {
                let pairs = other[b..].iter_mut().zip(&row[b..]);
                pairs.for_each(|(entry, own)| *entry -= row[b] * own);
            }
            let (fixed, linked) = row[slots..].split_at(dense);
            for (i, &times) in (0..dense).chain(links.iter().copied()).zip(&row[slots..]) {
                let target = &mut core[i * side..][..side];
                let pairs = target.iter_mut().zip(fixed);
                pairs.for_each(|(entry, own)| *entry -= times * own);
                (links.iter().zip(linked)).for_each(|(&j, own)| target[j] -= times * own);
            }
        }
        true
    }

    /// Factors `matrix` plus all of `penalty`, if that is positive definite. Each dense column's
    /// diagonal entry first grows by the share `trace`.
    pub(super) fn factor(
        &self,
        matrix: Bordered,
        penalty: &Penalty,
        trace: f64,
    ) -> Option<Factor<'_>> {
        let floor = if trace > 0.0 { 1e-200 } else { 0.0 };
        let sizes: Vec<f64> = matrix
            .core
            .diag()
            .iter()
            .take(self.dense.len())
            .copied()
            .collect();
        let reduced = self.reduce(matrix, penalty)?;
        let mut system = reduced.core.clone();
        for (j, size) in sizes.into_iter().enumerate() {
            system[[j, j]] += trace * size + floor + penalty.ridge[self.dense.start + j];
        }
        penalty.add_bounds(&self.dense, &mut system);
        let core = Cholesky::new(system.view()).ok()?;
        Some(Factor { reduced, core })
    }
}

impl Reduced<'_> {
    /// The rows of a level's own triangle R, where RᵀR is the information about its effects.
    fn root(&self, level: usize, a: usize) -> &[f64] {
        let (start, length) = self.layout.strip(level);
        &self.strips[start + a * length..][..self.layout.slots.len()]
    }

    /// b ← R⁻ᵀb, for each leading level's b in turn.
    pub(super) fn solve_levels_lower(&self, all: &mut [f64]) {
        for (level, b) in all.chunks_exact_mut(self.layout.slots.len()).enumerate() {
            for a in 0..b.len() {
                let row = self.root(level, a);
                b[a] /= row[a];
                (a + 1..b.len()).for_each(|later| b[later] -= b[a] * row[later]);
            }
        }
    }

    /// b ← R⁻¹b, likewise.
    pub(super) fn solve_levels_upper(&self, all: &mut [f64]) {
        for (level, b) in all.chunks_exact_mut(self.layout.slots.len()).enumerate() {
            for a in (0..b.len()).rev() {
                let row = self.root(level, a);
                let known: f64 = (a + 1..b.len()).map(|later| b[later] * row[later]).sum();
                b[a] = (b[a] - known) / row[a];
            }
        }
    }
}

impl Factor<'_> {
    /// b ← A⁻¹b in the entries that the layout covers, of a vector over all coefficients. Returns
    /// bᵀA⁻¹b.
    pub(super) fn solve(&self, b: &mut [f64]) -> f64 {
        let Reduced { layout, strips, .. } = &self.reduced;
        let mut core: Vec<f64> = layout.core.iter().map(|&j| b[j]).collect();
        let (slots, dense) = (layout.slots.len(), layout.dense.len());
        let at = |level: usize, a: usize| layout.slots[a].0 + level * layout.slots[a].1;
        let tail = |level: usize| (0..dense).chain(layout.links(level).iter().copied());
        let row = |level: usize, a: usize| {
            let (start, length) = layout.strip(level);
            &strips[start + a * length..][..length]
        };
        let mut form = 0.0;
        for level in 0..layout.levels() {
            for a in 0..slots {
                let row = row(level, a);
                let value = b[at(level, a)] / row[a];
                b[at(level, a)] = value;
                form += value * value;
                (a + 1..slots).for_each(|later| b[at(level, later)] -= value * row[later]);
                (tail(level).zip(&row[slots..])).for_each(|(j, own)| core[j] -= value * own);
            }
        }
        self.core.solve_lower(&mut core);
        form += dot(&core, &core);
        self.core.solve_upper(&mut core);
        for level in 0..layout.levels() {
            for a in (0..slots).rev() {
                let row = row(level, a);
                let own: f64 = (a + 1..slots)
                    .map(|later| b[at(level, later)] * row[later])
                    .sum();
                let rest: f64 = tail(level)
                    .zip(&row[slots..])
                    .map(|(j, r)| core[j] * r)
                    .sum();
                b[at(level, a)] = (b[at(level, a)] - own - rest) / row[a];
            }
        }
        (layout.core.iter().zip(core)).for_each(|(&j, value)| b[j] = value);
        form
    }

    pub(super) fn log_determinant(&self) -> f64 {
        let Reduced { layout, strips, .. } = &self.reduced;
        let pivots = (0..layout.levels()).flat_map(|level| {
            let (start, length) = layout.strip(level);
            (0..layout.slots.len()).map(move |a| strips[start + a * (length + 1)])
        });
        self.core.log_determinant() + 2.0 * pivots.map(f64::ln).sum::<f64>()
    }

    /// The core of the inverse; and for each random term of the layout, the inverse's block for
    /// each level, end to end.
    pub(super) fn inverse(&self, penalty: &Penalty) -> (Array2<f64>, Vec<Vec<f64>>) {
        let (layout, core) = (self.reduced.layout, self.core.inverse());
        let (slots, leading) = (layout.slots.len(), self.leading_blocks(&core));
        let blocks = |(t, seat): &(usize, Seat)| {
            let width = penalty.precisions[*t].nrows();
            let mut blocks = Vec::with_capacity(penalty.effects[*t].len() * width);
            for level in 0..penalty.effects[*t].len() / width {
                for a in 0..width {
                    blocks.extend((0..width).map(|b| match seat {
                        Seat::Strip(slot) => leading[(level * slots + slot + a) * slots + slot + b],
                        Seat::Core { first, .. } => {
                            core[[first + level * width + a, first + level * width + b]]
                        }
                    }));
                }
            }
            blocks
        };
        let blocks = layout.seats.iter().map(blocks).collect();
        (core, blocks)
    }

    /// R⁻¹(I + T·V·Tᵀ)R⁻ᵀ for each strip [R T] of the factor, where V is the core of the inverse.
    fn leading_blocks(&self, core: &Array2<f64>) -> Vec<f64> {
        let Reduced { layout, strips, .. } = &self.reduced;
        let (slots, dense, side) = (layout.slots.len(), layout.dense.len(), core.nrows());
        let core = core.as_slice().expect("row-major");
        let mut blocks = vec![0.0; layout.levels() * slots * slots];
        let mut product = Vec::new();
        for (level, block) in blocks.chunks_exact_mut((slots * slots).max(1)).enumerate() {
            let ((start, length), links) = (layout.strip(level), layout.links(level));
            let row = |a: usize| &strips[start + a * length..][..length];
            for a in 0..slots {
                let (fixed, linked) = row(a)[slots..].split_at(dense);
                product.clear();
                product.extend((0..dense).chain(links.iter().copied()).map(|i| {
                    let of = &core[i * side..][..side];
                    let own: f64 = of.iter().zip(fixed).map(|(v, t)| v * t).sum();
                    own + links
                        .iter()
                        .zip(linked)
                        .map(|(&j, t)| of[j] * t)
                        .sum::<f64>()
                }));
                for b in 0..slots {
                    let form: f64 = product
                        .iter()
                        .zip(&row(b)[slots..])
                        .map(|(p, t)| p * t)
                        .sum();
                    block[a * slots + b] = f64::from(a == b) + form;
                }
            }
            // Back-substitution down the columns, and then along the rows.
            for (down, across) in [(slots, 1), (1, slots)] {
                for b in 0..slots {
                    for a in (0..slots).rev() {
                        let later =
                            (a + 1..slots).map(|c| row(a)[c] * block[c * down + b * across]);
                        let later: f64 = later.sum();
                        let entry = &mut block[a * down + b * across];
                        *entry = (*entry - later) / row(a)[a];
                    }
                }
            }
        }
        blocks
    }
}
