//! Numbers that sum up an item's selection curve.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{C0Grid, Frequency};

/// The proportion at which SelectBoost's confidence index takes an item as still selected.
const INDEX_LEVEL: f64 = 0.95;

/// What stands for an item's frequency f at each c0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Estimate {
    /// The observed proportion.
    #[default]
    Proportion,
    /// Its Wilson lower bound, which is the conservative choice.
    WilsonLower,
}

/// How a curve is integrated between grid points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Integration {
    /// Straight lines join the points.
    #[default]
    Trapezoid,
    /// Each point's value holds up to the next.
    LeftStep,
}

/// What an item's frequencies f along the grid come to, with threshold π. Integrals are divided by
/// the grid's range.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Functionals {
    /// The largest count.
    pub max_count: u32,
    /// The observed proportion at that count.
    pub max_proportion: f64,
    /// ∫f, the area under the stability curve.
    pub area: f64,
    /// ∫ of the points max(f − π, 0).
    pub area_pos: f64,
    /// ∫wf / ∫w.
    pub w_area: f64,
    /// The share of grid points with f ≥ π.
    pub cover: f64,
    /// The largest f.
    pub sup: f64,
    /// The smallest f.
    pub inf: f64,
    /// The quantiles of f at [`Summary::probabilities`], of R's type 7.
    pub quantiles: Vec<f64>,
    /// 0.5·`area_pos` + 0.3·`cover` + 0.2·the highest quantile, or half of each of the first two
    /// if there are no quantiles.
    pub rank_score: f64,
    /// 1 − the lowest c0 down to which the observed proportion stays at or above 0.95, or 0 if it
    /// is lower at the highest c0.
    pub index: f64,
}

impl Functionals {
    /// The order of a confidence table: by falling `rank_score`, and then `area`.
    pub fn best_first(&self, other: &Self) -> Ordering {
        let by_score = other.rank_score.total_cmp(&self.rank_score);
        by_score.then(other.area.total_cmp(&self.area))
    }
}

/// How the curves on one grid are summed up.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    c0: Vec<f64>,
    threshold: f64,
    weights: Vec<f64>,
    estimate: Estimate,
    integration: Integration,
    probabilities: Vec<f64>,
}

impl Summary {
    /// Observed proportions, trapezoids, equal weights, and quantiles at 0.5, 0.8 and 0.9.
    pub fn new(grid: &C0Grid, threshold: f64) -> Self {
        Self {
            c0: grid.values().to_vec(),
            threshold,
            weights: vec![1.0; grid.values().len()],
            estimate: Estimate::default(),
            integration: Integration::default(),
            probabilities: vec![0.5, 0.8, 0.9],
        }
    }

    /// Sets what stands for a frequency.
    pub fn estimate(self, estimate: Estimate) -> Self {
        Self { estimate, ..self }
    }

    /// Sets how curves are integrated.
    pub fn integration(self, integration: Integration) -> Self {
        Self {
            integration,
            ..self
        }
    }

    /// Sets the weight function w(c0) of `w_area`, whose integral must be positive.
    pub fn weights(self, weight: impl Fn(f64) -> f64) -> Self {
        let weights = self.c0.iter().map(|&c0| weight(c0)).collect();
        Self { weights, ..self }
    }

    /// Sets the probabilities of the quantiles, which are clamped to [0, 1].
    pub fn probabilities(self, probabilities: Vec<f64>) -> Self {
        Self {
            probabilities,
            ..self
        }
    }

    /// The functionals of one item's curve.
    ///
    /// # Panics
    ///
    /// Unless `curve` has one frequency for each c0 of the grid.
    pub fn of(&self, curve: &[Frequency]) -> Functionals {
        assert_eq!(
            curve.len(),
            self.c0.len(),
            "a curve has one frequency for each c0"
        );
        let estimate = |frequency: &Frequency| match self.estimate {
            Estimate::Proportion => frequency.proportion(),
            Estimate::WilsonLower => frequency.wilson().0,
        };
        let f: Vec<f64> = curve.iter().map(estimate).collect();
        let mut sorted = f.clone();
        sorted.sort_by(f64::total_cmp);

        let area_pos = self.mean(|i| (f[i] - self.threshold).max(0.0));
        let cover = f.iter().filter(|&&f| f >= self.threshold).count() as f64 / f.len() as f64;
        let quantiles: Vec<f64> = self
            .probabilities
            .iter()
            .map(|&p| quantile(&sorted, p))
            .collect();
        let rank_score = match quantiles.iter().copied().reduce(f64::max) {
            Some(highest) => 0.5 * area_pos + 0.3 * cover + 0.2 * highest,
            None => 0.5 * area_pos + 0.5 * cover,
        };
        let most = curve
            .iter()
            .max_by_key(|frequency| frequency.count())
            .unwrap_or(&curve[0]);
        Functionals {
            max_count: most.count(),
            max_proportion: most.proportion(),
            area: self.mean(|i| f[i]),
            area_pos,
            w_area: self.mean(|i| self.weights[i] * f[i]) / self.mean(|i| self.weights[i]),
            cover,
            sup: sorted[sorted.len() - 1],
            inf: sorted[0],
            quantiles,
            rank_score,
            index: self.index(curve),
        }
    }

    /// The integral of the points `height` over the grid, divided by its range.
    fn mean(&self, height: impl Fn(usize) -> f64) -> f64 {
        if self.c0.len() == 1 {
            return height(0);
        }
        let width = |i: usize| self.c0[i] - self.c0[i - 1];
        let strip = |i: usize| match self.integration {
            Integration::Trapezoid => width(i) * (height(i - 1) + height(i)) / 2.0,
            Integration::LeftStep => width(i) * height(i - 1),
        };
        // Summing the widths like the strips gives a curve of ones an area of exactly 1.
        (1..self.c0.len()).map(strip).sum::<f64>() / (1..self.c0.len()).map(width).sum::<f64>()
    }

    fn index(&self, curve: &[Frequency]) -> f64 {
        let downwards = self.c0.iter().zip(curve).rev();
        let held = downwards.take_while(|(_, frequency)| frequency.proportion() >= INDEX_LEVEL);
        held.last().map_or(0.0, |(c0, _)| 1.0 - c0)
    }
}

/// Hyndman and Fan's (1996) type 7 quantile of one or more sorted values.
pub(crate) fn quantile(sorted: &[f64], probability: f64) -> f64 {
    let position = probability.clamp(0.0, 1.0) * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position as usize], sorted[position.ceil() as usize]);
    below + position.fract() * (above - below)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary() -> Summary {
        Summary::new(&C0Grid::new(vec![0.1, 0.3, 0.7, 0.9]).unwrap(), 0.6)
    }

    fn curve(counts: [u32; 4]) -> [Frequency; 4] {
        counts.map(|count| Frequency::new(count, 20))
    }

    #[track_caller]
    fn assert_close(found: &[f64], expected: &[f64]) {
        assert_eq!(found.len(), expected.len());
        let is_close = found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-12);
        assert!(is_close, "{found:?} is not {expected:?}");
    }

    #[test]
    fn every_functional_of_a_worked_curve() {
        // f is 0.2, 0.6, 0.95 and 1, over strips that take 1/4, 1/2 and 1/4 of the range.
        let found = summary().of(&curve([4, 12, 19, 20]));
        assert_eq!((found.max_count, found.max_proportion), (20, 1.0));
        assert_close(
            &[found.area, found.w_area, found.area_pos],
            &[0.73125, 0.73125, 0.18125],
        );
        assert_close(
            &[found.cover, found.sup, found.inf, found.index],
            &[0.75, 1.0, 0.2, 0.3],
        );
        assert_close(&found.quantiles, &[0.775, 0.97, 0.985]);
        assert_close(&[found.rank_score], &[0.090625 + 0.225 + 0.197]);
    }

    #[test]
    fn steps_weights_and_no_quantiles() {
        let summary = summary().integration(Integration::LeftStep);
        let found = summary
            .weights(|c0| 1.0 - c0)
            .probabilities(vec![])
            .of(&curve([4, 12, 19, 20]));
        assert_close(&[found.area, found.area_pos], &[0.5875, 0.0875]);
        assert_close(
            &[found.w_area, found.rank_score],
            &[0.32625 / 0.65, 0.41875],
        );
    }

    #[test]
    fn the_index_stops_at_the_first_dip() {
        let index = |counts| summary().of(&curve(counts)).index;
        assert_close(
            &[
                index([20, 20, 18, 20]),
                index([20, 20, 20, 18]),
                index([19; 4]),
            ],
            &[0.1, 0.0, 0.9],
        );
    }

    #[test]
    fn lower_bounds_replace_all_but_the_index() {
        let found = summary()
            .estimate(Estimate::WilsonLower)
            .of(&curve([20; 4]));
        let lower = 20.0 / 23.8416;
        assert_close(
            &[found.area, found.sup, found.area_pos],
            &[lower, lower, lower - 0.6],
        );
        assert_close(&[found.index, found.max_proportion], &[0.9, 1.0]);
    }

    #[test]
    fn one_point_gives_its_value() {
        let found =
            Summary::new(&C0Grid::new(vec![0.4]).unwrap(), 0.6).of(&[Frequency::new(8, 10)]);
        assert_close(
            &[found.area, found.w_area, found.area_pos, found.cover],
            &[0.8, 0.8, 0.2, 1.0],
        );
        assert_close(&found.quantiles, &[0.8; 3]);
    }

    #[test]
    fn the_better_curve_comes_first() {
        let (strong, weak) = (summary().of(&curve([20; 4])), summary().of(&curve([5; 4])));
        assert_eq!(strong.best_first(&weak), Ordering::Less);
    }
}
