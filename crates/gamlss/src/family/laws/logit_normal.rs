//! logit Y is normal with mean logit μ and standard deviation σ.

use numerics::special::normal_tails;

use super::{Expr, Information, Law, Residuals, Support, Tails, Theta, integrated_mean};
use crate::family::Link::Logit;

pub(super) struct LogitNormal;

fn standardised<'g>(y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
    (y.ln() - (-y).ln_1p() - (theta.mu.ln() - theta.mu.complement().ln())) / theta.sigma
}

fn score(y: f64, theta: Theta<f64>) -> f64 {
    (Logit.apply(y) - Logit.apply(theta.mu)) / theta.sigma
}

impl Law for LogitNormal {
    fn support(&self) -> Support {
        Support::OpenUnit
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        standardised(y, theta).ln_normal_density() - theta.sigma.ln() - (y.ln() + (-y).ln_1p())
    }

    fn ln_tails<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Option<[Expr<'g>; 2]> {
        Some(standardised(y, theta).ln_normal_tails())
    }

    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let Theta { mu, sigma, .. } = theta;
        let of_mu = (sigma * mu * mu.complement()).recip().square();
        [Some(of_mu), Some(2.0 * sigma.recip().square()), None, None]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        normal_tails(score(y, theta))
    }

    fn normal_score(&self, y: f64, theta: Theta<f64>) -> Option<f64> {
        Some(score(y, theta))
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        Logit.inverse(Logit.apply(theta.mu) + theta.sigma * p.normal_score())
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        integrated_mean(|p| self.quantile(p, theta))
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        vec![residuals.spread(|y, fitted| Logit.apply(y) - Logit.apply(fitted))]
    }
}
