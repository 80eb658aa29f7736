//! The columns by which a table is sorted.

use std::ops::Range;

use dataset::{Column, Table, Values};
use rustc_hash::FxHashSet;

/// Runs of equal values show an order only if they are this long on average.
const SHORTEST_RUNS: usize = 4;

/// The columns that the rows are sorted by, the leading one first.
pub(super) fn sort_keys(table: &Table) -> Vec<usize> {
    let mut keys = Vec::new();
    let mut ties: Vec<_> = std::iter::once(0..table.rows()).collect();
    // Within the last few ties, some column is in order by chance.
    while 4 * ties.len() < 3 * table.rows() {
        let columns = table.columns().iter().enumerate();
        let sorted = columns.filter_map(|(key, column)| Some((key, runs(column, &ties)?)));
        let splitting = sorted.filter(|(_, runs)| runs.len() > ties.len());
        let Some((key, runs)) = splitting.min_by_key(|(_, runs)| runs.len()) else {
            break;
        };
        keys.push(key);
        ties = runs;
    }
    keys
}

/// The runs of equal cells, if the column is in order within each of the `ties`: it rises in all or
/// falls in all, or it has long runs and no value comes back.
fn runs(column: &Column, ties: &[Range<usize>]) -> Option<Vec<Range<usize>>> {
    let cell = |row: usize| match &column.values {
        // Adding 0 turns −0 into 0.
        Values::Numeric(numbers) => numbers[row] + 0.0,
        Values::Categorical(factor) => factor.codes[row].into(),
    };
    let (mut runs, mut rises, mut falls) = (Vec::new(), true, true);
    for tie in ties {
        let mut start = tie.start;
        for row in tie.start + 1..tie.end {
            let (last, next) = (cell(row - 1), cell(row));
            if last.to_bits() == next.to_bits() {
                continue;
            }
            rises &= next > last || (next - last).is_nan();
            falls &= next < last || (next - last).is_nan();
            if !(rises || falls || SHORTEST_RUNS * runs.len() < column.rows()) {
                return None;
            }
            runs.push(start..row);
            start = row;
        }
        runs.push(start..tie.end);
    }
    let mut seen = FxHashSet::default();
    let mut is_new = |run: &Range<usize>| {
        let tie = ties.partition_point(|tie| tie.end <= run.start);
        seen.insert((tie, cell(run.start).to_bits()))
    };
    (rises || falls || runs.iter().all(&mut is_new)).then_some(runs)
}
