//! What a table of counts says of a family, whatever the penalty.
//!
//! With missing cells a family is scored on the rows that are complete in it, against the node
//! alone on the same rows, and the result is scaled up to all rows. Families with different rows
//! are then comparable, as in the node-average likelihood of Balov (2013).

use std::array::from_fn;

use numerics::simd;
use numerics::special::ln_gamma;

use crate::graph::counts;

/// How a table of a node's levels by its parents' combinations is judged.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Formula {
    /// Twice the log-likelihood.
    Likelihood,
    /// Twice the log marginal likelihood under a uniform Dirichlet prior (Heckerman, Geiger and
    /// Chickering 1995).
    Bdeu { prior: f64 },
}

/// What a node's parents add to the formula's value, and to the free parameters.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Fit {
    pub(super) explained: f64,
    pub(super) parameters: f64,
}

/// A formula, for the tables of one sample.
pub(super) struct Judge {
    pub(super) formula: Formula,
    pub(super) rows: usize,
    /// k·ln k for every possible count k.
    k_ln_k: Vec<f64>,
}

impl Judge {
    pub(super) fn new(rows: usize) -> Self {
        let k_ln_k = (0..=rows).map(|k| k as f64 * (k.max(1) as f64).ln());
        Self {
            formula: Formula::Likelihood,
            rows,
            k_ln_k: k_ln_k.collect(),
        }
    }

    /// The fits of tables that lie side by side, in which the node's `levels` vary slowest. Each has
    /// its number of `possible` combinations of the parents, and any further lanes are unused.
    pub(super) fn fits<const N: usize>(
        &self,
        table: &[[u32; N]],
        levels: usize,
        possible: &[f64],
    ) -> [Fit; N] {
        let mut fits = [Fit::default(); N];
        if levels < 2 {
            return fits;
        }
        let (with_parents, marginal) = self.half_values(table, levels, possible);
        let (alone, _) = self.half_values(&marginal, levels, &[1.0; N][..possible.len()]);
        for (lane, (fit, possible)) in fits.iter_mut().zip(possible).enumerate() {
            let complete_rows = marginal.iter().map(|counts| counts[lane]).sum::<u32>();
            let scale = self.rows as f64 / f64::from(complete_rows.max(1));
            fit.explained = scale * 2.0 * (with_parents[lane] - alone[lane]);
            fit.parameters = scale * (possible - 1.0) * (levels - 1) as f64;
        }
        fits
    }

    /// Half the formula's value for each table, and the rows at each of the node's levels.
    fn half_values<const N: usize>(
        &self,
        table: &[[u32; N]],
        levels: usize,
        possible: &[f64],
    ) -> ([f64; N], Vec<[u32; N]>) {
        match self.formula {
            Formula::Likelihood => {
                // The cap changes no count, and spares the check of bounds.
                let (k_ln_k, last) = (&self.k_ln_k[..=self.rows], self.rows);
                let term = move |count: u32, _| k_ln_k[last.min(count as usize)];
                simd::vectorized(
                    #[inline(always)]
                    || sum_terms(table, [levels, possible.len()], term, term),
                )
            }
            Formula::Bdeu { prior } => {
                let rising = |prior: f64| {
                    let weight = |lane| prior / possible.get(lane).unwrap_or(&1.0);
                    let weights: [f64; N] = from_fn(|lane| weight(lane).max(f64::MIN_POSITIVE));
                    let bases = weights.map(ln_gamma);
                    move |count: u32, lane: usize| match count {
                        0 => 0.0,
                        _ => ln_gamma(weights[lane] + f64::from(count)) - bases[lane],
                    }
                };
                sum_terms(
                    table,
                    [levels, possible.len()],
                    rising(prior / levels as f64),
                    rising(prior),
                )
            }
        }
    }
}

/// In so many `lanes`, sums a term for each cell, less one for the total of each of the parents'
/// combinations. The totals of the node's `levels` come with that.
#[inline(always)]
fn sum_terms<const N: usize>(
    table: &[[u32; N]],
    [levels, lanes]: [usize; 2],
    of_cell: impl Fn(u32, usize) -> f64,
    of_total: impl Fn(u32, usize) -> f64,
) -> ([f64; N], Vec<[u32; N]>) {
    let mut totals = vec![[0; N]; table.len() / levels];
    let mut marginal = vec![[0; N]; levels];
    for (cells, marginal) in table.chunks_exact(totals.len()).zip(&mut marginal) {
        let mut at_level = [0; N];
        for (cell, total) in cells.iter().zip(&mut totals) {
            counts::add(total, cell);
            counts::add(&mut at_level, cell);
        }
        *marginal = at_level;
    }
    let (cells, totals) = (
        sum_lanes(table, lanes, of_cell),
        sum_lanes(&totals, lanes, of_total),
    );
    (from_fn(|lane| cells[lane] - totals[lane]), marginal)
}

/// Takes a few lanes at a time, so that their sums stay in registers.
#[inline(always)]
fn sum_lanes<const N: usize>(
    table: &[[u32; N]],
    lanes: usize,
    term: impl Fn(u32, usize) -> f64,
) -> [f64; N] {
    const GROUP: usize = 8;
    let mut all = [0.0; N];
    for group in 0..lanes.min(N).div_ceil(GROUP) {
        let mut sums = [0.0; GROUP];
        for cell in table {
            for lane in 0..GROUP.min(N) {
                sums[lane] += term(cell[group * GROUP + lane], group * GROUP + lane);
            }
        }
        all[group * GROUP..][..GROUP.min(N)].copy_from_slice(&sums[..GROUP.min(N)]);
    }
    all
}
