//! A model's linear predictors and residuals in each row of a table.

use dataset::Table;

use super::Model;
use super::fit::quantile_residuals;
use super::parameters::Parameters;
use crate::Error;
use crate::design::Frame;

impl Model {
    /// Each parameter on the scale of its link, with NaN in a row that lacks a predictor.
    pub fn predictors_in(&self, table: &Table) -> Result<Vec<Vec<f64>>, Error> {
        self.linear_predictors(&Frame::new(table))
    }

    /// The normalised quantile residuals, with NaN in an incomplete row. In the rows that were
    /// fitted, they are those that [`Self::residuals`] sums up.
    pub fn quantile_residuals_in(&self, table: &Table) -> Result<Vec<f64>, Error> {
        let (frame, outcomes, eta) = self.complete_rows(table)?;
        let links = self.spec.resolved_links()?;
        let scores = quantile_residuals(&self.spec, outcomes.response(), &links, eta);
        Ok(in_place(table, &frame, scores))
    }

    /// The response less its mean, with NaN in a row that is incomplete or censored.
    pub fn response_residuals_in(&self, table: &Table) -> Result<Vec<f64>, Error> {
        let (frame, outcomes, eta) = self.complete_rows(table)?;
        let (links, response) = (self.spec.resolved_links()?, outcomes.response());
        let laws = Parameters::new(&self.spec, &links, eta, response.trials);
        let residual = |(row, y): (usize, &f64)| {
            let law = laws.at(row).filter(|_| response.interval_at(row).is_none());
            law.map_or(f64::NAN, |law| y - law.mean())
        };
        let residuals = response.y.iter().enumerate().map(residual);
        Ok(in_place(table, &frame, residuals))
    }
}

/// Spreads the `values` of `frame`'s rows over all those of `table`.
fn in_place(table: &Table, frame: &Frame, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut all = vec![f64::NAN; table.rows()];
    for (&row, value) in frame.rows().iter().zip(values) {
        all[row as usize] = value;
    }
    all
}
