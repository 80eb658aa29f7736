//! The commands that fit and apply one model.

use dataset::{ReadOptions, Table};
use gamlss::{Model, Prediction, Spec};
use resample::Cancel;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::rows::Names;
use crate::{Error, Outcome, Records, Task};

/// A fitted model, and what to say about each new row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PredictSpec {
    /// The centiles to give, in percent.
    #[serde(default)]
    pub centiles: Vec<f64>,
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
    cancel: &Cancel,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let reserved = Names::of(table, read).reserved;
    let model = gamlss::fit_until(spec, table, reserved, &|| cancel.check().is_err())?;
    outcome.warn(model.warnings.iter().cloned());
    outcome.settings.task = Task::Fit(model.spec.clone());
    outcome.model = Some(Box::new(model));
    Ok(())
}

pub(crate) fn predict(
    table: &Table,
    spec: &PredictSpec,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let prediction = spec.model.predict(table, &spec.centiles)?;
    outcome.predictions = Some(records(&prediction));
    outcome.warn(prediction.warnings);
    Ok(())
}

fn records(prediction: &Prediction) -> Records {
    let parameters = prediction.parameters.iter();
    let mut columns: Vec<_> = parameters
        .map(|(parameter, values)| (parameter.to_string(), values))
        .collect();
    columns.push(("mean".to_owned(), &prediction.mean));
    let centiles = prediction.centiles.iter();
    columns
        .extend(centiles.map(|centile| (format!("centile_{}", centile.percent), &centile.values)));
    columns.extend(
        prediction
            .z_scores
            .iter()
            .map(|scores| ("z_score".to_owned(), scores)),
    );

    // JSON has no infinity, and `from` turns NaN, which means missing, into null.
    let cell = |x: f64| {
        if x.is_infinite() {
            x.to_string().into()
        } else {
            Value::from(x)
        }
    };
    let row = |row: usize| {
        columns
            .iter()
            .map(|(_, values)| cell(values[row]))
            .collect()
    };
    Records {
        rows: (0..prediction.mean.len()).map(row).collect(),
        columns: columns.into_iter().map(|(name, _)| name).collect(),
    }
}
