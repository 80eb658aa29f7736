//! Rows that are too alike to be two observations.

use std::hash::Hasher;

use dataset::{Column, Table, Values};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::spaced;

/// In a continuous column, two rows are equal by chance less often than this.
const CHANCE_OF_A_TIE: f64 = 0.1;

/// The cells from which that chance is estimated.
const CELLS_SAMPLED: usize = 300;

/// The most columns that are examined.
const COLUMNS_SAMPLED: usize = 100;

/// The pairs of columns by which a row looks for an earlier copy of itself.
const LOOKUPS: usize = 6;

/// Copies change nothing that matters unless they are this share of the rows.
const LEAST_SHARE: f64 = 0.05;

/// With fewer groups than this, the rows are a design that was replicated.
const FEWEST_GROUPS: usize = 10;

/// A row that occurs this many times as often as the mean one is a common answer, such as zero
/// throughout, and no copy.
const LARGEST_GROUP: usize = 10;

/// A continuous column.
struct Witness<'a> {
    values: &'a [f64],
    /// −ln of the chance that two of its cells are equal.
    surprise: f64,
}

/// Each row's group and the number of groups, if enough rows are copies.
pub(super) fn groups(table: &Table) -> Option<(Vec<u32>, usize)> {
    let rows = table.rows();
    let numbers = table.columns().iter().filter_map(Column::numbers);
    let numbers = Vec::from_iter(numbers);
    let witnesses = spaced(&numbers, COLUMNS_SAMPLED).filter_map(|values| Witness::of(values));
    let witnesses = Vec::from_iter(witnesses);
    // Among n² pairs of rows, a match less surprising than this is expected by chance.
    let by_chance = 2.0 * (rows as f64).ln();
    let can_tell =
        witnesses.len() > 1 && witnesses.iter().map(|x| x.surprise).sum::<f64>() > by_chance;
    let original = match can_tell {
        true => alike_in_most(&witnesses, by_chance),
        false => alike_in_all(table)?,
    };
    let mut sizes = vec![0; rows];
    for row in 0..rows {
        sizes[original[row]] += 1;
    }
    let distinct = sizes.iter().filter(|&&size| size > 0).count();
    let (mut labels, mut groups) = (Vec::with_capacity(rows), 0);
    for (row, &original) in original.iter().enumerate() {
        let is_new = original == row || sizes[original] * distinct > LARGEST_GROUP * rows;
        labels.push(if is_new {
            groups as u32
        } else {
            labels[original]
        });
        groups += usize::from(is_new);
    }
    let matters = (rows - groups) as f64 >= LEAST_SHARE * rows as f64;
    (matters && groups >= FEWEST_GROUPS).then_some((labels, groups))
}

/// For each row, the first that equals it in most `witnesses`, and in more than it would `by_chance`.
fn alike_in_most(witnesses: &[Witness], by_chance: f64) -> Vec<usize> {
    let rows = witnesses[0].values.len();
    let are_copies = |a: usize, b: usize| {
        let (mut lead, mut surprise) = (0, 0.0);
        for witness in witnesses {
            let (a, b) = (witness.values[a], witness.values[b]);
            lead += i32::from(a == b) - i32::from((a - b).abs() > 0.0);
            surprise += if a == b { witness.surprise } else { 0.0 };
        }
        lead > 0 && surprise > by_chance
    };

    // Rows that agree in most columns agree in two neighbouring ones, and mostly in many such pairs.
    let pairs: Vec<_> = witnesses.windows(2).collect();
    let mut original: Vec<usize> = (0..rows).collect();
    let mut first_with = FxHashMap::with_capacity_and_hasher(rows, Default::default());
    for pair in spaced(&pairs, LOOKUPS) {
        first_with.clear();
        for (row, original) in original.iter_mut().enumerate() {
            let key = [0, 1].map(|side| pair[side].values[row].to_bits());
            let first = *first_with.entry(key).or_insert(row);
            if first < *original && are_copies(first, row) {
                *original = first;
            }
        }
    }

    for row in 0..rows {
        original[row] = original[original[row]];
    }
    original
}

/// For each row, the first that equals it throughout, unless chance explains that. By chance, far more
/// rows would be equal in just half of the columns.
fn alike_in_all(table: &Table) -> Option<Vec<usize>> {
    let (left, right) = table.columns().split_at(table.columns().len() / 2);
    let halves = [left, right].map(|half| fingerprints(half, table.rows()));
    let mut first_with = FxHashMap::default();
    let keys = halves[0].iter().zip(&halves[1]).enumerate();
    let original = Vec::from_iter(keys.map(|(row, key)| *first_with.entry(key).or_insert(row)));
    let repeats = original
        .iter()
        .enumerate()
        .filter(|(row, first)| row != *first);
    let repeated = FxHashSet::from_iter(repeats.map(|(_, first)| first)).len();
    let tells_apart =
        |half: &Vec<u64>| 2 * (first_with.len() - FxHashSet::from_iter(half).len()) < repeated;
    (repeated > 0 && halves.iter().all(tells_apart)).then_some(original)
}

/// A hash of each row's cells in these `columns`.
fn fingerprints(columns: &[Column], rows: usize) -> Vec<u64> {
    let mut hashers = vec![FxHasher::default(); rows];
    for column in spaced(columns, COLUMNS_SAMPLED) {
        for (row, hasher) in hashers.iter_mut().enumerate() {
            hasher.write_u64(match &column.values {
                // The hasher needs the low bits to vary, and those of a whole number are zero.
                Values::Numeric(numbers) => numbers[row].to_bits().swap_bytes(),
                Values::Categorical(factor) => factor.codes[row].into(),
            });
        }
    }
    hashers.iter().map(Hasher::finish).collect()
}

impl<'a> Witness<'a> {
    fn of(values: &'a [f64]) -> Option<Self> {
        let observed = spaced(values, CELLS_SAMPLED).filter(|x| !x.is_nan());
        let mut sampled: Vec<u64> = observed.map(|x| x.to_bits()).collect();
        sampled.sort_unstable();
        let pairs = |cells: &[u64]| cells.len() * cells.len().saturating_sub(1);
        let tied: usize = sampled.chunk_by(u64::eq).map(pairs).sum();
        let chance = (tied + 1) as f64 / pairs(&sampled) as f64;
        let surprise = -chance.ln();
        (chance < CHANCE_OF_A_TIE).then_some(Self { values, surprise })
    }
}
