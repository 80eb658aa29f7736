//! The graphical lasso (Friedman, Hastie and Tibshirani 2008): maximise ln det Θ − tr SΘ − λ‖Θ‖₁.
//!
//! The solver works on W = Θ⁻¹, one column at a time. Each column is a lasso whose Gram matrix is
//! the rest of W, and whose coefficients are non-zero where Θ is.

use std::ops::Range;

use graph_core::Graph;
use numerics::simd;
use resample::{Cancel, Context, Failure};

use super::components::Chain;
use super::estimate::Estimate;
use super::lasso::{Lasso, Problem, Term};
use super::penalty::Exceptions;
use super::{LAMBDA, lambda_for_all_rows, lambda_parameter, lambda_scan, undirected_graph};
use crate::graph::{GraphLearner, Sample, Scan};
use crate::settings::{Overrides, Parameter, Settings};

/// A component is solved once a sweep changes no entry of W by more than this share of λ.
const TOLERANCE: f64 = 1e-3;

const MOST_SWEEPS: usize = 1_000;

/// The graphical lasso: the graph of a sparse estimate of the inverse correlation matrix.
#[derive(Debug, Clone, Copy)]
pub struct Glasso;

impl GraphLearner for Glasso {
    fn name(&self) -> &str {
        "glasso"
    }

    fn parameters(&self, whole: &Sample) -> Vec<Parameter> {
        vec![lambda_parameter(whole)]
    }

    fn scan(&self, whole: &Sample, _: &Settings) -> Option<Scan> {
        Some(lambda_scan(whole))
    }

    fn for_all_rows(&self, whole: &Sample, settings: &Settings) -> Overrides {
        lambda_for_all_rows(whole, settings)
    }

    fn shrinks(&self) -> bool {
        true
    }

    fn learn(
        &self,
        sample: &Sample,
        settings: &Settings,
        context: &mut Context,
    ) -> Result<Graph, Failure> {
        Solver::new(sample).solve(settings.number(LAMBDA), &context.cancel)
    }

    fn learn_path(
        &self,
        sample: &Sample,
        path: &[Settings],
        context: &mut Context,
        emit: &mut dyn FnMut(Result<Graph, Failure>),
    ) {
        let mut solver = Solver::new(sample);
        for settings in path {
            emit(solver.solve(settings.number(LAMBDA), &context.cancel));
        }
    }
}

/// The solution at the last λ. Columns are numbered by their place in the chain.
pub(super) struct Solver<'a> {
    sample: &'a Sample,
    exceptions: Exceptions<'a>,
    chain: Chain,
    estimate: Estimate,
    /// Each column's lasso, with indices counted from the start of its component.
    terms: Vec<Vec<Term>>,
    /// Infinite while there is no solution to start from.
    lambda: f64,
    lasso: Lasso,
    /// One row of S, by place.
    target: Vec<f64>,
}

impl<'a> Solver<'a> {
    pub(super) fn new(sample: &'a Sample) -> Self {
        let exceptions = Exceptions::of(sample);
        Self {
            sample,
            chain: Chain::new(sample, &exceptions),
            exceptions,
            estimate: Estimate::new(sample.columns()),
            terms: Vec::new(),
            lambda: f64::INFINITY,
            lasso: Lasso::default(),
            target: vec![0.0; sample.columns()],
        }
    }

    pub(super) fn solve(&mut self, lambda: f64, cancel: &Cancel) -> Result<Graph, Failure> {
        let components = self.chain.components(lambda);
        self.start(lambda, &components);
        let mut pairs = Vec::new();
        for component in components.into_iter().filter(|places| places.len() > 1) {
            if let Err(failure) = self.converge(&component, cancel) {
                self.estimate.catch_up(&component);
                self.lambda = f64::INFINITY;
                return Err(failure);
            }
            let variable = |place: usize| self.sample.variable_of(self.chain.columns()[place]);
            for place in component.clone() {
                let others = self.terms[place]
                    .iter()
                    .map(|term| component.start + term.index);
                pairs.extend(others.map(|other| (variable(place), variable(other))));
            }
        }
        Ok(undirected_graph(self.sample, pairs.into_iter()))
    }

    /// Sets W to S + (λ/λ₀)(W₀ − S), from the solution W₀ at a larger λ₀, or else to S + λI. Either
    /// is positive definite and within λ of S, and then every column's update keeps it so.
    fn start(&mut self, lambda: f64, components: &[Range<usize>]) {
        // Each place's component in W₀.
        let mut solved: Vec<_> = (0..self.sample.columns()).map(|at| at..at).collect();
        if lambda > self.lambda || self.lambda.is_infinite() {
            self.lambda = f64::INFINITY;
            let free = |column| self.exceptions.free(column).iter();
            let term = |&other: &usize| Term::unpenalised(self.chain.place_of(other));
            let columns = self.chain.columns().iter();
            self.terms = columns
                .map(|&column| free(column).map(term).collect())
                .collect();
        } else {
            for old in self.chain.components(self.lambda) {
                let terms = self.terms[old.clone()].iter_mut().flatten();
                terms.for_each(|term| term.index += old.start);
                solved[old.clone()].fill(old);
            }
        }
        let kept = lambda / self.lambda;
        self.lambda = lambda;
        for component in components {
            for place in component.clone() {
                self.gather_target(component, place);
                let row = self.estimate.row_mut(place);
                // W₀ is zero between its components. Writing that first also spares untouched
                // pages a second fault.
                row[component.start..solved[place].start].fill(0.0);
                row[solved[place].end..component.end].fill(0.0);
                let target = &self.target[component.clone()];
                for (w, s) in row[component.clone()].iter_mut().zip(target) {
                    *w = s + kept * (*w - s);
                }
                row[place] = 1.0 + lambda;
                for term in &mut self.terms[place] {
                    term.index -= component.start;
                }
            }
        }
    }

    fn converge(&mut self, component: &Range<usize>, cancel: &Cancel) -> Result<(), Failure> {
        let tolerance = TOLERANCE * self.lambda;
        let mut change = self.lambda;
        for _ in 0..MOST_SWEEPS {
            // A column is not worth solving much more exactly than W is known.
            let precision =
                0.1 * change.min(self.lambda).max(tolerance) * self.lambda.min(1.0).sqrt();
            change = 0.0;
            for place in component.clone() {
                cancel.check()?;
                change = change.max(self.update(component, place, precision));
            }
            self.estimate.catch_up(component);
            if change <= tolerance {
                return Ok(());
            }
            if !change.is_finite() {
                break;
            }
        }
        let cause = "the graphical lasso did not converge; use a larger lambda";
        Err(Failure::Fit(cause.to_owned()))
    }

    /// Replaces one row and column of W by Wβ, and returns the largest change.
    fn update(&mut self, component: &Range<usize>, place: usize, precision: f64) -> f64 {
        self.gather_target(component, place);
        let (columns, own) = (
            &self.chain.columns()[component.clone()],
            place - component.start,
        );
        let terms = &mut self.terms[place];
        loop {
            for term in &*terms {
                self.estimate.refresh(component.start + term.index);
            }
            let problem = Problem {
                gram: self.estimate.block(component),
                stride: self.estimate.stride(),
                diagonal: 1.0 + self.lambda,
                target: &self.target[component.clone()],
                own,
                allows: &|other| self.exceptions.allows(columns[own], columns[other]),
                lambda: self.lambda,
                lambda_ahead: self.lambda,
                tolerance: precision,
            };
            if !self.lasso.improve(&problem, terms) {
                break;
            }
        }
        let updated = &mut self.target[component.clone()];
        simd::axpy(-1.0, self.lasso.residual(), updated);
        updated[own] = 1.0 + self.lambda;
        self.estimate
            .replace(component, place, updated, terms.len())
    }

    /// Fills the component's part of the target with the row of S at `place`.
    fn gather_target(&mut self, component: &Range<usize>, place: usize) {
        let columns = self.chain.columns();
        let row = self.sample.correlations_of(columns[place]);
        // The row is seldom in the cache, and comes far faster if it is read in order.
        if 4 * component.len() > row.len() {
            for (column, &entry) in row.iter().enumerate() {
                self.target[self.chain.place_of(column)] = entry;
            }
        } else {
            for place in component.clone() {
                self.target[place] = row[columns[place]];
            }
        }
    }

    /// W, in the sample's own order of columns.
    #[cfg(test)]
    pub(super) fn covariance(&self) -> ndarray::Array2<f64> {
        let (size, place) = (self.sample.columns(), |column| self.chain.place_of(column));
        let components = self.chain.components(self.lambda);
        let entry = |(a, b)| {
            let holds_both = |of: &Range<usize>| of.contains(&place(a)) && of.contains(&place(b));
            let is_kept = f64::from(components.iter().any(holds_both));
            is_kept * self.estimate.block(&(0..size))[place(a) * self.estimate.stride() + place(b)]
        };
        ndarray::Array2::from_shape_fn((size, size), entry)
    }
}
