//! From options in JSON to a job.

use pyo3::prelude::*;
use serde_json::{Value, json};
use stabsel::options::{COMMANDS, Command, SIMULATIONS};

use crate::error::{raise, usage};
use crate::outcome::Outcome;

/// A checked analysis, apart from its data.
#[pyclass(frozen, module = "stabsel._native")]
pub(crate) struct Job(pub(crate) stabsel::Job);

#[pymethods]
impl Job {
    /// `fitted` holds the model of `predict`.
    #[new]
    #[pyo3(signature = (settings, fitted=None))]
    fn new(settings: &str, fitted: Option<&Outcome>) -> PyResult<Self> {
        let settings: Value = serde_json::from_str(settings).map_err(usage)?;
        let job = match fitted {
            Some(outcome) => outcome.0.predicting(settings),
            None => stabsel::Job::from_json(&settings),
        };
        job.map(Self).map_err(raise)
    }

    /// The columns of groups and strata.
    fn labels(&self) -> Vec<String> {
        self.0.read_options().labels
    }

    fn __getnewargs__(&self) -> (String,) {
        (json!(self.0).to_string(),)
    }
}

/// The name and help of each option of a command, or of a kind of simulation.
#[pyfunction]
pub(crate) fn options(command: &str) -> PyResult<Vec<(&'static str, &'static str)>> {
    let command = Command::find(&*COMMANDS, command).or(Command::find(&*SIMULATIONS, command));
    let flags = command.map_err(raise)?.flags.iter();
    Ok(flags.map(|flag| (&*flag.name, &*flag.help)).collect())
}

/// The values of `LOW:HIGH[:STEP]` or `V1,V2,…`, in JSON.
#[pyfunction]
pub(crate) fn parse_axis(text: &str) -> PyResult<String> {
    Ok(json!(stabsel::stars::parse_axis(text).map_err(raise)?).to_string())
}
