//! What it takes to repeat a run.

use report::Block;
use serde_json::{Value, json};

use crate::{Outcome, Task, options, stored};

pub(super) fn blocks(outcome: &Outcome) -> Vec<Block> {
    let mut job = json!(outcome.settings);
    job.as_object_mut()
        .map(|settings| settings.shift_remove("model"));
    let settings = job.as_object().into_iter().flatten();
    let mut facts: Vec<(String, String)> = settings
        .map(|(name, value)| (name.replace('_', "-"), words(value)))
        .filter(|(_, value)| !value.is_empty())
        .collect();
    facts.push(("stabsel version".to_owned(), outcome.header.version.clone()));
    facts.push(("data's SHA-256".to_owned(), outcome.data.sha256.clone()));
    let (introduction, line) = command(outcome);
    vec![
        Block::Text(introduction),
        Block::Command(line),
        Block::Facts(facts),
        Block::Code {
            title: "The settings as JSON".to_owned(),
            text: stored::pretty(&job),
        },
    ]
}

/// What to say of the command that repeats the run, and that command. A result holds no paths.
fn command(outcome: &Outcome) -> (String, String) {
    let job = outcome.job();
    let (model, about) = match job.task {
        Task::Predict(_) => (Some("model.json"), "the names of your model and data files"),
        _ if json!(job)["knowledge"].is_object() => {
            (None, "the names of your data and knowledge files")
        }
        _ => (None, "the name of your data file"),
    };
    let start = ["stabsel", job.task.command()]
        .into_iter()
        .chain(model)
        .chain(["data.csv"]);
    let quoted = |flags: Vec<String>| {
        let words = Vec::from_iter(start.map(str::to_owned).chain(flags));
        shlex::try_join(words.iter().map(String::as_str)).ok()
    };
    match job.flags().and_then(quoted) {
        Some(line) => (
            format!(
                "This command gives the same result in stabsel {}, once you put in {about}. It is quoted for a POSIX shell.",
                outcome.header.version
            ),
            line,
        ),
        None => (
            "Flags cannot give all of these settings. With the file names of the saved result and your data, this command runs them again."
                .to_owned(),
            "stabsel rerun result.json data.csv".to_owned(),
        ),
    }
}

/// A setting without JSON's punctuation, or nothing if it is not set.
fn words(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => {
            let fields = fields.iter().map(|(name, value)| (name, words(value)));
            let set = fields.filter(|(_, value)| !value.is_empty());
            let lines: Vec<String> = set
                .map(|(name, value)| format!("{name}: {value}"))
                .collect();
            lines.join("\n")
        }
        _ => options::plain(value),
    }
}
