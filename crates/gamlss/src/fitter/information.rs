//! The observed information at a fit, and its inverse.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};
use numerics::dense::{Cholesky, gram};

use super::Fitter;
use super::design::{Block, Role, independent};
use super::factor::Factor;
use super::layout::Bordered;
use super::products::diagonal_block;
use super::unknown_covariance::Standardised;
use crate::family::Likelihood;
use crate::family::Parameter::Mu;

/// A coefficient on a log or logit scale is on its way to infinity when the rows that it rests on
/// have less information than this each, and leave it open by more than [`WIDE_OPEN`].
const SPENT: f64 = 1e-5;
const WIDE_OPEN: f64 = 10.0;
/// A row sits on its cusp when its curvature is this many times what is expected.
const ON_CUSP: f64 = 100.0;

/// What the data tell of one random term's effects.
#[derive(Debug, Clone)]
pub(crate) struct RandomUncertainty {
    /// Each level's covariance, end to end.
    pub blocks: Vec<f64>,
    /// For each column of all parameters, its coefficient's covariance with each effect.
    pub cross: Array2<f64>,
    /// The penalty that each level's effects have.
    pub precision: Array2<f64>,
}

impl RandomUncertainty {
    /// Each level's covariance.
    pub(super) fn each_block(&self) -> impl Iterator<Item = ArrayView2<'_, f64>> {
        let each = self.blocks.chunks_exact(self.precision.len());
        each.flat_map(|block| ArrayView2::from_shape(self.precision.dim(), block))
    }

    /// The sum of those.
    pub(super) fn summed_blocks(&self) -> Array2<f64> {
        let zeros = Array2::zeros(self.precision.dim());
        self.each_block().fold(zeros, |sum, block| sum + block)
    }

    /// For each column of all parameters: the part of its coefficient's variance that the term
    /// causes, and how many levels bear witness to that part.
    pub(crate) fn parts(&self) -> Vec<(f64, f64)> {
        let (precision, width) = (&self.precision, self.precision.nrows());
        let count = self.blocks.len() / precision.len();
        let witnessed =
            precision * count as f64 - precision.dot(&self.summed_blocks()).dot(precision);
        let part = |cross: ndarray::ArrayView1<'_, f64>| {
            let products = gram(cross.to_shape((count, width)).expect("whole levels").view());
            let variance = (&products * precision).sum();
            (variance, (products * &witnessed).sum() / variance)
        };
        self.cross.rows().into_iter().map(part).collect()
    }

    /// Multiplies all variances by `factor`.
    pub(crate) fn scale(&mut self, factor: f64) {
        self.blocks.iter_mut().for_each(|entry| *entry *= factor);
        self.cross *= factor;
    }

    /// Adds independent errors that shift the `columns`' coefficients and its own `effects`.
    pub(crate) fn widen(&mut self, columns: ArrayView2<'_, f64>, effects: ArrayView2<'_, f64>) {
        self.cross += &columns.t().dot(&effects);
        let levels = effects.axis_chunks_iter(Axis(1), self.precision.nrows());
        let more = levels.flat_map(|level| level.t().dot(&level));
        (self.blocks.iter_mut().zip(more)).for_each(|(entry, more)| *entry += more);
    }
}

impl Fitter {
    /// The joint observed information at the last fit, penalties included, over the columns of all
    /// parameters in order, with any random effects integrated out. An aliased column's row is 0.
    /// A row whose density has a sharp cusp adds its expected information about μ instead.
    pub fn information(&self) -> Array2<f64> {
        let mut information = self.centred_information();
        for (intercept, j, shift) in self.centrings() {
            add_multiple(&mut information, intercept, shift, j);
        }
        information
    }

    /// The covariance of the last fit's coefficients, in the order of [`Self::information`], whose
    /// inverse it is.
    ///
    /// An aliased column's row is 0. A coefficient about which the information is nil, as when its
    /// parameter is at its limit, has infinite variance, and the rest are given as if it were known.
    pub fn covariance(&self) -> Array2<f64> {
        let (free, search) = (self.centred_information(), &self.search);
        if search.penalty.bounds.is_empty() {
            return self.uncentred_inverse(&free);
        }
        // Only under its constraints is a fit with a monotone smooth an optimum of all parameters.
        // But a step that is held at 0 is not known to be 0, so each parameter gets back what the
        // constraints took from its own variance.
        let mut held = free.clone();
        search.penalty.add_bounds(&(0..free.nrows()), &mut held);
        let block = |j: usize| {
            search
                .design
                .blocks
                .partition_point(|of| of.columns.end <= j)
        };
        let [wide, narrow] = [&free, &held].map(|whole| {
            let own = |(i, j)| {
                if block(i) == block(j) {
                    whole[[i, j]]
                } else {
                    0.0
                }
            };
            self.uncentred_inverse(&Array2::from_shape_fn(whole.dim(), own))
        });
        let regained = (wide - narrow).mapv_into(|x| if x.is_finite() { x } else { 0.0 });
        self.uncentred_inverse(&held) + regained
    }

    fn informed(&self, information: &Array2<f64>) -> Vec<usize> {
        let held: Vec<usize> = self.search.held_columns().collect();
        independent(
            information.view(),
            self.estimated().filter(|j| !held.contains(j)),
        )
    }

    fn estimated(&self) -> impl Iterator<Item = usize> {
        let roles = &self.search.design.roles;
        (0..roles.len()).filter(|&j| roles[j] != Role::Aliased)
    }

    fn uncentred_inverse(&self, information: &Array2<f64>) -> Array2<f64> {
        let mut informed = self.informed(information);
        let regular = information
            .select(Axis(0), &informed)
            .select(Axis(1), &informed);

        let mut covariance = Array2::zeros(information.dim());
        match Cholesky::new(regular.view()) {
            Ok(factor) => {
                for ((i, j), &value) in factor.inverse().indexed_iter() {
                    covariance[[informed[i], informed[j]]] = value;
                }
            }
            Err(_) => informed.clear(),
        }
        for (intercept, j, shift) in self.centrings() {
            add_multiple(&mut covariance, j, -shift, intercept);
        }
        for j in self
            .estimated()
            .filter(|j| informed.binary_search(j).is_err())
        {
            covariance[[j, j]] = f64::INFINITY;
        }
        covariance
    }

    /// The columns whose coefficients have no finite estimate, as under separation, given the
    /// `covariance`. Collinear columns also have large variances, but so they would at any weights.
    pub(crate) fn unbounded(
        &self,
        likelihood: &Likelihood,
        covariance: &Array2<f64>,
    ) -> Vec<usize> {
        let design = &self.search.design;
        let blocks = design.blocks.iter().zip(likelihood.links());
        let scaled = blocks.filter(|(_, link)| link.is_dimensionless());
        let is_open = |block: &Block, j: usize| {
            design.roles[j] == Role::Free
                && covariance[[j, j]].sqrt() * design.reach(block, j) > WIDE_OPEN
        };
        let mut open: Vec<usize> = scaled
            .flat_map(|(of, _)| of.columns.clone().filter(|&j| is_open(of, j)))
            .collect();
        if !open.is_empty() {
            let mut gram = design.gram.clone();
            let penalised = (0..design.width()).filter(|&j| design.roles[j] == Role::Penalised);
            penalised.for_each(|j| gram[[j, j]] *= 1e6);
            let at_unit_weights = self.uncentred_inverse(&gram);
            open.retain(|&j| SPENT * covariance[[j, j]] > at_unit_weights[[j, j]]);
        }
        open
    }

    /// The uncertainty of each random term, in order, if their covariances were known.
    pub(crate) fn random_uncertainty(&self) -> Vec<RandomUncertainty> {
        let design = &self.search.design;
        if design.random.is_empty() {
            return Vec::new();
        }
        let mut cross = Array2::zeros((design.width(), design.size()));
        let mut blocks = Vec::from_iter(
            design
                .random
                .iter()
                .map(|term| vec![f64::INFINITY; term.effects().len() * term.width()]),
        );
        let penalty = &self.search.penalty;
        if let Some(factor) = self.joint_factor() {
            for (j, mut row) in cross.rows_mut().into_iter().enumerate() {
                row[j] = 1.0;
                factor.solve(row.as_slice_mut().expect("row-major"));
            }
            blocks = factor.inverse(penalty).1;
        }
        self.uncentre(cross.view_mut());
        let terms = design.random.iter().zip(blocks).zip(&penalty.precisions);
        let uncertainty = terms.map(|((term, blocks), precision)| RandomUncertainty {
            blocks,
            cross: cross.slice_axis(Axis(1), term.effects().into()).to_owned(),
            precision: precision.clone(),
        });
        uncertainty.collect()
    }

    /// For each way in which a random term's [covariance may be off](super::unknown_covariance), what
    /// that does to the coefficients of all columns, and then to the effects of all terms.
    pub(crate) fn shifts(&self, random: &[RandomUncertainty]) -> Array2<f64> {
        let (search, design) = (&self.search, &self.search.design);
        let mut all = Array2::zeros((0, design.size()));
        let skewed = self.smoother.parts.iter().find(|part| part.is_skewed);
        let Some((part, factor)) = skewed.and_then(|part| Some((part, self.joint_factor()?)))
        else {
            return all;
        };
        for term in part.terms.variances.iter().map(|of| of.term) {
            let own = Standardised::new(&design.random[term], &search.coefficients, &random[term]);
            if let Some(shifts) = own.and_then(|own| own.shifts(&factor, design.size())) {
                all.append(Axis(0), shifts.view()).expect("as many columns");
            }
        }
        self.uncentre(all.view_mut().reversed_axes());
        all
    }

    /// Of the information about all coefficients and effects. Those without any are held.
    fn joint_factor(&self) -> Option<Factor<'_>> {
        let (design, mut penalty) = (&self.search.design, self.search.penalty.clone());
        let informed = self.informed(&self.centred_information());
        let unknown = (0..design.width()).filter(|j| informed.binary_search(j).is_err());
        unknown.for_each(|j| penalty.ridge[j] = 1e100);
        design.layout.factor(self.observed(), &penalty, 0.0)
    }

    /// Takes a row for each centred column's coefficient to one for each column's.
    fn uncentre(&self, mut rows: ArrayViewMut2<'_, f64>) {
        for (intercept, j, shift) in self.centrings() {
            let lane = rows.row(j).to_owned();
            rows.row_mut(intercept).scaled_add(-shift, &lane);
        }
    }

    /// For each random term, the restricted likelihood ratio statistic against its absence.
    pub(crate) fn likelihood_ratios(&self, likelihood: &Likelihood) -> Vec<f64> {
        let parts = self
            .smoother
            .parts
            .iter()
            .filter(|part| !part.terms.variances.is_empty());
        parts
            .flat_map(|part| part.likelihood_ratios(&self.search, likelihood))
            .collect()
    }

    /// The curvature, without penalties.
    fn observed(&self) -> Bordered {
        let rows = &self.search.evaluation;
        // An optimum sits on some rows' cusps, where the observed curvature is arbitrarily large.
        let Some(cusps) = rows.cusp_weight() else {
            return self.search.curvature.clone();
        };
        let expected = rows.weight(Mu);
        self.search.curvature_with(|k, l| {
            let own = |(row, &observed): (usize, &f64)| match (k, l) {
                (Mu, Mu) if cusps[row] > 0.0 => expected[row],
                (Mu, _) if cusps[row] > ON_CUSP * expected[row] => 0.0,
                _ => observed,
            };
            rows.curvature(k, l).iter().enumerate().map(own).collect()
        })
    }

    fn centred_information(&self) -> Array2<f64> {
        let (design, penalty) = (&self.search.design, &self.search.penalty);
        let reduced = design.layout.reduce(self.observed(), penalty);
        let information = reduced.and_then(|reduced| without_rest(reduced.core, design.width()));
        let mut information =
            information.unwrap_or_else(|| Array2::zeros((design.width(), design.width())));
        for (j, &role) in design.roles.iter().enumerate() {
            if role == Role::Penalised {
                information[[j, j]] += penalty.ridge[j];
            }
        }
        information
    }

    fn centrings(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let design = &self.search.design;
        design
            .blocks
            .iter()
            .flat_map(|block| design.centrings(block))
    }
}

/// The information about the first `kept` coefficients when the rest are unknown too.
fn without_rest(matrix: Array2<f64>, kept: usize) -> Option<Array2<f64>> {
    if matrix.nrows() == kept {
        return Some(matrix);
    }
    let rest = Cholesky::new(diagonal_block(&matrix, &(kept..matrix.nrows()))).ok()?;
    let border = matrix
        .view()
        .split_at(Axis(0), kept)
        .0
        .split_at(Axis(1), kept)
        .1;
    let mut border = border.as_standard_layout().into_owned();
    for mut row in border.rows_mut() {
        rest.solve_lower(row.as_slice_mut()?);
    }
    Some(&diagonal_block(&matrix, &(0..kept)) - &gram(border.t()))
}

/// Adds `factor` times the row and the column `source` of a symmetric matrix to those of `target`.
fn add_multiple(matrix: &mut Array2<f64>, source: usize, factor: f64, target: usize) {
    for axis in [Axis(0), Axis(1)] {
        let lane = matrix.index_axis(axis, source).to_owned();
        matrix
            .index_axis_mut(axis, target)
            .scaled_add(factor, &lane);
    }
}
