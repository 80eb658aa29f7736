//! Filling the holes of candidates, from each other.
//!
//! A column's mean would leave its effect in those rows to its correlates, which would then look
//! like terms of their own. Its regression on them leaves nothing that they can explain.

use dataset::{Column, Factor, Values};
use numerics::Columns;
use numerics::dense::SparseRegression;
use numerics::simd::{axpy, dot, may_hold_nan};

/// A column is predicted from within its run of this many columns, by at most this many of them.
const NEIGHBOURS: usize = 1_000;
const MOST_PREDICTORS: usize = 10;

pub(super) fn has_any(column: &Column) -> bool {
    match &column.values {
        Values::Numeric(numbers) => may_hold_nan(numbers),
        Values::Categorical(factor) => factor.codes.contains(&Factor::MISSING),
    }
}

/// The filled values of those of `columns` that have holes, each with the place that it came with.
pub(super) fn fill(columns: &[(usize, &Column)]) -> Vec<(usize, Values)> {
    let numeric = columns
        .iter()
        .filter_map(|&(place, column)| Some((place, column.numbers()?)));
    let numeric: Vec<_> = numeric
        .filter(|of| of.1.iter().any(|x| !x.is_nan()))
        .collect();
    let mut filled: Vec<_> = numeric.chunks(NEIGHBOURS).flat_map(by_regression).collect();
    for &(place, column) in columns.iter().filter(|of| has_any(of.1)) {
        filled.extend(
            column
                .factor()
                .and_then(by_commonest)
                .map(|values| (place, values)),
        );
    }
    filled.sort_by_key(|of| of.0);
    filled
}

fn by_commonest(factor: &Factor) -> Option<Values> {
    let (commonest, _) = (0..).zip(factor.counts()).max_by_key(|of| of.1)?;
    let mut filled = factor.clone();
    let holes = filled
        .codes
        .iter_mut()
        .filter(|code| **code == Factor::MISSING);
    holes.for_each(|code| *code = commonest);
    Some(Values::Categorical(filled))
}

/// Each hole gets the value of its column that is nearest to its prediction, so that it suits any
/// function that a formula applies, `log` and `factor` included.
fn by_regression(columns: &[(usize, &[f64])]) -> Vec<(usize, Values)> {
    if !columns.iter().any(|of| may_hold_nan(of.1)) {
        return Vec::new();
    }
    let rows = columns[0].1.len();
    let (mut scores, mut scales) = (Columns::with_capacity(rows, columns.len()), Vec::new());
    for (_, values) in columns {
        let seen = || values.iter().filter(|x| !x.is_nan());
        let mean = seen().sum::<f64>() / seen().count() as f64;
        let centred = scores.push(
            values
                .iter()
                .map(|x| if x.is_nan() { 0.0 } else { x - mean }),
        );
        let length = dot(centred, centred).sqrt().max(f64::MIN_POSITIVE);
        centred.iter_mut().for_each(|x| *x /= length);
        scales.push((mean, length));
    }
    let correlations = scores.gram();
    let beyond_chance = (2.0 + 2.0 * (columns.len() as f64).ln()) / rows as f64;

    let fill = |(target, &(place, values)): (usize, &(usize, &[f64]))| {
        let mut seen: Vec<f64> = values.iter().copied().filter(|x| !x.is_nan()).collect();
        seen.sort_unstable_by(f64::total_cmp);
        let fit =
            SparseRegression::forward(correlations.view(), target, MOST_PREDICTORS, beyond_chance);
        // The zeros in the target's holes have shrunk its slopes.
        let (mean, length) = scales[target];
        let (mut predicted, scale) = (vec![mean; rows], length * rows as f64 / seen.len() as f64);
        for (column, slope) in fit.slopes {
            axpy(scale * slope, scores.column(column), &mut predicted);
        }
        let cell = |(&x, guess): (&f64, f64)| if x.is_nan() { nearest(&seen, guess) } else { x };
        (
            place,
            Values::Numeric(values.iter().zip(predicted).map(cell).collect()),
        )
    };
    let holed = columns
        .iter()
        .enumerate()
        .filter(|(_, of)| may_hold_nan(of.1));
    holed.map(fill).collect()
}

fn nearest(ascending: &[f64], to: f64) -> f64 {
    let above = ascending
        .partition_point(|&x| x < to)
        .min(ascending.len() - 1);
    let (low, high) = (ascending[above.saturating_sub(1)], ascending[above]);
    if to - low <= high - to { low } else { high }
}
