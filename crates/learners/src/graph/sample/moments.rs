//! The correlation matrix and standard deviations of a view.

use dataset::Table;
use ndarray::{Array1, Array2, ArrayView2, ShapeBuilder};
use numerics::{NormalScores, Threads, dense, simd};

use super::adjusters::Adjusters;
use super::latent::Censored;
use super::margins::Margin;
use super::missing::{self, Incomplete};
use super::{Sample, Transform, basis, composition, limits};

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
        let (source, n) = (&sample.source, sample.positions.len());
        let adjusters = Adjusters::of(&source.preparation, &sample.positions);
        let columns = Columns::gather(sample, &adjusters);

        let complete = missing::effective_rows(n, columns.deviations.len(), &columns.holes);
        let information = columns.censored.mean_information(sample.columns());
        let rows = (complete - adjusters.basis.len() as f64) * information;
        let rows = (rows / source.preparation.design_effect).round() as usize;

        let mut moments = columns.correlate(sample, rows.max(limits::FEWEST_ROWS));
        if !adjusters.basis.is_empty() {
            let left = adjusters.condition(&moments.correlation);
            moments = Self::of_covariance(left, moments.rows).in_units(&moments.deviations);
        }
        if let Some(parts) = &source.composition {
            let loading = |column| parts.loadings[sample.variable_of(column)];
            let loadings = Array1::from_shape_fn(sample.columns(), loading);
            let abundances =
                composition::without_size(&moments.covariance(), &loadings, moments.rows);
            moments = Self::of_covariance(abundances, moments.rows);
        }
        moments
    }

    /// Scales a covariance matrix, in which a variable of zero variance is constant.
    pub(super) fn of_covariance(mut matrix: Array2<f64>, rows: usize) -> Self {
        Self {
            deviations: to_correlation(&mut matrix),
            correlation: matrix,
            rows,
        }
    }

    /// The moments of columns that had been divided by these `units`.
    fn in_units(mut self, units: &[f64]) -> Self {
        let deviations = self.deviations.iter_mut().zip(units);
        deviations.for_each(|(deviation, unit)| *deviation *= unit);
        self
    }

    fn covariance(&self) -> Array2<f64> {
        let entry = |(i, j)| self.correlation[[i, j]] * (self.deviations[i] * self.deviations[j]);
        Array2::from_shape_fn(self.correlation.dim(), entry)
    }
}

/// Scales a covariance matrix to a unit diagonal, and returns the standard deviations.
pub(super) fn to_correlation(matrix: &mut Array2<f64>) -> Vec<f64> {
    let deviations: Vec<f64> = matrix.diag().iter().map(|entry| entry.sqrt()).collect();
    for (mut row, &own) in matrix.rows_mut().into_iter().zip(&deviations) {
        for (entry, other) in row.iter_mut().zip(&deviations) {
            *entry = if *entry == 0.0 {
                0.0
            } else {
                *entry / (own * other)
            };
        }
    }
    matrix.diag_mut().fill(1.0);
    deviations
}

/// The view's columns and then the adjusters, centred and scaled to unit length over their observed
/// cells. A column with censored cells holds its normal scores instead.
struct Columns {
    /// Column-major, with zero in a hole and throughout a constant column.
    cells: Vec<f64>,
    deviations: Vec<f64>,
    /// The missing cells of the columns that vary, as (row, column).
    holes: Vec<(usize, usize)>,
    censored: Censored,
}

impl Columns {
    fn gather(sample: &Sample, adjusters: &Adjusters) -> Self {
        let (source, n, view) = (&sample.source, sample.positions.len(), sample.view());
        let mut cells = vec![0.0; n * sample.columns()];
        let (mut deviations, mut holes) = (Vec::new(), Vec::new());
        let mut censored = Censored::new(n, sample.columns() + adjusters.basis.len());
        let mut ranks = NormalScores::default();
        for (variable, column) in source.table.iter().flat_map(Table::columns).enumerate() {
            let block = sample.block(variable);
            let block = &mut cells[block.start * n..block.end * n];
            let mut own_deviation = None;
            if let Some(numbers) = column.numbers() {
                let (block, curves) = block.split_at_mut(n);
                view.gather(variable, numbers, block);
                basis::expand(block, curves, &mut ranks);
                match source.margins[variable] {
                    Margin::Values => {
                        let parts = source.composition.iter();
                        parts.for_each(|parts| parts.take_logs(block, view.rows()));
                    }
                    margin @ (Margin::Scores | Margin::Latent) => {
                        // A learner that uses the units keeps them, unless the user asked for ranks.
                        let keeps_units = source.preparation.transform == Transform::Auto;
                        own_deviation = keeps_units.then(|| normalise(&mut block.to_vec()).0);
                        ranks.apply(block);
                        if margin == Margin::Latent {
                            censored.add_ties(deviations.len(), &ranks);
                        }
                    }
                }
            } else if let Some(categories) = sample.categories(variable) {
                categories.embed(block);
            }
            for column in block.chunks_exact_mut(n) {
                let (deviation, missing) = match censored.has_ties(deviations.len()) {
                    true => (1.0, fill_holes(column)),
                    false => normalise(column),
                };
                if deviation > 0.0 {
                    holes.extend(missing.into_iter().map(|row| (row, deviations.len())));
                }
                deviations.push(own_deviation.take().unwrap_or(deviation));
            }
        }
        cells.extend(adjusters.basis.iter().flatten());
        deviations.extend(adjusters.basis.iter().map(|_| 1.0));
        Self {
            cells,
            deviations,
            holes,
            censored,
        }
    }

    /// The moments, which are worth so many `rows`.
    fn correlate(mut self, sample: &Sample, rows: usize) -> Moments {
        let (n, width) = (sample.positions.len(), self.deviations.len());
        let cancel = &sample.source.preparation.cancel;
        let x = ArrayView2::from_shape((n, width).f(), &self.cells).expect("whole columns");
        let mut correlation = if !self.censored.is_empty() {
            let columns = self.cells.chunks_exact_mut(n).enumerate();
            let (exact, scale) = (
                columns.filter(|(k, _)| !self.censored.has_ties(*k)),
                (n as f64).sqrt(),
            );
            exact.for_each(|(_, column)| map(column, |x| x * scale));
            let is_whole = sample.threads == Threads::Pool;
            (self.censored).correlation(self.cells, &self.holes, is_whole, cancel)
        } else if !self.holes.is_empty() {
            let covariance = Incomplete::new(x, &self.holes).covariance(cancel);
            return Moments::of_covariance(covariance, rows).in_units(&self.deviations);
        } else if sample.threads == Threads::Pool {
            dense::par_gram(x)
        } else {
            dense::gram(x)
        };
        correlation.diag_mut().fill(1.0);
        Moments {
            correlation,
            deviations: self.deviations,
            rows,
        }
    }
}

/// Sets the missing cells to zero, and returns their rows.
fn fill_holes(column: &mut [f64]) -> Vec<usize> {
    let missing = Vec::from_iter((0..column.len()).filter(|&row| column[row].is_nan()));
    missing.iter().for_each(|&row| column[row] = 0.0);
    missing
}

/// Centres a column and scales it to unit length. Returns its standard deviation and the rows that
/// are missing, which become zero.
pub(super) fn normalise(column: &mut [f64]) -> (f64, Vec<usize>) {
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
