//! The order of a working regression's terms, by backward elimination.

use std::ops::Range;

use ndarray::Array2;
use numerics::dense::{Cholesky, gram};
use numerics::simd::{axpy, dot, vectorized};

use crate::regression::products::add_multiples;

use super::working::{Sweep, Working};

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
    let mut needed = vec![0; working.units.len()];
    let needs = |unit: usize| working.units[unit].needs.iter();
    (members.iter().flat_map(|of| needs(of.0))).for_each(|&unit| needed[unit] += 1);
    loop {
        let free = members
            .iter()
            .enumerate()
            .filter(|(_, of)| needed[of.0] == 0);
        // Among units of one width, that with the least squares falls furthest short.
        let mut weakest: Vec<(usize, f64)> = Vec::new();
        for (place, (_, at)) in free {
            let squares = estimates.squares(at.clone());
            match weakest
                .iter_mut()
                .find(|of| members[of.0].1.len() == at.len())
            {
                Some(least) if squares < least.1 => *least = (place, squares),
                Some(_) => {}
                None => weakest.push((place, squares)),
            }
        }
        let judged = weakest.into_iter().map(|(place, squares)| {
            let gain = working.gain(squares, left, used);
            let price = working.criterion.price(members[place].1.len() as f64);
            (place, squares, gain, gain - price)
        });
        let Some((place, squares, gain, _)) = judged.min_by(|a, b| a.3.total_cmp(&b.3)) else {
            break;
        };
        let (unit, at) = members.remove(place);
        needs(unit).for_each(|&unit| needed[unit] -= 1);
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
            let rows = earlier.chunks_exact(size).zip(factor);
            add_multiples(
                rows.map(|(row, of)| (-of[column], &row[..i])),
                &mut own[..i],
            );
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
        let cells = self.covariance.as_slice_mut().expect("row-major");
        let rows = cells.chunks_exact_mut(shared.len()).zip(&self.is_removed);
        let per_own = shared[j].recip();
        vectorized(
            #[inline(always)]
            || {
                for ((row, &is_removed), own) in rows.zip(&shared) {
                    if !is_removed {
                        let by = own * per_own;
                        (row.iter_mut().zip(&shared)).for_each(|(cell, other)| *cell -= by * other);
                    }
                }
            },
        );
    }
}
