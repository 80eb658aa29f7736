//! The back end on the system's BLAS and LAPACK. Matrices in slices are column-major.

pub(super) use ndarray::LinalgScalar as Real;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, ShapeBuilder};
use ndarray_linalg::error::LinalgError;
use ndarray_linalg::{
    CholeskyFactorized, CholeskyInplace, Determinant, EighInplace, Factorize, InverseCInto,
    InverseInto, UPLO,
};

/// LAPACK refuses a leading dimension of 0, so an empty matrix is none.
fn matrix(entries: &mut [f64], size: usize) -> Option<ArrayViewMut2<'_, f64>> {
    (size > 0).then(|| ArrayViewMut2::from_shape((size, size).f(), entries).expect("size² entries"))
}

/// Fills `out`, the columns of XᵀX from `first` on, on and below the diagonal.
pub(super) fn gram_panel<T: Real>(x: ArrayView2<'_, T>, first: usize, out: &mut [T]) {
    // Only a general product is on offer. In narrow strips it does little above the diagonal.
    const STRIP: usize = 96;
    let size = x.ncols();
    for (start, out) in (first..).step_by(STRIP).zip(out.chunks_mut(STRIP * size)) {
        let width = out.len() / size;
        let out = ArrayViewMut2::from_shape((size, width).f(), out).expect("whole columns");
        let (_, mut below) = out.split_at(Axis(0), start);
        let (_, rest) = x.split_at(Axis(1), start);
        let (strip, _) = rest.split_at(Axis(1), width);
        general_mat_mul(T::one(), &rest.t(), &strip, T::zero(), &mut below);
    }
}

/// out ← AB, for contiguous matrices and a row-major `out`.
pub(super) fn multiply<T: Real>(a: ArrayView2<'_, T>, b: ArrayView2<'_, T>, out: &mut Array2<T>) {
    general_mat_mul(T::one(), &a, &b, T::zero(), out);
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
    let Some(Err(LinalgError::Lapack(_))) = matrix(a, size)
        .as_mut()
        .map(|a| a.cholesky_inplace(UPLO::Lower).map(drop))
    else {
        return Ok(());
    };
    // LAPACK stops at the failing pivot, and leaves it in place.
    let mut pivots = a.iter().step_by(size + 1);
    Err(pivots
        .position(|&pivot| pivot <= 0.0 || pivot.is_nan())
        .unwrap_or(0))
}

/// The lower triangle of (LLᵀ)⁻¹.
pub(super) fn cholesky_inverse(lower: &[f64], size: usize) -> Vec<f64> {
    let invert = |factor: ArrayViewMut2<'_, f64>| {
        let (factor, uplo) = (factor.to_owned(), UPLO::Lower);
        let inverse = CholeskyFactorized { factor, uplo }.invc_into();
        inverse
            .expect("the pivots are positive")
            .t()
            .iter()
            .copied()
            .collect()
    };
    matrix(&mut lower.to_vec(), size).map_or_else(Vec::new, invert)
}

/// Inverts in place and returns ln |det A|, which is not finite if A is singular.
pub(super) fn invert(a: &mut [f64], size: usize) -> f64 {
    let by_lu = |mut a: ArrayViewMut2<'_, f64>| {
        let factors = a.factorize().ok()?;
        let (_, log_determinant) = factors.sln_det().ok()?;
        a.assign(&factors.inv_into().ok()?);
        Some(log_determinant)
    };
    matrix(a, size).map_or(Some(0.0), by_lu).unwrap_or(f64::NAN)
}

/// Replaces a symmetric matrix by its eigenvectors, and returns the eigenvalues, ascending.
pub(super) fn eigen(a: &mut [f64], size: usize) -> Option<Vec<f64>> {
    let decompose =
        |mut a: ArrayViewMut2<'_, f64>| Some(a.eigh_inplace(UPLO::Lower).ok()?.0.to_vec());
    matrix(a, size).map_or(Some(Vec::new()), decompose)
}
