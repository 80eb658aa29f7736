//! The result of a fit.

use ndarray::Array2;

use super::design::{Block, Role};
use super::newton::Search;
use super::smoothing::Smoother;
use super::variance::Variance;
use crate::family::Parameter;

/// A fitted model, or the point at which its search gave up.
#[derive(Debug, Clone, PartialEq)]
pub struct Fit {
    /// −2 × the log-likelihood, without any penalty.
    pub deviance: f64,
    /// The estimates for each of the family's parameters.
    pub parameters: Vec<ParameterFit>,
    /// Each parameter's linear predictor, offset included: a value for each row, or a single value
    /// if it has neither an offset nor a column besides the intercept.
    pub linear_predictors: Vec<Vec<f64>>,
    /// The steps taken.
    pub iterations: usize,
    /// Why the search did not converge; `None` if it did.
    pub failure: Option<Failure>,
}

/// The estimates for one parameter.
#[derive(Debug, Clone, PartialEq)]
pub struct ParameterFit {
    /// One for each column; 0 for an aliased one.
    pub coefficients: Vec<f64>,
    /// For each column, whether it was left out as a combination of those before it.
    pub aliased: Vec<bool>,
    /// One for each smooth.
    pub smooths: Vec<SmoothFit>,
    /// One for each random term.
    pub random: Vec<RandomFit>,
    /// The unpenalised columns that are not aliased, plus the effective df of the smooths and the
    /// random terms. A parameter that has such terms and is at its limit has no effective df at all.
    pub df: f64,
}

/// The estimates for one random term.
#[derive(Debug, Clone, PartialEq)]
pub struct RandomFit {
    /// Level by level, one for each column.
    pub effects: Vec<f64>,
    /// Of one level's effects, before its rows are seen.
    pub covariance: Array2<f64>,
    /// The effective degrees of freedom of all levels.
    pub df: f64,
}

/// The penalty that a smooth ended with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SmoothFit {
    /// λ.
    pub lambda: f64,
    /// The effective degrees of freedom of the penalised columns.
    pub df: f64,
}

/// Why a fit did not converge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The likelihood is not finite at any starting point that was tried. The deviance is infinite.
    #[error(
        "no starting values give a finite likelihood; use the default links, and check for extreme values"
    )]
    NoStart,
    /// Some rows are fitted exactly and their spread has fallen to 0, so there is no maximum.
    #[error(
        "the model fits some rows exactly, so their spread falls to 0; check that the response varies, use fewer terms, or merge rare levels"
    )]
    Collapsed,
    /// The likelihood keeps rising as a parameter runs to an end of its range.
    #[error(
        "the likelihood keeps rising as {0} runs to its limit; use fewer terms or a simpler family"
    )]
    Runaway(Parameter),
    /// No step lowers the deviance, though its slope is not zero.
    #[error(
        "no step improves the fit, though it is not at an optimum; use the default links or fewer terms"
    )]
    Stalled,
    /// The deviance was still falling after this many steps.
    #[error("the deviance was still falling after {0} steps; use fewer terms or a simpler family")]
    TooSlow(usize),
    /// The caller gave up.
    #[error("the fit was cancelled")]
    Cancelled,
}

impl Fit {
    pub(super) fn new(
        search: &Search,
        smoother: &Smoother,
        iterations: usize,
        failure: Option<Failure>,
    ) -> Self {
        let design = &search.design;
        let mut coefficients = search.coefficients.clone();
        (search.penalty.bounds.iter()).for_each(|bound| bound.level(&mut coefficients));
        let random = |variance: &Variance| RandomFit {
            effects: coefficients[design.random[variance.term].effects()].to_vec(),
            covariance: variance.covariance.clone(),
            df: variance.df,
        };
        let estimates = |block: &Block| {
            let part = smoother
                .parts
                .iter()
                .find(|part| part.parameter == block.parameter);
            let terms = || part.iter().map(|part| &part.terms);
            let smooths = Vec::from_iter(terms().flat_map(|of| &of.curves).map(|curve| curve.fit));
            let random = Vec::from_iter(terms().flat_map(|of| &of.variances).map(random));
            let roles = &design.roles[block.columns.clone()];
            let free = roles.iter().filter(|&&role| role == Role::Free).count();
            let dfs = smooths
                .iter()
                .map(|of| of.df)
                .chain(random.iter().map(|of| of.df));
            ParameterFit {
                coefficients: design.uncentred(block, &coefficients),
                aliased: roles.iter().map(|&role| role == Role::Aliased).collect(),
                df: match part.is_some_and(|part| part.is_idle) {
                    true => 0.0,
                    false => free as f64 + dfs.sum::<f64>(),
                },
                smooths,
                random,
            }
        };
        Self {
            deviance: search.deviance,
            parameters: design.blocks.iter().map(estimates).collect(),
            linear_predictors: search.eta.clone(),
            iterations,
            failure,
        }
    }

    /// Whether the search reached an optimum.
    pub fn converged(&self) -> bool {
        self.failure.is_none()
    }

    /// The effective degrees of freedom of the whole model.
    pub fn df(&self) -> f64 {
        self.parameters.iter().map(|parameter| parameter.df).sum()
    }
}
