//! The ways to write a result, and which results allow each.

use std::path::Path;
use std::str::FromStr;

use dataset::{names, spreadsheet_text};
use graph_core::format;

use super::tables;
use crate::{Error, Task};

/// A way to write a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// For people: the answer first, and long tables cut short.
    Text,
    /// The result file, with everything.
    Json,
    /// One table.
    Csv,
    /// The graph in Tetrad's text.
    Tetrad,
    /// The graph for Graphviz.
    Dot,
    /// The graph in GraphML.
    GraphMl,
    /// The graph for dagitty, which finds adjustment sets and implied independences.
    Dagitty,
    /// The report: one self-contained page.
    Html,
}

/// Each format with its name and its files' extensions.
const FORMATS: [(Format, &str, &[&str]); 8] = [
    (Format::Text, "text", &["txt"]),
    (Format::Json, "json", &["json"]),
    (Format::Csv, "csv", &["csv"]),
    (Format::Tetrad, "tetrad", &["tetrad"]),
    (Format::Dot, "dot", &["dot", "gv"]),
    (Format::GraphMl, "graphml", &["graphml"]),
    (Format::Dagitty, "dagitty", &["dagitty"]),
    (Format::Html, "html", &["html", "htm"]),
];

impl FromStr for Format {
    type Err = names::Unknown;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Ok(FORMATS[names::find("format", name, FORMATS.map(|format| format.1))?].0)
    }
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        let found = FORMATS
            .iter()
            .find(|format| format.2.contains(&extension.as_str()));
        found.map(|format| format.0)
    }

    /// The format in which to write the file `path`, or an error if its name shows none.
    pub fn for_file(path: &Path) -> Result<Self, Error> {
        let extensions = FORMATS.map(|format| format.2[0]).join(", .");
        Self::of_file(path).ok_or_else(|| {
            Error::Usage(format!(
                "the name {} does not show a format; end it in one of .{extensions}, or give the format", path.display()
            ))
        })
    }

    /// The graph format that this is, if it is one.
    pub fn of_graph(self) -> Option<format::Format> {
        match self {
            Self::Text | Self::Json | Self::Html => None,
            Self::Csv => Some(format::Format::Csv(spreadsheet_text)),
            Self::Tetrad => Some(format::Format::Tetrad),
            Self::Dot => Some(format::Format::Dot),
            Self::GraphMl => Some(format::Format::GraphMl),
            Self::Dagitty => Some(format::Format::Dagitty),
        }
    }

    /// Fails now if the result of `task` could not be written in this format, or has no `table`.
    pub fn check(self, task: &Task, table: Option<&str>) -> Result<(), Error> {
        if table.is_some() && self != Self::Csv {
            return Err(Error::usage(
                "a table is chosen only for CSV; ask for the format csv too",
            ));
        }
        let tables = tables::names(task);
        if self != Self::Csv && self.of_graph().is_some() && !tables.contains(&"edges") {
            let command = task.command();
            return Err(Error::Usage(format!(
                "`{command}` returns no graph; use the format text, json or csv"
            )));
        }
        table
            .map(|name| names::find("table", name, tables))
            .transpose()?;
        Ok(())
    }
}
