//! Forward selection on a correlation matrix.

use std::ops::Range;

use ndarray::{ArrayView2, NdFloat};

use crate::simd;

/// With less than this share of its variance left, a column follows from those already chosen.
fn determined<T: NdFloat>() -> T {
    T::from(1e-6).expect("it is a float")
}

/// The regression of one standardised column on a few of the others.
#[derive(Debug, Clone)]
pub struct SparseRegression<T = f64> {
    /// Each chosen column with its slope, in the order of choice.
    pub slopes: Vec<(usize, T)>,
    /// The share of the variance that they leave.
    pub unexplained: T,
    /// For each column, the further share that it would explain. That of a chosen column is 0.
    pub gains: Vec<T>,
}

impl<T: NdFloat> SparseRegression<T> {
    /// Whether the chosen columns determine the target.
    pub fn is_exact(&self) -> bool {
        self.unexplained <= determined()
    }

    /// Adds the column that explains most of `target`, up to `most` times, while its squared
    /// partial correlation exceeds `least`. The matrix is row-major.
    pub fn forward(correlation: ArrayView2<'_, T>, target: usize, most: usize, least: T) -> Self {
        Self::forward_outside(target..target + 1, correlation, target, most, least)
    }

    /// [`Self::forward`] among the columns outside a range, which holds the target and its `own`.
    pub fn forward_outside(
        own: Range<usize>,
        correlation: ArrayView2<'_, T>,
        target: usize,
        most: usize,
        least: T,
    ) -> Self {
        // Given the chosen columns: each column's covariance with the target, and its variance.
        let mut shared = correlation.row(target).to_vec();
        let mut left = vec![T::one(); shared.len()];
        let mut gains = left.clone();
        // The chosen columns, each with its column of the Cholesky factor.
        let mut chosen: Vec<(usize, Vec<T>)> = Vec::new();
        loop {
            let (next, best) = simd::vectorized(
                #[inline(always)]
                || best_gain(&shared, &left, own.clone(), &mut gains),
            );
            if chosen.len() == most || left[target] <= determined() || best <= least * left[target]
            {
                break;
            }
            let mut factor = correlation.row(next).to_vec();
            let earlier = Vec::from_iter(chosen.iter().map(|(_, earlier)| &earlier[..]));
            simd::subtract_all(&earlier, |earlier| (earlier[next], earlier), &mut factor);
            let scale = left[next].sqrt().recip();
            let slope = factor[target] * scale;
            simd::vectorized(
                #[inline(always)]
                || take_out(&mut factor, [scale, slope], &mut shared, &mut left),
            );
            chosen.push((next, factor));
        }

        let mut slopes: Vec<(usize, T)> = Vec::with_capacity(chosen.len());
        for (column, factor) in chosen.iter().rev() {
            let later = slopes.iter().map(|&(later, slope)| slope * factor[later]);
            let slope = (factor[target] - later.fold(T::zero(), T::add)) / factor[*column];
            slopes.push((*column, slope));
        }
        slopes.reverse();
        Self {
            slopes,
            unexplained: left[target].max(determined()),
            gains,
        }
    }
}

/// Fills in the `gains`, and returns the first column that has the largest, with that.
#[inline(always)]
fn best_gain<T: NdFloat>(
    shared: &[T],
    left: &[T],
    own: Range<usize>,
    gains: &mut [T],
) -> (usize, T) {
    const RUN: usize = 32;
    for ((gain, &shared), &left) in gains.iter_mut().zip(shared).zip(left) {
        let is_free = left > determined();
        *gain = if is_free {
            shared * shared / left
        } else {
            T::zero()
        };
    }
    gains[own].fill(T::zero());
    let mut best = (0, T::zero());
    for (first, run) in (0..).step_by(RUN).zip(gains.chunks(RUN)) {
        // Asking of a whole run vectorises, and few have a better one.
        let mut has_better = false;
        for &gain in run {
            has_better |= gain > best.1;
        }
        if has_better {
            for (column, &gain) in (first..).zip(run) {
                best = if gain > best.1 { (column, gain) } else { best };
            }
        }
    }
    best
}

/// Scales a column of the `factor`, on which the target has this `slope`, and conditions on it.
#[inline(always)]
fn take_out<T: NdFloat>(
    factor: &mut [T],
    [scale, slope]: [T; 2],
    shared: &mut [T],
    left: &mut [T],
) {
    for ((entry, shared), left) in factor.iter_mut().zip(shared).zip(left) {
        *entry *= scale;
        *left -= *entry * *entry;
        *shared -= slope * *entry;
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
        let fit = SparseRegression::<f64>::forward(correlation.view(), 0, 3, 1e-9);
        let [(1, a), (2, b)] = fit.slopes[..] else {
            panic!("{fit:?}")
        };
        assert!((a - 0.5).abs() + (b - 0.3).abs() + (fit.unexplained - 0.54).abs() < 1e-12);
        assert!(fit.gains.iter().all(|&gain| gain < 1e-12));
        let fit = SparseRegression::forward_outside(0..2, correlation.view(), 0, 0, 1e-9);
        assert_eq!(fit.gains, [0.0, 0.0, 0.25, 0.31 * 0.31]);
    }
}
