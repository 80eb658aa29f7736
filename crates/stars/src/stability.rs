//! How stable the selections at one grid point are.

use resample::{Agreement, Counts, ItemCounts};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// κ counts once it is this many of its standard deviations on noise above 0.
const DEVIATIONS: f64 = 2.5;

/// The bounds on that. Among many candidates, a false alarm would return many items.
const LEAST_KAPPA: [f64; 2] = [0.05, 0.7];

/// The items that must replicate besides. A lone chance item is shared in a few splits at most.
const MARGIN: f64 = 0.2;

/// A penalty on weights, unlike a test's level, lets in more chance items the fewer the rows. So
/// halves favour too strong a penalty, unless their score is multiplied by this power of the items.
const SHRINKAGE_EXPONENT: f64 = 1.0 / 6.0;

/// What two fits must share to agree on an edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    /// That its nodes are adjacent.
    #[default]
    Adjacency,
    /// Its kind and direction too.
    Orientation,
}

/// The items that a fit could select.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Candidates {
    /// All of them: for a graph, p(p − 1)/2.
    pub all: u64,
    /// Those that knowledge leaves open.
    pub free: u64,
    /// Whether the fits shrink the weights of those that they select.
    pub shrunk: bool,
}

/// The summary of one grid point's counts that the rules choose by.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stability {
    /// D: the chance that two fits disagree on an item, averaged over all candidates.
    pub instability: f64,
    /// The mean number of items that a fit selected.
    pub mean_selected: f64,
    /// κ√m, where the two fits of a disjoint pair select m items each and κ is Cohen's: the share
    /// of them that replicate, beyond chance. It is 0 if that could be noise, and there is none
    /// without disjoint pairs.
    pub agreement: Option<f64>,
}

impl Stability {
    /// Summarises `counts`.
    pub fn of(counts: &Counts, candidates: Candidates, measure: Measure) -> Self {
        // Whole numbers, so that equally stable points tie exactly.
        let fits = u128::from(counts.succeeded());
        let square = |count: u32| u128::from(count).pow(2);
        let disagreeing_pairs = |item: ItemCounts<'_>| {
            let present: u128 = match measure {
                Measure::Adjacency => square(item.total()),
                Measure::Orientation => item.by_state().map(|(_, count)| square(count)).sum(),
            };
            fits * fits - present - square(counts.succeeded() - item.total())
        };
        let disagreeing: u128 = counts.items().map(disagreeing_pairs).sum();
        let comparisons = fits * fits * u128::from(candidates.all);

        Self {
            instability: disagreeing as f64 / comparisons.max(1) as f64,
            mean_selected: counts.mean_selected(),
            agreement: score(counts.agreement(), candidates, measure),
        }
    }
}

/// If κ is the precision, then κ√m is proportional to the geometric mean of precision and recall,
/// whatever the number of true items.
fn score(sums: Agreement, candidates: Candidates, measure: Measure) -> Option<f64> {
    let mean = |sum: u64| sum as f64 / sums.pairs as f64;
    let selected = mean(sums.sum) / 2.0;
    let shared = mean(match measure {
        Measure::Adjacency => sums.shared,
        Measure::Orientation => sums.shared_alike,
    });
    // Chance gives opposite signs half the time. That credit fades towards the complete graph,
    // which any data with dependence would otherwise choose.
    // Among two or three variables it may well be right, so chance is reckoned on four pairs.
    let free = candidates.free.max(4) as f64;
    let opposite = mean(sums.signed_product) * (1.0 - (selected / free).powi(2)) / 2.0;
    let by_chance = (mean(sums.product) - opposite) / free;
    let (replicated, possible) = (shared - by_chance, selected - by_chance);
    // Splits of the same rows are not independent, so more of them leave some variance.
    let deviation = ((0.1 + 1.0 / sums.pairs as f64) * by_chance).sqrt() / selected;
    let least = (DEVIATIONS * deviation).clamp(LEAST_KAPPA[0], LEAST_KAPPA[1]);
    let by_noise = MARGIN + least * possible;
    let kappa = if replicated > by_noise {
        replicated / possible
    } else {
        0.0
    };
    let exponent = 0.5 + f64::from(candidates.shrunk) * SHRINKAGE_EXPONENT;
    (sums.pairs > 0).then(|| kappa * selected.powf(exponent))
}
