//! The runs that `tune` compares, each a round on its own rows.

use resample::{Counts, Runner, Stage};

use crate::run::Run;
use crate::study::Study;
use crate::{Error, Options};

/// One configuration, run without the rows of one fold or on all rows.
pub(super) struct Trial<'a> {
    run: Run<'a>,
    /// Ascending. With none, the trial is scored by its stability.
    held_out: &'a [u32],
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        study: &'a Study<'a>,
        options: &Options,
        held_out: &'a [u32],
        subsamples: u32,
    ) -> Result<Self, Error> {
        let mut rows = study.rows();
        rows.retain(|row| held_out.binary_search(row).is_err());
        let mut options = options.clone();
        options.voting.sampling.subsamples = Some(subsamples);
        Ok(Self {
            run: Run::new(study, rows, &options, subsamples)?,
            held_out,
        })
    }

    fn score(&self, counts: &Counts, charge: f64, runner: &Runner<'_>) -> Result<f64, Error> {
        counts.check_failures()?;
        let run = &self.run;
        if self.held_out.is_empty() {
            return Ok(run.stability(counts) - charge * run.frequent(counts).count() as f64);
        }
        let (data, cancel) = (&run.study.data, runner.lone_context().cancel);
        let chosen = run.decide(counts, &cancel)?.chosen(data);
        match data.held_out_losses(&[chosen], &run.rows, self.held_out, &cancel)?[0].deviance {
            f64::INFINITY => Err(Error::Fit(
                "its model finds a held-out row impossible".into(),
            )),
            deviance => Ok(-deviance),
        }
    }
}

/// Runs the trials and returns each one's score, or why its fits gave none. `charge` is the price
/// of a stable term in a stability score.
pub(super) fn score(
    mut trials: Vec<Trial<'_>>,
    charge: f64,
    runner: &mut Runner<'_>,
) -> Result<Vec<Result<f64, String>>, Error> {
    let pilots = trials
        .iter_mut()
        .map(|trial| survivable(trial.run.pilot(runner)));
    let pilots = pilots.collect::<Result<Vec<_>, _>>()?;
    let mut scores = Vec::new();
    for (trial, pilot) in trials.iter().zip(pilots) {
        let c0 = trial.run.options.c0.as_slice();
        scores.push(
            match pilot.map(|()| trial.run.count(c0, Stage::Main, runner)) {
                // A shard holds its part of every trial, so it ends only after the last.
                Ok(Err(Error::Run(resample::Error::ShardComplete))) => Err(String::new()),
                Ok(counts) => survivable(trial.score(&counts?[0], charge, runner))?,
                Err(cause) => Err(cause),
            },
        );
    }
    match runner.is_shard_complete() {
        true => Err(resample::Error::ShardComplete.into()),
        false => Ok(scores),
    }
}

/// Tells failed fits, which cost one configuration its score, from errors that end the run.
fn survivable<T>(result: Result<T, Error>) -> Result<Result<T, String>, Error> {
    match result {
        Err(error @ (Error::Fit(_) | Error::Run(resample::Error::TooManyFailures { .. }))) => {
            Ok(Err(error.to_string()))
        }
        other => other.map(Ok),
    }
}
