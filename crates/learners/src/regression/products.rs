//! Products of a few columns that lie apart in memory.

use ndarray::Array2;
use numerics::simd::{dot, weighted_dot};

use super::columns::Columns;

/// Up to this many columns, dot products in place beat a copy and a blocked product.
const FEW_COLUMNS: usize = 16;

/// Σ wᵢaᵢbᵢ. Without `weights`, each is 1.
pub(super) fn inner(weights: Option<&[f64]>, a: &[f64], b: &[f64]) -> f64 {
    weights.map_or_else(|| dot(a, b), |weights| weighted_dot(weights, a, b))
}

/// XᵀWX, row-major. No weight may be negative.
pub(super) fn gram(weights: Option<&[f64]>, columns: &[&[f64]]) -> Array2<f64> {
    let width = columns.len();
    if width <= FEW_COLUMNS {
        let mut gram = Array2::zeros((width, width));
        for (i, a) in columns.iter().enumerate() {
            for (j, b) in columns[..=i].iter().enumerate() {
                let entry = inner(weights, a, b);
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
