//! Counting the rows of categorical data, for scores and tests alike.

use numerics::simd;
use rustc_hash::FxHashMap;

use super::sample::Categories;

/// The counts that [`sum_over`] adds at once.
pub(super) const SPARE: usize = 8;

/// The rows whose cells are worked out together.
const BATCH: usize = 1024;

/// A variable of a table, with its number of places: its levels, and perhaps one for its holes.
pub(super) type Axis<'a> = (&'a Categories, usize);

/// Each row's cell in a table of some variables. A row with a hole that has no place is in the
/// cell past the end.
#[derive(Debug, Clone, Default)]
pub(super) struct Cells {
    of_rows: Vec<u32>,
    size: u32,
}

impl Cells {
    /// Finds the cells of so many `rows`, with the first axis varying fastest. Where the cells of the
    /// faster axes outnumber the rows they are renumbered, so that most empty ones are gone.
    pub(super) fn locate(&mut self, rows: usize, mut axes: &[Axis]) {
        self.of_rows.resize(rows, 0);
        self.size = 1;
        let all = axes.len();
        while !axes.is_empty() {
            self.compact();
            let (mut cells, most) = (1, (rows / self.size()).min(u16::MAX.into()));
            let fits = |axis: &&Axis| {
                cells *= axis.1;
                cells <= most
            };
            let is_first = axes.len() == all;
            let (group, later) = axes.split_at(axes.iter().take_while(fits).count().max(1));
            simd::vectorized(
                #[inline(always)]
                || self.split(group, is_first),
            );
            axes = later;
        }
    }

    /// The number of cells.
    pub(super) fn size(&self) -> usize {
        self.size as usize
    }

    pub(super) fn of_rows(&self) -> &[u32] {
        &self.of_rows
    }

    /// Adds slower axes, or the first ones. Their own cells fit in 16 bits, so that a vector holds many.
    #[inline(always)]
    fn split(&mut self, axes: &[Axis], is_first: bool) {
        const NOWHERE: u16 = u16::MAX;
        let size = self.size;
        let past = size * axes.iter().map(|axis| axis.1 as u32).product::<u32>();
        for (batch, cells) in self.of_rows.chunks_mut(BATCH).enumerate() {
            let own = &mut [0_u16; BATCH][..cells.len()];
            for &(variable, places) in axes.iter().rev() {
                let last = (places - 1) as u8;
                for (own, &code) in own.iter_mut().zip(&variable.codes()[batch * BATCH..]) {
                    *own = own
                        .wrapping_mul(places as u16)
                        .wrapping_add(code.min(last).into());
                }
            }
            for &(variable, places) in axes {
                if !variable.is_complete() && places <= variable.levels().max(1) {
                    for (own, &code) in own.iter_mut().zip(&variable.codes()[batch * BATCH..]) {
                        *own = if code == Categories::MISSING {
                            NOWHERE
                        } else {
                            *own
                        };
                    }
                }
            }
            for (cell, &own) in cells.iter_mut().zip(&*own) {
                *cell = match is_first {
                    true => past.min(own.into()),
                    false if (*cell < size) & (own != NOWHERE) => {
                        cell.wrapping_add(size.wrapping_mul(own.into()))
                    }
                    false => past,
                };
            }
        }
        self.size = past;
    }

    fn compact(&mut self) {
        let rows = self.of_rows.len() as u32;
        if self.size > rows {
            let mut numbers = FxHashMap::from_iter([(self.size, rows)]);
            for cell in &mut self.of_rows {
                let next = numbers.len() as u32 - 1;
                *cell = *numbers.entry(*cell).or_insert(next);
            }
            self.size = rows;
        }
    }

    /// Counts the rows in each cell.
    pub(super) fn count(&self, counts: &mut Vec<u32>) {
        counts.clear();
        counts.resize(self.size as usize + 1, 0);
        // Unrolled, which the check of bounds keeps the compiler from doing.
        let ((eights, rest), all) = (self.of_rows.as_chunks::<8>(), &mut counts[..]);
        for eight in eights {
            eight.iter().for_each(|&cell| all[cell as usize] += 1);
        }
        rest.iter().for_each(|&cell| all[cell as usize] += 1);
        counts.pop();
    }
}

/// Sums a table of so many `cells` over an axis of so many `places`, within each of which lie `inner`
/// cells. Unless those are whole vectors, both tables need [`SPARE`] counts past their ends.
pub(super) fn sum_over(counts: &[u32], [cells, places, inner]: [usize; 3], sums: &mut [u32]) {
    simd::vectorized(
        #[inline(always)]
        move || {
            let mut first = 0;
            while first * places < cells {
                let mut cell = 0;
                while cell < inner {
                    let mut sum = [0; SPARE];
                    for place in 0..places {
                        let at = first * places + place * inner + cell;
                        add(&mut sum, counts[at..].first_chunk().expect("it has spares"));
                    }
                    sums[first + cell..][..SPARE].copy_from_slice(&sum);
                    cell += SPARE;
                }
                first += inner;
            }
        },
    );
}

/// Adds the second counts to the first, lane by lane.
#[inline(always)]
pub(super) fn add<const N: usize>(totals: &mut [u32; N], counts: &[impl Copy + Into<u32>; N]) {
    let mut sums = *totals;
    for (sum, &count) in sums.iter_mut().zip(counts) {
        *sum = sum.wrapping_add(count.into());
    }
    *totals = sums;
}
