//! Rao's score statistics for adding terms to one fit.

use gamlss::Parameter;
use ndarray::{Array2, aview1};
use numerics::dense::{self, Cholesky, product};
use numerics::simd::{dot, weighted_dot};

use super::components::COMPONENTS;
use super::fitted::{Fitted, JointEstimate};
use super::products::{ALIASED, gram};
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

/// An effect of the model that a candidate might replace.
pub(super) struct Effect {
    /// The weights on the coefficients that give its z.
    pub direction: Vec<(usize, f64)>,
    pub joint: JointEstimate,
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
            (own.leading_columns(COMPONENTS)).for_each(|j| columns.push((own.parameter, j)));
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
        let mut block = self.no_block();
        block.load(term, self.first_row(term));
        block
    }

    /// Visits the block of each candidate that the model lacks.
    pub(super) fn each_block(&self, mut visit: impl FnMut(usize, &Block<'_>)) {
        let mut block = self.no_block();
        for &(term, first) in &self.terms {
            block.load(term, first);
            visit(term, &block);
        }
    }

    fn no_block(&self) -> Block<'_> {
        Block {
            scores: self,
            parameter: Parameter::Mu,
            columns: Vec::new(),
            factor: Vec::new(),
            marginals: 0,
            straight: 0,
        }
    }

    fn first_row(&self, term: usize) -> usize {
        self.terms[self.terms.partition_point(|of| of.0 < term)].1
    }
}

fn row_of(table: &Array2<f64>, row: usize) -> &[f64] {
    table.row(row).to_slice().expect("row-major")
}

impl Block<'_> {
    /// Becomes the block of `term`, whose rows in the tables begin at `first`.
    fn load(&mut self, term: usize, first: usize) {
        let scores = self.scores;
        let terms = scores.model.replicate().data().terms();
        self.parameter = terms[term].parameter;
        self.columns.clear();
        self.factor.clear();
        let marginals = scores.model.lacking(term);
        for (part, first) in (marginals.map(|of| (of, scores.first_row(of)))).chain([(term, first)])
        {
            self.marginals = self.columns.len();
            for (row, column) in (first..).zip(terms[part].leading_columns(COMPONENTS)) {
                self.columns.push(Part {
                    column,
                    row,
                    z: 0.0,
                    is_aliased: false,
                });
            }
        }
        let weights = scores.model.evaluation().weight(self.parameter);
        let values = |part: &Part| scores.model.replicate().column(part.column);
        if let [only] = &self.columns[..] {
            self.settle(0, &[weighted_dot(weights, values(only), values(only))]);
        } else {
            let products = gram(
                Some(weights),
                &Vec::from_iter(self.columns.iter().map(values)),
            );
            (0..self.columns.len()).for_each(|j| self.settle(j, row_of(&products, j)));
        }
        self.straight = self.marginals + terms[term].columns.len();
    }

    /// Makes the column at `place` independent of those before it, given its `products` with them.
    fn settle(&mut self, place: usize, products: &[f64]) {
        let Scores {
            model,
            shared,
            solved,
            gradient,
            ..
        } = self.scores;
        let Part { column, row, .. } = self.columns[place];
        let (x, solved) = (model.replicate().column(column), row_of(solved, row));
        let mut score = dot(model.evaluation().score(self.parameter), x) - dot(solved, gradient);
        let mut left = products[place] - dot(solved, row_of(shared, row));
        let first = self.factor.len();
        for (j, other) in self.columns[..place].iter().enumerate() {
            let (theirs, own) = (self.row_of_factor(j), &self.factor[first..]);
            let product =
                products[j] - dot(solved, row_of(shared, other.row)) - dot(&theirs[..j], own);
            let entry = if other.is_aliased {
                0.0
            } else {
                product / theirs[j]
            };
            (score, left) = (score - entry * other.z, left - entry * entry);
            self.factor.push(entry);
        }
        let floor = (ALIASED * products[place]).max(f64::MIN_POSITIVE);
        let (part, length) = (&mut self.columns[place], left.max(floor).sqrt());
        part.is_aliased = left <= floor;
        part.z = if part.is_aliased { 0.0 } else { score / length };
        self.factor.push(length);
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

    /// Visits each of some effects of the model whose direction the candidate, at one of its orders,
    /// could follow by more than `share` in that effect's place, with how much more it would gain there.
    pub(super) fn each_swap<'e>(
        &self,
        (order, share): (usize, f64),
        effects: impl Iterator<Item = Option<&'e Effect>>,
        mut visit: impl FnMut(usize, f64),
    ) {
        let columns = &self.columns[..self.ends().nth(order).expect("an order")];
        let solved = |part: &Part| row_of(&self.scores.solved, part.row);
        let (first, mut buffer) = (solved(&columns[0]), Vec::new());
        let least = share / (1.0 - share);
        for (place, effect) in effects.enumerate() {
            let Some(Effect { direction, joint }) = effect else {
                continue;
            };
            // Nearly all pairs are of two lines that have little to do with each other.
            if let ([_], &[(at, weight)]) = (columns, &direction[..])
                && (weight * first[at]).powi(2) <= least * self.factor[0] * self.factor[0]
            {
                continue;
            }
            // The others are mostly too far apart even if the effect's other directions stay and help.
            let along = |part| {
                direction
                    .iter()
                    .map(|&(at, by)| by * solved(part)[at])
                    .sum::<f64>()
            };
            buffer.clear();
            buffer.extend(columns.iter().map(along));
            self.solve_lower(&mut buffer);
            if dot(&buffer, &buffer) > least
                && let Some((overlap, more)) = self.in_place_of(columns, joint)
                && overlap > share
            {
                visit(place, more);
            }
        }
    }

    /// Without the coefficients of `joint`, whose scores are ζ, the standardised scores z of `columns`
    /// become z + Cζ, with a covariance of I + CCᵀ. Returns the share of ζ's squares that they then
    /// recover by Cζ alone, and how much more they gain in all.
    fn in_place_of(&self, columns: &[Part], joint: &JointEstimate) -> Option<(f64, f64)> {
        let mut c = Array2::zeros((columns.len(), joint.places.len()));
        for (mut row, part) in c.rows_mut().into_iter().zip(columns) {
            let solved = row_of(&self.scores.solved, part.row);
            let mut own = Vec::from_iter(joint.places.iter().map(|&at| solved[at]));
            joint.factor.solve_lower(&mut own);
            row.assign(&aview1(&own));
        }
        for mut column in c.columns_mut() {
            let mut own = column.to_vec();
            self.solve_lower(&mut own);
            column.assign(&aview1(&own));
        }
        let factor =
            Cholesky::new((dense::gram(c.t()) + Array2::<f64>::eye(columns.len())).view()).ok()?;
        let squares = |mut scores: Vec<f64>| {
            factor.solve_lower(&mut scores);
            dot(&scores, &scores)
        };
        let moved = Vec::from_iter((0..columns.len()).map(|j| dot(row_of(&c, j), &joint.scores)));
        let scores = moved
            .iter()
            .zip(columns)
            .map(|(moved, part)| moved + part.z);
        let (gain, wald) = (squares(scores.collect()), dot(&joint.scores, &joint.scores));
        Some((squares(moved) / wald, gain - wald))
    }

    /// Solves by the leading part of its factor.
    fn solve_lower(&self, values: &mut [f64]) {
        for j in 0..values.len() {
            let factor = self.row_of_factor(j);
            let known: f64 = factor[..j].iter().zip(&*values).map(|(a, b)| a * b).sum();
            values[j] = (values[j] - known) / factor[j];
        }
    }
}
