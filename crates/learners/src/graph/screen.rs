//! Narrowing a large search to the pairs that could be adjacent.
//!
//! Where a few causes are common to hundreds of variables, nearly all pairs are related. But a
//! variable's clear predictors, which forward selection finds at little cost, leave it related to few.

use fixedbitset::FixedBitSet;
use numerics::dense::SparseRegression;
use numerics::simd;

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

/// For each of very many variables, its likeliest neighbours in ascending order: its clear predictors,
/// those that would add most to them, and those that list it so.
pub(super) fn shortlists(sample: &Sample) -> Vec<Vec<usize>> {
    shortlists_by(sample.variables(), LISTED, |x, promise| {
        let mut statistics = vec![0.0; sample.columns()];
        for response in sample.responses(x) {
            let fit = regress(sample, x, response, LISTED);
            simd::axpy(
                sample.rows() as f64 / fit.unexplained,
                &fit.gains,
                &mut statistics,
            );
            for (predictor, _) in fit.slopes {
                statistics[predictor] = f64::INFINITY;
            }
        }
        // Single columns have the same freedom, so their statistics are in the right order.
        if statistics.len() == promise.len() {
            return promise.copy_from_slice(&statistics);
        }
        let own = sample.responses(x).len();
        for (y, promise) in promise.iter_mut().enumerate() {
            let statistics = &statistics[sample.block(y)];
            *promise = excess(statistics.iter().sum(), (own * statistics.len()) as f64);
        }
    })
}

/// For each of so many `variables`, the `listed` others that promise most and those that list it
/// so, ascending. `judge` is handed a variable, and fills in what each of the others promises.
pub(super) fn shortlists_by(
    variables: usize,
    listed: usize,
    mut judge: impl FnMut(usize, &mut [f64]),
) -> Vec<Vec<usize>> {
    let mut lists = vec![Vec::new(); variables];
    for x in 0..variables {
        let mut promise = vec![f64::NEG_INFINITY; variables];
        judge(x, &mut promise);
        let mut ranked = Vec::from_iter(promise.into_iter().zip(0..));
        let best_first =
            |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        for &(_, y) in &*ranked.select_nth_unstable_by(listed, best_first).0 {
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

/// How far a χ² lies beyond chance, on a scale that is about the same for any degrees of `freedom`.
pub(super) fn excess(statistic: f64, freedom: f64) -> f64 {
    statistic.max(0.0).sqrt() - freedom.sqrt()
}
