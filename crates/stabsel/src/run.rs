//! Running a job: whole, in shards, or from a checkpoint.

use std::path::Path;

use dataset::Loaded;
use learners::graph::GraphLearner;
use learners::regression::Engine;
use resample::{Cancel, Ledger, Observer, Progress, Runner, Shard};

use crate::checkpoint::Checkpoint;
use crate::{Error, Fingerprint, Job, Outcome, Partial, Task, graphs, models, terms};

/// What travels beside a job, because it is not plain data.
#[derive(Default)]
pub struct Hooks<'a> {
    /// Told how far each round of subsamples, or a lone fit, has come.
    pub progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    /// Stops the run.
    pub cancel: Cancel,
    /// A file in which finished replicates are saved, and from which the same job resumes.
    pub checkpoint: Option<&'a Path>,
    /// A graph learner to use instead of the one that the job names.
    pub learner: Option<&'a dyn GraphLearner>,
    /// An engine to use instead of the job's `engine`.
    pub engine: Option<&'a dyn Engine>,
}

impl Hooks<'_> {
    /// `job` under the name of the caller's own learner or engine, so that its counts never pass
    /// for another's.
    fn applied_to(&self, job: &Job) -> Job {
        let mut job = job.clone();
        if let Some((own, spec)) = self.learner.zip(job.task.graph_spec()) {
            own.name().clone_into(&mut spec.learner);
        }
        if let Some((own, options)) = self.engine.zip(job.task.term_options()) {
            own.name().clone_into(&mut options.engine);
        }
        job
    }
}

/// Runs `job` on data that were read with its [`Job::read_options`], in the caller's rayon pool.
pub fn run(job: &Job, data: Loaded, hooks: &Hooks<'_>) -> Result<Outcome, Error> {
    let start = Partial::empty(&hooks.applied_to(job), Fingerprint::of(&data.data), None);
    resume(start, data, hooks)?.0
}

/// Runs the [job](Outcome::job) of `result` again, on data that were read with its options, and warns
/// if they are not the result's own.
pub fn rerun(result: &Outcome, data: Loaded, hooks: &Hooks<'_>) -> Result<Outcome, Error> {
    let mut outcome = run(&result.job(), data, hooks)?;
    let other = "these are not the data of the saved result, so the answer may differ";
    outcome.warn((outcome.data != result.data).then(|| other.to_owned()));
    Ok(outcome)
}

/// Runs one shard of `job`. [`merge`] joins all of them into the result of [`run`].
pub fn run_shard(
    job: &Job,
    data: Loaded,
    shard: Shard,
    hooks: &Hooks<'_>,
) -> Result<Partial, Error> {
    if !job.task.draws_subsamples() {
        let command = job.task.command();
        return Err(Error::Usage(format!(
            "`{command}` draws no subsamples, so it has no shards"
        )));
    }
    let start = Partial::empty(
        &hooks.applied_to(job),
        Fingerprint::of(&data.data),
        Some(shard),
    );
    match resume(start, data, hooks)? {
        (Err(error), partial) if !partial.complete => Err(error),
        (_, partial) => Ok(partial),
    }
}

/// Joins the shards of one run, each given with a name for errors, and finishes the run.
pub fn merge(
    shards: &[(String, Partial)],
    data: Loaded,
    hooks: &Hooks<'_>,
) -> Result<Outcome, Error> {
    let start = Partial::join(shards, Fingerprint::of(&data.data))?;
    if hooks.applied_to(&start.settings) != start.settings {
        return Err(Error::usage(
            "the shards are from another learner; merge them with that one",
        ));
    }
    resume(start, data, hooks)?.0
}

/// Goes on from `run`'s counts, and returns how that ended with the counts at the end.
fn resume(
    run: Partial,
    data: Loaded,
    hooks: &Hooks<'_>,
) -> Result<(Result<Outcome, Error>, Partial), Error> {
    let opened = hooks.checkpoint.map(|path| Checkpoint::open(path, &run));
    let (mut run, warning) = opened.transpose()?.flatten().unwrap_or(run).migrated();
    let checkpoint = hooks.checkpoint.map(|path| Checkpoint::new(path, &run));
    let watcher = Watcher { hooks, checkpoint };
    let mut runner = Runner::new(run.settings.seed)
        .watched(&watcher, hooks.cancel.clone())
        .resuming(std::mem::take(&mut run.rounds))
        .sharded(run.shard);

    let mut outcome = execute(&run, data, hooks, &mut runner);
    if let Ok(outcome) = &mut outcome {
        outcome.warn(warning);
    }

    run.complete = outcome.is_ok() || runner.is_shard_complete();
    run.rounds = runner.into_ledger();
    // A run that was refused before its first fit leaves no file to stand in the way of the next.
    if let Some(checkpoint) = watcher
        .checkpoint
        .filter(|_| run.rounds != Ledger::default())
    {
        // A finished run has its result, and an unfinished one has an error of its own to report.
        let _ = checkpoint.save(&run.rounds, run.complete);
    }
    Ok((outcome, run))
}

fn execute(
    run: &Partial,
    mut data: Loaded,
    hooks: &Hooks<'_>,
    runner: &mut Runner<'_>,
) -> Result<Outcome, Error> {
    run.settings.check_memory(&data.data)?;
    let job = &run.settings.settled_by(&mut data)?;
    let mut outcome = Outcome::new(job, run.data.clone());
    outcome.warn(data.warnings);
    let Loaded { data, left_out, .. } = data;
    let input = |data| crate::graph_input::Input {
        data,
        left_out,
        read: &job.read,
        learner: hooks.learner,
        cancel: &hooks.cancel,
    };
    match &job.task {
        Task::Learn(spec) => graphs::learn(input(data), spec, runner, &mut outcome)?,
        Task::Stars(task) => graphs::stars(input(data), task, runner, &mut outcome)?,
        Task::Edges(task) => graphs::edges(input(data), task, runner, &mut outcome)?,
        Task::Fit(spec) => models::fit(data.table()?, &job.read, spec, hooks, &mut outcome)?,
        Task::Predict(spec) => models::predict(data.table()?, spec, &mut outcome)?,
        Task::Select(task) => terms::select(
            (data.table()?, &job.read, hooks.engine),
            task,
            runner,
            &mut outcome,
        )?,
        Task::Boost(task) => terms::boost(
            (data.table()?, &job.read, hooks.engine),
            task,
            runner,
            &mut outcome,
        )?,
        Task::Tune(task) => terms::tune(
            (data.table()?, &job.read, hooks.engine),
            task,
            runner,
            &mut outcome,
        )?,
    }
    // Work that was cut short may have gone into the outcome.
    hooks.cancel.check().map_err(|_| Error::Cancelled)?;
    if let Some(model) = &mut outcome.model {
        crate::reading::store_codes(model, &job.read);
    }
    Ok(outcome.with_marks())
}

struct Watcher<'a> {
    hooks: &'a Hooks<'a>,
    checkpoint: Option<Checkpoint<'a>>,
}

impl Observer for Watcher<'_> {
    fn progress(&self, progress: Progress) {
        if let Some(report) = self.hooks.progress {
            report(progress);
        }
    }

    fn save(&self, ledger: &Ledger) -> Result<(), String> {
        let saved = self
            .checkpoint
            .as_ref()
            .map(|file| file.save_if_due(ledger));
        saved.unwrap_or(Ok(())).map_err(|error| error.to_string())
    }
}
