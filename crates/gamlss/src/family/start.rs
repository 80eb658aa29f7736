//! Starting values: first μ from the response, then the other parameters from μ's residuals.

use super::{Likelihood, Link, Support};

/// A response beside a rough fit of it, both on the scale of μ.
pub(super) struct Residuals<'a> {
    y: &'a [f64],
    fitted: &'a [f64],
    weights: Option<&'a [f64]>,
}

impl Residuals<'_> {
    /// The weighted mean of a function of the response and its fitted value.
    pub(super) fn mean(&self, function: impl Fn(f64, f64) -> f64) -> f64 {
        let (mut total, mut mass) = (0.0, 0.0);
        for (row, (&y, &fitted)) in self.y.iter().zip(self.fitted).enumerate() {
            let weight = self.weights.map_or(1.0, |weights| weights[row]);
            if weight > 0.0 {
                total += weight * function(y, fitted);
                mass += weight;
            }
        }
        total / mass
    }

    /// The root mean square of a function of the response and its fitted value.
    pub(super) fn spread(&self, function: impl Fn(f64, f64) -> f64) -> f64 {
        self.mean(|y, fitted| function(y, fitted).powi(2)).sqrt()
    }

    /// The standard deviation about the fit.
    pub(super) fn deviation(&self) -> f64 {
        self.spread(|y, fitted| y - fitted)
    }

    /// Roughly the standard deviation of ln y about the fit, but bounded; zeros add nothing.
    pub(super) fn relative_deviation(&self) -> f64 {
        self.spread(|y, fitted| {
            if y > 0.0 {
                2.0 * (y - fitted) / (y + fitted)
            } else {
                0.0
            }
        })
    }

    /// The σ of a count whose variance is μ + σμ², kept away from the Poisson limit.
    pub(super) fn overdispersion(&self) -> f64 {
        let excess = self.mean(|y, fitted| (y - fitted).powi(2) - y);
        (excess / self.mean(|_, fitted| fitted * fitted)).clamp(0.05, 5.0)
    }

    /// The share of the rows that equal `value`, kept away from 0 and 1.
    pub(super) fn share_at(&self, value: f64) -> f64 {
        self.mean(|y, _| f64::from(y == value)).clamp(0.02, 0.9)
    }
}

impl Likelihood {
    /// A linear predictor for each parameter that roughly fits the response.
    ///
    /// `regress` is handed a target for μ's predictor in each row, and returns the nearest
    /// predictor that the model can reach: a value for each row, or one for all. The other
    /// parameters get constants.
    pub(crate) fn start(&self, regress: impl FnOnce(&[f64]) -> Vec<f64>) -> Vec<Vec<f64>> {
        let (law, response, link) = (self.family().law(), self.response(), self.links()[0]);
        let mut y = response.y.to_vec();
        law.to_scale_of_mu(&mut y, response.trials);

        let weights = response.weights;
        let mean = Residuals {
            y: &y,
            fitted: &y,
            weights,
        }
        .mean(|y, _| y);
        let eta = regress(&targets(&y, mean, law.support(), link));
        let mut fitted: Vec<f64> = eta.iter().map(|&eta| link.inverse(eta)).collect();
        fitted.resize(y.len(), fitted[0]);

        let others = law.start(&Residuals {
            y: &y,
            fitted: &fitted,
            weights,
        });
        let constants = self.links()[1..].iter().zip(others);
        let constants = constants.map(|(&link, value)| vec![finite_predictor(link, value)]);
        std::iter::once(eta).chain(constants).collect()
    }

    /// The same with a constant for μ too.
    pub(crate) fn constant_start(&self) -> Vec<Vec<f64>> {
        self.start(|target| vec![crate::basis::mean(target)])
    }
}

/// g(y), or where y may lie at an end of μ's range, g of a value halfway to the mean.
fn targets(y: &[f64], mean: f64, support: Support, link: Link) -> Vec<f64> {
    let (pull, centre) = match support {
        Support::Real | Support::Positive | Support::OpenUnit => (0.0, mean),
        Support::NonNegative | Support::Count => (0.5, if mean > 0.0 { mean } else { 0.01 }),
        Support::UnitWithZero | Support::UnitWithOne | Support::ClosedUnit | Support::Binomial => {
            (0.5, mean.clamp(0.001, 0.999))
        }
    };
    let fallback = finite_predictor(link, centre);
    let target = |&y: &f64| link.apply(y + pull * (centre - y));
    y.iter()
        .map(target)
        .map(|eta| if eta.is_finite() { eta } else { fallback })
        .collect()
}

/// g(value), or if that is not finite, g(½), which is for every link.
fn finite_predictor(link: Link, value: f64) -> f64 {
    let eta = link.apply(value);
    if eta.is_finite() {
        eta
    } else {
        link.apply(0.5)
    }
}
