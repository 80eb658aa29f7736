//! The grid of correlation thresholds, and the choice among them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::functionals::quantile;
use crate::{Error, limits};

/// Sums that differ by less than this differ only by rounding.
const TIE: f64 = 1e-9;

/// Distinct values of c0 from 0 to 1, in ascending order. The default is 0.1 to 0.9 by 0.1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<f64>")]
pub struct C0Grid(Vec<f64>);

impl Default for C0Grid {
    fn default() -> Self {
        Self((1..=9).map(|tenths| f64::from(tenths) / 10.0).collect())
    }
}

impl TryFrom<Vec<f64>> for C0Grid {
    type Error = Error;

    fn try_from(values: Vec<f64>) -> Result<Self, Error> {
        Self::new(values)
    }
}

impl C0Grid {
    /// Checks the values, sorts them and drops repeats.
    pub fn new(mut values: Vec<f64>) -> Result<Self, Error> {
        if !(1..=limits::C0_VALUES).contains(&values.len()) {
            return Err(Error::GridSize(values.len()));
        }
        if let Some(&c0) = values.iter().find(|c0| !(0.0..=1.0).contains(*c0)) {
            return Err(Error::C0(c0));
        }
        values.sort_by(f64::total_cmp);
        values.dedup();
        Ok(Self(values))
    }

    /// The values, in ascending order.
    pub fn values(&self) -> &[f64] {
        &self.0
    }

    /// The position of the c0 with the highest of `scores`, which follow the grid's order. A tie
    /// goes to the value nearest the grid's median, and then to the higher, which perturbs less.
    pub fn choose(&self, scores: &[f64]) -> usize {
        let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let median = quantile(&self.0, 0.5);
        let distance = |position: usize| (self.0[position] - median).abs();
        let tied =
            (0..self.0.len().min(scores.len())).filter(|&position| scores[position] >= best - TIE);
        let nearer = |lower, higher| match distance(higher) <= distance(lower) + TIE {
            true => higher,
            false => lower,
        };
        tied.reduce(nearer).unwrap_or(0)
    }
}

/// Σ max(proportion − threshold, 0) over the candidates: the score of a c0, or of a configuration.
pub fn stability_score(proportions: impl IntoIterator<Item = f64>, threshold: f64) -> f64 {
    let excesses = proportions.into_iter().map(|f| (f - threshold).max(0.0));
    // An empty `sum` is −0, which would be printed with its sign.
    excesses.fold(0.0, |sum, excess| sum + excess)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_is_sorted_and_checked() {
        assert_eq!(
            C0Grid::new(vec![0.9, 0.2, 0.9]).unwrap().values(),
            [0.2, 0.9]
        );
        assert_eq!(C0Grid::new(vec![0.5, 1.5]), Err(Error::C0(1.5)));
        assert_eq!(C0Grid::new(vec![]), Err(Error::GridSize(0)));
        assert_eq!(C0Grid::new(vec![0.5; 201]), Err(Error::GridSize(201)));
        assert!(C0Grid::new(vec![f64::NAN]).is_err());
    }

    #[test]
    fn the_score_adds_what_exceeds_the_threshold() {
        assert_eq!(stability_score([1.0, 0.75, 0.25], 0.5), 0.75);
        assert!(stability_score([], 0.5).is_sign_positive());
    }

    #[test]
    fn ties_go_to_the_median_and_then_upwards() {
        let grid = C0Grid::new(vec![0.1, 0.3, 0.5, 0.7, 0.9]).unwrap();
        assert_eq!(grid.choose(&[2.0, 1.0, 1.0, 1.0, 1.0]), 0);
        assert_eq!(grid.choose(&[0.0; 5]), 2);
        assert_eq!(grid.choose(&[0.0, 0.3, 0.0, 0.0, 0.1 + 0.2]), 1);
        assert_eq!(grid.choose(&[1.0, 1.0, 0.0, 1.0, 1.0]), 3);
    }
}
