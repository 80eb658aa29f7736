//! The penalised engines: one solver with three kinds of penalty.
//!
//! A [`path`] lowers λ on the columns of a [`basis`], solving each parameter's [`working_set`]
//! under a [`penalty`]. Its [`loss`] is lowered by [`scoring`], or is one of [`squares`]. A
//! [`search`] picks its point, by the criterion on [`relaxed`] fits, by [`validation`], or as it is
//! told.

mod basis;
mod loss;
mod path;
mod penalty;
mod relaxed;
mod scoring;
mod search;
mod squares;
#[cfg(test)]
mod tests;
mod validation;
mod working_set;

use super::{Criterion, Engine, Search, Task, TermData};
use crate::settings::{Domain, Parameter, Settings, Sparser, Value};
use penalty::Penalty;
use search::{Choice, PathSearch};
use validation::Validation;

/// An engine that follows a path of penalised fits.
#[derive(Debug, Clone, Copy)]
pub struct Penalised(Kind);

#[derive(Debug, Clone, Copy)]
enum Kind {
    Lasso,
    Group,
    SparseGroup,
}

/// The elastic net.
pub const LASSO: Penalised = Penalised(Kind::Lasso);
/// A penalty on each term's columns together: the group lasso, MCP or SCAD.
pub const GROUP_LASSO: Penalised = Penalised(Kind::Group);
/// Both penalties.
pub const SPARSE_GROUP_LASSO: Penalised = Penalised(Kind::SparseGroup);

impl Penalised {
    fn penalty(self, settings: &Settings) -> Penalty {
        let alpha = || settings.number("alpha");
        let gamma = |usual| given(settings, "gamma").unwrap_or(usual);
        match self.0 {
            Kind::Lasso => Penalty::ElasticNet { alpha: alpha() },
            Kind::SparseGroup => Penalty::SparseGroup { alpha: alpha() },
            Kind::Group => match settings.word("penalty") {
                "mcp" => Penalty::GroupMcp { gamma: gamma(3.0) },
                "scad" => Penalty::GroupScad { gamma: gamma(4.0) },
                _ => Penalty::Group,
            },
        }
    }
}

impl Engine for Penalised {
    fn name(&self) -> &str {
        match self.0 {
            Kind::Lasso => "lasso",
            Kind::Group => "group-lasso",
            Kind::SparseGroup => "sparse-group-lasso",
        }
    }

    fn parameters(&self) -> Vec<Parameter> {
        let choices = Domain::Choice(&["criterion", "cv", "cv-min", "stars"]);
        let mut parameters = Criterion::parameters();
        parameters.extend([
            Parameter::new("choose", choices, "criterion"),
            Parameter::new("lambda", Domain::Positive, "auto").sparser(Sparser::Larger),
            Parameter::new("folds", Domain::Integer(2, 100), 5.0),
        ]);
        parameters.extend(match self.0 {
            Kind::Lasso => vec![Parameter::new("alpha", Domain::Share, 1.0)],
            Kind::SparseGroup => vec![Parameter::new("alpha", Domain::Share, 0.95)],
            Kind::Group => vec![
                Parameter::new(
                    "penalty",
                    Domain::Choice(&["lasso", "mcp", "scad"]),
                    "lasso",
                ),
                Parameter::new("gamma", Domain::Positive, "auto"),
            ],
        });
        parameters
    }

    fn check(&self, _: &TermData, _: &[usize], settings: &Settings, _: f64) -> Result<(), String> {
        let fault = match self.penalty(settings) {
            Penalty::ElasticNet { alpha: 0.0 } => {
                "`alpha` 0 is a ridge, which selects every term; give an `alpha` above 0"
            }
            Penalty::GroupMcp { gamma: ..=1.0 } => "MCP needs a `gamma` above 1",
            Penalty::GroupScad { gamma: ..=2.0 } => "SCAD needs a `gamma` above 2",
            Penalty::Group if given(settings, "gamma").is_some() => {
                "`gamma` shapes MCP and SCAD only; add penalty=mcp or penalty=scad"
            }
            _ if given(settings, "lambda").is_some() && settings.word("choose") != "criterion" => {
                "a fixed `lambda` leaves nothing for `choose` to do; give only one of them"
            }
            _ => return Ok(()),
        };
        Err(fault.to_owned())
    }

    fn wants_stars(&self, settings: &Settings) -> bool {
        choice(settings) == Choice::Stars
    }

    fn charges_price(&self, settings: &Settings) -> bool {
        choice(settings) == Choice::Criterion && Criterion::given_k(settings).is_none()
    }

    fn start<'a>(&self, task: Task<'a>) -> Box<dyn Search + 'a> {
        let (penalty, choice) = (self.penalty(task.settings), choice(task.settings));
        Box::new(PathSearch::new(task, penalty, choice))
    }
}

fn choice(settings: &Settings) -> Choice {
    let folds = settings.number("folds") as usize;
    match settings.word("choose") {
        "cv" => Choice::Validation(Validation { folds, slack: 1.0 }),
        "cv-min" => Choice::Validation(Validation { folds, slack: 0.0 }),
        "stars" => Choice::Stars,
        _ => given(settings, "lambda").map_or(Choice::Criterion, Choice::Fixed),
    }
}

/// A setting's number, unless it is left at `auto`.
fn given(settings: &Settings, name: &str) -> Option<f64> {
    match settings.values().get(name)? {
        &Value::Number(number) => Some(number),
        Value::Word(_) => None,
    }
}
