//! The Poisson distribution with mean μ.

use numerics::special::gamma_tails;

use super::counting;
use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};

pub(super) struct Poisson;

impl Law for Poisson {
    fn support(&self) -> Support {
        Support::Count
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        y * theta.mu.ln() - theta.mu - y.ln_factorial()
    }

    fn ln_zeros<'g>(&self, theta: Theta<Expr<'g>>) -> Expr<'g> {
        -theta.mu
    }

    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        [Some(theta.mu.recip()), None, None, None]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        counting::short_sum(y, -theta.mu, |k| theta.mu / (k + 1.0))
            .unwrap_or_else(|| gamma_tails(theta.mu, y + 1.0).swapped())
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        counting::quantile(self, p, theta, f64::INFINITY)
    }

    fn start(&self, _: &Residuals<'_>) -> Vec<f64> {
        Vec::new()
    }
}
