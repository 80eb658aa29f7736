//! Bounds on the expected number of false selections.

mod r_concave;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Error;
use r_concave::RConcave;

/// Keeps a bound or a count that is exact on paper from being lost to rounding.
const SLACK: f64 = 1e-9;

/// What is assumed of the distribution of a null item's frequency. Assuming more gives a lower
/// bound.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Assumption {
    /// Nothing: Meinshausen and Bühlmann's (2010) bound q²/((2π − 1)m).
    None,
    /// The share of pairs whose halves both select the item is unimodal (Shah and Samworth 2013).
    #[default]
    Unimodal,
    /// That share is −1/2-concave, and the frequency is −1/4-concave (Shah and Samworth 2013).
    RConcave,
    /// The items' p-values hold. The bound is then [estimated](crate::expected_false) from them.
    #[schemars(skip)]
    PValues,
}

/// Ties the cap q on each fit's selections and the threshold π to the expected number of false
/// selections, when fits are made on complementary pairs of half-samples.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ErrorBound {
    assumption: Assumption,
    candidates: usize,
    pairs: usize,
}

/// A cap and a threshold, with the bound that they give.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Guarantee {
    /// What the bound assumes.
    pub assumption: Assumption,
    /// The number m of candidates.
    pub candidates: usize,
    /// The most candidates that one fit may select.
    pub q: usize,
    /// The proportion from which an item is stable.
    pub threshold: f64,
    /// The bound on the expected number of stable items that are false.
    pub expected_false: f64,
}

impl ErrorBound {
    /// The bound for this many candidates and pairs, that is, half the number of subsamples.
    pub fn new(assumption: Assumption, candidates: usize, pairs: usize) -> Result<Self, Error> {
        if candidates == 0 || pairs == 0 {
            return Err(Error::NothingToBound);
        }
        Ok(Self {
            assumption,
            candidates,
            pairs,
        })
    }

    /// The bound at a given cap and threshold.
    pub fn at(self, q: usize, threshold: f64) -> Result<Guarantee, Error> {
        match threshold > 0.5 && threshold <= 1.0 {
            true => Ok(self.guarantee(q, threshold)),
            false => Err(Error::Threshold(threshold)),
        }
    }

    /// The lowest threshold from 0.5 up that holds the bound to `max_false`, given the cap.
    pub fn threshold_for(self, q: usize, max_false: f64) -> Result<Guarantee, Error> {
        self.guarantee(q, 1.0)
            .check(max_false, "let each fit select fewer")?;
        if self.assumption == Assumption::None {
            let threshold = 0.5 + (q as f64).powi(2) / (2.0 * self.candidates as f64 * max_false);
            return Ok(self.guarantee(q, threshold.min(1.0)));
        }
        // The other bounds are stated for the proportions that the fits can reach.
        let fits = 2 * self.pairs;
        let with_misses = |misses: usize| self.guarantee(q, (fits - misses) as f64 / fits as f64);
        Ok(last_within(0, self.pairs, max_false, with_misses))
    }

    /// The largest cap that holds the bound to `max_false`, given the threshold.
    pub fn q_for(self, threshold: f64, max_false: f64) -> Result<Guarantee, Error> {
        self.at(1, threshold)?
            .check(max_false, "raise the threshold")?;
        Ok(last_within(1, self.candidates, max_false, |q| {
            self.guarantee(q, threshold)
        }))
    }

    fn guarantee(self, q: usize, threshold: f64) -> Guarantee {
        let theta = q as f64 / self.candidates as f64;
        let probability = match self.assumption {
            _ if q == 0 => 0.0,
            Assumption::None | Assumption::PValues => markov(theta, threshold),
            Assumption::Unimodal => self
                .unimodal(theta, threshold)
                .min(markov(theta, threshold)),
            Assumption::RConcave => self
                .r_concave(theta, threshold)
                .min(markov(theta, threshold)),
        };
        Guarantee {
            assumption: self.assumption,
            candidates: self.candidates,
            q,
            threshold,
            expected_false: probability.min(1.0) * self.candidates as f64,
        }
    }

    /// Shah and Samworth's Theorem 2, or 1 where its conditions fail.
    fn unimodal(self, theta: f64, threshold: f64) -> f64 {
        let (step, square) = (0.5 / self.pairs as f64, theta * theta);
        let lowest = 0.5 + square.min(step + 0.75 * square).max(step);
        if 3.0 * square > 1.0 || threshold <= lowest {
            1.0
        } else if threshold <= 0.75 {
            square / (2.0 * (2.0 * threshold - 1.0 - step))
        } else {
            square * 4.0 * (1.0 - threshold + step) / (1.0 + 2.0 * step)
        }
    }

    /// min{D(θ², 2π − 1, B, −1/2), D(θ, π, 2B, −1/4)} for B pairs.
    fn r_concave(self, theta: f64, threshold: f64) -> f64 {
        let family = |last: usize, share: f64, power| RConcave {
            last,
            mean: share * last as f64,
            power,
        };
        let count = (threshold * (2 * self.pairs) as f64 - SLACK).ceil() as usize;
        let both_halves = family(self.pairs, theta * theta, 2).worst_tail(count - self.pairs);
        both_halves.min(family(2 * self.pairs, theta, 4).worst_tail(count))
    }
}

/// The chance that an item with selection probability θ reaches the threshold, by Markov's
/// inequality on the pairs whose halves both select it.
fn markov(theta: f64, threshold: f64) -> f64 {
    theta * theta / (2.0 * threshold - 1.0)
}

/// Bisects `low..=high` for the last guarantee within `max_false`; the one at `low` is.
fn last_within(
    mut low: usize,
    mut high: usize,
    max_false: f64,
    at: impl Fn(usize) -> Guarantee,
) -> Guarantee {
    while low < high {
        let middle = high - (high - low) / 2;
        match at(middle).is_within(max_false) {
            true => low = middle,
            false => high = middle - 1,
        }
    }
    at(low)
}

impl Guarantee {
    /// A bound that is estimated from the tests of fits that have no cap.
    pub fn estimated(candidates: usize, expected_false: f64) -> Self {
        Self {
            assumption: Assumption::PValues,
            candidates,
            q: candidates,
            threshold: 0.5,
            expected_false,
        }
    }

    /// A sentence that states the bound and what it assumes.
    pub fn statement(&self) -> String {
        let shape = match self.assumption {
            Assumption::PValues => {
                let (bound, candidates) = (self.expected_false, self.candidates);
                return format!(
                    "The expected number of false selections among {candidates} candidates is at \
                     most {bound}, as estimated from their tests."
                );
            }
            Assumption::None => {
                ", and rows or groups are independent (Meinshausen and Bühlmann 2010)"
            }
            Assumption::Unimodal => {
                ", and a false candidate's frequency has a unimodal distribution (Shah and Samworth 2013)"
            }
            Assumption::RConcave => {
                ", and a false candidate's frequency has an r-concave distribution (Shah and Samworth 2013)"
            }
        };
        // Rounded up to three digits, so that the statement stays true.
        let unit = 10_f64.powi(2 - self.expected_false.max(1e-12).log10().floor().min(2.0) as i32);
        let bound = (self.expected_false * unit * (1.0 - SLACK)).ceil() / unit;
        format!(
            "With at most {} of {} candidates in each fit and a threshold of {}, the expected number of \
             false selections is at most {bound}, if the false candidates are exchangeable, the \
             learner is no worse than random guessing{shape}.",
            self.q,
            self.candidates,
            (self.threshold * 1e3).round() / 1e3
        )
    }

    fn is_within(&self, max_false: f64) -> bool {
        self.expected_false <= max_false * (1.0 + SLACK)
    }

    fn check(&self, max_false: f64, advice: &'static str) -> Result<(), Error> {
        if !(max_false.is_finite() && max_false > 0.0) {
            return Err(Error::MaxFalse(max_false));
        }
        let lowest = self.expected_false;
        match self.is_within(max_false) {
            true => Ok(()),
            false => Err(Error::OutOfReach {
                max_false,
                lowest,
                advice,
            }),
        }
    }
}

#[cfg(test)]
mod tests;
