//! Results and shards, which stay in Rust until a part of them is asked for.

use std::path::PathBuf;

use pyo3::prelude::*;
use stabsel::Format;

use crate::columns::{Cells, by_column};
use crate::error::raise;
use crate::job::Job;

/// What a job found.
#[pyclass(frozen, module = "stabsel._native")]
pub(crate) struct Outcome(pub(crate) stabsel::Outcome);

#[pymethods]
impl Outcome {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        stabsel::Outcome::from_json(json).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let loaded = py.detach(|| stabsel::Outcome::load(&path));
        loaded.map(Self).map_err(raise)
    }

    fn job(&self) -> Job {
        Job(self.0.job())
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes.clone()
    }

    fn warnings(&self) -> Vec<&str> {
        let warnings = self.0.warnings.iter();
        warnings.map(|warning| warning.message.as_str()).collect()
    }

    fn table_names(&self) -> Vec<&'static str> {
        self.0.table_names()
    }

    fn table<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Vec<(String, Cells<'py>)>> {
        match &self.0.predictions {
            // The one table that can be as long as the data is not copied.
            Some(predictions) if name == "predictions" => by_column(py, predictions),
            _ => by_column(py, &self.0.table(name).map_err(raise)?),
        }
    }

    fn render(&self, py: Python<'_>, format: &str, table: Option<&str>) -> PyResult<String> {
        let format = format.parse::<Format>().map_err(raise)?;
        py.detach(|| self.0.render(format, table)).map_err(raise)
    }

    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        format: Option<&str>,
        table: Option<&str>,
    ) -> PyResult<()> {
        let format = format.map_or_else(|| Format::for_file(&path), |name| Ok(name.parse()?));
        let contents = py.detach(|| self.0.render(format?, table)).map_err(raise)?;
        stabsel::write_file(&path, contents.as_bytes()).map_err(raise)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_json(),)
    }
}

/// The counts of one shard.
#[pyclass(frozen, module = "stabsel._native")]
pub(crate) struct Partial(pub(crate) stabsel::Partial);

#[pymethods]
impl Partial {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        stabsel::Partial::from_json(json).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let loaded = py.detach(|| stabsel::Partial::load(&path));
        loaded.map(Self).map_err(raise)
    }

    fn job(&self) -> Job {
        Job(self.0.settings.clone())
    }

    /// `I/N`, unless this is the checkpoint of a whole run.
    fn name(&self) -> Option<String> {
        self.0.shard.map(String::from)
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        stabsel::write_file(&path, self.to_json().as_bytes()).map_err(raise)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.to_json(),)
    }
}
