//! The Gaussian BIC, and its degenerate form for mixed data (Andrews, Ramsey and Cooper 2019).
//!
//! A node of w columns, with parents of k columns, scores −n·ln det Σ − penalty·w·k·ln n, where Σ
//! is its residual covariance. Adding x to the parents P of y lowers ln det Σ by as much as adding
//! y to P lowers that of x. So one factor of the family's correlations, solved against all
//! columns, scores every addition; solved against the identity, it scores every removal.

mod wide;

use std::ops::Range;
use std::rc::Rc;

use numerics::{elementary, simd};

use super::regression::{Factor, LANES, Padded, RIDGE, Row, Squares};
use super::{Change, ROWS_PER_PARENT, Score, coefficient_cost, coefficients_per_edge};
use crate::graph::Sample;

pub(super) struct Gaussian<'a> {
    sample: &'a Sample,
    /// The columns of a node that its parents are to explain.
    explained: fn(&Sample, usize) -> Range<usize>,
    /// The correlation matrix, row by row.
    correlations: &'a [f64],
    padded: Padded<'a>,
    rows: f64,
    /// The price of one coefficient.
    cost: f64,
    /// The share of its residual variance that a column must explain to pay for one coefficient.
    break_even: f64,
    /// For each column, its variable.
    variable_of: Vec<usize>,
    /// The variables of more than one column.
    wide: Vec<usize>,
    /// For each variable, a floor under the eigenvalues of its own correlations.
    floors: Vec<f64>,
    /// For each variable, ln det of its own correlations.
    marginal: Vec<f64>,
    /// For each panel, a bit for each column that is a variable of its own.
    single: Vec<u32>,
    /// Zeros around a one, whose windows are the rows of an identity matrix.
    unit: Vec<f64>,
    /// For each node, the only parents that it is offered.
    shortlists: Option<Rc<[Vec<usize>]>>,

    /// The family's columns: those of the parents, then those of the node.
    columns: Vec<usize>,
    /// How many of `columns` are the parents'.
    split: usize,
    factor: Factor,
    /// The solved panels. Only wide variables need them again; without any, one is kept at a time.
    solved: Vec<Row>,
    /// The columns of the node's shortlist.
    listed: Vec<usize>,
    /// The panels' squares, if there are wide variables.
    squares: Vec<Squares>,
    /// The family's correlations with a panel of its shortlist.
    gathered: Vec<Row>,
    /// The columns that the sweep finds promising, and by how much each lowers the node's ln det Σ.
    promising: (Vec<usize>, Vec<f64>),
    /// Room for the products of a wide variable's solved columns, and their factor.
    block: (Vec<f64>, Vec<f64>, Factor),
}

impl Score for Gaussian<'_> {
    fn family(&mut self, node: usize, parents: &[usize]) -> f64 {
        self.columns.clear();
        for &parent in parents {
            self.columns.extend(self.sample.block(parent));
        }
        self.split = self.columns.len();
        self.columns.extend((self.explained)(self.sample, node));
        let (matrix, side, columns) = (self.correlations, self.variable_of.len(), &self.columns);
        let entry = |i: usize, j: usize| matrix[columns[i] * side + columns[j]];
        self.factor.compute(columns.len(), entry);

        let needed = columns.len() + self.panel_stride() * self.single.len();
        if self.solved.len() < needed {
            self.solved.resize(needed, Row::default());
        }
        let explained = self.marginal[node] - self.factor.log_determinant_from(self.split);
        self.gain(explained, self.split)
    }

    /// The sums of squares of L⁻¹'s columns are the parents' precisions, without the node and
    /// with it.
    fn removals(&mut self, changes: &mut Vec<Change>) {
        let (stride, one) = (self.panel_stride(), self.variable_of.len());
        for (panel, start) in (0..self.split).step_by(LANES).enumerate() {
            let (factor, unit, split) = (&self.factor, &self.unit, self.split);
            let solved = &mut self.solved[panel * stride..];
            let squares = simd::vectorized(
                #[inline(always)]
                || {
                    let load = |i| unit[one + start - i..].first_chunk().expect("it is padded");
                    factor.solve(split, load, solved)
                },
            );
            for lane in 0..LANES.min(split - start) {
                let column = self.columns[start + lane];
                let parent = self.variable_of[column];
                let block = self.sample.block(parent);
                let explained = match block.len() {
                    1 => (1.0 + squares.tail[lane] / squares.head[lane]).ln(),
                    width if column + 1 == block.end => {
                        let first = start + lane + 1 - width;
                        let [without, with] = self.log_determinants(first..first + width, None);
                        with - without
                    }
                    _ => continue,
                };
                changes.push(Change::new(parent, -self.gain(explained, block.len())));
            }
        }
    }

    fn additions(&mut self, changes: &mut Vec<Change>) {
        let most_columns = (self.sample.room() / ROWS_PER_PARENT).max(1);
        let Some(room @ 1..) = most_columns.checked_sub(self.split) else {
            return;
        };
        let (first, sample, lists) = (changes.len(), self.sample, self.shortlists.clone());
        let node = self.variable_of[self.columns[self.split]];
        let shortlist = lists.as_ref().map(|lists| &lists[node][..]);
        self.listed.clear();
        match shortlist.unwrap_or_default() {
            columns if self.wide.is_empty() => self.listed.extend_from_slice(columns),
            variables => self
                .listed
                .extend(variables.iter().flat_map(|&v| sample.block(v))),
        }
        simd::vectorized(
            #[inline(always)]
            || self.add_single_columns(changes),
        );
        if self.wide.is_empty() {
            return;
        }
        if let Some(shortlist) = shortlist {
            let mut place = 0;
            for &variable in shortlist {
                changes.extend(self.add_wide(variable, place, room));
                place += sample.block(variable).len();
            }
        } else {
            for index in 0..self.wide.len() {
                let variable = self.wide[index];
                changes.extend(self.add_wide(variable, sample.block(variable).start, room));
            }
        }
        changes[first..].sort_by_key(Change::parent);
    }

    fn edge_cost(&self) -> f64 {
        self.cost * coefficients_per_edge(self.sample)
    }
}

impl<'a> Gaussian<'a> {
    /// The score of whole blocks, which is the same for equivalent DAGs.
    pub(super) fn new(sample: &'a Sample, penalty: f64) -> Self {
        Self::explaining(Sample::block, sample, penalty)
    }

    pub(super) fn explaining(
        explained: fn(&Sample, usize) -> Range<usize>,
        sample: &'a Sample,
        penalty: f64,
    ) -> Self {
        let (rows, columns) = (sample.rows() as f64, sample.columns());
        let cost = coefficient_cost(penalty, sample.rows());
        let (variables, matrix) = (0..sample.variables(), sample.correlation());
        let mut factor = Factor::default();
        let marginal = variables.clone().map(|variable| {
            let block = explained(sample, variable);
            let entry = |i, j| matrix[[block.start + i, block.start + j]];
            factor.compute(block.len(), entry);
            factor.log_determinant_from(0)
        });
        let is_single = |&variable: &usize| sample.block(variable).len() == 1;
        let mut single = vec![0; columns.div_ceil(LANES)];
        for column in variables
            .clone()
            .filter(is_single)
            .flat_map(|v| sample.block(v))
        {
            single[column / LANES] |= 1 << (column % LANES);
        }
        let wide = variables.clone().filter(|variable| !is_single(variable));
        let repeated = |variable| sample.block(variable).map(move |_| variable);
        let mut unit = vec![0.0; 2 * columns + LANES];
        unit[columns] = 1.0;
        let correlations = matrix.to_slice().expect("the matrix is row-major");
        Self {
            sample,
            explained,
            correlations,
            padded: Padded::new(correlations),
            rows,
            cost,
            break_even: -(-cost / rows).exp_m1(),
            marginal: marginal.collect(),
            variable_of: variables.clone().flat_map(repeated).collect(),
            floors: variables
                .map(|v| wide::least_eigenvalue(sample, v))
                .collect(),
            wide: wide.collect(),
            single,
            unit,
            shortlists: None,
            columns: Vec::new(),
            split: 0,
            factor,
            solved: Vec::new(),
            listed: Vec::new(),
            squares: Vec::new(),
            gathered: Vec::new(),
            promising: Default::default(),
            block: Default::default(),
        }
    }

    /// The same, with additions from the nodes' `shortlists` alone, if there are any.
    pub(super) fn among(self, shortlists: Option<Rc<[Vec<usize>]>>) -> Self {
        Self { shortlists, ..self }
    }

    /// The slopes of the current node's first column on the parents' columns.
    pub(super) fn slopes(&self, slopes: &mut Vec<f64>) {
        self.factor.slopes(self.split, slopes);
    }

    /// The gain from `width` parent columns that lower the node's ln det Σ by `explained`.
    fn gain(&self, explained: f64, width: usize) -> f64 {
        let coefficients = width * (self.columns.len() - self.split);
        self.rows * explained - self.cost * coefficients as f64
    }

    fn panel_stride(&self) -> usize {
        usize::from(!self.wide.is_empty()) * self.columns.len()
    }

    /// The sweep over all columns, or over a shortlist. The last panel runs on into the matrix's next row, unheeded.
    #[inline(always)]
    fn add_single_columns(&mut self, changes: &mut Vec<Change>) {
        let (stride, side) = (self.panel_stride(), self.variable_of.len());
        let (mut columns, mut explained) = std::mem::take(&mut self.promising);
        columns.clear();
        explained.clear();
        self.squares.clear();
        for &column in &self.columns {
            self.single[column / LANES] &= !(1 << (column % LANES));
        }
        let shortlist = self.shortlists.is_some().then_some(&self.listed[..]);
        self.gathered
            .resize(self.gathered.len().max(self.columns.len()), Row::default());
        for panel in 0..shortlist.map_or(side, <[_]>::len).div_ceil(LANES) {
            let start = panel * LANES;
            let listed = shortlist.map(|list| &list[start..list.len().min(start + LANES)]);
            let solved = &mut self.solved[panel * stride..];
            let (squares, open) = if let Some(listed) = listed {
                for (row, &own) in self.gathered.iter_mut().zip(&self.columns) {
                    let own = &self.correlations[own * side..][..side];
                    for (entry, &column) in row.0.iter_mut().zip(listed) {
                        *entry = own[column];
                    }
                }
                let load = |i: usize| &self.gathered[i].0;
                (
                    self.factor.solve(self.split, load, solved),
                    u32::MAX >> (LANES - listed.len()),
                )
            } else {
                let load = |i: usize| self.padded.at(self.columns[i] * side + start);
                (
                    self.factor.solve(self.split, load, solved),
                    self.single[panel],
                )
            };
            let mut promising = squares.exceeding(self.break_even) & open;
            while promising != 0 {
                let lane = promising.trailing_zeros() as usize;
                promising &= promising - 1;
                let column = listed.map_or(start + lane, |listed| listed[lane]);
                if self.single[column / LANES] >> (column % LANES) & 1 == 1 {
                    let before = squares.left_by_head(lane).max(RIDGE);
                    columns.push(column);
                    explained.push(before / (before - squares.tail[lane]).max(RIDGE));
                }
            }
            if stride > 0 {
                self.squares.push(squares);
            }
        }
        for &column in &self.columns {
            let is_single = self.sample.block(self.variable_of[column]).len() == 1;
            self.single[column / LANES] |= u32::from(is_single) << (column % LANES);
        }
        // Whole vectors, so that no logarithm is taken alone.
        explained.resize(explained.len().next_multiple_of(numerics::LANES), 1.0);
        for ratios in explained.as_chunks_mut::<{ numerics::LANES }>().0 {
            for ratio in ratios {
                *ratio = elementary::ln(*ratio);
            }
        }
        for (&column, &explained) in columns.iter().zip(&explained) {
            let gain = self.gain(explained, 1);
            if gain > 0.0 {
                changes.push(Change::new(self.variable_of[column], gain));
            }
        }
        self.promising = (columns, explained);
    }
}
