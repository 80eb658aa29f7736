//! Term selectors for a GAMLSS.
//!
//! [`TermData`] holds the design and numbers its terms. A [`Selector`] is the
//! [`Learner`](resample::Learner) over it: it gathers a view into a [`Replicate`] and lets each
//! [`Engine`] select for its parameters, given the others' [`Current`] fit. Whatever the
//! engines, it then tests each candidate given their terms, which gives a [`Finding`].

mod assignment;
mod components;
mod criterion;
mod data;
mod design_effect;
mod engine;
mod finding;
mod fitted;
mod forms;
mod held_out;
mod information;
mod inquiry;
mod least_squares;
mod memory;
mod mixed;
mod penalised;
mod products;
mod replicate;
mod scores;
mod selector;
mod serial;
mod solution;
mod spread;
mod stepwise;
mod tester;
#[cfg(test)]
mod tests;

use dataset::names;

pub use assignment::Engines;
pub use criterion::Criterion;
pub use data::{Term, TermData};
pub use engine::{Current, Engine, Search, Sign, Task};
pub use finding::Finding;
pub use forms::better_forms;
pub use held_out::Loss;
pub use inquiry::Inquiry;
pub use mixed::{ENOUGH_LEVELS, has_few_levels};
pub use penalised::{GROUP_LASSO, LASSO, SPARSE_GROUP_LASSO};
pub use replicate::Replicate;
pub use selector::Selector;
pub use spread::Harm;
pub use stepwise::Stepwise;

/// The built-in engines; the first is the default.
pub const ENGINES: &[&dyn Engine] = &[&Stepwise, &LASSO, &GROUP_LASSO, &SPARSE_GROUP_LASSO];

/// The built-in engine that a user means by `name`.
pub fn by_name(name: &str) -> Result<&'static dyn Engine, names::Unknown> {
    let offered = ENGINES.iter().map(|engine| engine.name());
    Ok(ENGINES[names::find("engine", name, offered)?])
}
