//! A Python function as a graph learner.

use pyo3::prelude::*;
use stabsel::binding::{Arcs, Function, numbers};
use stabsel::learners::graph::GraphLearner;
use stabsel::learners::settings::Settings;
use stabsel::resample::Cancel;
use stabsel::{Error, Job};

use crate::columns::buffer;
use crate::error::FitError;
use crate::worker::Raised;

/// The attributes of `_learner.Learner`.
#[derive(FromPyObject)]
pub(crate) struct Learner {
    name: String,
    parameters: Vec<String>,
    arcs: Py<PyAny>,
}

impl Learner {
    /// `FitError` from the function fails one fit. Any other exception ends the run.
    pub(crate) fn of<'a>(
        &'a self,
        job: &Job,
        cancel: &'a Cancel,
        raised: &'a Raised,
    ) -> Result<impl GraphLearner + use<'a>, Error> {
        let function = Function {
            name: self.name.clone(),
            parameters: self.parameters.clone(),
        };
        function.learner(job, move |table, settings| {
            let variables = table.columns().len();
            let cells: Vec<f64> = table.into_columns().into_iter().flat_map(numbers).collect();
            let call = |py: Python<'_>| {
                let arcs = self.call(py, &cells, variables, settings);
                arcs.map_err(|exception| {
                    let cause = exception.value(py).to_string();
                    if !exception.is_instance_of::<FitError>(py) {
                        raised.get_or_init(|| exception);
                        cancel.cancel();
                    }
                    cause
                })
            };
            Python::try_attach(call).ok_or("Python is shutting down")?
        })
    }

    fn call(
        &self,
        py: Python<'_>,
        cells: &[f64],
        variables: usize,
        settings: &Settings,
    ) -> PyResult<Arcs> {
        let settings = serde_json::json!(settings).to_string();
        let arguments = (buffer(py, cells)?, variables, settings);
        self.arcs.bind(py).call1(arguments)?.extract()
    }
}
