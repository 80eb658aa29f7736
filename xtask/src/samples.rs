//! Tables that are drawn row by row, for models that `simulate` has no options for.

use anyhow::Result;
use rand::RngExt;
use stabsel::dataset::{Column, Table};
use stabsel::gamlss::Family;
use stabsel::resample::{Purpose, Seed, Stream};

pub(crate) struct Draws(Stream);

impl Draws {
    pub(crate) fn new(seed: Seed) -> Self {
        Self(seed.stream(Purpose::Simulation, 0, 0))
    }

    /// A number from 0 to 1.
    pub(crate) fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// A whole number below `count`.
    pub(crate) fn level(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    pub(crate) fn of(&mut self, family: Family, parameters: &[f64]) -> f64 {
        family.at(parameters).draw(&mut self.0)
    }

    pub(crate) fn normal(&mut self) -> f64 {
        self.of(Family::default(), &[0.0, 1.0])
    }

    pub(crate) fn normals(&mut self, count: usize, spread: f64) -> Vec<f64> {
        (0..count).map(|_| spread * self.normal()).collect()
    }

    pub(crate) fn table<const N: usize>(
        &mut self,
        rows: usize,
        names: [&str; N],
        mut row: impl FnMut(&mut Self) -> [f64; N],
    ) -> Result<Table> {
        let rows: Vec<[f64; N]> = (0..rows).map(|_| row(self)).collect();
        let column = |(j, name): (usize, &str)| {
            Column::numeric(name, rows.iter().map(|row| row[j]).collect())
        };
        Ok(Table::new(
            names.into_iter().enumerate().map(column).collect(),
        )?)
    }
}
