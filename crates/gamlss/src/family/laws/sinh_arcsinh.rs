//! sinh(τ·asinh((Y − μ)/σ) − ν) is standard normal (Jones and Pewsey 2009).

use std::f64::consts::LN_2;

use numerics::special::normal_tails;

use super::{Expr, Law, Residuals, Support, Tails, Theta, integrated_mean};

pub(super) struct SinhArcsinh;

impl Law for SinhArcsinh {
    fn support(&self) -> Support {
        Support::Real
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta {
            mu, sigma, nu, tau, ..
        } = theta;
        let z = (y - mu) / sigma;
        let angle = tau * z.asinh() - nu;
        let ln_cosh = (2.0 * angle).softplus() - angle - LN_2;
        angle.sinh().ln_normal_density()
            + ln_cosh
            + (tau.ln() - sigma.ln() - 0.5 * z.square().ln_1p())
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let Theta {
            mu, sigma, nu, tau, ..
        } = theta;
        normal_tails((tau * ((y - mu) / sigma).asinh() - nu).sinh())
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        let Theta {
            mu, sigma, nu, tau, ..
        } = theta;
        mu + sigma * ((p.normal_score().asinh() + nu) / tau).sinh()
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        integrated_mean(|p| self.quantile(p, theta))
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        vec![0.7 * residuals.deviation(), 0.0, 0.8]
    }
}

/// With a = asinh((Y − μ)/σ), (exp(τa) − exp(−νa))/2 is standard normal: ν weighs the lower tail,
/// and τ the upper.
pub(super) struct TwoTailed;

impl TwoTailed {
    fn tails_at(angle: f64, theta: Theta<f64>) -> Tails {
        normal_tails(0.5 * ((theta.tau * angle).exp_m1() - (-theta.nu * angle).exp_m1()))
    }
}

impl Law for TwoTailed {
    fn support(&self) -> Support {
        Support::Real
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta {
            mu, sigma, nu, tau, ..
        } = theta;
        let z = (y - mu) / sigma;
        let (up, down) = ((tau * z.asinh()).exp(), (-nu * z.asinh()).exp());
        let ln_slope = (0.5 * (tau * up + nu * down)).ln() - 0.5 * z.square().ln_1p();
        (0.5 * (up - down)).ln_normal_density() + ln_slope - sigma.ln()
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        Self::tails_at(((y - theta.mu) / theta.sigma).asinh(), theta)
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        let step = 1.0 / (theta.nu + theta.tau);
        let angle = p.invert(0.0, step, |angle| Self::tails_at(angle, theta));
        theta.mu + theta.sigma * angle.sinh()
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        integrated_mean(|p| self.quantile(p, theta))
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        vec![0.7 * residuals.deviation(), 0.8, 0.8]
    }
}
