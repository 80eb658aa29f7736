//! Running a job whole, again, in shards, or from shards.

use std::path::PathBuf;
use std::sync::mpsc;

use serde::Deserialize;
use serde_json::{Value, json};
use stabsel::binding::{Function, Link};
use stabsel::dataset::Loaded;
use stabsel::learners::settings::Settings;
use stabsel::{Error, Hooks, Job, Outcome, Partial, Seed, Table};

use crate::input::Source;
use crate::reply::Reply;
use crate::request::usage;
use crate::{Answer, Event};

#[derive(Deserialize)]
pub(crate) struct Analysis {
    of: Of,
    checkpoint: Option<PathBuf>,
    /// The name of R's own learner, and those of its parameters.
    learner: Option<(String, Option<Vec<String>>)>,
}

/// Where the job comes from.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Of {
    Job {
        options: Value,
        shard: Option<String>,
    },
    Result {
        json: String,
        seed: Option<Seed>,
    },
    /// Each with a name for errors.
    Shards(Vec<(String, String)>),
}

impl Analysis {
    pub(crate) fn run(self, source: Option<Source>, link: &Link<Event>) -> Result<Reply, Error> {
        let Self {
            of,
            checkpoint,
            learner,
        } = self;
        let function = learner.map(|(name, parameters)| Function {
            name,
            parameters: parameters.unwrap_or_default(),
        });
        let execute = |job: &Job, action: &dyn Fn(Loaded, &Hooks<'_>, Vec<String>) -> _| {
            let mut data = read(source, job)?;
            let notes = std::mem::take(&mut data.notes);
            let call = |table, settings: &Settings| ask(link, table, settings);
            let learner = function.map(|own| own.learner(job, call)).transpose()?;
            let run = |hooks: &Hooks<'_>| action(data, hooks, notes);
            link.hooked(checkpoint.as_deref(), learner.as_ref(), run)
        };
        match of {
            Of::Job { options, shard } => {
                let job = Job::from_json(&options)?;
                let shard = shard.map(|text| text.parse()).transpose()?;
                execute(&job, &|data, hooks, notes| {
                    Ok(match shard {
                        Some(shard) => {
                            of_shard(&stabsel::run_shard(&job, data, shard, hooks)?, notes)
                        }
                        None => of_outcome(&stabsel::run(&job, data, hooks)?, notes),
                    })
                })
            }
            Of::Result { json, seed } => {
                let mut result = Outcome::from_json(&json)?;
                result.settings.seed = seed.unwrap_or(result.settings.seed);
                execute(&result.job(), &|data, hooks, notes| {
                    Ok(of_outcome(&stabsel::rerun(&result, data, hooks)?, notes))
                })
            }
            Of::Shards(shards) => {
                let open = |(name, json): (_, String)| Ok((name, Partial::from_json(&json)?));
                let shards = shards
                    .into_iter()
                    .map(open)
                    .collect::<Result<Vec<_>, Error>>()?;
                execute(&shards[0].1.settings, &|data, hooks, notes| {
                    Ok(of_outcome(&stabsel::merge(&shards, data, hooks)?, notes))
                })
            }
        }
    }
}

pub(crate) fn read(source: Option<Source>, job: &Job) -> Result<Loaded, Error> {
    let source = source.ok_or_else(|| usage("there are no data; give a data frame"))?;
    source.read(&job.read_options())
}

/// Has R's own thread call the learner, and waits for it.
fn ask(link: &Link<Event>, table: Table, settings: &Settings) -> Answer {
    let (asker, answer) = mpsc::channel();
    let question = Reply::list([("data", table.into()), ("values", json!(settings).into())]);
    link.send(Event::Asked(question, asker));
    answer
        .recv()
        .unwrap_or_else(|_| Err("the run was cancelled".to_owned()))
}

/// The result's file, and what R needs of it at once. `notes` are the reader's.
pub(crate) fn of_outcome(outcome: &Outcome, notes: Vec<String>) -> Reply {
    let notes = [notes, outcome.notes.clone()].concat();
    let warnings = Vec::from_iter(outcome.warnings.iter().map(|warning| &warning.message));
    let columns = outcome.model.iter().flat_map(|model| {
        let named = model
            .spec
            .formulas
            .values()
            .flat_map(|formula| formula.names());
        named
            .chain(model.spec.weights.as_deref())
            .chain(model.spec.group.as_deref())
    });
    let reply = json!({
        "json": outcome.to_json(), "command": outcome.header.command,
        "notes": notes, "warnings": warnings, "columns": Vec::from_iter(columns),
    });
    reply.into()
}

pub(crate) fn of_shard(shard: &Partial, notes: Vec<String>) -> Reply {
    let name = shard.shard.map_or("checkpoint".to_owned(), String::from);
    json!({ "json": shard.to_json(), "shard": name, "notes": notes }).into()
}
