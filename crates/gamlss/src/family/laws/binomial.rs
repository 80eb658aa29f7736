//! Successes in a known number of trials, with mean probability μ.

use numerics::special::{beta_tails, ln_rising_ratio};

use super::counting;
use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};

pub(super) struct Binomial;

impl Law for Binomial {
    fn support(&self) -> Support {
        Support::Binomial
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta { mu, trials, .. } = theta;
        let ways = trials.ln_factorial() - y.ln_factorial() - (trials - y).ln_factorial();
        y * mu.ln() + (trials - y) * mu.complement().ln() + ways
    }

    fn information<'g>(&self, _: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        // Where the probability has rounded to 0 or 1, the row no longer informs.
        let variance = theta.mu * theta.mu.complement();
        let of_mu =
            (variance - 1e-300).if_positive(theta.trials / variance, variance.constant(0.0));
        [Some(of_mu), None, None, None]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        beta_tails(Tails::from_upper(theta.mu), theta.trials - y, y + 1.0)
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        counting::quantile(self, p, theta, theta.trials)
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        theta.trials * theta.mu
    }

    fn to_scale_of_mu(&self, y: &mut [f64], trials: Option<&[f64]>) {
        for (y, trials) in y.iter_mut().zip(trials.unwrap_or_default()) {
            *y /= trials.max(1.0);
        }
    }

    fn start(&self, _: &Residuals<'_>) -> Vec<f64> {
        Vec::new()
    }
}

/// The probability is itself beta, with shapes μ/σ and (1 − μ)/σ.
pub(super) struct BetaBinomial;

impl Law for BetaBinomial {
    fn support(&self) -> Support {
        Support::Binomial
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let Theta {
            mu, sigma, trials, ..
        } = theta;
        let successes = (mu / sigma).ln_rising_ratio(y);
        let failures = (mu.complement() / sigma).ln_rising_ratio(trials - y);
        Binomial.log_density(y, theta) + successes + failures
            - sigma.recip().ln_rising_ratio(trials)
    }

    fn information<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let Theta { sigma, trials, .. } = theta;
        let inflation = (1.0 + trials * sigma) / (1.0 + sigma);
        Binomial
            .information(y, theta)
            .map(|part| Some(part? / inflation))
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let Theta {
            mu, sigma, trials, ..
        } = theta;
        let (a, b) = (mu / sigma, (1.0 - mu) / sigma);
        let ln_at_zero =
            trials * (-mu).ln_1p() + ln_rising_ratio(b, trials) - ln_rising_ratio(a + b, trials);
        counting::summed_tails(self, y, theta, ln_at_zero, |k| {
            let left = trials - k;
            if left > 0.0 {
                left * (a + k) / ((k + 1.0) * (b + (left - 1.0)))
            } else {
                0.0
            }
        })
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        counting::quantile(self, p, theta, theta.trials)
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        Binomial.mean(theta)
    }

    fn to_scale_of_mu(&self, y: &mut [f64], trials: Option<&[f64]>) {
        Binomial.to_scale_of_mu(y, trials);
    }

    fn start(&self, _: &Residuals<'_>) -> Vec<f64> {
        vec![0.2]
    }
}
