//! A Poisson count whose mean is inverse Gaussian; it has mean μ and variance μ + σμ².
//!
//! With s = √(1 + 2μσ), P(y) = exp(−2μ/(1 + s))·(μ/s)ʸ·B(σ/s)/y!, where B is the Bessel
//! polynomial of degree y − 1.

use super::counting;
use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};
use crate::family::symbolic::LONGEST_RECURRENCE;

pub(super) struct PoissonInverseGaussian;

/// ln B(x) for a large count, from Debye's expansion of the Bessel function K of order y − ½
/// (DLMF 10.41.4), to about 10⁻¹⁰.
fn debye_expansion<'g>(x: Expr<'g>, y: Expr<'g>) -> Expr<'g> {
    let order = y - 0.5;
    let scaled = order * x;
    let root = (1.0 + scaled.square()).sqrt();
    let (t, step) = ((scaled / root).square(), -x / root);
    let first = (3.0 - 5.0 * t) / 24.0;
    let second = (81.0 + t * (385.0 * t - 462.0)) / 1152.0;
    let third = (30_375.0 + t * (t * (765_765.0 - 425_425.0 * t) - 369_603.0)) / 414_720.0;
    let series = step * (first + step * (second + step * third));
    order * (scaled.asinh() - scaled / (1.0 + root)) - 0.5 * root.ln() + series.ln_1p()
}

impl Law for PoissonInverseGaussian {
    fn support(&self) -> Support {
        Support::Count
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta { mu, sigma, .. } = theta;
        let s = (1.0 + 2.0 * mu * sigma).sqrt();
        let (exact, large) = (
            (sigma / s).ln_bessel_polynomial(y),
            debye_expansion(sigma / s, y),
        );
        let ln_bessel = (y - LONGEST_RECURRENCE).if_positive(large, exact);
        y * (mu.ln() - s.ln()) - 2.0 * mu / (1.0 + s) + ln_bessel - y.ln_factorial()
    }

    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        [
            Some(theta.mu.recip() / (1.0 + theta.mu * theta.sigma)),
            None,
            None,
            None,
        ]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let Theta { mu, sigma, .. } = theta;
        let s = (1.0 + 2.0 * mu * sigma).sqrt();
        // The ratio of the Bessel polynomials of degrees k and k − 1.
        let mut bessel = 1.0;
        counting::summed_tails(self, y, theta, -2.0 * mu / (1.0 + s), |k| {
            bessel = (2.0 * k - 1.0).max(0.0) * sigma / s + 1.0 / bessel;
            mu / s * bessel / (k + 1.0)
        })
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        counting::quantile(self, p, theta, f64::INFINITY)
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        vec![residuals.overdispersion()]
    }
}
