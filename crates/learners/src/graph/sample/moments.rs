//! The correlation matrix and standard deviations of a view.

use dataset::Table;
use ndarray::{Array2, ArrayView2, ShapeBuilder};
use numerics::{NormalScores, Threads, dense, simd};

use super::missing::Incomplete;
use super::{Sample, Transform};

/// All that a Gaussian learner needs of the rows.
#[derive(Debug)]
pub(super) struct Moments {
    pub(super) correlation: Array2<f64>,
    pub(super) deviations: Vec<f64>,
    /// The effective number of rows.
    pub(super) rows: usize,
}

impl Moments {
    pub(super) fn of(sample: &Sample) -> Self {
        let Columns {
            cells,
            deviations,
            holes,
        } = Columns::gather(sample);
        let (rows, width) = (sample.positions.len(), sample.columns());
        let x = ArrayView2::from_shape((rows, width).f(), &cells).expect("whole columns");
        if holes.is_empty() {
            let mut correlation = match sample.threads {
                Threads::One => dense::gram(x),
                Threads::Pool => dense::par_gram(x),
            };
            correlation.diag_mut().fill(1.0);
            return Self {
                correlation,
                deviations,
                rows,
            };
        }
        let incomplete = Incomplete::new(x, &holes);
        let rows = incomplete.effective_rows();
        let mut moments = Self::of_covariance(incomplete.covariance(), rows);
        for (estimated, observed) in moments.deviations.iter_mut().zip(deviations) {
            *estimated *= observed;
        }
        moments
    }

    /// Scales a covariance matrix, in which a variable of zero variance is constant.
    pub(super) fn of_covariance(mut matrix: Array2<f64>, rows: usize) -> Self {
        let deviations: Vec<f64> = matrix.diag().iter().map(|entry| entry.sqrt()).collect();
        for ((i, j), entry) in matrix.indexed_iter_mut() {
            if *entry != 0.0 {
                *entry /= deviations[i] * deviations[j];
            }
        }
        matrix.diag_mut().fill(1.0);
        Self {
            correlation: matrix,
            deviations,
            rows,
        }
    }
}

/// The view's columns, centred and scaled to unit length over their observed cells.
struct Columns {
    /// Column-major, with zero in a hole and throughout a constant column.
    cells: Vec<f64>,
    deviations: Vec<f64>,
    /// The missing cells of the columns that vary, as (row, column).
    holes: Vec<(usize, usize)>,
}

impl Columns {
    fn gather(sample: &Sample) -> Self {
        let (n, view) = (sample.positions.len(), sample.view());
        let mut cells = vec![0.0; n * sample.columns()];
        let (mut deviations, mut holes) = (Vec::new(), Vec::new());
        let mut normal_scores = NormalScores::default();
        let columns = sample.source.table.iter().flat_map(Table::columns);
        for (variable, column) in columns.enumerate() {
            let block = sample.block(variable);
            let block = &mut cells[block.start * n..block.end * n];
            if let Some(numbers) = column.numbers() {
                view.gather(variable, numbers, block);
                if sample.source.transform == Transform::Rank {
                    normal_scores.apply(block);
                }
            } else if let Some(categories) = sample.categories(variable) {
                categories.embed(block);
            }
            for column in block.chunks_exact_mut(n) {
                let (deviation, missing) = normalise(column);
                if deviation > 0.0 {
                    holes.extend(missing.into_iter().map(|row| (row, deviations.len())));
                }
                deviations.push(deviation);
            }
        }
        Self {
            cells,
            deviations,
            holes,
        }
    }
}

/// Centres a column and scales it to unit length. Returns its standard deviation and the rows that
/// are missing, which become zero.
fn normalise(column: &mut [f64]) -> (f64, Vec<usize>) {
    // Measuring from one of the values removes a large offset before any sum can round it, and
    // turns a constant column into exact zeros.
    let origin = column.iter().copied().find(|x| !x.is_nan()).unwrap_or(0.0);
    map(column, |x| x - origin);
    let mut total = simd::sum(column);
    let mut missing = Vec::new();
    if total.is_nan() {
        missing.extend((0..column.len()).filter(|&row| column[row].is_nan()));
        total = column.iter().filter(|x| !x.is_nan()).sum();
    }
    let observed = (column.len() - missing.len()).max(1) as f64;
    let mean = total / observed;
    map(column, |x| if x.is_nan() { 0.0 } else { x - mean });
    let length = length(column);
    let scale = if length > 0.0 { length.recip() } else { 0.0 };
    map(column, |x| x * scale);
    (length / observed.sqrt(), missing)
}

/// The Euclidean length, even where the squares overflow or vanish.
fn length(column: &[f64]) -> f64 {
    let squares = simd::dot(column, column);
    if (1e-200..1e200).contains(&squares) {
        return squares.sqrt();
    }
    let length = column.iter().fold(0.0, |length, x| x.hypot(length));
    if length.is_normal() { length } else { 0.0 }
}

#[inline(always)]
fn map(column: &mut [f64], change: impl Fn(f64) -> f64) {
    simd::vectorized(
        #[inline(always)]
        || {
            for x in column {
                *x = change(*x);
            }
        },
    );
}
