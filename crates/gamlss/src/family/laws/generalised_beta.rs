//! The generalised beta of the second kind: with Z = (Y/μ)^σ, Z/(1 + Z) is beta with shapes ν
//! and τ (McDonald 1984).

use numerics::special::{LN_SQRT_2PI, beta_tails, ln_rising_ratio};

use super::gamma::{LN_TINY, tiny_gamma_tails};
use super::kernels::{Kernel, Logistic};
use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};

pub(super) struct GeneralisedBeta;

/// The tails at `ln_z`.
fn tails_at(ln_z: f64, theta: Theta<f64>) -> Tails {
    // Far enough in either tail, the other shape times the odds is gamma.
    let far = |ln_odds: f64, own: f64, other: f64| {
        tiny_gamma_tails(ln_odds + other.ln(), own, || ln_rising_ratio(other, own))
    };
    let tails = match ln_z {
        ..LN_TINY => far(ln_z, theta.nu, theta.tau),
        _ if -ln_z < LN_TINY => far(-ln_z, theta.tau, theta.nu).map(Tails::swapped),
        _ => None,
    };
    tails.unwrap_or_else(|| beta_tails(Logistic::tails(ln_z, f64::NAN), theta.nu, theta.tau))
}

impl Law for GeneralisedBeta {
    fn support(&self) -> Support {
        Support::Positive
    }

    /// Each shape multiplies the distance from the mode, so that a large one cancels nothing.
    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta {
            mu, sigma, nu, tau, ..
        } = theta;
        let ln_z = sigma * (y.ln() - mu.ln());
        let side = |shape: Expr<'g>, other: Expr<'g>, ln_odds: Expr<'g>| {
            shape * ((other / shape).ln_1p() - ln_odds.softplus()) + 0.5 * shape.ln()
                - shape.stirling_error()
        };
        let both = (nu + tau).stirling_error() - 0.5 * (nu + tau).ln() - LN_SQRT_2PI;
        side(nu, tau, -ln_z) + side(tau, nu, ln_z) + both + sigma.ln() - y.ln()
    }

    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let Theta {
            mu, sigma, nu, tau, ..
        } = theta;
        let of_mu = (sigma / mu).square() * nu * tau / (nu + tau + 1.0);
        [Some(of_mu), None, None, None]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        tails_at(theta.sigma * (y / theta.mu).ln(), theta)
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        let Theta { nu, tau, .. } = theta;
        let spread = ((1.0 + 1.0 / nu) / nu + (1.0 + 1.0 / tau) / tau).sqrt();
        let ln_z = p.invert((nu / tau).ln(), spread, |ln_z| tails_at(ln_z, theta));
        theta.mu * (ln_z / theta.sigma).exp()
    }

    /// μ·B(ν + k, τ − k)/B(ν, τ), for k = 1/σ.
    fn mean(&self, theta: Theta<f64>) -> f64 {
        let (Theta { nu, tau, .. }, k) = (theta, 1.0 / theta.sigma);
        if tau <= k {
            return f64::INFINITY;
        }
        theta.mu * (k * (nu / tau).ln() + ln_rising_ratio(nu, k) + ln_rising_ratio(tau, -k)).exp()
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        let spread = residuals.spread(|y, fitted| (y / fitted).ln());
        vec![Logistic::DEVIATION / spread, 1.0, 1.0]
    }
}
