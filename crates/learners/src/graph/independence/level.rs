//! Significance levels, on the scale of evidence.

use numerics::special::{chi_squared_tail, normal_quantile, normal_tail};

use super::for_sample;
use crate::graph::sample::DataKind;
use crate::graph::{Sample, Scan};

/// The smallest p-value that is computed as such.
const TINY: f64 = 1e-300;

/// A scan's steps multiply the threshold of alpha 0.01 by 2^¼. The first gives an alpha of about
/// 0.5, and the last is the last above [`TINY`].
const DENSEST_STEP: i32 = -8;
const SPARSEST_STEP: i32 = 15;

/// A scan ends where chance alone would give a node this many neighbours to condition on, since
/// the number of tests grows exponentially with them.
const MOST_CHANCE_NEIGHBOURS: f64 = 30.0;

/// Only Fisher's z shares its work among sets. Any other test needs high levels only for want of rows, so
/// past this many it allows fewer neighbours in proportion, down to the least.
const FEW_ROWS: f64 = 1000.0;
const LEAST_CHANCE_NEIGHBOURS: f64 = 5.0;

/// The evidence above which a test rejects independence at level `alpha`.
pub(crate) fn threshold(alpha: f64) -> f64 {
    -normal_quantile(alpha.max(TINY) / 2.0)
}

/// The evidence of a statistic that is χ² under independence.
pub(super) fn of_chi_squared(statistic: f64, df: usize) -> f64 {
    let (statistic, freedom) = (statistic.max(0.0), df as f64);
    if df == 1 {
        return statistic.sqrt();
    }
    let p_value = chi_squared_tail(statistic, freedom);
    if p_value > TINY {
        return threshold(p_value);
    }
    // The signed root of the deviance, which the z approaches this far out.
    let deviance = statistic - freedom - freedom * (statistic / freedom).ln();
    deviance.sqrt().max(threshold(TINY).next_up())
}

/// Values of `alpha`, from one that leaves no edge, or else the smallest there is, to about 0.5, or
/// less among many variables. It always passes 0.01.
pub(crate) fn scan(whole: &Sample) -> Scan {
    let mut test = for_sample(whole);
    let mut leaves_edge = |x: usize, step: i32| {
        let mut dependents = test.dependents(x, threshold(alpha_at(step))).into_iter();
        dependents.any(|y| !whole.constraints().is_fixed(x, y))
    };
    let mut sparsest = 0;
    for x in 0..whole.variables() {
        while sparsest < SPARSEST_STEP && leaves_edge(x, sparsest) {
            sparsest += 1;
        }
    }
    let share = match whole.kind() {
        DataKind::Continuous => 1.0,
        DataKind::Categorical | DataKind::Mixed => (FEW_ROWS / whole.rows() as f64).min(1.0),
    };
    let neighbours = (share * MOST_CHANCE_NEIGHBOURS).max(LEAST_CHANCE_NEIGHBOURS);
    let highest = neighbours / whole.variables() as f64;
    let densest = (DENSEST_STEP..0).find(|&step| alpha_at(step) <= highest);
    Scan {
        parameter: "alpha".to_owned(),
        values: (densest.unwrap_or(-1)..=sparsest)
            .rev()
            .map(alpha_at)
            .collect(),
    }
}

/// Keeps two significant digits.
fn alpha_at(step: i32) -> f64 {
    let alpha = 2.0 * normal_tail(threshold(0.01) * (f64::from(step) / 4.0).exp2());
    numerics::float::round(alpha, 2)
}
