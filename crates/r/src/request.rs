//! What R can ask for.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use stabsel::binding::Link;
use stabsel::confidence::{C0Grid, Estimate, Frequency, Summary};
use stabsel::graph_core::NamedGraph;
use stabsel::{Error, Format, Integration, Outcome, Partial, Records, Seed, Simulation};

use crate::Event;
use crate::analysis::{self, Analysis};
use crate::input::Source;
use crate::model::{self, Quantity};
use crate::reply::Reply;

/// A `result` or a `shard` is the text of its file.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(crate) enum Request {
    Analyse(Analysis),
    Predict {
        result: String,
        options: Option<Value>,
    },
    Model {
        result: String,
        quantity: Quantity,
    },
    /// The names of the tables, and the other fields of the file.
    Contents {
        result: String,
    },
    /// The table of this name, or else the field.
    Part {
        result: String,
        name: String,
    },
    Positions {
        result: String,
    },
    /// Without a `file`, the reply is the text.
    Render {
        result: String,
        format: Option<String>,
        table: Option<String>,
        file: Option<PathBuf>,
    },
    Write {
        text: String,
        file: PathBuf,
    },
    /// Of a result or a shard.
    Load {
        file: PathBuf,
    },
    Simulate {
        kind: String,
        options: Option<Map<String, Value>>,
        seed: Seed,
    },
    Compare {
        graph: Graph,
        truth: Graph,
    },
    /// The names that a formula may call.
    Functions,
    Functionals(Curves),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Graph {
    Text(String),
    File(PathBuf),
}

/// Selection curves, and how to sum them up.
#[derive(Deserialize)]
pub(crate) struct Curves {
    /// In ascending order, each with its weight.
    c0: Vec<(f64, f64)>,
    /// For each item and c0, the selections and the fits.
    counts: Vec<Vec<(u32, u32)>>,
    threshold: f64,
    probabilities: Option<Vec<f64>>,
    estimate: Estimate,
    integration: Integration,
}

pub(crate) fn usage(cause: impl ToString) -> Error {
    Error::Usage(cause.to_string())
}

impl Request {
    pub(crate) fn answer(self, tables: Vec<Source>, link: &Link<Event>) -> Result<Reply, Error> {
        let open = |result: String| Outcome::from_json(&result);
        let mut tables = tables.into_iter();
        Ok(match self {
            Self::Analyse(analysis) => analysis.run(tables.next(), link)?,
            Self::Predict { result, options } => {
                let job = open(result)?.predicting(options.unwrap_or(json!({})))?;
                model::predict(job, tables.next(), tables.next())?
            }
            Self::Model { result, quantity } => quantity.of(&open(result)?, tables.next())?,
            Self::Contents { result } => {
                let outcome = open(result)?;
                let fields = json!(outcome);
                let fields = Vec::from_iter(fields.as_object().into_iter().flat_map(Map::keys));
                json!({ "tables": outcome.table_names(), "fields": fields }).into()
            }
            Self::Part { result, name } => {
                let outcome = open(result)?;
                Reply::list([match outcome.table_names().contains(&name.as_str()) {
                    true => ("table", (&outcome.table(&name)?).into()),
                    false => ("field", json!(outcome)[name].take().into()),
                }])
            }
            Self::Positions { result } => {
                let places = open(result)?.graph.map(|graph| graph.positions());
                Reply::Numbers(places.transpose()?.unwrap_or_default().into_flattened())
            }
            Self::Render {
                result,
                format,
                table,
                file,
            } => {
                let format = match (format, &file) {
                    (Some(name), _) => name.parse()?,
                    (None, Some(file)) => Format::for_file(file)?,
                    (None, None) => Format::Text,
                };
                let text = open(result)?.render(format, table.as_deref())?;
                match file {
                    Some(file) => Self::Write { text, file }.answer(Vec::new(), link)?,
                    None => Value::from(text).into(),
                }
            }
            Self::Write { text, file } => {
                stabsel::write_file(&file, text.as_bytes())?;
                Value::Null.into()
            }
            Self::Load { file } => match Outcome::load(&file) {
                Ok(outcome) => analysis::of_outcome(&outcome, Vec::new()),
                Err(error) => analysis::of_shard(&Partial::load(&file).or(Err(error))?, Vec::new()),
            },
            Self::Simulate {
                kind,
                options,
                seed,
            } => simulated(Simulation::draw(&kind, &options.unwrap_or_default(), seed)?),
            Self::Compare { graph, truth } => {
                let compared = stabsel::compare(&graph.read()?, &truth.read()?)?;
                json!({ "figures": compared.comparison, "text": compared.to_string() }).into()
            }
            Self::Functions => Value::from_iter(stabsel::gamlss::design::functions()).into(),
            Self::Functionals(curves) => (&curves.functionals()?).into(),
        })
    }
}

fn simulated(simulation: Simulation) -> Reply {
    Reply::list([
        ("graph", json!(simulation.graph_text()).into()),
        ("truth", (&simulation.truth).into()),
        ("data", simulation.table.into()),
    ])
}

impl Graph {
    fn read(self) -> Result<NamedGraph, Error> {
        match self {
            Self::Text(text) => stabsel::parse_graph(&text),
            Self::File(path) => stabsel::read_graph(&path),
        }
    }
}

impl Curves {
    fn functionals(self) -> Result<Records, Error> {
        let grid = C0Grid::new(self.c0.iter().map(|point| point.0).collect()).map_err(usage)?;
        let weight = |c0| {
            self.c0
                .iter()
                .find(|point| point.0 == c0)
                .map_or(0.0, |point| point.1)
        };
        let summary = Summary::new(&grid, self.threshold)
            .weights(weight)
            .estimate(self.estimate)
            .integration(self.integration)
            .probabilities(self.probabilities.unwrap_or_default());
        let functionals = |curve: &Vec<(u32, u32)>| {
            let curve = curve
                .iter()
                .map(|&(count, fits)| Frequency::new(count, fits));
            summary.of(&Vec::from_iter(curve))
        };
        Ok(Records::new(
            &[],
            Vec::from_iter(self.counts.iter().map(functionals)),
        ))
    }
}
