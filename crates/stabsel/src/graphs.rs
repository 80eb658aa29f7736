//! The commands that return a graph.

use learners::graph::sample::GraphData;
use resample::Runner;
use stars::{EdgeCurve, EdgeFrequency, EdgeOptions, Problem};

use crate::graph_input::{Input, Prepared};
use crate::outcome::{Confidence, CurvePoint, GraphRecord, PairFrequency, Subject};
use crate::{Error, GraphSpec, Outcome, Resampled, Task};

pub(crate) fn learn(
    input: Input<'_>,
    spec: &GraphSpec,
    runner: &Runner<'_>,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let Prepared {
        learner,
        data,
        spec,
        ..
    } = input.prepare(spec, None, outcome)?;
    let problem = Problem::new(learner, &data, &spec.set)?;
    let graph = problem.learn(problem.settings(), runner.lone_context())?;
    outcome.graph = Some(GraphRecord::new(&graph, &data));
    let set = problem.settings().values().clone();
    outcome.settings.task = Task::Learn(GraphSpec { set, ..spec });
    Ok(())
}

pub(crate) fn stars(
    input: Input<'_>,
    task: &Resampled<GraphSpec, stars::Options>,
    runner: &mut Runner<'_>,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let Prepared {
        learner,
        data,
        population,
        mut spec,
    } = input.prepare(&task.spec, task.strata.as_deref(), outcome)?;
    let problem = Problem::new(learner, &data, &task.spec.set)?;
    let tuned = stars::tune(&problem, population, &task.options, runner)?;

    let selected = tuned.path[tuned.selected].values.clone();
    spec.set = tuned.settings.values().clone();
    spec.set.retain(|name, _| !selected.contains_key(name));
    record_graph(&tuned.graph, &tuned.frequencies, &data, outcome);
    outcome.selected = Some(selected);
    outcome.path = Some(tuned.path);
    outcome.warn(tuned.warnings);
    outcome.settings.task = Task::Stars(Resampled {
        spec,
        options: tuned.options,
        strata: task.strata.clone(),
    });
    Ok(())
}

pub(crate) fn edges(
    input: Input<'_>,
    task: &Resampled<GraphSpec, EdgeOptions>,
    runner: &mut Runner<'_>,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let Prepared {
        learner,
        data,
        population,
        mut spec,
    } = input.prepare(&task.spec, task.strata.as_deref(), outcome)?;
    let problem = Problem::new(learner, &data, &task.spec.set)?;
    let found = stars::edges(&problem, population, &task.options, runner)?;

    record_graph(&found.graph, &found.frequencies, &data, outcome);
    record_curves(found.curves, &found.options, data.names(), outcome);
    outcome.c0 = found.c0;
    outcome.error_bound = found.guarantee;
    outcome.warn(found.warnings);
    spec.set = problem.settings().values().clone();
    outcome.settings.task = Task::Edges(Resampled {
        spec,
        options: found.options,
        strata: task.strata.clone(),
    });
    Ok(())
}

fn record_graph(
    graph: &graph_core::Graph,
    frequencies: &[EdgeFrequency],
    data: &GraphData,
    outcome: &mut Outcome,
) {
    outcome.graph = Some(GraphRecord::new(graph, data));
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
