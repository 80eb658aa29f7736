//! What to simulate.

use gamlss::family::Support;
use gamlss::{Family, Parameter};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::{CELLS, check_memory};

const TRIALS: u32 = 1_000_000;

/// The shape of a simulated regression. By default, 3 of 20 independent candidates drive the mean
/// of 500 normal responses, and 2 others their spread.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The distribution of the response.
    #[schemars(with = "String")]
    pub family: Family,
    /// The number of rows.
    pub rows: usize,
    /// The number of predictors, true and false.
    pub candidates: usize,
    /// How the candidates are correlated.
    pub design: Design,
    /// The design's correlation: 0.7, or 0.98 for near-duplicates, unless given.
    pub correlation: Option<f64>,
    /// The number of candidates in a block.
    pub block: usize,
    /// Whether numeric candidates are log-normal instead of normal. Their mean is 0 and their
    /// variance 1 either way.
    pub skewed: bool,
    /// How many of the last candidates without an effect are factors.
    pub factors: usize,
    /// How many candidates drive μ, σ, ν and τ, of those that the family has.
    /// They are spread evenly over the candidates, and their signs alternate.
    #[serde(deserialize_with = "padded")]
    #[schemars(with = "Vec<usize>")]
    pub terms: [usize; 4],
    /// The shape of the effects.
    pub shape: Shape,
    /// An effect's |z| over √rows. At 0, the response is pure noise.
    pub strength: f64,
    /// If any are given, these effects replace those of `terms`, `shape` and `strength`.
    #[schemars(skip)]
    pub effects: Vec<Effect>,
    /// The number of equal groups of consecutive rows, if rows are not independent.
    pub groups: Option<usize>,
    /// The correlation within a group, of each candidate and of the response's noise.
    pub intraclass: f64,
    /// The number of binomial trials: 1 for `BI` and 10 for `BB`, unless given.
    pub trials: Option<u32>,
}

fn padded<'de, D: serde::Deserializer<'de>>(counts: D) -> Result<[usize; 4], D::Error> {
    let mut counts = Vec::deserialize(counts)?;
    counts.resize(counts.len().max(4), 0);
    let too_many = |_| serde::de::Error::custom("give at most four numbers, for μ, σ, ν and τ");
    counts.try_into().map_err(too_many)
}

/// How the candidates are correlated.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Design {
    /// Not at all.
    #[default]
    Independent,
    /// By ρᵈ, for candidates d places apart.
    Autoregressive,
    /// By ρ within each block of consecutive candidates.
    Block,
    /// In pairs: `x1` with `x2`, `x3` with `x4`, and so on.
    NearDuplicate,
}

/// How a parameter depends on a candidate.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// Along a line.
    #[default]
    Linear,
    /// The candidate is a factor of three equally likely levels.
    Factor,
    /// Along a U, which no line can find.
    Smooth,
}

/// One candidate's effect on one parameter.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    /// The parameter.
    pub parameter: Parameter,
    /// The candidate's number, from 1.
    pub candidate: usize,
    /// The shape.
    #[serde(default)]
    pub shape: Shape,
    /// The effect's signed standard deviation, in standard errors of the parameter from one row.
    /// So in any family its test statistic is about strength × √rows, or less for a parameter
    /// about which rows say little.
    pub strength: f64,
}

/// The options cannot be simulated.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An option is outside its range.
    #[error("`{option}` must be {wanted}")]
    Range {
        /// Its name.
        option: &'static str,
        /// Its range.
        wanted: String,
    },
    /// The effects push a parameter out of its range.
    #[error("the effects are too strong for family {0}; lower `strength`")]
    TooStrong(Family),
    /// The system would not give the memory for the table.
    #[error("{0}")]
    Memory(String),
    /// The family does not go with the effects.
    #[error(transparent)]
    Model(#[from] gamlss::Error),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            family: Family::default(),
            rows: 500,
            candidates: 20,
            design: Design::default(),
            correlation: None,
            block: 5,
            skewed: false,
            factors: 0,
            terms: [3, 2, 0, 0],
            shape: Shape::default(),
            strength: 0.4,
            effects: Vec::new(),
            groups: None,
            intraclass: 0.5,
            trials: None,
        }
    }
}

impl Options {
    /// Checks every option, and lists the effects that are not zero.
    pub(super) fn checked_effects(&self) -> Result<Vec<Effect>, Error> {
        let cells = self.rows.saturating_mul(self.candidates.saturating_add(1));
        let most = gamlss::limits::TERMS;
        let is_binomial = self.family.support() == Support::Binomial;
        need(self.rows >= 1, "rows", "at least 1")?;
        need(
            (1..=most).contains(&self.candidates),
            "candidates",
            format!("from 1 to {most}"),
        )?;
        need(
            cells <= CELLS,
            "rows",
            format!("few enough for at most {CELLS} cells"),
        )?;
        // Besides the table, there are the parameters' predictors and the noise.
        check_memory(cells + 6 * self.rows).map_err(|error| Error::Memory(error.to_string()))?;
        need(
            (0.0..=1.0).contains(&self.resolved_correlation()),
            "correlation",
            "from 0 to 1",
        )?;
        need(
            (0.0..=1.0).contains(&self.intraclass),
            "intraclass",
            "from 0 to 1",
        )?;
        need(self.block >= 1, "block", "at least 1")?;
        need(
            self.factors <= self.candidates,
            "factors",
            "at most `candidates`",
        )?;
        let groups_fit = self
            .groups
            .is_none_or(|groups| (2..=self.rows).contains(&groups));
        need(groups_fit, "groups", "from 2 to `rows`")?;
        let trials_fit = self
            .trials
            .is_none_or(|n| is_binomial && (1..=TRIALS).contains(&n));
        need(
            trials_fit,
            "trials",
            format!("from 1 to {TRIALS}, and only for BI or BB"),
        )?;

        let mut effects = match self.effects[..] {
            [] if self.strength == 0.0 => Vec::new(),
            [] => self.spread_effects()?,
            _ => self.effects.clone(),
        };
        effects.retain(|effect| effect.strength != 0.0);
        let mut is_factor = vec![None; self.candidates];
        for effect in &effects {
            self.family
                .check_parameter(effect.parameter)
                .map_err(gamlss::Error::from)?;
            need(effect.strength.is_finite(), "strength", "a finite number")?;
            let exists = (1..=self.candidates).contains(&effect.candidate);
            need(exists, "candidate", "from 1 to `candidates`")?;
            let factor = effect.shape == Shape::Factor;
            let agrees = *is_factor[effect.candidate - 1].get_or_insert(factor) == factor;
            need(
                agrees,
                "shape",
                "`factor` for all of a candidate's effects or for none",
            )?;
        }
        Ok(effects)
    }

    fn spread_effects(&self) -> Result<Vec<Effect>, Error> {
        let counts = || self.family.parameters().iter().zip(self.terms);
        let total = counts().fold(0, |sum: usize, (_, count)| sum.saturating_add(count));
        let wanted = format!("at least {total}, the number of true `terms`");
        need(total <= self.candidates, "candidates", wanted)?;
        let parameters = counts().flat_map(|(&parameter, count)| vec![parameter; count]);
        let effect = |(k, parameter): (usize, Parameter)| Effect {
            parameter,
            candidate: 1 + k * self.candidates / total,
            shape: self.shape,
            strength: [self.strength, -self.strength][k % 2],
        };
        Ok(parameters.enumerate().map(effect).collect())
    }

    pub(super) fn resolved_correlation(&self) -> f64 {
        let usual = if self.design == Design::NearDuplicate {
            0.98
        } else {
            0.7
        };
        self.correlation.unwrap_or(usual)
    }

    /// One trial says nothing about a binomial family's dispersion.
    pub(super) fn resolved_trials(&self) -> f64 {
        let dispersed =
            self.family.support() == Support::Binomial && self.family.parameters().len() > 1;
        f64::from(self.trials.unwrap_or(if dispersed { 10 } else { 1 }))
    }

    pub(super) fn group_of(&self, row: usize) -> usize {
        row * self.groups.unwrap_or(1) / self.rows
    }
}

fn need(holds: bool, option: &'static str, wanted: impl Into<String>) -> Result<(), Error> {
    holds.then_some(()).ok_or_else(|| Error::Range {
        option,
        wanted: wanted.into(),
    })
}
