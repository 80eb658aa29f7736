//! The back end on the system's BLAS and LAPACK. Matrices in slices are column-major.

use lax::error::Error;
use lax::layout::MatrixLayout;
use lax::{Lapack, UPLO};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, ShapeBuilder};

/// LAPACK refuses a leading dimension of 0, so an empty matrix has no layout.
fn layout(size: usize) -> Option<MatrixLayout> {
    let size = i32::try_from(size).expect("the side of a matrix in memory");
    (size > 0).then_some(MatrixLayout::F {
        col: size,
        lda: size,
    })
}

/// Fills `out`, the columns of XᵀX from `first` on, on and below the diagonal.
pub(super) fn gram_panel(x: ArrayView2<'_, f64>, first: usize, out: &mut [f64]) {
    // Only a general product is on offer. In narrow strips it does little above the diagonal.
    const STRIP: usize = 96;
    let size = x.ncols();
    for (start, out) in (first..).step_by(STRIP).zip(out.chunks_mut(STRIP * size)) {
        let width = out.len() / size;
        let out = ArrayViewMut2::from_shape((size, width).f(), out).expect("whole columns");
        let (_, mut below) = out.split_at(Axis(0), start);
        let (_, rest) = x.split_at(Axis(1), start);
        let (strip, _) = rest.split_at(Axis(1), width);
        general_mat_mul(1.0, &rest.t(), &strip, 0.0, &mut below);
    }
}

/// out ← AB, for contiguous matrices and a row-major `out`.
pub(super) fn multiply(a: ArrayView2<'_, f64>, b: ArrayView2<'_, f64>, out: &mut Array2<f64>) {
    general_mat_mul(1.0, &a, &b, 0.0, out);
}

/// out ← out + XᵀY, over as many rows of X from `first` on as Y has, for contiguous matrices and a
/// row-major `out`.
pub(crate) fn add_cross(
    x: ArrayView2<'_, f64>,
    first: usize,
    y: ArrayView2<'_, f64>,
    out: &mut Array2<f64>,
) {
    let x = x.slice_axis(Axis(0), (first..first + y.nrows()).into());
    general_mat_mul(1.0, &x.t(), &y, 1.0, out);
}

/// Replaces the lower triangle by its Cholesky factor, or names the column at which that fails.
pub(super) fn cholesky(a: &mut [f64], size: usize) -> Result<(), usize> {
    match layout(size).map(|layout| f64::cholesky(layout, UPLO::Lower, a)) {
        None | Some(Ok(())) => Ok(()),
        Some(Err(Error::LapackComputationalFailure { return_code })) => {
            Err(return_code as usize - 1)
        }
        Some(Err(_)) => Err(0),
    }
}

/// The lower triangle of (LLᵀ)⁻¹.
pub(super) fn cholesky_inverse(lower: &[f64], size: usize) -> Vec<f64> {
    let mut inverse = lower.to_vec();
    if let Some(layout) = layout(size) {
        f64::inv_cholesky(layout, UPLO::Lower, &mut inverse).expect("the pivots are positive");
    }
    inverse
}

/// Inverts in place and returns ln |det A|, which is not finite if A is singular.
pub(super) fn invert(a: &mut [f64], size: usize) -> f64 {
    let by_lu = |layout| {
        let pivots = f64::lu(layout, a)?;
        let log_determinant = a.iter().step_by(size + 1).map(|u| u.abs().ln()).sum();
        f64::inv(layout, a, &pivots).map(|()| log_determinant)
    };
    layout(size).map_or(Ok(0.0), by_lu).unwrap_or(f64::NAN)
}

/// Replaces a symmetric matrix by its eigenvectors, and returns the eigenvalues, ascending.
pub(super) fn eigen(a: &mut [f64], size: usize) -> Option<Vec<f64>> {
    let decompose = |layout| f64::eigh(true, layout, UPLO::Lower, a).ok();
    layout(size).map_or(Some(Vec::new()), decompose)
}
