//! Work on other threads, while the calling thread answers to Python.

use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use stabsel::binding::{Link, Worker};

use crate::error::raise;

/// The first exception that ended the work, which reaches the caller.
pub(crate) type Raised = OnceLock<PyErr>;

/// Does `work` without the GIL, until it ends or a signal handler or `show` raises an exception.
pub(crate) fn attended<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<usize>,
    show: Option<Py<PyAny>>,
    work: impl FnOnce(&Link<T>, &Raised) -> Result<T, stabsel::Error> + Send + 'static,
) -> PyResult<T> {
    let raised = Arc::new(Raised::new());
    let shared = Arc::clone(&raised);
    let worker = Worker::start(threads, move |link| work(link, &shared)).map_err(raise)?;
    py.detach(move || {
        loop {
            let end = worker.wait();
            let attend = |py: Python<'_>| {
                if let Some(exception) = raised.get() {
                    return Err(exception.clone_ref(py));
                }
                py.check_signals()?;
                let shown = show.as_ref().zip(worker.progress());
                shown.map_or(Ok(()), |(show, progress)| {
                    show.call1(py, progress).map(drop)
                })
            };
            if let Err(exception) = Python::attach(attend) {
                worker.stop(());
                return Err(exception);
            } else if let Some(end) = end {
                return end.map_err(raise);
            }
        }
    })
}
