//! From the data as read to the data that a graph learner gets.

use dataset::{Column, Covariance, Data, ReadOptions, Table, names};
use graph_core::{Constraints, Knowledge};
use learners::graph::GraphLearner;
use learners::graph::sample::{
    GraphData, Preparation, Readings, Transform, changes, leave_out_mostly_missing, wanders,
    with_lags,
};
use resample::{Blocks, Cancel, Dependence, Population};

use crate::{Error, GraphSpec, Outcome, requested};

/// What a graph command starts from.
pub(crate) struct Input<'a> {
    pub(crate) data: Data,
    /// The columns of the file that were not read.
    pub(crate) left_out: Vec<String>,
    pub(crate) read: &'a ReadOptions,
    /// The caller's own learner.
    pub(crate) learner: Option<&'a dyn GraphLearner>,
    pub(crate) cancel: &'a Cancel,
}

/// A learner and its data.
pub(crate) struct Prepared<'a> {
    pub(crate) learner: &'a dyn GraphLearner,
    pub(crate) data: GraphData,
    pub(crate) population: Population,
    /// The options, with what the data decided.
    pub(crate) spec: GraphSpec,
}

impl<'a> Input<'a> {
    /// Finds the learner, prepares its data, and says in `outcome` what was decided from them.
    pub(crate) fn prepare(
        self,
        spec: &GraphSpec,
        strata: Option<&str>,
        outcome: &mut Outcome,
    ) -> Result<Prepared<'a>, Error> {
        let learner = match self.learner {
            Some(own) => own,
            None => learners::graph::by_name(&spec.learner)?,
        };
        let mut spec = spec.clone();
        learner.name().clone_into(&mut spec.learner);
        if self.learner.is_some() && spec.transform == Transform::Auto {
            spec.transform = Transform::None;
        }
        let mut known = self.left_out;
        known.extend(self.data.names().into_iter().map(str::to_owned));
        let (data, population) = match self.data {
            Data::Covariance(matrix) => (
                of_covariance(&matrix, &mut spec, &known)?,
                Population::of(0),
            ),
            Data::Table(table) => {
                let file = (self.read, &known[..]);
                let preparation = Preparation {
                    nonlinear: spec.nonlinear,
                    fine_curves: learner.needs_fine_curves(),
                    allows_categories: learner.takes_categories(),
                    allows_rounding: learner.shrinks(),
                    cancel: self.cancel.clone(),
                    ..spec.transform.into()
                };
                of_table(table, &mut spec, strata, file, preparation, outcome)?
            }
        };
        outcome.notes.extend(spec.readings.notes());
        outcome.warn(spec.readings.warnings());
        outcome.warn(data.warnings().iter().cloned());
        outcome.warn(learner.warning(data.whole()));
        Ok(Prepared {
            learner,
            data,
            population,
            spec,
        })
    }
}

fn of_covariance(
    matrix: &Covariance,
    spec: &mut GraphSpec,
    known: &[String],
) -> Result<GraphData, Error> {
    let needs_rows = [
        ("--transform clr", spec.transform == Transform::Clr),
        ("--adjust", !spec.adjust.is_empty()),
        ("--lags", spec.lags > 0),
        ("--nonlinear", spec.nonlinear),
        ("--group", spec.rows.group.is_some()),
        (
            "--blocks",
            !matches!(spec.rows.blocks, Blocks::Auto | Blocks::Off),
        ),
    ];
    if let Some((flag, _)) = needs_rows.iter().find(|(_, is_given)| *is_given) {
        return Err(Error::Data(format!(
            "`{flag}` needs rows, and a covariance matrix has none; give the table itself"
        )));
    }
    (spec.rows.blocks, spec.readings) = (Blocks::Off, Readings::default());
    let names = matrix.names().to_vec();
    let variables: Vec<&str> = names.iter().map(String::as_str).collect();
    let constraints = resolve(spec.knowledge.as_ref(), &variables, known)?;
    GraphData::from_covariance(names, matrix.matrix(), matrix.rows(), constraints)
        .map_err(Error::data)
}

fn of_table(
    table: Table,
    spec: &mut GraphSpec,
    strata: Option<&str>,
    (read, known): (&ReadOptions, &[String]),
    preparation: Preparation,
    outcome: &mut Outcome,
) -> Result<(GraphData, Population), Error> {
    // Set the columns that describe the rows apart from the variables.
    let column = |name: &str| table.column(name).cloned();
    let group = spec.rows.group.as_deref().map(column).transpose()?;
    let subjects = spec.readings.subjects.as_deref().map(column).transpose()?;
    let strata = strata.map(column).transpose()?;
    let mut adjust: Vec<Column> = Vec::new();
    for name in &spec.adjust {
        adjust.extend(Some(column(name)?).filter(|new| adjust.iter().all(|x| x.name != new.name)));
    }
    let apart: Vec<&Column> = group.iter().chain(&subjects).chain(&adjust).collect();
    let (mut table, notes) = leave_out_mostly_missing(requested::variables(table, &apart, read)?);
    outcome.warn(notes);

    let rows = table.rows();
    let mut dependence = dependence(&table, &adjust, subjects.as_ref(), spec)?;
    outcome.warn(dependence.note.take());
    let are_series = matches!(dependence.blocks, Blocks::Length(_)) && spec.lags == 0;
    let takes_changes = are_series && spec.transform == Transform::Auto && wanders(&table);
    if takes_changes {
        table = Table::new(table.columns().iter().map(changes).collect())?;
        adjust = adjust.iter().map(changes).collect();
        dependence = dependence.blocks.resolve(&table, None)?;
    }
    spec.rows.blocks = dependence.blocks;
    let population = match &group {
        Some(group) => Population::new(group.rows(), Some(group), strata.as_ref())?,
        None => dependence.population(rows, strata.as_ref())?,
    };

    let present = table.columns().len();
    if spec.lags > 0 && present > 0 {
        let series = population
            .groups()
            .filter(|_| group.is_some() || subjects.is_some());
        table = with_lags(&table, spec.lags, series).map_err(Error::data)?;
    }
    let constraints = resolve(
        spec.knowledge.as_ref(),
        &Vec::from_iter(table.names()),
        known,
    )?;
    let preparation = Preparation {
        adjust,
        lagged: table.columns().len() - present,
        design_effect: dependence.design_effect,
        ..preparation
    };
    let data = GraphData::from_table(table, preparation, constraints).map_err(Error::data)?;
    spec.readings = Readings {
        subjects: spec.readings.subjects.take(),
        changes: takes_changes,
        ..data.readings().clone()
    };
    Ok((data, population))
}

/// How the rows of `table` depend on each other, beyond what a group or lags account for.
fn dependence(
    table: &Table,
    adjust: &[Column],
    subjects: Option<&Column>,
    spec: &GraphSpec,
) -> Result<Dependence, Error> {
    let blocks = match (spec.rows.blocks, &spec.rows.group) {
        (Blocks::Auto | Blocks::Off, Some(_)) => Blocks::Off,
        (_, Some(_)) => {
            return Err(Error::usage(
                "`--blocks` and `--group` both say which rows are drawn together; give one of them",
            ));
        }
        (Blocks::Auto, None) if spec.lags > 0 => Blocks::Off,
        (blocks, None) => blocks,
    };
    Ok(match (subjects, adjust) {
        (Some(subjects), _) if spec.lags > 0 => Dependence {
            design_effect: 1.0,
            ..Dependence::of_subjects(table, subjects)
        },
        (Some(subjects), _) => Dependence::of_subjects(table, subjects),
        (None, []) => blocks.resolve(table, None)?,
        (None, _) => blocks.resolve(&Table::new([adjust, table.columns()].concat())?, None)?,
    })
}

/// Knowledge about a `known` column of the file that is not a variable is ignored.
fn resolve(
    knowledge: Option<&Knowledge>,
    variables: &[&str],
    known: &[String],
) -> Result<Constraints, Error> {
    let Some(knowledge) = knowledge else {
        return Ok(Constraints::default());
    };
    let matches = |pattern: &str| {
        let known = || names::matching("column", pattern, known.iter().map(String::as_str));
        let found = names::matching("column", pattern, variables.iter().copied());
        found.or_else(|_| known().map(|_| Vec::new())).map_err(|_| {
            let closest = names::closest(pattern, variables).into_iter();
            closest.map(str::to_owned).collect()
        })
    };
    knowledge.resolve(variables, matches).map_err(Error::data)
}
