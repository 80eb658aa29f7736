//! The columns that everything is conditioned on.

use dataset::{Column, Factor, Values};
use ndarray::{Array2, Axis};
use numerics::{dense, simd};

use super::{Preparation, basis};
use crate::graph::DETERMINED;
use resample::correlated::normalize;

/// An orthonormal basis of what the adjusting columns span in some rows, beyond a constant.
pub(super) struct Adjusters {
    pub(super) basis: Vec<Vec<f64>>,
}

impl Adjusters {
    pub(super) fn of(preparation: &Preparation, rows: &[u32]) -> Self {
        let mut adjusters = Self { basis: Vec::new() };
        let columns = preparation.adjust.iter();
        for mut column in
            columns.flat_map(|x| with_curves_and_holes(x.take(rows), preparation.nonlinear))
        {
            normalize(&mut column);
            adjusters.project_out(&mut column);
            if simd::dot(&column, &column) > DETERMINED {
                normalize(&mut column);
                adjusters.basis.push(column);
            }
        }
        adjusters
    }

    /// Replaces a column by its residuals, about the same mean. Missing cells stay missing.
    pub(super) fn remove_from(&self, column: &mut [f64]) {
        if self.basis.is_empty() {
            return;
        }
        let observed = || column.iter().filter(|x| !x.is_nan());
        let mean = observed().sum::<f64>() / observed().count() as f64;
        let centred = |x: &f64| if x.is_nan() { 0.0 } else { x - mean };
        let mut residuals: Vec<f64> = column.iter().map(centred).collect();
        self.project_out(&mut residuals);
        let cells = column
            .iter_mut()
            .zip(residuals)
            .filter(|(x, _)| !x.is_nan());
        cells.for_each(|(x, residual)| *x = mean + residual);
    }

    /// The covariance of the other columns given the basis, from a correlation matrix that ends
    /// with the basis.
    pub(super) fn condition(&self, joint: &Array2<f64>) -> Array2<f64> {
        let own = joint.nrows() - self.basis.len();
        let (among, with_basis) = joint.view().split_at(Axis(1), own).0.split_at(Axis(0), own);
        let mut left = &among - dense::gram(with_basis);
        for column in 0..own {
            if left[[column, column]] <= DETERMINED {
                left.row_mut(column).fill(0.0);
                left.column_mut(column).fill(0.0);
            }
        }
        left
    }

    fn project_out(&self, centred: &mut [f64]) {
        for direction in &self.basis {
            simd::axpy(-simd::dot(direction, centred), direction, centred);
        }
    }
}

/// The numbers, or an indicator for each level.
pub(super) fn embed(column: Column) -> Vec<Vec<f64>> {
    match column.values {
        Values::Numeric(numbers) => vec![numbers],
        Values::Categorical(Factor { levels, codes }) => {
            let indicator = |level| codes.iter().map(|&code| f64::from(code == level)).collect();
            (0..levels.len() as u32).map(indicator).collect()
        }
    }
}

/// An indicator of being missing, the [embedding](embed), and curves if relations may be `nonlinear`.
fn with_curves_and_holes(column: Column, nonlinear: bool) -> Vec<Vec<f64>> {
    let rows = column.rows();
    let is_missing = (0..rows).map(|row| column.is_missing(row).into()).collect();
    let mut curves = Vec::new();
    if let Some(numbers) = column.numbers().filter(|_| nonlinear) {
        curves.resize(rows * (basis::width(&column, true) - 1), 0.0);
        basis::expand(numbers, &mut curves, &mut Default::default());
    }
    let curves = curves.chunks_exact(rows.max(1)).map(<[f64]>::to_vec);
    [is_missing]
        .into_iter()
        .chain(embed(column))
        .chain(curves)
        .collect()
}
