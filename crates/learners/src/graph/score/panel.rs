//! Crossing one table with many variables in one reading of the rows.
//!
//! Each variable has a byte of a vector, so that one addition counts a row for all of them.

use numerics::simd;

use crate::graph::counts::{Cells, add};
use crate::graph::sample::Categories;

/// The variables in a [`Panel`].
pub(super) const LANES: usize = 32;

/// Variables with more levels are counted one by one.
pub(super) const MOST_LEVELS: usize = 8;

/// A count for each variable, eight to a word.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(32))]
struct Bytes([u64; LANES / 8]);

/// What all panels need to know of one table.
#[derive(Debug, Default)]
pub(super) struct Reading {
    /// The rows in each cell, and then those that are in none.
    totals: Vec<u32>,
    /// The rows at which a cell has had so many more rows that its bytes are to be emptied.
    overflows: Vec<usize>,
    bytes: Vec<Bytes>,
}

impl Reading {
    /// Turns to the table of these `cells`.
    pub(super) fn start(&mut self, cells: &Cells) {
        const FULL: u32 = 128;
        self.overflows.clear();
        self.totals.clear();
        self.totals.resize(cells.size() + 1, 0);
        let totals = &mut self.totals[..];
        for (row, &cell) in cells.of_rows().iter().enumerate() {
            let total = totals[cell as usize] + 1;
            totals[cell as usize] = total;
            if total.is_multiple_of(FULL) {
                self.overflows.push(row);
            }
        }
    }
}

/// The levels of a few variables, row by row.
#[derive(Debug)]
pub(super) struct Panel {
    pub(super) variables: Vec<usize>,
    /// The most levels that any of them has.
    pub(super) levels: usize,
    /// The levels that are counted. Without holes, the last has the rows that the others leave.
    counted: usize,
    /// A byte for each variable, in which the bit of its level is set.
    rows: Vec<[u8; LANES]>,
}

impl Panel {
    /// Panels of those `members` that have from two to [`MOST_LEVELS`] levels, by ascending levels.
    pub(super) fn all_of(members: &[usize], variables: &[&Categories]) -> Vec<Self> {
        let mut members = members.to_vec();
        members.retain(|&v| (2..=MOST_LEVELS).contains(&variables[v].levels()));
        members.sort_by_key(|&v| variables[v].levels());
        let batches = members.chunks(LANES);
        batches
            .map(|members| Self::new(members, variables))
            .collect()
    }

    fn new(members: &[usize], variables: &[&Categories]) -> Self {
        // A few rows at a time, so that they stay in the cache.
        const BATCH: usize = 512;
        let mut rows = vec![[0; LANES]; variables[0].codes().len()];
        for (batch, rows) in rows.chunks_mut(BATCH).enumerate() {
            for (lane, &member) in (0..LANES).zip(members) {
                let codes = &variables[member].codes()[batch * BATCH..];
                for (row, &code) in rows.iter_mut().zip(codes) {
                    row[lane] = 1_u8.unbounded_shl(code.into());
                }
            }
        }
        let levels = variables[members[members.len() - 1]].levels();
        Self {
            variables: members.to_vec(),
            levels,
            counted: levels - usize::from(members.iter().all(|&v| variables[v].is_complete())),
            rows,
        }
    }

    /// Counts the rows of each of the `cells` at each level, which varies fastest.
    pub(super) fn count(
        &self,
        cells: &Cells,
        reading: &mut Reading,
        counts: &mut Vec<[u32; LANES]>,
    ) {
        let kernels: [_; MOST_LEVELS] = [
            Self::count_levels::<1>,
            Self::count_levels::<2>,
            Self::count_levels::<3>,
            Self::count_levels::<4>,
            Self::count_levels::<5>,
            Self::count_levels::<6>,
            Self::count_levels::<7>,
            Self::count_levels::<8>,
        ];
        counts.clear();
        counts.resize(reading.totals.len() * self.levels, [0; LANES]);
        kernels[self.counted - 1](self, cells.of_rows(), reading, counts);
        counts.truncate(cells.size() * self.levels);
    }

    fn count_levels<const COUNTED: usize>(
        &self,
        cells: &[u32],
        reading: &mut Reading,
        counts: &mut [[u32; LANES]],
    ) {
        reading.bytes.clear();
        reading
            .bytes
            .resize(reading.totals.len() * COUNTED, Bytes::default());
        let bytes = reading.bytes.as_chunks_mut::<COUNTED>().0;
        let (totals, overflows, levels) = (&reading.totals, &reading.overflows, self.levels);
        simd::vectorized(
            #[inline(always)]
            move || {
                let mut start = 0;
                for &row in overflows {
                    add_rows(&self.rows[start..=row], &cells[start..], bytes);
                    let cell = cells[row] as usize;
                    empty(&mut bytes[cell], &mut counts[cell * levels..]);
                    start = row + 1;
                }
                add_rows(&self.rows[start..], &cells[start..], bytes);
                for (cell, &total) in totals.iter().enumerate() {
                    let counts = &mut counts[cell * levels..][..levels];
                    empty(&mut bytes[cell], counts);
                    if let (counted, [last]) = counts.split_at_mut(COUNTED) {
                        let mut others = [0; LANES];
                        for counts in &*counted {
                            add(&mut others, counts);
                        }
                        for (last, others) in last.iter_mut().zip(others) {
                            *last = total.wrapping_sub(others);
                        }
                    }
                }
            },
        );
    }
}

/// Counts each of the `rows` in the bytes of its cell.
#[inline(always)]
fn add_rows<const COUNTED: usize>(
    rows: &[[u8; LANES]],
    cells: &[u32],
    bytes: &mut [[Bytes; COUNTED]],
) {
    const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
    for (row, &cell) in rows.iter().zip(cells) {
        let row = *row;
        for (level, bytes) in bytes[cell as usize].iter_mut().enumerate() {
            for (sum, &word) in bytes.0.iter_mut().zip(row.as_chunks().0) {
                *sum = sum.wrapping_add(u64::from_le_bytes(word) >> level & LOW_BITS);
            }
        }
    }
}

/// Moves what the `bytes` hold to the `counts`.
#[inline(always)]
fn empty(bytes: &mut [Bytes], counts: &mut [[u32; LANES]]) {
    for (bytes, counts) in bytes.iter_mut().zip(counts) {
        // Kept whole, or the words would be taken apart by shifts.
        let held = std::hint::black_box(std::mem::take(bytes).0.map(u64::to_le_bytes));
        add(
            counts,
            held.as_flattened().first_chunk().expect("a byte a lane"),
        );
    }
}
