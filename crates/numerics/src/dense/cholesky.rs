//! The Cholesky factorisation of a symmetric positive-definite matrix.

use ndarray::{Array2, ArrayView2, ShapeBuilder};

use super::{backend, row_major, side, symmetric};
use crate::simd;

/// A matrix has no Cholesky factor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the matrix is not positive definite at column {column}")]
pub struct NotPositiveDefinite {
    /// The first column, from 0, whose pivot is not positive.
    pub column: usize,
}

/// A = LLᵀ, with L lower triangular.
#[derive(Debug, Clone)]
pub struct Cholesky {
    /// L, column-major.
    lower: Vec<f64>,
    size: usize,
}

impl Cholesky {
    /// Factors `a`, reading only its upper triangle: the entries `[i, j]` with i ≤ j.
    pub fn new(a: ArrayView2<'_, f64>) -> Result<Self, NotPositiveDefinite> {
        Self::with_ridge(a, 0.0)
    }

    /// Factors `a` + ridge·I.
    pub fn with_ridge(a: ArrayView2<'_, f64>, ridge: f64) -> Result<Self, NotPositiveDefinite> {
        let size = side(a);
        let mut lower = row_major(a);
        let diagonal = lower.iter_mut().step_by(size + 1);
        diagonal.for_each(|entry| *entry += ridge);
        backend::cholesky(&mut lower, size).map_err(|column| NotPositiveDefinite { column })?;
        for column in 0..size {
            if !lower[column * size + column].is_finite() {
                return Err(NotPositiveDefinite { column });
            }
            lower[column * size..][..column].fill(0.0);
        }
        Ok(Self { lower, size })
    }

    /// L, column-major. The square of `L[j, j]` is what is left of `a[j, j]` after the columns
    /// before j.
    pub fn lower(&self) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape((self.size, self.size).f(), &self.lower).expect("size² entries")
    }

    /// b ← A⁻¹b.
    pub fn solve(&self, b: &mut [f64]) {
        self.solve_lower(b);
        self.solve_upper(b);
    }

    /// b ← L⁻¹b.
    pub fn solve_lower(&self, b: &mut [f64]) {
        assert_eq!(b.len(), self.size);
        for j in 0..self.size {
            let (pivot, below) = self.column(j);
            b[j] /= pivot;
            simd::axpy(-b[j], below, &mut b[j + 1..]);
        }
    }

    /// b ← L⁻ᵀb.
    pub fn solve_upper(&self, b: &mut [f64]) {
        assert_eq!(b.len(), self.size);
        for j in (0..self.size).rev() {
            let (pivot, below) = self.column(j);
            b[j] = (b[j] - simd::dot(below, &b[j + 1..])) / pivot;
        }
    }

    /// ln det A.
    pub fn log_determinant(&self) -> f64 {
        2.0 * (0..self.size).map(|j| self.column(j).0.ln()).sum::<f64>()
    }

    /// A⁻¹, row-major.
    pub fn inverse(&self) -> Array2<f64> {
        symmetric(backend::cholesky_inverse(&self.lower, self.size), self.size)
    }

    /// The diagonal entry of a column of L, and the entries below it.
    fn column(&self, j: usize) -> (f64, &[f64]) {
        let column = &self.lower[j * self.size..][..self.size];
        (column[j], &column[j + 1..])
    }
}
