//! A law of counts, given that the count is not 0. With a mass at 0 it is a hurdle model.

use super::counting;
use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};

pub(super) struct WithoutZeros<L>(pub L);

impl<L: Law> WithoutZeros<L> {
    /// ln P(Y = 0) and ln P(Y > 0) under the inner law.
    fn ln_shares<'g>(&self, theta: Theta<Expr<'g>>) -> [Expr<'g>; 2] {
        let ln_zeros = self.0.ln_zeros(theta);
        [ln_zeros, ln_zeros.ln_one_minus_exp()]
    }
}

impl<L: Law> Law for WithoutZeros<L> {
    fn support(&self) -> Support {
        Support::Count
    }

    fn has_zeros(&self) -> bool {
        false
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        self.0.log_density(y, theta) - self.ln_shares(theta)[1]
    }

    /// What the inner law has, less what a zero would have told.
    fn information<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let [ln_zeros, ln_rest] = self.ln_shares(theta);
        let score = ln_zeros.derivative(0) / theta.mu.derivative(0);
        let lost = (ln_zeros - ln_rest).exp() * score.square();
        let of_mu = self.0.information(y, theta)[0].map(|whole| {
            let left = (whole - lost) * (-ln_rest).exp();
            left.if_positive(left, y.constant(0.0))
        });
        [of_mu, None, None, None]
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let (zeros, whole) = (self.0.tails(0.0, theta), self.0.tails(y, theta));
        Tails {
            lower: crate::family::between(zeros, whole) / zeros.upper,
            upper: whole.upper / zeros.upper,
        }
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        counting::quantile(self, p, theta, f64::INFINITY).max(1.0)
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        self.0.mean(theta) / self.0.tails(0.0, theta).upper
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        self.0.start(residuals)
    }
}
