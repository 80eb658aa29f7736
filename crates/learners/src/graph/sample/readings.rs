//! The record of what the defaults decided from the data.

use std::collections::BTreeMap;
use std::ops::Not;

use dataset::wording::{count, some_of};
use serde::{Deserialize, Serialize};

/// What the defaults made of a table. Rows are counted from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Readings {
    /// The column that was taken to name each row's subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subjects: Option<String>,
    /// Whether the columns were read as their changes from row to row.
    #[serde(skip_serializing_if = "Not::not")]
    pub changes: bool,
    /// The numeric columns that were read as categories.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<String>,
    /// The columns that were read by their ranks.
    pub ranks: Vec<String>,
    /// The columns that were read as cut from a continuous scale.
    pub latent: Vec<String>,
    /// The rows that were left out as wild.
    pub wild_rows: Vec<u32>,
    /// For each column, the other rows in which it was ignored as wild.
    pub wild_cells: BTreeMap<String, Vec<u32>>,
}

impl Readings {
    /// Whether every value was taken as it is.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// A line for each scale that is not the values' own.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let scales = [
            (&self.ranks, "by ranks, being far from normal"),
            (
                &self.latent,
                "as cut from a continuous scale, having many ties",
            ),
            (
                &self.categories,
                "as codes for categories, since other columns do not follow the numbers' order",
            ),
        ];
        let used = scales.into_iter().filter(|(names, _)| !names.is_empty());
        used.map(|(names, how)| {
            format!(
                "{} {} read {how}: {}; `--transform none` takes the values as they are.",
                count(names.len(), "column"),
                if names.len() == 1 { "is" } else { "are" },
                some_of(names.iter().map(|name| format!("`{name}`"))),
            )
        })
    }

    /// A line each for the changes, the wild rows and the wild cells.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let changes = self.changes.then(|| {
            "Most columns wander, as prices do, so that their levels correlate by chance. The graph is \
             that of their changes from row to row; `--transform none` or `rank` takes the levels."
                .to_owned()
        });
        let rows = (!self.wild_rows.is_empty()).then(|| {
            format!(
                "The graph leaves out {} unlike the rest in most columns, as totals, other \
                 units or failed records would be: {}; `--transform none` keeps every row.",
                count(self.wild_rows.len(), "row"),
                some_of(self.wild_rows.iter().map(|row| format!("data row {row}"))),
            )
        });
        let cells = self.wild_cells.iter().flat_map(|(name, rows)| {
            rows.iter()
                .map(move |row| format!("`{name}` in data row {row}"))
        });
        let cells = (!self.wild_cells.is_empty()).then(|| {
            format!(
                "The graph ignores {} far beyond the rest of the column: {}; `--transform none` \
                 keeps every cell.",
                count(self.wild_cells.values().map(Vec::len).sum(), "cell"),
                some_of(cells),
            )
        });
        [changes, rows, cells].into_iter().flatten()
    }
}
