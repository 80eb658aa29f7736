//! The optimum of some predictors' likelihood: in closed form if there is one, or else by search.

use std::cell::OnceCell;

use gamlss::family::{Detail, Evaluation};
use gamlss::fitter::{self, Fit, Fitter, Predictor, Start};
use ndarray::Array2;
use numerics::simd::vectorized;
use resample::{Cancel, Failure};

use super::Replicate;
use super::design_effect::Evidence;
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
        if !(replicate.data().is_gaussian && is_linear && sigma.columns.len() == 1) {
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

    /// The effective degrees of freedom of each smooth.
    pub(super) fn smooth_dfs(&self) -> impl Iterator<Item = f64> {
        let smooths = self.estimates().iter().flat_map(|of| &of.smooths);
        smooths.map(|smooth| smooth.df)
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

    /// The inverse of the observed information, with zeros for what the data do not determine.
    pub(super) fn covariance(&self) -> &Array2<f64> {
        self.covariance.get_or_init(|| match &self.method {
            Method::Closed { fit, .. } => fit.covariance(),
            Method::Searched { fitter, .. } => {
                let finite = |entry: f64| if entry.is_finite() { entry } else { 0.0 };
                fitter.covariance().mapv_into(finite)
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
        let (mut scores, mut information) = (vec![0.0; rows], vec![0.0; rows]);
        let (evaluation, family) = (self.evaluation(), self.replicate.data().family());
        let moving = || (family.parameters().iter().zip(&moves)).filter(|of| !of.1.is_empty());
        for (&a, first) in moving() {
            add_product(&mut scores, 1.0, [evaluation.score(a), first]);
            for (&b, second) in moving().filter(|of| *of.0 <= a) {
                let (times, curvature) = (1.0 + f64::from(a != b), evaluation.curvature(a, b));
                add_product(&mut information, times, [curvature, first, second]);
            }
        }
        Evidence {
            scores,
            information,
        }
    }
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
