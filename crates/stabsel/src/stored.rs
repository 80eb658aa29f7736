//! The JSON files that users keep: results, checkpoints and shards.

use std::fs;
use std::path::Path;

use dataset::Data;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The layout of the files that this release writes.
const FORMAT_VERSION: u32 = 1;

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
    serde_json::from_str(json).map_err(describe)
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
