//! One parameter's working regression: the weighted least squares of a scoring step.
//!
//! Terms can be added to it far beyond the point at which the likelihood itself would separate or
//! collapse, each for the cost of one pass over the columns.

use std::ops::Range;

use gamlss::Parameter;
use numerics::dense::weighted_products;
use numerics::simd::{dot, vectorized, weighted_dot};

use crate::regression::fitted::Fitted;
use crate::regression::products::{ALIASED, add_multiples, gram};
use crate::regression::{Criterion, Replicate};

/// A pass over the columns is bound by memory, so it serves this many likely entrants at once.
const BATCH: usize = 4;

pub(super) struct Working<'a> {
    pub parameter: Parameter,
    pub replicate: &'a Replicate<'a>,
    pub criterion: &'a Criterion,
    pub weights: &'a [f64],
    /// Each row's weight times its working response, of which only the base terms are taken out.
    pub pulls: Vec<f64>,
    /// Those of the base terms, and then those of each unit.
    pub columns: Vec<&'a [f64]>,
    pub base: Range<usize>,
    pub units: Vec<Unit>,
    /// The weighted products of a column with all columns, once they were needed.
    products: Vec<Vec<f64>>,
    /// Each column's score and information, and the response's squares, before any regression.
    pub scores: Vec<f64>,
    whole: Vec<f64>,
    squares: f64,
}

/// A candidate.
pub(super) struct Unit {
    pub term: usize,
    pub columns: Range<usize>,
    /// The units of its marginals.
    pub needs: Vec<usize>,
}

/// The regression on the columns that have entered, and what it leaves of the others.
#[derive(Default)]
pub(super) struct Sweep {
    /// For each column that entered, the products of its unit residual with all columns.
    pub factor: Vec<Vec<f64>>,
    /// Those columns, each with the product of its unit residual and the response.
    pub entered: Vec<(usize, f64)>,
    /// The units, each with its places in `entered`.
    pub members: Vec<(usize, Range<usize>)>,
    pub residual_squares: f64,
    scores: Vec<f64>,
    information: Vec<f64>,
    /// The units of one column and no marginals that are still out, as 1 at their column.
    is_open: Vec<f64>,
    /// The other units that are still out.
    blocks: Vec<Block>,
}

/// A unit's columns after those of its marginals, with what is left of their products. Only the
/// upper triangle is kept up.
struct Block {
    unit: usize,
    columns: Vec<usize>,
    products: Vec<f64>,
}

impl<'a> Working<'a> {
    /// The regression at `model`, whose units are `candidates`: ascending terms of one parameter.
    pub(super) fn new(
        model: &'a Fitted<'a>,
        candidates: &[usize],
        criterion: &'a Criterion,
    ) -> Self {
        let (replicate, data) = (model.replicate(), model.replicate().data());
        let parameter = data.terms()[candidates[0]].parameter;
        let base_terms = data.base().iter().map(|&term| &data.terms()[term]);
        let base_terms = base_terms.filter(|term| term.parameter == parameter);
        let mut columns: Vec<usize> = data.intercept(parameter).into_iter().collect();
        columns.extend(base_terms.flat_map(|term| term.leading_columns(term.usual_components())));
        let base = 0..columns.len();
        let unit = |&number: &usize| {
            let (term, first) = (&data.terms()[number], columns.len());
            (term.leading_columns(term.usual_components())).for_each(|j| columns.push(j));
            let needs = term.marginals.iter();
            Unit {
                term: number,
                columns: first..columns.len(),
                needs: needs
                    .filter_map(|of| candidates.binary_search(of).ok())
                    .collect(),
            }
        };
        let units = candidates.iter().map(unit).collect();

        let weights = model.evaluation().weight(parameter);
        let mut pulls = model.evaluation().score(parameter).to_vec();
        let held = candidates.iter().copied().filter(|&term| model.holds(term));
        let fitted = &model.contribution(held)[parameter.index()];
        (pulls.iter_mut().zip(weights).zip(fitted)).for_each(|((pull, w), eta)| *pull += w * eta);
        let columns: Vec<&[f64]> = columns.iter().map(|&j| replicate.column(j)).collect();
        let weighted = pulls.iter().zip(weights).filter(|row| *row.1 > 0.0);
        let own = |x: &&[f64]| (dot(&pulls, x), weighted_dot(weights, x, x));
        let (scores, whole) = columns.iter().map(own).unzip();
        Self {
            squares: weighted.map(|(pull, w)| pull * pull / w).sum(),
            scores,
            whole,
            parameter,
            replicate,
            criterion,
            weights,
            pulls,
            products: vec![Vec::new(); columns.len()],
            columns,
            base,
            units,
        }
    }

    fn empty_sweep(&self) -> Sweep {
        let (mut is_open, mut blocks) = (vec![0.0; self.columns.len()], Vec::new());
        for (unit, own) in self.units.iter().enumerate() {
            if own.columns.len() == 1 && own.needs.is_empty() {
                is_open[own.columns.start] = 1.0;
                continue;
            }
            let parts = own.needs.iter().map(|&of| &self.units[of]).chain([own]);
            let columns: Vec<usize> = parts.flat_map(|part| part.columns.clone()).collect();
            let values: Vec<&[f64]> = columns.iter().map(|&j| self.columns[j]).collect();
            blocks.push(Block {
                unit,
                columns,
                products: gram(Some(self.weights), &values).into_iter().collect(),
            });
        }
        Sweep {
            residual_squares: self.squares,
            scores: self.scores.clone(),
            information: self.whole.clone(),
            is_open,
            blocks,
            ..Sweep::default()
        }
    }

    /// The regression on the base terms and `units`.
    pub(super) fn sweep(&mut self, units: impl Iterator<Item = usize>) -> Sweep {
        let units: Vec<usize> = units.collect();
        let own = units
            .iter()
            .flat_map(|&unit| self.units[unit].columns.clone());
        self.fetch(self.base.clone().chain(own).collect());
        let mut sweep = self.empty_sweep();
        self.base
            .clone()
            .for_each(|column| self.enter(&mut sweep, column));
        units
            .into_iter()
            .for_each(|unit| self.add(&mut sweep, unit));
        sweep
    }

    /// Adds the best unit, whatever it gains, until they have `aim` columns. A wide one that pays
    /// its price may take them up to `most`.
    pub(super) fn grow(&mut self, sweep: &mut Sweep, aim: usize, most: usize) {
        let mut gains = vec![0.0; self.columns.len()];
        // The whole symmetric table costs no more than half of its rows.
        if self.columns.len() <= 2 * aim.saturating_sub(sweep.df()) {
            self.products.fill(Vec::new());
            self.fetch((0..self.columns.len()).collect());
        }
        while sweep.df() < aim {
            let squares = self.gains_of_lines(sweep, &mut gains);
            let column = gains.iter().position(|&gain| gain == squares).unwrap_or(0);
            let merit = |squares: f64, df: usize| {
                let (left, used) = (sweep.residual_squares - squares, sweep.entered.len() + df);
                self.gain(squares, left, used) - self.criterion.price(df as f64)
            };
            let line = (squares > 0.0).then(|| {
                let unit = self
                    .units
                    .partition_point(|unit| unit.columns.end <= column);
                (unit, merit(squares, 1))
            });
            let blocks = sweep.blocks.iter().filter_map(|block| {
                let (squares, df) = block.explains(&sweep.scores, &self.whole);
                let merit = merit(squares, df);
                let fits = sweep.df() + df <= if merit > 0.0 { most } else { aim };
                (df > 0 && fits).then_some((block.unit, merit))
            });
            let Some((unit, _)) = blocks.chain(line).max_by(|a, b| a.1.total_cmp(&b.1)) else {
                return;
            };
            if line.is_some_and(|line| line.0 == unit) && self.products[column].is_empty() {
                self.fetch_likeliest(&gains);
            }
            self.add(sweep, unit);
        }
    }

    /// What it is worth, on the χ² scale, to explain `squares` and have `left`, with `used` columns.
    /// The variance is estimated in every family, since terms that are still out inflate it.
    pub(super) fn gain(&self, squares: f64, left: f64, used: usize) -> f64 {
        let df = (self.weights.len() as f64 - used as f64 - 0.5).max(0.0);
        let left = left.max(ALIASED * self.squares);
        df * (squares / left).ln_1p()
    }

    /// The squares that each open column would explain, and the most of them.
    fn gains_of_lines(&self, sweep: &Sweep, gains: &mut [f64]) -> f64 {
        let whole = &self.whole;
        vectorized(
            #[inline(always)]
            || {
                let known = (sweep.scores.iter().zip(&sweep.information)).zip(whole);
                for ((gain, open), ((u, left), whole)) in
                    gains.iter_mut().zip(&sweep.is_open).zip(known)
                {
                    let squares = open * u * u / left;
                    *gain = if *left > ALIASED * whole {
                        squares
                    } else {
                        0.0
                    };
                }
                // Numbers from 0 up are in the order of their bits, whose maximum vectorises.
                f64::from_bits(gains.iter().fold(0, |most, gain| gain.to_bits().max(most)))
            },
        )
    }

    /// Adds a unit, after any of its marginals that are still out.
    fn add(&mut self, sweep: &mut Sweep, unit: usize) {
        if sweep.members.iter().any(|member| member.0 == unit) {
            return;
        }
        for marginal in self.units[unit].needs.clone() {
            self.add(sweep, marginal);
        }
        let (columns, first) = (self.units[unit].columns.clone(), sweep.entered.len());
        self.fetch(columns.clone().collect());
        sweep.blocks.retain(|block| block.unit != unit);
        sweep.is_open[columns.clone()].fill(0.0);
        columns.for_each(|column| self.enter(sweep, column));
        sweep.members.push((unit, first..sweep.entered.len()));
    }

    /// One step of Cholesky's factorisation, unless the column is aliased.
    fn enter(&self, sweep: &mut Sweep, column: usize) {
        let left = sweep.information[column];
        if left <= ALIASED * self.whole[column] {
            return;
        }
        let mut row = self.products[column].clone();
        let earlier = sweep.factor.iter();
        add_multiples(earlier.map(|of| (-of[column], &of[..])), &mut row);
        let per_length = left.sqrt().recip();
        let effect = sweep.scores[column] * per_length;
        vectorized(
            #[inline(always)]
            || {
                let others = sweep.scores.iter_mut().zip(&mut sweep.information);
                for (shared, (score, information)) in row.iter_mut().zip(others) {
                    *shared *= per_length;
                    *score -= *shared * effect;
                    *information -= *shared * *shared;
                }
            },
        );
        sweep
            .blocks
            .iter_mut()
            .for_each(|block| block.take_out(&row));
        sweep.residual_squares -= effect * effect;
        sweep.entered.push((column, effect));
        sweep.factor.push(row);
    }

    fn fetch_likeliest(&mut self, gains: &[f64]) {
        let mut best = [(0.0, 0); BATCH];
        for (column, &gain) in gains.iter().enumerate() {
            if gain > best[0].0 && self.products[column].is_empty() {
                best[0] = (gain, column);
                best.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        self.fetch(best.iter().filter(|of| of.0 > 0.0).map(|of| of.1).collect());
    }

    /// Computes the products of those of `wanted` that lack them.
    fn fetch(&mut self, mut wanted: Vec<usize>) {
        wanted.retain(|&j| self.products[j].is_empty());
        if wanted.is_empty() {
            return;
        }
        let values: Vec<&[f64]> = wanted.iter().map(|&j| self.columns[j]).collect();
        let products = weighted_products(self.weights, &values, &self.columns);
        for (j, row) in wanted.into_iter().zip(products.rows()) {
            self.products[j] = row.to_vec();
        }
    }

    /// The products of a column that has entered a sweep.
    pub(super) fn products(&self, column: usize) -> &[f64] {
        &self.products[column]
    }
}

impl Sweep {
    /// The columns that its units have brought.
    pub(super) fn df(&self) -> usize {
        self.entered.len()
            - self
                .members
                .first()
                .map_or(self.entered.len(), |first| first.1.start)
    }
}

impl Block {
    /// Takes out a unit residual that has these `products` with all columns.
    fn take_out(&mut self, products: &[f64]) {
        let shared = Vec::from_iter(self.columns.iter().map(|&j| products[j]));
        let rows = self.products.chunks_exact_mut(shared.len().max(1));
        vectorized(
            #[inline(always)]
            || {
                for (i, (row, by)) in rows.zip(&shared).enumerate() {
                    (row[i..].iter_mut().zip(&shared[i..]))
                        .for_each(|(left, own)| *left -= by * own);
                }
            },
        );
    }

    /// The squares that its columns would explain, and how many of them are not aliased.
    fn explains(&self, scores: &[f64], whole: &[f64]) -> (f64, usize) {
        let (size, mut left) = (self.columns.len(), self.products.clone());
        let mut scores: Vec<f64> = self.columns.iter().map(|&j| scores[j]).collect();
        let (mut squares, mut df) = (0.0, 0);
        for (j, &column) in self.columns.iter().enumerate() {
            let (pivots, later) = left[j * size..].split_at_mut(size);
            if pivots[j] <= ALIASED * whole[column] {
                continue;
            }
            (squares, df) = (squares + scores[j] * scores[j] / pivots[j], df + 1);
            for (i, row) in (j + 1..).zip(later.chunks_exact_mut(size)) {
                let share = pivots[i] / pivots[j];
                scores[i] -= share * scores[j];
                (row[i..].iter_mut().zip(&pivots[i..])).for_each(|(left, by)| *left -= share * by);
            }
        }
        (squares, df)
    }
}
