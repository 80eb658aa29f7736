//! Counting the rows of categorical data, for scores and tests alike.

use numerics::simd;
use rustc_hash::FxHashMap;

use super::sample::Categories;

/// The indicators in a [`Panel`].
pub(super) const LANES: usize = 32;

/// Each row's cell in a table of some variables. A row that is not complete in them has the cell
/// past the end.
#[derive(Debug, Clone, Default)]
pub(super) struct Cells {
    of_rows: Vec<u32>,
    size: u32,
    has_holes: bool,
    /// Room for the cells before a split.
    spare: Vec<u32>,
}

impl Cells {
    /// Starts again from the table of no variables, which has one cell.
    pub(super) fn reset(&mut self, rows: usize) {
        self.of_rows.clear();
        self.of_rows.resize(rows, 0);
        (self.size, self.has_holes) = (1, false);
    }

    /// Adds a variable to the table, which then varies slowest.
    pub(super) fn split(&mut self, variable: &Categories) {
        let before = std::mem::replace(&mut self.of_rows, std::mem::take(&mut self.spare));
        self.add(&before, variable, 1, self.size);
        self.spare = before;
    }

    /// Becomes the `coarser` table with one more variable, which varies fastest.
    pub(super) fn refine(&mut self, coarser: &Self, variable: &Categories) {
        (self.size, self.has_holes) = (coarser.size, coarser.has_holes);
        self.add(&coarser.of_rows, variable, variable.levels() as u32, 1);
    }

    /// Puts each row at its cell `before` times `cell_stride`, plus its code times `code_stride`.
    fn add(&mut self, before: &[u32], variable: &Categories, cell_stride: u32, code_stride: u32) {
        self.of_rows.resize(before.len(), 0);
        let (size, cells) = (self.size, &mut self.of_rows[..]);
        let past = size * variable.levels().max(1) as u32;
        self.has_holes |= !variable.is_complete();
        let has_holes = self.has_holes;
        let moved = move |cell: u32, code: u8| {
            (cell.wrapping_mul(cell_stride)).wrapping_add(code_stride.wrapping_mul(code.into()))
        };
        simd::vectorized(
            #[inline(always)]
            || {
                let rows = cells.iter_mut().zip(before).zip(variable.codes());
                if has_holes {
                    for ((cell, &old), &code) in rows {
                        let is_complete = (old < size) & (code != Categories::MISSING);
                        *cell = if is_complete { moved(old, code) } else { past };
                    }
                } else {
                    for ((cell, &old), &code) in rows {
                        *cell = moved(old, code);
                    }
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
        let tally = &mut counts[..];
        // Unrolled, which the check of bounds keeps the compiler from doing.
        let (eights, rest) = self.of_rows.as_chunks::<8>();
        for eight in eights {
            eight.iter().for_each(|&cell| tally[cell as usize] += 1);
        }
        rest.iter().for_each(|&cell| tally[cell as usize] += 1);
        counts.pop();
    }

    /// Counts the rows in each cell that have each of the panel's levels.
    pub(super) fn count_by<'b>(
        &self,
        panel: &Panel,
        buffer: &'b mut Vec<u32>,
    ) -> &'b [[u32; LANES]] {
        let size = self.size as usize;
        buffer.clear();
        buffer.resize((size + 2) * LANES, 0);
        // Counts that straddle cache lines are several times slower to update.
        let start = buffer.as_ptr().addr().wrapping_neg() % 64 / size_of::<u32>();
        let counts = buffer[start..].as_chunks_mut().0;
        simd::vectorized(
            #[inline(always)]
            || {
                for (&cell, indicators) in self.of_rows.iter().zip(&panel.rows) {
                    add(&mut counts[cell as usize], indicators);
                }
            },
        );
        &counts[..size]
    }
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

/// A few variables with equally many levels, as an indicator for each level, row by row. One pass
/// over it crosses a table with each of them.
#[derive(Debug)]
pub(super) struct Panel {
    pub(super) variables: Vec<usize>,
    pub(super) levels: usize,
    rows: Vec<[u8; LANES]>,
}

impl Panel {
    /// Variables with more levels are about as quick to count one by one.
    pub(super) const MOST_LEVELS: usize = 8;

    /// Panels of all the variables that have from two to [`Self::MOST_LEVELS`] levels.
    pub(super) fn all_of(variables: &[&Categories]) -> Vec<Self> {
        let mut panels = Vec::new();
        for levels in 2..=Self::MOST_LEVELS {
            let alike = (0..variables.len()).filter(|&v| variables[v].levels() == levels);
            let alike: Vec<usize> = alike.collect();
            let batches = alike.chunks(LANES / levels);
            panels.extend(batches.map(|members| Self::new(members, levels, variables)));
        }
        panels
    }

    fn new(members: &[usize], levels: usize, variables: &[&Categories]) -> Self {
        let mut rows = vec![[0; LANES]; variables[0].codes().len()];
        for (place, &member) in members.iter().enumerate() {
            for (row, &code) in rows.iter_mut().zip(variables[member].codes()) {
                if code != Categories::MISSING {
                    row[place * levels + usize::from(code)] = 1;
                }
            }
        }
        Self {
            variables: members.to_vec(),
            levels,
            rows,
        }
    }
}
