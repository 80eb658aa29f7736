//! From options in JSON to a job.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::{Map, Value, json};
use stabsel::{Error, PredictSpec, Resampled, Task};

use crate::error::{raise, usage};
use crate::outcome::Outcome;

/// A checked analysis, apart from its data.
#[pyclass(frozen, module = "stabsel._native")]
pub(crate) struct Job(pub(crate) stabsel::Job);

/// Knowledge stays out of the JSON, which would lose the line numbers that errors name.
#[derive(FromPyObject)]
enum Knowledge {
    Text(String),
    File(PathBuf),
}

#[pymethods]
impl Job {
    #[new]
    #[pyo3(signature = (settings, knowledge=None))]
    fn new(settings: &str, knowledge: Option<Knowledge>) -> PyResult<Self> {
        let settings: Map<String, Value> = serde_json::from_str(settings).map_err(usage)?;
        let job = stabsel::Job::from_json(&json!(settings));
        let mut job = job.map_err(|error| name_the_option(&error, &settings))?;
        if let Some(knowledge) = knowledge {
            let (Task::Learn(spec)
            | Task::Stars(Resampled { spec, .. })
            | Task::Edges(Resampled { spec, .. })) = &mut job.task
            else {
                return Err(usage("only graph learners take `knowledge`; leave it out"));
            };
            spec.knowledge = Some(knowledge.read().map_err(raise)?);
        }
        Ok(Self(job))
    }

    /// The job that applies the model in `outcome` to data that are read with the options `read`.
    #[staticmethod]
    fn predict(outcome: &Outcome, centiles: Vec<f64>, read: &str) -> PyResult<Self> {
        let spec = PredictSpec::new(outcome.0.clone(), centiles).map_err(raise)?;
        Ok(Self(stabsel::Job {
            read: serde_json::from_str(read).map_err(usage)?,
            ..Task::Predict(spec).into()
        }))
    }

    /// The columns of groups and strata.
    fn labels(&self) -> Vec<String> {
        self.0.read_options().labels
    }

    fn __getnewargs__(&self) -> (String,) {
        (json!(self.0).to_string(),)
    }
}

impl Knowledge {
    fn read(self) -> Result<stabsel::graph_core::Knowledge, Error> {
        match self {
            Self::Text(text) => text
                .parse()
                .map_err(|error| Error::Data(format!("knowledge: {error}"))),
            Self::File(path) => stabsel::read_knowledge(&path),
        }
    }
}

/// Serde does not say which key of a flattened struct is at fault, so each is tried alone.
fn name_the_option(error: &Error, settings: &Map<String, Value>) -> PyErr {
    let fails_alone = |(key, value): &(&String, &Value)| {
        let alone = json!({ "command": settings.get("command"), *key: value });
        stabsel::Job::from_json(&alone).err().as_ref() == Some(error)
    };
    match settings.iter().find(fails_alone) {
        Some((key, _)) if !error.to_string().contains(&format!("`{key}`")) => {
            usage(format!("`{key}`: {error}"))
        }
        _ => usage(error),
    }
}

/// The values of `LOW:HIGH[:STEP]` or `V1,V2,…`, in JSON.
#[pyfunction]
pub(crate) fn parse_axis(text: &str) -> PyResult<String> {
    Ok(json!(stabsel::stars::parse_axis(text).map_err(raise)?).to_string())
}
