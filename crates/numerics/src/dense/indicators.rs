//! Products of columns that hold one value in nearly all rows, as those of a large factor do.

use ndarray::Array2;

use crate::simd::{dot, sum, vectorized};

/// A row that is picked out costs about as much as this many that are read in order.
const DEARNESS: usize = 32;
/// Rows are searched for departures this many at a time.
const RUN: usize = 32;

/// A column as its usual value, and the rows that depart from that.
struct Indicator {
    /// Its position among the columns.
    place: usize,
    usual: f64,
    /// Each with its departure.
    departures: Vec<(usize, f64)>,
}

/// Some columns, sorted into indicators and others.
pub(super) struct Sorted<'a> {
    indicators: Vec<Indicator>,
    pub dense: Vec<&'a [f64]>,
    /// The position of each dense one.
    pub places: Vec<usize>,
}

impl Indicator {
    /// There is none if too many rows depart.
    #[inline(always)]
    fn of(place: usize, column: &[f64]) -> Option<Self> {
        let [first, middle, last] = [0, 1, 2].map(|k| k * column.len().saturating_sub(1) / 2);
        let usual = match *column.get(first)? {
            value if value == column[middle] => value,
            _ => column[last],
        };
        let mut departures = Vec::new();
        for (first, run) in (0..).step_by(RUN).zip(column.chunks(RUN)) {
            // Asking of a whole run vectorises.
            if run
                .iter()
                .fold(0, |any, x| any | (x.to_bits() ^ usual.to_bits()))
                != 0
            {
                let rows = (first..).zip(run).filter(|of| *of.1 != usual);
                departures.extend(rows.map(|(row, x)| (row, x - usual)));
            }
            if DEARNESS * departures.len() > column.len() {
                return None;
            }
        }
        Some(Self {
            place,
            usual,
            departures,
        })
    }

    /// The sum of its departures, each times the `factor` of its row.
    fn departed(&self, factor: impl Fn(usize) -> f64) -> f64 {
        self.departures
            .iter()
            .map(|&(row, by)| by * factor(row))
            .sum()
    }
}

impl<'a> Sorted<'a> {
    pub(super) fn new(columns: &[&'a [f64]]) -> Self {
        let (mut indicators, mut dense, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for (place, &column) in columns.iter().enumerate() {
            match vectorized(
                #[inline(always)]
                || Indicator::of(place, column),
            ) {
                Some(indicator) => indicators.push(indicator),
                None => {
                    dense.push(column);
                    places.push(place);
                }
            }
        }
        Self {
            indicators,
            dense,
            places,
        }
    }

    /// Visits the places of each of its indicators and each of the `other`'s dense columns, with
    /// their weighted product.
    pub(super) fn with_dense(
        &self,
        other: &Self,
        weights: &[f64],
        mut visit: impl FnMut([usize; 2], f64),
    ) {
        for (&place, column) in other.places.iter().zip(&other.dense) {
            let total = dot(weights, column);
            for own in &self.indicators {
                let departed = own.departed(|row| weights[row] * column[row]);
                visit([own.place, place], own.usual * total + departed);
            }
        }
    }

    /// Writes the weighted products of its indicators with the `other`'s. Two of them need a visit to
    /// a row only if both depart there.
    pub(super) fn with_indicators(&self, other: &Self, weights: &[f64], out: &mut Array2<f64>) {
        // The other's departures, chained by row.
        let (mut latest, mut chain) = (vec![usize::MAX; weights.len()], Vec::new());
        for theirs in &other.indicators {
            for &(row, by) in &theirs.departures {
                chain.push((theirs.place, weights[row] * by, latest[row]));
                latest[row] = chain.len() - 1;
            }
        }
        let (mass, weight) = (sum(weights), |row: usize| weights[row]);
        let total = |of: &Indicator| (of.place, of.usual, of.usual * mass + of.departed(weight));
        let totals = Vec::from_iter(other.indicators.iter().map(total));
        for own in &self.indicators {
            let (mut products, departed) = (out.row_mut(own.place), own.departed(weight));
            for &(place, usual, total) in &totals {
                products[place] = own.usual * total + departed * usual;
            }
            for &(row, by) in &own.departures {
                let mut link = latest[row];
                while let Some(&(place, theirs, earlier)) = chain.get(link) {
                    products[place] += by * theirs;
                    link = earlier;
                }
            }
        }
    }
}
