//! The values that a family can take.

use std::fmt;

use super::Response;

/// The values that a response may take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Support {
    /// Any number.
    Real,
    /// Numbers above 0.
    Positive,
    /// Numbers above 0, and a mass at 0.
    NonNegative,
    /// Numbers strictly between 0 and 1.
    OpenUnit,
    /// Numbers between 0 and 1, and a mass at 0.
    UnitWithZero,
    /// Numbers between 0 and 1, and a mass at 1.
    UnitWithOne,
    /// Numbers between 0 and 1, and masses at both.
    ClosedUnit,
    /// 0, 1, 2, …
    Count,
    /// 0, 1, …, up to the number of trials.
    Binomial,
}

impl Support {
    /// Whether `y` is a possible value.
    #[inline]
    pub fn contains(self, y: f64, trials: f64) -> bool {
        let is_count = |x: f64| x >= 0.0 && x.fract() == 0.0;
        y.is_finite()
            && match self {
                Self::Real => true,
                Self::Positive => y > 0.0,
                Self::NonNegative => y >= 0.0,
                Self::OpenUnit => y > 0.0 && y < 1.0,
                Self::UnitWithZero => (0.0..1.0).contains(&y),
                Self::UnitWithOne => y > 0.0 && y <= 1.0,
                Self::ClosedUnit => (0.0..=1.0).contains(&y),
                Self::Count => is_count(y),
                Self::Binomial => is_count(y) && is_count(trials) && y <= trials,
            }
    }

    /// Whether only whole numbers are possible.
    pub fn is_discrete(self) -> bool {
        matches!(self, Self::Count | Self::Binomial)
    }

    /// Whether `y` itself has a probability, and not a density.
    pub(crate) fn has_mass_at(self, y: f64) -> bool {
        match self {
            Self::Real | Self::Positive | Self::OpenUnit => false,
            Self::NonNegative | Self::UnitWithZero => y == 0.0,
            Self::UnitWithOne => y == 1.0,
            Self::ClosedUnit => y == 0.0 || y == 1.0,
            Self::Count | Self::Binomial => y.fract() == 0.0,
        }
    }

    /// Its two ends.
    pub(crate) fn range(self, trials: f64) -> [f64; 2] {
        match self {
            Self::Real => [f64::NEG_INFINITY, f64::INFINITY],
            Self::Positive | Self::NonNegative | Self::Count => [0.0, f64::INFINITY],
            Self::OpenUnit | Self::UnitWithZero | Self::UnitWithOne | Self::ClosedUnit => {
                [0.0, 1.0]
            }
            Self::Binomial => [0.0, trials],
        }
    }

    /// The narrowest support that holds the whole response.
    pub(crate) fn narrowest(response: Response<'_>) -> Option<Self> {
        const NARROWEST_FIRST: [Support; 9] = [
            Support::Binomial,
            Support::Count,
            Support::OpenUnit,
            Support::UnitWithZero,
            Support::UnitWithOne,
            Support::ClosedUnit,
            Support::Positive,
            Support::NonNegative,
            Support::Real,
        ];
        let tried = response.trials.map_or(NARROWEST_FIRST.len(), |_| 1);
        let mut supports = NARROWEST_FIRST.into_iter().take(tried);
        supports.find(|support| support.first_outside(response).is_none())
    }

    /// The first row of `response` that is not a possible value.
    pub(crate) fn first_outside(self, response: Response<'_>) -> Option<usize> {
        (0..response.y.len()).find(|&row| !self.contains(response.y[row], response.trials_at(row)))
    }
}

impl fmt::Display for Support {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Real => "finite numbers",
            Self::Positive => "positive numbers",
            Self::NonNegative => "numbers from 0 up",
            Self::OpenUnit => "numbers strictly between 0 and 1",
            Self::UnitWithZero => "numbers from 0 to below 1",
            Self::UnitWithOne => "numbers above 0 and up to 1",
            Self::ClosedUnit => "numbers from 0 to 1",
            Self::Count => "whole numbers from 0 up",
            Self::Binomial => "whole numbers from 0 to the number of trials",
        })
    }
}
