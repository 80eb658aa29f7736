//! Rao's score statistics for adding terms to one fit.

use gamlss::Parameter;
use ndarray::Array2;
use numerics::dense::product;
use numerics::simd::{dot, weighted_dot};

use super::components::COMPONENTS;
use super::fitted::Fitted;
use super::products::ALIASED;
use super::solution::Moves;

/// A curve is tried with each of these numbers of its smoothest components.
const ORDERS: [usize; 4] = [0, COMPONENTS / 4, COMPONENTS / 2, COMPONENTS];

/// How some candidates' columns would relate to a model.
pub(super) struct Scores<'a> {
    model: &'a Fitted<'a>,
    /// The candidates that the model lacks, ascending, each with the first of its rows below.
    terms: Vec<(usize, usize)>,
    /// For each of their columns, the information that it shares with each coefficient.
    shared: Array2<f64>,
    /// That times the model's covariance: the column's regression on the model.
    solved: Array2<f64>,
    gradient: Vec<f64>,
}

/// One candidate's columns, after those of the marginals that the model lacks, and each made
/// independent of the model and of those before it.
pub(super) struct Block<'a> {
    scores: &'a Scores<'a>,
    parameter: Parameter,
    columns: Vec<Part>,
    /// The lower triangle of Cholesky's factor of their information, row by row.
    factor: Vec<f64>,
    /// How many columns come before the candidate's own, and before its curve's.
    marginals: usize,
    straight: usize,
}

struct Part {
    column: usize,
    /// Its row in the tables of [`Scores`].
    row: usize,
    /// The standardised score.
    z: f64,
    is_aliased: bool,
}

impl<'a> Scores<'a> {
    /// `candidates` are ascending, and include their marginals.
    pub(super) fn new(model: &'a Fitted<'a>, candidates: &[usize]) -> Self {
        let replicate = model.replicate();
        let (mut terms, mut columns) = (Vec::new(), Vec::new());
        for &term in candidates.iter().filter(|&&term| !model.holds(term)) {
            let own = &replicate.data().terms()[term];
            terms.push((term, columns.len()));
            columns.extend(own.leading_columns(COMPONENTS).map(|j| (own.parameter, j)));
        }
        let shared = model
            .information()
            .shared(replicate, &columns, model.columns());
        Self {
            model,
            terms,
            solved: product(shared.view(), model.covariance().view()),
            shared,
            gradient: model.gradient(),
        }
    }

    /// The block of one of its candidates.
    pub(super) fn block(&self, term: usize) -> Block<'_> {
        let terms = self.model.replicate().data().terms();
        let mut block = Block {
            scores: self,
            parameter: terms[term].parameter,
            columns: Vec::new(),
            factor: Vec::new(),
            marginals: 0,
            straight: 0,
        };
        for part in self.model.lacking(term).chain([term]) {
            block.marginals = block.columns.len();
            let first = self.terms[self.terms.partition_point(|of| of.0 < part)].1;
            for (row, column) in (first..).zip(terms[part].leading_columns(COMPONENTS)) {
                block.push(column, row);
            }
        }
        block.straight = block.marginals + terms[term].columns.len();
        block
    }
}

fn row_of(table: &Array2<f64>, row: usize) -> &[f64] {
    table.row(row).to_slice().expect("row-major")
}

impl Block<'_> {
    fn push(&mut self, column: usize, row: usize) {
        let Scores {
            model,
            shared,
            solved,
            gradient,
            ..
        } = self.scores;
        let (replicate, evaluation) = (model.replicate(), model.evaluation());
        let (x, solved) = (replicate.column(column), row_of(solved, row));
        let weights = evaluation.weight(self.parameter);
        let mut score = dot(evaluation.score(self.parameter), x) - dot(solved, gradient);
        let whole = weighted_dot(weights, x, x);
        let mut left = whole - dot(solved, row_of(shared, row));
        let first = self.factor.len();
        for (j, other) in self.columns.iter().enumerate() {
            let (theirs, own) = (self.row_of_factor(j), &self.factor[first..]);
            let product = weighted_dot(weights, x, replicate.column(other.column))
                - dot(solved, row_of(shared, other.row))
                - dot(&theirs[..j], own);
            let entry = if other.is_aliased {
                0.0
            } else {
                product / theirs[j]
            };
            (score, left) = (score - entry * other.z, left - entry * entry);
            self.factor.push(entry);
        }
        let floor = (ALIASED * whole).max(f64::MIN_POSITIVE);
        let is_aliased = left <= floor;
        let length = left.max(floor).sqrt();
        self.factor.push(length);
        let z = if is_aliased { 0.0 } else { score / length };
        self.columns.push(Part {
            column,
            row,
            z,
            is_aliased,
        });
    }

    fn row_of_factor(&self, j: usize) -> &[f64] {
        &self.factor[j * (j + 1) / 2..][..=j]
    }

    pub(super) fn is_for_mu(&self) -> bool {
        self.parameter == Parameter::Mu
    }

    pub(super) fn gain_of_marginals(&self) -> f64 {
        self.columns[..self.marginals]
            .iter()
            .map(|part| part.z * part.z)
            .sum()
    }

    /// The number of columns, marginals included, at each smoothness that is tried.
    fn ends(&self) -> impl Iterator<Item = usize> + Clone {
        let curve = self.columns.len() - self.straight;
        let tried = (0..ORDERS.len()).take_while(move |&i| i == 0 || ORDERS[i - 1] < curve);
        let ends = tried.map(move |i| self.straight + ORDERS[i].min(curve));
        ends.filter(|&end| end > self.marginals)
    }

    /// The candidate's own statistic and degrees of freedom at each smoothness. A term without a
    /// curve has one.
    pub(super) fn orders(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.ends().map(|end| {
            let free = self.columns[self.marginals..end]
                .iter()
                .filter(|part| !part.is_aliased);
            free.fold((0.0, 0.0), |(gain, df), part| {
                (gain + part.z * part.z, df + 1.0)
            })
        })
    }

    /// The Newton step that the candidate would take at one of its [orders](Self::orders), while
    /// all else adjusts.
    pub(super) fn effect(&self, order: usize) -> Moves {
        let columns = &self.columns[..self.ends().nth(order).expect("an order")];
        let mut paces: Vec<f64> = columns.iter().map(|part| part.z).collect();
        paces[..self.marginals].fill(0.0);
        let mut others = vec![0.0; self.scores.gradient.len()];
        for (j, part) in columns.iter().enumerate().rev() {
            let factor = self.row_of_factor(j);
            let pace = if part.is_aliased {
                0.0
            } else {
                paces[j] / factor[j]
            };
            numerics::simd::axpy(-pace, &factor[..j], &mut paces[..j]);
            numerics::simd::axpy(-pace, row_of(&self.scores.solved, part.row), &mut others);
            paces[j] = pace;
        }
        let own = columns.iter().map(|part| (self.parameter, part.column));
        let model = self.scores.model;
        model.moves(
            model
                .columns()
                .iter()
                .copied()
                .zip(others)
                .chain(own.zip(paces)),
        )
    }

    /// What the candidate would do, at one of its orders, in place of an effect of the model that
    /// has this `z` and these standardised weights on the coefficients: the share of the effect's
    /// direction that it can follow, and how much more it would gain. `buffer` is scratch.
    pub(super) fn in_place_of(
        &self,
        order: usize,
        (z, contrast): (f64, &[(usize, f64)]),
        buffer: &mut Vec<f64>,
    ) -> (f64, f64) {
        let (mut length, mut shared, mut gain) = (0.0, 0.0, 0.0);
        buffer.clear();
        for (j, part) in self.columns[..self.ends().nth(order).expect("an order")]
            .iter()
            .enumerate()
        {
            let (solved, factor) = (row_of(&self.scores.solved, part.row), self.row_of_factor(j));
            let product: f64 = contrast
                .iter()
                .map(|&(at, weight)| weight * solved[at])
                .sum();
            let known: f64 = factor.iter().zip(&*buffer).map(|(a, b)| a * b).sum();
            let b = (product - known) / factor[j];
            (length, shared, gain) = (length + b * b, shared + b * part.z, gain + part.z * part.z);
            buffer.push(b);
        }
        (
            length / (1.0 + length),
            gain - (z - shared).powi(2) / (1.0 + length),
        )
    }
}
