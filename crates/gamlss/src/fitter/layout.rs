//! Where the entries of an information matrix with random effects are kept.
//!
//! The grouping with the most effects leads. Two of its levels share no row, so each has a strip
//! of the matrix to itself: its own effects, against themselves, the dense columns, and those
//! effects of other groupings that it meets. All else is in a dense core.

use std::ops::Range;

use ndarray::Array2;

use super::design::{Block, Design};
use super::random::Grouped;

/// A symmetric matrix over some parameters' coefficients.
#[derive(Debug, Clone, Default)]
pub(super) struct Bordered {
    /// Over the dense columns, and then the effects of the groupings that do not lead.
    pub core: Array2<f64>,
    pub strips: Vec<f64>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Layout {
    /// The design's dense columns that it covers.
    pub dense: Range<usize>,
    /// The random terms that it covers, by position in the design.
    pub seats: Vec<(usize, Seat)>,
    /// The coefficient at each position of the core.
    pub core: Vec<usize>,
    /// For each row of a strip: its coefficient at level 0, and the step from level to level.
    pub slots: Vec<(usize, usize)>,
    /// For each leading level and one past the last, where its links begin.
    starts: Vec<usize>,
    /// The positions in the core of the effects that each leading level meets.
    links: Vec<usize>,
}

/// Where a random term's effects lie.
#[derive(Debug, Clone)]
pub(super) enum Seat {
    /// From this row of each strip.
    Strip(usize),
    /// From position `first` of the core. `places` has, for each row, where its effects lie among
    /// the links of its leading level.
    Core { first: usize, places: Vec<u32> },
}

impl Layout {
    /// For the coefficients of some consecutive `blocks`.
    pub(super) fn new(random: &[Grouped], blocks: &[Block]) -> Self {
        let dense = blocks[0].columns.start..blocks[blocks.len() - 1].columns.end;
        let mut layout = Self {
            core: dense.clone().collect(),
            dense,
            ..Self::default()
        };
        let is_covered = |term: &&Grouped| blocks.iter().any(|of| of.parameter == term.parameter);
        let covered = random.iter().filter(is_covered);
        let Some(leading) = covered.max_by_key(|term| term.count) else {
            return layout;
        };
        for (t, term) in random
            .iter()
            .enumerate()
            .filter(|(_, term)| is_covered(term))
        {
            let seat = if term.count == leading.count && term.levels == leading.levels {
                let seat = Seat::Strip(layout.slots.len());
                let slots = (0..term.width()).map(|a| (term.first + a, term.width()));
                layout.slots.extend(slots);
                seat
            } else {
                let (first, places) = (layout.core.len(), vec![0; term.levels.len()]);
                layout.core.extend(term.effects());
                Seat::Core { first, places }
            };
            layout.seats.push((t, seat));
        }
        layout.link(random, leading);
        layout
    }

    fn link(&mut self, random: &[Grouped], leading: &Grouped) {
        self.starts = vec![0; leading.count + 1];
        if self.core.len() == self.dense.len() {
            return;
        }
        let mut rows: Vec<usize> = (0..leading.levels.len()).collect();
        rows.sort_by_key(|&row| leading.levels[row]);
        let mut rows = rows.into_iter().peekable();
        // Where each position of the core was last linked.
        let mut linked: Vec<Option<usize>> = vec![None; self.core.len()];
        for level in 0..leading.count {
            let start = self.links.len();
            while let Some(row) = rows.next_if(|&row| leading.levels[row] as usize == level) {
                for (t, seat) in &mut self.seats {
                    let Seat::Core { first, places } = seat else {
                        continue;
                    };
                    let width = random[*t].width();
                    let position = *first + random[*t].levels[row] as usize * width;
                    let link = linked[position].filter(|&link| link >= start);
                    let link = link.unwrap_or_else(|| {
                        self.links.extend(position..position + width);
                        self.links.len() - width
                    });
                    (linked[position], places[row]) = (Some(link), (link - start) as u32);
                }
            }
            self.starts[level + 1] = self.links.len();
        }
    }

    /// The number of leading levels.
    pub(super) fn levels(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    pub(super) fn links(&self, level: usize) -> &[usize] {
        &self.links[self.starts[level]..self.starts[level + 1]]
    }

    /// Where a level's strip begins, and the length of each of its rows.
    #[inline(always)]
    pub(super) fn strip(&self, level: usize) -> (usize, usize) {
        let (start, fixed) = (self.starts[level], self.slots.len() + self.dense.len());
        let length = fixed + self.starts[level + 1] - start;
        (self.slots.len() * (level * fixed + start), length)
    }

    pub(super) fn zeros(&self) -> Bordered {
        let fixed = self.slots.len() + self.dense.len();
        Bordered {
            core: Array2::zeros((self.core.len(), self.core.len())),
            strips: vec![0.0; self.slots.len() * (self.levels() * fixed + self.links.len())],
        }
    }

    /// Fills the entries Σ weight·xᵢ·xⱼ between the coefficients of two blocks, which are zero.
    pub(super) fn fill(
        &self,
        design: &Design,
        weights: &[f64],
        [a, b]: [&Block; 2],
        out: &mut Bordered,
    ) {
        design.products(
            weights,
            &a.columns,
            &b.columns,
            self.dense.start,
            &mut out.core,
        );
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
        let (levels, first) = (0..effect.term.count, other.columns.start - self.dense.start);
        let columns: Vec<&[f64]> = other.columns.clone().map(|j| design.column(j)).collect();
        let Seat::Strip(slot) = effect.seat else {
            let side = self.core.len();
            let rows = levels
                .clone()
                .map(|level| effect.position(level) * side + first);
            let cells = out.core.as_slice_mut().expect("row-major");
            scatter(
                weighted,
                &effect.term.levels,
                &rows.collect::<Vec<_>>(),
                &columns,
                cells,
            );
            for i in levels.map(|level| effect.position(level)) {
                (first..first + columns.len()).for_each(|j| out.core[[j, i]] = out.core[[i, j]]);
            }
            return;
        };
        let rows = levels.map(|level| {
            let (start, length) = self.strip(level);
            start + (slot + effect.a) * length + self.slots.len() + first
        });
        let rows: Vec<usize> = rows.collect();
        scatter(
            weighted,
            &effect.term.levels,
            &rows,
            &columns,
            &mut out.strips,
        );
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
