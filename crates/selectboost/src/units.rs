//! Which of a design's rows are drawn together, and which shares a subsample keeps.

use std::borrow::Cow;

use dataset::{Column, Factor, Table};
use gamlss::design::Design;
use gamlss::family::Support;
use learners::regression::{ENOUGH_LEVELS, has_few_levels};
use resample::{Blocks, Dependence, Population};

use crate::repair::{Repaired, Use};
use crate::{Error, TermSpec};

/// Each of its columns has a value for each of the design's rows.
pub(crate) struct Units {
    dependence: Dependence,
    group: Option<Column>,
    strata: Option<Column>,
}

impl Units {
    /// Leaves in `design` the groups that the tests must allow for, and in `notes` what was decided.
    pub(crate) fn new(
        spec: &TermSpec,
        repaired: &Repaired<'_>,
        design: &mut Design,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let blocks = match (&design.groups, spec.blocks) {
            (None, blocks) => blocks,
            (Some(_), Blocks::Auto | Blocks::Off) => Blocks::Off,
            _ => {
                return Err(Error::usage(
                    "the rows are in groups already; leave out `blocks`",
                ));
            }
        };
        let group = group(spec, design, notes);
        let mut dependence = dependence(blocks, repaired, &design.rows)?;
        notes.extend(dependence.note.take());
        design.groups = design.groups.take().or_else(|| dependence.labels.clone());

        let strata = spec.strata.as_ref().map(|name| repaired.table.column(name));
        let strata = strata.transpose().map_err(gamlss::Error::from)?;
        let mut strata = strata.map(|all| all.take(&design.rows));
        if spec.base.family.support() == Support::Binomial && design.groups.is_none() {
            strata = within_classes(design, strata);
        }
        Ok(Self {
            dependence,
            group,
            strata,
        })
    }

    /// The choice that gives these units again.
    pub(crate) fn blocks(&self) -> Blocks {
        self.dependence.blocks
    }

    /// Some of the design's rows to draw from. What is drawn are positions in `rows`.
    pub(crate) fn population(&self, rows: &[u32]) -> Result<Population, resample::Error> {
        let [group, strata] =
            [&self.group, &self.strata].map(|all| all.as_ref().map(|all| all.take(rows)));
        let Some(all) = &self.dependence.labels else {
            return Population::new(rows.len(), group.as_ref(), strata.as_ref());
        };
        let dependence = Dependence {
            labels: Some(rows.iter().map(|&row| all[row as usize]).collect()),
            note: None,
            ..self.dependence
        };
        dependence.population(rows.len(), strata.as_ref())
    }
}

/// The groups that the spec names, or else those of a random term that has enough levels.
fn group(spec: &TermSpec, design: &mut Design, notes: &mut Vec<String>) -> Option<Column> {
    let random = design.predictors.iter().flat_map(|of| &of.random);
    if random.clone().any(has_few_levels) {
        notes.push(format!(
            "Fewer than {ENOUGH_LEVELS} levels say little of a random term's variance, so \
             candidates are tested within them, and one that differs only between them cannot be \
             found."
        ));
    }
    if spec.base.group.is_none() && random.clone().all(has_few_levels) {
        design.groups = None;
    }
    let name = spec.base.group.as_deref().unwrap_or("the random term");
    let numbers = design.groups.as_ref()?.iter().copied().map(f64::from);
    Some(Column::numeric(name, numbers.collect()))
}

/// Judges `rows` by the columns that the selection uses.
fn dependence(blocks: Blocks, repaired: &Repaired<'_>, rows: &[u32]) -> Result<Dependence, Error> {
    let used = || repaired.uses.iter().filter(|&&used| used != Use::None);
    let table = match used().count() == repaired.uses.len() && rows.len() == repaired.table.rows() {
        true => Cow::Borrowed(&*repaired.table),
        false => {
            let columns = repaired.table.columns().iter().zip(&repaired.uses);
            let columns = columns
                .filter(|of| *of.1 != Use::None)
                .map(|of| of.0.take(rows));
            Cow::Owned(Table::new(columns.collect()).expect("a table's columns"))
        }
    };
    Ok(blocks.resolve(&table, used().position(|&used| used == Use::Response))?)
}

/// Divides the strata by the class of a binary response, so that no subsample lacks a class.
fn within_classes(design: &Design, strata: Option<Column>) -> Option<Column> {
    if design.trials.iter().flatten().any(|&trials| trials != 1.0) {
        return strata;
    }
    let Some(strata) = strata else {
        return Some(Column::numeric("response", design.response.clone()));
    };
    let factor = match &strata.values {
        dataset::Values::Numeric(numbers) => &Factor::from_numbers(numbers),
        dataset::Values::Categorical(factor) => factor,
    };
    let cell = |(&code, class): (&u32, &f64)| match code {
        Factor::MISSING => f64::NAN,
        code => 2.0 * f64::from(code) + class,
    };
    let cells = factor.codes.iter().zip(&design.response).map(cell);
    Some(Column::numeric(&strata.name, cells.collect()))
}
