//! The commands that fit and apply one model.

use dataset::{Column, ReadOptions, Table, Values};
use gamlss::{Intervals, Model, Prediction, Spec};
use resample::Cancel;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::rows::Names;
use crate::{Error, Outcome, Records, Task};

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
    cancel: &Cancel,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let reserved = Names::of(table, read).reserved;
    let model = gamlss::fit_until(spec, table, reserved, &|| cancel.check().is_err())?;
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
    let calibrate = |path: &String| -> Result<Model, Error> {
        let rows = dataset::read(path, &outcome.settings.read_options())?;
        let model = spec.model.calibrated(rows.data.table()?);
        model.map_err(|error| Error::in_file(path.as_ref(), error))
    };
    let calibrated = spec.calibrate.as_ref().map(calibrate).transpose()?;
    let model = calibrated.as_ref().unwrap_or(&spec.model);
    let prediction = model.predict(table, &spec.centiles)?;
    let intervals = spec
        .intervals
        .then(|| model.intervals(table, &spec.centiles))
        .transpose()?;
    outcome.predictions = Some(records(
        &prediction,
        intervals.as_ref(),
        &model.inputs(table),
    ));
    outcome.warn(prediction.warnings);
    outcome.model = calibrated.map(Box::new);
    Ok(())
}

/// What the model says of each row, and then the `inputs` that it says it of.
fn records(prediction: &Prediction, intervals: Option<&Intervals>, inputs: &[&Column]) -> Records {
    let mut numbers: Vec<(String, &[f64])> = Vec::new();
    let mut add = |name: String, values, ends: Option<_>| {
        let sides = ends
            .into_iter()
            .flat_map(|ends: &gamlss::Ends| ["lower", "upper"].into_iter().zip(ends));
        numbers.push((name.clone(), values));
        numbers.extend(sides.map(|(side, values)| (format!("{name}_{side}"), &values[..])));
    };
    for (k, (parameter, values)) in prediction.parameters.iter().enumerate() {
        add(
            parameter.to_string(),
            values,
            intervals.map(|of| &of.parameters[k]),
        );
    }
    add("mean".to_owned(), &prediction.mean, None);
    for (k, centile) in prediction.centiles.iter().enumerate() {
        add(
            format!("centile_{}", centile.percent),
            &centile.values,
            intervals.map(|of| &of.centiles[k]),
        );
    }
    if let Some(scores) = &prediction.z_scores {
        add("z_score".to_owned(), scores, None);
    }
    let mut columns: Vec<String> = numbers.iter().map(|(name, _)| name.clone()).collect();
    columns.push(EXTRAPOLATED.to_owned());
    for input in inputs {
        let mut names = std::iter::successors(Some(input.name.clone()), |name| {
            Some(format!("{name}_input"))
        });
        columns.extend(names.find(|name| !columns.contains(name)));
    }

    // JSON has no infinity, and `from` turns NaN, which means missing, into null.
    let number = |x: f64| match x.is_infinite() {
        true => x.to_string().into(),
        false => Value::from(x),
    };
    let row = |row: usize| {
        let inputs = inputs.iter().map(|input| match &input.values {
            Values::Numeric(numbers) => number(numbers[row]),
            Values::Categorical(factor) => factor.label(row).into(),
        });
        let numbers = numbers.iter().map(|(_, values)| number(values[row]));
        numbers
            .chain([prediction.extrapolated[row].into()])
            .chain(inputs)
            .collect()
    };
    Records {
        rows: (0..prediction.mean.len()).map(row).collect(),
        columns,
    }
}
