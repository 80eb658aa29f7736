//! A Poisson count whose mean is generalised inverse Gaussian with order ν (Sichel 1971), scaled to
//! the mean μ. At ν = −½ it is the Poisson–inverse Gaussian.
//!
//! With c = K_{ν+1}(1/σ)/K_ν(1/σ) and s = √(1 + 2μσ/c),
//! P(y) = (μ/c)ʸ·K_{y+ν}(s/σ)/(y!·s^{y+ν}·K_ν(1/σ)).

use super::counting;
use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};
use crate::family::symbolic::ln_scaled_bessel;

pub(super) struct Sichel;

impl Law for Sichel {
    fn support(&self) -> Support {
        Support::Count
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta { mu, sigma, nu, .. } = theta;
        let bessel = |order| sigma.recip().ln_scaled_bessel(order);
        let ln_rate = mu.ln() - (bessel(nu + 1.0) - bessel(nu));
        let s = (1.0 + 2.0 * sigma * ln_rate.exp()).sqrt();
        // The scalings of the two Bessel functions differ by (s − 1)/σ.
        let ratio =
            (s / sigma).ln_scaled_bessel(y + nu) - bessel(nu) - 2.0 * ln_rate.exp() / (1.0 + s);
        y * ln_rate - (y + nu) * s.ln() + ratio - y.ln_factorial()
    }

    /// The reciprocal of the variance.
    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let Theta { mu, sigma, nu, .. } = theta;
        let bessel = |order| sigma.recip().ln_scaled_bessel(order);
        let spread = (bessel(nu + 2.0) + bessel(nu) - 2.0 * bessel(nu + 1.0)).exp() - 1.0;
        [Some(mu.recip() / (1.0 + mu * spread)), None, None, None]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let Theta { mu, sigma, nu, .. } = theta;
        let next_over = |x: f64, order: f64| {
            (ln_scaled_bessel(x, order + 1.0) - ln_scaled_bessel(x, order)).exp()
        };
        let rate = mu / next_over(1.0 / sigma, nu);
        let s = (1.0 + 2.0 * sigma * rate).sqrt();
        let ln_at_zero = ln_scaled_bessel(s / sigma, nu)
            - ln_scaled_bessel(1.0 / sigma, nu)
            - 2.0 * rate / (1.0 + s)
            - nu * s.ln();
        let mut bessel = f64::NAN;
        counting::summed_tails(self, y, theta, ln_at_zero, |k| {
            // The recurrence is stable only for positive orders.
            bessel = match k > 0.0 && k + nu > 0.0 {
                true => 2.0 * (k + nu) * sigma / s + 1.0 / bessel,
                false => next_over(s / sigma, k + nu),
            };
            rate / s * bessel / (k + 1.0)
        })
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        counting::quantile(self, p, theta, f64::INFINITY)
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        vec![residuals.overdispersion(), -0.5]
    }
}
