//! Counts or shares of a whole, whose size in each row is arbitrary.
//!
//! The logarithm of a part is that of its true abundance plus a size that the row's parts share.
//! Centring the row (Aitchison's clr) removes the size, but leaves a singular covariance in which
//! every pair leans negative. So the size is treated as a hidden variable, and estimated by EM
//! under a sparse graph.

use dataset::{Column, Table};
use ndarray::{Array1, Array2};
use numerics::dense::SparseRegression;

use super::completed::MOST_PREDICTORS;
use super::{Error, moments};

/// What is added to each count, if any is zero.
const PSEUDO_COUNT: f64 = 0.5;

const FEWEST_PARTS: usize = 3;
const MOST_STEPS: usize = 40;

/// EM stops once the weights of the parts in the size change by less than this in all.
const TOLERANCE: f64 = 0.002;

/// The first steps admit only strong links, since the size still distorts the weak ones.
const CAUTIOUS_STEPS: usize = 4;

/// The numeric columns of a table, as parts of a whole.
#[derive(Debug, Clone)]
pub(super) struct Composition {
    /// For each row, the value of one count.
    units: Vec<f64>,
    /// For each row, the logarithm of its total count.
    depths: Vec<f64>,
    pseudo_count: f64,
    /// For each variable, how far its logarithm follows the size: not at all where it is zero.
    pub(super) loadings: Vec<f64>,
}

impl Composition {
    /// Checks the parts, and marks the rows in which all are zero as unused.
    pub(super) fn of(table: &Table, is_used: &mut [bool]) -> Result<Self, Error> {
        let columns = table.columns().iter();
        let parts: Vec<_> = columns.filter_map(|x| Some((x, x.numbers()?))).collect();
        if parts.len() < FEWEST_PARTS {
            return Err(Error::TooFewParts(parts.len()));
        }
        let rows = table.rows();
        let (mut totals, mut least) = (vec![0.0; rows], vec![f64::INFINITY; rows]);
        let (mut has_zero, mut are_counts) = (vec![false; rows], true);
        for (column, numbers) in parts {
            for (row, &x) in numbers.iter().enumerate() {
                if x < 0.0 {
                    let (column, row) = (column.name.clone(), row + 1);
                    return Err(Error::NegativePart { column, row });
                } else if x > 0.0 {
                    totals[row] += x;
                    least[row] = least[row].min(x);
                    are_counts &= x.fract() == 0.0;
                }
                has_zero[row] |= x == 0.0;
            }
        }
        for row in 0..rows {
            is_used[row] &= totals[row] > 0.0;
            has_zero[row] &= is_used[row];
        }

        // Among shares, a row that reaches zero has about one count in its least part.
        let finest = least.iter().copied().fold(f64::MAX, f64::min);
        let unit = |row: usize| match (are_counts, has_zero[row]) {
            (true, _) => 1.0,
            (false, true) => least[row],
            (false, false) => finest,
        };
        let units: Vec<f64> = (0..rows).map(unit).collect();
        let pseudo_count = if has_zero.contains(&true) {
            PSEUDO_COUNT
        } else {
            0.0
        };
        let loading = |column: &Column| {
            let counts = column
                .numbers()?
                .iter()
                .zip(&units)
                .map(|(x, unit)| x / unit);
            let slopes = counts.map(|count| count / (count + pseudo_count));
            let slopes: Vec<f64> = slopes.filter(|slope| !slope.is_nan()).collect();
            Some(slopes.iter().sum::<f64>() / slopes.len().max(1) as f64)
        };
        // Shares sum to 1 but for rounding, which is no depth.
        let depth = |(total, unit): (&f64, &f64)| ((total / unit).ln() * 100.0).round();
        Ok(Self {
            depths: totals.iter().zip(&units).map(depth).collect(),
            loadings: table
                .columns()
                .iter()
                .map(|x| loading(x).unwrap_or(0.0))
                .collect(),
            units,
            pseudo_count,
        })
    }

    /// A column to adjust for, since shallow rows share their zeros.
    pub(super) fn depth(&self) -> Column {
        Column::numeric("depth", self.depths.clone())
    }

    pub(super) fn take(&self, rows: &[u32]) -> Self {
        let take = |all: &[f64]| rows.iter().map(|&row| all[row as usize]).collect();
        Self {
            units: take(&self.units),
            depths: take(&self.depths),
            ..self.clone()
        }
    }

    /// Replaces a part's values in `rows` by their logarithms.
    pub(super) fn take_logs(&self, values: &mut [f64], rows: &[u32]) {
        for (x, &row) in values.iter_mut().zip(rows) {
            // A redrawn column can fall below zero.
            let count = if *x <= 0.0 {
                PSEUDO_COUNT
            } else {
                *x / self.units[row as usize] + self.pseudo_count
            };
            *x = count.ln();
        }
    }

    /// Replaces the values of all `parts` in `rows` by their centred log-ratios.
    pub(super) fn centre_logs(&self, parts: &mut [&mut [f64]], rows: &[u32]) {
        parts.iter_mut().for_each(|part| self.take_logs(part, rows));
        for row in 0..rows.len() {
            let logs = || parts.iter().map(|part| part[row]).filter(|x| !x.is_nan());
            let mean = logs().sum::<f64>() / logs().count() as f64;
            parts.iter_mut().for_each(|part| part[row] -= mean);
        }
    }
}

/// The covariance of the log abundances, from that of the logarithms in so many `rows`.
///
/// With the precision K and the loadings u, a row's size is wᵀy, where w = Ku/(uᵀKu), give or take
/// a variance of 1/(uᵀKu). Each step removes that estimate, adds its variance back, and estimates K
/// again by sparse regressions.
pub(super) fn without_size(logs: &Array2<f64>, loadings: &Array1<f64>, rows: usize) -> Array2<f64> {
    let varies = logs.diag().mapv(|variance| f64::from(variance > 0.0));
    let loadings = loadings * &varies;
    if loadings.iter().filter(|&&loading| loading > 0.0).count() < FEWEST_PARTS {
        return logs.clone();
    }
    let remove = |weights: &Array1<f64>, uncertainty: f64| {
        let with_size = logs.dot(weights);
        let variance = with_size.dot(weights) + uncertainty;
        Array2::from_shape_fn(logs.dim(), |(i, j)| {
            let (u, v) = (loadings[i], loadings[j]);
            logs[[i, j]] - (u * with_size[j] + v * with_size[i]) + u * v * variance
        })
    };
    let mut weights = &loadings / loadings.dot(&loadings);
    let mut covariance = remove(&weights, 0.0);
    for step in 0..MOST_STEPS {
        let caution = (CAUTIOUS_STEPS.saturating_sub(step) as f64).exp2();
        let cut = caution * 2.0 * (rows as f64).ln() / rows as f64;
        // The first step starts from a singular matrix, so it links nothing.
        let most = if step == 0 {
            0
        } else {
            MOST_PREDICTORS.min(rows / 5)
        };
        let pulls = precision_times(&covariance, &loadings, most, cut);
        let precision = pulls.dot(&loadings);
        if !(precision > 0.0 && precision.is_finite()) {
            break;
        }
        let last = std::mem::replace(&mut weights, pulls / precision);
        covariance = remove(&weights, precision.recip());
        if step > CAUTIOUS_STEPS && (last - &weights).abs().sum() < TOLERANCE {
            break;
        }
    }
    covariance
}

/// Ku, where each row of K comes from a regression on at most `most` columns.
fn precision_times(
    covariance: &Array2<f64>,
    u: &Array1<f64>,
    most: usize,
    cut: f64,
) -> Array1<f64> {
    let mut correlation = covariance.clone();
    let deviations = moments::to_correlation(&mut correlation);
    let scaled = |k: usize| {
        if deviations[k] > 0.0 {
            u[k] / deviations[k]
        } else {
            0.0
        }
    };
    let entry = |column: usize| {
        if deviations[column] == 0.0 {
            return 0.0;
        }
        let fit = SparseRegression::forward(correlation.view(), column, most, cut);
        let predicted: f64 = fit.slopes.iter().map(|&(k, slope)| slope * scaled(k)).sum();
        (scaled(column) - predicted) / (fit.unexplained * deviations[column])
    };
    (0..u.len()).map(entry).collect()
}
