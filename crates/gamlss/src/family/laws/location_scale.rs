//! Y = μ + σZ, where Z has a kernel with shape ν.

use super::kernels::Kernel;
use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};

pub(super) struct LocationScale<K>(pub K);

impl<K: Kernel> Law for LocationScale<K> {
    fn support(&self) -> Support {
        Support::Real
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta { mu, sigma, nu, .. } = theta;
        K::log_density((y - mu) / sigma, nu) - sigma.ln()
    }

    fn ln_tails<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Option<[Expr<'g>; 2]> {
        K::ln_tails((y - theta.mu) / theta.sigma)
    }

    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let Theta { sigma, nu, .. } = theta;
        let [location, scale] = K::information(nu).map(|unit| Some(unit * sigma.recip().square()));
        [location, scale, K::shape_information(nu), None]
    }

    fn cusp_weight<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Option<Expr<'g>> {
        let Theta { mu, sigma, nu, .. } = theta;
        Some(K::cusp_weight((y - mu) / sigma, nu)? * sigma.recip().square())
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        K::tails((y - theta.mu) / theta.sigma, theta.nu)
    }

    fn normal_score(&self, y: f64, theta: Theta<f64>) -> Option<f64> {
        K::IS_NORMAL.then(|| (y - theta.mu) / theta.sigma)
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        theta.mu + theta.sigma * K::quantile(p, theta.nu)
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        if K::has_mean(theta.nu) {
            theta.mu + theta.sigma * K::MEAN
        } else {
            f64::NAN
        }
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        [residuals.deviation() / K::DEVIATION]
            .into_iter()
            .chain(K::SHAPE)
            .collect()
    }
}
