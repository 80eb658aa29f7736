//! The sampling distribution of a model's listed coefficients.

use numerics::special::{Tails, student_quantile};

use super::{Coefficient, Model};
use crate::Error;

impl Model {
    /// The covariance of [`Self::coefficients`], row by row. An aliased one has NaN.
    pub fn covariance(&self) -> Result<Vec<Vec<f64>>, Error> {
        let spread = self.spread()?;
        // The penalised columns lie among the listed ones.
        let mut columns = self
            .predictors
            .iter()
            .flat_map(|predictor| {
                let names = predictor.terms.iter().flat_map(|term| term.coding.names());
                names.map(|name| (predictor.parameter, name))
            })
            .enumerate();
        let mut listed = Vec::new();
        for one in &self.coefficients {
            let own = columns.find(|(_, (of, name))| *of == one.parameter && *name == one.name);
            listed.push((own.ok_or(Error::Damaged)?.0, one.std_error));
        }
        let row = |&(i, error): &(usize, Option<_>)| {
            let entry =
                |&(j, other): &(usize, Option<numerics::float::Float>)| match error.and(other) {
                    None => f64::NAN,
                    Some(error) if i == j => error.0 * error.0,
                    Some(_) => spread.between(i, j),
                };
            listed.iter().map(entry).collect()
        };
        Ok(listed.iter().map(row).collect())
    }

    /// The n of the BIC: the number of rows, or the sum of whole-number weights.
    pub fn observations(&self) -> f64 {
        match self.df > 0.0 {
            true => ((self.bic - self.deviance) / self.df).exp().round(),
            false => self.rows as f64,
        }
    }
}

impl Coefficient {
    /// The Wald interval at any `level` in (0, 1), with the degrees of freedom of the 95% one. There
    /// is none if the coefficient is aliased.
    pub fn wald_interval(&self, level: f64) -> Option<[f64; 2]> {
        let (estimate, error, [lower, upper]) = (self.estimate?, self.std_error?.0, self.interval?);
        let quantile = |level: f64, inverse_df: f64| {
            student_quantile(Tails::from_upper((1.0 - level) / 2.0), inverse_df.recip())
        };
        // The quantile rises with 1/df, which is at most 1.
        let (stored, mut ends) = ((upper.0 - lower.0) / (2.0 * error), [1e-9, 1.0]);
        for _ in 0..50 {
            let middle = f64::midpoint(ends[0], ends[1]);
            ends[usize::from(quantile(0.95, middle) > stored)] = middle;
        }
        let margin = error * quantile(level, ends[0]);
        Some([estimate - margin, estimate + margin])
    }
}
