//! From the data as read to the data that a graph learner gets.

use dataset::{Column, Covariance, Data, ReadOptions, Table, names};
use graph_core::{Constraints, Knowledge};
use learners::graph::GraphLearner;
use learners::graph::sample::{
    GraphData, Preparation, Transform, leave_out_mostly_missing, with_lags,
};
use resample::{Blocks, Cancel, Population};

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
                    cancel: self.cancel.clone(),
                    ..spec.transform.into()
                };
                of_table(table, &mut spec, strata, file, preparation, outcome)?
            }
        };
        spec.readings = data.readings().clone();
        outcome.notes.extend(spec.readings.notes());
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
    spec.rows.blocks = Blocks::Off;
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
    let strata = strata.map(column).transpose()?;
    let mut adjust: Vec<Column> = Vec::new();
    for name in &spec.adjust {
        adjust.extend(Some(column(name)?).filter(|new| adjust.iter().all(|x| x.name != new.name)));
    }
    let apart: Vec<&Column> = group.iter().chain(&adjust).collect();
    let (mut table, notes) = leave_out_mostly_missing(requested::variables(table, &apart, read)?);
    outcome.warn(notes);

    // A group says which rows belong together, and lags model the dependence that blocks would hide.
    let rows = table.rows();
    let blocks = match (spec.rows.blocks, &group) {
        (Blocks::Auto | Blocks::Off, Some(_)) => Blocks::Off,
        (_, Some(_)) => {
            return Err(Error::usage(
                "`--blocks` and `--group` both say which rows are drawn together; give one of them",
            ));
        }
        (Blocks::Auto, None) if spec.lags > 0 => Blocks::Off,
        (blocks, None) => blocks,
    };
    let dependence = match adjust.is_empty() {
        true => blocks.resolve(&table, None)?,
        false => blocks.resolve(&Table::new([&adjust, table.columns()].concat())?, None)?,
    };
    let population = match &group {
        Some(group) => Population::new(group.rows(), Some(group), strata.as_ref())?,
        None => dependence.population(rows, strata.as_ref())?,
    };
    spec.rows.blocks = dependence.blocks;
    outcome.warn(dependence.note);

    let present = table.columns().len();
    if spec.lags > 0 && present > 0 {
        let series = population.groups().filter(|_| group.is_some());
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
    Ok((data, population))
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
