//! The optimum of some predictors' likelihood: in closed form if there is one, or else by search.

use std::cell::OnceCell;

use gamlss::Parameter;
use gamlss::family::{Detail, Evaluation};
use gamlss::fitter::{self, Fit, Fitter, Predictor, Start};
use ndarray::Array2;
use numerics::simd::vectorized;
use resample::{Cancel, Failure};

use super::Replicate;
use super::design_effect::Evidence;
use super::information::Information;
use super::least_squares::LeastSquares;

/// Deviances are compared with prices of several units, so this is close enough to an optimum.
const TOLERANCE: f64 = 1e-3;
const MOST_ITERATIONS: usize = 100;

/// For each parameter, a change of its predictor in each row. One that stands still has none.
pub(super) type Moves = [Vec<f64>; 4];

/// A fit as numbers alone. Coefficients are in the order of the predictors' columns.
pub(super) struct Solution<'a> {
    replicate: &'a Replicate<'a>,
    pub coefficients: Vec<f64>,
    pub deviance: f64,
    /// The effective degrees of freedom of the whole model.
    pub df: f64,
    method: Method<'a>,
    information: OnceCell<Information>,
    covariance: OnceCell<Array2<f64>>,
}

enum Method<'a> {
    Closed {
        fit: LeastSquares<'a>,
        eta: OnceCell<Vec<Vec<f64>>>,
        evaluation: OnceCell<Box<Evaluation>>,
    },
    Searched {
        fit: Fit,
        fitter: Box<Fitter>,
    },
}

impl<'a> Solution<'a> {
    /// A parameter that runs to its limit, as under perfect separation, is no failure: the deviance
    /// has a limit too.
    pub(super) fn new(
        replicate: &'a Replicate<'a>,
        predictors: &[Predictor<'a>],
        start: Start<'_>,
        cancel: &Cancel,
    ) -> Result<Self, Failure> {
        cancel.check()?;
        match Self::closed(replicate, predictors) {
            Some(solution) => Ok(solution),
            None => Self::searched(replicate, predictors, start, cancel),
        }
    }

    fn closed(replicate: &'a Replicate<'a>, predictors: &[Predictor<'a>]) -> Option<Self> {
        let [mu, sigma] = predictors else {
            return None;
        };
        let is_linear = !mu.columns.is_empty() && mu.smooths.is_empty();
        if !(replicate.data().is_gaussian() && is_linear && sigma.columns.len() == 1) {
            return None;
        }
        let fit = LeastSquares::new(replicate, &mu.columns)?;
        Some(Self {
            replicate,
            coefficients: fit.coefficients.clone(),
            deviance: fit.deviance(),
            df: fit.coefficients.len() as f64,
            method: Method::Closed {
                fit,
                eta: OnceCell::new(),
                evaluation: OnceCell::new(),
            },
            information: OnceCell::new(),
            covariance: OnceCell::new(),
        })
    }

    fn searched(
        replicate: &'a Replicate<'a>,
        predictors: &[Predictor<'a>],
        start: Start<'_>,
        cancel: &Cancel,
    ) -> Result<Self, Failure> {
        let mut fitter = Box::<Fitter>::default();
        (fitter.tolerance, fitter.most_iterations) = (TOLERANCE, MOST_ITERATIONS);
        fitter.reuses_curvature = true;
        let cancelled = || cancel.check().is_err();
        let fit = fitter.fit_until(replicate.likelihood(), predictors, start, &cancelled);
        match fit.failure {
            None | Some(fitter::Failure::Runaway(_)) => {}
            Some(fitter::Failure::Cancelled) => return Err(Failure::Cancelled),
            Some(failure) => return Err(Failure::Fit(failure.to_string())),
        }
        // A search holds several solutions at once, which should leave the cache to the next.
        fitter.shrink();
        let coefficients = fit.parameters.iter().flat_map(|of| &of.coefficients);
        Ok(Self {
            replicate,
            coefficients: coefficients.copied().collect(),
            deviance: fit.deviance,
            df: fit.df(),
            method: Method::Searched { fit, fitter },
            information: OnceCell::new(),
            covariance: OnceCell::new(),
        })
    }

    pub(super) fn is_closed(&self) -> bool {
        matches!(self.method, Method::Closed { .. })
    }

    /// The coefficients that were left out as combinations of those before them.
    pub(super) fn aliased(&self) -> impl Iterator<Item = usize> {
        let flags = self.estimates().iter().flat_map(|of| &of.aliased);
        (0..).zip(flags).filter(|of| *of.1).map(|of| of.0)
    }

    pub(super) fn smooths(&self) -> impl Iterator<Item = &fitter::SmoothFit> {
        self.estimates().iter().flat_map(|of| &of.smooths)
    }

    /// The closed form has neither aliased columns nor smooths to tell of.
    fn estimates(&self) -> &[fitter::ParameterFit] {
        match &self.method {
            Method::Closed { .. } => &[],
            Method::Searched { fit, .. } => &fit.parameters,
        }
    }

    pub(super) fn eta(&self) -> &[Vec<f64>] {
        match &self.method {
            Method::Closed { fit, eta, .. } => eta.get_or_init(|| fit.eta()),
            Method::Searched { fit, .. } => &fit.linear_predictors,
        }
    }

    pub(super) fn into_eta(self) -> Vec<Vec<f64>> {
        match self.method {
            Method::Closed { fit, .. } => fit.eta(),
            Method::Searched { fit, .. } => fit.linear_predictors,
        }
    }

    pub(super) fn evaluation(&self) -> &Evaluation {
        match &self.method {
            Method::Closed { evaluation, .. } => evaluation.get_or_init(|| {
                let mut rows = Box::default();
                (self.replicate.likelihood()).evaluate(self.eta(), Detail::Curvature, &mut rows);
                rows
            }),
            Method::Searched { fitter, .. } => fitter.evaluation(),
        }
    }

    pub(super) fn information(&self) -> &Information {
        let parameters = self.replicate.data().family().parameters();
        (self.information).get_or_init(|| Information::new(self.evaluation(), parameters))
    }

    /// The inverse of the information, given each coefficient's column and penalty.
    pub(super) fn covariance(
        &self,
        columns: &[(Parameter, usize)],
        penalties: &[f64],
    ) -> &Array2<f64> {
        self.covariance.get_or_init(|| match &self.method {
            Method::Closed { fit, .. } => fit.covariance(),
            Method::Searched { .. } => {
                self.information()
                    .covariance(self.replicate, columns, penalties)
            }
        })
    }

    /// The rows' evidence about the direction of `moves`.
    pub(super) fn evidence(&self, moves: Moves) -> Evidence {
        if let (Method::Closed { fit, .. }, [mu, sigma, ..]) = (&self.method, &moves)
            && !mu.is_empty()
            && sigma.is_empty()
        {
            let [mu, ..] = moves;
            return fit.evidence(mu);
        }
        let rows = self.replicate.rows();
        let mut information = vec![0.0; rows];
        let (evaluation, family) = (self.evaluation(), self.replicate.data().family());
        let moving = || (family.parameters().iter().zip(&moves)).filter(|of| !of.1.is_empty());
        for (&a, first) in moving() {
            for (&b, second) in moving().filter(|of| *of.0 <= a) {
                if let Some(shared) = self.information().between(a, b) {
                    add_product(
                        &mut information,
                        1.0 + f64::from(a != b),
                        [shared, first, second],
                    );
                }
            }
        }
        Evidence {
            scores: scores_along(&moves, evaluation),
            information,
        }
    }
}

/// Each row's score in the direction of `moves`.
pub(super) fn scores_along(moves: &Moves, evaluation: &Evaluation) -> Vec<f64> {
    let mut scores = vec![0.0; evaluation.log_density().len()];
    for (parameter, moves) in Parameter::ALL.into_iter().zip(moves) {
        if !moves.is_empty() {
            add_product(&mut scores, 1.0, [evaluation.score(parameter), moves]);
        }
    }
    scores
}

/// Adds `times` the product of `factors` to `out`, row by row.
fn add_product<const N: usize>(out: &mut [f64], times: f64, factors: [&[f64]; N]) {
    vectorized(
        #[inline(always)]
        || {
            let factors = factors.map(|factor| &factor[..out.len()]);
            for (row, sum) in out.iter_mut().enumerate() {
                *sum += factors.iter().fold(times, |product, of| product * of[row]);
            }
        },
    );
}
