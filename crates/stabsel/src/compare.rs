//! `compare`: how close a graph is to the truth.

use std::fmt;
use std::path::Path;

use graph_core::{Accuracy, Comparison, NamedGraph, format};
use serde::Serialize;

use crate::render::layout::{page, table};
use crate::{Error, Header, Outcome, stored};

/// Reads a graph from a result file, Tetrad's text or a CSV edge list.
pub fn read_graph(path: &Path) -> Result<NamedGraph, Error> {
    parse_graph(&dataset::read_text(path)?).map_err(|error| Error::in_file(path, error))
}

/// Like [`read_graph`], from the file's text.
pub fn parse_graph(text: &str) -> Result<NamedGraph, Error> {
    if !text.trim_start().starts_with('{') {
        return format::read_guarded(text, dataset::spreadsheet_text).map_err(Error::data);
    }
    let none =
        || Error::data("this result holds no graph; give one of `learn`, `stars` or `edges`");
    Outcome::from_json(text)?.graph.ok_or_else(none)?.to_named()
}

/// The result of [`compare`].
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Compared {
    #[serde(flatten)]
    header: Header,
    /// The accuracy.
    #[serde(flatten)]
    pub comparison: Comparison,
}

/// Compares two graphs, matching their nodes by name.
pub fn compare(estimate: &NamedGraph, truth: &NamedGraph) -> Result<Compared, Error> {
    Ok(Compared {
        header: Header::new("compare"),
        comparison: estimate.compare(truth).map_err(Error::data)?,
    })
}

impl Compared {
    /// The comparison as JSON.
    pub fn to_json(&self) -> String {
        stored::pretty(self)
    }
}

impl fmt::Display for Compared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Comparison {
            adjacencies,
            arrowheads,
            shd,
            truth_as,
        } = self.comparison;
        let answer = format!(
            "Adjacency F1 is {:.3} and the structural Hamming distance is {shd}, with the truth taken as its {} form.",
            adjacencies.f1,
            truth_as.name(),
        );
        f.write_str(&page(vec![
            answer,
            accuracy_table([("adjacencies", adjacencies), ("arrowheads", arrowheads)]),
        ]))
    }
}

pub(crate) fn accuracy_table<'a>(rows: impl IntoIterator<Item = (&'a str, Accuracy)>) -> String {
    let row = |(name, of): (&str, Accuracy)| {
        let counts =
            [of.true_positives, of.false_positives, of.false_negatives].map(|k| k.to_string());
        let ratios = [of.precision, of.recall, of.f1].map(|ratio| format!("{ratio:.3}"));
        [name.to_owned()]
            .into_iter()
            .chain(counts)
            .chain(ratios)
            .collect()
    };
    table(
        &["<", "right", "false", "missed", "precision", "recall", "F1"],
        rows.into_iter().map(row),
    )
}
