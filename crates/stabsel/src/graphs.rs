//! The commands that return a graph.

use dataset::{Data, ReadOptions, names};
use graph_core::{Constraints, Knowledge};
use learners::graph::GraphLearner;
use learners::graph::sample::{GraphData, leave_out_mostly_missing};
use learners::settings::Settings;
use resample::{Population, Runner};
use stars::{EdgeCurve, EdgeFrequency, EdgeOptions, Problem};

use crate::outcome::{Confidence, CurvePoint, GraphRecord, PairFrequency, Subject};
use crate::{Error, GraphSpec, Outcome, Resampled, Rows, Task};

/// What a graph command starts from.
pub(crate) struct Input<'a> {
    pub(crate) data: Data,
    /// The columns of the file that were not read.
    pub(crate) left_out: Vec<String>,
    pub(crate) read: &'a ReadOptions,
    /// The caller's own learner.
    pub(crate) learner: Option<&'a dyn GraphLearner>,
}

pub(crate) fn learn(
    input: Input<'_>,
    spec: &GraphSpec,
    runner: &Runner<'_>,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let (learner, data, _) = input.prepare(spec, &Rows::default(), outcome)?;
    let problem = Problem::new(learner, &data, &spec.set)?;
    let graph = problem.learn(problem.settings(), runner.lone_context())?;
    outcome.graph = Some(GraphRecord::new(&graph, &data, None));
    outcome.settings.task = Task::Learn(resolved(spec, learner, problem.settings()));
    Ok(())
}

pub(crate) fn stars(
    input: Input<'_>,
    task: &Resampled<GraphSpec, stars::Options>,
    runner: &mut Runner<'_>,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let (learner, data, population) = input.prepare(&task.spec, &task.rows, outcome)?;
    let problem = Problem::new(learner, &data, &task.spec.set)?;
    let tuned = stars::tune(&problem, population, &task.options, runner)?;

    let selected = tuned.path[tuned.selected].values.clone();
    let mut spec = resolved(&task.spec, learner, &tuned.settings);
    spec.set.retain(|name, _| !selected.contains_key(name));
    record_graph(&tuned.graph, &tuned.frequencies, &data, outcome);
    outcome.selected = Some(selected);
    outcome.path = Some(tuned.path);
    outcome.warn(tuned.warnings);
    outcome.settings.task = Task::Stars(Resampled {
        spec,
        options: tuned.options,
        rows: task.rows.clone(),
    });
    Ok(())
}

pub(crate) fn edges(
    input: Input<'_>,
    task: &Resampled<GraphSpec, EdgeOptions>,
    runner: &mut Runner<'_>,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let (learner, data, population) = input.prepare(&task.spec, &task.rows, outcome)?;
    let problem = Problem::new(learner, &data, &task.spec.set)?;
    let found = stars::edges(&problem, population, &task.options, runner)?;

    record_graph(&found.graph, &found.frequencies, &data, outcome);
    record_curves(found.curves, &found.options, data.names(), outcome);
    outcome.c0 = found.c0;
    outcome.error_bound = found.guarantee;
    outcome.warn(found.warnings);
    outcome.settings.task = Task::Edges(Resampled {
        spec: resolved(&task.spec, learner, problem.settings()),
        options: found.options,
        rows: task.rows.clone(),
    });
    Ok(())
}

impl<'a> Input<'a> {
    /// Finds the learner, sets the rows' structure apart from the variables, and resolves the
    /// knowledge against those.
    fn prepare(
        self,
        spec: &GraphSpec,
        rows: &Rows,
        outcome: &mut Outcome,
    ) -> Result<(&'a dyn GraphLearner, GraphData, Population), Error> {
        let learner = match self.learner {
            Some(own) => own,
            None => learners::graph::by_name(&spec.learner)?,
        };
        let mut all_names = self.left_out;
        all_names.extend(self.data.names().into_iter().map(str::to_owned));
        let constraints = |variables: &[&str]| match &spec.knowledge {
            Some(knowledge) => resolve(knowledge, variables, &all_names),
            None => Ok(Constraints::default()),
        };
        let (data, population) = match self.data {
            Data::Covariance(matrix) => {
                let names = matrix.names().to_vec();
                let constraints =
                    constraints(&names.iter().map(String::as_str).collect::<Vec<_>>())?;
                let data =
                    GraphData::from_covariance(names, matrix.matrix(), matrix.rows(), constraints);
                (data, Population::of(0))
            }
            Data::Table(table) => {
                let population = rows.population(&table)?;
                let (table, notes) = leave_out_mostly_missing(rows.variables(table, self.read)?);
                outcome.warn(notes);
                let constraints = constraints(&table.names().collect::<Vec<_>>())?;
                (
                    GraphData::new(&table, spec.transform, constraints),
                    population,
                )
            }
        };
        let data = data.map_err(Error::data)?;
        outcome.warn(data.warnings().iter().cloned());
        Ok((learner, data, population))
    }
}

/// Knowledge about a column of the file that is not a variable is ignored.
fn resolve(
    knowledge: &Knowledge,
    variables: &[&str],
    all_names: &[String],
) -> Result<Constraints, Error> {
    let matches = |pattern: &str| {
        let known = || names::matching("column", pattern, all_names.iter().map(String::as_str));
        let found = names::matching("column", pattern, variables.iter().copied());
        found.or_else(|_| known().map(|_| Vec::new())).map_err(|_| {
            let closest = names::closest(pattern, variables).into_iter();
            closest.map(str::to_owned).collect()
        })
    };
    knowledge.resolve(variables, matches).map_err(Error::data)
}

fn resolved(spec: &GraphSpec, learner: &dyn GraphLearner, settings: &Settings) -> GraphSpec {
    GraphSpec {
        learner: learner.name().to_owned(),
        set: settings.values().clone(),
        ..spec.clone()
    }
}

fn record_graph(
    graph: &graph_core::Graph,
    frequencies: &[EdgeFrequency],
    data: &GraphData,
    outcome: &mut Outcome,
) {
    outcome.graph = Some(GraphRecord::new(graph, data, Some(frequencies)));
    let named = frequencies
        .iter()
        .map(|pair| PairFrequency::new(pair, data.names()));
    outcome.frequencies = Some(named.collect());
}

fn record_curves(
    curves: Vec<EdgeCurve>,
    options: &EdgeOptions,
    names: &[String],
    outcome: &mut Outcome,
) {
    let (Some(grid), Some(threshold)) = (&options.c0_grid, options.voting.threshold) else {
        return;
    };
    let (points, confidence) = (
        outcome.curves.insert(Vec::new()),
        outcome.confidence.insert(Vec::new()),
    );
    for curve in curves {
        let subject = Subject::Pair {
            from: names[curve.nodes.0].clone(),
            to: names[curve.nodes.1].clone(),
        };
        let point = |(&c0, proportion)| CurvePoint {
            subject: subject.clone(),
            c0,
            proportion,
            stable: proportion >= threshold,
        };
        points.extend(grid.values().iter().zip(curve.proportions).map(point));
        confidence.push(Confidence {
            subject,
            functionals: curve.functionals,
        });
    }
}
