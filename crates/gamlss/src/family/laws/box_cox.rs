//! Z = ((Y/μ)^ν − 1)/(νσ) has a kernel with shape τ, truncated to where Y is positive
//! (Cole and Green 1992; Rigby and Stasinopoulos 2004, 2006).

use super::integrated_mean;
use super::kernels::Symmetric;
use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};

pub(super) struct BoxCox<K>(pub K);

/// Z.
fn transform<'g>(y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
    let ln_ratio = y.ln() - theta.mu.ln();
    ln_ratio * (theta.nu * ln_ratio).exprel() / theta.sigma
}

impl<K: Symmetric> BoxCox<K> {
    /// ln of the kernel's mass that is left.
    fn ln_kept(theta: Theta<Expr<'_>>) -> Expr<'_> {
        // The added number keeps the derivatives finite at ν = 0.
        let end = (theta.nu.square() + 1e-40).sqrt().recip() / theta.sigma;
        K::ln_cdf(end, theta.tau)
    }

    /// The kernel's mass that is cut off below and above, for the ends ∓1/(σ|ν|) of Z.
    fn cut_off(theta: Theta<f64>) -> (f64, f64) {
        let mass = K::tails(1.0 / (theta.sigma * theta.nu.abs()), theta.tau).upper;
        if theta.nu > 0.0 {
            (mass, 0.0)
        } else {
            (0.0, mass)
        }
    }
}

impl<K: Symmetric> Law for BoxCox<K> {
    fn support(&self) -> Support {
        Support::Positive
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta {
            mu, sigma, nu, tau, ..
        } = theta;
        let (z, ln_ratio) = (transform(y, theta), y.ln() - mu.ln());
        K::log_density(z, tau) - Self::ln_kept(theta) + (nu * ln_ratio - sigma.ln() - y.ln())
    }

    fn ln_uncut<'g>(&self, theta: Theta<Expr<'g>>) -> Option<Expr<'g>> {
        Some(Self::ln_kept(theta))
    }

    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let Theta {
            mu, sigma, nu, tau, ..
        } = theta;
        let ([location, scale], precision) = (K::information(tau), sigma.recip().square());
        [
            Some((location * precision + scale * nu.square()) * mu.recip().square()),
            Some(scale * precision),
            Some(1.75 * sigma.square()),
            K::shape_information(tau),
        ]
    }

    fn cusp_weight<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Option<Expr<'g>> {
        let Theta { mu, sigma, tau, .. } = theta;
        Some(K::cusp_weight(transform(y, theta), tau)? * (mu.recip() / sigma).square())
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let Theta {
            mu, sigma, nu, tau, ..
        } = theta;
        let ln_ratio = (y / mu).ln();
        let z = if nu == 0.0 {
            ln_ratio
        } else {
            (nu * ln_ratio).exp_m1() / nu
        } / sigma;
        let (whole, (below, above)) = (K::tails(z, tau), Self::cut_off(theta));
        let share = |tail: f64| (tail / (1.0 - below - above)).clamp(0.0, 1.0);
        let valid = if mu > 0.0 { 1.0 } else { f64::NAN };
        Tails {
            lower: valid * share(whole.lower - below),
            upper: valid * share(whole.upper - above),
        }
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        let Theta {
            mu, sigma, nu, tau, ..
        } = theta;
        let (below, above) = Self::cut_off(theta);
        let kept = 1.0 - below - above;
        let z = K::quantile(
            Tails {
                lower: below + kept * p.lower,
                upper: above + kept * p.upper,
            },
            tau,
        );
        let ln_ratio = if nu == 0.0 {
            sigma * z
        } else {
            (nu * sigma * z).max(-1.0).ln_1p() / nu
        };
        (mu.ln() + ln_ratio).exp()
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        integrated_mean(|p| self.quantile(p, theta))
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        [residuals.relative_deviation() / K::DEVIATION, 0.1]
            .into_iter()
            .chain(K::SHAPE)
            .collect()
    }
}
