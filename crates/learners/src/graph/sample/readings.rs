//! The record of what the automatic transform decided.

use std::collections::BTreeMap;

use dataset::wording::{count, some_of};
use serde::{Deserialize, Serialize};

/// What the automatic transform made of a table. Rows are counted from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Readings {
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

    /// A line for the wild rows, and one for the wild cells.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let rows = (!self.wild_rows.is_empty()).then(|| {
            format!(
                "The graph leaves out {} far from the rest in most columns, as totals or other \
                 units would be: {}; `--transform none` keeps every row.",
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
        rows.into_iter().chain(cells)
    }
}
