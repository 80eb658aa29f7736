//! Dense linear algebra.
//!
//! Every function takes matrices in any layout, reads contiguous ones in place, and stays on the
//! caller's thread unless its name starts with `par_`.
//!
//! The back end is faer, or the system's OpenBLAS with the feature `lapack`. OpenBLAS starts
//! threads of its own, which compete with rayon's and can change the last bits of a result, so run
//! such a build with `OPENBLAS_NUM_THREADS=1`.

mod cholesky;
mod forward;
mod indicators;
mod products;
#[cfg(test)]
mod tests;
mod weighted;

#[cfg_attr(not(feature = "lapack"), path = "backend_faer.rs")]
#[cfg_attr(feature = "lapack", path = "backend_lapack.rs")]
mod backend;

use ndarray::{Array2, ArrayView2, ShapeBuilder};

pub(crate) use backend::add_cross;
pub use cholesky::{Cholesky, NotPositiveDefinite};
pub use forward::SparseRegression;
pub use products::{cross, gram, par_gram, product, single_gram, single_product};
pub use weighted::weighted_products;

/// The inverse of a square matrix, with its determinant.
#[derive(Debug, Clone)]
pub struct Inverse {
    /// A⁻¹, row-major.
    pub matrix: Array2<f64>,
    /// ln |det A|.
    pub log_determinant: f64,
}

/// Inverts a square matrix by LU with partial pivoting. Returns `None` if it is singular.
pub fn inverse(a: ArrayView2<'_, f64>) -> Option<Inverse> {
    let size = side(a);
    // The back end sees the transpose of a row-major matrix, whose inverse it transposes back.
    let mut entries = row_major(a);
    let log_determinant = backend::invert(&mut entries, size);
    log_determinant.is_finite().then(|| Inverse {
        matrix: square(entries, size),
        log_determinant,
    })
}

/// A symmetric matrix as V·diag(values)·Vᵀ.
#[derive(Debug, Clone)]
pub struct Eigen {
    /// The eigenvalues, ascending.
    pub values: Vec<f64>,
    /// V, column-major: its column i is the unit eigenvector of `values[i]`.
    pub vectors: Array2<f64>,
}

/// Decomposes a symmetric matrix. Returns `None` if an entry is not finite.
pub fn symmetric_eigen(a: ArrayView2<'_, f64>) -> Option<Eigen> {
    let size = side(a);
    let mut entries = row_major(a);
    if !entries.iter().all(|entry| entry.is_finite()) {
        return None;
    }
    let values = backend::eigen(&mut entries, size)?;
    let vectors = Array2::from_shape_vec((size, size).f(), entries).expect("size² entries");
    Some(Eigen { values, vectors })
}

fn side(a: ArrayView2<'_, f64>) -> usize {
    assert!(a.is_square(), "the matrix must be square");
    a.nrows()
}

fn row_major(a: ArrayView2<'_, f64>) -> Vec<f64> {
    a.as_slice()
        .map_or_else(|| a.iter().copied().collect(), <[f64]>::to_vec)
}

fn square<T>(entries: Vec<T>, size: usize) -> Array2<T> {
    Array2::from_shape_vec((size, size), entries).expect("size² entries")
}

/// Completes a symmetric matrix from its column-major lower triangle.
fn symmetric<T: Copy>(mut entries: Vec<T>, size: usize) -> Array2<T> {
    // A band of rows at a time, so that each cache line that is read is used whole.
    const BAND: usize = 16;
    for band in (0..size).step_by(BAND) {
        let end = size.min(band + BAND);
        for j in 0..end {
            for i in band.max(j + 1)..end {
                entries[i * size + j] = entries[j * size + i];
            }
        }
    }
    square(entries, size)
}
