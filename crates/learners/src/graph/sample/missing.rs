//! The covariance of incomplete rows, by the EM algorithm for a multivariate normal (Dempster,
//! Laird and Rubin 1977).

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, ArrayView2, Axis};
use numerics::dense::{self, Cholesky};
use numerics::simd;
use resample::Cancel;

use super::limits;

const MOST_STEPS: usize = 30;

/// EM stops once no column's residual variance, given all others, changes by this share.
const TOLERANCE: f64 = 0.02;

/// The mean, over pairs of columns, of the number of rows in which neither has one of the `holes`.
pub(super) fn effective_rows(rows: usize, columns: usize, holes: &[(usize, usize)]) -> f64 {
    let mut lacking: Vec<usize> = holes.iter().map(|&(row, _)| row).collect();
    lacking.sort_unstable();
    let pairs = |columns: usize| (columns * columns.saturating_sub(1)) as f64;
    let lost = |holes: &[usize]| 1.0 - pairs(columns - holes.len()) / pairs(columns);
    rows as f64 - lacking.chunk_by(usize::eq).map(lost).sum::<f64>()
}

/// Standardised rows with holes.
pub(super) struct Incomplete {
    /// Row-major. A missing cell holds its current expectation.
    cells: Array2<f64>,
    /// For each set of missing columns, the rows that lack just those.
    patterns: BTreeMap<Vec<usize>, Vec<usize>>,
}

impl Incomplete {
    /// `x` has centred columns of length 1 or 0, and zeros in its `holes`: the missing cells as
    /// (row, column), by ascending column.
    pub(super) fn new(x: ArrayView2<'_, f64>, holes: &[(usize, usize)]) -> Self {
        let mut lacking = vec![Vec::new(); x.nrows()];
        let mut observed = Array1::from_elem(x.ncols(), x.nrows() as f64);
        for &(row, column) in holes {
            lacking[row].push(column);
            observed[column] -= 1.0;
        }
        let mut cells = x.as_standard_layout().into_owned();
        cells *= &observed.sqrt();
        let mut patterns: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (row, columns) in lacking.into_iter().enumerate() {
            if !columns.is_empty() {
                patterns.entry(columns).or_default().push(row);
            }
        }
        Self { cells, patterns }
    }

    /// The estimate, which is positive semidefinite at every step.
    pub(super) fn covariance(mut self, cancel: &Cancel) -> Array2<f64> {
        let (n, p) = self.cells.dim();
        // The start is the step from the identity matrix: each hole is at the mean, give or take 1.
        let mut uncertainty = Array2::zeros((p, p));
        for (lacking, rows) in &self.patterns {
            for &column in lacking {
                uncertainty[[column, column]] += rows.len() as f64;
            }
        }
        let mut covariance = self.maximise(uncertainty);
        if p > limits::EM_COLUMNS {
            return covariance;
        }

        // Without a ridge, the regressions that fill the holes overfit as p nears n.
        let ridge = (0.05 * (p as f64 / n as f64).powi(3)).clamp(1e-8, 1.0);
        let mut last = vec![0.0; p];
        for _ in (0..MOST_STEPS).take_while(|_| cancel.check().is_ok()) {
            let Ok(factor) = Cholesky::with_ridge(covariance.view(), ridge) else {
                break;
            };
            let precision = factor.inverse();
            let is_settled = |(new, old): (&f64, &f64)| (new - old).abs() < TOLERANCE * new;
            if precision.diag().iter().zip(&last).all(is_settled) {
                break;
            }
            last = precision.diag().to_vec();
            let Some(uncertainty) = self.expect(precision.view(), ridge) else {
                break;
            };
            covariance = self.maximise(uncertainty);
        }
        covariance
    }

    /// Fills each row's holes m with their mean given its observed cells o, −Kₘₘ⁻¹·Kₘₒ·xₒ, and
    /// returns the sum over rows of their covariance Kₘₘ⁻¹, less the ridge that went into K.
    fn expect(&mut self, precision: ArrayView2<'_, f64>, ridge: f64) -> Option<Array2<f64>> {
        let p = precision.nrows();
        let (entries, cells) = (precision.as_slice()?, self.cells.as_slice_mut()?);
        let of = |column: usize| &entries[column * p..][..p];
        let mut uncertainty = Array2::zeros((p, p));
        let mut pulls = Vec::new();
        for (lacking, rows) in &self.patterns {
            let m = lacking.len();
            let within = Array2::from_shape_fn((m, m), |(a, b)| of(lacking[a])[lacking[b]]);
            let spread = Cholesky::new(within.view()).ok()?.inverse();
            let spread = spread.as_slice()?.chunks_exact(m);
            for &row in rows {
                // Starting from the holes' old values, one Newton step lands on the mean.
                let row = &mut cells[row * p..][..p];
                pulls.clear();
                pulls.extend(lacking.iter().map(|&hole| simd::dot(of(hole), row)));
                for (&hole, spread) in lacking.iter().zip(spread.clone()) {
                    row[hole] -= simd::dot(spread, &pulls);
                }
            }
            for (&a, spread) in lacking.iter().zip(spread) {
                uncertainty[[a, a]] -= rows.len() as f64 * ridge;
                for (&b, entry) in lacking.iter().zip(spread) {
                    uncertainty[[a, b]] += rows.len() as f64 * entry;
                }
            }
        }
        Some(uncertainty)
    }

    /// Centres the filled rows, and returns their covariance with the holes' uncertainty added.
    fn maximise(&mut self, uncertainty: Array2<f64>) -> Array2<f64> {
        let n = self.cells.nrows() as f64;
        let means = self.cells.sum_axis(Axis(0)) / n;
        self.cells -= &means;
        (dense::gram(self.cells.view()) + uncertainty) / n
    }
}
