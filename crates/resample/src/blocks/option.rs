//! The option `blocks`, as users write it.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Which rows are drawn together, where no column names their groups.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Written", into = "Written")]
pub enum Blocks {
    /// Whichever of the others the data call for.
    #[default]
    Auto,
    /// None: each row is drawn on its own.
    Off,
    /// Rows that are identical in most continuous columns, or in too many others for chance.
    Copies,
    /// Runs of this many neighbouring rows.
    Length(usize),
}

impl FromStr for Blocks {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match (text, text.parse()) {
            ("auto", _) => Ok(Self::Auto),
            ("off", _) => Ok(Self::Off),
            ("copies", _) => Ok(Self::Copies),
            (_, Ok(length @ 1..)) => Ok(Self::Length(length)),
            _ => Err(Error::Blocks(text.to_owned())),
        }
    }
}

impl fmt::Display for Blocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::Off => f.write_str("off"),
            Self::Copies => f.write_str("copies"),
            Self::Length(length) => length.fmt(f),
        }
    }
}

/// [`Blocks`] in JSON.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "auto, off, copies or a number of rows")]
enum Written {
    Length(usize),
    Word(String),
}

impl TryFrom<Written> for Blocks {
    type Error = Error;

    fn try_from(written: Written) -> Result<Self, Error> {
        match written {
            Written::Length(length) => length.to_string().parse(),
            Written::Word(word) => word.parse(),
        }
    }
}

impl From<Blocks> for Written {
    fn from(blocks: Blocks) -> Self {
        match blocks {
            Blocks::Length(length) => Self::Length(length),
            word => Self::Word(word.to_string()),
        }
    }
}
