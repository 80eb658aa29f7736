//! A penalised engine at work on one replicate.

use std::rc::Rc;

use resample::{Cancel, Context, Failure};

use super::basis::Basis;
use super::path::{Path, Problem};
use super::penalty::Penalty;
use super::relaxed;
use super::validation::Validation;
use crate::regression::{Current, Search, Task};

/// The deviance within which a fit converges if it is the answer, and if it only proposes terms.
const TOLERANCE: f64 = 1e-4;
const ROUGH_TOLERANCE: f64 = 0.1;

/// StARS tries this many penalties. The first is beyond the path's start by this score statistic,
/// so that subsamples select nothing there, and the last lets in a column with that one.
const STARS_POINTS: i32 = 20;
const STARS_Z: (f64, f64) = (3.0, 1.0);

/// Where the point on the path comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Choice {
    Criterion,
    Validation(Validation),
    Fixed(f64),
    Stars,
}

pub(super) struct PathSearch<'a> {
    problem: Problem<'a>,
    choice: Choice,
    /// The linear predictors before this engine selected anything.
    base: Option<Vec<Vec<f64>>>,
    /// The last path, from which a smaller λ can be reached.
    path: Option<Path<'a>>,
    /// Drawn once, so that engines that take turns can come to rest.
    folds: Vec<Vec<u32>>,
}

impl<'a> PathSearch<'a> {
    pub(super) fn new(task: Task<'a>, penalty: Penalty, choice: Choice) -> Self {
        // Under the criterion, terms of all widths should enter when they are near their price.
        let weight = |columns: f64| match choice {
            Choice::Criterion => (task.criterion.price(columns) / task.criterion.k()).sqrt(),
            _ => columns.sqrt(),
        };
        let basis = |&parameter| Rc::new(Basis::new(&task, parameter, penalty, weight));
        Self {
            problem: Problem {
                task,
                penalty,
                bases: task.parameters.iter().map(basis).collect(),
            },
            choice,
            base: None,
            path: None,
            folds: Vec::new(),
        }
    }

    /// The top of the path, given the other engines' parameters as they are in `current`.
    fn start(&mut self, current: &Current, cancel: &Cancel) -> Result<Path<'a>, Failure> {
        let base = self.base.get_or_insert_with(|| current.eta.clone());
        let mut eta = current.eta.clone();
        for parameter in self.problem.task.parameters {
            eta[parameter.index()].clone_from(&base[parameter.index()]);
        }
        let tolerance = match self.choice {
            Choice::Criterion => ROUGH_TOLERANCE,
            _ => TOLERANCE,
        };
        Path::new(&self.problem, &eta, &[], tolerance, cancel)
    }

    fn cross_validate(
        &mut self,
        validation: Validation,
        path: &Path<'a>,
        context: &mut Context,
    ) -> Result<f64, Failure> {
        if self.folds.is_empty() {
            let replicate = self.problem.task.replicate;
            self.folds = replicate.folds(validation.folds, &mut context.stream);
            self.folds.retain(|fold| !fold.is_empty());
        }
        validation.choose(&self.problem, path, &self.folds, context)
    }
}

impl Search for PathSearch<'_> {
    fn select(
        &mut self,
        current: &mut Current,
        lambda: Option<f64>,
        context: &mut Context,
    ) -> Result<(), Failure> {
        let task = self.problem.task;
        let leads_on = |path: &Path<'_>| {
            lambda.is_some_and(|lambda| lambda <= path.lambda()) && path.eta() == current.eta
        };
        let mut path = match self.path.take().filter(leads_on) {
            Some(path) => path,
            None => self.start(current, &context.cancel)?,
        };
        current.terms.retain(|&term, _| !task.has(term));
        current.eta = path.eta();
        let lambda = match (self.choice, lambda) {
            (_, Some(lambda)) | (Choice::Fixed(lambda), _) => lambda,
            (Choice::Validation(validation), _) => {
                self.cross_validate(validation, &path, context)?
            }
            (Choice::Criterion | Choice::Stars, _) => {
                return relaxed::select(&task, path, current, &context.cancel);
            }
        };
        path.descend(lambda)?;
        path.select(&mut current.terms, task.cap);
        current.eta = path.eta();
        self.path = Some(path);
        Ok(())
    }

    fn lambdas(&mut self, base: &Current) -> Result<Vec<f64>, Failure> {
        let path = self.start(base, &Cancel::default())?;
        let first = path.lambda() + path.lambda_of(STARS_Z.0);
        let stride = (path.lambda_of(STARS_Z.1) / first).powf(1.0 / f64::from(STARS_POINTS - 1));
        Ok((0..STARS_POINTS).map(|i| first * stride.powi(i)).collect())
    }
}
