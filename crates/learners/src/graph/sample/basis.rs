//! Curves of a numeric column, with which a linear method finds relations that are not linear.

use dataset::Column;
use numerics::NormalScores;

/// The bounds on the highest degree, which otherwise is the fourth root of the number of rows.
const DEGREES: (usize, usize) = (3, 8);

/// How many columns stand for `column`: itself, and as many curves as its distinct values allow.
/// A `fine` basis has twice the degree.
pub(super) fn width(column: &Column, fine: bool) -> usize {
    let degree = (column.rows() as f64).powf(0.25).round() as usize;
    let degree = degree.clamp(DEGREES.0, DEGREES.1) * if fine { 2 } else { 1 };
    let mut distinct = Vec::new();
    for x in column.numbers().unwrap_or_default() {
        if distinct.len() > degree {
            break;
        }
        if !x.is_nan() && !distinct.contains(x) {
            distinct.push(*x);
        }
    }
    distinct.len().max(2) - 1
}

/// Fills the column-major `curves` with the Legendre polynomials from degree 2 of tanh(z/2), for
/// the normal scores z of `values`. They are bounded whatever the margin, yet follow the tails.
pub(super) fn expand(values: &[f64], curves: &mut [f64], ranks: &mut NormalScores) {
    if curves.is_empty() {
        return;
    }
    let mut scores = values.to_vec();
    ranks.apply(&mut scores);
    for (row, z) in scores.into_iter().enumerate() {
        let x = (z / 2.0).tanh();
        let (mut before, mut last) = (1.0, x);
        for (degree, curve) in (1..)
            .map(f64::from)
            .zip(curves.chunks_exact_mut(values.len()))
        {
            let next = ((2.0 * degree + 1.0) * x * last - degree * before) / (degree + 1.0);
            (before, last) = (last, next);
            curve[row] = next;
        }
    }
}
