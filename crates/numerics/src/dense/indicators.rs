//! Products of columns that hold one value in nearly all rows, as those of a large factor do.

use crate::simd::dot;

/// A row that is picked out costs about as much as this many that are read in order.
const DEARNESS: usize = 32;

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
        for (row, &x) in column.iter().enumerate().filter(|of| *of.1 != usual) {
            departures.push((row, weights[row] * (x - usual)));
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
        let departures = own.departures.iter().map(|&(row, by)| by * column[row]);
        visit(*place, own.usual * total + departures.sum::<f64>());
    }
}
