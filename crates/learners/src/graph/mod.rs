//! Graph learners: scores, independence tests and searches.

mod boss;
mod contract;
mod counts;
mod custom;
mod dagma;
mod fci;
mod fges;
pub mod independence;
mod pc;
mod routes;
pub mod sample;
pub mod score;
mod screen;
mod undirected;

use dataset::names;

pub use boss::Boss;
pub use contract::{GraphLearner, Scan};
pub use custom::Custom;
pub use dagma::Dagma;
pub use fci::{Fci, Gfci};
pub use fges::Fges;
pub use pc::Pc;
pub use sample::Sample;
pub use undirected::{Glasso, Mb};

/// With less than this share of its variance left by others, a column follows from them.
const DETERMINED: f64 = 1e-9;

/// The built-in learners; the first is the default.
pub const LEARNERS: &[&dyn GraphLearner] = &[&Boss, &Fges, &Pc, &Fci, &Gfci, &Dagma, &Glasso, &Mb];

/// The built-in learner that a user means by `name`.
pub fn by_name(name: &str) -> Result<&'static dyn GraphLearner, names::Unknown> {
    let offered = LEARNERS.iter().map(|learner| learner.name());
    Ok(LEARNERS[names::find("learner", name, offered)?])
}
