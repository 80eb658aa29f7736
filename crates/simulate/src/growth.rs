//! Children's weights at several sites, for a growth chart.
//!
//! ```
//! use resample::Seed;
//! use simulate::growth::{Options, generate};
//!
//! let simulated = generate(&Options::default(), Seed(7))?;
//! assert_eq!((simulated.table.rows(), simulated.sites.len()), (3000, 30));
//! # Ok::<(), simulate::growth::Error>(())
//! ```

use dataset::{Column, Factor, Table};
use gamlss::Family;
use rand::RngExt;
use rand_distr::StandardNormal;
use resample::{Purpose, Seed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits;

/// The standard deviations of the sites' effects on ln μ and on ln σ.
const SPREADS: [f64; 2] = [0.04, 0.12];
/// The Box–Cox power, which makes weights skewed to the right.
const POWER: f64 = -0.6;

/// The size of a study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Options {
    /// The number of rows.
    pub rows: usize,
    /// The number of sites. The last has a single row.
    pub sites: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rows: 3000,
            sites: 30,
        }
    }
}

/// No study can be drawn.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The options describe none.
    #[error("give at least 2 sites, and from as many rows up to {}", limits::CELLS / 4)]
    Size,
    /// The system would not give the memory for its table.
    #[error("{0}")]
    Memory(String),
}

/// A study, and what sets its sites apart.
#[derive(Debug, Clone)]
pub struct Simulated {
    /// `site`, `sex`, `age` in years up to 10, and `weight` in kilograms, which follows `BCCGo`.
    pub table: Table,
    /// In the order of their names.
    pub sites: Vec<Site>,
}

/// One site's true random effects.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Site {
    /// Its name.
    pub site: String,
    /// What it adds to ln μ.
    pub mu: f64,
    /// What it adds to ln σ.
    pub sigma: f64,
}

/// Draws a study. The curves are smooth inventions of about the right size, and no reference.
pub fn generate(options: &Options, seed: Seed) -> Result<Simulated, Error> {
    let &Options { rows, sites } = options;
    if sites < 2 || !(sites..=limits::CELLS / 4).contains(&rows) {
        return Err(Error::Size);
    }
    // A site's names take far more than its numbers.
    let room = limits::check_memory(8 * rows + 32 * sites);
    room.map_err(|error| Error::Memory(error.to_string()))?;
    let mut stream = seed.stream(Purpose::Simulation, 0, 0);
    let site = |number: usize| {
        let [mu, sigma] = SPREADS.map(|spread| spread * stream.sample::<f64, _>(StandardNormal));
        let site = format!("site{number:0digits$}", digits = sites.to_string().len());
        Site { site, mu, sigma }
    };
    let sites: Vec<Site> = (1..=sites).map(site).collect();
    let last = sites.len() - 1;
    let places = Vec::from_iter((0..rows).map(|row| row * last / (rows - 1)));

    let family: Family = "BCCGo".parse().expect("a family");
    let (mut sexes, mut ages, mut weights) = (Vec::new(), Vec::new(), Vec::new());
    for site in places.iter().map(|&place| &sites[place]) {
        let (is_boy, age) = (
            stream.random(),
            f64::from(stream.random_range(0..=1000)) / 100.0,
        );
        let (infancy, spurt) = if is_boy { (5.6, 0.05) } else { (4.9, 0.08) };
        let median = 3.3 + infancy * -(-2.0 * age).exp_m1() + age * (1.7 + spurt * age);
        let spread = 0.1 + 0.005 * age + 0.03 * (-2.0 * age).exp();
        let law = family.at(&[median * site.mu.exp(), spread * site.sigma.exp(), POWER]);
        sexes.push(Some(if is_boy { "boy" } else { "girl" }));
        ages.push(age);
        weights.push((100.0 * law.draw(&mut stream)).round() / 100.0);
    }
    let names = places.iter().map(|&place| Some(sites[place].site.as_str()));
    let table = Table::new(vec![
        Column::categorical("site", Factor::from_labels(names)),
        Column::categorical("sex", Factor::from_labels(sexes)),
        Column::numeric("age", ages),
        Column::numeric("weight", weights),
    ]);
    Ok(Simulated {
        table: table.expect("distinct names and equal lengths"),
        sites,
    })
}
