//! Results as text, JSON, CSV and graph files.

mod format;
mod graph_text;
pub(crate) mod layout;
mod model_tables;
pub(crate) mod model_text;
mod records;
mod tables;
mod term_text;

use std::collections::HashMap;

use dataset::names;
use graph_core::format::{Annotation, Format as GraphFormat, write};

pub use format::Format;
pub use graph_text::path_table;
pub use records::Records;

use crate::outcome::GraphRecord;
use crate::{Error, Outcome, Task};

impl Outcome {
    /// The result in `format`. CSV holds `table`, or else the first of [`Outcome::table_names`].
    pub fn render(&self, format: Format, table: Option<&str>) -> Result<String, Error> {
        format.check(&self.settings.task, table)?;
        let tables = self.table_names();
        let table = table.map_or(Ok(0), |name| names::find("table", name, tables.clone()))?;
        match (format, format.of_graph().zip(self.graph.as_ref())) {
            (Format::Json, _) => Ok(self.to_json()),
            (Format::Html, _) => Ok(self.to_html()),
            (Format::Text, _) => Ok(self.to_string()),
            (_, Some((format, graph))) if tables[table] == "edges" => write_graph(format, graph),
            _ => Ok(self.table(tables[table])?.to_csv()),
        }
    }

    /// The paragraphs of the text, the answer first. Some may be empty.
    pub(crate) fn paragraphs(&self) -> Vec<String> {
        let paragraphs = match &self.settings.task {
            Task::Learn(spec) => graph_text::learn(self, spec),
            Task::Stars(task) => graph_text::stars(self, task),
            Task::Edges(task) => graph_text::edges(self, task),
            Task::Fit(_) => model_text::fit(self),
            Task::Predict(_) => model_text::predict(self),
            Task::Select(_) | Task::Boost(_) | Task::Tune(_) => term_text::selection(self),
        };
        paragraphs.unwrap_or_default()
    }
}

impl std::fmt::Display for Outcome {
    /// Writes the result for people, without its warnings.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&layout::page(self.paragraphs()))
    }
}

fn write_graph(format: GraphFormat, record: &GraphRecord) -> Result<String, Error> {
    let named = record.to_named()?;
    let edges = record.edges.iter();
    let records: HashMap<_, _> = edges
        .flat_map(|edge| {
            [
                ((&edge.from, &edge.to), edge),
                ((&edge.to, &edge.from), edge),
            ]
        })
        .collect();
    Ok(write(format, &named.names, &named.graph, |edge| {
        let record = records[&(&named.names[edge.from], &named.names[edge.to])];
        Annotation {
            weight: record.weight,
            frequency: record.frequency,
            required: record.required,
            stable: record.stable,
            direction: record.direction,
            direction_stable: record.direction_stable,
            coefficient: record.coefficient,
            strength: record.strength,
        }
    }))
}
