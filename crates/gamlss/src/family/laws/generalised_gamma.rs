//! (Y/μ)^ν is gamma with mean 1 and shape 1/(σν)² (Lopatatzidis and Green's form of Stacy's
//! distribution). At ν = 0 it is log-normal.

use numerics::special::{LN_SQRT_2PI, gamma_quantile, gamma_tails, ln_gamma, ln_rising_ratio};

use super::LogNormal;
use super::gamma::{LN_TINY, scale_information, tiny_gamma_tails};
use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};

/// For a smaller |σν|, the log-normal limit is nearer the truth than rounding lets the gamma be.
const LOG_NORMAL: f64 = 1e-8;
pub(super) struct GeneralisedGamma;

/// The gamma shape, kept finite at ν = 0.
fn shape(theta: Theta<Expr<'_>>) -> Expr<'_> {
    ((theta.sigma * theta.nu).square() + 1e-30).recip()
}

/// The parameters of the log-normal limit, if this is as good as it.
fn limit(theta: Theta<f64>) -> Option<Theta<f64>> {
    ((theta.sigma * theta.nu).abs() < LOG_NORMAL).then(|| Theta {
        mu: theta.mu.ln(),
        ..theta
    })
}

impl Law for GeneralisedGamma {
    fn support(&self) -> Support {
        Support::Positive
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta { mu, sigma, nu, .. } = theta;
        let ln_ratio = y.ln() - mu.ln();
        let discrepancy = (ln_ratio / sigma).square() * (nu * ln_ratio).second_exprel();
        -discrepancy - (sigma.ln() + shape(theta).stirling_error() + LN_SQRT_2PI) - y.ln()
    }

    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let precision = theta.sigma.recip().square();
        let of_sigma = precision * scale_information(shape(theta));
        [
            Some(precision * theta.mu.recip().square()),
            Some(of_sigma),
            None,
            None,
        ]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        if let Some(limit) = limit(theta) {
            return LogNormal.tails(y, limit);
        }
        let shape = (theta.sigma * theta.nu).powi(-2);
        let tails = tiny_gamma_tails(shape.ln() + theta.nu * (y / theta.mu).ln(), shape, || 0.0)
            .unwrap_or_else(|| gamma_tails(shape * (y / theta.mu).powf(theta.nu), shape));
        if theta.nu > 0.0 {
            tails
        } else {
            tails.swapped()
        }
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        if let Some(limit) = limit(theta) {
            return LogNormal.quantile(p, limit);
        }
        let shape = (theta.sigma * theta.nu).powi(-2);
        let p = if theta.nu > 0.0 { p } else { p.swapped() };
        let ln_ratio = match (p.lower.ln() + ln_gamma(1.0 + shape)) / shape {
            ln_x @ ..LN_TINY => ln_x - shape.ln(),
            _ => (gamma_quantile(p, shape) / shape).ln(),
        };
        theta.mu * (ln_ratio / theta.nu).exp()
    }

    /// μ·Γ(a + k)/(Γ(a)·aᵏ), for shape a and k = 1/ν.
    fn mean(&self, theta: Theta<f64>) -> f64 {
        if let Some(limit) = limit(theta) {
            return LogNormal.mean(limit);
        }
        let (a, k) = ((theta.sigma * theta.nu).powi(-2), 1.0 / theta.nu);
        if a + k <= 0.0 {
            return f64::INFINITY;
        }
        theta.mu * ln_rising_ratio(a, k).exp()
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        vec![residuals.relative_deviation(), 0.1]
    }
}
