//! Any law, mixed with a mass at 0 or at 1.

use super::{Expr, Information, Law, Residuals, Support, Tails, Theta};
use crate::family::Parameter;

/// The response is at one end with the chance in the last parameter, and otherwise follows the law.
pub(super) struct PointMass<L> {
    law: L,
    parameter: Parameter,
    /// 0 or 1.
    at: f64,
    /// Whether the parameter is the odds of the mass instead of its probability.
    is_odds: bool,
}

/// `law` with a mass at 0, whose probability is `parameter`.
pub(super) const fn zeros<L>(law: L, parameter: Parameter) -> PointMass<L> {
    PointMass {
        law,
        parameter,
        at: 0.0,
        is_odds: false,
    }
}

/// `law` with a mass at 1, whose probability is `parameter`.
pub(super) const fn ones<L>(law: L, parameter: Parameter) -> PointMass<L> {
    let mut mass = zeros(law, parameter);
    mass.at = 1.0;
    mass
}

impl<L: Law> PointMass<L> {
    pub(super) const fn by_odds(mut self) -> Self {
        self.is_odds = true;
        self
    }

    /// The probabilities of the mass and of the law.
    fn shares<'g>(&self, theta: Theta<Expr<'g>>) -> [Expr<'g>; 2] {
        let value = theta[self.parameter];
        match self.is_odds {
            true => [value / (1.0 + value), (1.0 + value).recip()],
            false => [value, value.complement()],
        }
    }

    fn chance(&self, theta: Theta<f64>) -> f64 {
        let value = theta[self.parameter];
        value / if self.is_odds { 1.0 + value } else { 1.0 }
    }

    /// The law's own probability of the value that has the mass.
    fn own<'g>(&self, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let at = theta.mu.constant(self.at);
        match self.law.has_zeros() {
            true => self.law.log_density(at, theta).exp(),
            false => at.constant(0.0),
        }
    }

    /// Positive where `y` is not at the mass.
    fn distance<'g>(&self, y: Expr<'g>) -> Expr<'g> {
        if self.at == 0.0 { y } else { 1.0 - y }
    }

    /// The tails as seen from the mass: its own side first.
    fn oriented(&self, tails: Tails) -> Tails {
        if self.at == 0.0 {
            tails
        } else {
            tails.swapped()
        }
    }
}

impl<L: Law> Law for PointMass<L> {
    fn support(&self) -> Support {
        match self.law.support() {
            Support::Positive => Support::NonNegative,
            Support::OpenUnit if self.at == 0.0 => Support::UnitWithZero,
            Support::OpenUnit => Support::UnitWithOne,
            discrete => discrete,
        }
    }

    fn masses(&self) -> &[Parameter] {
        std::slice::from_ref(&self.parameter)
    }

    fn set_apart(&self) -> &[f64] {
        match self.law.has_zeros() {
            true => &[],
            false => std::slice::from_ref(&self.at),
        }
    }

    fn log_density<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Expr<'g> {
        let [extra, rest] = self.shares(theta);
        self.distance(y).if_positive(
            rest.ln() + self.law.log_density(y, theta),
            (extra + rest * self.own(theta)).ln(),
        )
    }

    /// A row at the mass informs the inner law as far as it is likely to have come from it.
    fn information<'g>(&self, y: Expr<'g>, theta: Theta<Expr<'g>>) -> Information<'g> {
        let ([extra, rest], own) = (self.shares(theta), self.own(theta));
        let at_mass = extra + rest * own;
        let weigh = |part| {
            self.distance(y)
                .if_positive(part, part * rest * own / at_mass)
        };
        let mut information = self.law.information(y, theta).map(|part| part.map(weigh));
        let others = (1.0 - own).if_positive(1.0 - own, y.constant(0.0));
        let of_chance = others / (at_mass * rest);
        information[self.parameter.index()] = Some(match self.is_odds {
            true => of_chance * rest.square().square(),
            false => of_chance,
        });
        information
    }

    fn tails(&self, y: f64, theta: Theta<f64>) -> Tails {
        let (extra, inner) = (self.chance(theta), self.oriented(self.law.tails(y, theta)));
        self.oriented(Tails {
            lower: extra + (1.0 - extra) * inner.lower,
            upper: (1.0 - extra) * inner.upper,
        })
    }

    fn quantile(&self, p: Tails, theta: Theta<f64>) -> f64 {
        let (extra, p) = (self.chance(theta), self.oriented(p));
        if p.lower <= extra {
            return self.at;
        }
        let (lower, upper) = ((p.lower - extra) / (1.0 - extra), p.upper / (1.0 - extra));
        let inner = self.oriented(Tails { lower, upper });
        self.law.quantile(inner, theta)
    }

    fn mean(&self, theta: Theta<f64>) -> f64 {
        let extra = self.chance(theta);
        extra * self.at + (1.0 - extra) * self.law.mean(theta)
    }

    fn start(&self, residuals: &Residuals<'_>) -> Vec<f64> {
        let own = if self.law.has_zeros() { 0.5 } else { 0.0 };
        let chance = (1.0 - own) * residuals.share_at(self.at);
        let mut start = self.law.start(residuals);
        start.push(chance / if self.is_odds { 1.0 - chance } else { 1.0 });
        start
    }
}
