//! What the packages for Python and R share: work in the background, a function of theirs as a
//! graph learner, and tables by column.

mod columns;
mod learner;
mod worker;

pub use columns::{Cells, numbers};
pub use learner::{Arcs, Function};
pub use worker::{Link, Worker};

pub use crate::models::Predicted;

use graph_core::{NamedGraph, format};
use serde_json::{Value, json};

use crate::outcome::GraphRecord;
use crate::{Error, Job, Outcome, Simulation, Task};

impl Outcome {
    /// The job of `predict` for this result's model, with `options` as in [`Job::from_json`].
    pub fn predicting(&self, mut options: Value) -> Result<Job, Error> {
        options["command"] = "predict".into();
        options["model"] = json!(self.fitted_model()?);
        Job::from_json(&options)
    }
}

impl Simulation {
    /// The true graph in Tetrad's text, which [`parse_graph`](crate::parse_graph) reads.
    pub fn graph_text(&self) -> Option<String> {
        let NamedGraph { names, graph, .. } = self.graph.as_ref()?;
        Some(format::write(format::Format::Tetrad, names, graph, |_| {
            Default::default()
        }))
    }
}

impl Job {
    /// The table of this `predict` job, without the cost of a result's rows.
    pub fn predicted(&self, mut data: dataset::Loaded) -> Result<Predicted, Error> {
        let job = self.settled_by(&mut data)?;
        let Task::Predict(spec) = &job.task else {
            return Err(Error::usage("this job predicts nothing"));
        };
        let (mut predicted, _) = spec.applied(data.data.table()?, &job.read_options())?;
        predicted.warnings = [data.warnings, predicted.warnings].concat();
        Ok(predicted)
    }

    /// The rows as the job would see them, in which its codes for a missing cell are blanked.
    pub fn rows_of(&self, mut data: dataset::Loaded) -> Result<dataset::Table, Error> {
        self.settled_by(&mut data)?;
        Ok(data.data.into_table()?)
    }
}

impl GraphRecord {
    /// A place in the plane for each node.
    pub fn positions(&self) -> Result<Vec<[f64; 2]>, Error> {
        self.to_named()?;
        Ok(crate::page::network(&self.nodes, &Vec::from_iter(&self.edges)).positions())
    }
}
