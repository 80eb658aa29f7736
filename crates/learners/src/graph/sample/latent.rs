//! The correlations of normal variables that are seen only as intervals, by stochastic EM.
//!
//! A run of ties in a column, such as its zeros or one answer of a scale, is the interval between
//! two quantiles of a normal variable. Each sweep draws those cells given the rest of
//! their rows, and correlates the result.
//!
//! A cell is drawn given only the columns that clearly predict it. Given all, chance correlations
//! would feed on themselves and grow far past what the number of rows suggests.

use std::hash::BuildHasher;

use ndarray::{Array2, ArrayView2, Axis, ShapeBuilder};
use numerics::dense::{self, SparseRegression};
use numerics::special::{LN_SQRT_2PI, normal_quantile};
use numerics::{NormalScores, simd, truncated_normal_quantile};
use rand::RngExt;
use resample::{Cancel, Purpose, Seed};
use rustc_hash::FxBuildHasher;

/// The sweeps, for each share of the information that the coarse columns lack, and their bounds.
const SWEEPS: f64 = 80.0;
const SWEEP_BOUNDS: (f64, f64) = (6.0, 36.0);

/// All rows get this many times the sweeps of a subsample, whose errors a vote averages out. So do
/// their shuffled copies, since chance correlations grow with the sweeps.
const WHOLE_FACTOR: usize = 4;

/// The most columns that a cell is drawn from.
pub(super) const MOST_PREDICTORS: usize = 12;

/// The bounds of a cell, on the scale of a standard normal variable. Those of a known cell are equal.
type Interval = [f32; 2];

/// The cells of a view that are not known exactly.
pub(super) struct Censored {
    rows: usize,
    /// For each column, the interval of each row, or nothing if all its cells are known.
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
    pub(super) fn new(rows: usize, columns: usize) -> Self {
        Self {
            rows,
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
        for (ties, _, bounds) in tied_runs(ranks) {
            for &(_, row) in ties {
                self.set(row, column, bounds.map(|bound| bound as f32));
            }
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

    fn set(&mut self, row: usize, column: usize, interval: Interval) {
        self.intervals[column].resize(self.rows, Interval::default());
        self.intervals[column][row] = interval;
    }

    /// The correlation matrix of the column-major `cells`, which are on the scale of a standard
    /// normal variable. The draws follow from the cells, and not from the order of the rows.
    pub(super) fn correlation(
        mut self,
        mut cells: Vec<f64>,
        holes: &[(usize, usize)],
        is_whole: bool,
        cancel: &Cancel,
    ) -> Array2<f64> {
        for &(row, column) in holes {
            self.set(row, column, [f32::NEG_INFINITY, f32::INFINITY]);
        }
        self.sort_rows(&mut cells);
        // Views that shared their draws would agree on the errors of those.
        let key = Vec::from_iter(self.information.iter().map(|x| x.to_bits()));
        let mut stream = Seed(FxBuildHasher.hash_one(key)).stream(Purpose::Draws, 0, 0);
        let lacking = 1.0 - self.mean_information(self.information.len());
        let sweeps = (SWEEPS * lacking).clamp(SWEEP_BOUNDS.0, SWEEP_BOUNDS.1) as usize;
        let sweeps = sweeps * if is_whole { WHOLE_FACTOR } else { 1 };
        let (burn_in, n) = (sweeps / 3, self.rows);

        let drawn = Vec::from_iter((0..self.intervals.len()).filter(|&k| self.has_ties(k)));
        let mut products = dense::gram(matrix(&cells, n));
        let mut sums = Vec::from_iter(cells.chunks_exact(n).map(simd::sum));
        let mut correlation = correlate(&products, &sums, n);
        let mut total = Array2::zeros(correlation.dim());
        let (mut means, mut uniforms) = (vec![0.0; n], vec![0_u16; n]);
        let cut = (n as f64).ln() / n as f64;
        for sweep in 0..sweeps {
            if cancel.check().is_err() {
                return correlation;
            }
            for &column in &drawn {
                let fit =
                    SparseRegression::forward(correlation.view(), column, MOST_PREDICTORS, cut);
                means.fill(0.0);
                for (predictor, slope) in fit.slopes {
                    simd::axpy(slope, &cells[predictor * n..][..n], &mut means);
                }
                stream.fill(&mut uniforms[..]);
                let (own, deviation) = (&mut cells[column * n..][..n], fit.unexplained.sqrt());
                draw(own, &self.intervals[column], &means, deviation, &uniforms);
                sums[column] = simd::sum(own);
            }
            update(&mut products, matrix(&cells, n), &drawn);
            correlation = correlate(&products, &sums, n);
            if sweep >= burn_in {
                total += &correlation;
            }
        }
        total / (sweeps - burn_in) as f64
    }

    /// Orders the rows by an arbitrary weighted sum of their cells.
    fn sort_rows(&mut self, cells: &mut [f64]) {
        let mut sums = vec![0.0; self.rows];
        for (column, k) in cells.chunks_exact(self.rows).zip(1..) {
            simd::axpy(f64::from(k).sin(), column, &mut sums);
        }
        let mut order = NormalScores::default();
        order.apply(&mut sums);
        let order = Vec::from_iter(order.ties().flatten().map(|&(_, row)| row));
        for (column, intervals) in cells.chunks_exact_mut(self.rows).zip(&mut self.intervals) {
            let sorted = Vec::from_iter(order.iter().map(|&row| column[row]));
            column.copy_from_slice(&sorted);
            if !intervals.is_empty() {
                *intervals = order.iter().map(|&row| intervals[row]).collect();
            }
        }
    }
}

fn matrix(cells: &[f64], rows: usize) -> ArrayView2<'_, f64> {
    ArrayView2::from_shape((rows, cells.len() / rows).f(), cells).expect("whole columns")
}

/// Draws the cells of a column that are not known, each from the normal distribution at its mean.
fn draw(
    cells: &mut [f64],
    intervals: &[Interval],
    means: &[f64],
    deviation: f64,
    uniforms: &[u16],
) {
    let (deviation, scale) = (deviation as f32, deviation.recip() as f32);
    let mut draws = Vec::from_iter(means.iter().map(|&mean| mean as f32));
    simd::vectorized(
        #[inline(always)]
        move || {
            // A loop of its own, since one double in it would halve the lanes.
            for ((mean, &[low, high]), &uniform) in draws.iter_mut().zip(intervals).zip(uniforms) {
                let share = (f32::from(uniform) + 0.5) / 65_536.0;
                let (low, high) = ((low - *mean) * scale, (high - *mean) * scale);
                *mean += deviation * truncated_normal_quantile(share, low, high);
            }
            for ((cell, &[low, high]), &draw) in cells.iter_mut().zip(intervals).zip(&draws) {
                *cell += f64::from(low < high) * (f64::from(draw) - *cell);
            }
        },
    );
}

/// Brings XᵀX up to date with the `drawn` columns of X.
fn update(products: &mut Array2<f64>, x: ArrayView2<'_, f64>, drawn: &[usize]) {
    if 3 * drawn.len() > x.ncols() {
        *products = dense::gram(x);
        return;
    }
    let fresh = dense::product(x.t().select(Axis(0), drawn).view(), x);
    for (&column, fresh) in drawn.iter().zip(fresh.rows()) {
        products.row_mut(column).assign(&fresh);
        products.column_mut(column).assign(&fresh);
    }
}

/// The correlations of columns of so many `rows`, from their `products` and `sums`.
fn correlate(products: &Array2<f64>, sums: &[f64], rows: usize) -> Array2<f64> {
    let mut centred = products.clone();
    for (mut row, &own) in centred.rows_mut().into_iter().zip(sums) {
        simd::axpy(
            -own / rows as f64,
            sums,
            row.as_slice_mut().expect("it is row-major"),
        );
    }
    super::moments::to_correlation(&mut centred);
    centred
}
