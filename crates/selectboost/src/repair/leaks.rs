//! Candidates that are the response in disguise.

use std::borrow::Cow;

use dataset::{Column, Factor, Values};
use numerics::simd::{dot, sum};

/// A column is a copy if it leaves less than this share of the response's variance, at which a fit
/// would collapse, and suspect below the second.
const UNEXPLAINED: (f64, f64) = (1e-7, 1e-3);
/// No column falls by chance into the order of this many distinct responses, and no factor by
/// chance repeats the response in twice this many rows.
const BEYOND_CHANCE: usize = 12;

pub(super) enum Leak {
    Exact,
    Near,
}

/// The rows that have a response, in its order, each with its value. A level's is its code.
pub(super) struct Response(Vec<(usize, f64)>);

impl Response {
    pub(super) fn new(column: &Column) -> Self {
        let values: Cow<'_, [f64]> = match &column.values {
            Values::Numeric(numbers) => numbers.into(),
            Values::Categorical(factor) => factor.codes.iter().copied().map(f64::from).collect(),
        };
        let mut rows: Vec<_> = values.iter().copied().enumerate().collect();
        rows.retain(|of| !column.is_missing(of.0));
        rows.sort_by(|a, b| a.1.total_cmp(&b.1));
        Self(rows)
    }

    pub(super) fn leak(&self, column: &Column) -> Option<Leak> {
        match &column.values {
            Values::Numeric(numbers) => self.leak_of_numbers(numbers),
            Values::Categorical(factor) => self.follows(factor).then_some(Leak::Exact),
        }
    }

    fn leak_of_numbers(&self, numbers: &[f64]) -> Option<Leak> {
        let pairs = self.0.iter().map(|&(row, y)| (numbers[row], y));
        let (mut x, mut y): (Vec<f64>, Vec<f64>) = pairs.filter(|of| !of.0.is_nan()).unzip();
        if x.len() < BEYOND_CHANCE {
            return None;
        } else if is_monotone(&x, &y) {
            return Some(Leak::Exact);
        }
        for values in [&mut x, &mut y] {
            let mean = sum(values) / values.len() as f64;
            values.iter_mut().for_each(|value| *value -= mean);
        }
        match 1.0 - dot(&x, &y).powi(2) / (dot(&x, &x) * dot(&y, &y)) {
            left if left < UNEXPLAINED.0 => Some(Leak::Exact),
            left if left < UNEXPLAINED.1 => Some(Leak::Near),
            _ => None,
        }
    }

    /// Whether the rows of each level share one response, though not all rows do.
    fn follows(&self, factor: &Factor) -> bool {
        let (mut of_level, mut repeats) = (vec![None; factor.levels.len()], 0);
        for &(row, y) in self
            .0
            .iter()
            .filter(|of| factor.codes[of.0] != Factor::MISSING)
        {
            match of_level[factor.codes[row] as usize].replace(y) {
                Some(earlier) if earlier != y => return false,
                earlier => repeats += usize::from(earlier.is_some()),
            }
        }
        let mut values = of_level.iter().flatten();
        let first = values.next();
        repeats >= (2 * BEYOND_CHANCE).max(self.0.len() / 2) && values.any(|y| Some(y) != first)
    }
}

/// Whether `x` moves one way whenever the ascending `y` moves, and only then.
fn is_monotone(x: &[f64], y: &[f64]) -> bool {
    let (direction, mut moves) = (x[x.len() - 1] - x[0], 0);
    let agrees = x.windows(2).zip(y.windows(2)).all(|(x, y)| {
        moves += usize::from(y[1] > y[0]);
        match y[1] > y[0] {
            true => (x[1] - x[0]) * direction > 0.0,
            false => x[1] == x[0],
        }
    });
    agrees && moves >= BEYOND_CHANCE
}
