//! One stage of the central path, by coordinate descent.
//!
//! The barrier is hₛ(W) = −ln det(sI − W∘W) + p ln s. With M = (sI − W∘W)⁻¹, its part that depends
//! on the weights w into one child j is −ln(s − Σᵢ cᵢwᵢ²), where cᵢ = Mⱼᵢ/Mⱼⱼ does not depend on
//! them. So each child's problem is convex, no step leaves the domain, and M follows by a rank-one
//! update.
//!
//! A node may have a weight on itself, as in the paper. The barrier wears it away, but until then it
//! competes with weak parents, which leads to better optima.

use graph_core::Constraints;
use ndarray::Array2;
use numerics::{Columns, dense, simd};
use resample::{Cancel, Failure};

use super::coordinate::{Coordinate, LEAST_SLACK};
use crate::graph::Sample;
use crate::graph::undirected::kernels::subtract;

/// The most that a weight w moves in one sweep, as a share of 1 + |w|. With short steps all
/// children compete for their edges together, as under gradient descent, and their order matters
/// little.
const REACH: f64 = 0.01;

/// A stage ends when no weight moves by this share.
const TOLERANCE: f64 = 3e-4;

/// A move below this share of a weight is not worth making.
const NEGLIGIBLE: f64 = TOLERANCE / 10.0;

const MOST_SWEEPS: usize = 2000;

/// The entry of W∘W for a required edge, whatever its weight, so that it bars cycles even when the
/// data do not support it.
const REQUIRED_SQUARE: f64 = 0.25;

/// The square matrix with `entry(j, i)` at place i of column j. Its padding spares loops a remainder.
fn square(size: usize, entry: impl Fn(usize, usize) -> f64) -> Columns {
    let mut columns = Columns::with_capacity(size, size);
    for j in 0..size {
        columns.push((0..size).map(|i| entry(j, i)));
    }
    columns
}

pub(super) struct Solver<'a> {
    constraints: &'a Constraints,
    size: usize,
    lambda: f64,
    covariance: Columns,
    /// Column j holds the weights w into j.
    weights: Columns,
    /// Column j holds the covariance of j's residual with each variable.
    pulls: Columns,
    /// Mᵀ. Column j holds the weights of the walks that end at j.
    walks: Columns,
    /// Mδ, for the change δ to one column of W∘W that M has yet to follow.
    new_walks: Vec<f64>,
}

impl<'a> Solver<'a> {
    pub(super) fn new(sample: &'a Sample, lambda: f64) -> Self {
        let (size, deviations) = (sample.variables(), sample.deviations());
        let covariance = |i, j| sample.correlations_of(i)[j] * deviations[i] * deviations[j];
        Self {
            constraints: sample.constraints(),
            size,
            lambda,
            pulls: square(size, covariance),
            covariance: square(size, covariance),
            new_walks: vec![0.0; size.next_multiple_of(numerics::LANES)],
            weights: square(size, |_, _| 0.0),
            walks: Columns::default(),
        }
    }

    /// The weights, as `[child, parent]`.
    pub(super) fn weights(&self) -> Array2<f64> {
        Array2::from_shape_fn((self.size, self.size), |(j, i)| self.weights.padded(j)[i])
    }

    /// Descends until no weight moves. The bound `radius` is raised if W starts outside it.
    pub(super) fn minimise(
        &mut self,
        mu: f64,
        radius: f64,
        cancel: &Cancel,
    ) -> Result<(), Failure> {
        let mut radii = (0..10).map(|raise| radius + 0.1 * f64::from(raise));
        let lost = "dagma lost its precision; put the columns on similar scales";
        let walks = radii.find_map(|radius| self.walks_within(radius));
        self.walks = walks.ok_or_else(|| Failure::Fit(lost.to_owned()))?;
        for _ in 0..MOST_SWEEPS {
            let mut largest = 0.0_f64;
            for child in 0..self.size {
                cancel.check()?;
                largest = largest.max(simd::vectorized(
                    #[inline(always)]
                    || self.update_child(child, mu),
                ));
            }
            if largest < TOLERANCE {
                break;
            }
        }
        Ok(())
    }

    /// Mᵀ, if the spectral radius of W∘W is below `radius`: just then are its row sums positive.
    fn walks_within(&self, radius: f64) -> Option<Columns> {
        let entry = |(to, from): (usize, usize)| match self.constraints.requires(from, to) {
            true => -REQUIRED_SQUARE,
            false => f64::from(from == to) * radius - self.weights.padded(to)[from].powi(2),
        };
        let matrix = Array2::from_shape_fn((self.size, self.size), entry);
        let walks = dense::inverse(matrix.view())?.matrix;
        let is_inside = walks.rows().into_iter().all(|row| row.sum() > 0.0);
        is_inside.then(|| square(self.size, |to, from| walks[[to, from]]))
    }

    /// Moves each weight into `child` towards its best value, and returns the largest move.
    #[inline(always)]
    fn update_child(&mut self, child: usize, mu: f64) -> f64 {
        let (weights, pulls) = (self.weights.padded_mut(child), self.pulls.padded_mut(child));
        let first_slack = self.walks.padded(child)[child].recip();
        let (mut slack, mut largest) = (first_slack, 0.0_f64);
        self.new_walks.fill(0.0);
        for parent in 0..self.size {
            let old = weights[parent];
            let is_required = self.constraints.requires(parent, child);
            let lambda = if is_required { 0.0 } else { self.lambda };
            let stays_out = old == 0.0 && pulls[parent].abs() <= lambda;
            if stays_out || self.constraints.forbids(parent, child) {
                continue;
            }
            let (covariances, walks) = (self.covariance.padded(parent), self.walks.padded(parent));
            let in_barrier = f64::from(!is_required);
            let feedback = in_barrier * (walks[child] * first_slack).max(0.0);
            let coordinate = Coordinate {
                variance: covariances[parent],
                pull: pulls[parent] + covariances[parent] * old,
                lambda,
                feedback,
                slack: (slack + feedback * old * old).max(LEAST_SLACK),
                mu,
            };
            let unit = 1.0 + old.abs();
            let step = (coordinate.minimiser() - old).clamp(-REACH * unit, REACH * unit);
            if step.abs() <= NEGLIGIBLE * old.abs() {
                continue;
            }
            weights[parent] += step;
            largest = largest.max(step.abs() / unit);
            let growth = in_barrier * step * (2.0 * old + step);
            slack -= feedback * growth;
            subtract(pulls, step, covariances);
            subtract(&mut self.new_walks, -growth, walks);
        }
        if largest > 0.0 {
            self.update_walks(child);
        }
        largest
    }

    /// Sherman and Morrison's formula for a change δ to column j of W∘W: M += Mδ·Mⱼ./(1 − Mⱼ.δ).
    #[inline(always)]
    fn update_walks(&mut self, child: usize) {
        let scale = (1.0 - self.new_walks[child]).recip();
        for end in 0..self.size {
            let walks = self.walks.padded_mut(end);
            if walks[child] != 0.0 {
                subtract(walks, -scale * walks[child], &self.new_walks);
            }
        }
    }
}
