//! How much an effect is really worth, when rows are grouped or the family is wrong.

use numerics::simd::{dot, sum, vectorized};

use super::memory::Inflation;

/// An effect rests on one row or group if that holds more than this share of its information.
const SOLE_WITNESS: f64 = 0.999;
/// Groups of fewer rows than this on average, as where a few rows are copies, are judged as rows are.
const GROUPED: f64 = 1.5;

/// The square of a standardised score is mostly below this.
const ORDINARY: f64 = 4.0;

/// What the rows' own scatter says of an effect.
#[derive(Debug, Clone, Copy)]
pub(super) struct DesignEffect {
    /// The jackknife variance of the effect, over the variance that the likelihood claims.
    ratio: f64,
    /// The score statistic that the likelihood claims.
    claimed: f64,
    /// What outliers gain by [fitting themselves](Evidence::gain_of_outliers), in a wide term.
    of_outliers: Option<f64>,
    /// How many rows or groups, in effect, hold its information (Satterthwaite 1946).
    witnesses: f64,
    is_grouped: bool,
    inflation_df: Option<f64>,
}

/// How much of a gain in deviance counts: all of it, or else the lesser of what a design effect
/// leaves and a share. A model that uses up many of its rows underestimates the spread.
#[derive(Debug, Clone, Copy)]
pub(super) struct Credit(pub Option<(DesignEffect, f64)>);

impl Credit {
    pub(super) fn of(self, gain: f64) -> f64 {
        self.0.map_or(gain, |(effect, share)| {
            effect.discount(gain).min(share * gain)
        })
    }
}

/// Each row's score and information, as an effect grows and all else adjusts to it.
pub(super) struct Evidence {
    pub scores: Vec<f64>,
    pub information: Vec<f64>,
}

impl Evidence {
    /// The part of the score statistic that outliers give by fitting themselves. A row of leverage h
    /// and standardised score z gives h·z² with no support from any other (Kline, Saggio and Sølvsten
    /// 2020), so only an [ordinary](ORDINARY) z² counts.
    pub(super) fn gain_of_outliers(&self, leverages: &[f64]) -> f64 {
        let rows = self.scores.iter().zip(&self.information).zip(leverages);
        let informed = rows.filter(|&((_, &information), _)| information > 0.0);
        let own = |((score, information), h): ((&f64, &f64), &f64)| {
            h.min(1.0) * (score * score / information - ORDINARY).max(0.0)
        };
        informed.map(own).sum()
    }
}

impl DesignEffect {
    /// Leaving out a row or group moves the estimate by about its score there, over the information
    /// that the others hold. Summing the squares of those moves gives the jackknife variance.
    pub(super) fn new(rows: Evidence, groups: Option<&[u32]>) -> Self {
        let count = rows.scores.len();
        let (mut scores, information) = match groups {
            Some(of) => (totals(&rows.scores, of), totals(&rows.information, of)),
            None => (rows.scores, rows.information),
        };
        let total = sum(&information);
        let (per_total, estimate) = (total.recip(), sum(&scores) / total);
        vectorized(
            #[inline(always)]
            || {
                for (score, own) in scores.iter_mut().zip(&information) {
                    let leverage = (own * per_total).max(0.0);
                    let moved = (*score - estimate * own) / (1.0 - leverage);
                    *score = match leverage > SOLE_WITNESS {
                        true => f64::INFINITY,
                        false => moved,
                    };
                }
            },
        );
        let is_known = total > 0.0 && total.is_finite();
        let or = |known: f64, unknown| if is_known { known } else { unknown };
        Self {
            ratio: or(dot(&scores, &scores) / total, 1.0),
            claimed: or(estimate * estimate * total, 0.0),
            witnesses: or(
                total * total / dot(&information, &information),
                scores.len() as f64,
            ),
            of_outliers: None,
            inflation_df: None,
            is_grouped: groups.is_some() && {
                let present = information.iter().filter(|&&own| own != 0.0).count();
                count as f64 >= GROUPED * present as f64
            },
        }
    }

    /// The same for rows in a series, with the variance that its memory gives.
    pub(super) fn inflated(self, by: Inflation) -> Self {
        Self {
            ratio: by.times * self.ratio,
            inflation_df: Some(by.df),
            ..self
        }
    }

    /// The same without this gain of outliers, such as one with a level of its own. The jackknife cannot
    /// see it.
    pub(super) fn without(self, of_outliers: Option<f64>) -> Self {
        Self {
            of_outliers,
            ..self
        }
    }

    /// At most what is left of `whole` without the outliers.
    fn capped(self, statistic: f64, whole: f64) -> f64 {
        (self.of_outliers).map_or(statistic, |own| statistic.min((whole - own).max(0.0)))
    }

    /// A statistic that has been divided by the ratio, weakened as far as an inflation is uncertain.
    fn allowing_for_inflation(self, squared: f64) -> f64 {
        self.inflation_df
            .map_or(squared, |df| as_normal(squared, df))
    }

    /// What is left of a gain in deviance (Rao and Scott 1984). It is never more than the gain.
    pub(super) fn discount(self, gain: f64) -> f64 {
        let robust = self.allowing_for_inflation(gain.max(0.0) / self.ratio);
        let robust = match self.is_grouped {
            true => as_normal(robust, self.witnesses),
            false => robust,
        };
        self.capped(robust.min(gain), gain)
    }

    /// The squared effect over its jackknife variance.
    pub(super) fn wald(self) -> f64 {
        self.allowing_for_inflation(self.claimed / self.ratio.max(f64::EPSILON))
    }

    /// That on the χ² scale, for a term of `df`. Few witnesses weaken it if they are groups, or if
    /// the likelihood is no parabola, since the jackknife then misses what one outlier can do.
    pub(super) fn statistic(self, df: f64, is_linear: bool) -> f64 {
        let statistic = match (self.is_grouped, is_linear) {
            (true, _) => as_normal(self.wald(), self.witnesses),
            (false, true) => self.wald(),
            (false, false) => as_normal(self.wald(), self.witnesses * df.max(1.0)),
        };
        self.capped(statistic, self.claimed)
    }
}

/// Turns the square of Student's t into nearly that of a normal with the same tail.
fn as_normal(squared: f64, df: f64) -> f64 {
    df * (squared / df).ln_1p()
}

fn totals(values: &[f64], groups: &[u32]) -> Vec<f64> {
    let mut totals = vec![0.0; groups.iter().max().map_or(0, |&last| last as usize + 1)];
    for (value, &group) in values.iter().zip(groups) {
        totals[group as usize] += value;
    }
    totals
}
