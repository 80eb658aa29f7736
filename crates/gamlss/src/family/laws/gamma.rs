//! The gamma distribution with mean μ and coefficient of variation σ, so with shape 1/σ².

use numerics::special::{LN_SQRT_2PI, gamma_quantile, gamma_tails, ln_gamma};

use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};

/// Below this ln x, the lower tail is x^shape/Γ(1 + shape).
pub(super) const LN_TINY: f64 = -100.0;

pub(super) struct Gamma;

/// The tails at a tiny x, with `ln_factor` added to the log of the lower one. Under a small `shape`,
/// nearly all of the mass lies where x itself would underflow.
pub(super) fn tiny_gamma_tails(
    ln_x: f64,
    shape: f64,
    ln_factor: impl FnOnce() -> f64,
) -> Option<Tails> {
    let ln_lower = (ln_x < LN_TINY).then(|| shape * ln_x - ln_gamma(1.0 + shape) + ln_factor())?;
    Some(Tails {
        lower: ln_lower.exp(),
        upper: -ln_lower.exp_m1(),
    })
}

/// The information about ln σ, for a gamma shape that is proportional to 1/σ².
pub(super) fn scale_information(shape: Expr<'_>) -> Expr<'_> {
    2.0 + 4.0 * shape.square() * shape.stirling_error_curvature()
}

impl Law for Gamma {
    fn support(&self) -> Support {
        Support::Positive
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta { mu, sigma, .. } = theta;
        let shape = sigma.recip().square();
        let discrepancy = y / mu - 1.0 - (y.ln() - mu.ln());
        -shape * discrepancy - (sigma.ln() + shape.stirling_error() + LN_SQRT_2PI) - y.ln()
    }

    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let shape = theta.sigma.recip().square();
        [
            Some(shape * theta.mu.recip().square()),
            Some(shape * scale_information(shape)),
            None,
            None,
        ]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let shape = theta.sigma.powi(-2);
        gamma_tails(shape * y / theta.mu, shape)
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        let shape = theta.sigma.powi(-2);
        theta.mu * gamma_quantile(p, shape) / shape
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        vec![residuals.relative_deviation()]
    }
}
