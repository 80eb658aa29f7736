//! The covariance of log abundances, from that of parts of a whole.
//!
//! The logarithm of a part is that of its true abundance plus a size that the row's parts share.
//! Centring the row (Aitchison's clr) removes the size, but leaves a singular covariance in which
//! every pair leans negative. So the size is treated as a hidden variable, and estimated by EM
//! under a sparse graph.

use ndarray::{Array1, Array2};
use numerics::dense::{Cholesky, SparseRegression};

use super::completed::MOST_PREDICTORS;
use super::composition::FEWEST_PARTS;
use super::moments;

const MOST_STEPS: usize = 40;

/// EM stops once the weights of the parts in the size change by less than this in all.
const TOLERANCE: f64 = 0.002;

/// The first steps admit only strong links, since the size still distorts the weak ones.
const CAUTIOUS_STEPS: usize = 4;

/// Among no more parts than this, each has so much say in the size that EM has many optima. It then
/// also starts once for each part, with this share of the weight moved there.
const FEW_PARTS: usize = 16;
const LEANING: f64 = 0.25;

/// The covariance of the log abundances, from that of the logarithms in so many `rows`.
pub(super) fn without_size(logs: &Array2<f64>, loadings: &Array1<f64>, rows: usize) -> Array2<f64> {
    let loadings = loadings * &logs.diag().mapv(|variance| f64::from(variance > 0.0));
    let parts = Vec::from_iter((0..loadings.len()).filter(|&k| loadings[k] > 0.0));
    if parts.len() < FEWEST_PARTS {
        return logs.clone();
    }
    let problem = Problem {
        logs,
        loadings,
        rows,
    };
    let even = &problem.loadings / problem.loadings.dot(&problem.loadings);
    let first = problem.climb(even.clone(), CAUTIOUS_STEPS);
    if parts.len() > FEW_PARTS {
        return first.covariance;
    }
    let from_part = |&part: &usize| {
        let mut weights = &even * (1.0 - LEANING);
        weights[part] += LEANING / problem.loadings[part];
        problem.climb(weights, 0)
    };
    let all = [first].into_iter().chain(parts.iter().map(from_part));
    let scored = all.map(|optimum| {
        (
            problem.bic(&optimum.precision).unwrap_or(f64::INFINITY),
            optimum,
        )
    });
    let best = scored.min_by(|a, b| a.0.total_cmp(&b.0));
    best.expect("there is a first").1.covariance
}

struct Problem<'a> {
    logs: &'a Array2<f64>,
    loadings: Array1<f64>,
    rows: usize,
}

/// The covariance of the log abundances, and a sparse estimate of its inverse.
struct Optimum {
    covariance: Array2<f64>,
    precision: Array2<f64>,
}

impl Problem<'_> {
    /// With the precision K and the loadings u, a row's size is wᵀy, where w = Ku/(uᵀKu), give or take
    /// a variance of 1/(uᵀKu). Each step removes that estimate, adds its variance back, and estimates K
    /// again by sparse regressions.
    fn climb(&self, mut weights: Array1<f64>, cautious_steps: usize) -> Optimum {
        let (rows, mut covariance) = (self.rows as f64, self.less_size(&weights, 0.0));
        // The start is singular, so the first step links nothing.
        let mut precision = sparse_precision(&covariance, 0, 0.0);
        for step in 0..MOST_STEPS {
            let pulls = precision.dot(&self.loadings);
            let certainty = pulls.dot(&self.loadings);
            if !(certainty > 0.0 && certainty.is_finite()) {
                break;
            }
            let last = weights.clone();
            // Without links, K would take a leaning start back to the even one.
            if step > 0 || cautious_steps > 0 {
                weights = pulls / certainty;
            }
            covariance = self.less_size(&weights, certainty.recip());
            if step > cautious_steps && (last - &weights).abs().sum() < TOLERANCE {
                break;
            }
            let caution = (cautious_steps.saturating_sub(step + 1) as f64).exp2();
            let most = MOST_PREDICTORS.min(self.rows / 5);
            precision = sparse_precision(&covariance, most, caution * 2.0 * rows.ln() / rows);
        }
        Optimum {
            covariance,
            precision,
        }
    }

    /// The covariance without the size that these `weights` give, but with its `uncertainty`.
    fn less_size(&self, weights: &Array1<f64>, uncertainty: f64) -> Array2<f64> {
        let with_size = self.logs.dot(weights);
        let variance = with_size.dot(weights) + uncertainty;
        Array2::from_shape_fn(self.logs.dim(), |(i, j)| {
            let (u, v) = (self.loadings[i], self.loadings[j]);
            self.logs[[i, j]] - (u * with_size[j] + v * with_size[i]) + u * v * variance
        })
    }

    /// The BIC of a `precision`, if it is positive definite, with the size integrated out.
    fn bic(&self, precision: &Array2<f64>) -> Option<f64> {
        let (precision, rows) = ((precision + &precision.t()) / 2.0, self.rows as f64);
        let log_determinant = Cholesky::new(precision.view()).ok()?.log_determinant();
        let pulls = precision.dot(&self.loadings);
        let certainty = pulls.dot(&self.loadings);
        let misfit = (&precision * self.logs).sum() - self.logs.dot(&pulls).dot(&pulls) / certainty;
        let links = precision.iter().filter(|&&entry| entry != 0.0).count() as f64 / 2.0;
        Some(rows * (misfit - log_determinant + certainty.ln()) + links * rows.ln())
    }
}

/// K, each of whose rows comes from a regression on at `most` so many columns.
fn sparse_precision(covariance: &Array2<f64>, most: usize, cut: f64) -> Array2<f64> {
    let mut correlation = covariance.clone();
    let deviations = moments::to_correlation(&mut correlation);
    let mut precision = Array2::eye(deviations.len());
    for own in (0..deviations.len()).filter(|&own| deviations[own] > 0.0) {
        let fit = SparseRegression::forward(correlation.view(), own, most, cut);
        for (other, slope) in fit.slopes.into_iter().chain([(own, -1.0)]) {
            precision[[own, other]] =
                -slope / (fit.unexplained * deviations[own] * deviations[other]);
        }
    }
    precision
}
