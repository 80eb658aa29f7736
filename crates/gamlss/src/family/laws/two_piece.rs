//! A symmetric kernel with shape τ, stretched by ν above its mode μ and shrunk by ν below it
//! (Fernández and Steel 1998).

use std::f64::consts::LN_2;

use super::kernels::Halved;
use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};

pub(super) struct TwoPiece<K>(pub K);

/// The kernel's argument, and its slope in y.
fn folded<'g>(y: Expr<'g>, theta: Theta<Expr<'g>>) -> [Expr<'g>; 2] {
    let Theta { mu, sigma, nu, .. } = theta;
    let slope = (y - mu).if_positive(nu.recip(), nu) / sigma;
    [(y - mu) * slope, slope]
}

/// The probabilities below and above μ.
fn sides(nu: f64) -> Tails {
    Tails {
        lower: 1.0 / (1.0 + nu * nu),
        upper: 1.0 / (1.0 + nu.powi(-2)),
    }
}

impl<K: Halved> Law for TwoPiece<K> {
    fn support(&self) -> Support {
        Support::Real
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta { sigma, nu, tau, .. } = theta;
        let constant = LN_2 + nu.ln() - nu.square().ln_1p() - sigma.ln();
        K::log_density(folded(y, theta)[0], tau) + constant
    }

    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let Theta { sigma, nu, tau, .. } = theta;
        let ([location, scale], precision) = (K::information(tau), sigma.recip().square());
        let of_nu = scale * nu.recip().square() + 4.0 * (1.0 + nu.square()).recip().square();
        [
            Some(location * precision),
            Some(scale * precision),
            Some(of_nu),
            K::shape_information(tau),
        ]
    }

    fn cusp_weight<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Option<Expr<'g>> {
        let [z, slope] = folded(y, theta);
        Some(K::cusp_weight(z, theta.tau)? * slope.square())
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let (z, sides) = ((y - theta.mu) / theta.sigma, sides(theta.nu));
        if z < 0.0 {
            Tails::from_lower(2.0 * sides.lower * K::tails(z * theta.nu, theta.tau).lower)
        } else {
            Tails::from_upper(2.0 * sides.upper * K::tails(z / theta.nu, theta.tau).upper)
        }
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        let Theta { nu, tau, .. } = theta;
        let sides = sides(nu);
        let z = if p.lower < sides.lower {
            K::quantile(Tails::from_lower(0.5 * p.lower / sides.lower), tau) / nu
        } else {
            K::quantile(Tails::from_upper(0.5 * p.upper / sides.upper), tau) * nu
        };
        theta.mu + theta.sigma * z
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        theta.mu + theta.sigma * (theta.nu - 1.0 / theta.nu) * K::mean_size(theta.tau)
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        let scale = residuals.deviation() / K::DEVIATION;
        [scale, 1.0].into_iter().chain(K::SHAPE).collect()
    }
}
