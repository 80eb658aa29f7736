//! From a request to its result: check the outputs, read the data, run, write.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use serde_json::json;
use stabsel::dataset::{self, Loaded};
use stabsel::options::{Command, Kind};
use stabsel::resample::Shard;
use stabsel::{Error, Hooks, Job, Outcome, Partial};

use crate::command::Common;
use crate::console::Console;
use crate::flags;
use crate::output::Output;

pub(crate) fn run(
    command: &Command,
    matches: &ArgMatches,
    common: &Common,
    console: &Console,
) -> Result<(), Error> {
    // Not every command has each of these.
    let file = |name| matches.try_get_one::<PathBuf>(name).ok().flatten();
    let shard = matches.try_get_one::<Shard>("shard").ok().flatten();
    let (data, result, checkpoint) = (file("DATA"), file("RESULT"), file("checkpoint"));

    let mut given = json!(flags::given(command, matches)?);
    let files = command.flags.iter().filter(|flag| flag.kind == Kind::File);
    let files =
        Vec::from_iter(files.filter_map(|flag| given[&flag.name].as_str().map(PathBuf::from)));
    let output = Output::open(
        common,
        [data, result, checkpoint]
            .into_iter()
            .flatten()
            .chain(&files),
    )?;
    (given["command"], given["seed"]) = (json!(command.name), json!(common.seed));
    if let Some(result) = result {
        given["model"] = json!(Outcome::load(result)?.fitted_model()?);
    }
    let job = Job::from_json(&given)?;
    match shard {
        Some(_) => output.check_shard()?,
        None => output.check(&job.task)?,
    }

    let data = read(data.expect("the data are required"), &job, console)?;
    watched(console, checkpoint, |hooks| match shard {
        Some(&shard) => output.shard(&stabsel::run_shard(&job, data, shard, hooks)?),
        None => finish(stabsel::run(&job, data, hooks), &output, console),
    })
}

pub(crate) fn rerun(
    result: &PathBuf,
    data: &PathBuf,
    common: &Common,
    console: &Console,
) -> Result<(), Error> {
    let output = Output::open(common, [result, data])?;
    let mut result = Outcome::load(result)?;
    result.settings.seed.0 = common.seed.unwrap_or(result.settings.seed.0);
    output.check(&result.settings.task)?;
    let data = read(data, &result.job(), console)?;
    let result = watched(console, None, |hooks| stabsel::rerun(&result, data, hooks));
    finish(result, &output, console)
}

pub(crate) fn merge(
    data: &PathBuf,
    shards: &[PathBuf],
    common: &Common,
    console: &Console,
) -> Result<(), Error> {
    if common.seed.is_some() {
        return Err(Error::Usage(
            "the shards hold their seed; drop --seed".to_owned(),
        ));
    }
    let output = Output::open(common, shards.iter().chain([data]))?;
    let load = |path: &PathBuf| Ok((path.display().to_string(), Partial::load(path)?));
    let shards: Vec<_> = shards.iter().map(load).collect::<Result<_, Error>>()?;
    let job = &shards[0].1.settings;
    output.check(&job.task)?;
    let data = read(data, job, console).map_err(|error| match Partial::load(data) {
        Ok(_) => {
            Error::Usage("the first file is a shard; give the data, and then the shards".to_owned())
        }
        Err(_) => error,
    })?;
    let result = watched(console, None, |hooks| stabsel::merge(&shards, data, hooks));
    finish(result, &output, console)
}

/// Does `work` with its progress on the console.
fn watched<T>(
    console: &Console,
    checkpoint: Option<&PathBuf>,
    work: impl FnOnce(&Hooks<'_>) -> T,
) -> T {
    console.start();
    work(&Hooks {
        progress: Some(&|progress| console.progress(progress)),
        checkpoint: checkpoint.map(PathBuf::as_path),
        ..Hooks::default()
    })
}

fn read(path: &Path, job: &Job, console: &Console) -> Result<Loaded, Error> {
    let data = dataset::read(path, &job.read_options())?;
    console.inform(&data.summary);
    for note in &data.notes {
        console.inform(&format!("note: {note}"));
    }
    Ok(data)
}

fn finish(
    result: Result<Outcome, Error>,
    output: &Output<'_>,
    console: &Console,
) -> Result<(), Error> {
    console.clear();
    if let Err(Error::Unstable { path, .. }) = &result {
        output.unanswered(&stabsel::path_table(path, None), console)?;
    }
    let outcome = result?;
    output.outcome(&outcome)?;
    for note in &outcome.notes {
        console.inform(&format!("note: {note}"));
    }
    for warning in &outcome.warnings {
        console.warn(&warning.message);
    }
    Ok(())
}
