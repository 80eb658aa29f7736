//! The rows of a view as the columns that are correlated.

use dataset::Table;
use ndarray::{ArrayView2, ShapeBuilder};
use numerics::{NormalScores, Threads, dense};
use resample::correlated::{missing_rows, normalize_exactly};

use super::adjusters::Adjusters;
use super::latent::Censored;
use super::margins::Margin;
use super::missing::{self, Incomplete};
use super::{Moments, Sample, Transform, basis};

/// Past this many columns, their products are a good part of a fit.
const MANY: usize = 256;

/// The view's columns and then the adjusters, centred and scaled to unit length over their observed
/// cells. A column with censored cells holds its normal scores instead.
pub(super) struct Columns {
    /// Column-major, with zero in a hole and throughout a constant column.
    cells: Vec<f64>,
    deviations: Vec<f64>,
    /// The missing cells of the columns that vary, as (row, column).
    holes: Vec<(usize, usize)>,
    censored: Censored,
}

impl Columns {
    pub(super) fn gather(sample: &Sample, adjusters: &Adjusters) -> Self {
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
                    Margin::Values | Margin::Categories => {
                        let parts = source.composition.iter();
                        parts.for_each(|parts| parts.take_logs(block, view.rows()));
                    }
                    margin @ (Margin::Scores | Margin::Latent) => {
                        // A learner that uses the units keeps them, unless the user asked for ranks.
                        let keeps_units = source.preparation.transform == Transform::Auto;
                        own_deviation = keeps_units.then(|| standardise(&mut block.to_vec()).0);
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
                    false => standardise(column),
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

    /// The number of complete, exact rows that the columns are worth.
    pub(super) fn worth(&self, sample: &Sample, adjusters: &Adjusters) -> f64 {
        let complete =
            missing::effective_rows(sample.positions.len(), self.deviations.len(), &self.holes);
        (complete - adjusters.basis.len() as f64) * self.censored.mean_information(sample.columns())
    }

    /// The moments, which are worth so many `rows`.
    pub(super) fn correlate(mut self, sample: &Sample, rows: usize) -> Moments {
        let (n, width) = (sample.positions.len(), self.deviations.len());
        let cancel = &sample.source.preparation.cancel;
        let x = ArrayView2::from_shape((n, width).f(), &self.cells).expect("whole columns");
        let mut correlation = if !self.censored.is_empty() {
            let columns = self.cells.chunks_exact_mut(n).enumerate();
            let (exact, scale) = (
                columns.filter(|(k, _)| !self.censored.has_ties(*k)),
                (n as f64).sqrt(),
            );
            exact.for_each(|(_, column)| column.iter_mut().for_each(|x| *x *= scale));
            let is_whole = sample.threads == Threads::Pool;
            (self.censored).correlation(self.cells, &self.holes, is_whole, cancel)
        } else if !self.holes.is_empty() {
            let covariance = Incomplete::new(x, &self.holes).covariance(cancel);
            return Moments::of_covariance(covariance, rows).in_units(&self.deviations);
        } else if sample.threads == Threads::Pool {
            dense::par_gram(x)
        } else if sample.source.preparation.allows_rounding && width > MANY {
            dense::single_gram(x.mapv(|x| x as f32).view()).mapv(f64::from)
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
    let missing = missing_rows(column);
    missing.iter().for_each(|&row| column[row] = 0.0);
    missing
}

/// Centres a column and scales it to unit length. Returns its standard deviation and the rows that
/// are missing, which become zero.
fn standardise(column: &mut [f64]) -> (f64, Vec<usize>) {
    let missing = missing_rows(column);
    let observed = (column.len() - missing.len()).max(1) as f64;
    (normalize_exactly(column).length / observed.sqrt(), missing)
}
