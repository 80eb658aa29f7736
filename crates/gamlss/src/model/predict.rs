//! A model's distributions in new rows.

use dataset::wording::{count, some_of};
use dataset::{Column, Table};
use indexmap::IndexSet;

use super::parameters::Parameters;
use super::{FittedPredictor, Model};
use crate::Error;
use crate::design::{Frame, Level};
use crate::family::{Distribution, Likelihood, Outcomes, Parameter};
use crate::fitter::Failure;
use crate::formula::Expr;

/// What a model says about each row of a table. A row that lacks a predictor has NaN throughout.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    /// Each of the family's parameters, in order.
    pub parameters: Vec<(Parameter, Vec<f64>)>,
    /// The mean of the response, which heavy tails can make infinite or NaN.
    pub mean: Vec<f64>,
    /// The centiles that were asked for.
    pub centiles: Vec<Centile>,
    /// Φ⁻¹(F(y)), if the table has the response. A mass at y counts half, and so does the interval
    /// of a censored row.
    pub z_scores: Option<Vec<f64>>,
    /// Whether a numeric column lies outside the range that the model was fitted to.
    pub extrapolated: Vec<bool>,
    /// As from [`Model::held_out_deviance`], if the table has the response.
    pub deviance: Option<f64>,
    /// What a reader of these predictions should know.
    pub warnings: Vec<String>,
}

/// One centile of each row's distribution.
#[derive(Debug, Clone, PartialEq)]
pub struct Centile {
    /// Strictly between 0 and 100.
    pub percent: f64,
    /// One for each row.
    pub values: Vec<f64>,
}

pub(super) fn check_percents(percents: &[f64]) -> Result<(), Error> {
    let wrong = percents
        .iter()
        .find(|&&percent| !(percent > 0.0 && percent < 100.0));
    wrong.map_or(Ok(()), |percent| {
        Err(Error::Spec(format!(
            "there is no centile {percent}; give percentages between 0 and 100"
        )))
    })
}

impl Model {
    /// Predicts every row of `table`, with the given centiles in percent. A level that a random
    /// term has not seen gets the population's value, and so does a row without a level.
    pub fn predict(&self, table: &Table, percents: &[f64]) -> Result<Prediction, Error> {
        check_percents(percents)?;
        let frame = Frame::new(table);
        let (eta, outcomes) = (self.linear_predictors(&frame)?, self.outcomes_in(&frame)?);
        let deviance = outcomes.as_ref().map(|outcomes| {
            let (_, outcomes, eta) = self.keep_complete(table, outcomes.clone(), &eta)?;
            self.deviance_of(&outcomes, &eta)
        });

        let (links, response) = (
            self.spec.resolved_links()?,
            outcomes.as_ref().map(Outcomes::response),
        );
        let parameters =
            Parameters::new(&self.spec, &links, eta, response.and_then(|of| of.trials));
        let each = |value: &dyn Fn(&Distribution, usize) -> f64| -> Vec<f64> {
            let at = |row| parameters.at(row).map_or(f64::NAN, |law| value(&law, row));
            (0..table.rows()).map(at).collect()
        };
        let centile = |&percent: &f64| Centile {
            percent,
            values: each(&|law, _| law.quantile(percent / 100.0)),
        };
        let z_scores = response.map(|response| {
            each(&|law, row| match response.interval_at(row) {
                Some(interval) => law.censored_score(interval, 0.5),
                None => law.z_score(response.y[row]),
            })
        });
        let (extrapolated, extrapolation) = self.extrapolation(&frame);
        let mut warnings = self.prediction_warnings(&parameters);
        warnings.extend(
            extrapolation
                .into_iter()
                .chain(self.unknown_levels(&frame)?),
        );
        Ok(Prediction {
            mean: each(&|law, _| law.mean()),
            centiles: percents.iter().map(centile).collect(),
            z_scores,
            extrapolated,
            deviance: deviance.transpose()?,
            warnings,
            parameters: Parameter::ALL.into_iter().zip(parameters.values).collect(),
        })
    }

    /// The columns of `table` that the model reads: those of its terms, and then of its response.
    pub fn inputs<'a>(&self, table: &'a Table) -> Vec<&'a Column> {
        let (frame, mut names) = (Frame::new(table), IndexSet::new());
        for predictor in &self.predictors {
            let groupings = predictor.random.iter().map(|term| &term.coding.grouping);
            let sources = predictor.sources().map(|source| source.expr);
            names.extend(sources.chain(groupings).flat_map(Expr::names));
        }
        names.extend(self.response.expr.names());
        names
            .into_iter()
            .filter_map(|name| frame.column(name).ok())
            .collect()
    }

    /// −2 × the log-likelihood of the complete rows of `table`, weighted if it has the model's
    /// column of weights. It is infinite if the model finds any of those rows impossible.
    pub fn held_out_deviance(&self, table: &Table) -> Result<f64, Error> {
        let (_, outcomes, eta) = self.complete_rows(table)?;
        self.deviance_of(&outcomes, &eta)
    }

    /// NaN for all parameters in a row that lacks a variable of any.
    pub(super) fn linear_predictors(&self, frame: &Frame) -> Result<Vec<Vec<f64>>, Error> {
        self.check_sound()?;
        // Release 0.1 stored such fits.
        let collapse = Failure::Collapsed.to_string();
        if !self.converged
            && self
                .warnings
                .iter()
                .any(|warning| warning.contains(&collapse))
        {
            return Err(Error::Collapsed(format!(
                "this model cannot predict: {collapse}"
            )));
        }
        let eta = self
            .predictors
            .iter()
            .map(|predictor| predictor.evaluate(frame));
        let mut eta = eta.collect::<Result<Vec<_>, _>>()?;
        for row in 0..frame.rows().len() {
            if !eta.iter().all(|eta| eta[row].is_finite()) {
                eta.iter_mut().for_each(|eta| eta[row] = f64::NAN);
            }
        }
        Ok(eta)
    }

    /// The response, if `frame` has its columns.
    pub(super) fn outcomes_in(&self, frame: &Frame) -> Result<Option<Outcomes>, Error> {
        let is_present = frame.has_columns_of(&self.response.expr);
        is_present
            .then(|| self.response.read(&self.spec, frame))
            .transpose()
    }

    /// The rows of `table` that have a response and a prediction, with both.
    pub(super) fn complete_rows<'a>(&self, table: &'a Table) -> Result<Complete<'a>, Error> {
        let frame = Frame::new(table);
        let outcomes = self.response.read(&self.spec, &frame)?;
        self.keep_complete(table, outcomes, &self.linear_predictors(&frame)?)
    }

    fn keep_complete<'a>(
        &self,
        table: &'a Table,
        mut outcomes: Outcomes,
        eta: &[Vec<f64>],
    ) -> Result<Complete<'a>, Error> {
        let mut frame = Frame::new(table);
        let column = self
            .spec
            .weights
            .as_ref()
            .filter(|name| frame.column(name).is_ok());
        outcomes.weights = column
            .map(|name| frame.numbers(&Expr::Name(name.clone())))
            .transpose()?;
        let cells = self
            .response
            .expr
            .names()
            .into_iter()
            .map(|name| frame.column(name));
        let cells = cells.collect::<Result<Vec<_>, _>>()?;
        frame.retain(|row| {
            let is_missing = match &outcomes.censoring {
                Some(intervals) => intervals[row][0].is_nan(),
                None => cells.iter().any(|column| column.is_missing(row)),
            };
            !eta[0][row].is_nan()
                && !is_missing
                && outcomes
                    .weights
                    .as_ref()
                    .is_none_or(|weights| weights[row] > 0.0)
        });
        let take = |values: &Vec<f64>| {
            frame
                .rows()
                .iter()
                .map(|&row| values[row as usize])
                .collect()
        };
        let (outcomes, eta) = (
            outcomes.response().take(frame.rows()),
            eta.iter().map(take).collect(),
        );
        Ok((frame, outcomes, eta))
    }

    pub(super) fn first_impossible(&self, outcomes: &Outcomes) -> Option<usize> {
        let (response, support) = (outcomes.response(), self.spec.family.support());
        (0..response.y.len()).find(|&row| !response.is_possible(row, support))
    }

    fn deviance_of(&self, outcomes: &Outcomes, eta: &[Vec<f64>]) -> Result<f64, Error> {
        if outcomes.y.is_empty() {
            return Ok(0.0);
        } else if self.first_impossible(outcomes).is_some() {
            return Ok(f64::INFINITY);
        }
        let links = self.spec.resolved_links()?;
        Ok(Likelihood::new(self.spec.family, &links, outcomes.response())?.deviance(eta))
    }

    fn prediction_warnings(&self, parameters: &Parameters) -> Vec<String> {
        let mu = &parameters.values[0];
        let mut warnings = Vec::new();
        if !self.converged {
            warnings.push(
                "The model's fit did not converge, so these predictions are not reliable."
                    .to_owned(),
            );
        }
        let mut gaps = (1..).zip(mu).filter(|(_, mu)| mu.is_nan());
        if let Some((first, _)) = gaps.next() {
            warnings.push(format!(
                "No prediction for {} of {} rows, the first being row {first}: a predictor is \
                 missing there, or a function of it is undefined.",
                1 + gaps.count(),
                mu.len()
            ));
        }
        if self.response.has_trials() && parameters.trials.is_none() {
            warnings.push(format!(
                "Without the columns of `{}`, means and centiles are for one trial.",
                self.response.expr
            ));
        }
        warnings
    }

    /// A warning for each grouping that has new levels.
    fn unknown_levels(&self, frame: &Frame) -> Result<IndexSet<String>, Error> {
        let mut warnings = IndexSet::new();
        for (_, term) in self.random_terms() {
            let (levels, new) = term.coding.read_levels(frame)?;
            let rows = levels
                .iter()
                .filter(|level| matches!(level, Level::New(_)))
                .count();
            warnings.extend((rows > 0).then(|| format!(
                "Predicted at the population's value: {} with a new level of `{}` ({}). Calibrate on some rows of a level to estimate its own.",
                count(rows, "row"),
                term.coding.grouping,
                some_of(new.iter().map(|name| format!("{name:?}")))
            )));
        }
        Ok(warnings)
    }
}

/// Some rows, their response and their linear predictors.
type Complete<'a> = (Frame<'a>, Outcomes, Vec<Vec<f64>>);

impl FittedPredictor {
    fn evaluate(&self, frame: &Frame) -> Result<Vec<f64>, Error> {
        let offset = frame.offset(&self.offsets, Frame::numbers)?;
        let mut eta = offset.unwrap_or_else(|| vec![0.0; frame.rows().len()]);
        for term in &self.terms {
            term.coding.add_to(frame, &term.estimates, &mut eta)?;
        }
        (self.random.iter()).try_for_each(|term| term.add_to(frame, &mut eta))?;
        Ok(eta)
    }
}
