//! How stable the selections at one grid point are.

use resample::{Agreement, Counts, ItemCounts};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The complete graph agrees with itself by chance alone. Among two or three variables it may well
/// be right, so chance is reckoned on at least this many candidates.
const FEWEST_CANDIDATES: u64 = 4;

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
}

/// The summary of one grid point's counts that the rules choose by.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Stability {
    /// D: the chance that two fits disagree on an item, averaged over all candidates.
    pub instability: f64,
    /// The mean number of items that a fit selected.
    pub mean_selected: f64,
    /// κ√m, where each fit of a disjoint pair selects m items, and Cohen's κ is the share of them
    /// that the other has too, beyond random picks. If κ is the precision, this is proportional to
    /// the geometric mean of precision and recall. There is none without disjoint pairs.
    pub agreement: Option<f64>,
    /// κ.
    pub replicated: f64,
    /// √(1 − κ + 1/m): about how far other data could move the agreement. Only the items that fail
    /// to replicate can, and one more.
    pub doubt: f64,
    /// The number of disjoint pairs.
    pub splits: u64,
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

        let sums = counts.agreement();
        let (kappa, selected) = kappa(sums, candidates, measure);
        Self {
            instability: disagreeing as f64 / comparisons.max(1) as f64,
            mean_selected: counts.mean_selected(),
            agreement: (sums.pairs > 0).then(|| kappa * selected.sqrt()),
            replicated: kappa,
            doubt: (1.0 - kappa + 1.0 / selected.max(1.0)).sqrt(),
            splits: sums.pairs,
        }
    }

    /// Whether other data could not take all the agreement away.
    pub(crate) fn is_beyond_doubt(self) -> bool {
        self.agreement > Some(self.doubt)
    }

    /// A point whose agreement trails this one's by less than this nearly wins.
    pub(crate) fn window(self) -> f64 {
        self.doubt / 2.0
    }

    /// About how far other splits of the same data could move the agreement.
    pub(crate) fn margin(self) -> f64 {
        self.doubt / (self.splits.max(1) as f64).sqrt()
    }
}

/// κ, and the mean number of free items in a fit.
fn kappa(sums: Agreement, candidates: Candidates, measure: Measure) -> (f64, f64) {
    let mean = |sum: u64| sum as f64 / sums.pairs.max(1) as f64;
    let selected = mean(sums.sum) / 2.0;
    let shared = mean(match measure {
        Measure::Adjacency => sums.shared,
        Measure::Orientation => sums.shared_alike,
    });
    // Random picks have opposite signs half the time. That credit fades towards the complete graph,
    // which any data with dependence would otherwise choose.
    let free = candidates.free.max(FEWEST_CANDIDATES) as f64;
    let opposite = mean(sums.signed_product) * (1.0 - (selected / free).powi(2)) / 2.0;
    let at_random = (mean(sums.product) - opposite) / free;
    // With nothing to explain this is 0/0, and `max` drops the NaN.
    (
        ((shared - at_random) / (selected - at_random)).max(0.0),
        selected,
    )
}
