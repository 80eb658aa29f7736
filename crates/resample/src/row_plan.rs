//! Which rows each replicate gets.

use serde::{Deserialize, Serialize};

use crate::{Error, Population, Purpose, Seed, limits};

/// The fewest rows, or groups, in a subsample.
const SMALLEST: usize = 2;

/// How subsamples are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scheme {
    /// Each on its own, without replacement.
    Subsample,
    /// Each on its own, with replacement.
    Bootstrap,
    /// In pairs that share no row.
    DisjointPairs,
}

/// A checked recipe for the subsamples of a run.
///
/// The unit of work is a *draw*: one subsample, or both of a disjoint pair.
#[derive(Debug, Clone)]
pub struct RowPlan {
    population: Population,
    scheme: Scheme,
    fraction: f64,
    subsamples: u32,
    /// The data's row at each of the population's, unless they are the same.
    rows: Option<Vec<u32>>,
    /// The number of folds, if each subsample leaves out one.
    folds: Option<u32>,
}

impl RowPlan {
    /// Plans `subsamples` subsamples, each of `fraction` of the population's units.
    pub fn new(
        population: Population,
        scheme: Scheme,
        fraction: f64,
        subsamples: u32,
    ) -> Result<Self, Error> {
        if !(2..=limits::SUBSAMPLES).contains(&subsamples) {
            return Err(Error::Subsamples(subsamples));
        }
        if scheme == Scheme::DisjointPairs && subsamples % 2 == 1 {
            return Err(Error::OddSubsamples(subsamples));
        }
        let (within, bound) = match scheme {
            Scheme::Subsample => (fraction < 1.0, "below 1, or draw with replacement"),
            Scheme::Bootstrap => (fraction <= 1.0, "at most 1"),
            Scheme::DisjointPairs => (fraction <= 0.5, "at most 0.5 for disjoint pairs"),
        };
        if !(fraction > 0.0 && within) {
            return Err(Error::Fraction { fraction, bound });
        }
        let plan = Self {
            population,
            scheme,
            fraction,
            subsamples,
            rows: None,
            folds: None,
        };
        if plan.size() < SMALLEST {
            return Err(Error::TooSmall {
                size: plan.size(),
                total: plan.population.units(),
                unit: plan.population.groups().map_or("rows", |_| "groups"),
            });
        }
        Ok(plan)
    }

    /// The same plan for a population that stands for these ascending `rows` of the data.
    pub fn within(self, rows: &[u32]) -> Self {
        let rows = Some(rows.to_vec());
        Self { rows, ..self }
    }

    /// The same plan, in which subsamples take turns to leave out each of k folds. What they say on
    /// average then hardly depends on the seed. That takes [`Scheme::Subsample`] and a fraction of
    /// 1 − 1/k; any other plan stays as it is.
    pub fn balanced(self) -> Self {
        let folds = (1.0 - self.fraction).recip();
        let can_be = self.scheme == Scheme::Subsample && (folds - folds.round()).abs() < 1e-6;
        let folds = (folds.round() as u32).min(self.population.units() as u32);
        Self {
            folds: can_be.then_some(folds),
            ..self
        }
    }

    /// What the subsamples are drawn from.
    pub fn population(&self) -> &Population {
        &self.population
    }

    /// How they are drawn.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// The share of the units in each.
    pub fn fraction(&self) -> f64 {
        self.fraction
    }

    /// The number of subsamples.
    pub fn subsamples(&self) -> u32 {
        self.subsamples
    }

    /// The number of rows, or groups, in each. A [balanced](Self::balanced) one may have one more.
    pub fn size(&self) -> usize {
        // The nudge keeps a product such as 0.29 × 100 from rounding down to 28.
        (self.fraction * self.population.units() as f64 + 1e-6) as usize
    }

    /// The number of subsamples in a draw.
    pub fn subsamples_per_draw(&self) -> u32 {
        if self.scheme == Scheme::DisjointPairs {
            2
        } else {
            1
        }
    }

    /// The number of draws.
    pub fn draws(&self) -> u32 {
        self.subsamples / self.subsamples_per_draw()
    }

    /// The rows of each subsample of one draw, in ascending order.
    pub fn draw(&self, seed: Seed, draw: u32) -> Vec<Vec<u32>> {
        let stream = &mut seed.stream(Purpose::Rows, draw.into(), 0);
        let (size, parts) = (self.size(), self.subsamples_per_draw() as usize);
        let mut subsamples = match (self.scheme, self.folds) {
            (Scheme::Bootstrap, _) => vec![self.population.with_replacement(size, stream)],
            (_, Some(folds)) => {
                let stream = &mut seed.stream(Purpose::Rows, (draw / folds).into(), 0);
                let fold = (draw % folds) as usize;
                vec![self.population.all_but(fold, folds as usize, stream)]
            }
            _ => self.population.disjoint(parts * size, parts, stream),
        };
        if let Some(rows) = &self.rows {
            subsamples
                .iter_mut()
                .flatten()
                .for_each(|row| *row = rows[*row as usize]);
        }
        subsamples
    }
}
