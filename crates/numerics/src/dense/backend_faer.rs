//! The back end in pure Rust. Matrices in slices are column-major.

use faer::diag::DiagMut;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt;
use faer::linalg::evd;
use faer::linalg::lu::partial_pivoting as lu;
use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
pub(super) use faer::traits::RealField as Real;
use faer::{Accum, MatMut, MatRef, Par};
use ndarray::{Array2, ArrayView2};

fn read<T>(entries: &[T], rows: usize) -> MatRef<'_, T> {
    MatRef::from_column_major_slice(entries, rows, entries.len() / rows.max(1))
}

fn write<T>(entries: &mut [T], rows: usize) -> MatMut<'_, T> {
    let columns = entries.len() / rows.max(1);
    MatMut::from_column_major_slice_mut(entries, rows, columns)
}

fn view<T>(a: ArrayView2<'_, T>) -> MatRef<'_, T> {
    let entries = a.to_slice_memory_order().expect("a contiguous matrix");
    if a.is_standard_layout() {
        read(entries, a.ncols()).transpose()
    } else {
        read(entries, a.nrows())
    }
}

/// Fills `out`, the columns of XᵀX from `first` on, on and below the diagonal.
pub(super) fn gram_panel<T: Real>(x: ArrayView2<'_, T>, first: usize, out: &mut [T]) {
    let x = view(x);
    let out = write(out, x.ncols());
    let width = out.ncols();
    let (panel, rest) = x.get(.., first..).split_at_col(width);
    let (corner, below) = out.get_mut(first.., ..).split_at_row_mut(width);
    triangular::matmul(
        corner,
        BlockStructure::TriangularLower,
        Accum::Replace,
        panel.transpose(),
        BlockStructure::Rectangular,
        panel,
        BlockStructure::Rectangular,
        T::one(),
        Par::Seq,
    );
    matmul(
        below,
        Accum::Replace,
        rest.transpose(),
        panel,
        T::one(),
        Par::Seq,
    );
}

/// out ← AB, for contiguous matrices and a row-major `out`.
pub(super) fn multiply<T: Real>(a: ArrayView2<'_, T>, b: ArrayView2<'_, T>, out: &mut Array2<T>) {
    let out = write(out.as_slice_mut().expect("a row-major matrix"), b.ncols());
    let (left, right) = (view(b).transpose(), view(a).transpose());
    matmul(out, Accum::Replace, left, right, T::one(), Par::Seq);
}

/// out ← out + XᵀY, over as many rows of X from `first` on as Y has, for contiguous matrices and a
/// row-major `out`.
pub(crate) fn add_cross(
    x: ArrayView2<'_, f64>,
    first: usize,
    y: ArrayView2<'_, f64>,
    out: &mut Array2<f64>,
) {
    let out = write(out.as_slice_mut().expect("a row-major matrix"), y.ncols());
    let (left, right) = (view(y).transpose(), view(x).subrows(first, y.nrows()));
    matmul(out, Accum::Add, left, right, 1.0, Par::Seq);
}

/// Replaces the lower triangle by its Cholesky factor, or names the column at which that fails.
pub(super) fn cholesky(a: &mut [f64], size: usize) -> Result<(), usize> {
    let scratch = llt::factor::cholesky_in_place_scratch::<f64>(size, Par::Seq, Default::default());
    match llt::factor::cholesky_in_place(
        write(a, size),
        Default::default(),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    ) {
        Ok(_) => Ok(()),
        Err(llt::factor::LltError::NonPositivePivot { index }) => Err(index),
    }
}

/// The lower triangle of (LLᵀ)⁻¹.
pub(super) fn cholesky_inverse(lower: &[f64], size: usize) -> Vec<f64> {
    let mut inverse = vec![0.0; size * size];
    let scratch = llt::inverse::inverse_scratch::<f64>(size, Par::Seq);
    llt::inverse::inverse(
        write(&mut inverse, size),
        read(lower, size),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
    );
    inverse
}

/// Inverts in place and returns ln |det A|, which is not finite if A is singular.
pub(super) fn invert(a: &mut [f64], size: usize) -> f64 {
    let scratch =
        lu::factor::lu_in_place_scratch::<usize, f64>(size, size, Par::Seq, Default::default())
            .or(lu::inverse::inverse_scratch::<usize, f64>(size, Par::Seq));
    let mut scratch = MemBuffer::new(scratch);
    let stack = MemStack::new(&mut scratch);
    let mut factors = a.to_vec();
    let (mut forward, mut backward) = (vec![0_usize; size], vec![0_usize; size]);
    let (_, rows) = lu::factor::lu_in_place(
        write(&mut factors, size),
        &mut forward,
        &mut backward,
        Par::Seq,
        stack,
        Default::default(),
    );
    let both = read(&factors, size);
    lu::inverse::inverse(write(a, size), both, both, rows, Par::Seq, stack);
    (0..size).map(|j| both[(j, j)].abs().ln()).sum()
}

/// Replaces a symmetric matrix by its eigenvectors, and returns the eigenvalues, ascending.
pub(super) fn eigen(a: &mut [f64], size: usize) -> Option<Vec<f64>> {
    let vectors = evd::ComputeEigenvectors::Yes;
    let scratch = evd::self_adjoint_evd_scratch::<f64>(size, vectors, Par::Seq, Default::default());
    let original = a.to_vec();
    let mut values = vec![0.0; size];
    let outcome = evd::self_adjoint_evd(
        read(&original, size),
        DiagMut::from_slice_mut(&mut values),
        Some(write(a, size)),
        Par::Seq,
        MemStack::new(&mut MemBuffer::new(scratch)),
        Default::default(),
    );
    outcome.ok().map(|()| values)
}
