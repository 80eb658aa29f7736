//! Part of a run's replicates: the one format of checkpoints and shards.

use std::path::Path;

use dataset::wording::some_of;
use resample::{Ledger, Shard};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, Fingerprint, Header, Job, Task, stored};

const WHAT: &str = "checkpoint or shard";

/// The counts of some replicates of a job.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Partial {
    /// The format, release and command.
    #[serde(flatten)]
    pub header: Header,
    /// The data that were counted.
    pub data: Fingerprint,
    /// The job, as it was given.
    pub settings: Job,
    /// The part of the run that this is, unless it is the checkpoint of a whole run.
    pub shard: Option<Shard>,
    /// Whether all of its replicates are in.
    pub complete: bool,
    /// Whether 0.1 began the run, which therefore keeps that release's defaults.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub carried_over: bool,
    /// The counts.
    pub rounds: Ledger,
}

impl Partial {
    pub(crate) fn empty(job: &Job, data: Fingerprint, shard: Option<Shard>) -> Self {
        Self {
            header: Header::new(job.task.command()),
            data,
            settings: job.clone(),
            shard,
            complete: false,
            carried_over: false,
            rounds: Ledger::default(),
        }
    }

    /// Reads a checkpoint or shard file.
    pub fn load(path: &Path) -> Result<Self, Error> {
        stored::load(WHAT, path)
    }

    /// Reads what [`Partial::to_json`] wrote.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        stored::parse(WHAT, json)
    }

    /// The contents of its file.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("counts are plain data") + "\n"
    }

    /// How these counts come from another run than `other`'s, if they do.
    pub(crate) fn foreign_to(&self, other: &Self) -> Option<String> {
        if self.header.version != other.header.version {
            return Some(format!(
                "stabsel {}, whose counts may differ",
                self.header.version
            ));
        }
        self.unlike(other, |_, _| false)
    }

    /// How this checkpoint is of another run than the one that is asked for, if it is. A command of
    /// 0.1 that is given again leaves the newer settings to their defaults.
    pub(crate) fn cannot_resume(&self, asked: &Self) -> Option<String> {
        let origin = match self.header.is_format_1() || self.carried_over {
            true => self.unlike(asked, stored::is_new_default),
            false => self.foreign_to(asked),
        };
        origin.or((self.shard != asked.shard).then(|| "another shard".to_owned()))
    }

    /// How the data differ from `other`'s, or the settings, unless a value of `other`'s `is_excused`.
    fn unlike(&self, other: &Self, is_excused: fn(&str, &Value) -> bool) -> Option<String> {
        let [ours, theirs] = [self, other].map(|partial| serde_json::json!(partial.settings));
        let differs = |&key: &&String| ours[key] != theirs[key] && !is_excused(key, &theirs[key]);
        let mut keys = [&ours, &theirs]
            .into_iter()
            .filter_map(Value::as_object)
            .flat_map(Map::keys);
        if let Some(key) = keys.find(differs) {
            return Some(format!("a run with another `{key}`"));
        }
        (self.data != other.data).then(|| "other data".to_owned())
    }

    /// The run as this release goes on with it, and a warning if it has to count again. Edges at
    /// settings that the job names are counted as in format 1, but other rounds are planned differently,
    /// and terms now have more to tally.
    pub(crate) fn migrated(self) -> (Self, Option<String>) {
        let keeps_counts = match &self.settings.task {
            Task::Edges(_) => true,
            Task::Stars(task) => !task.options.grid.is_empty(),
            _ => false,
        };
        let mut run = Self::empty(&self.header.job(&self.settings), self.data, self.shard);
        run.carried_over = self.carried_over || self.header.is_format_1();
        if keeps_counts || !self.header.is_format_1() {
            run.rounds = self.rounds;
            return (run, None);
        }
        let Header {
            version, command, ..
        } = self.header;
        let warning = format!(
            "stabsel {version} counted other things for `{command}`, so its subsamples were fitted \
             again, under its settings"
        );
        (run, Some(warning))
    }

    /// Joins all the shards of one run, each given with a name for errors, into its checkpoint.
    pub(crate) fn join(shards: &[(String, Self)], data: Fingerprint) -> Result<Self, Error> {
        let Some((first_name, first)) = shards.first() else {
            return Err(Error::usage("there is nothing to merge; give the shards"));
        };
        let mut whole = Self {
            header: first.header.clone(),
            ..Self::empty(&first.settings, data, None)
        };
        let total = first.shard.map_or(1, Shard::total);
        let mut names: Vec<Option<&str>> = vec![None; total as usize];
        for (name, partial) in shards {
            let refuse = |fault: String| Err(Error::Data(format!("{name} {fault}")));
            let Some(shard) = partial.shard else {
                return refuse(
                    "is a checkpoint, not a shard; resume it with its own command".into(),
                );
            };
            if let Some(origin) = partial.foreign_to(&whole) {
                return refuse(format!(
                    "is from {origin}; merge the shards of one run, with its data"
                ));
            }
            if shard.total() != total {
                return refuse(format!(
                    "is shard {shard}, but {first_name} is one of {total}; leave one out"
                ));
            }
            if !partial.complete {
                return refuse(format!(
                    "holds only part of shard {shard}; run that shard to its end"
                ));
            }
            if let Some(earlier) = names[shard.index() as usize - 1].replace(name) {
                return refuse(format!(
                    "repeats shard {shard}, which is {earlier}; leave one out"
                ));
            }
            if whole.rounds.merge(&partial.rounds).is_err() {
                return refuse(format!(
                    "has another pilot than {first_name}; run all shards on one kind of CPU"
                ));
            }
        }
        let missing = (1..).zip(names).filter(|(_, name)| name.is_none());
        let missing: Vec<String> = missing
            .map(|(index, _)| format!("{index}/{total}"))
            .collect();
        if !missing.is_empty() {
            let listed = some_of(&missing);
            return Err(Error::Data(format!(
                "shards are missing: {listed}; run them and merge again"
            )));
        }
        Ok(whole)
    }
}
