//! Which columns to read, and as what.

use std::collections::BTreeMap;
use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::DecimalMark;

/// Which columns to read, and as what.
///
/// Names in `columns`, `exclude` and `categorical` follow [`crate::names::matching`], so they may
/// hold the wildcard `*` or differ in case.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// Use only these columns, in the file's order; `*` matches any text.
    pub columns: Vec<String>,
    /// Leave these columns out.
    pub exclude: Vec<String>,
    /// Read these columns, or `all`, as categories.
    pub categorical: Vec<String>,
    /// Read numeric columns with at most this many distinct values as categories.
    pub max_categories: Option<usize>,
    /// More codes for a missing cell, such as `n.d.` or `-99`; `none` stops the guessing of codes.
    #[schemars(title = "CODE,…")]
    pub missing: Vec<String>,
    /// A workbook's sheet, by name or by number from 1. The default is the first with any cells.
    pub sheet: Option<String>,
    /// The decimal mark, where the numbers do not show it.
    pub decimal: Option<DecimalMark>,
    /// The file's encoding, such as `windows-1250` or `macintosh`, where it cannot be told.
    #[schemars(title = "NAME")]
    pub encoding: Option<String>,
    /// The file has a row for each variable, as a table of gene expression does.
    pub transpose: bool,
    /// For each column, the codes that a run guessed.
    #[schemars(skip)]
    pub missing_codes: BTreeMap<String, Vec<String>>,
    /// How levels are spelt and ordered, and which columns only label the rows.
    #[schemars(skip)]
    pub conventions: Conventions,
    /// Names that the job asks for, such as a formula's variables or the column of groups. These
    /// columns are kept whatever they look like, and whatever `columns` and `exclude` say. A name
    /// that matches no column is left for the job to report, here and in the next two fields.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub wanted: Vec<String>,
    /// Columns that the job makes factors of, in which words may stand among numbers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub factors: Vec<String>,
    /// Columns whose cells name groups of rows. They are numeric only if that keeps all their
    /// labels apart.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub labels: Vec<String>,
    /// Whether the job uses only the `wanted` columns, so that a fault in another is no error.
    #[serde(skip_serializing_if = "Not::not")]
    #[schemars(skip)]
    pub only_wanted: bool,
    /// Whether a column that counts 1, 2, 3, … is kept if it is named like a time or a dose.
    #[serde(skip_serializing_if = "Not::not")]
    #[schemars(skip)]
    pub keep_trends: bool,
    /// Whether an empty line or a comment below the header is a row of missing cells, so that the
    /// rows line up with the file's. Blank lines at its end never are.
    #[serde(skip_serializing_if = "Not::not")]
    #[schemars(skip)]
    pub keep_empty_rows: bool,
}

/// The rules by which cells became a table. A stored result names its own, so that its data still
/// give its digest and its reference levels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Conventions {
    /// Labels stay as they are written and sort by code point, and fewer columns are left out.
    #[serde(rename = "0.1")]
    First,
    /// A label has one spelling, and levels are in alphabetical order.
    #[default]
    #[serde(rename = "0.2")]
    Current,
}

impl ReadOptions {
    /// Whether a far number that looks like a code may be taken for one.
    pub fn guesses_codes(&self) -> bool {
        self.named_codes().count() == self.missing.len()
    }

    /// The codes in `missing`.
    pub fn named_codes(&self) -> impl Iterator<Item = &String> {
        self.missing.iter().filter(|code| *code != "none")
    }

    /// Whether `missing` has `cell` as a word. Numbers are compared by value, in the typed column.
    pub(crate) fn is_missing_word(&self, cell: &str) -> bool {
        self.named_codes().any(|code| code == cell) && !cell.parse().is_ok_and(f64::is_finite)
    }

    pub(crate) fn is_current(&self) -> bool {
        self.conventions == Conventions::Current
    }
}
