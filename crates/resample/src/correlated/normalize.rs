//! Columns as points on a sphere.

use numerics::simd;

/// Raw sums give a column's variance to 13 digits while its squared mean is below this multiple of
/// it.
const NEAR_ORIGIN: f64 = 100.0;

/// The sums of squares in which none has overflowed or vanished.
const PLAIN: std::ops::Range<f64> = 1e-200..1e200;

/// What [`normalize`] took from a column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    /// The mean of the observed values.
    pub mean: f64,
    /// The length of the centred column, which is 0 if it is constant.
    pub length: f64,
}

/// Centres `column` and scales it to length 1. A missing value (NaN) becomes 0, that is, the mean,
/// and so does every value of a constant column.
pub fn normalize(column: &mut [f64]) -> Scale {
    centre_and_scale(column, 1.0)
}

/// Like [`normalize`], but to a mean square of 1.
pub fn standardize(column: &mut [f64]) {
    centre_and_scale(column, (column.len() as f64).sqrt());
}

/// Like [`normalize`], in more passes that keep every digit.
pub fn normalize_exactly(column: &mut [f64]) -> Scale {
    in_passes(column, 1.0)
}

fn centre_and_scale(column: &mut [f64], wanted: f64) -> Scale {
    let total = simd::sum(column);
    let mean = total / column.len() as f64;
    let squares = simd::dot(column, column) - total * mean;
    if !(total * mean < NEAR_ORIGIN * squares && PLAIN.contains(&squares)) {
        return in_passes(column, wanted);
    }
    let length = squares.sqrt();
    let factor = wanted / length;
    update(column, |x| (x - mean) * factor);
    Scale { mean, length }
}

fn in_passes(column: &mut [f64], wanted: f64) -> Scale {
    let (mean, length) = (centre(column), length(column));
    let factor = if length > 0.0 { wanted / length } else { 0.0 };
    update(column, |x| x * factor);
    Scale { mean, length }
}

/// Takes the mean off a column with missing values or a large offset, and returns it.
fn centre(column: &mut [f64]) -> f64 {
    // Measuring from one of the values keeps the offset from costing digits, and makes a constant
    // column exactly zero.
    let origin = column.iter().copied().find(|x| !x.is_nan()).unwrap_or(0.0);
    update(column, |x| x - origin);
    let mut shift = simd::sum(column) / column.len() as f64;
    if shift.is_nan() {
        let observed = || column.iter().filter(|x| !x.is_nan());
        shift = observed().sum::<f64>() / observed().count().max(1) as f64;
    }
    update(column, |x| if x.is_nan() { 0.0 } else { x - shift });
    origin + shift
}

/// The Euclidean length, even where the squares overflow or vanish.
fn length(column: &[f64]) -> f64 {
    let squares = simd::dot(column, column);
    if PLAIN.contains(&squares) {
        return squares.sqrt();
    }
    let length = column.iter().fold(0.0, |length, x| x.hypot(length));
    if length.is_normal() { length } else { 0.0 }
}

/// Replaces each value by a function of it.
#[inline(always)]
pub(super) fn update(values: &mut [f64], function: impl Fn(f64) -> f64) {
    simd::vectorized(
        #[inline(always)]
        || values.iter_mut().for_each(|x| *x = function(*x)),
    );
}

/// Scales `vector` to length 1 unless it is zero, and returns the length that it had.
pub(super) fn to_unit_length(vector: &mut [f64]) -> f64 {
    let length = simd::dot(vector, vector).sqrt();
    if length > 0.0 {
        let factor = length.recip();
        update(vector, |x| x * factor);
    }
    length
}

impl Scale {
    /// Gives a normalised column this mean and length.
    pub fn restore(self, unit: &mut [f64]) {
        update(unit, |x| self.mean + self.length * x);
    }
}

/// The rows at which `column` is NaN.
pub fn missing_rows(column: &[f64]) -> Vec<usize> {
    if !simd::may_hold_nan(column) {
        return Vec::new();
    }
    let rows = 0..column.len();
    rows.filter(|&row| column[row].is_nan()).collect()
}

/// The ranks of the observed values, from 1. Ties share their mean rank, and NaN stays NaN.
pub fn ranks(column: &[f64]) -> Vec<f64> {
    let mut sorted: Vec<(f64, usize)> = column.iter().copied().zip(0..).collect();
    sorted.retain(|(x, _)| !x.is_nan());
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut ranks = vec![f64::NAN; column.len()];
    let mut below = 0;
    for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (tied.len() + 1) as f64 / 2.0;
        tied.iter().for_each(|&(_, row)| ranks[row] = rank);
        below += tied.len();
    }
    ranks
}
