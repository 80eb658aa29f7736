//! Matrix products.

use ndarray::{Array2, ArrayView2, CowArray, Ix2};
use rayon::prelude::*;

use super::{backend, square, symmetric};
use crate::simd;

/// Up to this many columns, dot products beat the set-up of a blocked product.
const FEW_COLUMNS: usize = 8;

/// The columns in one task of [`par_gram`].
const PANEL: usize = 192;

/// Returns XᵀX, row-major.
pub fn gram(x: ArrayView2<'_, f64>) -> Array2<f64> {
    gram_by_panels(x, None)
}

/// [`gram`] in the caller's rayon pool. The work is cut by the size of `x` alone, so the result
/// does not depend on the number of threads.
pub fn par_gram(x: ArrayView2<'_, f64>) -> Array2<f64> {
    gram_by_panels(x, (x.ncols() >= 2 * PANEL).then_some(PANEL))
}

/// [`gram`] in single precision, which takes half the time.
pub fn single_gram(x: ArrayView2<'_, f32>) -> Array2<f32> {
    let mut lower = vec![0.0; x.ncols().pow(2)];
    if !x.is_empty() {
        backend::gram_panel(contiguous(x).view(), 0, &mut lower);
    }
    symmetric(lower, x.ncols())
}

fn gram_by_panels(x: ArrayView2<'_, f64>, panel: Option<usize>) -> Array2<f64> {
    let (n, p) = x.dim();
    let mut lower = vec![0.0; p * p];
    if x.is_empty() {
        return square(lower, p);
    }
    if p <= FEW_COLUMNS {
        let transposed = x.t();
        let columns = transposed.as_standard_layout();
        let columns = columns.as_slice().expect("standard layout is contiguous");
        for (j, right) in columns.chunks_exact(n).enumerate() {
            for (i, left) in columns.chunks_exact(n).enumerate().skip(j) {
                lower[j * p + i] = simd::dot(left, right);
            }
        }
    } else if let Some(width) = panel {
        let x = contiguous(x);
        let panels = lower.par_chunks_mut(width * p).enumerate();
        panels
            .with_max_len(1)
            .for_each(|(index, out)| backend::gram_panel(x.view(), index * width, out));
    } else {
        backend::gram_panel(contiguous(x).view(), 0, &mut lower);
    }
    symmetric(lower, p)
}

/// Returns XᵀY, row-major.
pub fn cross(x: ArrayView2<'_, f64>, y: ArrayView2<'_, f64>) -> Array2<f64> {
    product(x.t(), y)
}

/// Returns AB, row-major.
pub fn product(a: ArrayView2<'_, f64>, b: ArrayView2<'_, f64>) -> Array2<f64> {
    multiply(a, b)
}

/// [`product`] in single precision.
pub fn single_product(a: ArrayView2<'_, f32>, b: ArrayView2<'_, f32>) -> Array2<f32> {
    multiply(a, b)
}

fn multiply<T: backend::Real>(a: ArrayView2<'_, T>, b: ArrayView2<'_, T>) -> Array2<T> {
    assert_eq!(a.ncols(), b.nrows(), "the inner sizes must agree");
    let mut out = Array2::zeros((a.nrows(), b.ncols()));
    if !a.is_empty() && !b.is_empty() {
        backend::multiply(contiguous(a).view(), contiguous(b).view(), &mut out);
    }
    out
}

/// The matrix in row-major or column-major order, copied only if it is in neither.
fn contiguous<T: Clone>(a: ArrayView2<'_, T>) -> CowArray<'_, T, Ix2> {
    if a.is_standard_layout() || a.t().is_standard_layout() {
        return a.into();
    }
    a.as_standard_layout().into_owned().into()
}
