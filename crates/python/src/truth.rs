//! Data with a known truth, and how close a graph comes to it.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde::de::DeserializeOwned;
use serde_json::json;
use stabsel::dataset::{Column, Table, names};
use stabsel::graph_core::{Edge, NamedGraph, format};
use stabsel::resample::Seed;
use stabsel::simulate::{graph, regression};
use stabsel::{Error, Records};

use crate::columns::{Cells, buffer, by_column, numbers};
use crate::error::raise;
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
    let (table, truth, graph) = attended(py, None, None, move |_| draw(&kind, &options, seed))?;
    let export = |column: Column| {
        let levels = column.factor().map(|factor| factor.levels.clone());
        Ok((column.name.clone(), levels, buffer(py, &numbers(column))?))
    };
    let data = table.into_columns().into_iter().map(export);
    Ok(Simulated {
        data: data.collect::<PyResult<_>>()?,
        truth: by_column(py, &truth)?,
        graph,
    })
}

fn draw(kind: &str, options: &str, seed: Seed) -> Result<(Table, Records, Option<String>), Error> {
    const KINDS: [&str; 3] = ["dag", "ggm", "regression"];
    let simulated = match KINDS[names::find("kind", kind, KINDS)?] {
        "dag" => graph::dag(&parse(options)?, seed)?,
        "ggm" => graph::ggm(&parse(options)?, seed)?,
        _ => {
            let simulated = regression::generate(&parse(options)?, seed)?;
            let terms = Records::new(&["parameter", "term"], &simulated.truth);
            return Ok((simulated.table, terms, None));
        }
    };
    let NamedGraph { names, graph, .. } = simulated.named_truth();
    let record =
        |Edge { from, to, kind }| json!({ "from": names[from], "to": names[to], "kind": kind });
    let edges: Vec<_> = graph.edges().map(record).collect();
    let edges = Records::new(&["from", "to", "kind"], edges);
    let text = format::write(format::Format::Tetrad, &names, &graph, |_| {
        Default::default()
    });
    Ok((simulated.table, edges, Some(text)))
}

fn parse<T: DeserializeOwned>(options: &str) -> Result<T, Error> {
    // By way of a value, so that the message names no place in a text that the user never saw.
    let options = serde_json::from_str(options).and_then(serde_json::from_value);
    options.map_err(|error| Error::Usage(error.to_string()))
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
