//! What to simulate.

use rand::RngExt;
use rand_distr::{Exp1, StandardNormal, StudentT};
use resample::Stream;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::{CELLS, EDGES, check_memory};

/// The size and character of a simulated graph and its data.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub variables: usize,
    /// The number of further, unobserved variables, each a cause of two columns of a DAG.
    pub latents: usize,
    /// The graph's shape.
    pub structure: Structure,
    /// The mean degree of a random or scale-free graph; 0 gives pure noise.
    pub degree: f64,
    /// The smallest absolute edge weight.
    pub min_weight: f64,
    /// The largest absolute edge weight.
    pub max_weight: f64,
    /// The distribution of each variable's own noise.
    pub noise: Noise,
    /// The share of the columns that are cut into three categories.
    pub categorical_share: f64,
    /// The share of the cells that are missing, completely at random.
    pub missing_share: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rows: 1000,
            variables: 20,
            latents: 0,
            structure: Structure::Random,
            degree: 4.0,
            min_weight: 0.25,
            max_weight: 1.0,
            noise: Noise::Gaussian,
            categorical_share: 0.0,
            missing_share: 0.0,
        }
    }
}

/// A graph's shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Structure {
    /// Every pair is as likely to be an edge.
    Random,
    /// Grown by preferential attachment.
    ScaleFree,
    /// Stars of ten nodes.
    Hub,
    /// One path through all nodes.
    Chain,
}

/// A distribution with mean 0 and variance 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Noise {
    /// Normal.
    Gaussian,
    /// Exponential.
    Skewed,
    /// Student's t with 4 degrees of freedom.
    HeavyTailed,
}

impl Noise {
    pub(super) fn draw(self, count: usize, stream: &mut Stream) -> Vec<f64> {
        let t = StudentT::new(4.0).expect("positive degrees of freedom");
        let draw = |_| match self {
            Self::Gaussian => stream.sample(StandardNormal),
            Self::Skewed => stream.sample::<f64, _>(Exp1) - 1.0,
            Self::HeavyTailed => stream.sample(t) * std::f64::consts::FRAC_1_SQRT_2,
        };
        (0..count).map(draw).collect()
    }
}

/// The options describe nothing that can be simulated.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("cannot simulate this; {0}")]
pub struct Error(String);

impl Options {
    /// Checks them for a simulation that holds so many `columns` at once.
    pub(super) fn check(&self, columns: usize) -> Result<(), Error> {
        let require =
            |holds: bool, advice: &str| holds.then_some(()).ok_or_else(|| Error(advice.to_owned()));
        require(
            self.rows >= 2 && self.variables >= 2,
            "ask for at least 2 rows and 2 variables",
        )?;
        require(
            self.rows.saturating_mul(self.variables) <= CELLS,
            &format!("keep rows × variables within the limit of {CELLS}"),
        )?;
        require(
            (0.0..=2.0 * EDGES as f64).contains(&(self.degree * self.variables as f64)),
            &format!("give a degree from 0 up, within the limit of {EDGES} edges"),
        )?;
        require(
            0.0 < self.min_weight && self.min_weight <= self.max_weight && self.max_weight <= 10.0,
            "give weights with 0 < min_weight ≤ max_weight ≤ 10",
        )?;
        require(
            self.latents <= self.variables,
            "ask for no more latents than variables",
        )?;
        let shares = [self.categorical_share, self.missing_share];
        require(
            shares.iter().all(|share| (0.0..=1.0).contains(share)),
            "give shares from 0 to 1",
        )?;
        check_memory(self.rows * columns).map_err(|error| Error(error.to_string()))
    }
}
