//! `simulate`: data with a known truth, by the name of their kind.

use dataset::Table;
use graph_core::{Edge, NamedGraph};
use resample::Seed;
use serde_json::{Map, Value, json};
use simulate::{graph, growth, regression};

use crate::options::{Command, SIMULATIONS};
use crate::{Error, Records};

/// Simulated data and their truth.
#[derive(Debug, Clone)]
pub struct Simulation {
    /// The data.
    pub table: Table,
    /// The true edges, terms or sites' effects.
    pub truth: Records,
    /// The true graph, unless the data are a regression's.
    pub graph: Option<NamedGraph>,
}

impl Simulation {
    /// Draws data of the `kind` `dag`, `ggm`, `regression` or `growth`, with `options` by their flags' names.
    pub fn draw(kind: &str, options: &Map<String, Value>, seed: Seed) -> Result<Self, Error> {
        let command = Command::find(&*SIMULATIONS, kind)?;
        let simulated = match command.name {
            "dag" => graph::dag(&command.read(options)?, seed)?,
            "ggm" => graph::ggm(&command.read(options)?, seed)?,
            "growth" => {
                let simulated =
                    growth::generate(&command.read(options)?, seed).map_err(Error::usage)?;
                let truth = Records::new(&[], &simulated.sites);
                return Ok(Self {
                    table: simulated.table,
                    truth,
                    graph: None,
                });
            }
            _ => {
                let simulated = regression::generate(&command.read(options)?, seed)?;
                let truth = Records::new(&["parameter", "term"], &simulated.truth);
                return Ok(Self {
                    table: simulated.table,
                    truth,
                    graph: None,
                });
            }
        };
        let named = simulated.named_truth();
        let record = |Edge { from, to, kind }| json!({ "from": named.names[from], "to": named.names[to], "kind": kind });
        Ok(Self {
            table: simulated.table,
            truth: Records::new(
                &["from", "to", "kind"],
                Vec::from_iter(named.graph.edges().map(record)),
            ),
            graph: Some(named),
        })
    }
}
