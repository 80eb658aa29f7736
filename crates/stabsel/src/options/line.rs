//! From a job back to the flags that give it.

use serde_json::{Map, Value, json};

use super::{COMMANDS, Command, Flag, Kind, plain};
use crate::Job;

/// Settings that only record what a run decided, and that the same flags lead it to decide again.
const RECORDS: [&str; 3] = ["readings", "missing_codes", "settled"];

impl Job {
    /// The fewest words after a command's files that give this job, unquoted. A file whose contents
    /// the job holds is named after its flag. There are none if no flags can say it all, as for the
    /// rules of an older release, or a name with a comma in a list.
    pub(crate) fn flags(&self) -> Option<Vec<String>> {
        let command = Command::find(&*COMMANDS, self.task.command()).ok()?;
        let mut settings = json!(self);
        // What was left to the run is left to it again.
        if settings["settled"] == true {
            settings["subsamples"] = Value::Null;
        }
        let chooses_family = settings["choose_family"] == true;
        let essence = |mut settings: Value| {
            let fields = settings.as_object_mut()?;
            fields
                .retain(|key, _| !(RECORDS.contains(&&**key) || chooses_family && key == "family"));
            Some(settings)
        };
        let mut given = settings.as_object()?.clone();
        given.retain(|key, _| key == "command" || key == "model");
        for flag in &command.flags {
            given.extend(
                flag.given(&settings)
                    .map(|value| (flag.name.clone(), value)),
            );
        }
        if chooses_family {
            given["family"] = "auto".into();
        }
        let wanted = essence(settings);
        let gives_the_job = |given: &Map<String, Value>| {
            Job::from_json(&json!(given)).is_ok_and(|job| essence(json!(job)) == wanted)
        };

        let mut words = Vec::new();
        for flag in &command.flags {
            let Some(value) = given.remove(&flag.name) else {
                continue;
            };
            if !gives_the_job(&given) {
                words.extend(flag.words(&value)?);
                given.insert(flag.name.clone(), value);
            }
        }
        gives_the_job(&given).then_some(words)
    }
}

impl Flag {
    /// Its value in `settings`, as a front end would give it.
    fn given(&self, settings: &Value) -> Option<Value> {
        let value = (self.path.iter()).try_fold(settings, |within, key| within.get(key))?;
        match &self.kind {
            _ if value.is_null() => None,
            Kind::Switch { stored, .. } => Some((*value == stored[1]).into()),
            _ => Some(value.clone()),
        }
    }

    fn words(&self, value: &Value) -> Option<Vec<String>> {
        let name = self.name.replace('_', "-");
        let values = match (&self.kind, value) {
            (Kind::Switch { .. }, Value::Bool(true)) => return Some(vec![format!("--{name}")]),
            (Kind::Switch { .. }, _) => return Some(vec![format!("--no-{name}")]),
            (Kind::File, Value::Object(_)) => vec![format!("{name}.txt")],
            (_, Value::Object(entries)) => {
                let entry = |(key, value)| Some(format!("{key}={}", spell(value)?));
                entries.iter().map(entry).collect::<Option<_>>()?
            }
            _ => vec![spell(value)?],
        };
        let pairs = values.into_iter().map(|value| [format!("--{name}"), value]);
        Some(pairs.flatten().collect())
    }
}

/// One value as it is typed, if it can be.
fn spell(value: &Value) -> Option<String> {
    let is_item = |text: &String| !text.contains(',') && text.trim() == text;
    let text = match value {
        Value::Array(items) => {
            let items = items.iter().map(|item| Some(plain(item)).filter(is_item));
            items.collect::<Option<Vec<_>>>()?.join(",")
        }
        _ => plain(value),
    };
    (!text.contains(char::is_control)).then_some(text)
}
