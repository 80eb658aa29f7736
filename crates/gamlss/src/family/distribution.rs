//! One member of a family.

use rand::distr::Open01;
use rand::{Rng, RngExt};

use super::parameter::Theta;
use super::{Family, Link, Support, Tails};

/// A family with a value for each parameter. Where a value is outside its range, every answer is
/// NaN. Densities are evaluated for many rows at once, by a [`Likelihood`](super::Likelihood).
#[derive(Debug, Clone, Copy)]
pub struct Distribution {
    family: Family,
    theta: Theta<f64>,
}

impl Family {
    /// The member with these values of μ, σ, ν and τ. Values past the family's last parameter are
    /// ignored. A binomial family has one trial, unless [`Distribution::with_trials`] says more.
    #[inline]
    pub fn at(self, parameters: &[f64]) -> Distribution {
        let values = std::array::from_fn(|k| parameters.get(k).copied().unwrap_or(f64::NAN));
        Distribution {
            family: self,
            theta: Theta::new(values, 1.0),
        }
    }
}

impl Distribution {
    /// The same distribution with this many binomial trials.
    pub fn with_trials(mut self, trials: f64) -> Self {
        self.theta.trials = trials;
        self
    }

    /// P(Y ≤ y).
    pub fn cdf(&self, y: f64) -> f64 {
        self.tails(y).lower
    }

    /// P(Y ≤ y) and P(Y > y). Its `normal_score` is a continuous response's quantile residual.
    pub fn tails(&self, y: f64) -> Tails {
        let support = self.family.support();
        let y = if support.is_discrete() { y.floor() } else { y };
        let (lowest, highest) = self.range();
        if y.is_nan() || !self.is_valid() {
            Tails::from_lower(f64::NAN)
        } else if y >= highest {
            Tails::from_upper(0.0)
        } else if y > lowest || support.contains(y, self.theta.trials) {
            self.family.law().tails(y, self.theta)
        } else {
            Tails::from_lower(0.0)
        }
    }

    /// P(Y < y) and P(Y ≥ y), if the distribution has a mass at `y`. A randomised quantile residual
    /// lies between these and [`Self::tails`].
    pub(super) fn tails_before_mass(&self, y: f64) -> Option<Tails> {
        match self.family.support() {
            Support::Count | Support::Binomial if y.fract() == 0.0 => Some(self.tails(y - 1.0)),
            Support::NonNegative | Support::ClosedUnit if y == 0.0 => Some(Tails::from_lower(0.0)),
            Support::ClosedUnit if y == 1.0 => Some(self.family.law().tails(y, self.theta)),
            _ => None,
        }
    }

    /// The normal quantile of `y`'s probability. If there is a mass at `y`, the share `place` of it
    /// counts as lying below.
    #[inline]
    pub(crate) fn normal_score(&self, y: f64, place: f64) -> f64 {
        if let Some(score) = self.family.law().normal_score(y, self.theta)
            && self.is_valid()
        {
            return score;
        }
        let after = self.tails(y);
        let Some(before) = self.tails_before_mass(y) else {
            return after.normal_score();
        };
        let between = |from: f64, to: f64| from + place * (to - from);
        let tails = Tails {
            lower: between(before.lower, after.lower),
            upper: between(before.upper, after.upper),
        };
        tails.normal_score()
    }

    /// The smallest y with P(Y ≤ y) ≥ `p`.
    pub fn quantile(&self, p: f64) -> f64 {
        if !(0.0..=1.0).contains(&p) || !self.is_valid() {
            f64::NAN
        } else if p == 0.0 {
            self.range().0
        } else if p == 1.0 {
            self.range().1
        } else {
            self.family.law().quantile(Tails::from_lower(p), self.theta)
        }
    }

    /// E(Y), which is infinite or NaN where the tails are too heavy for one.
    pub fn mean(&self) -> f64 {
        if self.is_valid() {
            self.family.law().mean(self.theta)
        } else {
            f64::NAN
        }
    }

    /// A random value, by inverting the distribution function.
    pub fn draw(&self, rng: &mut (impl Rng + ?Sized)) -> f64 {
        let y = self.quantile(rng.sample(Open01));
        // Rounding must not carry a draw to an end that the support excludes.
        match self.family.support() {
            Support::Positive => y.clamp(f64::MIN_POSITIVE, f64::MAX),
            Support::OpenUnit => y.clamp(f64::MIN_POSITIVE, 1f64.next_down()),
            _ => y,
        }
    }

    /// The ends of the support.
    fn range(&self) -> (f64, f64) {
        match self.family.support() {
            Support::Real => (f64::NEG_INFINITY, f64::INFINITY),
            Support::Positive | Support::NonNegative | Support::Count => (0.0, f64::INFINITY),
            Support::OpenUnit | Support::ClosedUnit => (0.0, 1.0),
            Support::Binomial => (0.0, self.theta.trials),
        }
    }

    #[inline]
    fn is_valid(&self) -> bool {
        let mut parameters = self
            .family
            .parameters()
            .iter()
            .zip(self.family.default_links());
        parameters.all(|(&parameter, link)| {
            let value = self.theta[parameter];
            match link {
                Link::Identity => value.is_finite(),
                Link::Logit => value > 0.0 && value < 1.0,
                _ => value > 0.0 && value.is_finite(),
            }
        })
    }
}
