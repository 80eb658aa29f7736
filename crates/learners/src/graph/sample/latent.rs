//! The correlations of normal variables that are seen only as intervals, by stochastic EM.
//!
//! A run of ties in a column, such as its zeros or one answer of a scale, is the interval between
//! two quantiles of a normal variable. Each sweep draws those cells given the rest of
//! their rows, and correlates the result.
//!
//! A cell is drawn given only the columns that clearly predict it. Given all, chance correlations
//! would feed on themselves and grow far past what the number of rows suggests.

use std::hash::BuildHasher;

use ndarray::{Array2, ArrayView2, ShapeBuilder};
use numerics::dense::{self, SparseRegression};
use numerics::special::{LN_SQRT_2PI, normal_cdf, normal_quantile};
use numerics::{NormalScores, simd};
use rand::RngExt;
use rand_distr::StandardNormal;
use resample::{Purpose, Seed, Stream};
use rustc_hash::FxBuildHasher;

/// The sweeps, for each share of the information that the coarse columns lack, and their bounds.
const SWEEPS: f64 = 80.0;
const SWEEP_BOUNDS: (f64, f64) = (6.0, 36.0);

/// All rows get this many times the sweeps of a subsample, whose errors a vote averages out.
const WHOLE_FACTOR: usize = 4;

/// The most columns that a cell is drawn from.
pub(super) const MOST_PREDICTORS: usize = 12;

/// A cell known only to lie between two bounds, on the scale of a standard normal variable.
#[derive(Debug, Clone, Copy)]
struct Interval {
    row: usize,
    low: f64,
    high: f64,
}

/// The cells of a view that are not known exactly.
pub(super) struct Censored {
    /// For each column, its intervals.
    intervals: Vec<Vec<Interval>>,
    /// For each column with ties, the share of the information that they leave.
    information: Vec<f64>,
}

/// The share of a normal variable's variance that the runs of ties in the last ranked column explain.
pub(super) fn information(ranks: &NormalScores) -> f64 {
    let lost = tied_runs(ranks).map(|(_, share, [low, high])| {
        let moment = |z: f64| if z.is_finite() { z * density(z) } else { 0.0 };
        share + moment(low) - moment(high) - (density(low) - density(high)).powi(2) / share
    });
    1.0 - lost.sum::<f64>()
}

fn density(z: f64) -> f64 {
    (-0.5 * z * z - LN_SQRT_2PI).exp()
}

/// Each run of ties, with its share of the cells and its interval.
fn tied_runs(ranks: &NormalScores) -> impl Iterator<Item = (&[(i64, usize)], f64, [f64; 2])> {
    let observed = ranks.ties().map(<[_]>::len).sum::<usize>() as f64;
    let mut below = 0;
    ranks.ties().filter_map(move |ties| {
        let ends = [below, below + ties.len()];
        below += ties.len();
        let bound = |cells: usize| normal_quantile(cells as f64 / observed);
        (ties.len() > 1).then(|| (ties, ties.len() as f64 / observed, ends.map(bound)))
    })
}

impl Censored {
    pub(super) fn new(columns: usize) -> Self {
        Self {
            intervals: vec![Vec::new(); columns],
            information: Vec::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.information.is_empty()
    }

    /// Takes the ties of `column`, which was the last to be ranked, for intervals.
    pub(super) fn add_ties(&mut self, column: usize, ranks: &NormalScores) {
        if ranks.ties().count() < 2 {
            return;
        }
        for (ties, _, [low, high]) in tied_runs(ranks) {
            let intervals = ties.iter().map(|&(_, row)| Interval { row, low, high });
            self.intervals[column].extend(intervals);
        }
        self.information.push(information(ranks));
    }

    /// Whether `column` has ties that are taken for intervals.
    pub(super) fn has_ties(&self, column: usize) -> bool {
        !self.intervals[column].is_empty()
    }

    /// The share of the information that ties leave, in the mean over so many columns.
    pub(super) fn mean_information(&self, columns: usize) -> f64 {
        1.0 - self.information.iter().map(|kept| 1.0 - kept).sum::<f64>() / columns as f64
    }

    /// The correlation matrix of the column-major `cells`, which are on the scale of a standard
    /// normal variable. The draws depend on the view's `rows` alone, so that views share none.
    pub(super) fn correlation(
        mut self,
        mut cells: Vec<f64>,
        holes: &[(usize, usize)],
        rows: &[u32],
        is_whole: bool,
    ) -> Array2<f64> {
        let (low, high) = (f64::NEG_INFINITY, f64::INFINITY);
        for &(row, column) in holes {
            self.intervals[column].push(Interval { row, low, high });
        }
        let n = rows.len();
        let stream = &mut Seed(FxBuildHasher.hash_one(rows)).stream(Purpose::Draws, 0, 0);
        let lacking = 1.0 - self.mean_information(self.information.len());
        let sweeps = (SWEEPS * lacking).clamp(SWEEP_BOUNDS.0, SWEEP_BOUNDS.1) as usize;
        let sweeps = if is_whole {
            WHOLE_FACTOR * sweeps
        } else {
            sweeps
        };
        let burn_in = sweeps / 3;

        let mut correlation = correlate(&cells, n);
        let mut total = Array2::zeros(correlation.dim());
        let mut means = vec![0.0; n];
        let cut = (n as f64).ln() / n as f64;
        for sweep in 0..sweeps {
            let drawn = self.intervals.iter().enumerate();
            for (column, intervals) in drawn.filter(|(_, intervals)| !intervals.is_empty()) {
                let fit =
                    SparseRegression::forward(correlation.view(), column, MOST_PREDICTORS, cut);
                means.fill(0.0);
                for (predictor, slope) in fit.slopes {
                    simd::axpy(slope, &cells[predictor * n..][..n], &mut means);
                }
                let (own, deviation) = (&mut cells[column * n..][..n], fit.unexplained.sqrt());
                for &Interval { row, low, high } in intervals {
                    let [low, high] = [low, high].map(|bound| (bound - means[row]) / deviation);
                    own[row] = means[row] + deviation * truncated_normal(low, high, stream);
                }
            }
            correlation = correlate(&cells, n);
            if sweep >= burn_in {
                total += &correlation;
            }
        }
        total / (sweeps - burn_in) as f64
    }
}

fn correlate(cells: &[f64], rows: usize) -> Array2<f64> {
    let x = ArrayView2::from_shape((rows, cells.len() / rows).f(), cells).expect("whole columns");
    let sums: Vec<f64> = cells.chunks_exact(rows).map(simd::sum).collect();
    let mut products = dense::gram(x);
    for ((i, j), entry) in products.indexed_iter_mut() {
        *entry -= sums[i] * sums[j] / rows as f64;
    }
    super::moments::to_correlation(&mut products);
    products
}

/// A standard normal draw between two bounds.
fn truncated_normal(low: f64, high: f64, stream: &mut Stream) -> f64 {
    // A plain draw costs a tenth of the inversion, and most intervals are likely ones.
    for _ in 0..4 {
        let draw = stream.sample(StandardNormal);
        if low <= draw && draw <= high {
            return draw;
        }
    }
    // Φ is accurate in its lower tail.
    let (sign, low, high) = if low > 0.0 {
        (-1.0, -high, -low)
    } else {
        (1.0, low, high)
    };
    let (from, to) = (normal_cdf(low), normal_cdf(high));
    let draw = normal_quantile(from + (to - from) * stream.random::<f64>());
    sign * if draw.is_finite() {
        draw
    } else {
        0_f64.clamp(low, high)
    }
}
