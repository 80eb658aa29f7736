//! The columns of all parameters, centred and checked for aliasing.

use std::ops::Range;

use ndarray::{Array2, ArrayView2};
use numerics::dense::Cholesky;
use numerics::simd::{axpy, dot, sum};
use numerics::{Columns, Threads};

use super::Compact;
use super::layout::Layout;
use super::monotone::Bound;
use super::products::diagonal_block;
use super::random::Grouped;
use crate::basis::{Column, Piecewise};
use crate::family::{Likelihood, Parameter};

/// A column is aliased if those before it leave less than this share of its sum of squares.
const ALIASED: f64 = 1e-11;
/// A column is constant if its variance is less than this share of its squared mean.
const CONSTANT: f64 = 1e-24;

/// What becomes of a column's coefficient.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Free,
    Penalised,
    /// The column is replaced by zeros, and its coefficient stays 0.
    Aliased,
}

/// One parameter's part of the design.
#[derive(Debug, Clone)]
pub(super) struct Block {
    pub parameter: Parameter,
    pub columns: Range<usize>,
    /// The value of the first column, if that is an intercept.
    pub intercept: Option<f64>,
    /// Those of the columns that are in the design's `x`.
    pub stored: Vec<usize>,
    /// The terms that are not, each with its first column.
    pub wide: Vec<(usize, Piecewise)>,
    pub offset: Option<Vec<f64>>,
    /// The prior weights of the rows that tell of this parameter, if some do not.
    informing: Option<Vec<f64>>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Design {
    pub threads: Threads,
    /// Each distinct column once, however many parameters have it, and then one for zeros.
    pub x: Columns,
    /// Each coefficient's column in `x`, if it is stored.
    pub slots: Vec<usize>,
    pub blocks: Vec<Block>,
    pub roles: Vec<Role>,
    /// Their effects follow the coefficients of all dense columns.
    pub random: Vec<Grouped>,
    pub bounds: Vec<Bound>,
    /// For all parameters together.
    pub layout: Layout,
    /// What was taken off each column.
    pub centres: Vec<f64>,
    /// The prior weights.
    pub weights: Vec<f64>,
    /// XᵀWX under the prior weights, within each block.
    pub gram: Array2<f64>,
}

impl Design {
    pub(super) fn prepare(&mut self, predictors: &[Compact<'_>], likelihood: &Likelihood) {
        let rows = likelihood.rows();
        let width = predictors
            .iter()
            .map(|predictor| predictor.columns.len())
            .sum();
        self.gram = Array2::zeros((width, width));
        self.roles = vec![Role::Free; width];
        self.weights.clear();
        self.weights
            .extend(likelihood.response().weights.unwrap_or_default());
        self.weights.resize(rows, 1.0);
        self.blocks.clear();
        self.random.clear();
        self.bounds.clear();
        for (predictor, parameter) in predictors.iter().zip(Parameter::ALL) {
            self.add_block(predictor, parameter, likelihood.informing(parameter));
        }
        self.layout = Layout::new(&self.random, &self.blocks);
        self.copy_centred(predictors);
        for k in 0..self.blocks.len() {
            self.mark_aliased(k);
        }
    }

    fn add_block(
        &mut self,
        predictor: &Compact<'_>,
        parameter: Parameter,
        informing: Option<Vec<f64>>,
    ) {
        let first = self.blocks.last().map_or(0, |block| block.columns.end);
        let columns = first..first + predictor.columns.len();
        for smooth in &predictor.smooths {
            self.roles[columns.clone()][smooth.columns.clone()].fill(Role::Penalised);
        }
        for term in &predictor.random {
            self.random.push(Grouped::new(term, parameter, self.size()));
        }
        for monotone in &predictor.monotone {
            let curve = predictor.smooths[monotone.smooth].columns.clone();
            self.bounds.push(Bound::new(monotone, first, curve));
        }
        let is_intercept = |x: &[f64]| {
            let constant = x.iter().fold(true, |same, &value| same & (value == x[0]));
            constant && x[0] != 0.0 && self.roles[first] == Role::Free
        };
        let intercept = match predictor.columns.first() {
            Some(Column::Dense(x)) if is_intercept(x) => Some(x[0]),
            _ => None,
        };
        self.blocks.push(Block {
            parameter,
            columns,
            intercept,
            stored: Vec::new(),
            wide: Vec::new(),
            offset: predictor.offset.map(<[f64]>::to_vec),
            informing,
        });
    }

    /// The prior weights, with 0 for a row that tells nothing of this `block`'s parameter.
    pub(super) fn weights_of<'a>(&'a self, block: &'a Block) -> &'a [f64] {
        block.informing.as_deref().unwrap_or(&self.weights)
    }

    fn mark_aliased(&mut self, block: usize) {
        let mut gram = std::mem::take(&mut self.gram);
        let own = &self.blocks[block];
        let (columns, weights) = (own.columns.clone(), self.weights_of(own));
        self.products(weights, [own, own], 0, &mut gram);
        let mass = sum(weights);
        self.gram = gram;
        let free = |j: &usize| self.roles[*j] == Role::Free;
        let varies = |j: &usize| self.gram[[*j, *j]] >= CONSTANT * mass * self.centres[*j].powi(2);
        let kept = independent(
            self.gram.view(),
            columns.clone().filter(free).filter(varies),
        );
        for j in columns {
            if self.roles[j] == Role::Free && kept.binary_search(&j).is_err() {
                self.roles[j] = Role::Aliased;
                self.clear(block, j);
                self.gram.row_mut(j).fill(0.0);
                self.gram.column_mut(j).fill(0.0);
            }
        }
    }

    /// The number of columns, which random effects are not among.
    pub(super) fn width(&self) -> usize {
        self.roles.len()
    }

    /// The number of coefficients, random effects included.
    pub(super) fn size(&self) -> usize {
        self.random
            .last()
            .map_or(self.width(), |term| term.effects().end)
    }

    pub(super) fn random_of<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = &'a Grouped> {
        self.random
            .iter()
            .filter(|term| term.parameter == block.parameter)
    }

    /// The coefficients whose predictor is nearest, by least squares, to `target`, which has a
    /// value for each row or one for all.
    pub(super) fn nearest(&self, block: &Block, target: &[f64]) -> Vec<f64> {
        let columns = block.columns.clone();
        let mut coefficients = vec![0.0; columns.len()];
        if let (&[level], Some(value), None) = (target, block.intercept, &block.offset) {
            coefficients[0] = level / value;
            return coefficients;
        }
        let mut weighted = target.to_vec();
        weighted.resize(self.x.rows(), target[0]);
        block
            .offset
            .iter()
            .for_each(|offset| axpy(-1.0, offset, &mut weighted));
        weighted
            .iter_mut()
            .zip(self.weights_of(block))
            .for_each(|(value, weight)| *value *= weight);

        let mut gram = diagonal_block(&self.gram, &columns).to_owned();
        self.sum_by_column(block, &weighted, &mut coefficients);
        for (k, j) in columns.enumerate() {
            // A smooth's columns may well be dependent, and an aliased one is zero.
            match self.roles[j] {
                _ if gram[[k, k]] == 0.0 => gram[[k, k]] = 1.0,
                Role::Penalised => gram[[k, k]] *= 1.0 + 1e-7,
                Role::Free | Role::Aliased => {}
            }
        }
        match Cholesky::new(gram.view()) {
            Ok(factor) => factor.solve(&mut coefficients),
            Err(_) => coefficients.fill(0.0),
        }
        coefficients
    }

    /// The predictor of μ that is nearest to `target`.
    pub(super) fn nearest_location(&self, target: &[f64]) -> Vec<f64> {
        let (block, mut eta) = (&self.blocks[0], Vec::new());
        let mut coefficients = self.nearest(block, target);
        coefficients.resize(self.size(), 0.0);
        self.predict(block, &coefficients, &mut eta);
        eta
    }

    /// For each column j that was centred: its block's intercept i, j, and the multiple of column i
    /// that was taken off.
    pub(super) fn centrings<'a>(
        &'a self,
        block: &'a Block,
    ) -> impl Iterator<Item = (usize, usize, f64)> + 'a {
        let slopes = block
            .columns
            .clone()
            .skip(1)
            .filter(|&j| self.roles[j] != Role::Aliased);
        slopes.filter_map(|j| Some((block.columns.start, j, self.centres[j] / block.intercept?)))
    }

    /// A block's coefficients for the caller's columns, from the whole model's for the centred ones.
    pub(super) fn uncentred(&self, block: &Block, coefficients: &[f64]) -> Vec<f64> {
        let mut own = coefficients[block.columns.clone()].to_vec();
        self.centrings(block)
            .for_each(|(_, j, shift)| own[0] -= shift * coefficients[j]);
        own
    }
}

/// Those `candidates` that leave a symmetric matrix positive definite, taken in order: a Cholesky
/// factorisation that passes over a column when its pivot is lost to rounding.
pub(crate) fn independent(
    matrix: ArrayView2<'_, f64>,
    candidates: impl Iterator<Item = usize>,
) -> Vec<usize> {
    let mut kept: Vec<usize> = Vec::new();
    // The factor's rows, end to end.
    let mut factor: Vec<f64> = Vec::new();
    for j in candidates {
        let (start, mut pivot) = (factor.len(), matrix[[j, j]]);
        for (k, &i) in kept.iter().enumerate() {
            let earlier = &factor[k * (k + 1) / 2..][..=k];
            let entry = (matrix[[j, i]] - dot(&earlier[..k], &factor[start..])) / earlier[k];
            pivot -= entry * entry;
            factor.push(entry);
        }
        if pivot > ALIASED * matrix[[j, j]].abs() {
            factor.push(pivot.sqrt());
            kept.push(j);
        } else {
            factor.truncate(start);
        }
    }
    kept
}
