//! How many dependent rows are worth one independent row.

use numerics::simd;

/// No pair's design effect counts for more than this many times the median. Else two dates, or two
/// properties of a site, would rob all other pairs of their rows.
const MOST_OVER_MEDIAN: f64 = 20.0;

/// The variance of a correlation, estimated from runs of `length` rows, over that estimated from
/// single rows. Both are summed over the pairs of `columns`.
pub(super) fn design_effect(columns: &[&Vec<f64>], length: usize) -> f64 {
    let mut pairs = Vec::new();
    let mut products = Vec::new();
    for (place, a) in columns.iter().enumerate() {
        for b in &columns[..place] {
            let mean = simd::dot(a, b) / a.len() as f64;
            products.clear();
            products.extend(a.iter().zip(*b).map(|(a, b)| a * b - mean));
            let sums = products.chunks(length).map(|run| run.iter().sum::<f64>());
            let degrees_left = 1.0 - length as f64 / a.len() as f64;
            let by_runs = sums.map(|sum| sum * sum).sum::<f64>() / degrees_left;
            let by_rows = simd::dot(&products, &products);
            pairs.push((by_runs / by_rows.max(f64::MIN_POSITIVE), by_rows));
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let median = pairs.get(pairs.len() / 2).map_or(1.0, |pair| pair.0);
    let most = MOST_OVER_MEDIAN * median.max(1.0);
    let by_runs = pairs
        .iter()
        .map(|(effect, by_rows)| effect.min(most) * by_rows);
    let by_rows = pairs.iter().map(|(_, by_rows)| by_rows);
    (by_runs.sum::<f64>() / by_rows.sum::<f64>())
        .max(1.0)
        .min(length as f64)
}
