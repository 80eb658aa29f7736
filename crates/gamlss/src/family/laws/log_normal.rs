//! ln Y is normal with mean μ and standard deviation σ.

use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};
use super::{LocationScale, Normal};

const OF_LOG: LocationScale<Normal> = LocationScale(Normal);

pub(super) struct LogNormal;

impl Law for LogNormal {
    fn support(&self) -> Support {
        Support::Positive
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        OF_LOG.log_density(y.ln(), theta) - y.ln()
    }

    fn ln_tails<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Option<[Expr<'g>; 2]> {
        OF_LOG.ln_tails(y.ln(), theta)
    }

    fn information<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        OF_LOG.information(y.ln(), theta)
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        OF_LOG.tails(y.ln(), theta)
    }

    fn normal_score(&self, y: f64, theta: Theta<f64>) -> Option<f64> {
        OF_LOG.normal_score(y.ln(), theta)
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        OF_LOG.quantile(p, theta).exp()
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        (theta.mu + 0.5 * theta.sigma * theta.sigma).exp()
    }

    fn to_scale_of_mu(&self, y: &mut [f64], _: Option<&[f64]>) {
        y.iter_mut().for_each(|y| *y = y.ln());
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        OF_LOG.start(residuals)
    }
}
