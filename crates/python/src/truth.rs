//! Data with a known truth, and how close a graph comes to it.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use stabsel::binding::numbers;
use stabsel::graph_core::NamedGraph;
use stabsel::{Column, Error, Seed, Simulation};

use crate::columns::{Cells, buffer, by_column};
use crate::error::{raise, usage};
use crate::outcome::Outcome;
use crate::worker::attended;

/// A dictionary of the data, the true edges or terms, and the true graph in Tetrad's text.
#[derive(IntoPyObject)]
pub(crate) struct Simulated<'py> {
    /// Each column's name, its levels if it has any, and its numbers or codes.
    data: Vec<(String, Option<Vec<String>>, Bound<'py, PyByteArray>)>,
    truth: Vec<(String, Cells<'py>)>,
    graph: Option<String>,
}

#[pyfunction]
pub(crate) fn simulate(
    py: Python<'_>,
    kind: String,
    options: String,
    seed: Option<u64>,
) -> PyResult<Simulated<'_>> {
    let seed = seed.map(Seed).unwrap_or_default();
    let options = serde_json::from_str(&options).map_err(usage)?;
    let draw = move |_: &_, _: &_| Simulation::draw(&kind, &options, seed);
    let simulation = attended(py, None, None, draw)?;
    let graph = simulation.graph_text();
    let export = |column: Column| {
        let levels = column.factor().map(|factor| factor.levels.clone());
        Ok((column.name.clone(), levels, buffer(py, &numbers(column))?))
    };
    let data = simulation.table.into_columns().into_iter().map(export);
    Ok(Simulated {
        data: data.collect::<PyResult<_>>()?,
        truth: by_column(py, &simulation.truth)?,
        graph,
    })
}

#[derive(FromPyObject)]
pub(crate) enum GraphSource {
    Result(Py<Outcome>),
    Text(String),
    File(PathBuf),
}

impl GraphSource {
    fn read(self) -> Result<NamedGraph, Error> {
        match self {
            Self::Result(outcome) => {
                let none = || Error::Data("this result holds no graph".to_owned());
                outcome.get().0.graph.as_ref().ok_or_else(none)?.to_named()
            }
            Self::Text(text) => stabsel::parse_graph(&text),
            Self::File(path) => stabsel::read_graph(&path),
        }
    }
}

/// The comparison, in JSON.
#[pyfunction]
pub(crate) fn compare(py: Python<'_>, graph: GraphSource, truth: GraphSource) -> PyResult<String> {
    let compared = py.detach(|| stabsel::compare(&graph.read()?, &truth.read()?));
    Ok(compared.map_err(raise)?.to_json())
}
