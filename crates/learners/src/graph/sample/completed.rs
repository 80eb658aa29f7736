//! Columns whose unknown cells are filled with draws, each given a few predictors.
//!
//! The draws are far noisier than rounding, so all this is in single precision.

use ndarray::{Array2, ArrayView2, Axis, ShapeBuilder};
use numerics::dense::{self, SparseRegression};
use numerics::{simd, truncated_normal_quantiles};
use rand::RngExt;
use resample::Stream;

/// The most columns that a cell is drawn from.
pub(super) const MOST_PREDICTORS: usize = 12;

/// The least deviation of a draw.
const LEAST_DEVIATION: f32 = 1e-3;

/// The bounds of a cell, on the scale of a standard normal variable. Those of a known cell are equal.
pub(super) type Interval = [f32; 2];

/// A column with cells that are not known.
struct Drawn {
    column: usize,
    intervals: Vec<Interval>,
    /// Each predictor with its slope.
    slopes: Vec<(usize, f32)>,
}

/// The state of the stochastic EM.
pub(super) struct Completed {
    rows: usize,
    /// Column-major. Each column is centred, and of length 1 or 0.
    cells: Vec<f32>,
    drawn: Vec<Drawn>,
    /// A constant column of length 1.
    constant: Vec<f32>,
    stream: Stream,
}

impl Completed {
    /// Starts from the column-major `cells`. A column without `intervals` is known.
    pub(super) fn new(mut cells: Vec<f32>, intervals: Vec<Vec<Interval>>, stream: Stream) -> Self {
        let (rows, mut drawn) = (cells.len() / intervals.len(), Vec::new());
        let constant = vec![(rows as f32).sqrt().recip(); rows];
        for ((column, cells), mut intervals) in (0..).zip(cells.chunks_mut(rows)).zip(intervals) {
            for (interval, &cell) in intervals.iter_mut().zip(&*cells) {
                if interval[0] == interval[1] {
                    *interval = [cell; 2];
                }
            }
            standardise(cells, &constant);
            drawn.extend((!intervals.is_empty()).then_some(Drawn {
                column,
                intervals,
                slopes: Vec::new(),
            }));
        }
        Self {
            rows,
            cells,
            drawn,
            constant,
            stream,
        }
    }

    /// Gives each drawn column the predictors that are worth the BIC's price.
    pub(super) fn choose_predictors(&mut self, correlation: &Array2<f32>) {
        let (matrix, cut) = (
            correlation.view(),
            (self.rows as f32).ln() / self.rows as f32,
        );
        for own in &mut self.drawn {
            own.slopes = SparseRegression::forward(matrix, own.column, MOST_PREDICTORS, cut).slopes;
        }
    }

    /// Draws each column anew. If it `refits`, each slope first takes a step of coordinate descent.
    pub(super) fn sweep(&mut self, refits: bool) {
        let n = self.rows;
        let (mut residuals, mut shares) = (vec![0.0; n], vec![0_u16; n]);
        for own in &mut self.drawn {
            let cells = |column: usize| &self.cells[column * n..][..n];
            residuals.copy_from_slice(cells(own.column));
            simd::subtract_all(
                &own.slopes,
                |(predictor, slope)| (slope, cells(predictor)),
                &mut residuals,
            );
            for (predictor, slope) in own.slopes.iter_mut().filter(|_| refits) {
                *slope += take_out(cells(*predictor), &mut residuals);
            }
            let deviation = simd::single_dot(&residuals, &residuals).sqrt();

            let (cells, scale) = (&mut self.cells[own.column * n..][..n], (n as f32).sqrt());
            for (cell, residual) in cells.iter_mut().zip(&residuals) {
                *cell = (*cell - residual) * scale;
            }
            self.stream.fill(&mut shares[..]);
            let deviation = deviation.max(LEAST_DEVIATION);
            truncated_normal_quantiles(cells, deviation, &own.intervals, &shares);
            standardise(cells, &self.constant);
        }
    }

    /// The correlations of the columns.
    pub(super) fn correlation(&self) -> Array2<f32> {
        dense::single_gram(self.matrix())
    }

    /// Brings the `correlation` up to date with the draws.
    pub(super) fn update(&self, correlation: &mut Array2<f32>) {
        let x = self.matrix();
        let drawn = Vec::from_iter(self.drawn.iter().map(|own| own.column));
        if 3 * drawn.len() > x.ncols() {
            *correlation = self.correlation();
            return;
        }
        let fresh = dense::single_product(x.t().select(Axis(0), &drawn).view(), x);
        for (&column, fresh) in drawn.iter().zip(fresh.rows()) {
            correlation.row_mut(column).assign(&fresh);
            correlation.column_mut(column).assign(&fresh);
        }
    }

    fn matrix(&self) -> ArrayView2<'_, f32> {
        let shape = (self.rows, self.cells.len() / self.rows).f();
        ArrayView2::from_shape(shape, &self.cells).expect("whole columns")
    }
}

/// Regresses a `column` of length 1 out of the `cells`, and returns the slope.
fn take_out(column: &[f32], cells: &mut [f32]) -> f32 {
    let slope = simd::single_dot(column, cells);
    simd::axpy(-slope, column, cells);
    slope
}

/// Centres a column, and scales it to length 1 unless nothing is left.
fn standardise(cells: &mut [f32], constant: &[f32]) {
    take_out(constant, cells);
    let length = simd::single_dot(cells, cells).sqrt();
    let scale = if length > 0.0 { length.recip() } else { 0.0 };
    cells.iter_mut().for_each(|x| *x *= scale);
}
