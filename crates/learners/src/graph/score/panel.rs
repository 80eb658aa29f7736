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

/// The rows after which a cell's bytes are emptied.
const FULL: u8 = u8::MAX;

/// What a panel has yet to add to its counts.
#[derive(Debug, Default)]
pub(super) struct Reading {
    /// For each cell, and then for the rows that are in none, the rows that its bytes hold.
    held: Vec<u8>,
    bytes: Vec<Bytes>,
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
        counts.resize((cells.size() + 1) * self.levels, [0; LANES]);
        kernels[self.counted - 1](self, cells.of_rows(), reading, counts);
        counts.truncate(cells.size() * self.levels);
    }

    fn count_levels<const COUNTED: usize>(
        &self,
        cells: &[u32],
        reading: &mut Reading,
        counts: &mut [[u32; LANES]],
    ) {
        let (Reading { held, bytes }, levels) = (reading, self.levels);
        // Both are all zero between readings.
        held.resize(counts.len() / levels, 0);
        bytes.resize(held.len() * COUNTED, Bytes::default());
        let (held, bytes) = (&mut held[..], bytes.as_chunks_mut::<COUNTED>().0);
        simd::vectorized(
            #[inline(always)]
            move || {
                let bytes = &mut bytes[..held.len()];
                for (&row, &cell) in self.rows.iter().zip(cells) {
                    let cell = cell as usize;
                    held[cell] += 1;
                    add_row(row, &mut bytes[cell]);
                    if held[cell] == FULL {
                        empty(
                            &mut held[cell],
                            &mut bytes[cell],
                            &mut counts[cell * levels..][..levels],
                        );
                    }
                }
                for (cell, counts) in counts.chunks_exact_mut(levels).enumerate() {
                    empty(&mut held[cell], &mut bytes[cell], counts);
                }
            },
        );
    }
}

/// Counts a `row` in the `bytes` of its cell.
#[inline(always)]
fn add_row<const COUNTED: usize>(row: [u8; LANES], bytes: &mut [Bytes; COUNTED]) {
    const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
    for (level, bytes) in bytes.iter_mut().enumerate() {
        for (sum, &word) in bytes.0.iter_mut().zip(row.as_chunks().0) {
            *sum = sum.wrapping_add(u64::from_le_bytes(word) >> level & LOW_BITS);
        }
    }
}

/// Moves the rows that the `bytes` have `held` to the `counts`. A level without bytes gets the rest.
#[inline(always)]
fn empty<const COUNTED: usize>(
    held: &mut u8,
    bytes: &mut [Bytes; COUNTED],
    counts: &mut [[u32; LANES]],
) {
    let mut rest = [std::mem::take(held); LANES];
    for (bytes, counts) in bytes.iter_mut().zip(&mut *counts) {
        // Kept whole, or the words would be taken apart by shifts.
        let words = std::hint::black_box(std::mem::take(bytes).0.map(u64::to_le_bytes));
        let own: &[u8; LANES] = words.as_flattened().first_chunk().expect("a byte a lane");
        add(counts, own);
        for (rest, &own) in rest.iter_mut().zip(own) {
            *rest = rest.wrapping_sub(own);
        }
    }
    if let Some(last) = counts.get_mut(COUNTED) {
        add(last, &rest);
    }
}
