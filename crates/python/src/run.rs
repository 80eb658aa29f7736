//! Running a job whole, in shards, or from shards.

use std::path::PathBuf;

use pyo3::prelude::*;
use stabsel::binding::Link;
use stabsel::dataset::Loaded;
use stabsel::{Error, Hooks};

use crate::columns::Source;
use crate::error::{raise, usage};
use crate::job::Job;
use crate::learner::Learner;
use crate::outcome::{Outcome, Partial};
use crate::worker::{Raised, attended};

/// The fields of `_run.Hooks`: what travels beside a job.
#[derive(FromPyObject)]
pub(crate) struct Beside {
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
    checkpoint: Option<PathBuf>,
    learner: Option<Learner>,
}

/// What a run gave, and the reader's notes on its data.
type Noted<T> = (T, Vec<String>);

#[pyfunction]
pub(crate) fn run(job: &Job, source: &Bound<'_, PyAny>, hooks: Beside) -> PyResult<Noted<Outcome>> {
    execute(job.0.clone(), source, hooks, |job, data, hooks| {
        stabsel::run(job, data, hooks).map(Outcome)
    })
}

#[pyfunction]
pub(crate) fn rerun(
    result: Py<Outcome>,
    source: &Bound<'_, PyAny>,
    hooks: Beside,
) -> PyResult<Noted<Outcome>> {
    execute(
        result.get().0.job(),
        source,
        hooks,
        move |_, data, hooks| stabsel::rerun(&result.get().0, data, hooks).map(Outcome),
    )
}

#[pyfunction]
pub(crate) fn run_shard(
    job: &Job,
    source: &Bound<'_, PyAny>,
    hooks: Beside,
    shard: &str,
) -> PyResult<Noted<Partial>> {
    let shard = shard.parse().map_err(raise)?;
    execute(job.0.clone(), source, hooks, move |job, data, hooks| {
        stabsel::run_shard(job, data, shard, hooks).map(Partial)
    })
}

/// Each shard comes with a name for errors.
#[pyfunction]
pub(crate) fn merge(
    shards: Vec<(String, Py<Partial>)>,
    source: &Bound<'_, PyAny>,
    hooks: Beside,
) -> PyResult<Noted<Outcome>> {
    let owned = |(name, shard): (String, Py<Partial>)| (name, shard.get().0.clone());
    let shards: Vec<_> = shards.into_iter().map(owned).collect();
    let nothing = || usage("there is nothing to merge; give the shards");
    let job = shards.first().ok_or_else(nothing)?.1.settings.clone();
    execute(job, source, hooks, move |_, data, hooks| {
        stabsel::merge(&shards, data, hooks).map(Outcome)
    })
}

/// Reads the data of `job` and hands them to `action`, off the calling thread.
fn execute<T: Send + 'static>(
    job: stabsel::Job,
    source: &Bound<'_, PyAny>,
    beside: Beside,
    action: impl FnOnce(&stabsel::Job, Loaded, &Hooks<'_>) -> Result<T, Error> + Send + 'static,
) -> PyResult<Noted<T>> {
    let (py, source) = (source.py(), Source::new(source)?);
    let work = move |link: &Link<_>, raised: &Raised| {
        let mut data = source.read(&job.read_options())?;
        let notes = std::mem::take(&mut data.notes);
        let learner = beside.learner.as_ref();
        let learner = learner
            .map(|own| own.of(&job, &link.cancel, raised))
            .transpose()?;
        let run = |hooks: &Hooks<'_>| action(&job, data, hooks);
        let done = link.hooked(beside.checkpoint.as_deref(), learner.as_ref(), run)?;
        Ok((done, notes))
    };
    attended(py, beside.threads, beside.progress, work)
}
