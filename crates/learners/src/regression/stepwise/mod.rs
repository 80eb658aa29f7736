//! Stepwise selection, jointly over the parameters.
//!
//! The default search [overshoots and prunes](overshoot), on each parameter's [working] regression.
//! R's [single steps](steps) remain for those who ask for them.

mod credible;
mod overshoot;
mod ranking;
mod steps;
mod working;

use gamlss::fitter::Start;
use resample::{Context, Failure};

use super::fitted::Fitted;
use super::{Criterion, Current, Engine, Search, Task, TermData};
use crate::settings::{Domain, Parameter, Settings};
pub(super) use overshoot::{Overshoot, best_among, best_model};
pub(super) use steps::prune;
use steps::{Direction, Steps};

/// A model may spend at most this share of its rows on degrees of freedom. Nearer to saturation,
/// the spread collapses and any term seems to gain.
pub(super) const MOST_DF_PER_ROW: f64 = 0.5;

/// Adds and drops terms while that lowers the criterion.
#[derive(Debug, Clone, Copy)]
pub struct Stepwise;

/// The direction of single steps, if the settings ask for those. A given `k` does, as in R.
fn direction(settings: &Settings) -> Option<Direction> {
    match settings.word("direction") {
        "both" => Some(Direction::Both),
        "forward" => Some(Direction::Forward),
        "backward" => Some(Direction::Backward),
        "auto" if Criterion::given_k(settings).is_some() => Some(Direction::Both),
        _ => None,
    }
}

impl Engine for Stepwise {
    fn name(&self) -> &str {
        "stepwise"
    }

    fn parameters(&self) -> Vec<Parameter> {
        let directions = Domain::Choice(&["auto", "overshoot", "both", "forward", "backward"]);
        let refits = Domain::Choice(&["screened", "all"]);
        let mut parameters = Criterion::parameters();
        parameters.push(Parameter::new("direction", directions, "auto"));
        parameters.push(Parameter::new("refit", refits, "screened"));
        parameters
    }

    fn check(
        &self,
        data: &TermData,
        candidates: &[usize],
        settings: &Settings,
        fraction: f64,
    ) -> Result<(), String> {
        let terms = data.base().iter().chain(candidates);
        let columns: usize = terms.map(|&term| data.terms()[term].columns.len()).sum();
        let rows = (fraction * data.design().rows.len() as f64).floor();
        let most = (MOST_DF_PER_ROW * rows).min(gamlss::limits::MODEL_COLUMNS as f64);
        if direction(settings) == Some(Direction::Backward) && columns as f64 > most {
            return Err(format!(
                "a backward search starts from all {columns} columns, too many for subsamples of \
                 {rows} rows; use direction=both, or fewer candidates"
            ));
        }
        Ok(())
    }

    fn charges_price(&self, settings: &Settings) -> bool {
        Criterion::given_k(settings).is_none()
    }

    fn start<'a>(&self, task: Task<'a>) -> Box<dyn Search + 'a> {
        Box::new(Stepping(task))
    }
}

struct Stepping<'a>(Task<'a>);

impl Search for Stepping<'_> {
    fn select(
        &mut self,
        current: &mut Current,
        _: Option<f64>,
        context: &mut Context,
    ) -> Result<(), Failure> {
        let (task, cancel) = (self.0, &context.cancel);
        let direction = direction(task.settings);
        let mut terms: Vec<usize> = current.terms.keys().copied().collect();
        if let Some(Direction::Forward | Direction::Backward) = direction {
            terms.retain(|&term| !task.has(term));
        }
        if direction == Some(Direction::Backward) {
            terms.extend(task.candidates);
        }
        let model = Fitted::new(task.replicate, terms, Start::Warm(&current.eta), cancel)?;
        *current = match direction {
            Some(direction) => {
                let screened = task.settings.word("refit") == "screened";
                Steps::new(task, direction, screened).settle(model, cancel)?
            }
            None => {
                let search = Overshoot {
                    candidates: task.candidates,
                    criterion: task.criterion,
                    cap: task.cap,
                };
                search.settle(model, cancel)?.into_current()
            }
        };
        Ok(())
    }
}
