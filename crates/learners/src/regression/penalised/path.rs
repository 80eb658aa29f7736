//! Penalised likelihood along falling λ.
//!
//! Each parameter in turn takes a step on −ℓ/N + Σ penalty(u·β), where N is the rows' total
//! prior weight and u² the parameter's working weight per unit of N. The unit u follows the fit, as
//! in the scaled lasso (Sun and Zhang 2012). So λ has no units and serves all parameters alike: a
//! column enters when its score statistic passes about λ√N.

use std::collections::BTreeMap;
use std::rc::Rc;

use gamlss::Parameter;
use gamlss::fitter::Start;
use numerics::simd::sum;
use resample::{Cancel, Failure};

use super::basis::{Basis, Group};
use super::loss::{Loss, Training};
use super::penalty::{Penalty, length};
use super::scoring::Scoring;
use super::squares::Squares;
use super::working_set::WorkingSet;
use crate::regression::{Replicate, Sign, Task};

/// No λ is less than this share of the one before, whose fit is its start. Under a penalty that is
/// not convex the start decides the answer, so strides are shorter.
const LONGEST_STRIDE: f64 = 0.2;
const CAREFUL_STRIDE: f64 = 0.7;

/// A fit that still creeps after this many cycles over the parameters is taken as it stands.
const MOST_CYCLES: usize = 200;

/// A path ends once its terms have more columns than this share of the rows, or than this number.
const MOST_COLUMNS_PER_ROW: f64 = 1.0 / 3.0;
const MOST_COLUMNS: usize = 500;

/// What all paths on one replicate share.
pub(super) struct Problem<'a> {
    pub task: Task<'a>,
    pub penalty: Penalty,
    /// One for each of the task's parameters.
    pub bases: Vec<Rc<Basis<'a>>>,
}

impl Problem<'_> {
    /// Whether it is for a normal mean, and for a spread that is the same in all rows.
    fn is_least_squares(&self) -> bool {
        let data = self.task.replicate.data();
        data.is_gaussian()
            && self.task.parameters == [Parameter::Mu, Parameter::Sigma]
            && (data.terms().last()).is_some_and(|term| term.parameter == Parameter::Mu)
    }
}

/// A fit at one λ, from which the next is started.
pub(super) struct Path<'a> {
    replicate: &'a Replicate<'a>,
    penalty: Penalty,
    cancel: Cancel,
    training: Training<'a>,
    /// The change of deviance within which a fit has converged.
    tolerance: f64,
    loss: Box<dyn Loss + 'a>,
    sets: Vec<WorkingSet<'a>>,
    lambda: f64,
}

impl<'a> Path<'a> {
    /// Fits the base terms from `eta`, which holds no effect of the task's candidates, and stops
    /// at the λ where the first candidate is about to enter.
    pub(super) fn new(
        problem: &Problem<'a>,
        eta: &[Vec<f64>],
        held_out: &'a [u32],
        tolerance: f64,
        cancel: &Cancel,
    ) -> Result<Self, Failure> {
        let replicate = problem.task.replicate;
        let response = replicate.response();
        let mass = (replicate.rows() - held_out.len()) as f64;
        let mut training = Training { held_out, mass };
        training.mass = (response.weights).map_or(mass, |weights| sum(&training.of(weights)));
        let (loss, bases): (Box<dyn Loss>, _) = if problem.is_least_squares() {
            let loss = Squares::new(response, training, &eta[0]);
            (Box::new(loss), &problem.bases[..1])
        } else {
            let loss = Scoring::new(replicate.likelihood(), training, eta)?;
            (Box::new(loss), &problem.bases[..])
        };
        let set = |basis| WorkingSet::new(Rc::clone(basis), problem.penalty);
        let mut path = Self {
            replicate,
            penalty: problem.penalty,
            cancel: cancel.clone(),
            training,
            tolerance,
            loss,
            sets: bases.iter().map(set).collect(),
            lambda: 0.0,
        };
        path.converge()?;
        path.survey();
        let entries = path.sets.iter().map(WorkingSet::next_entry);
        path.lambda = entries.fold(0.0, f64::max);
        Ok(path)
    }

    pub(super) fn lambda(&self) -> f64 {
        self.lambda
    }

    /// The λ at which a column with this score statistic enters.
    pub(super) fn lambda_of(&self, z: f64) -> f64 {
        self.penalty.entry(&[z / self.training.mass.sqrt()], 1.0)
    }

    pub(super) fn eta(&self) -> Vec<Vec<f64>> {
        self.loss.eta()
    }

    /// Where an unpenalised fit of the active terms should begin.
    pub(super) fn start(&self) -> Start<'_> {
        self.loss.start()
    }

    /// The held-out rows' deviance, which is infinite if one is impossible, and their prior weight.
    pub(super) fn held_out(&self) -> (f64, f64) {
        let weights = self.replicate.response().weights;
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let mass = self.training.held_out_total(weight);
        (self.loss.held_out_deviance(), mass)
    }

    /// Moves down to `lambda`, or until the path is saturated.
    pub(super) fn descend(&mut self, lambda: f64) -> Result<(), Failure> {
        let stride = match self.penalty.is_convex() {
            true => LONGEST_STRIDE,
            false => CAREFUL_STRIDE,
        };
        while self.lambda > lambda && !self.is_saturated() {
            self.lambda = lambda.max(stride * self.lambda);
            self.admit();
            loop {
                self.converge()?;
                self.survey();
                if self.is_saturated() || !self.admit() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Whether it has more columns than the rows can bear. Beyond that the spread collapses.
    pub(super) fn is_saturated(&self) -> bool {
        let active = self.sets.iter().flat_map(WorkingSet::active);
        let coefficients = active.flat_map(|(_, coefficients)| coefficients);
        let rows = self.replicate.rows() - self.training.held_out.len();
        let most = MOST_COLUMNS.min((MOST_COLUMNS_PER_ROW * rows as f64) as usize);
        coefficients.filter(|&&at| at != 0.0).count() > most
    }

    /// Each term that is away from 0 and its coefficients, largest standardised effect first.
    pub(super) fn active(&self) -> Vec<(usize, &[f64])> {
        let mut active = Vec::new();
        for set in &self.sets {
            let unit = self.loss.unit(set.basis.parameter).unwrap_or(0.0);
            let sized = |(group, b): (&Group, _)| (unit * length(b) / group.weight, group.term, b);
            active.extend(set.active().map(sized));
        }
        active.sort_by(|a, b| b.0.total_cmp(&a.0));
        active.into_iter().map(|(_, term, b)| (term, b)).collect()
    }

    /// Adds the active terms and their marginals to `terms`, strongest first, as far as `cap` allows.
    pub(super) fn select(&self, terms: &mut BTreeMap<usize, Sign>, cap: usize) {
        let all = self.replicate.data().terms();
        for (term, coefficients) in self.active() {
            let needed = all[term].marginals.iter().chain([&term]);
            let new = needed.clone().filter(|t| !terms.contains_key(t)).count();
            if terms.len() + new <= cap {
                needed.for_each(|&term| _ = terms.entry(term).or_insert(Sign::Neither));
                if all[term].lone_column().is_some() {
                    terms.insert(term, Sign::of(coefficients));
                }
            }
        }
    }

    fn admit(&mut self) -> bool {
        let sets = self.sets.iter_mut();
        sets.fold(false, |any, set| set.admit(self.lambda) | any)
    }

    fn survey(&mut self) {
        for set in &mut self.sets {
            set.survey(&self.loss.gradient(set.basis.parameter));
        }
    }

    /// Cycles over the parameters' working sets, until none moves.
    fn converge(&mut self) -> Result<(), Failure> {
        let negligible = 0.01 * self.tolerance / self.training.mass;
        for _ in 0..MOST_CYCLES {
            self.cancel.check()?;
            if self.loss.cycle(&mut self.sets, self.lambda, negligible) <= self.tolerance {
                break;
            }
        }
        Ok(())
    }
}
