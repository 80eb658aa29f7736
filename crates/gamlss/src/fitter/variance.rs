//! Estimating a random term's covariance by restricted maximum likelihood on its parameter's
//! working model. For one column this is Schall's (1991) update: the effects' sum of squares over
//! their degrees of freedom.

use ndarray::{Array2, ArrayView2};
use numerics::dense::{Cholesky, gram, inverse, symmetric_eigen};

use super::random::Grouped;

/// The first precision, as a multiple of an average level's information.
const FIRST_PRECISION: f64 = 0.1;
/// The variance in a direction with these few degrees of freedom is reported as 0.
const NEGLIGIBLE_DF: f64 = 1e-3;
/// No direction has fewer, which keeps the precision finite.
const LEAST_DF: f64 = 1e-6;
/// Nor fewer than this share of √(levels × the greatest direction's). Beyond that, rounding would
/// swamp the difference Λ − ΛCΛ of a nearly singular covariance.
const LEAST_SHARE: f64 = 3e-5;
/// One update changes a variance by at most this factor.
const LONGEST_MOVE: f64 = 30.0;
/// A variance that grows by this factor has not settled, however few its degrees of freedom.
const GROWING: f64 = 1.1;

#[derive(Debug, Clone)]
pub(super) struct Variance {
    /// Its position among the design's random terms.
    pub term: usize,
    pub is_estimated: bool,
    pub covariance: Array2<f64>,
    /// The effective degrees of freedom of each level, and their sum.
    pub level_dfs: Vec<f64>,
    pub df: f64,
    /// What the effects' [true posteriors](super::quadrature) add to the ratio Q of
    /// [`Self::advance`]. It is the same in every direction, since in one that has almost no
    /// variance it could not be told.
    pub excess: f64,
}

impl Variance {
    pub(super) fn new(term: usize, grouped: &Grouped) -> Self {
        let unknown = || Array2::zeros((grouped.width(), grouped.width()));
        Self {
            term,
            is_estimated: grouped.known.is_none(),
            covariance: grouped.known.clone().unwrap_or_else(unknown),
            level_dfs: vec![0.0; grouped.count],
            df: 0.0,
            excess: 0.0,
        }
    }

    /// The precision to start from, under these working weights.
    pub(super) fn first_precision(&self, grouped: &Grouped, weights: &[f64]) -> Array2<f64> {
        let information = grouped.pooled_information(weights);
        if self.is_estimated {
            return information * (FIRST_PRECISION / grouped.count as f64);
        }
        let least = symmetric_inverse(&(information / LEAST_DF));
        symmetric_inverse(&(least + &self.covariance))
    }

    /// Takes its degrees of freedom from each level's block of the inverse.
    pub(super) fn measure(&mut self, precision: &Array2<f64>, blocks: &[f64]) {
        let (width, entries) = (precision.nrows(), precision.as_slice().expect("contiguous"));
        for (df, block) in self
            .level_dfs
            .iter_mut()
            .zip(blocks.chunks_exact(width * width))
        {
            let kept: f64 = block.iter().zip(entries).map(|(a, b)| a * b).sum();
            *df = (width as f64 - kept).max(0.0);
        }
        self.df = numerics::simd::sum(&self.level_dfs);
    }

    /// Moves the precision Λ towards its fixed point, given the residual `variance` φ, and tells
    /// whether its least variance is still growing.
    ///
    /// At that point Σ(Λu)(Λu)ᵀ/φ over the levels equals its expectation M = Σ(Λ − ΛCΛ). In
    /// coordinates where M is the identity, their ratio Q multiplies the covariance. The product
    /// is made symmetric by averaging, which unlike a square root can still turn a singular one.
    pub(super) fn advance(
        &mut self,
        precision: &mut Array2<f64>,
        effects: &[f64],
        blocks: &[f64],
        variance: f64,
    ) -> Option<bool> {
        let (width, levels) = (precision.nrows(), self.level_dfs.len());
        let effects = ArrayView2::from_shape((levels, width), effects).ok()?;
        let mut summed = Array2::<f64>::zeros((width, width));
        for block in blocks.chunks_exact(width * width) {
            let cells = summed.as_slice_mut()?.iter_mut();
            cells.zip(block).for_each(|(sum, entry)| *sum += entry);
        }
        let expected = &*precision * levels as f64 - precision.dot(&summed).dot(precision);
        let root = Cholesky::new(expected.view()).ok()?.lower().to_owned();
        let whiten = inverse(root.view())?.matrix;
        let pulled = whiten.dot(precision);
        let ratio = pulled.dot(&gram(effects)).dot(&pulled.t()) / variance
            + Array2::<f64>::eye(width) * self.excess;
        let spread = root.t().dot(&symmetric_inverse(precision)).dot(&root);

        let before = symmetric_eigen(spread.view())?.values;
        let product = spread.dot(&ratio);
        let next = symmetric_eigen(((&product + &product.t()) * 0.5).view())?;
        let floor = (LEAST_SHARE * (levels as f64 * before[width - 1]).sqrt()).max(LEAST_DF);
        let least = (before[0] / LONGEST_MOVE).max(floor);
        let limited = |value: f64| value.min(before[width - 1] * LONGEST_MOVE).max(least);
        let compose = |from: Array2<f64>, value: &dyn Fn(f64) -> f64| {
            let (axes, values) = (
                from.dot(&next.vectors),
                next.values.iter().map(|&v| value(v)),
            );
            let whole = (&axes * &ndarray::Array1::from_iter(values)).dot(&axes.t());
            Array2::from_shape_fn(whole.dim(), |(a, b)| whole[[a.min(b), a.max(b)]])
        };
        let shown = |value: f64| {
            if limited(value) > NEGLIGIBLE_DF.max(floor) {
                variance * limited(value)
            } else {
                0.0
            }
        };
        self.covariance = compose(whiten.t().to_owned(), &shown);
        *precision = compose(root, &|value| limited(value).recip());
        Some(limited(next.values[0]) > GROWING * before[0].max(floor))
    }
}

/// A precision that leaves the term no effect, under these working weights.
pub(super) fn absent(grouped: &Grouped, weights: &[f64]) -> Array2<f64> {
    grouped.pooled_information(weights) / LEAST_DF
}

/// One number for a `precision`: the reciprocal of the sum of its variances.
pub(super) fn size(precision: &Array2<f64>) -> f64 {
    symmetric_inverse(precision).diag().sum().recip()
}

/// The inverse of a positive definite matrix, or else the identity.
pub(super) fn symmetric_inverse(matrix: &Array2<f64>) -> Array2<f64> {
    Cholesky::new(matrix.view()).map_or_else(|_| Array2::eye(matrix.nrows()), |of| of.inverse())
}
