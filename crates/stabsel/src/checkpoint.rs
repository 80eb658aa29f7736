//! Saving finished replicates as a run goes.

use std::fs;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use resample::Ledger;

use crate::{Error, Partial, write_file};

/// The shortest time between two saves.
const INTERVAL: Duration = Duration::from_millis(200);

/// A save is followed by this many times its own duration without one.
const WORK_PER_SAVE: u32 = 50;

/// The file that a run resumes from and saves to.
pub(crate) struct Checkpoint<'a> {
    path: &'a Path,
    /// The run, without counts.
    run: Partial,
    due: Mutex<Instant>,
}

impl<'a> Checkpoint<'a> {
    /// Opens the checkpoint of `run`, and returns what it already holds. One of format 1 is first
    /// copied, since 0.1 cannot read what will be saved.
    pub(crate) fn open(path: &Path, run: &Partial) -> Result<Option<Partial>, Error> {
        crate::check_writable(path)?;
        let Some(saved) = path.exists().then(|| Partial::load(path)).transpose()? else {
            return Ok(None);
        };
        if let Some(origin) = saved.cannot_resume(run) {
            let fault =
                format!("this checkpoint is from {origin}, and was kept; give another file");
            return Err(Error::in_file(path, fault));
        }
        if saved.header.is_format_1() {
            let copy = path.with_added_extension("format-1");
            fs::copy(path, &copy).map_err(|error| Error::in_file(&copy, error))?;
        }
        Ok(Some(saved))
    }

    /// Saves `run` at `path` from now on.
    pub(crate) fn new(path: &'a Path, run: &Partial) -> Self {
        Self {
            path,
            run: Partial {
                rounds: Ledger::default(),
                ..run.clone()
            },
            due: Mutex::new(Instant::now()),
        }
    }

    pub(crate) fn save_if_due(&self, ledger: &Ledger) -> Result<(), Error> {
        let mut due = self.due.lock().unwrap_or_else(PoisonError::into_inner);
        let start = Instant::now();
        if start >= *due {
            self.save(ledger, false)?;
            *due = Instant::now() + INTERVAL.max(WORK_PER_SAVE * start.elapsed());
        }
        Ok(())
    }

    pub(crate) fn save(&self, ledger: &Ledger, complete: bool) -> Result<(), Error> {
        let partial = Partial {
            complete,
            rounds: ledger.clone(),
            ..self.run.clone()
        };
        write_file(self.path, partial.to_json().as_bytes())
    }
}
