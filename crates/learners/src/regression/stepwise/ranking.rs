//! The order of a working regression's terms, by backward elimination.

use std::ops::Range;

use ndarray::Array2;
use numerics::dense::{Cholesky, gram};
use numerics::simd::{axpy, dot, weighted_dot};

use super::working::{Sweep, Working};
use crate::regression::design_effect::{DesignEffect, Evidence};
use crate::regression::products::{ALIASED, weighted};

/// A unit, with what it gains after those that rank before it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ranked {
    pub unit: usize,
    pub gain: f64,
    pub df: f64,
}

/// Drops the unit that falls furthest short of its price until none is left, and lists them from
/// the last to go. Marginals come before the units that need them.
pub(super) fn rank(working: &Working<'_>, sweep: &Sweep) -> Vec<Ranked> {
    let base = sweep.entered.len() - sweep.df();
    let (mut estimates, mut left) = (Estimates::new(sweep, base), sweep.residual_squares);
    let shifted = |(unit, at): &(usize, Range<usize>)| (*unit, at.start - base..at.end - base);
    let mut members: Vec<_> = sweep.members.iter().map(shifted).collect();
    let (mut ranking, mut used) = (Vec::new(), sweep.entered.len());
    loop {
        let needs = members
            .iter()
            .flat_map(|member| &working.units[member.0].needs);
        let needed: Vec<usize> = needs.copied().collect();
        let free = members
            .iter()
            .enumerate()
            .filter(|(_, of)| !needed.contains(&of.0));
        let judged = free.map(|(place, (_, at))| {
            let squares = estimates.squares(at.clone());
            let gain = working.gain(squares, left, used);
            (
                place,
                squares,
                gain,
                gain - working.criterion.price(at.len() as f64),
            )
        });
        let Some((place, squares, gain, _)) = judged.min_by(|a, b| a.3.total_cmp(&b.3)) else {
            break;
        };
        let (unit, at) = members.remove(place);
        (left, used) = (left + squares, used - at.len());
        let df = at.len() as f64;
        ranking.push(Ranked { unit, gain, df });
        at.for_each(|coefficient| estimates.remove(coefficient));
    }
    ranking.reverse();
    ranking
}

/// The coefficients of the units' columns, and their covariance.
struct Estimates {
    values: Vec<f64>,
    covariance: Array2<f64>,
    is_removed: Vec<bool>,
}

impl Estimates {
    /// Inverts the triangle of the sweep's factor that lies beyond the `base` columns.
    fn new(sweep: &Sweep, base: usize) -> Self {
        let (entered, factor) = (&sweep.entered[base..], &sweep.factor[base..]);
        let size = entered.len();
        let (mut inverse, mut values) = (vec![0.0; size * size], vec![0.0; size]);
        for (i, &(column, effect)) in entered.iter().enumerate() {
            let (earlier, own) = inverse[..(i + 1) * size].split_at_mut(i * size);
            own[i] = 1.0;
            for (row, shared) in earlier.chunks_exact(size).zip(factor) {
                axpy(-shared[column], &row[..i], &mut own[..i]);
            }
            own.iter_mut().for_each(|entry| *entry /= factor[i][column]);
            axpy(effect, own, &mut values);
        }
        let inverse = Array2::from_shape_vec((size, size), inverse).expect("size² entries");
        Self {
            values,
            covariance: gram(inverse.view()),
            is_removed: vec![false; size],
        }
    }

    /// The squares that the coefficients `at` explain, given the others.
    fn squares(&self, at: Range<usize>) -> f64 {
        if at.len() == 1 {
            return self.values[at.start].powi(2) / self.covariance[[at.start, at.start]].abs();
        }
        let block = self.covariance.slice_each_axis(|_| at.clone().into());
        Cholesky::new(block).map_or(0.0, |factor| {
            let mut whitened = self.values[at].to_vec();
            factor.solve_lower(&mut whitened);
            dot(&whitened, &whitened)
        })
    }

    fn remove(&mut self, j: usize) {
        let shared = self.covariance.row(j).to_vec();
        self.is_removed[j] = true;
        axpy(-self.values[j] / shared[j], &shared, &mut self.values);
        for (i, mut row) in self.covariance.rows_mut().into_iter().enumerate() {
            if !self.is_removed[i] {
                axpy(
                    -shared[i] / shared[j],
                    &shared,
                    row.as_slice_mut().expect("row-major"),
                );
            }
        }
    }
}

/// Goes down `ranking`, and passes over each unit that misses its price once its design effect has
/// taken most of its gain: one that rests on an outlier, or on the chance of a few groups.
pub(super) fn credible(working: &Working<'_>, ranking: Vec<Ranked>) -> Vec<Ranked> {
    let needs = ranking
        .iter()
        .flat_map(|ranked| &working.units[ranked.unit].needs);
    let needed: Vec<usize> = needs.copied().collect();
    let (weights, groups) = (working.weights, working.replicate.groups());
    let (mut basis, mut pulls) = (Vec::new(), working.pulls.clone());
    let take_out = |pulls: &mut Vec<f64>, effect: &[f64]| {
        axpy(-1.0, &weighted(Some(weights), effect), pulls);
    };
    let base = extend(working, &mut basis, working.base.clone(), &pulls);
    take_out(&mut pulls, &base);

    let mut kept = Vec::new();
    for ranked in ranking {
        let known = basis.len();
        let effect = extend(
            working,
            &mut basis,
            working.units[ranked.unit].columns.clone(),
            &pulls,
        );
        let rows = Evidence {
            scores: effect
                .iter()
                .zip(&pulls)
                .map(|(e, pull)| e * pull)
                .collect(),
            information: effect.iter().zip(weights).map(|(e, w)| w * e * e).collect(),
        };
        let robust = DesignEffect::new(rows, groups).statistic(ranked.df, true);
        let least = working.criterion.price(ranked.df).min(ranked.gain / 2.0);
        if robust >= least || needed.contains(&ranked.unit) {
            take_out(&mut pulls, &effect);
            kept.push(ranked);
        } else {
            basis.truncate(known);
        }
    }
    kept
}

/// Adds `columns` to an orthonormal `basis`, and returns what they fit of `pulls`.
fn extend(
    working: &Working<'_>,
    basis: &mut Vec<Vec<f64>>,
    columns: Range<usize>,
    pulls: &[f64],
) -> Vec<f64> {
    let (weights, mut effect) = (working.weights, vec![0.0; pulls.len()]);
    for &column in &working.columns[columns] {
        let mut own = column.to_vec();
        for earlier in &*basis {
            axpy(-weighted_dot(weights, earlier, column), earlier, &mut own);
        }
        let left = weighted_dot(weights, &own, &own);
        if left > ALIASED * weighted_dot(weights, column, column) {
            let per_length = left.sqrt().recip();
            own.iter_mut().for_each(|x| *x *= per_length);
            axpy(dot(&own, pulls), &own, &mut effect);
            basis.push(own);
        }
    }
    effect
}
