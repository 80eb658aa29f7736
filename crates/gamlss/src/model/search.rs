//! Finding a design's optimum, and one that means something.

use dataset::wording::some_of;
use numerics::Threads;
use numerics::float::round;

use crate::family::Likelihood;
use crate::fitter::{Compact, Failure, Fit, Fitter, Smoothing, Start};
use crate::{Error, Parameter};

/// One fit is clearly better than another if its AIC is lower by this: χ²₁ at the 1% level.
pub(super) const CLEAR_LEAD: f64 = 6.63;
/// A Box–Cox fit that cuts off more than the first of these shares is sought again within the second.
const CUT_OFF: [f64; 2] = [0.15, 0.05];
/// With fewer rows than this to a degree of freedom, smooths and shapes may fit each other's noise.
const FEW_ROWS: f64 = 10.0;
/// A curve that is stiffened keeps a degree of freedom for so many rows, and at most so many in all.
const STIFFENED: (usize, usize) = (100, 3);

const NOT_INTEGRATED: &str = "The fit has no optimum if the random effects of mu are integrated out, so \
    they are only estimated. Variances are then approximate, and likely too small.";

/// What a search ended with.
pub(super) struct Optimum {
    pub fit: Fit,
    pub fitter: Fitter,
    /// What was done where the plain search had no answer, or one without a meaning.
    pub note: Option<String>,
}

/// What is to be maximised.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub likelihood: &'a Likelihood,
    pub predictors: &'a [Compact<'a>],
    pub cancelled: &'a dyn Fn() -> bool,
}

impl Problem<'_> {
    pub(super) fn optimum(self) -> Result<Optimum, Error> {
        let best = self.search(false)?;
        let best = self.off_the_ridge(best)?;
        let best = self.with_steady_shapes(best)?;
        self.with_stiffer_curves(best)
    }

    fn search(self, keeps_shapes: bool) -> Result<Optimum, Error> {
        let mut fitter = Fitter::default();
        (fitter.threads, fitter.keeps_shapes) = (Threads::Pool, keeps_shapes);
        let run = |fitter: &mut Fitter, start: Start<'_>| {
            fitter.fit_compact(self.likelihood, self.predictors, start, self.cancelled)
        };
        let (mut fit, mut note) = (run(&mut fitter, Start::Cold), None);
        if !(fit.converged() || keeps_shapes)
            && let Some(eta) = self.plain_optimum()
        {
            fit = run(&mut fitter, Start::Warm(&eta));
        }
        if !fit.converged() && !self.predictors[0].random.is_empty() {
            fitter.integrates = false;
            fit = run(&mut fitter, Start::Cold);
            note = fit.converged().then(|| NOT_INTEGRATED.to_owned());
        }
        match fit.failure {
            Some(Failure::Cancelled) => Err(Error::Cancelled),
            _ => Ok(Optimum { fit, fitter, note }),
        }
    }

    /// The linear predictors of the fit without any curves and random terms, if there are such. They
    /// are a slower start than least squares, but a safer one.
    fn plain_optimum(self) -> Option<Vec<Vec<f64>>> {
        self.predictors.iter().find(|of| of.is_penalised())?;
        let plain = Vec::from_iter(self.predictors.iter().map(Compact::clone).map(|mut of| {
            (of.smooths.iter_mut()).for_each(|curve| curve.smoothing = Smoothing::Df(0.0));
            of.random.clear();
            of
        }));
        let start = Start::Warm(&self.likelihood.constant_start());
        let fit = Fitter::default().fit_compact(self.likelihood, &plain, start, self.cancelled);
        fit.converged().then_some(fit.linear_predictors)
    }

    /// Hurvich and Tsai's corrected AIC.
    fn aic(self, Optimum { fit, .. }: &Optimum) -> f64 {
        let (rows, df) = (self.likelihood.rows() as f64, fit.df());
        match fit.converged() {
            true => fit.deviance + 2.0 * df * rows / (rows - df - 1.0).max(1.0),
            false => f64::INFINITY,
        }
    }

    /// Keeps a Box–Cox fit to where μ is about the median, unless that is clearly worse.
    fn off_the_ridge(self, best: Optimum) -> Result<Optimum, Error> {
        if self.likelihood.cut_off(&best.fit.linear_predictors) > CUT_OFF[0] {
            let likelihood = &self.likelihood.cutting_off(CUT_OFF[1]);
            let held = Problem { likelihood, ..self }.search(false)?;
            let is_held = self.aic(&held) < self.aic(&best) + CLEAR_LEAD;
            return Ok(if is_held { held } else { best }.noting(ridge_note(is_held)));
        }
        Ok(best)
    }

    /// Leaves ν and τ at their starting values, if few rows make that the better fit.
    fn with_steady_shapes(self, best: Optimum) -> Result<Optimum, Error> {
        let (shapes, rows) = (self.likelihood.family().shapes(), self.likelihood.rows());
        let is_penalised = self.predictors.iter().any(Compact::is_penalised);
        if !is_penalised || shapes.is_empty() || rows as f64 >= FEW_ROWS * best.fit.df() {
            return Ok(best);
        }
        let held = self.search(true)?;
        // Each shape's freedom is given the worth of its price.
        if self.aic(&held) + 2.0 * (shapes.len() as f64) >= self.aic(&best) {
            return Ok(best);
        }
        let setting = |k: &Parameter| {
            let eta = held.fit.linear_predictors[k.index()][0];
            format!(
                "{k} = {}",
                round(self.likelihood.links()[k.index()].inverse(eta), 2)
            )
        };
        let values = some_of(shapes.iter().map(setting));
        Ok(held.noting(format!(
            "With so few rows for these smooths, the shape follows the noise and spoils the fit, so it is held at {values}."
        )))
    }

    /// Where a search has failed, stiffens the curves of σ, ν and τ. One that is free can take the
    /// spread to 0 at an isolated row, which μ then passes through.
    fn with_stiffer_curves(self, best: Optimum) -> Result<Optimum, Error> {
        let curves = self.predictors[1..].iter().flat_map(|of| &of.smooths);
        if best.fit.converged()
            || curves
                .clone()
                .all(|of| of.smoothing != Smoothing::Estimated)
        {
            return Ok(best);
        }
        let most = (self.likelihood.rows() / STIFFENED.0).min(STIFFENED.1);
        for df in (0..=most).rev() {
            let mut stiffer = self.predictors.to_vec();
            for curve in stiffer[1..].iter_mut().flat_map(|of| &mut of.smooths) {
                if curve.smoothing == Smoothing::Estimated {
                    curve.smoothing = Smoothing::Df(df.min(curve.columns.len() / 2) as f64);
                }
            }
            let predictors = &stiffer[..];
            let held = Problem { predictors, ..self }.search(false)?;
            if held.fit.converged() {
                return Ok(held.noting(format!(
                    "The fit has no optimum if the smoothness of every curve is estimated, so those \
                     outside mu are held at df = {df}."
                )));
            }
        }
        Ok(best)
    }
}

impl Optimum {
    fn noting(self, note: String) -> Self {
        let note = Some(note);
        Self { note, ..self }
    }
}

fn ridge_note(is_held: bool) -> String {
    match is_held {
        true => format!(
            "The likelihood is nearly flat along a ridge on which truncation at 0 shapes the Box–Cox law, \
             and mu is no median. This fit is held to where truncation removes {}% at most, and its \
             standard errors take that as known.",
            100.0 * CUT_OFF[1]
        ),
        false => {
            "Truncation at 0 removes much of the Box–Cox law here, so mu is no median and sigma no \
             coefficient of variation. Read the centiles, or try GG or GB2."
                .to_owned()
        }
    }
}
