//! Work on other threads, while the calling thread answers to its interpreter.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use learners::graph::GraphLearner;
use resample::{Cancel, Progress, Stage};

use crate::{Error, Hooks};

/// The longest wait, after which the caller can handle signals and show progress.
const TICK: Duration = Duration::from_millis(100);

/// How long cancelled work has to save its checkpoint. After that it winds down unattended.
const GRACE: Duration = Duration::from_millis(500);

/// Python code that runs on these threads expects the stack of a main thread.
const STACK_BYTES: usize = 8 << 20;

/// Work that is under way, and gives a `T`.
pub struct Worker<T> {
    cancel: Cancel,
    progress: Arc<Mutex<Option<Progress>>>,
    messages: Receiver<thread::Result<Result<T, Error>>>,
}

/// The work's side of a [`Worker`].
pub struct Link<T> {
    /// Set when the caller gives up.
    pub cancel: Cancel,
    progress: Arc<Mutex<Option<Progress>>>,
    messages: Sender<thread::Result<Result<T, Error>>>,
}

impl<T> Link<T> {
    /// Gives `run` the hooks through which the caller follows it and stops it.
    pub fn hooked<R>(
        &self,
        checkpoint: Option<&Path>,
        learner: Option<&impl GraphLearner>,
        run: impl FnOnce(&Hooks<'_>) -> R,
    ) -> R {
        let latest = &self.progress;
        let report = |now| *latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(now);
        run(&Hooks {
            progress: Some(&report),
            cancel: self.cancel.clone(),
            checkpoint,
            learner: learner.map(|own| own as &dyn GraphLearner),
            engine: None,
        })
    }

    /// Hands the caller a `message` before the work ends.
    pub fn send(&self, message: T) {
        // Nobody listens after an interrupt.
        let _ = self.messages.send(Ok(Ok(message)));
    }
}

impl<T: Send + 'static> Worker<T> {
    /// Starts `work` on `threads`, or on one for each core.
    ///
    /// Each call has a pool of its own, because a kept pool would have no threads after a fork.
    pub fn start(
        threads: Option<usize>,
        work: impl FnOnce(&Link<T>) -> Result<T, Error> + Send + 'static,
    ) -> Result<Self, Error> {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
        let pool = builder.stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| Error::Usage(format!("{error}; ask for fewer threads")))?;
        let (sender, messages) = mpsc::channel();
        let link = Link {
            cancel: Cancel::default(),
            progress: Arc::default(),
            messages: sender,
        };
        let worker = Self {
            cancel: link.cancel.clone(),
            progress: Arc::clone(&link.progress),
            messages,
        };
        pool.spawn(move || {
            let end = panic::catch_unwind(AssertUnwindSafe(|| work(&link)));
            let _ = link.messages.send(end);
        });
        Ok(worker)
    }

    /// The next message or the work's end, if either comes within a tenth of a second. A panic in
    /// the work goes on here.
    pub fn wait(&self) -> Option<Result<T, Error>> {
        let message = self.messages.recv_timeout(TICK).ok()?;
        Some(message.unwrap_or_else(|panic| panic::resume_unwind(panic)))
    }

    /// The name of the current stage, its finished units, and their total.
    pub fn progress(&self) -> Option<(&'static str, usize, usize)> {
        let progress = *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let Progress { stage, done, total } = progress?;
        let stage = match stage {
            Stage::Pilot => "pilot",
            Stage::Main => "main",
            Stage::Extension => "extension",
            Stage::Fit => "fit",
        };
        Some((stage, done as usize, total as usize))
    }

    /// Cancels the work, drops what is `pending` for it, and gives it a moment to end.
    pub fn stop(self, pending: impl Sized) {
        self.cancel.cancel();
        drop(pending);
        let deadline = Instant::now() + GRACE;
        let left = || deadline.saturating_duration_since(Instant::now());
        while self.messages.recv_timeout(left()).is_ok() {}
    }
}
