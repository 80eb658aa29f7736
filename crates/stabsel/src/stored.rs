//! The JSON files that users keep: results, checkpoints and shards.

use std::fs;
use std::path::Path;

use dataset::Data;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Error, Job, Outcome};

/// The layout of the files that this release writes.
const FORMAT_VERSION: u32 = 2;

/// What every stored file opens with.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// The layout of the file.
    pub format_version: u32,
    /// The release that wrote it.
    pub version: String,
    /// The command that it is from.
    pub command: String,
}

impl Header {
    pub(crate) fn new(command: &str) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            command: command.to_owned(),
        }
    }

    /// Whether the file has the layout of 0.1.
    pub(crate) fn is_format_1(&self) -> bool {
        self.format_version == 1
    }

    /// The job that the file's `settings` meant.
    pub(crate) fn job(&self, settings: &Job) -> Job {
        let mut job = settings.clone();
        // Format 1 knew only the proportion rule, and left its threshold unsaid.
        if let Some(options) = job.task.term_options().filter(|_| self.is_format_1()) {
            let voting = &mut options.voting;
            voting
                .threshold
                .get_or_insert(voting.max_false.map_or(0.6, |_| 0.75));
        }
        job
    }
}

/// Which data a file is about.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// The SHA-256 of the parsed table, which is the same however its file was saved.
    pub sha256: String,
}

impl Fingerprint {
    pub(crate) fn of(data: &Data) -> Self {
        Self {
            rows: data.rows(),
            columns: data.names().len(),
            sha256: data.digest(),
        }
    }
}

impl Outcome {
    /// The job that repeats this result, under the rules of the release that wrote it.
    pub fn job(&self) -> Job {
        self.header.job(&self.settings)
    }
}

/// Reads the JSON of a stored file. `what` says what it should be, such as "result".
pub(crate) fn parse<T: DeserializeOwned>(what: &str, json: &str) -> Result<T, Error> {
    let describe = |error: serde_json::Error| {
        Error::Data(match error.is_eof() {
            true => format!("this {what} is cut short; copy or compute it again"),
            false => format!("this is not a stabsel {what} ({error})"),
        })
    };
    let header: Header = serde_json::from_str(json).map_err(describe)?;
    if header.format_version > FORMAT_VERSION {
        let version = header.version;
        return Err(Error::Data(format!(
            "this {what} is from the newer stabsel {version}; upgrade to read it"
        )));
    }
    if header.format_version == FORMAT_VERSION {
        return serde_json::from_str(json).map_err(describe);
    }
    let mut file: Value = serde_json::from_str(json).map_err(describe)?;
    if let Some(settings) = file["settings"].as_object_mut() {
        for (key, meaning) in rules_of_format_1() {
            settings.entry(key).or_insert(meaning);
        }
    }
    serde_json::from_value(file).map_err(describe)
}

/// What format 1 meant by the settings that it left unsaid. A command ignores those that it lacks.
fn rules_of_format_1() -> Vec<(&'static str, Value)> {
    vec![
        ("missing", json!(["none"])),
        ("conventions", json!("0.1")),
        ("transform", json!("none")),
        ("blocks", json!("off")),
        ("holes", json!("drop")),
        ("wild", json!("keep")),
        ("logarithms", json!(["none"])),
        ("guess_scopes", json!(false)),
    ]
}

/// Whether a setting has this `value` merely because its default has changed since format 1.
pub(crate) fn is_new_default(key: &str, value: &Value) -> bool {
    match key {
        "transform" | "blocks" => value == "auto",
        "threshold" => value.is_null(),
        "missing" | "logarithms" => value.as_array().is_none_or(Vec::is_empty),
        _ => key == "guess_family" || rules_of_format_1().iter().any(|rule| rule.0 == key),
    }
}

pub(crate) fn load<T: DeserializeOwned>(what: &str, path: &Path) -> Result<T, Error> {
    let unreadable = |error| Error::in_file(path, format!("{error}; check the path"));
    let bytes = fs::read(path).map_err(unreadable)?;
    // Editors add a byte-order mark, and PowerShell's `>` writes UTF-16.
    let (json, ..) = encoding_rs::UTF_8.decode(&bytes);
    parse(what, &json).map_err(|error| Error::in_file(path, error))
}

pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("results are plain data") + "\n"
}
