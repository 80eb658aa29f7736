//! Products of columns that hold one value in nearly all rows, as those of a large factor do.

use crate::simd::dot;

/// A row that is picked out costs about as much as this many that are read in order.
const DEARNESS: usize = 32;
/// Rows are searched for departures this many at a time.
const RUN: usize = 16;

/// A column as its usual value, and the rows that depart from that.
pub(super) struct Indicator {
    usual: f64,
    /// Each with its weight times its departure.
    departures: Vec<(usize, f64)>,
}

impl Indicator {
    /// There is none if too many rows depart.
    pub(super) fn of(column: &[f64], weights: &[f64]) -> Option<Self> {
        let [first, middle, last] = [0, 1, 2].map(|k| k * column.len().saturating_sub(1) / 2);
        let usual = match *column.get(first)? {
            value if value == column[middle] => value,
            _ => column[last],
        };
        let mut departures = Vec::new();
        for (first, run) in (0..).step_by(RUN).zip(column.chunks(RUN)) {
            // Asking of a whole run vectorises.
            if run.iter().fold(false, |any, &x| any | (x != usual)) {
                let rows = (first..).zip(run).filter(|of| *of.1 != usual);
                departures.extend(rows.map(|(row, x)| (row, weights[row] * (x - usual))));
            }
            if DEARNESS * departures.len() > column.len() {
                return None;
            }
        }
        Some(Self { usual, departures })
    }
}

/// Visits the place of each of `indicators` with its weighted product with `column`.
pub(super) fn each_product(
    indicators: &[(usize, Indicator)],
    (column, weights): (&[f64], &[f64]),
    mut visit: impl FnMut(usize, f64),
) {
    let total = dot(weights, column);
    for (place, own) in indicators {
        // Four running sums hide the latency of the addition.
        let mut sums = [own.usual * total, 0.0, 0.0, 0.0];
        for four in own.departures.chunks(4) {
            (sums.iter_mut().zip(four)).for_each(|(sum, &(row, by))| *sum += by * column[row]);
        }
        visit(*place, sums.iter().sum());
    }
}
