//! What the coefficients' covariance gains because a random term's own is only an estimate.
//!
//! In a normal model the two are orthogonal. But a level of counts or events is informative as far as
//! its own intercept is high, so the mean slope is read off those levels and carried to the others by
//! the estimated correlation. The joint observed information allows for that.

use ndarray::{Array1, Array2, ArrayView2};
use numerics::dense::{Cholesky, gram, symmetric_eigen};

use super::RandomUncertainty;
use super::factor::Factor;
use super::random::Grouped;

/// The working model understates the information about a variance after very few rows. Beyond this
/// share of what is expected, it is not believed.
const LEAST_INFORMATION: f64 = 0.02;

/// A random term at a fit, in coordinates in which a level's effects are standard normal and the
/// best known come first.
pub(super) struct Standardised<'a> {
    term: &'a Grouped,
    /// It takes a level's effects to those coordinates.
    whiten: Array2<f64>,
    /// A row for each level.
    effects: Array2<f64>,
    /// For each level, the share of its prior covariance that the rows explain.
    explained: Vec<Array2<f64>>,
}

impl<'a> Standardised<'a> {
    pub(super) fn new(
        term: &'a Grouped,
        coefficients: &[f64],
        known: &RandomUncertainty,
    ) -> Option<Self> {
        let width = term.width();
        let root = Cholesky::new(known.precision.view())
            .ok()?
            .lower()
            .to_owned();
        let open = root.t().dot(&known.summed_blocks()).dot(&root);
        let axes = symmetric_eigen(open.view())?.vectors;
        let whiten = root.dot(&axes).reversed_axes();
        let effects = ArrayView2::from_shape((term.count, width), &coefficients[term.effects()]);
        let explained =
            |block: ArrayView2<f64>| Array2::eye(width) - whiten.dot(&block).dot(&whiten.t());
        Some(Self {
            term,
            effects: effects.ok()?.dot(&whiten.t()),
            explained: known.each_block().map(explained).collect(),
            whiten,
        })
    }

    /// How all `size` coefficients move as the covariance is off by one standard error, in a row for
    /// each independent way in which it can be. Its parameters are the entries of its triangular
    /// root, in which a singular covariance is an ordinary optimum.
    pub(super) fn shifts(&self, factor: &Factor<'_>, size: usize) -> Option<Array2<f64>> {
        let width = self.term.width();
        let unit = |place| Array2::from_shape_fn((width, width), |at| f64::from(at == place));
        let of_root = Vec::from_iter((0..width).flat_map(|a| (0..=a).map(move |b| unit((a, b)))));
        let of_covariance = Vec::from_iter(of_root.iter().map(|change| change + &change.t()));

        // A change of the covariance pulls on the effects, and all coefficients then move.
        let count = of_root.len();
        let mut pulls = Array2::zeros((count, size));
        let standard = Vec::from_iter(of_covariance.iter().map(|of| self.effects.dot(of)));
        for (mut all, pull) in pulls.rows_mut().into_iter().zip(&standard) {
            let own = &mut all.as_slice_mut()?[self.term.effects()];
            (own.iter_mut().zip(pull.dot(&self.whiten))).for_each(|(cell, pull)| *cell = pull);
        }
        let mut moves = pulls.clone();
        for mut row in moves.rows_mut() {
            factor.solve(row.as_slice_mut()?);
        }

        let unexplained =
            (self.explained.iter()).fold(gram(self.effects.view()), |sum, of| sum - of);
        let expected = self.expected_information(&of_covariance);
        let observed = Array2::from_shape_fn((count, count), |(j, k)| {
            (&standard[j] * &standard[k]).sum()
                - pulls.row(j).dot(&moves.row(k))
                - expected[[j, k]]
                - (of_root[j].dot(&of_root[k].t()) * &unexplained).sum()
        });

        let expected = Cholesky::new(expected.view()).ok()?;
        let whiten = numerics::dense::inverse(expected.lower())?.matrix;
        let shares = symmetric_eigen(whiten.dot(&observed).dot(&whiten.t()).view())?;
        let error = |share: &f64| share.abs().max(LEAST_INFORMATION).sqrt().recip();
        let axes = &shares.vectors * &Array1::from_iter(shares.values.iter().map(error));
        Some(axes.t().dot(&whiten).dot(&moves))
    }

    /// ½·Σ tr(M·Sⱼ·M·Sₖ) over the levels, for what each has explained, M, and the `changes` S.
    fn expected_information(&self, changes: &[Array2<f64>]) -> Array2<f64> {
        let width = self.term.width();
        let entries = Vec::from_iter(self.explained.iter().flatten().copied());
        let by_level = ArrayView2::from_shape((self.term.count, width * width), &entries);
        let products = gram(by_level.expect("a block for each level"));
        Array2::from_shape_fn((changes.len(), changes.len()), |(j, k)| {
            let term = |((first, second), product): ((usize, usize), &f64)| {
                let (a, b, c, d) = (first / width, first % width, second / width, second % width);
                0.5 * product * changes[j][[b, c]] * changes[k][[d, a]]
            };
            products.indexed_iter().map(term).sum()
        })
    }
}
