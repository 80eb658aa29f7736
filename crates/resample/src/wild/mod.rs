//! Cells and rows that lie so far from the rest that they alone would decide a fit.
//!
//! Distances are from the median. A value is wild if it lies beyond a fence *and* beyond a gap, so
//! the tail of a skewed or heavy-tailed column, which thins out by degrees, stays.

mod misfits;

use std::ops::RangeInclusive;

use dataset::{Column, Table};
use rayon::prelude::*;

pub use misfits::misfits;

/// The share of the values off the median that lie within one *spread* of it.
const BULK: f64 = 0.8;

/// The fence is ⁴√n spreads out, where two cells of a row begin to sway a test of correlation, but
/// at least this many.
const NEAREST_FENCE: f64 = 4.0;

/// The nearest wild value is this many times as far out as the farthest tame one.
const GAP: f64 = 3.0;

/// More than this share of the values, and a few besides, are a group of their own and not wild.
const LARGEST_SHARE: f64 = 0.05;
const A_FEW: usize = 3;

/// About the most values from which a median and a spread are taken.
const VALUES_SAMPLED: usize = 5_000;

/// The fewest numbers from which a row is judged as a whole.
const FEWEST_CELLS: usize = 3;

/// The range of the tame values, if there are wild ones beyond it. NaN is passed over.
pub fn bounds(values: &[f64]) -> Option<RangeInclusive<f64>> {
    let bulk = Bulk::of(values)?;
    let fence = (values.len() as f64).powf(0.25).max(NEAREST_FENCE);
    let distances = values.iter().map(|&x| bulk.distance(x));
    let mut outer: Vec<f64> = distances.filter(|&far| far > fence / GAP).collect();
    outer.push(fence / GAP);
    outer.sort_unstable_by(f64::total_cmp);
    let most = (LARGEST_SHARE * values.len() as f64) as usize + A_FEW;
    let outer = &outer[outer.len().saturating_sub(most + 1)..];
    let limit = outer.windows(2).find(|two| two[1] > GAP * two[0])?[0];
    let tame = values.iter().filter(|&&x| bulk.distance(x) <= limit);
    let ends = (bulk.median, bulk.median);
    let (low, high) = tame.fold(ends, |(low, high), &x| (low.min(x), high.max(x)));
    Some(low..=high)
}

/// The rows that are wild as a whole, such as totals or a row in other units: those in which the
/// median distance of the cells is itself wild.
pub fn rows(table: &Table) -> Vec<u32> {
    let numbers = table.columns().par_iter().filter_map(Column::numbers);
    let columns: Vec<_> = numbers.filter_map(|x| Some((x, Bulk::of(x)?))).collect();
    let size = |distances: &mut Vec<f64>, row: usize| {
        distances.clear();
        distances.extend(columns.iter().map(|(x, bulk)| bulk.distance(x[row])));
        // A cell at its column's median, such as one zero among many, says nothing of units.
        distances.retain(|&distance| distance > 0.0);
        let is_judged = distances.len() >= FEWEST_CELLS;
        let median = quantile(distances, 0.5).filter(|_| is_judged);
        median.unwrap_or(f64::NAN)
    };
    let all = (0..table.rows()).into_par_iter();
    let sizes: Vec<f64> = all.map_init(Vec::new, size).collect();
    let Some(tame) = bounds(&sizes) else {
        return Vec::new();
    };
    // In a table of few distinct values the sizes hardly vary, and an ordinary one could stand out.
    let is_wild = |&row: &u32| sizes[row as usize] > tame.end().max(1.0);
    (0..table.rows() as u32).filter(is_wild).collect()
}

/// Where most of a column's values lie.
struct Bulk {
    median: f64,
    spread: f64,
}

impl Bulk {
    /// There is none if the values do not vary.
    fn of(values: &[f64]) -> Option<Self> {
        let sampled = values.iter().step_by(values.len() / VALUES_SAMPLED + 1);
        let mut values: Vec<f64> = sampled.copied().filter(|x| !x.is_nan()).collect();
        let middle = values.len().checked_sub(1)? / 2;
        let median = *values.select_nth_unstable_by(middle, f64::total_cmp).1;
        values.iter_mut().for_each(|x| *x = (*x - median).abs());
        values.retain(|&distance| distance > 0.0);
        let spread = quantile(&mut values, BULK)?;
        Some(Self { median, spread })
    }

    /// In spreads.
    fn distance(&self, x: f64) -> f64 {
        (x - self.median).abs() / self.spread
    }
}

/// A quantile of positive numbers, which are in the order of their bits.
fn quantile(values: &mut [f64], share: f64) -> Option<f64> {
    let place = (values.len().checked_sub(1)? as f64 * share) as usize;
    Some(*values.select_nth_unstable_by_key(place, |x| x.to_bits()).1)
}
