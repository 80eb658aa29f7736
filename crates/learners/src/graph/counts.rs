//! Counting the rows of categorical data, for scores and tests alike.

use numerics::simd;
use rustc_hash::FxHashMap;

use super::sample::Categories;

/// The counts that [`sum_over`] adds at once.
pub(super) const SPARE: usize = 8;

/// Each row's cell in a table of some variables. A row that is not complete in them has the cell
/// past the end.
#[derive(Debug, Clone, Default)]
pub(super) struct Cells {
    of_rows: Vec<u32>,
    size: u32,
}

impl Cells {
    /// Starts again from the table of no variables, which has one cell.
    pub(super) fn reset(&mut self, rows: usize) {
        self.of_rows.clear();
        self.of_rows.resize(rows, 0);
        self.size = 1;
    }

    /// The number of cells.
    pub(super) fn size(&self) -> usize {
        self.size as usize
    }

    pub(super) fn of_rows(&self) -> &[u32] {
        &self.of_rows
    }

    /// Adds a variable to the table, which then varies slowest.
    pub(super) fn split(&mut self, variable: &Categories) {
        let (size, cells) = (self.size, &mut self.of_rows[..]);
        let past = size * variable.levels().max(1) as u32;
        simd::vectorized(
            #[inline(always)]
            move || {
                for (cell, &code) in cells.iter_mut().zip(variable.codes()) {
                    let is_complete = (*cell < size) & (code != Categories::MISSING);
                    let moved = cell.wrapping_add(size.wrapping_mul(code.into()));
                    *cell = if is_complete { moved } else { past };
                }
            },
        );
        self.size = past;
    }

    /// Renumbers the cells if they outnumber the rows, so that most empty ones are gone.
    pub(super) fn compact(&mut self) {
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
        tally(&self.of_rows, counts);
        counts.pop();
    }
}

/// Adds one to the count of each of the `cells`.
#[inline(always)]
pub(super) fn tally(cells: &[u32], counts: &mut [u32]) {
    // Unrolled, which the check of bounds keeps the compiler from doing.
    let (eights, rest) = cells.as_chunks::<8>();
    for eight in eights {
        eight.iter().for_each(|&cell| counts[cell as usize] += 1);
    }
    rest.iter().for_each(|&cell| counts[cell as usize] += 1);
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
