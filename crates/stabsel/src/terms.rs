//! The commands that select the terms of a GAMLSS.

use dataset::{ReadOptions, Table};
use learners::regression::Engine;
use resample::Runner;
use schemars::JsonSchema;
use selectboost::{BoostOptions, Options, Problem, Selected, TermSpec, TuneOptions};
use serde::{Deserialize, Serialize};

use crate::outcome::{Confidence, CurvePoint, Subject};
use crate::requested::Names;
use crate::{Error, Outcome, Task};

/// A base model with its candidates, and the method that selects among them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Selection<Options> {
    /// The base model and the candidates.
    #[serde(flatten)]
    pub spec: TermSpec,
    /// The method's options.
    #[serde(flatten)]
    pub options: Options,
}

/// What a selection starts from: the table, how it was read, and the caller's own engine.
pub(crate) type Input<'a> = (&'a Table, &'a ReadOptions, Option<&'a dyn Engine>);

impl<O> Selection<O> {
    /// Calls `method` on the problem in which only the columns that `read` asks for are candidates.
    fn solve<T>(
        &self,
        (table, read, engine): Input<'_>,
        runner: &mut Runner<'_>,
        method: impl FnOnce(&Problem<'_>, &O, &mut Runner<'_>) -> Result<T, selectboost::Error>,
    ) -> Result<T, Error> {
        let eligible = Names::of(table, read).requested;
        let problem = Problem::new(table, &self.spec)
            .among(&eligible)
            .knowing(engine);
        Ok(method(&problem, &self.options, runner)?)
    }
}

pub(crate) fn select(
    input: Input<'_>,
    task: &Selection<Options>,
    runner: &mut Runner<'_>,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let selected = task.solve(input, runner, selectboost::select)?;
    outcome.settings.task = Task::Select(repeating(&selected, selected.options.clone()));
    record(selected, outcome);
    Ok(())
}

pub(crate) fn boost(
    input: Input<'_>,
    task: &Selection<BoostOptions>,
    runner: &mut Runner<'_>,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let boosted = task.solve(input, runner, selectboost::boost)?;
    let point = |point: selectboost::CurvePoint| CurvePoint {
        subject: Subject::Term {
            parameter: point.parameter,
            term: point.term,
        },
        c0: point.c0,
        proportion: point.proportion,
        stable: point.stable,
    };
    let summary = |of: selectboost::Confidence| Confidence {
        subject: Subject::Term {
            parameter: of.parameter,
            term: of.term,
        },
        functionals: of.functionals,
    };
    outcome.settings.task = Task::Boost(repeating(&boosted.selected, boosted.options));
    outcome.c0 = Some(boosted.c0);
    outcome.c0_scores = Some(boosted.c0_scores);
    outcome.curves = Some(boosted.curves.into_iter().map(point).collect());
    outcome.confidence = Some(boosted.confidence.into_iter().map(summary).collect());
    record(boosted.selected, outcome);
    Ok(())
}

pub(crate) fn tune(
    input: Input<'_>,
    task: &Selection<TuneOptions>,
    runner: &mut Runner<'_>,
    outcome: &mut Outcome,
) -> Result<(), Error> {
    let tuned = task.solve(input, runner, selectboost::tune)?;
    outcome.settings.task = Task::Tune(repeating(&tuned.selected, tuned.options));
    outcome.scores = Some(tuned.scores);
    outcome.winner = Some(Box::new(tuned.selected.options.clone()));
    record(tuned.selected, outcome);
    Ok(())
}

/// The task that gives `selected` again.
fn repeating<O>(selected: &Selected, options: O) -> Selection<O> {
    let spec = selected.spec.clone();
    Selection { spec, options }
}

fn record(selected: Selected, outcome: &mut Outcome) {
    outcome.terms = Some(selected.terms);
    outcome.clusters = Some(selected.clusters);
    outcome.model = Some(Box::new(selected.model));
    outcome.selected = selected
        .lambda
        .map(|lambda| [("lambda".to_owned(), lambda.into())].into());
    outcome.error_bound = selected.guarantee;
    outcome.held_out = selected.held_out;
    outcome.notes.extend(selected.notes);
    outcome.warn(selected.warnings);
}
