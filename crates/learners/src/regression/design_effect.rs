//! How much an effect is really worth, when rows are grouped or the family is wrong.

use numerics::simd::{dot, sum, vectorized};

/// An effect rests on one row or group if that holds more than this share of its information.
const SOLE_WITNESS: f64 = 0.999;

/// The grounds on which a gain in deviance is discounted.
#[derive(Debug, Clone, Copy)]
pub(super) struct DesignEffect {
    /// The jackknife variance of the effect, over the variance that the likelihood claims.
    ratio: f64,
    /// The degrees of freedom of that estimate, if it comes from groups, which may be few.
    df: Option<f64>,
    /// A model that uses up many of its rows underestimates the spread, and so overstates gains.
    residual_share: f64,
}

/// How much of a gain in deviance counts: what a design effect leaves, or else all of it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Credit(pub Option<DesignEffect>);

impl Credit {
    pub(super) fn of(self, gain: f64) -> f64 {
        self.0.map_or(gain, |effect| effect.discount(gain))
    }
}

/// Each row's score and information, as an effect grows and all else adjusts to it.
pub(super) struct Evidence {
    pub scores: Vec<f64>,
    pub information: Vec<f64>,
}

impl DesignEffect {
    /// Leaving out a row or group moves the estimate by about its score over the information that
    /// the others hold. Summing the squares of those moves gives the jackknife variance.
    pub(super) fn new(rows: Evidence, groups: Option<&[u32]>, residual_share: f64) -> Self {
        let (mut scores, information) = match groups {
            Some(of) => (totals(&rows.scores, of), totals(&rows.information, of)),
            None => (rows.scores, rows.information),
        };
        let total = sum(&information);
        let per_total = total.recip();
        vectorized(
            #[inline(always)]
            || {
                for (score, own) in scores.iter_mut().zip(&information) {
                    let leverage = (own * per_total).max(0.0);
                    let moved = *score / (1.0 - leverage);
                    *score = match leverage > SOLE_WITNESS {
                        true => f64::INFINITY,
                        false => moved,
                    };
                }
            },
        );
        let is_known = total > 0.0;
        let spread = || total * total / dot(&information, &information);
        Self {
            ratio: match is_known {
                true => dot(&scores, &scores) / total,
                false => 1.0,
            },
            df: (is_known && groups.is_some()).then(spread),
            residual_share,
        }
    }

    /// What is left of a gain in deviance (Rao and Scott 1984). It is never more than the gain.
    pub(super) fn discount(self, gain: f64) -> f64 {
        let robust = gain.max(0.0) / self.ratio;
        // This turns the square of Student's t into nearly that of a normal with the same tail.
        let normal = self.df.map_or(robust, |df| df * (robust / df).ln_1p());
        normal.min(gain).min(self.residual_share * gain)
    }
}

fn totals(values: &[f64], groups: &[u32]) -> Vec<f64> {
    let mut totals = vec![0.0; groups.iter().max().map_or(0, |&last| last as usize + 1)];
    for (value, &group) in values.iter().zip(groups) {
        totals[group as usize] += value;
    }
    totals
}
