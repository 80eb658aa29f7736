//! A model's distributions in new rows.

use dataset::Table;

use super::{FittedPredictor, Model, accumulate};
use crate::Error;
use crate::design::Frame;
use crate::family::{Distribution, Family, Likelihood, Link, Parameter, Response, Support};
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
    /// Φ⁻¹(F(y)), if the table has the response. A mass at y counts half.
    pub z_scores: Option<Vec<f64>>,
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

impl Model {
    /// Predicts every row of `table`, with the given centiles in percent.
    pub fn predict(&self, table: &Table, percents: &[f64]) -> Result<Prediction, Error> {
        if let Some(percent) = percents
            .iter()
            .find(|&&percent| !(percent > 0.0 && percent < 100.0))
        {
            let problem =
                format!("there is no centile {percent}; give percentages between 0 and 100");
            return Err(Error::Spec(problem));
        }
        let frame = Frame::new(table);
        let eta = self.linear_predictors(&frame)?;
        let has_response = self
            .response
            .expr
            .names()
            .iter()
            .all(|name| frame.column(name).is_ok());
        let (y, trials) = has_response
            .then(|| self.response.read(&frame))
            .transpose()?
            .unzip();
        let trials = trials.flatten();
        let deviance = y
            .as_ref()
            .map(|y| self.deviance_of(&frame, &eta, y, trials.as_deref()));

        let links = self.spec.resolved_links()?;
        let parameters = Parameters::new(self.spec.family, &links, eta, trials.as_deref());
        let each = |value: &dyn Fn(&Distribution, usize) -> f64| -> Vec<f64> {
            let at = |row| parameters.at(row).map_or(f64::NAN, |law| value(&law, row));
            (0..table.rows()).map(at).collect()
        };
        let centile = |&percent: &f64| Centile {
            percent,
            values: each(&|law, _| law.quantile(percent / 100.0)),
        };
        Ok(Prediction {
            mean: each(&|law, _| law.mean()),
            centiles: percents.iter().map(centile).collect(),
            z_scores: y.map(|y| each(&|law, row| law.normal_score(y[row], 0.5))),
            deviance: deviance.transpose()?,
            warnings: self.prediction_warnings(&parameters),
            parameters: Parameter::ALL.into_iter().zip(parameters.values).collect(),
        })
    }

    /// −2 × the log-likelihood of the complete rows of `table`, weighted if it has the model's
    /// column of weights. It is infinite if the model finds any of those rows impossible.
    pub fn held_out_deviance(&self, table: &Table) -> Result<f64, Error> {
        let frame = Frame::new(table);
        let (y, trials) = self.response.read(&frame)?;
        self.deviance_of(
            &frame,
            &self.linear_predictors(&frame)?,
            &y,
            trials.as_deref(),
        )
    }

    /// NaN for all parameters in a row that lacks a variable of any.
    fn linear_predictors(&self, frame: &Frame) -> Result<Vec<Vec<f64>>, Error> {
        self.check_sound()?;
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

    fn deviance_of(
        &self,
        frame: &Frame,
        eta: &[Vec<f64>],
        y: &[f64],
        trials: Option<&[f64]>,
    ) -> Result<f64, Error> {
        let column = self
            .spec
            .weights
            .as_ref()
            .filter(|name| frame.column(name).is_ok());
        let weights = column
            .map(|name| frame.numbers(&Expr::Name(name.clone())))
            .transpose()?;
        let cells = self
            .response
            .expr
            .names()
            .into_iter()
            .map(|name| frame.column(name));
        let cells = cells.collect::<Result<Vec<_>, _>>()?;
        let counts = |&row: &usize| {
            !eta[0][row].is_nan()
                && !cells.iter().any(|column| column.is_missing(row))
                && weights.as_ref().is_none_or(|weights| weights[row] > 0.0)
        };
        let rows: Vec<usize> = (0..y.len()).filter(counts).collect();
        let family = self.spec.family;
        let possible = |&row: &usize| {
            family
                .support()
                .contains(y[row], trials.map_or(1.0, |n| n[row]))
        };
        if rows.is_empty() {
            return Ok(0.0);
        } else if !rows.iter().all(possible) {
            return Ok(f64::INFINITY);
        }
        let take = |values: &[f64]| rows.iter().map(|&row| values[row]).collect::<Vec<_>>();
        let (y, trials, weights) = (take(y), trials.map(take), weights.as_deref().map(take));
        let response = Response {
            y: &y,
            trials: trials.as_deref(),
            weights: weights.as_deref(),
        };
        let eta: Vec<Vec<f64>> = eta.iter().map(|eta| take(eta)).collect();
        Ok(Likelihood::new(family, &self.spec.resolved_links()?, response)?.deviance(&eta))
    }

    fn prediction_warnings(&self, parameters: &Parameters) -> Vec<String> {
        let mu = &parameters.values[0];
        let mut warnings = Vec::new();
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
}

impl FittedPredictor {
    fn evaluate(&self, frame: &Frame) -> Result<Vec<f64>, Error> {
        let offset = frame.offset(&self.offsets, Frame::numbers)?;
        let mut eta = offset.unwrap_or_else(|| vec![0.0; frame.rows().len()]);
        for term in &self.terms {
            accumulate(&term.estimates, &term.coding.read(frame)?, &mut eta);
        }
        Ok(eta)
    }
}

/// The value of each parameter in each row.
pub(super) struct Parameters<'a> {
    family: Family,
    values: Vec<Vec<f64>>,
    trials: Option<&'a [f64]>,
}

impl<'a> Parameters<'a> {
    pub(super) fn new(
        family: Family,
        links: &[Link],
        mut eta: Vec<Vec<f64>>,
        trials: Option<&'a [f64]>,
    ) -> Self {
        for (link, eta) in links.iter().zip(&mut eta) {
            eta.iter_mut().for_each(|eta| *eta = link.inverse(*eta));
        }
        Self {
            family,
            values: eta,
            trials,
        }
    }

    /// The distribution in `row`, unless its number of trials is not a count.
    #[inline]
    pub(super) fn at(&self, row: usize) -> Option<Distribution> {
        let values: [f64; 4] =
            std::array::from_fn(|k| self.values.get(k).map_or(f64::NAN, |v| v[row]));
        let law = self.family.at(&values);
        match self.trials.map(|trials| trials[row]) {
            None => Some(law),
            Some(trials) => Support::Count
                .contains(trials, 1.0)
                .then(|| law.with_trials(trials)),
        }
    }
}
