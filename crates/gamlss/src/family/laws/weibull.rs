//! The Weibull distribution with scale μ and shape σ: σ·ln(Y/μ) is Gumbel.

use numerics::special::ln_gamma;

use super::kernels::{GUMBEL_SCALE_INFORMATION, Gumbel, Kernel};
use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};

pub(super) enum Weibull {
    General,
    /// The shape is 1.
    Exponential,
    /// μ is the mean instead of the scale.
    ByMean,
}

impl Weibull {
    fn shape<T>(&self, sigma: T, one: T) -> T {
        match self {
            Self::General | Self::ByMean => sigma,
            Self::Exponential => one,
        }
    }

    /// The Gumbel variable.
    fn standardised<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let ln_scale = match self {
            Self::ByMean => theta.mu.ln() - theta.sigma.recip().ln_factorial(),
            _ => theta.mu.ln(),
        };
        self.shape(theta.sigma, y.constant(1.0)) * (y.ln() - ln_scale)
    }

    fn scale(&self, theta: Theta<f64>) -> f64 {
        match self {
            Self::ByMean => theta.mu * (-ln_gamma(1.0 + 1.0 / theta.sigma)).exp(),
            _ => theta.mu,
        }
    }
}

impl Law for Weibull {
    fn support(&self) -> Support {
        Support::Positive
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let shape = self.shape(theta.sigma, y.constant(1.0));
        Gumbel::log_density(self.standardised(y, theta), shape) + shape.ln() - y.ln()
    }

    fn ln_tails<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Option<[Expr<'g>; 2]> {
        Gumbel::ln_tails(self.standardised(y, theta))
    }

    fn information<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let shape = self.shape(theta.sigma, y.constant(1.0));
        let of_shape = GUMBEL_SCALE_INFORMATION * shape.recip().square();
        [
            Some((shape / theta.mu).square()),
            Some(of_shape),
            None,
            None,
        ]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let shape = self.shape(theta.sigma, 1.0);
        Gumbel::tails(shape * (y / self.scale(theta)).ln(), shape)
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        let shape = self.shape(theta.sigma, 1.0);
        self.scale(theta) * (Gumbel::quantile(p, shape) / shape).exp()
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        self.scale(theta) * ln_gamma(1.0 + 1.0 / self.shape(theta.sigma, 1.0)).exp()
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        vec![1.0 / residuals.spread(|y, fitted| (y / fitted).ln())]
    }
}
