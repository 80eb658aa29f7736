//! Rows that depend on each other without a column that says so: series, repeated visits, copies.
//!
//! Random halves of such rows share their chance correlations, which then look stable. So rows that
//! belong together are drawn together.

mod copies;
mod design_effect;
mod keys;
mod option;
mod probes;

use dataset::{Column, Factor, Table, Values};

use crate::{Error, Population};
use design_effect::Groups;
pub use option::Blocks;
use probes::{Probes, Serial};

/// The fewest blocks that can be asked for: two in each half.
const FEWEST_BLOCKS: usize = 4;

/// A longer table is examined whole only if these first rows depend on each other.
const ROWS_SCREENED: u32 = 20_000;

/// What was decided about a table's rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Dependence {
    /// The choice that gives this result again.
    pub blocks: Blocks,
    /// Each row's group, numbered from 0, if rows are drawn in groups.
    pub labels: Option<Vec<u32>>,
    /// How many rows are worth one independent row, for a correlation between two columns.
    pub design_effect: f64,
    /// What the data show and what is done about it, in one line.
    pub note: Option<String>,
}

impl Blocks {
    /// Decides how to draw the rows of `table`. If one column is a `response`, its neighbouring
    /// cells must be among those that depend on each other.
    pub fn resolve(self, table: &Table, response: Option<usize>) -> Result<Dependence, Error> {
        let rows = table.rows();
        match self {
            Self::Auto => Ok(automatic(table, response)),
            Self::Off | Self::Length(..=1) => Ok(Dependence::NONE),
            Self::Copies => Ok(Dependence::of_copies(table).unwrap_or(Dependence::NONE)),
            Self::Length(length) if rows / length < FEWEST_BLOCKS => {
                Err(Error::TooFewBlocks { length, rows })
            }
            Self::Length(length) => {
                let probes = Probes::of(table, response);
                Ok(Dependence::of_runs(&probes, probes.serial(), length))
            }
        }
    }
}

/// Copies, unless runs hide clearly more dependence than copies that lie side by side would show.
fn automatic(table: &Table, response: Option<usize>) -> Dependence {
    match rayon::join(|| Dependence::of_copies(table), || runs(table, response)) {
        (Some(copies), Some(runs)) if runs.design_effect < 2.0 * copies.design_effect => copies,
        (copies, runs) => runs.or(copies).unwrap_or(Dependence::NONE),
    }
}

fn runs(table: &Table, response: Option<usize>) -> Option<Dependence> {
    if table.rows() > ROWS_SCREENED as usize {
        let top = table.take(&Vec::from_iter(0..ROWS_SCREENED));
        Probes::of(&top, response).serial()?;
    }
    let probes = Probes::of(table, response);
    let serial = probes.serial()?;
    Some(Dependence::of_runs(&probes, Some(serial), serial.length))
}

impl Dependence {
    const NONE: Self = Self {
        blocks: Blocks::Off,
        labels: None,
        design_effect: 1.0,
        note: None,
    };

    fn of_runs(probes: &Probes, serial: Option<Serial>, length: usize) -> Self {
        let labels = (0..probes.rows()).map(|row| (row / length) as u32);
        Self {
            blocks: Blocks::Length(length),
            labels: Some(labels.collect()),
            design_effect: probes.design_effect(Groups::Runs(length)),
            note: serial.map(
                |Serial {
                     autocorrelation, ..
                 }| {
                    format!(
                        "Neighbouring rows depend on each other, as in a series or repeated visits \
                     (autocorrelation {autocorrelation:.2} beyond what other columns explain), so \
                     rows are taken in blocks of {length}; `--blocks off` takes them singly."
                    )
                },
            ),
        }
    }

    /// The rows of `table` in the groups that a column of `subjects` gives, which has no missing cell.
    pub fn of_subjects(table: &Table, subjects: &Column) -> Self {
        let labels = match &subjects.values {
            Values::Numeric(numbers) => Factor::from_numbers(numbers).codes,
            Values::Categorical(factor) => factor.codes.clone(),
        };
        Self {
            blocks: Blocks::Auto,
            design_effect: Probes::of(table, None).design_effect(Groups::Labelled(&labels)),
            labels: Some(labels),
            note: None,
        }
    }

    fn of_copies(table: &Table) -> Option<Self> {
        let (rows, (labels, groups)) = (table.rows(), copies::groups(table)?);
        Some(Self {
            blocks: Blocks::Copies,
            labels: Some(labels),
            design_effect: rows as f64 / groups as f64,
            note: Some(format!(
                "The {rows} rows are copies of {groups}, wholly or in most continuous columns, so copies are \
                 taken as one group; `--blocks off` takes them singly."
            )),
        })
    }

    /// The `rows` rows in these groups. A group that spans several `strata` is cut between them.
    pub fn population(&self, rows: usize, strata: Option<&Column>) -> Result<Population, Error> {
        match &self.labels {
            Some(labels) => Population::labelled(labels, strata),
            None => Population::new(rows, None, strata),
        }
    }
}

/// At most `most` of the `items`, evenly spaced.
pub(crate) fn spaced<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |k| &items[k * items.len() / count])
}
