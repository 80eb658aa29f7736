//! The negative binomial distribution with mean μ and variance μ + μ²/size.

use std::ops::Div;

use numerics::special::beta_tails;

use super::counting;
use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};

pub(super) enum NegativeBinomial {
    /// The variance is μ + μ².
    Geometric,
    /// The variance is μ + σμ².
    TypeOne,
    /// The variance is μ + σμ.
    TypeTwo,
}

impl NegativeBinomial {
    fn size<T: Div<Output = T>>(&self, theta: Theta<T>, one: T) -> T {
        match self {
            Self::Geometric => one,
            Self::TypeOne => one / theta.sigma,
            Self::TypeTwo => theta.mu / theta.sigma,
        }
    }

    /// μ/size, by which the variance exceeds the mean in proportion.
    fn excess<'g>(&self, theta: Theta<Expr<'g>>) -> Expr<'g> {
        match self {
            Self::Geometric => theta.mu,
            Self::TypeOne => theta.mu * theta.sigma,
            Self::TypeTwo => theta.sigma,
        }
    }
}

impl Law for NegativeBinomial {
    fn support(&self) -> Support {
        Support::Count
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let size = self.size(theta, y.constant(1.0));
        let kernel = y * theta.mu.ln() - (y + size) * self.excess(theta).ln_1p();
        kernel + (size.ln_rising_ratio(y) - y.ln_factorial())
    }

    fn ln_zeros<'g>(&self, theta: Theta<Expr<'g>>) -> Expr<'g> {
        -self.size(theta, theta.mu.constant(1.0)) * self.excess(theta).ln_1p()
    }

    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        [
            Some(theta.mu.recip() / (1.0 + self.excess(theta))),
            None,
            None,
            None,
        ]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let size = self.size(theta, 1.0);
        let success = Tails {
            lower: size / (size + theta.mu),
            upper: theta.mu / (size + theta.mu),
        };
        let ratio = |k: f64| success.upper * (size + k) / (k + 1.0);
        counting::short_sum(y, -size * (theta.mu / size).ln_1p(), ratio)
            .unwrap_or_else(|| beta_tails(success, size, y + 1.0))
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        counting::quantile(self, p, theta, f64::INFINITY)
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        match self {
            Self::Geometric => Vec::new(),
            Self::TypeOne => vec![residuals.overdispersion()],
            Self::TypeTwo => {
                vec![(residuals.overdispersion() * residuals.mean(|y, _| y)).max(0.05)]
            }
        }
    }
}
