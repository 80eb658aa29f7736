//! The commands that fit and apply one model.

use std::sync::Mutex;

use dataset::{Column, ReadOptions, Table, Values};
use gamlss::{Intervals, Model, Prediction, Spec};
use resample::{Progress, Stage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::requested::Names;
use crate::{Error, Hooks, Outcome, Records, Task};

/// The column of the predictions that the model's own come before, and its inputs after.
pub(crate) const EXTRAPOLATED: &str = "extrapolated";

/// A fitted model, and what to say about each new row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PredictSpec {
    /// The centiles to give, in percent.
    #[serde(default)]
    pub centiles: Vec<f64>,
    /// Also give 95% intervals for each parameter and centile.
    #[serde(default)]
    pub intervals: bool,
    /// Rows with a response, from which to estimate the random effects of levels that the model has
    /// not seen. Without them, such a level is predicted at the population's value.
    #[serde(default)]
    #[schemars(extend("format" = "path"))]
    pub calibrate: Option<String>,
    /// The model, as a result holds it.
    #[schemars(skip)]
    pub model: Box<Model>,
}

impl Outcome {
    /// The fitted model, or an error if the command fits none.
    pub fn fitted_model(&self) -> Result<&Model, Error> {
        let command = &self.header.command;
        self.model.as_deref().ok_or_else(|| {
            Error::Data(format!(
                "a result of `{command}` holds no model; give one of `fit`, `select`, `boost` or `tune`"
            ))
        })
    }
}

/// The columns that `spec` names.
pub(crate) fn columns(spec: &Spec) -> impl Iterator<Item = &str> {
    let variables = spec.formulas.values().flat_map(|formula| formula.names());
    variables
        .chain(spec.weights.as_deref())
        .chain(spec.group.as_deref())
}

pub(crate) fn fit(
    table: &Table,
    read: &ReadOptions,
    spec: &Spec,
    hooks: &Hooks,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let reserved = Names::of(table, read).reserved;
    // Families may be fitted side by side, and the hook takes one call at a time.
    let steps = Mutex::new(0);
    let before_step = || {
        if let Some((report, mut done)) = hooks.progress.zip(steps.lock().ok()) {
            *done += 1;
            report(Progress {
                stage: Stage::Fit,
                done: *done,
                total: 0,
            });
        }
        hooks.cancel.check().is_err()
    };
    let model = gamlss::fit_until(spec, table, reserved, &before_step)?;
    outcome.warn(model.warnings.iter().cloned());
    outcome.notes.extend(model.family_choice());
    outcome.settings.task = Task::Fit(Spec {
        family: model.spec.family,
        ..if spec.choose_family {
            spec
        } else {
            &model.spec
        }
        .clone()
    });
    outcome.model = Some(Box::new(model));
    Ok(())
}

pub(crate) fn predict(
    table: &Table,
    spec: &PredictSpec,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let (predicted, calibrated) = spec.applied(table, &outcome.settings.read_options())?;
    outcome.predictions = Some(predicted.records());
    outcome.warn(predicted.warnings);
    outcome.model = calibrated.map(Box::new);
    Ok(())
}

impl PredictSpec {
    /// What the model says of `table`, and the model itself if it was calibrated first.
    pub(crate) fn applied(
        &self,
        table: &Table,
        read: &ReadOptions,
    ) -> Result<(Predicted, Option<Model>), Error> {
        let calibrate = |path: &String| -> Result<Model, Error> {
            let rows = dataset::read(path, read)?;
            let model = self.model.calibrated(rows.data.table()?);
            model.map_err(|error| Error::in_file(path.as_ref(), error))
        };
        let calibrated = self.calibrate.as_ref().map(calibrate).transpose()?;
        let model = calibrated.as_ref().unwrap_or(&self.model);
        let prediction = model.predict(table, &self.centiles)?;
        let intervals = self
            .intervals
            .then(|| model.intervals(table, &self.centiles))
            .transpose()?;
        let predicted = Predicted::new(prediction, intervals.as_ref(), &model.inputs(table));
        Ok((predicted, calibrated))
    }
}

/// The table of `predict`, by column.
#[derive(Debug, Clone)]
pub struct Predicted {
    /// The parameters, the mean, the centiles and the z-scores, under their names.
    pub numbers: Vec<(String, Vec<f64>)>,
    /// Its name, and whether each row lies outside the training range.
    pub extrapolated: (&'static str, Vec<bool>),
    /// The columns that the model read, under names that the others leave free.
    pub inputs: Vec<Column>,
    /// What to know before relying on it.
    pub warnings: Vec<String>,
}

impl Predicted {
    fn new(prediction: Prediction, intervals: Option<&Intervals>, inputs: &[&Column]) -> Self {
        let mut numbers = Vec::new();
        let mut add = |name: String, values, ends: Option<&gamlss::Ends>| {
            let sides = ["lower", "upper"]
                .into_iter()
                .zip(ends.into_iter().flatten());
            numbers.push((name.clone(), values));
            numbers.extend(sides.map(|(side, values)| (format!("{name}_{side}"), values.clone())));
        };
        for (k, (parameter, values)) in prediction.parameters.into_iter().enumerate() {
            let ends = intervals.map(|of| &of.parameters[k]);
            add(parameter.to_string(), values, ends);
        }
        add("mean".to_owned(), prediction.mean, None);
        for (k, centile) in prediction.centiles.into_iter().enumerate() {
            let ends = intervals.map(|of| &of.centiles[k]);
            add(format!("centile_{}", centile.percent), centile.values, ends);
        }
        if let Some(scores) = prediction.z_scores {
            add("z_score".to_owned(), scores, None);
        }
        let mut predicted = Self {
            numbers,
            extrapolated: (EXTRAPOLATED, prediction.extrapolated),
            inputs: Vec::new(),
            warnings: prediction.warnings,
        };
        for &input in inputs {
            let mut input = input.clone();
            while predicted.names().any(|name| name == input.name) {
                input.name += "_input";
            }
            predicted.inputs.push(input);
        }
        predicted
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let own = self.numbers.iter().map(|(name, _)| name.as_str());
        let inputs = self.inputs.iter().map(|input| input.name.as_str());
        own.chain([self.extrapolated.0]).chain(inputs)
    }

    fn records(&self) -> Records {
        // JSON has no infinity, and `from` turns NaN, which means missing, into null.
        let number = |x: f64| match x.is_infinite() {
            true => x.to_string().into(),
            false => Value::from(x),
        };
        let row = |(row, &is_outside): (usize, &bool)| {
            let inputs = self.inputs.iter().map(|input| match &input.values {
                Values::Numeric(numbers) => number(numbers[row]),
                Values::Categorical(factor) => factor.label(row).into(),
            });
            let numbers = self.numbers.iter().map(|(_, values)| number(values[row]));
            numbers.chain([is_outside.into()]).chain(inputs).collect()
        };
        Records {
            columns: self.names().map(str::to_owned).collect(),
            rows: self.extrapolated.1.iter().enumerate().map(row).collect(),
        }
    }
}
