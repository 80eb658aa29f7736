//! One member of a family.

use numerics::special::{ln_normal_cdf, normal_quantile};
use rand::distr::Open01;
use rand::{Rng, RngExt};

use super::laws::{integrated_mean, ln_mass};
use super::parameter::Theta;
use super::truncation::between;
use super::{Family, Link, Support, Tails, Truncation};

/// Beyond this normal score, a probability is about to underflow.
const FARTHEST: f64 = 37.0;

/// A family with a value for each parameter. Where a value is outside its range, every answer is
/// NaN. Densities are evaluated for many rows at once, by a [`Likelihood`](super::Likelihood).
#[derive(Debug, Clone, Copy)]
pub struct Distribution {
    family: Family,
    theta: Theta<f64>,
    truncation: Option<Truncation>,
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
            truncation: None,
        }
    }
}

impl Distribution {
    /// The same distribution with this many binomial trials.
    pub fn with_trials(mut self, trials: f64) -> Self {
        self.theta.trials = trials;
        self
    }

    /// The same distribution, given that the response lies within any `truncation`.
    pub fn truncated(self, truncation: Option<Truncation>) -> Self {
        Self { truncation, ..self }
    }

    /// P(Y ≤ y).
    pub fn cdf(&self, y: f64) -> f64 {
        self.tails(y).lower
    }

    /// P(Y ≤ y) and P(Y > y). Its `normal_score` is a continuous response's quantile residual.
    pub fn tails(&self, y: f64) -> Tails {
        self.within_truncation(self.whole_tails(y))
    }

    fn whole_tails(&self, y: f64) -> Tails {
        let support = self.family.support();
        let y = if support.is_discrete() { y.floor() } else { y };
        let [lowest, highest] = support.range(self.theta.trials);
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

    /// The whole law's tails at the two bounds of any truncation.
    fn cuts(&self) -> Option<[Tails; 2]> {
        Some(self.truncation?.interval().map(|end| self.whole_tails(end)))
    }

    fn within_truncation(&self, whole: Tails) -> Tails {
        let Some([low, high]) = self.cuts() else {
            return whole;
        };
        let share = |from, to| (between(from, to) / between(low, high)).clamp(0.0, 1.0);
        Tails {
            lower: share(low, whole),
            upper: share(whole, high),
        }
    }

    /// P(Y < y) and P(Y ≥ y), if the distribution has a mass at `y`. A randomised quantile residual
    /// lies between these and [`Self::tails`].
    pub(super) fn tails_before_mass(&self, y: f64) -> Option<Tails> {
        let support = self.family.support();
        support.has_mass_at(y).then(|| match y {
            _ if support.is_discrete() => self.tails(y - 1.0),
            0.0 => Tails::from_lower(0.0),
            _ => self.within_truncation(self.family.law().tails(y, self.theta)),
        })
    }

    /// The normal quantile of `y`'s probability. If there is a mass at `y`, the share `place` of it
    /// counts as lying below.
    #[inline]
    pub(crate) fn normal_score(&self, y: f64, place: f64) -> f64 {
        if let Some(score) = self.closed_score(y) {
            return score;
        }
        let after = self.tails(y);
        match self.tails_before_mass(y) {
            Some(before) => score_between([before, after], place),
            None => after.normal_score(),
        }
    }

    /// The same, for a response that is only known to lie in (low, high].
    pub(crate) fn censored_score(&self, interval: [f64; 2], place: f64) -> f64 {
        score_between(interval.map(|end| self.tails(end)), place)
    }

    #[inline]
    fn closed_score(&self, y: f64) -> Option<f64> {
        let score = self.family.law().normal_score(y, self.theta)?;
        (score.is_finite() && self.truncation.is_none() && self.is_valid()).then_some(score)
    }

    /// Φ⁻¹(P(Y ≤ y)), where a mass at `y` counts half. It is finite for any possible `y`, however
    /// far in a tail.
    pub(crate) fn z_score(&self, y: f64) -> f64 {
        let (score, support) = (self.normal_score(y, 0.5), self.family.support());
        let is_kept = |bounds: Truncation| bounds.holds(y, support.has_mass_at(y));
        let is_far = score.abs() > FARTHEST && self.closed_score(y).is_none();
        if !(is_far
            && support.contains(y, self.theta.trials)
            && self.truncation.is_none_or(is_kept))
        {
            return score;
        }
        let end = self.range()[usize::from(score > 0.0)];
        let from = |start| ln_mass(self.family.law(), self.theta, start, end);
        let mut ln_tail = from(y);
        if support.is_discrete() {
            let beyond = (y != end).then(|| (from(y + score.signum()) - ln_tail).exp());
            ln_tail += (0.5 + 0.5 * beyond.unwrap_or(0.0)).ln();
        }
        let kept = self.cuts().map_or(1.0, |[low, high]| between(low, high));
        normal_depth(ln_tail - kept.ln()).copysign(score)
    }

    /// The smallest y with P(Y ≤ y) ≥ `p`.
    pub fn quantile(&self, p: f64) -> f64 {
        if !(0.0..=1.0).contains(&p) || !self.is_valid() {
            f64::NAN
        } else if p == 0.0 || p == 1.0 {
            self.range()[p as usize]
        } else {
            self.inner_quantile(Tails::from_lower(p))
        }
    }

    fn inner_quantile(&self, p: Tails) -> f64 {
        let law = self.family.law();
        let Some([low, high]) = self.cuts() else {
            return law.quantile(p, self.theta);
        };
        let (kept, [least, most]) = (between(low, high), self.range());
        let whole = Tails {
            lower: low.lower + kept * p.lower,
            upper: high.upper + kept * p.upper,
        };
        match kept > 0.0 {
            true => law.quantile(whole, self.theta).max(least).min(most),
            false => f64::NAN,
        }
    }

    /// E(Y), which is infinite or NaN where the tails are too heavy for one.
    pub fn mean(&self) -> f64 {
        const MOST_COUNTS: f64 = 1000.0;
        if !self.is_valid() {
            return f64::NAN;
        }
        let Some([low, high]) = self.cuts() else {
            return self.family.law().mean(self.theta);
        };
        let (least, is_discrete) = (self.range()[0], self.family.support().is_discrete());
        if high.upper == 0.0 && (low.lower == 0.0 || is_discrete && least == 1.0) {
            return self.family.law().mean(self.theta) / low.upper;
        }
        if is_discrete {
            let counts = self.inner_quantile(Tails::from_upper(1e-12)) - least;
            if counts <= MOST_COUNTS {
                let above = (0..counts as u32).map(|k| self.tails(least + f64::from(k)).upper);
                return least + above.sum::<f64>();
            }
        }
        // Masses at the ends would put kinks into the quantile function.
        let at_zero = if is_discrete {
            0.0
        } else {
            self.cdf(0.0) * f64::from(self.family.support().has_mass_at(0.0))
        };
        let at_one = self
            .tails_before_mass(1.0)
            .filter(|_| !is_discrete)
            .map_or(0.0, |before| before.upper);
        let rest = 1.0 - at_zero - at_one;
        let inside = |p: Tails| Tails {
            lower: at_zero + rest * p.lower,
            upper: at_one + rest * p.upper,
        };
        at_one + rest * integrated_mean(|p| self.inner_quantile(inside(p)))
    }

    /// A random value, by inverting the distribution function.
    pub fn draw(&self, rng: &mut (impl Rng + ?Sized)) -> f64 {
        let y = self.quantile(rng.sample(Open01));
        // Rounding must not carry a draw to an end that the support excludes.
        let support = self.family.support();
        match y {
            0.0 if !support.contains(y, self.theta.trials) => f64::MIN_POSITIVE,
            1.0 | f64::INFINITY if !support.contains(y, self.theta.trials) => y.next_down(),
            _ => y,
        }
    }

    /// The least and the greatest value.
    fn range(&self) -> [f64; 2] {
        let support: Support = self.family.support();
        let [lowest, highest] = support.range(self.theta.trials);
        match self.truncation.map(Truncation::interval) {
            None => [lowest, highest],
            Some([low, high]) if support.is_discrete() => {
                [lowest.max(low.floor() + 1.0), highest.min(high.floor())]
            }
            Some([low, high]) => [lowest.max(low), highest.min(high)],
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

/// The normal quantile of the probability that lies the share `place` of the way between two.
fn score_between([from, to]: [Tails; 2], place: f64) -> f64 {
    let tails = Tails {
        lower: from.lower + place * (to.lower - from.lower),
        upper: from.upper + place * (to.upper - from.upper),
    };
    tails.normal_score()
}

/// The z > 0 with ln Φ(−z) = `ln_tail`. The slope of ln Φ(−z) is nearly −z − 1/z.
fn normal_depth(ln_tail: f64) -> f64 {
    if ln_tail > -0.5 * FARTHEST * FARTHEST || !ln_tail.is_finite() {
        return -normal_quantile(ln_tail.exp());
    }
    let newton = |z: f64, _| z + (ln_normal_cdf(-z) - ln_tail) / (z + 1.0 / z);
    (0..4).fold((-2.0 * ln_tail).sqrt(), newton)
}
