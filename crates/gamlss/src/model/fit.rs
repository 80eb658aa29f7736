//! From a design to a model.

use ndarray::ArrayView2;
use rayon::prelude::*;

use super::grouped::Grouped;
use super::inference::{Uncertainty, observations};
use super::intervals::Spread;
use super::parameters::Parameters;
use super::random::FittedRandom;
use super::search::{Optimum, Problem};
use super::{
    CentileCheck, FittedPredictor, FittedTerm, Model, Observed, Residuals, Smooth, collapse,
    columns, effects, significance, warnings,
};
use crate::Error;
use crate::basis::column::{accumulate, means};
use crate::design::{self, Coding, Frame, InPlace};
use crate::family::{Likelihood, Link, Response};
use crate::fitter::{self, Compact, Failure, Fit, ParameterFit};

impl Model {
    /// Fits every term of `design`, whose rows of the table are `frame`.
    pub(crate) fn fit(
        design: &InPlace,
        frame: &Frame,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Self, Error> {
        let links = design.spec.resolved_links()?;
        let likelihood = Likelihood::new(design.spec.family, &links, design.response())?;
        let columns = columns::predictors(design)?;
        let problem = Problem {
            likelihood: &likelihood,
            predictors: &columns,
            cancelled,
        };
        let Optimum { fit, fitter, note } = problem.optimum()?;
        match fit.failure {
            Some(failure @ Failure::NoStart) => return Err(Error::Data(failure.to_string())),
            Some(Failure::Collapsed) => {
                let rows = fitter.collapsed_rows(&likelihood);
                return Err(collapse::error(design, frame, &rows));
            }
            _ => {}
        }
        let groups = design.spec.group.as_ref().and(design.groups.as_ref());
        let groups = groups.map(|groups| Grouped::new(groups, &columns, fitter.evaluation()));
        let uncertainty = Uncertainty::new(design, &likelihood, groups.as_ref(), &fitter, &fit);
        let tests = significance::tests(design, (problem, &fit), &uncertainty, groups.as_ref());
        // What follows fits into its memory.
        drop(fitter);
        let eta = linear_predictors(design, &columns, &fit);
        let (deviance, df) = (likelihood.deviance(&eta), fit.df());
        let scores = quantile_residuals(&design.spec, design.response(), &links, eta);
        let centile_check = CentileCheck::new(design, frame, &tests, &scores);
        let (residuals, faults) = Residuals::summarise(scores, design.weights.as_deref());

        let mut model = Self {
            spec: design.spec(|_, _| true),
            deviance,
            df,
            aic: deviance + 2.0 * df,
            bic: deviance + observations(design).ln() * df,
            converged: fit.converged(),
            iterations: fit.iterations,
            rows: design.rows.len(),
            censored: design
                .censoring
                .iter()
                .flatten()
                .filter(|[low, high]| low < high)
                .count(),
            missing: design.missing.clone(),
            coefficients: Vec::new(),
            smooths: Vec::new(),
            variances: Vec::new(),
            tests,
            residuals,
            missing_codes: Default::default(),
            centile_check,
            observed: None,
            families: Vec::new(),
            warnings: design.warnings.iter().cloned().chain(note).collect(),
            response: design.response_coding.clone(),
            predictors: Vec::new(),
            ranges: Vec::new(),
            spread: Spread::new(&uncertainty),
            covariates: Vec::new(),
        };
        let undetermined = model.add_predictors((design, frame), &columns, (&fit, &uncertainty))?;
        model.ranges = model.learn_ranges(frame);
        model.covariates = model.learn_covariates(frame);
        model.observed = Observed::new(&model, design, frame);
        let found = warnings::about(&model, design, fit.failure, &undetermined, &faults);
        model.warnings.extend(found);
        Ok(model)
    }

    /// Adds each parameter's coefficients, smooths and random terms. Returns the places of the
    /// coefficients that the data do not pin down.
    fn add_predictors(
        &mut self,
        (design, frame): (&InPlace, &Frame),
        columns: &[Compact],
        (fit, uncertainty): (&Fit, &Uncertainty),
    ) -> Result<Vec<usize>, Error> {
        let mut undetermined = Vec::new();
        let (mut first, mut random) = (0, uncertainty.random.iter());
        for ((predictor, columns), own) in
            design.predictors.iter().zip(columns).zip(&fit.parameters)
        {
            let block = first..first + columns.columns.len();
            let covariance = uncertainty
                .covariance
                .slice_each_axis(|_| block.clone().into());
            let mut fitted = fitted_predictor(predictor, columns, own, covariance, frame)?;
            let names = fitted.terms.iter().flat_map(|term| term.coding.names());
            for (j, name) in names.enumerate().filter(|(j, _)| !columns.penalises(*j)) {
                let estimate = (!own.aliased[j]).then_some(own.coefficients[j]);
                let error = uncertainty.plain_error(first + j);
                if warnings::is_undetermined(error, predictor.link, columns, j) {
                    undetermined.push(self.coefficients.len());
                }
                let coefficient =
                    uncertainty.coefficient(predictor.parameter, name, estimate, first + j);
                self.coefficients.push(coefficient);
            }
            for ((term, fit), uncertainty) in
                predictor.random.iter().zip(&own.random).zip(&mut random)
            {
                let term = FittedRandom::new(&term.coding, fit, uncertainty, self.spread.is_some());
                self.variances
                    .extend(term.variances(predictor.parameter, fit.df));
                fitted.random.push(term);
            }
            self.smooths.extend(smooths(predictor, &own.smooths));
            self.predictors.push(fitted);
            first = block.end;
        }
        Ok(undetermined)
    }
}

fn linear_predictors(design: &InPlace, columns: &[Compact], fit: &Fit) -> Vec<Vec<f64>> {
    let eta = |(predictor, own): (&Compact, &ParameterFit)| {
        let mut eta = predictor
            .offset
            .map_or_else(|| vec![0.0; design.rows.len()], <[f64]>::to_vec);
        accumulate(&own.coefficients, &predictor.columns, &mut eta);
        for (term, fit) in predictor.random.iter().zip(&own.random) {
            let level = |row: usize| Some(term.levels[row] as usize);
            super::random::accumulate(&fit.effects, level, &term.columns, &mut eta);
        }
        eta
    };
    columns.iter().zip(&fit.parameters).map(eta).collect()
}

/// Where the distribution has a mass, or the row is censored, a residual lies at a uniform place
/// within that probability. The places are multiples of the golden ratio, which spread more evenly
/// than random ones and need no seed.
pub(super) fn quantile_residuals(
    spec: &crate::Spec,
    response: Response,
    links: &[Link],
    eta: Vec<Vec<f64>>,
) -> Vec<f64> {
    const GOLDEN: f64 = 0.618_033_988_749_894_9;
    const FEWEST_SHARED: usize = 4096;
    const FARTHEST: f64 = 40.0;
    let parameters = Parameters::new(spec, links, eta, response.trials);
    let score = |(row, &y): (usize, &f64)| {
        let multiple = (row + 1) as f64 * GOLDEN;
        let place = multiple - f64::from(multiple as u32);
        let score = parameters
            .at(row)
            .map_or(f64::NAN, |law| match response.interval_at(row) {
                Some(interval) => law.censored_score(interval, place),
                None => law.normal_score(y, place),
            });
        if score.is_nan() {
            FARTHEST
        } else {
            score.clamp(-FARTHEST, FARTHEST)
        }
    };
    let rows = response.y.par_iter().enumerate();
    rows.with_min_len(FEWEST_SHARED).map(score).collect()
}

/// The predictor, as yet without its random terms.
fn fitted_predictor(
    predictor: &design::Predictor,
    columns: &Compact,
    fit: &ParameterFit,
    covariance: ArrayView2<f64>,
    frame: &Frame,
) -> Result<FittedPredictor, Error> {
    let intercept = predictor.intercept.map(|_| Coding::default());
    let codings = intercept
        .into_iter()
        .chain(predictor.terms.iter().map(|term| term.coding.clone()));
    let mut estimates = fit.coefficients.iter().copied();
    let term = |coding: Coding| FittedTerm {
        estimates: estimates.by_ref().take(coding.width()).collect(),
        coding,
    };
    let terms: Vec<FittedTerm> = codings.map(term).collect();
    Ok(FittedPredictor {
        parameter: predictor.parameter,
        offsets: predictor.offsets.clone(),
        profiles: effects::profiles(&terms, &means(&columns.columns), covariance, frame)?,
        terms,
        random: Vec::new(),
    })
}

fn smooths(
    predictor: &design::Predictor,
    fits: &[fitter::SmoothFit],
) -> impl Iterator<Item = Smooth> {
    let terms = predictor.terms.iter().filter(|term| term.curve.is_some());
    let curves = terms.flat_map(|term| {
        term.coding
            .curve_levels()
            .into_iter()
            .map(move |level| (term, level))
    });
    curves.zip(fits).map(|((term, level), fit)| Smooth {
        parameter: predictor.parameter,
        term: term.label.clone(),
        level: level.map(str::to_owned),
        df: fit.df.max(0.0),
        lambda: fit.lambda,
    })
}
