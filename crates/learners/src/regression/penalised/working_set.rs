//! One parameter's penalised least-squares problem, on the few terms that may be away from 0.

use std::ops::Range;
use std::rc::Rc;

use ndarray::Array2;
use numerics::simd::axpy;

use super::basis::{Basis, Group};
use super::loss::Gradient;
use super::penalty::{ALL_BUT_FLAT, Penalty, length};
use crate::regression::products::gram;

/// However many terms violate the optimality conditions, a set grows by this or doubles at most.
const FIRST_ADMISSIONS: usize = 10;

const MOST_SWEEPS: usize = 1000;

/// Up to this many columns, a plain loop beats a call to a SIMD kernel.
const NARROW: usize = 16;

pub(super) struct WorkingSet<'a> {
    pub basis: Rc<Basis<'a>>,
    penalty: Penalty,
    members: Vec<Member>,
    /// The unpenalised columns, and then those of the members, as positions in the basis.
    columns: Vec<usize>,
    /// One for each of `columns`. The unpenalised ones count from the start of the path.
    coefficients: Vec<f64>,
    /// For each of the basis' groups outside the set, the λ below which it would enter, or else 0.
    entries: Vec<f64>,
    /// XᵀWX, for weights that sum to 1.
    curvature: Array2<f64>,
}

struct Member {
    group: Group,
    /// Its position among the basis' groups.
    index: usize,
    /// Its place among the set's columns.
    place: Range<usize>,
    /// A bound on the eigenvalues of its block of the curvature.
    bound: f64,
}

/// A proposed move.
pub(super) struct Step {
    /// Of each coefficient.
    change: Vec<f64>,
    /// The squared length of the standardised change, under the curvature.
    pub size: f64,
}

impl<'a> WorkingSet<'a> {
    pub(super) fn new(basis: Rc<Basis<'a>>, penalty: Penalty) -> Self {
        Self {
            penalty,
            members: Vec::new(),
            columns: (0..basis.free).collect(),
            coefficients: vec![0.0; basis.free],
            entries: vec![0.0; basis.groups.len()],
            curvature: Array2::zeros((0, 0)),
            basis,
        }
    }

    fn values(&self) -> impl Iterator<Item = &[f64]> {
        self.columns.iter().map(|&j| &self.basis.columns[j][..])
    }

    /// The terms that are away from 0, with their coefficients.
    pub(super) fn active(&self) -> impl Iterator<Item = (&Group, &[f64])> {
        let all = self.members.iter();
        all.map(|member| (&member.group, &self.coefficients[member.place.clone()]))
            .filter(|(_, coefficients)| length(coefficients) > 0.0)
    }

    /// The λ below which another term would enter, as of the last [`Self::survey`].
    pub(super) fn next_entry(&self) -> f64 {
        self.entries.iter().copied().fold(0.0, f64::max)
    }

    /// Finds where each outsider would enter.
    pub(super) fn survey(&mut self, gradient: &Gradient<'_>) {
        let Basis {
            columns, groups, ..
        } = &*self.basis;
        let slopes: Vec<f64> = columns.iter().map(|x| gradient.slope(x)).collect();
        for (entry, group) in self.entries.iter_mut().zip(groups) {
            *entry = self
                .penalty
                .entry(&slopes[group.columns.clone()], group.weight);
        }
        for member in &self.members {
            self.entries[member.index] = 0.0;
        }
    }

    /// Takes in the outsiders that most want to enter at `lambda`, and tells whether there were any.
    pub(super) fn admit(&mut self, lambda: f64) -> bool {
        let outsiders = 0..self.entries.len();
        let mut keen: Vec<usize> = outsiders.filter(|&g| self.entries[g] > lambda).collect();
        keen.sort_by(|&a, &b| self.entries[b].total_cmp(&self.entries[a]));
        keen.truncate(self.members.len().max(FIRST_ADMISSIONS));
        self.members.reserve(keen.len());
        self.columns.reserve(keen.len());
        for &index in &keen {
            let (group, first) = (&self.basis.groups[index], self.columns.len());
            self.columns.extend(group.columns.clone());
            self.members.push(Member {
                group: group.clone(),
                index,
                place: first..self.columns.len(),
                bound: 0.0,
            });
            self.entries[index] = 0.0;
        }
        self.coefficients.resize(self.columns.len(), 0.0);
        !keen.is_empty()
    }

    /// The penalty after this `share` of `step`, where `unit` standardises a coefficient.
    pub(super) fn penalty_after(&self, step: &Step, share: f64, unit: f64, lambda: f64) -> f64 {
        let moved = self.coefficients.iter().zip(&step.change);
        let b: Vec<f64> = moved.map(|(at, by)| unit * (at + share * by)).collect();
        let value = |member: &Member| {
            let own = &b[member.place.clone()];
            self.penalty.value(own, lambda, member.group.weight)
        };
        self.members.iter().map(value).sum()
    }

    /// What `step` adds to the linear predictor: a value for each row, or one for all.
    pub(super) fn effect(&self, step: &Step, rows: usize) -> Vec<f64> {
        if self.basis.has_intercept && step.change[1..].iter().all(|&by| by == 0.0) {
            return vec![step.change[0]];
        }
        let mut effect = vec![0.0; rows];
        self.add_effect(step, 1.0, &mut effect);
        effect
    }

    /// Adds `times` the effect of `step` to each of `rows`.
    pub(super) fn add_effect(&self, step: &Step, times: f64, rows: &mut [f64]) {
        let moves = step.change.iter().zip(self.values());
        for (&by, column) in moves.filter(|&(&by, _)| by != 0.0) {
            axpy(times * by, column, rows);
        }
    }

    pub(super) fn take(&mut self, step: &Step, share: f64) {
        axpy(share, &step.change, &mut self.coefficients);
    }

    /// Whether it is an intercept alone, whose curvature is 1 under any weights.
    pub(super) fn is_level(&self) -> bool {
        self.basis.has_intercept && self.columns.len() == 1
    }

    /// Whether it has columns that its curvature lacks.
    pub(super) fn has_grown(&self) -> bool {
        self.columns.len() > self.curvature.nrows()
    }

    /// Computes the curvature under `weights`, whose sum is `total`.
    pub(super) fn reweigh(&mut self, weights: Option<&[f64]>, total: f64) {
        self.curvature = gram(weights, &self.values().collect::<Vec<_>>()) / total;
        for Member { place, bound, .. } in &mut self.members {
            // Gershgorin's bound.
            let radius = |i| place.clone().map(|j| self.curvature[[i, j]].abs()).sum();
            let radii = place.clone().map(radius);
            *bound = radii.fold(self.penalty.least_curvature(), f64::max);
        }
    }

    /// Minimises the penalised quadratic model by descent on one term at a time, until a sweep's
    /// moves are within `tolerance`. The model is in the coefficients times `unit`.
    pub(super) fn solve(
        &self,
        gradient: &Gradient<'_>,
        unit: f64,
        lambda: f64,
        tolerance: f64,
    ) -> Step {
        let width = self.columns.len();
        let mut work = vec![0.0; 4 * width];
        let (first, rest) = work.split_at_mut(width);
        let (z, rest) = rest.split_at_mut(width);
        let (b, slopes) = rest.split_at_mut(width);
        for (j, column) in self.values().enumerate() {
            (first[j], b[j]) = (gradient.slope(column), unit * self.coefficients[j]);
        }
        slopes.copy_from_slice(first);
        let curvature = self.curvature.as_slice().expect("row-major");
        let shift = |j: usize, by: f64, slopes: &mut [f64]| {
            let row = &curvature[j * width..][..width];
            if by != 0.0 && width > NARROW {
                axpy(-by, row, slopes);
            } else if by != 0.0 {
                (slopes.iter_mut().zip(row)).for_each(|(slope, c)| *slope -= by * c);
            }
            by * by * row[j]
        };
        for _ in 0..MOST_SWEEPS {
            let mut moved = 0.0;
            for j in 0..self.basis.free {
                let by = slopes[j] / self.curvature[[j, j]].max(ALL_BUT_FLAT);
                b[j] += by;
                moved += shift(j, by, slopes);
            }
            for member in &self.members {
                let (place, bound) = (member.place.clone(), member.bound);
                place.clone().for_each(|j| z[j] = slopes[j] + bound * b[j]);
                (self.penalty).shrink(&mut z[place.clone()], bound, lambda, member.group.weight);
                for j in place {
                    moved += shift(j, z[j] - b[j], slopes);
                    b[j] = z[j];
                }
            }
            if moved <= tolerance {
                break;
            }
        }
        let size = |j: usize| (b[j] - unit * self.coefficients[j]) * (first[j] - slopes[j]);
        let change = |j: usize| b[j] / unit - self.coefficients[j];
        Step {
            size: (0..width).map(size).sum(),
            change: (0..width).map(change).collect(),
        }
    }
}
