//! Estimating the random effects of new levels, with the rest of a model taken as known.

use dataset::Table;
use ndarray::Array2;
use numerics::float::Float;

use super::Model;
use super::random::FittedRandom;
use crate::Error;
use crate::design::{Frame, Level};
use crate::family::Likelihood;
use crate::fitter::{Fitter, Predictor, Random, Start};

/// One random term's new levels, in the rows that are used.
struct Newcomers {
    names: Vec<String>,
    levels: Vec<u32>,
    /// They are 0 in the rows of other levels.
    columns: Vec<Vec<f64>>,
    covariance: Array2<f64>,
}

impl Model {
    /// The same model, which also knows the levels that are new in `table`. Their effects are the
    /// most probable given those rows, so few rows move them only a little from 0.
    pub fn calibrated(&self, table: &Table) -> Result<Self, Error> {
        if self.random_terms().next().is_none() {
            return Err(Error::Spec(
                "the model has no random term to calibrate; fit it with one, such as random(site)"
                    .to_owned(),
            ));
        }
        let (frame, outcomes, eta) = self.complete_rows(table)?;
        if let Some(row) = self.first_impossible(&outcomes) {
            return Err(Error::Data(format!(
                "the response in row {} of the rows to calibrate on is {}, which the model cannot give; correct or remove that row",
                frame.row_number(row),
                outcomes.y[row]
            )));
        }
        let each = self.predictors.iter().map(|predictor| {
            let terms = predictor
                .random
                .iter()
                .map(|term| Newcomers::read(term, &frame));
            terms.collect::<Result<Vec<_>, _>>()
        });
        let newcomers = each.collect::<Result<Vec<_>, _>>()?;
        if newcomers.iter().flatten().all(|term| term.names.is_empty()) {
            let labels = self
                .random_terms()
                .map(|(_, term)| format!("`{}`", term.coding.grouping));
            return Err(Error::Data(format!(
                "no complete row to calibrate on has a new level of {}; give rows of the new levels, with their response",
                labels.take(1).collect::<String>()
            )));
        }

        let mut response = outcomes.response();
        // The variances are those of rows of average weight.
        response.weights = None;
        let likelihood = Likelihood::new(self.spec.family, &self.spec.resolved_links()?, response)?;
        let predictors = newcomers.iter().zip(&eta).map(|(terms, eta)| Predictor {
            offset: Some(eta),
            random: terms.iter().filter_map(Newcomers::as_random).collect(),
            ..Predictor::default()
        });
        let mut fitter = Fitter::default();
        let fit = fitter.fit(
            &likelihood,
            &predictors.collect::<Vec<_>>(),
            Start::Warm(&eta),
        );
        if let Some(failure) = fit.failure {
            return Err(Error::Data(format!(
                "the new levels cannot be calibrated: {failure}"
            )));
        }

        let mut model = self.clone();
        let terms = model.predictors.iter_mut().flat_map(|of| &mut of.random);
        let terms = terms
            .zip(newcomers.iter().flatten())
            .filter(|(_, new)| !new.names.is_empty());
        let fits = fit.parameters.iter().flat_map(|of| &of.random);
        for (((term, new), fit), uncertainty) in terms.zip(fits).zip(fitter.random_uncertainty()) {
            term.coding.levels.extend_from_slice(&new.names);
            term.estimates.extend(&fit.effects);
            term.blocks
                .extend(uncertainty.blocks.into_iter().map(Float));
        }
        Ok(model)
    }
}

impl Newcomers {
    fn read(term: &FittedRandom, frame: &Frame) -> Result<Self, Error> {
        let (levels, names) = term.coding.read_levels(frame)?;
        let new = |level: &Level| match level {
            Level::New(place) => Some(*place as u32),
            Level::Known(_) | Level::Population => None,
        };
        let mut columns = term.coding.read_columns(frame)?;
        for column in &mut columns {
            let cells = column.iter_mut().zip(&levels);
            cells
                .filter(|(z, level)| new(level).is_none() || z.is_nan())
                .for_each(|(z, _)| *z = 0.0);
        }
        let covariance = Array2::from_shape_vec([columns.len(); 2], term.covariance.clone());
        Ok(Self {
            names,
            levels: levels.iter().map(|level| new(level).unwrap_or(0)).collect(),
            columns,
            covariance: covariance.map_err(|_| Error::Damaged)?,
        })
    }

    fn as_random(&self) -> Option<Random<'_>> {
        (!self.names.is_empty()).then(|| Random {
            levels: &self.levels,
            count: self.names.len(),
            columns: self.columns.iter().map(Vec::as_slice).collect(),
            covariance: Some(self.covariance.clone()),
        })
    }
}
