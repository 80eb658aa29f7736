//! The beta distribution with mean μ, alone and with masses at both 0 and 1.

use numerics::special::{LN_SQRT_2PI, beta_quantile, beta_tails};

use super::{Expr, Information, Law, Parameter, Residuals, Support, Tails, Theta};

/// What σ is.
pub(super) enum Beta {
    /// The variance is σ²μ(1 − μ).
    Dispersion,
    /// σ is the sum of the two shapes.
    Precision,
}

impl Beta {
    /// The sum of the two shapes, and the size of the slope of its logarithm in σ.
    fn precision<'g>(&self, sigma: Expr<'g>) -> [Expr<'g>; 2] {
        match self {
            Self::Dispersion => {
                let rest = sigma.complement() * (1.0 + sigma);
                [rest * sigma.recip().square(), 2.0 / (sigma * rest)]
            }
            Self::Precision => [sigma, sigma.recip()],
        }
    }

    fn shapes(&self, Theta { mu, sigma, .. }: Theta<f64>) -> (f64, f64) {
        let precision = match self {
            Self::Dispersion => (1.0 - sigma) * (1.0 + sigma) / (sigma * sigma),
            Self::Precision => sigma,
        };
        (mu * precision, (1.0 - mu) * precision)
    }
}

impl Law for Beta {
    fn support(&self) -> Support {
        Support::OpenUnit
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let [precision, _] = self.precision(theta.sigma);
        let side = |ln_y: Expr<'g>, mean: Expr<'g>| {
            let shape = mean * precision;
            shape * (ln_y - mean.ln()) + 0.5 * mean.ln() - shape.stirling_error() - ln_y
        };
        let constant = 0.5 * precision.ln() + precision.stirling_error() - LN_SQRT_2PI;
        side(y.ln(), theta.mu) + side((-y).ln_1p(), theta.mu.complement()) + constant
    }

    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let Theta { mu, sigma, .. } = theta;
        let (rest, [precision, slope]) = (mu.complement(), self.precision(sigma));
        // x²·ψ′(x) − x, at each shape and at their sum.
        let [a, b, both] = [mu * precision, rest * precision, precision]
            .map(|x| x.square() * x.stirling_error_curvature() + 0.5);
        let of_mu = a / mu.square() + b / rest.square() + precision / (mu * rest);
        let of_sigma = (a + b - both) * slope.square();
        [Some(of_mu), Some(of_sigma), None, None]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let (a, b) = self.shapes(theta);
        beta_tails(Tails::from_lower(y), a, b)
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        let (a, b) = self.shapes(theta);
        beta_quantile(p, a, b)
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        let largest = residuals.mean(|_, fitted| fitted * (1.0 - fitted)).sqrt();
        let dispersion = (residuals.deviation() / largest).min(0.7);
        vec![match self {
            Self::Dispersion => dispersion,
            Self::Precision => dispersion.powi(-2) - 1.0,
        }]
    }
}

/// The odds of 0, of 1 and of a value in between are ν : τ : 1.
pub(super) struct InflatedBeta;

impl Law for InflatedBeta {
    fn support(&self) -> Support {
        Support::ClosedUnit
    }

    fn masses(&self) -> &[Parameter] {
        &[Parameter::Nu, Parameter::Tau]
    }

    fn set_apart(&self) -> &[f64] {
        &[0.0, 1.0]
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta { nu, tau, .. } = theta;
        let above_zero = (1.0 - y).if_positive(Beta::Dispersion.log_density(y, theta), tau.ln());
        y.if_positive(above_zero, nu.ln()) - (nu + tau).ln_1p()
    }

    fn information<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let Theta { nu, tau, .. } = theta;
        let between = |part| (y * (1.0 - y)).if_positive(part, y.constant(0.0));
        let [of_mu, of_sigma, ..] = Beta::Dispersion
            .information(y, theta)
            .map(|part| part.map(between));
        let total = (1.0 + nu + tau).square();
        [
            of_mu,
            of_sigma,
            Some((1.0 + tau) / nu / total),
            Some((1.0 + nu) / tau / total),
        ]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let (between, total) = (Beta::Dispersion.tails(y, theta), 1.0 + theta.nu + theta.tau);
        Tails {
            lower: (theta.nu + between.lower) / total,
            upper: (theta.tau + between.upper) / total,
        }
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        let total = 1.0 + theta.nu + theta.tau;
        match (p.lower * total - theta.nu, p.upper * total - theta.tau) {
            (..=0.0, _) => 0.0,
            (_, ..=0.0) => 1.0,
            (lower, upper) => Beta::Dispersion.quantile(Tails { lower, upper }, theta),
        }
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        (theta.mu + theta.tau) / (1.0 + theta.nu + theta.tau)
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        let (zeros, ones) = (residuals.share_at(0.0), residuals.share_at(1.0));
        let between = (1.0 - zeros - ones).max(0.05);
        vec![
            Beta::Dispersion.start(residuals)[0],
            zeros / between,
            ones / between,
        ]
    }
}
