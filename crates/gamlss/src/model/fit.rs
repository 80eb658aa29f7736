//! From a design to a model.

use ndarray::ArrayView2;
use numerics::Threads;
use rayon::prelude::*;

use super::inference::{Uncertainty, observations};
use super::predict::Parameters;
use super::{FittedPredictor, FittedTerm, Model, Residuals, Smooth, accumulate, effects, warnings};
use crate::Error;
use crate::design::{self, Coding, Frame, InPlace};
use crate::family::{Likelihood, Link};
use crate::fitter::{self, Failure, Fit, Fitter, Start};

impl Model {
    /// Fits every term of `design`, whose rows of the table are `frame`.
    pub(crate) fn fit(
        design: &InPlace,
        frame: &Frame,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Self, Error> {
        let links = design.spec.resolved_links()?;
        let likelihood = Likelihood::new(design.spec.family, &links, design.response())?;
        let columns = design
            .predictors
            .iter()
            .map(|predictor| columns(design, predictor));
        let columns: Vec<fitter::Predictor> = columns.collect();
        let mut fitter = Fitter::default();
        fitter.threads = Threads::Pool;
        let fit = fitter.fit_until(&likelihood, &columns, Start::Cold, cancelled);
        match fit.failure {
            Some(Failure::Cancelled) => return Err(Error::Cancelled),
            Some(failure @ Failure::NoStart) => return Err(Error::Data(failure.to_string())),
            _ => {}
        }

        let df = fit.df();
        let uncertainty = Uncertainty::new(design, &columns, &fitter, df);
        // What follows fits into its memory.
        drop(fitter);
        let eta = linear_predictors(design, &columns, &fit);
        let deviance = likelihood.deviance(&eta);
        let (residuals, faults) = residuals(design, &links, eta);

        let mut model = Self {
            spec: design.spec(|_, _| true),
            deviance,
            df,
            aic: deviance + 2.0 * df,
            bic: deviance + observations(design).ln() * df,
            converged: fit.converged(),
            iterations: fit.iterations,
            rows: design.rows.len(),
            missing: design.missing.clone(),
            coefficients: Vec::new(),
            smooths: Vec::new(),
            residuals,
            missing_codes: Default::default(),
            warnings: design.warnings.clone(),
            response: design.response_coding.clone(),
            predictors: Vec::new(),
        };
        let mut undetermined = Vec::new();
        let mut first = 0;
        for ((predictor, columns), own) in
            design.predictors.iter().zip(&columns).zip(&fit.parameters)
        {
            let block = first..first + columns.columns.len();
            let covariance = uncertainty
                .covariance
                .slice_each_axis(|_| block.clone().into());
            let fitted =
                fitted_predictor(predictor, columns, &own.coefficients, covariance, frame)?;
            let names = fitted.terms.iter().flat_map(|term| term.coding.names());
            let penalised = |j: &usize| {
                columns
                    .smooths
                    .iter()
                    .any(|smooth| smooth.columns.contains(j))
            };
            for (j, name) in names.enumerate().filter(|(j, _)| !penalised(j)) {
                let estimate = (!own.aliased[j]).then_some(own.coefficients[j]);
                let coefficient =
                    uncertainty.coefficient(predictor.parameter, name, estimate, first + j);
                if warnings::is_undetermined(
                    uncertainty.plain_error(first + j),
                    predictor.link,
                    columns,
                    j,
                ) {
                    undetermined.push(model.coefficients.len());
                }
                model.coefficients.push(coefficient);
            }
            model.smooths.extend(smooths(predictor, &own.smooths));
            model.predictors.push(fitted);
            first = block.end;
        }
        let found = warnings::about(&model, design, fit.failure, &undetermined, &faults);
        model.warnings.extend(found);
        Ok(model)
    }
}

/// The fitter's view of a predictor: the intercept, and then each term's columns.
fn columns<'a>(design: &'a InPlace, predictor: &'a design::Predictor) -> fitter::Predictor<'a> {
    let mut positions = Vec::from_iter(predictor.intercept);
    let mut smooths = Vec::new();
    for term in &predictor.terms {
        positions.extend(term.all_columns());
        smooths.extend(term.curve.iter().map(|curve| fitter::Smooth {
            columns: positions.len() - curve.columns.len()..positions.len(),
            smoothing: curve.smoothing,
        }));
    }
    fitter::Predictor {
        columns: positions
            .iter()
            .map(|&position| &design.columns[position][..])
            .collect(),
        offset: predictor.offset.as_deref(),
        smooths,
    }
}

fn linear_predictors(design: &InPlace, columns: &[fitter::Predictor], fit: &Fit) -> Vec<Vec<f64>> {
    let eta = |(predictor, own): (&fitter::Predictor, &fitter::ParameterFit)| {
        let mut eta = predictor
            .offset
            .map_or_else(|| vec![0.0; design.rows.len()], <[f64]>::to_vec);
        accumulate(&own.coefficients, &predictor.columns, &mut eta);
        eta
    };
    columns.iter().zip(&fit.parameters).map(eta).collect()
}

/// Where the distribution has a mass, a residual lies at a uniform place within it. The places
/// are multiples of the golden ratio, which spread more evenly than random ones and need no seed.
fn residuals(design: &InPlace, links: &[Link], eta: Vec<Vec<f64>>) -> (Residuals, Vec<String>) {
    const GOLDEN: f64 = 0.618_033_988_749_894_9;
    const FEWEST_SHARED: usize = 4096;
    const FARTHEST: f64 = 40.0;
    let parameters = Parameters::new(design.spec.family, links, eta, design.trials.as_deref());
    let score = |(row, &y): (usize, &f64)| {
        let multiple = (row + 1) as f64 * GOLDEN;
        let place = multiple - f64::from(multiple as u32);
        let score = parameters
            .at(row)
            .map_or(f64::NAN, |law| law.normal_score(y, place));
        if score.is_nan() {
            FARTHEST
        } else {
            score.clamp(-FARTHEST, FARTHEST)
        }
    };
    let rows = design.response.par_iter().enumerate();
    let scores = rows.with_min_len(FEWEST_SHARED).map(score).collect();
    Residuals::summarise(scores, design.weights.as_deref())
}

fn fitted_predictor(
    predictor: &design::Predictor,
    columns: &fitter::Predictor,
    estimates: &[f64],
    covariance: ArrayView2<f64>,
    frame: &Frame,
) -> Result<FittedPredictor, Error> {
    let intercept = predictor.intercept.map(|_| Coding::default());
    let codings = intercept
        .into_iter()
        .chain(predictor.terms.iter().map(|term| term.coding.clone()));
    let mut estimates = estimates.iter().copied();
    let term = |coding: Coding| FittedTerm {
        estimates: estimates.by_ref().take(coding.width()).collect(),
        coding,
    };
    let terms: Vec<FittedTerm> = codings.map(term).collect();
    Ok(FittedPredictor {
        parameter: predictor.parameter,
        offsets: predictor.offsets.clone(),
        profiles: effects::profiles(&terms, &columns.columns, covariance, frame)?,
        terms,
    })
}

fn smooths(
    predictor: &design::Predictor,
    fits: &[fitter::SmoothFit],
) -> impl Iterator<Item = Smooth> {
    let terms = predictor.terms.iter().filter(|term| term.curve.is_some());
    terms.zip(fits).map(|(term, fit)| Smooth {
        parameter: predictor.parameter,
        term: term.label.clone(),
        df: fit.df,
        lambda: fit.lambda,
    })
}
