//! Products of a few columns that lie apart in memory.

use std::borrow::Cow;

use ndarray::Array2;
use numerics::dense::weighted_products;
use numerics::simd::{axpy, dot, vectorized, weighted_dot};

/// A column is aliased if others leave less than this share of its information.
pub(super) const ALIASED: f64 = 1e-9;

/// Up to this many columns, dot products beat a blocked product with weights of 1.
const FEW_COLUMNS: usize = 5;

/// Σ wᵢaᵢbᵢ. Without `weights`, each is 1.
pub(super) fn inner(weights: Option<&[f64]>, a: &[f64], b: &[f64]) -> f64 {
    weights.map_or_else(|| dot(a, b), |weights| weighted_dot(weights, a, b))
}

/// Each wᵢxᵢ.
pub(super) fn weighted<'a>(weights: Option<&[f64]>, x: &'a [f64]) -> Cow<'a, [f64]> {
    weights.map_or(x.into(), |weights| {
        weights.iter().zip(x).map(|(w, x)| w * x).collect()
    })
}

/// Adds a multiple of each column to `sum`, which is read and written once for every four.
pub(super) fn add_multiples<'a>(parts: impl Iterator<Item = (f64, &'a [f64])>, sum: &mut [f64]) {
    let (mut four, mut waiting) = ([(0.0, &[][..]); 4], 0);
    for (by, column) in parts {
        four[waiting] = (by, &column[..sum.len()]);
        waiting = (waiting + 1) % 4;
        if waiting == 0 {
            let [a, b, c, d] = four;
            vectorized(
                #[inline(always)]
                || {
                    let rows = (a.1.iter().zip(b.1)).zip(c.1.iter().zip(d.1));
                    for (sum, ((w, x), (y, z))) in sum.iter_mut().zip(rows) {
                        *sum += (a.0 * w + b.0 * x) + (c.0 * y + d.0 * z);
                    }
                },
            );
        }
    }
    for &(by, column) in &four[..waiting] {
        axpy(by, column, sum);
    }
}

/// XᵀWX, row-major.
pub(super) fn gram(weights: Option<&[f64]>, columns: &[&[f64]]) -> Array2<f64> {
    let width = columns.len();
    if let Some(weights) = weights {
        return weighted_products(weights, columns, columns);
    } else if width <= FEW_COLUMNS {
        let mut gram = Array2::zeros((width, width));
        for (i, a) in columns.iter().enumerate() {
            for (j, b) in columns[..=i].iter().enumerate() {
                let entry = dot(a, b);
                (gram[[i, j]], gram[[j, i]]) = (entry, entry);
            }
        }
        return gram;
    }
    weighted_products(&vec![1.0; columns[0].len()], columns, columns)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grams_agree_with_plain_loops_at_every_shape() {
        for (rows, width) in (1..20).flat_map(|rows| [0, 3, 17].map(|width| (rows, width))) {
            let series = |j: usize| (0..rows).map(move |i| f64::from(i * (j as u32 + 1)).cos());
            let weights: Vec<f64> = series(99).map(f64::abs).collect();
            let columns: Vec<Vec<f64>> = (0..width).map(|j| series(j).collect()).collect();
            let columns: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
            for ((i, j), found) in gram(Some(&weights), &columns).indexed_iter() {
                let terms = series(i).zip(series(j)).zip(&weights);
                let expected: f64 = terms.map(|((a, b), w)| a * b * w).sum();
                assert!((found - expected).abs() < 1e-12);
            }
        }
    }
}
