//! Which tables a result has, and what is in each.

use dataset::names;
use serde_json::{Value, json};

use super::model_tables;
use crate::outcome::PairFrequency;
use crate::{Error, Outcome, Records, Task};

/// Every kind of edge, read from a pair's first node to its second.
const KINDS: [&str; 7] = ["-->", "<--", "---", "<->", "o->", "<-o", "o-o"];

/// The tables in a result of `task`, the main one first.
pub(super) fn names(task: &Task) -> Vec<&'static str> {
    let mut names = match task {
        Task::Learn(_) => vec!["edges"],
        Task::Stars(_) => vec!["edges", "path", "frequencies"],
        Task::Edges(task) if task.options.c0_grid.is_none() => vec!["edges", "frequencies"],
        Task::Edges(_) => vec!["edges", "frequencies", "curves", "confidence"],
        Task::Select(_) => vec!["terms", "clusters", "coefficients"],
        Task::Boost(_) => vec![
            "terms",
            "clusters",
            "coefficients",
            "curves",
            "confidence",
            "c0_scores",
        ],
        Task::Tune(_) => vec!["terms", "clusters", "coefficients", "scores"],
        Task::Fit(_) => vec!["coefficients"],
        Task::Predict(_) => vec!["predictions"],
    };
    names.extend(model_tables::names(task));
    names
}

impl Outcome {
    /// The names of this result's tables, the main one first.
    pub fn table_names(&self) -> Vec<&'static str> {
        names(&self.settings.task)
    }

    /// One of this result's tables.
    pub fn table(&self, name: &str) -> Result<Records, Error> {
        let tables = self.table_names();
        let subject: &[&str] = match self.graph {
            Some(_) => &["from", "to"],
            None => &["parameter", "term"],
        };
        let (leading, items): (&[&str], Value) =
            match tables[names::find("table", name, tables.clone())?] {
                "edges" => (
                    &[
                        "from",
                        "to",
                        "kind",
                        "weight",
                        "frequency",
                        "required",
                        "stable",
                        "direction",
                        "direction_stable",
                        "coefficient",
                        "strength",
                    ],
                    json!(self.graph.as_ref().map(|graph| &graph.edges)),
                ),
                "frequencies" => (
                    &["from", "to", "proportion"],
                    self.frequencies.iter().flatten().map(by_kind).collect(),
                ),
                "path" => (&[], json!(self.path)),
                "predictions" => return Ok(self.predictions.clone().unwrap_or_default()),
                "terms" => (subject, json!(self.terms)),
                "clusters" => (
                    &["parameter", "terms", "proportion"],
                    self.clusters.iter().flatten().map(as_formula).collect(),
                ),
                "scores" => (&[], json!(self.scores)),
                "c0_scores" => (&[], json!(self.c0_scores)),
                "curves" => (subject, json!(self.curves)),
                "confidence" => (subject, json!(self.confidence)),
                of_model => return model_tables::table(of_model, self.fitted_model()?),
            };
        Ok(Records::new(leading, items))
    }
}

fn by_kind(pair: &PairFrequency) -> Value {
    let mut row = json!({ "from": pair.from, "to": pair.to, "proportion": pair.proportion });
    for kind in KINDS {
        let share = pair.kinds.iter().find(|share| share.kind == kind);
        row[kind] = share.map_or(0.0, |share| share.proportion).into();
    }
    row
}

fn as_formula(cluster: &selectboost::Cluster) -> Value {
    let mut row = json!(cluster);
    row["terms"] = super::term_text::members(cluster).join(" + ").into();
    row.as_object_mut()
        .map(|fields| fields.shift_remove("parameters"));
    row
}
