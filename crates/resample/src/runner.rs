//! The one perturb → fit → tally loop.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::{
    Cancel, Context, Counts, Error, Failure, Item, Learner, Ledger, RowPlan, Seed, Selection,
    Shard, View,
};

/// A round's place in its run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Before the main round. Every shard repeats it.
    Pilot,
    /// The bulk of the work, which shards divide. A sharded run ends after its main rounds.
    Main,
    /// After the main round, planned from its counts.
    Extension,
    /// No round, but a lone fit. Its [`Progress`] counts steps, of an unknown total that is 0.
    Fit,
}

/// Some draws of a plan, each fitted at every setting.
#[derive(Debug)]
pub struct Round<'a, S> {
    /// Its place in the run.
    pub stage: Stage,
    /// The subsamples.
    pub plan: &'a RowPlan,
    /// Which of the plan's draws to fit.
    pub draws: Range<u32>,
    /// The settings, sparsest first.
    pub settings: &'a [S],
    /// Items that every fit is made to select, in ascending order. They are counted, but are left
    /// out of the agreement of disjoint pairs.
    pub fixed: &'a [Item],
}

impl<'a, S> Round<'a, S> {
    /// A main round over all of the plan's draws.
    pub fn main(plan: &'a RowPlan, settings: &'a [S]) -> Self {
        Self {
            stage: Stage::Main,
            plan,
            draws: 0..plan.draws(),
            settings,
            fixed: &[],
        }
    }
}

/// How far a round has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// The round's place in the run.
    pub stage: Stage,
    /// The subsamples that are finished.
    pub done: u32,
    /// The subsamples in the round.
    pub total: u32,
}

/// Watches a run. It is called from worker threads, one call at a time.
pub trait Observer: Sync {
    /// Called as a round starts, and after each draw.
    fn progress(&self, _progress: Progress) {}

    /// Called after each draw, to save the run if it is time to. An error ends the run.
    fn save(&self, _ledger: &Ledger) -> Result<(), String> {
        Ok(())
    }
}

impl Observer for () {}

/// Runs the rounds of one analysis in the caller's rayon pool, and keeps their counts.
pub struct Runner<'a> {
    seed: Seed,
    cancel: Cancel,
    observer: &'a dyn Observer,
    shard: Option<Shard>,
    ledger: Ledger,
    rounds_run: usize,
    shard_complete: bool,
}

impl Default for Runner<'_> {
    fn default() -> Self {
        Self::new(Seed::default())
    }
}

impl<'a> Runner<'a> {
    /// A runner for a whole run, from its start.
    pub fn new(seed: Seed) -> Self {
        Self {
            seed,
            cancel: Cancel::default(),
            observer: &(),
            shard: None,
            ledger: Ledger::default(),
            rounds_run: 0,
            shard_complete: false,
        }
    }

    /// Reports to `observer`, and stops when `cancel` is set.
    pub fn watched(self, observer: &'a dyn Observer, cancel: Cancel) -> Self {
        Self {
            cancel,
            observer,
            ..self
        }
    }

    /// Fits only the draws that `ledger` lacks.
    pub fn resuming(self, ledger: Ledger) -> Self {
        Self { ledger, ..self }
    }

    /// Fits only `shard` of the main round, and then stops with [`Error::ShardComplete`].
    pub fn sharded(self, shard: Option<Shard>) -> Self {
        Self { shard, ..self }
    }

    /// The run's seed.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// The draws that are finished.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Ends the run, and returns the draws that are finished.
    pub fn into_ledger(self) -> Ledger {
        self.ledger
    }

    /// Whether the run has stopped with [`Error::ShardComplete`].
    pub fn is_shard_complete(&self) -> bool {
        self.shard_complete
    }

    /// The context for a fit on all rows.
    pub fn lone_context(&self) -> Context {
        Context::lone(self.seed, self.cancel.clone())
    }

    /// Tells the observer of work that is no round.
    pub fn report(&self, progress: Progress) {
        self.observer.progress(progress);
    }

    /// Runs a round and returns the counts at each of its settings. Failed fits are in the counts,
    /// for the caller to judge with [`Counts::check_failures`].
    pub fn run<L: Learner>(
        &mut self,
        learner: &L,
        round: Round<'_, L::Setting>,
    ) -> Result<Vec<Counts>, Error> {
        self.run_beside(learner, round, |_| {})
    }

    /// Like [`Self::run`], but as the threads turn to their last draws, `meanwhile` gets the counts so
    /// far. It can start on what the round will probably lead to, while that still has company. What it
    /// gets depends on timing, so it must not affect a result. On one thread it is never called.
    pub fn run_beside<L: Learner>(
        &mut self,
        learner: &L,
        round: Round<'_, L::Setting>,
        meanwhile: impl Fn(Vec<Counts>) + Sync,
    ) -> Result<Vec<Counts>, Error> {
        let (number, settings) = (self.rounds_run, round.settings.len());
        self.rounds_run += 1;
        self.shard_complete = false;
        let shard = self.shard.filter(|_| round.stage == Stage::Main);
        let mut missing: Vec<u32> = round.draws.clone().collect();
        missing.retain(|&draw| shard.is_none_or(|shard| shard.holds(draw)));
        let total = missing.len();
        let finished = self.ledger.entry(number, settings)?;
        if !finished.counts.iter().all(Counts::is_sound) {
            return Err(Error::ForeignLedger);
        }
        missing.retain(|draw| !finished.draws.contains(draw));

        let report = |draws: usize| {
            self.observer.progress(Progress {
                stage: round.stage,
                done: draws as u32 * round.plan.subsamples_per_draw(),
                total: total as u32 * round.plan.subsamples_per_draw(),
            });
        };
        report(total - missing.len());
        let ledger = Mutex::new(&mut self.ledger);
        let lock = || ledger.lock().unwrap_or_else(PoisonError::into_inner);
        let (started, threads) = (AtomicUsize::new(0), rayon::current_num_threads());
        let cue = (threads > 1 && shard.is_none()).then(|| missing.len().saturating_sub(threads));
        let draws = missing.into_par_iter().with_max_len(1);
        draws.try_for_each(|draw| {
            let tally = || tally_draw(learner, &round, draw, self.seed, &self.cancel);
            let counts = if cue == Some(started.fetch_add(1, Ordering::Relaxed)) {
                let so_far = lock().entry(number, settings)?.counts.clone();
                rayon::join(|| meanwhile(so_far), tally).1?
            } else {
                tally()?
            };
            let mut ledger = lock();
            let entry = ledger.entry(number, settings)?;
            entry.add([draw], &counts);
            report(entry.draws.len());
            self.observer.save(&ledger).map_err(Error::Save)
        })?;

        self.shard_complete = shard.is_some();
        if self.shard_complete {
            return Err(Error::ShardComplete);
        }
        Ok(self.ledger.entry(number, settings)?.counts.clone())
    }
}

/// Perturbs, fits and tallies one draw.
fn tally_draw<L: Learner>(
    learner: &L,
    round: &Round<'_, L::Setting>,
    draw: u32,
    seed: Seed,
    cancel: &Cancel,
) -> Result<Vec<Counts>, Error> {
    let subsamples = round.plan.draw(seed, draw);
    let fit = |part: usize| {
        let mut context = Context::of_subsample(seed, (draw, part), cancel.clone());
        let view = View::new(&subsamples[part]);
        fit_subsample(learner, view, round.settings, &mut context)
    };
    if subsamples.len() == 1 {
        return Ok(fit(0)?.iter().map(Counts::of_fit).collect());
    }
    let (first, second) = rayon::join(|| fit(0), || fit(1));
    let halves = first?.into_iter().zip(second?);
    let pairs = halves.map(|(first, second)| Counts::of_pair([&first, &second], round.fixed));
    Ok(pairs.collect())
}

/// What the fit at each setting selected, or why it failed.
fn fit_subsample<L: Learner>(
    learner: &L,
    view: View<'_>,
    settings: &[L::Setting],
    context: &mut Context,
) -> Result<Vec<Result<Selection, String>>, Error> {
    let fits = match context.cancel.check().and_then(|()| learner.prepare(view)) {
        Ok(prepared) => learner.fit_path(&prepared, settings, context),
        Err(failure) => vec![Err(failure); settings.len()],
    };
    assert_eq!(
        fits.len(),
        settings.len(),
        "a learner returns one fit for each setting"
    );
    // A fit that was cut short must not be recorded, whatever it returned.
    context.cancel.check().map_err(|_| Error::Cancelled)?;
    let recorded = |fit| match fit {
        Ok(selection) => Ok(Ok(selection)),
        Err(Failure::Fit(cause)) => Ok(Err(cause)),
        Err(Failure::Cancelled) => Err(Error::Cancelled),
    };
    fits.into_iter().map(recorded).collect()
}
