//! The correlation matrix and standard deviations of a view.

use ndarray::{Array1, Array2};

use super::adjusters::Adjusters;
use super::columns::Columns;
use super::{Sample, abundances, limits};

/// All that a Gaussian learner needs of the rows.
#[derive(Debug)]
pub(super) struct Moments {
    pub(super) correlation: Array2<f64>,
    pub(super) deviations: Vec<f64>,
    /// The effective number of rows.
    pub(super) rows: usize,
}

impl Moments {
    pub(super) fn of(sample: &Sample) -> Self {
        let source = &sample.source;
        let adjusters = Adjusters::of(&source.preparation, &sample.positions);
        let columns = Columns::gather(sample, &adjusters);

        let rows =
            (columns.worth(sample, &adjusters) / source.preparation.design_effect).round() as usize;
        let mut moments = columns.correlate(sample, rows.max(limits::FEWEST_ROWS));
        if !adjusters.basis.is_empty() {
            let left = adjusters.condition(&moments.correlation);
            moments = Self::of_covariance(left, moments.rows).in_units(&moments.deviations);
        }
        if let Some(parts) = &source.composition {
            let loading = |column| parts.loadings[sample.variable_of(column)];
            let loadings = Array1::from_shape_fn(sample.columns(), loading);
            let abundances =
                abundances::without_size(&moments.covariance(), &loadings, moments.rows);
            moments = Self::of_covariance(abundances, moments.rows);
        }
        moments
    }

    /// Scales a covariance matrix, in which a variable of zero variance is constant.
    pub(super) fn of_covariance(mut matrix: Array2<f64>, rows: usize) -> Self {
        Self {
            deviations: to_correlation(&mut matrix),
            correlation: matrix,
            rows,
        }
    }

    /// The moments of columns that had been divided by these `units`.
    pub(super) fn in_units(mut self, units: &[f64]) -> Self {
        let deviations = self.deviations.iter_mut().zip(units);
        deviations.for_each(|(deviation, unit)| *deviation *= unit);
        self
    }

    fn covariance(&self) -> Array2<f64> {
        let entry = |(i, j)| self.correlation[[i, j]] * (self.deviations[i] * self.deviations[j]);
        Array2::from_shape_fn(self.correlation.dim(), entry)
    }
}

/// Scales a covariance matrix to a unit diagonal, and returns the standard deviations.
pub(super) fn to_correlation(matrix: &mut Array2<f64>) -> Vec<f64> {
    let deviations: Vec<f64> = matrix.diag().iter().map(|entry| entry.sqrt()).collect();
    for (mut row, &own) in matrix.rows_mut().into_iter().zip(&deviations) {
        for (entry, other) in row.iter_mut().zip(&deviations) {
            *entry = if *entry == 0.0 {
                0.0
            } else {
                *entry / (own * other)
            };
        }
    }
    matrix.diag_mut().fill(1.0);
    deviations
}
