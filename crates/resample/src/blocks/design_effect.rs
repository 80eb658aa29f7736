//! How many dependent rows are worth one independent row.

use numerics::simd;

/// No pair's design effect counts for more than this many times the median. Else two dates, or two
/// properties of a site, would rob all other pairs of their rows.
const MOST_OVER_MEDIAN: f64 = 20.0;

/// The rows that belong together.
#[derive(Clone, Copy)]
pub(super) enum Groups<'a> {
    /// Runs of this many.
    Runs(usize),
    /// Those with the same label, which is less than the number of rows.
    Labelled(&'a [u32]),
}

impl Groups<'_> {
    /// The sum of the squares of each group's total.
    fn squares(self, cells: &[f64]) -> f64 {
        let totals: Vec<f64> = match self {
            Self::Runs(length) => cells.chunks(length).map(|run| run.iter().sum()).collect(),
            Self::Labelled(labels) => {
                let mut totals = vec![0.0; cells.len()];
                (labels.iter().zip(cells)).for_each(|(&label, x)| totals[label as usize] += x);
                totals
            }
        };
        simd::dot(&totals, &totals)
    }
}

/// The variance of a correlation, estimated from `groups` of rows, over that estimated from
/// single rows. Both are summed over the pairs of `columns`.
pub(super) fn design_effect(columns: &[&Vec<f64>], groups: Groups<'_>) -> f64 {
    let rows = columns.first().map_or(0, |column| column.len());
    // The size of a row's own group, on average.
    let size = groups.squares(&vec![1.0; rows]) / rows as f64;
    let mut pairs = Vec::new();
    let mut products = Vec::new();
    for (place, a) in columns.iter().enumerate() {
        for b in &columns[..place] {
            let mean = simd::dot(a, b) / a.len() as f64;
            products.clear();
            products.extend(a.iter().zip(*b).map(|(a, b)| a * b - mean));
            let by_groups = groups.squares(&products) / (1.0 - size / rows as f64);
            let by_rows = simd::dot(&products, &products);
            pairs.push((by_groups / by_rows.max(f64::MIN_POSITIVE), by_rows));
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let median = pairs.get(pairs.len() / 2).map_or(1.0, |pair| pair.0);
    let most = MOST_OVER_MEDIAN * median.max(1.0);
    let by_groups = pairs
        .iter()
        .map(|(effect, by_rows)| effect.min(most) * by_rows);
    let by_rows = pairs.iter().map(|(_, by_rows)| by_rows);
    (by_groups.sum::<f64>() / by_rows.sum::<f64>())
        .max(1.0)
        .min(size.max(1.0))
}
