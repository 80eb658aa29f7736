//! Summing weighted rows into a [`Bordered`] matrix.

use super::design::{Block, Design};
use super::layout::{Bordered, Layout, Seat};
use super::random::Grouped;
use crate::basis::Piecewise;

impl Layout {
    /// Fills the entries Σ weight·xᵢ·xⱼ between the coefficients of two blocks, which are zero.
    pub(super) fn fill(
        &self,
        design: &Design,
        weights: &[f64],
        [a, b]: [&Block; 2],
        out: &mut Bordered,
    ) {
        design.products(weights, [a, b], self.dense.start, &mut out.core);
        let orders = if a.parameter == b.parameter { 1 } else { 2 };
        for (own, other) in [(a, b), (b, a)].into_iter().take(orders) {
            for effect in self.effects_of(design, own) {
                let weighted: Vec<f64> = (weights.iter().zip(effect.values()))
                    .map(|(weight, z)| weight * z)
                    .collect();
                self.against_dense(design, &weighted, &effect, other, out);
                for second in self.effects_of(design, other) {
                    self.against_effect(&weighted, &effect, &second, out);
                }
            }
        }
    }

    fn effects_of<'a>(
        &'a self,
        design: &'a Design,
        block: &'a Block,
    ) -> impl Iterator<Item = Effect<'a>> {
        let terms = self
            .seats
            .iter()
            .map(|(t, seat)| (&design.random[*t], seat));
        terms
            .filter(|(term, _)| term.parameter == block.parameter)
            .flat_map(|(term, seat)| (0..term.width()).map(move |a| Effect { term, seat, a }))
    }

    fn against_dense(
        &self,
        design: &Design,
        weighted: &[f64],
        effect: &Effect,
        other: &Block,
        out: &mut Bordered,
    ) {
        let (term, side) = (effect.term, self.core.len());
        // Where each level's entries for the layout's dense columns begin.
        let start = |level: usize| match effect.seat {
            Seat::Core { .. } => effect.position(level) * side,
            Seat::Strip(slot) => {
                let (start, length) = self.strip(level);
                start + (slot + effect.a) * length + self.slots.len()
            }
        };
        let starts: Vec<usize> = (0..term.count).map(start).collect();
        let cells = match effect.seat {
            Seat::Core { .. } => out.core.as_slice_mut().expect("row-major"),
            Seat::Strip(_) => &mut out.strips,
        };
        for run in other.stored.chunk_by(|a, b| a + 1 == *b) {
            let columns = Vec::from_iter(run.iter().map(|&j| design.column(j)));
            let cells = &mut cells[run[0] - self.dense.start..];
            scatter(weighted, &term.levels, &starts, &columns, cells);
        }
        for (first, wide) in &other.wide {
            let levels = Piecewise::indicators(term.levels.clone(), term.count, 0);
            for ((level, j), &sum) in levels.products(weighted, wide).indexed_iter() {
                cells[starts[level] + first - self.dense.start + j] = sum;
            }
        }
        if let Seat::Core { .. } = effect.seat {
            for i in (0..term.count).map(|level| effect.position(level)) {
                for j in other.columns.clone().map(|j| j - self.dense.start) {
                    out.core[[j, i]] = out.core[[i, j]];
                }
            }
        }
    }

    fn against_effect(
        &self,
        weighted: &[f64],
        effect: &Effect,
        other: &Effect,
        out: &mut Bordered,
    ) {
        let products = weighted.iter().zip(other.values()).map(|(a, b)| a * b);
        let rows = effect.term.levels.iter().zip(products).enumerate();
        let fixed = self.slots.len() + self.dense.len();
        for (row, (&level, product)) in rows {
            let (slot, column) = match (effect.seat, other.seat) {
                (Seat::Strip(slot), Seat::Strip(second)) => (slot, *second),
                (Seat::Strip(slot), Seat::Core { places, .. }) => {
                    (slot, fixed + places[row] as usize)
                }
                // A strip holds this entry, with the two in the other order.
                (Seat::Core { .. }, Seat::Strip(_)) => return,
                (Seat::Core { .. }, Seat::Core { .. }) => {
                    let second = other.position(other.term.levels[row] as usize);
                    out.core[[effect.position(level as usize), second]] += product;
                    continue;
                }
            };
            let (start, length) = self.strip(level as usize);
            out.strips[start + (slot + effect.a) * length + column + other.a] += product;
        }
    }
}

/// One column of a random term.
struct Effect<'a> {
    term: &'a Grouped,
    seat: &'a Seat,
    a: usize,
}

impl Effect<'_> {
    fn values(&self) -> &[f64] {
        &self.term.columns[self.a]
    }

    /// Where it lies in the core at `level`, if that is its seat.
    fn position(&self, level: usize) -> usize {
        let (Seat::Core { first, .. } | Seat::Strip(first)) = self.seat;
        first + level * self.term.width() + self.a
    }
}

/// Adds each row of `columns`, times its weight, to `out` from the place that its level starts.
fn scatter(weights: &[f64], levels: &[u32], starts: &[usize], columns: &[&[f64]], out: &mut [f64]) {
    fn some<const N: usize>(
        weights: &[f64],
        levels: &[u32],
        starts: &[usize],
        columns: [&[f64]; N],
        out: &mut [f64],
    ) {
        let (columns, levels) = (
            columns.map(|x| &x[..weights.len()]),
            &levels[..weights.len()],
        );
        for (row, weight) in weights.iter().enumerate() {
            let sums = &mut out[starts[levels[row] as usize]..][..N];
            for (sum, column) in sums.iter_mut().zip(columns) {
                *sum += weight * column[row];
            }
        }
    }
    let (eights, rest) = columns.as_chunks::<8>();
    for (j, &chunk) in eights.iter().enumerate() {
        some(weights, levels, starts, chunk, &mut out[8 * j..]);
    }
    for (j, &column) in (8 * eights.len()..).zip(rest) {
        some(weights, levels, starts, [column], &mut out[j..]);
    }
}
