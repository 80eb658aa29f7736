//! The range outside which a response could not have been observed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Error, Tails};

/// The bounds of a truncated response, written `LOW:HIGH` with either end empty if there is none.
/// A mass at a bound is cut off, so `0:` leaves the counts from 1 up.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Truncation {
    low: f64,
    high: f64,
}

impl Truncation {
    /// The (low, high] that holds what is left.
    pub(super) fn interval(self) -> [f64; 2] {
        let high = match self.high.is_finite() {
            true => self.high.next_down(),
            false => self.high,
        };
        [self.low, high]
    }

    /// Whether `y` can be observed, given whether the law has a mass there.
    pub(super) fn holds(self, y: f64, is_mass: bool) -> bool {
        match is_mass {
            true => self.low < y && y < self.high,
            false => self.low <= y && y <= self.high,
        }
    }
}

/// P(low < Y ≤ high), from the tails at both.
pub(super) fn between(low: Tails, high: Tails) -> f64 {
    if low.lower < 0.5 {
        high.lower - low.lower
    } else {
        low.upper - high.upper
    }
}

impl FromStr for Truncation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bound = |text: &str, none: f64| match text.trim() {
            "" => Some(none),
            number => number.parse().ok(),
        };
        let bounds = text.split_once(':').and_then(|(low, high)| {
            let (low, high) = (bound(low, f64::NEG_INFINITY)?, bound(high, f64::INFINITY)?);
            (low < high && (low.is_finite() || high.is_finite())).then_some(Self { low, high })
        });
        bounds.ok_or_else(|| Error::Truncation(text.to_owned()))
    }
}

impl TryFrom<String> for Truncation {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl From<Truncation> for String {
    fn from(truncation: Truncation) -> Self {
        truncation.to_string()
    }
}

impl fmt::Display for Truncation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = [self.low, self.high].map(|bound| match bound.is_finite() {
            true => bound.to_string(),
            false => String::new(),
        });
        write!(formatter, "{low}:{high}")
    }
}
