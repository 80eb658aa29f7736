//! Random streams that depend on what they are for, never on the order of work.

use rand::SeedableRng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A seeded random number generator.
pub type Stream = rand_chacha::ChaCha8Rng;

/// The one number from which all of a run's randomness follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Seed(pub u64);

impl Default for Seed {
    fn default() -> Self {
        Self(1)
    }
}

/// What a stream is for. The numbers are part of the key, so they never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Choosing a replicate's rows.
    Rows = 1,
    /// A learner's own choices within a replicate.
    Learner = 2,
    /// A learner's own choices on all rows.
    FinalFit = 3,
    /// Redrawing correlated columns.
    Draws = 4,
    /// Splitting rows into folds.
    Folds = 5,
    /// Simulating data.
    Simulation = 6,
    /// Randomising the quantile residuals of a discrete response.
    Residuals = 7,
    /// Shuffling columns, to see what noise gives.
    Shuffle = 8,
}

impl Seed {
    /// The stream for one purpose, replicate and column; streams with different keys are
    /// independent.
    pub fn stream(self, purpose: Purpose, replicate: u64, column: u64) -> Stream {
        let words = [self.0, purpose as u64, replicate, column].map(u64::to_le_bytes);
        let mut key = [0; 32];
        key.copy_from_slice(words.as_flattened());
        Stream::from_seed(key)
    }
}
