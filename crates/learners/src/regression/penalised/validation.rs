//! The choice of λ by cross-validation.

use resample::{Context, Failure};

use super::path::{Path, Problem};

/// Each λ is this share of the one before.
const STRIDE: f64 = 0.88;
/// The walk ends this many points after the lowest held-out deviance, or at this score statistic.
const PATIENCE: usize = 5;
const LEAST_Z: f64 = 0.1;
const TOLERANCE: f64 = 0.01;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Validation {
    pub folds: usize,
    /// How many standard errors above the lowest held-out deviance a sparser point may lie.
    pub slack: f64,
}

struct Point {
    lambda: f64,
    deviance: f64,
    standard_error: f64,
}

impl Validation {
    /// Walks all folds' paths down together from the start of `whole`, the path on all rows.
    pub(super) fn choose(
        self,
        problem: &Problem<'_>,
        whole: &Path<'_>,
        folds: &[Vec<u32>],
        context: &Context,
    ) -> Result<f64, Failure> {
        if folds.len() < 2 {
            let cause = "cross-validation needs at least two rows or groups in a subsample";
            return Err(Failure::Fit(cause.to_owned()));
        }
        let (eta, mut paths) = (whole.eta(), Vec::new());
        for fold in folds {
            paths.push(Path::new(problem, &eta, fold, TOLERANCE, &context.cancel)?);
        }
        let mut lambda = paths
            .iter()
            .map(Path::lambda)
            .fold(whole.lambda(), f64::max);
        let (mut points, mut best) = (vec![Point::of(lambda, &paths)], 0);
        while points.len() <= best + PATIENCE && lambda > whole.lambda_of(LEAST_Z) {
            lambda *= STRIDE;
            paths.iter_mut().try_for_each(|path| path.descend(lambda))?;
            points.push(Point::of(lambda, &paths));
            if points[points.len() - 1].deviance < points[best].deviance {
                best = points.len() - 1;
            }
            if paths.iter().any(Path::is_saturated) {
                break;
            }
        }
        let bound = points[best].deviance + self.slack * points[best].standard_error;
        let sparsest = points.iter().find(|point| point.deviance <= bound);
        Ok(sparsest.unwrap_or(&points[best]).lambda)
    }
}

impl Point {
    /// The held-out deviance per unit of prior weight, and its standard error between folds.
    fn of(lambda: f64, paths: &[Path<'_>]) -> Self {
        let folds: Vec<(f64, f64)> = paths.iter().map(Path::held_out).collect();
        let mass: f64 = folds.iter().map(|fold| fold.1).sum();
        let deviance = folds.iter().map(|fold| fold.0).sum::<f64>() / mass;
        let weighed = folds.iter().filter(|fold| fold.1 > 0.0);
        let squares = weighed.map(|(own, weight)| weight * (own / weight - deviance).powi(2));
        Self {
            lambda,
            deviance,
            standard_error: (squares.sum::<f64>() / mass / (folds.len() - 1) as f64).sqrt(),
        }
    }
}
