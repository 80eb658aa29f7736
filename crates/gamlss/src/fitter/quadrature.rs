//! Integrating out the effects of μ's leading grouping, by adaptive Gauss–Hermite quadrature
//! (Pinheiro and Bates 1995).
//!
//! The working model takes each level's effects to be normal given its rows. After a few binary,
//! counted or censored rows they are far from that, and variances and slopes come out too small.
//! The slope of the integrated log-likelihood is the mean score over each level's true posterior
//! (Fisher's identity), and the covariance is estimated by the mean square of the effects. So the
//! search needs only how far those two means are from their values under the working model.

use std::f64::consts::PI;

use ndarray::{Array1, Array2};
use numerics::dense::{Cholesky, symmetric_eigen};

use super::factor::Reduced;
use super::layout::{Layout, Seat};
use super::newton::Search;
use super::working::{WorkingModel, mean_weight};
use crate::family::Parameter::Mu;
use crate::family::{Detail, Likelihood};

/// The fewest and the most points along an axis, for a level with 1, 2, 3, and 4 or more effects.
const POINTS: [(usize, usize); 4] = [(15, 127), (7, 15), (4, 6), (2, 2)];
/// On a log or logit scale, the likelihood of a level without events falls from 1 to 0 within a few
/// units, however wide its posterior is. So the points should lie no further apart than this.
const SPACING: f64 = 1.25;

/// What the true posteriors add to the working model.
pub(super) struct Integral {
    /// For each parameter, what each row's score gains.
    pub tilts: Vec<Vec<f64>>,
    /// For each term of the leading grouping: its position in the design, and its
    /// [excess](super::variance::Variance::excess).
    pub excesses: Vec<(usize, f64)>,
}

/// The leading grouping, at the search's point. Values for its effects run level by level.
struct Levels<'a> {
    of_rows: &'a [u32],
    columns: Vec<&'a [f64]>,
    effects: Vec<f64>,
    /// Lᵀ, where LLᵀ is the precision of one level's effects under weights of mean 1.
    root: Array2<f64>,
}

/// Integrates at the search's point, of which `model` is μ's working model, unless some level's
/// effects are still more than a standard error from their mode. It raises the numbers of `points`
/// along each axis as needed, and never lowers them, so that the search can settle.
pub(super) fn integrate(
    search: &mut Search,
    model: &WorkingModel,
    likelihood: &Likelihood,
    points: &mut Vec<usize>,
) -> Option<Integral> {
    let (layout, scale) = (model.layout, mean_weight(likelihood));
    let (width, parameters) = (layout.slots.len(), likelihood.family().parameters());

    // Under the working model, a level's effects lie R⁻¹(y + √scale·point) from where they are.
    let roots = layout.reduce(model.information.clone(), &search.penalty)?;
    let gradient = search
        .penalty
        .gradient(&search.gradient, &search.coefficients);
    let mut y = layout.leading(&gradient);
    roots.solve_levels_lower(&mut y);
    if y.iter().any(|y| y * y > scale) {
        return None;
    }
    let shifts_at = |point: &[f64]| shifts(&roots, &y, point, scale);

    let mut nearby = std::mem::take(&mut search.nearby);
    let levels = Levels::new(search, layout, scale)?;
    let mut posterior = Posterior::new(layout.levels(), width, parameters.len(), likelihood.rows());
    let mut normal_squares = Array1::zeros(width);
    let to_modes = shifts_at(&vec![0.0; width]);
    let moves = levels.predict(&to_modes, &vec![0.0; likelihood.rows()]);
    points.resize(width, 0);
    let rule = |(axis, count): (usize, &mut usize)| {
        let point = Vec::from_iter((0..width).map(|a| f64::from(a == axis)));
        let there = levels.predict(&shifts_at(&point), &vec![0.0; likelihood.rows()]);
        let spreads = there.iter().zip(&moves).map(|(a, b)| (a - b).abs());
        let spreads = spreads.filter(|_| likelihood.links()[0].is_dimensionless());
        let needed = (PI * spreads.fold(0.0, f64::max) / SPACING).powi(2);
        let (fewest, most) = POINTS[width.min(POINTS.len()) - 1];
        *count = (needed as usize).clamp(fewest, most).max(*count);
        gauss_hermite(*count)
    };
    let axes: Option<Vec<_>> = points.iter_mut().enumerate().map(rule).collect();
    for (point, weight) in grid(&axes?)? {
        let shifts = shifts_at(&point);
        let (effects, mu) = (
            levels.standardised(&shifts),
            levels.predict(&shifts, &search.eta[0]),
        );
        let mut eta: Vec<&[f64]> = search.eta.iter().map(Vec::as_slice).collect();
        eta[0] = &mu;
        likelihood.evaluate(&eta, Detail::Working, &mut nearby);

        let prior = |own: &[f64]| -0.5 * own.iter().map(|v| v * v).sum::<f64>();
        let of_point = weight.ln() - prior(&point);
        let mut logs = Vec::from_iter(effects.chunks_exact(width).map(|own| of_point + prior(own)));
        for (&level, log) in levels.of_rows.iter().zip(nearby.log_density()) {
            logs[level as usize] += log / scale;
        }
        let (shares, scores) = (
            posterior.weigh(logs),
            parameters.iter().map(|&k| nearby.score(k)),
        );
        posterior.add(&shares, levels.of_rows, &effects, scores);
        normal_squares.scaled_add(weight, &squares(&effects, width));
    }

    let excess = by_column(posterior.squares.iter().copied(), width) - &normal_squares;
    let left_open = normal_squares - squares(&levels.standardised(&to_modes), width);
    let explained = layout.levels() as f64 - left_open;
    let excesses = Vec::from_iter(layout.leading_terms().map(|(term, slot)| {
        let own = slot..slot + search.design.random[term].width();
        let total = |of: &Array1<f64>| own.clone().map(|a| of[a]).sum::<f64>();
        (term, total(&excess) / total(&explained).max(f64::EPSILON))
    }));

    let (rows, mut tilts) = (&search.evaluation, posterior.scores);
    for (&k, tilts) in parameters.iter().zip(&mut tilts) {
        let slopes = if k == Mu {
            rows.weight(Mu)
        } else {
            rows.curvature(Mu, k)
        };
        for (row, (tilt, score)) in tilts.iter_mut().zip(rows.score(k)).enumerate() {
            *tilt -= score - slopes[row] * moves[row];
        }
    }
    search.nearby = nearby;
    Some(Integral { tilts, excesses })
}

impl Layout {
    /// The terms of the leading grouping, each with its first row in a strip.
    pub(super) fn leading_terms(&self) -> impl Iterator<Item = (usize, usize)> {
        self.seats.iter().filter_map(|(term, seat)| match seat {
            Seat::Strip(slot) => Some((*term, *slot)),
            Seat::Core { .. } => None,
        })
    }

    /// Their entries of a vector over all coefficients, level by level.
    fn leading(&self, all: &[f64]) -> Vec<f64> {
        let own = |level| {
            self.slots
                .iter()
                .map(move |(first, step)| all[first + level * step])
        };
        (0..self.levels()).flat_map(own).collect()
    }
}

impl<'a> Levels<'a> {
    fn new(search: &'a Search, layout: &Layout, scale: f64) -> Option<Self> {
        let terms = || {
            layout
                .leading_terms()
                .map(|(term, _)| &search.design.random[term])
        };
        let mut root = Array2::zeros([layout.slots.len(); 2]);
        for (term, slot) in layout.leading_terms() {
            let own = Cholesky::new(search.penalty.precisions[term].view()).ok()?;
            let own = &own.lower().t() / scale.sqrt();
            root.slice_each_axis_mut(|_| (slot..slot + own.nrows()).into())
                .assign(&own);
        }
        Some(Self {
            of_rows: &terms().next()?.levels,
            columns: terms()
                .flat_map(|term| &term.columns)
                .map(Vec::as_slice)
                .collect(),
            effects: layout.leading(&search.coefficients),
            root,
        })
    }

    /// The effects once they have moved by `shifts`, on the scale on which they are standard normal.
    fn standardised(&self, shifts: &[f64]) -> Vec<f64> {
        let (root, width) = (self.root.as_slice().expect("row-major"), self.columns.len());
        let mut all = Vec::from_iter(
            self.effects
                .iter()
                .zip(shifts)
                .map(|(effect, by)| effect + by),
        );
        for own in all.chunks_exact_mut(width) {
            for a in 0..width {
                own[a] = (a..width).map(|b| root[a * width + b] * own[b]).sum();
            }
        }
        all
    }

    /// The predictor `eta`, once the effects have moved by `shifts`.
    fn predict(&self, shifts: &[f64], eta: &[f64]) -> Vec<f64> {
        let (mut eta, width) = (eta.to_vec(), self.columns.len());
        for (a, column) in self.columns.iter().enumerate() {
            for ((eta, &level), z) in eta.iter_mut().zip(self.of_rows).zip(*column) {
                *eta += z * shifts[level as usize * width + a];
            }
        }
        eta
    }
}

/// Means over the points so far, under each level's posterior.
struct Posterior {
    /// For each level: the largest log-weight, and the sum of the weights in units of that one.
    weights: Vec<(f64, f64)>,
    /// Of each effect.
    squares: Vec<f64>,
    scores: Vec<Vec<f64>>,
}

impl Posterior {
    fn new(levels: usize, width: usize, parameters: usize, rows: usize) -> Self {
        Self {
            weights: vec![(f64::MIN, 0.0); levels],
            squares: vec![0.0; levels * width],
            scores: vec![vec![0.0; rows]; parameters],
        }
    }

    /// Counts a point with these log-weights, and returns its share of each level's weight so far.
    fn weigh(&mut self, logs: Vec<f64>) -> Vec<f64> {
        let share = |((largest, sum), log): (&mut (f64, f64), f64)| {
            let own = if log > *largest {
                (*sum, *largest) = (*sum * (*largest - log).exp(), log);
                1.0
            } else if log.is_finite() {
                (log - *largest).exp()
            } else {
                return 0.0;
            };
            *sum += own;
            own / *sum
        };
        self.weights.iter_mut().zip(logs).map(share).collect()
    }

    fn add<'a>(
        &mut self,
        shares: &[f64],
        levels: &[u32],
        effects: &[f64],
        scores: impl Iterator<Item = &'a [f64]>,
    ) {
        let width = effects.len() / shares.len();
        let each = self
            .squares
            .chunks_exact_mut(width)
            .zip(effects.chunks_exact(width));
        for ((means, own), share) in each.zip(shares) {
            (means.iter_mut().zip(own)).for_each(|(mean, u)| *mean += share * (u * u - *mean));
        }
        for (means, scores) in self.scores.iter_mut().zip(scores) {
            for ((mean, score), &level) in means.iter_mut().zip(scores).zip(levels) {
                // An impossible point has no score.
                if shares[level as usize] > 0.0 {
                    *mean += shares[level as usize] * (score - *mean);
                }
            }
        }
    }
}

fn shifts(roots: &Reduced, y: &[f64], point: &[f64], scale: f64) -> Vec<f64> {
    let each = y.iter().zip(point.iter().cycle());
    let mut shifts = Vec::from_iter(each.map(|(y, z)| y + scale.sqrt() * z));
    roots.solve_levels_upper(&mut shifts);
    shifts
}

/// For each of a level's effects, the sum of its squares over the levels.
fn squares(effects: &[f64], width: usize) -> Array1<f64> {
    by_column(effects.iter().map(|u| u * u), width)
}

fn by_column(values: impl Iterator<Item = f64> + Clone, width: usize) -> Array1<f64> {
    Array1::from_shape_fn(width, |a| values.clone().skip(a).step_by(width).sum())
}

/// Points and weights for a standard normal number (Golub and Welsch 1969). Near 0 they lie
/// π/√count apart. The weights come from the polynomials, since eigenvectors lose the tiny ones.
fn gauss_hermite(count: usize) -> Option<Vec<(f64, f64)>> {
    let entry = |(i, j): (usize, usize)| f64::from(i.abs_diff(j) == 1) * (i.max(j) as f64).sqrt();
    let points = symmetric_eigen(Array2::from_shape_fn((count, count), entry).view())?.values;
    let weighted = |x: f64| {
        let (mut before, mut now, mut squares) = (0.0, 1.0, 0.0);
        for degree in (0..count).map(|degree| degree as f64) {
            squares += now * now;
            (before, now) = (
                now,
                (x * now - degree.sqrt() * before) / (degree + 1.0).sqrt(),
            );
        }
        (x, squares.recip())
    };
    Some(points.into_iter().map(weighted).collect())
}

/// Every combination of the points of each axis, with its weight.
fn grid(axes: &[Vec<(f64, f64)>]) -> Option<Vec<(Vec<f64>, f64)>> {
    let extend = |grid: Vec<(Vec<f64>, f64)>, axis: &Vec<(f64, f64)>| {
        let longer = grid.iter().flat_map(|(point, weight)| {
            (axis.iter()).map(move |&(x, own)| ([point, &[x][..]].concat(), weight * own))
        });
        longer.collect()
    };
    (axes.len() <= crate::limits::RANDOM_COLUMNS)
        .then(|| axes.iter().fold(vec![(Vec::new(), 1.0)], extend))
}
