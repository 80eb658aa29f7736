//! Products of a few columns that lie apart in memory.

use std::borrow::Cow;

use ndarray::Array2;
use numerics::Columns;
use numerics::dense::weighted_products;
use numerics::simd::{dot, weighted_dot};

/// A column is aliased if others leave less than this share of its information.
pub(super) const ALIASED: f64 = 1e-9;

/// Up to this many columns, dot products in place beat a copy and a blocked product.
const FEW_COLUMNS: usize = 16;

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

/// XᵀWX, row-major. No weight may be negative.
pub(super) fn gram(weights: Option<&[f64]>, columns: &[&[f64]]) -> Array2<f64> {
    let width = columns.len();
    if width <= FEW_COLUMNS {
        if let Some(weights) = weights {
            return weighted_products(weights, columns, columns);
        }
        let mut gram = Array2::zeros((width, width));
        for (i, a) in columns.iter().enumerate() {
            for (j, b) in columns[..=i].iter().enumerate() {
                let entry = dot(a, b);
                (gram[[i, j]], gram[[j, i]]) = (entry, entry);
            }
        }
        return gram;
    }
    let rows = columns[0].len();
    let roots = |weights: &[f64]| weights.iter().map(|weight| weight.sqrt()).collect();
    let roots = weights.map_or_else(|| vec![1.0; rows], roots);
    let mut weighted = Columns::with_capacity(rows, width);
    for column in columns {
        weighted.push(column.iter().zip(&roots).map(|(x, root)| x * root));
    }
    weighted.gram()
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
