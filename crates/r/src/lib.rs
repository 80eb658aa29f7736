//! The native part of the R package in `r/`, which is its only caller.
//!
//! R [`start`]s a request on other threads, and then [`wait`]s for it a moment at a time. So Rust
//! never calls R: interrupts, the progress bar and a user's learner are all plain R between two
//! waits. A result stays in R as the text of its file, which is why `saveRDS` keeps it.

#![cfg(feature = "bindings")]

mod analysis;
mod input;
mod model;
mod reply;
mod request;

use std::sync::mpsc::Sender;

use savvy::{ListSexp, Sexp, savvy};
use serde_json::json;
use stabsel::Error;
use stabsel::binding::{Arcs, Worker};

use crate::reply::Reply;
use crate::request::Request;

/// With the system's allocator, a call on a million rows takes a tenth longer.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What a user's learner found in one subsample, or why it failed.
type Answer = Result<Arcs, String>;

/// What the work tells R.
enum Event {
    /// The learner is to be called with this subsample and these values.
    Asked(Reply, Sender<Answer>),
    Done(Reply),
}

/// A request that is under way.
#[savvy]
struct Run {
    /// Or why it could not start.
    worker: Result<Worker<Event>, Error>,
    asker: Option<Sender<Answer>>,
}

// A panic leaves nothing half changed here, and R stops the run after one.
impl std::panic::UnwindSafe for Run {}
impl std::panic::RefUnwindSafe for Run {}

/// Starts `request` on `tables`, each of which is a path or a list of columns.
#[savvy]
fn start(request: Sexp, tables: ListSexp, threads: i32) -> savvy::Result<Run> {
    let tables = tables.values_iter().map(input::Source::new);
    let tables = tables.collect::<savvy::Result<_>>()?;
    let worker = input::json("", request).and_then(|request| {
        let request: Request = serde_json::from_value(request).map_err(request::usage)?;
        Worker::start(threads.try_into().ok(), move |link| {
            request.answer(tables, link).map(Event::Done)
        })
    });
    Ok(Run {
        worker,
        asker: None,
    })
}

/// A list of the `progress` and, if it came in time, one of `done`, `error` and `asked`.
#[savvy]
fn wait(run: &mut Run) -> savvy::Result<Sexp> {
    let (event, progress) = match &run.worker {
        Ok(worker) => (worker.wait(), worker.progress()),
        Err(error) => (Some(Err(error.clone())), None),
    };
    let news = event.map(|event| match event {
        Ok(Event::Done(reply)) => ("done", reply),
        Ok(Event::Asked(question, asker)) => {
            run.asker = Some(asker);
            ("asked", question)
        }
        Err(error) => ("error", Reply::of_error(&error)),
    });
    Reply::list(
        news.into_iter()
            .chain([("progress", json!(progress).into())]),
    )
    .into_r()
}

/// Answers what was `asked`, with a matrix of arcs or with the reason why the fit failed.
#[savvy]
fn answer(run: &mut Run, found: Sexp) -> savvy::Result<()> {
    let found = input::answer(found)?;
    if let Some(asker) = run.asker.take() {
        asker.send(found)?;
    }
    Ok(())
}

/// Ends the run, unless it has ended.
#[savvy]
fn stop(run: Run) -> savvy::Result<()> {
    if let Ok(worker) = run.worker {
        worker.stop(run.asker);
    }
    Ok(())
}
