//! The options that say which rows are drawn together.

use resample::Blocks;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Which rows belong together.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Rows {
    /// Draw together the rows that share a value of this column, such as a subject's visits.
    #[schemars(title = "COLUMN")]
    pub group: Option<String>,
    /// Draw runs of this many neighbouring rows, as a series needs; or `copies` of a row together; or `off`. `auto` asks the data.
    #[schemars(title = "auto|off|copies|LENGTH")]
    pub blocks: Blocks,
}
