//! Keeping a smooth from turning back, by a steep penalty on each step of it that would (Bollaerts,
//! Eilers and van Mechelen 2006).

use std::ops::Range;

use ndarray::{Array1, Array2};
use numerics::dense::inverse;

/// A step's penalty, in multiples of the information about the smooth's line.
const STEEPNESS: f64 = 1e5;

/// A constraint on one of a predictor's smooths.
#[derive(Debug, Clone, PartialEq)]
pub struct Monotone {
    /// The position of the smooth's line among the predictor's columns.
    pub line: usize,
    /// Its position among the predictor's smooths.
    pub smooth: usize,
    /// A square matrix that turns the coefficients of the line and of the smooth into steps, none
    /// of which may be negative.
    pub steps: Array2<f64>,
}

/// A [`Monotone`] constraint during a search.
#[derive(Debug, Clone)]
pub(super) struct Bound {
    /// The line and then the smooth, among the columns of all parameters.
    pub columns: Vec<usize>,
    /// Among the smooths of its parameter.
    pub smooth: usize,
    steps: Array2<f64>,
    /// The steps that are held at 0.
    held: Vec<bool>,
    weight: f64,
}

impl Bound {
    /// `first` is the position of the predictor's first column, and `curve` the smooth's in it.
    pub(super) fn new(monotone: &Monotone, first: usize, curve: Range<usize>) -> Self {
        Self {
            columns: Vec::from_iter([monotone.line].into_iter().chain(curve).map(|j| first + j)),
            smooth: monotone.smooth,
            steps: monotone.steps.clone(),
            held: vec![false; monotone.steps.nrows()],
            weight: 0.0,
        }
    }

    pub(super) fn lies_in(&self, columns: &Range<usize>) -> bool {
        columns.contains(&self.columns[0])
    }

    /// Sets the penalty's size from the information about the line.
    pub(super) fn weigh(&mut self, information: f64) {
        self.weight = STEEPNESS * information / self.steps[[0, 0]].powi(2);
    }

    fn steps_at(&self, coefficients: &[f64]) -> Array1<f64> {
        let own = self.columns.iter().map(|&j| coefficients[j]);
        self.steps.dot(&Array1::from_iter(own))
    }

    /// Holds the steps that are negative at `coefficients` and frees the others, and tells whether
    /// any changed. Changing only the `first` that should cannot cycle (Murty 1974).
    pub(super) fn hold(&mut self, coefficients: &[f64], first: bool) -> bool {
        let steps = self.steps_at(coefficients);
        let pairs = self.held.iter_mut().zip(steps);
        let wrong = pairs.filter(|(held, step)| **held != (*step < 0.0));
        let changed = wrong.take(if first { 1 } else { usize::MAX });
        changed.fold(false, |_, (held, _)| {
            *held = !*held;
            true
        })
    }

    pub(super) fn add_pull(&self, coefficients: &[f64], pull: &mut [f64]) {
        let mut steps = self.steps_at(coefficients);
        (steps.iter_mut().zip(&self.held)).for_each(|(step, &held)| *step *= f64::from(held));
        let own = self.steps.t().dot(&steps);
        (self.columns.iter().zip(own)).for_each(|(&j, own)| pull[j] += self.weight * own);
    }

    /// Adds its penalty to a matrix that starts at the column `origin`.
    pub(super) fn add_to(&self, system: &mut Array2<f64>, origin: usize) {
        let rows = self.steps.rows().into_iter().zip(&self.held);
        for (step, _) in rows.filter(|(_, held)| **held) {
            for (&i, a) in self.columns.iter().zip(&step) {
                for (&j, b) in self.columns.iter().zip(&step) {
                    system[[i - origin, j - origin]] += self.weight * a * b;
                }
            }
        }
    }

    /// Removes what little the penalty leaves of the negative steps.
    pub(super) fn level(&self, coefficients: &mut [f64]) {
        let shortfalls = self.steps_at(coefficients).mapv(|step| (-step).max(0.0));
        if let Some(inverse) = inverse(self.steps.view()) {
            let changes = inverse.matrix.dot(&shortfalls);
            (self.columns.iter().zip(changes)).for_each(|(&j, by)| coefficients[j] += by);
        }
    }
}
