//! The correlations of normal variables that are seen only as intervals, by stochastic EM.
//!
//! A run of ties in a column, such as its zeros or one answer of a scale, is the interval between
//! two quantiles of a normal variable. Each sweep draws those cells given the rest of
//! their rows, and the estimate is the mean correlation of the results.
//!
//! A cell is drawn given only the columns that clearly predict it. Given all, chance correlations
//! would feed on themselves and grow far past what the number of rows suggests.

use std::hash::BuildHasher;

use ndarray::{Array2, ArrayView2, Axis, ShapeBuilder};
use numerics::special::{LN_SQRT_2PI, normal_quantile};
use numerics::{NormalScores, dense, simd};
use resample::{Cancel, Purpose, Seed};
use rustc_hash::FxBuildHasher;

use super::completed::{Completed, Interval};
use super::moments::to_correlation;

/// The sweeps, for each share of the information that the coarse columns lack, and their bounds.
const SWEEPS: f64 = 80.0;
const SWEEP_BOUNDS: (f64, f64) = (6.0, 36.0);

/// All rows get this many times the sweeps of a subsample, whose errors a vote averages out. So do
/// their shuffled copies, since chance correlations grow with the sweeps.
const WHOLE_FACTOR: usize = 4;

/// A *round* sweeps, correlates, and chooses the predictors anew. The last two grow with the number of
/// columns, so it sweeps once for each so many of them, unless that leaves too few rounds.
const COLUMNS_PER_SWEEP: usize = 200;
const FEWEST_ROUNDS: usize = 6;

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
        let stream = Seed(FxBuildHasher.hash_one(key)).stream(Purpose::Draws, 0, 0);
        let lacking = 1.0 - self.mean_information(self.information.len());
        let sweeps = (SWEEPS * lacking).clamp(SWEEP_BOUNDS.0, SWEEP_BOUNDS.1) as usize;
        let sweeps = sweeps * if is_whole { WHOLE_FACTOR } else { 1 };
        let (n, columns) = (self.rows, self.intervals.len());
        let per_round = columns.div_ceil(COLUMNS_PER_SWEEP);
        let per_round = per_round.min(sweeps.div_ceil(FEWEST_ROUNDS));

        // Exact relations among the known columns need double precision.
        let known = Vec::from_iter((0..columns).filter(|&column| !self.has_ties(column)));
        let x = ArrayView2::from_shape((n, columns).f(), &cells).expect("whole columns");
        let mut among_known = dense::gram(x.t().select(Axis(0), &known).t());
        to_correlation(&mut among_known);

        let cells = cells.into_iter().map(|x| x as f32).collect();
        let completed = Completed::new(cells, self.intervals, stream);
        let mut mean = mean_correlation(completed, sweeps.div_ceil(per_round), per_round, cancel);
        for ((i, j), &r) in among_known.indexed_iter() {
            mean[[known[i], known[j]]] = r;
        }
        mean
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

/// The mean of the correlations after so many `rounds`, but for the first third.
fn mean_correlation(
    mut completed: Completed,
    rounds: usize,
    per_round: usize,
    cancel: &Cancel,
) -> Array2<f64> {
    let (burn_in, mut correlation) = (rounds / 3, completed.correlation());
    let mut total = Array2::zeros(correlation.dim());
    for round in (0..rounds).take_while(|_| cancel.check().is_ok()) {
        completed.choose_predictors(&correlation);
        (0..per_round).for_each(|sweep| completed.sweep(sweep > 0));
        completed.update(&mut correlation);
        if round >= burn_in {
            total += &correlation;
        }
    }
    total.mapv(|sum: f32| f64::from(sum) / (rounds - burn_in) as f64)
}
