//! Forward selection on a correlation matrix.

use std::ops::Range;

use ndarray::ArrayView2;

use crate::simd;

/// With less than this share of its variance left, a column follows from those already chosen.
const DETERMINED: f64 = 1e-6;

/// The regression of one standardised column on a few of the others.
#[derive(Debug, Clone)]
pub struct SparseRegression {
    /// Each chosen column with its slope, in the order of choice.
    pub slopes: Vec<(usize, f64)>,
    /// The share of the variance that they leave.
    pub unexplained: f64,
    /// For each column, the further share that it would explain. That of a chosen column is 0.
    pub gains: Vec<f64>,
}

impl SparseRegression {
    /// Whether the chosen columns determine the target.
    pub fn is_exact(&self) -> bool {
        self.unexplained <= DETERMINED
    }

    /// Adds the column that explains most of `target`, up to `most` times, while its squared
    /// partial correlation exceeds `least`. The matrix is row-major.
    pub fn forward(
        correlation: ArrayView2<'_, f64>,
        target: usize,
        most: usize,
        least: f64,
    ) -> Self {
        Self::forward_outside(target..target + 1, correlation, target, most, least)
    }

    /// [`Self::forward`] among the columns outside a range, which holds the target and its `own`.
    pub fn forward_outside(
        own: Range<usize>,
        correlation: ArrayView2<'_, f64>,
        target: usize,
        most: usize,
        least: f64,
    ) -> Self {
        // Given the chosen columns: each column's covariance with the target, and its variance.
        let mut shared = correlation.row(target).to_vec();
        let mut left = vec![1.0; shared.len()];
        let mut gains = left.clone();
        // The chosen columns, each with its column of the Cholesky factor.
        let mut chosen: Vec<(usize, Vec<f64>)> = Vec::new();
        loop {
            simd::vectorized(
                #[inline(always)]
                || {
                    for ((gain, &shared), &left) in gains.iter_mut().zip(&shared).zip(&left) {
                        let is_free = left > DETERMINED;
                        *gain = if is_free { shared * shared / left } else { 0.0 };
                    }
                },
            );
            gains[own.clone()].fill(0.0);
            let best = simd::largest(&gains);
            if chosen.len() == most || left[target] <= DETERMINED || best <= least * left[target] {
                break;
            }
            let next = gains.iter().position(|&gain| gain == best);
            let next = next.expect("it is one of them");
            let mut factor = correlation.row(next).to_vec();
            for (_, earlier) in &chosen {
                simd::axpy(-earlier[next], earlier, &mut factor);
            }
            let scale = left[next].sqrt().recip();
            for (entry, left) in factor.iter_mut().zip(&mut left) {
                *entry *= scale;
                *left -= *entry * *entry;
            }
            simd::axpy(-factor[target], &factor, &mut shared);
            chosen.push((next, factor));
        }

        let mut slopes: Vec<(usize, f64)> = Vec::with_capacity(chosen.len());
        for (column, factor) in chosen.iter().rev() {
            let later = slopes.iter().map(|&(later, slope)| slope * factor[later]);
            let slope = (factor[target] - later.sum::<f64>()) / factor[*column];
            slopes.push((*column, slope));
        }
        slopes.reverse();
        Self {
            slopes,
            unexplained: left[target].max(DETERMINED),
            gains,
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn the_slopes_solve_the_normal_equations() {
        // y = 0.5·a + 0.3·b + noise, where a and b correlate at 0.4; c hangs on a alone.
        let correlation = array![
            [1.0, 0.62, 0.5, 0.31],
            [0.62, 1.0, 0.4, 0.5],
            [0.5, 0.4, 1.0, 0.2],
            [0.31, 0.5, 0.2, 1.0]
        ];
        let fit = SparseRegression::forward(correlation.view(), 0, 3, 1e-9);
        let [(1, a), (2, b)] = fit.slopes[..] else {
            panic!("{fit:?}")
        };
        assert!((a - 0.5).abs() + (b - 0.3).abs() + (fit.unexplained - 0.54).abs() < 1e-12);
        assert!(fit.gains.iter().all(|&gain| gain < 1e-12));
        let fit = SparseRegression::forward_outside(0..2, correlation.view(), 0, 0, 1e-9);
        assert_eq!(fit.gains, [0.0, 0.0, 0.25, 0.31 * 0.31]);
    }
}
