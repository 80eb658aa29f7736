//! Narrowing a large search to the pairs that could be adjacent.
//!
//! Where a few causes are common to hundreds of variables, nearly all pairs are related. But a
//! variable's clear predictors, which forward selection finds at little cost, leave it related to few.

use fixedbitset::FixedBitSet;
use numerics::dense::SparseRegression;

use super::Sample;

/// The variables that each one puts on its shortlist, and the most that it is regressed on.
const LISTED: usize = 32;

/// The regression of the column `response` of `x` on at `most` so many clear predictors.
fn regress(sample: &Sample, x: usize, response: usize, most: usize) -> SparseRegression {
    // The BIC's price, or what the best of so many columns reaches by chance (Foster and George 1994).
    let rows = sample.rows() as f64;
    let clear = rows.max((sample.columns() as f64).powi(2)).ln() / rows;
    let (own, matrix) = (sample.block(x), sample.correlation());
    SparseRegression::forward_outside(own, matrix, response, most.min(LISTED), clear)
}

/// The clear predictors of `x`, at `most` so many, and the variables whose evidence given those exceeds
/// `threshold`.
pub(super) fn dependents(sample: &Sample, x: usize, threshold: f64, most: usize) -> FixedBitSet {
    let mut found = FixedBitSet::with_capacity(sample.variables());
    for response in sample.block(x) {
        let fit = regress(sample, x, response, most);
        let freedom = sample.rows().saturating_sub(3 + fit.slopes.len()).max(1) as f64;
        let least = fit.unexplained * (threshold / freedom.sqrt()).tanh().powi(2);
        // Predictors that determine a column separate it from nothing.
        let is_left = |&column: &usize| fit.is_exact() || fit.gains[column] > least;
        let predictors = fit.slopes.iter().map(|&(column, _)| column);
        let columns = (0..sample.columns()).filter(is_left).chain(predictors);
        found.extend(columns.map(|column| sample.variable_of(column)));
    }
    found
}

/// For each of very many variables of one column, its likeliest neighbours in ascending order: its clear
/// predictors, those that would add most to them, and those that list it so.
pub(super) fn shortlists(sample: &Sample) -> Vec<Vec<usize>> {
    let mut lists = vec![Vec::new(); sample.variables()];
    for x in 0..lists.len() {
        let SparseRegression {
            slopes, mut gains, ..
        } = regress(sample, x, x, LISTED);
        for (predictor, _) in slopes {
            gains[predictor] = f64::INFINITY;
        }
        let mut ranked = Vec::from_iter(gains.iter().map(|gain| !gain.to_bits()).zip(0..));
        for &(_, y) in &*ranked.select_nth_unstable(LISTED).0 {
            lists[x].push(y);
            lists[y].push(x);
        }
    }
    for list in &mut lists {
        list.sort_unstable();
        list.dedup();
    }
    lists
}
