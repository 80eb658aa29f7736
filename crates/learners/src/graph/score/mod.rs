//! Decomposable scores, and what the searches over them share.
//!
//! A DAG's score is the sum over its *families*, each a node with its parents. Scores are on the
//! scale of twice a log-likelihood, larger is better, and a node without parents scores 0.

mod categorical;
mod counter;
mod criterion;
mod families;
mod formula;
mod gaussian;
mod panel;
mod regression;
mod search;
mod support;
mod tables;
#[cfg(test)]
pub(super) mod testing;
#[cfg(test)]
mod tests;

use graph_core::Dag;

use super::Sample;
use crate::settings::Settings;
pub(super) use criterion::{Criterion, Scores, parameters, scan, scan_down_to};
pub(super) use families::{Families, Family};
pub(super) use search::ScoreSearch;
pub use support::edge_support;

/// Differences of scores up to this size count as ties. Equivalent DAGs differ by rounding.
pub(super) const TOLERANCE: f64 = 1e-3;

/// The fewest rows for each column, or each combination of levels, of a node's parents.
const ROWS_PER_PARENT: usize = 5;

/// How much better `dag` scores on `sample` than the empty graph, under the settings of `boss` or
/// `fges`.
///
/// # Panics
/// If the settings are another learner's, or the DAG has more nodes than the sample has variables.
pub fn gain(sample: &Sample, settings: &Settings, dag: &Dag) -> f64 {
    let mut score = Scores::of(sample).under(Criterion::of(sample, settings));
    let family = |node| score.family(node, dag.parents(node));
    (0..dag.nodes()).map(family).sum()
}

/// What the BIC charges for one coefficient. The cap keeps multiples of it finite.
pub(super) fn coefficient_cost(penalty: f64, rows: usize) -> f64 {
    (penalty * (rows as f64).ln()).min(f32::MAX.into())
}

/// The coefficients of an edge between two variables of the mean width.
fn coefficients_per_edge(sample: &Sample) -> f64 {
    (sample.columns() as f64 / sample.variables() as f64).powi(2)
}

/// A decomposable score on one sample.
///
/// It is asked about a family and then about all its one-parent changes at once, so that it can
/// share the work between them.
trait Score {
    /// The score of `node` with the ascending `parents`. This becomes the current family.
    fn family(&mut self, node: usize, parents: &[usize]) -> f64;

    /// Appends the removal of each of the current family's parents, ascending.
    fn removals(&mut self, changes: &mut Vec<Change>);

    /// Appends each addition to the current family that raises its score and leaves enough rows,
    /// ascending.
    fn additions(&mut self, changes: &mut Vec<Change>);

    /// Like [`Score::additions`], but a parent may also take the place of another, and then has
    /// the gain of that exchange. This matters where parents multiply the parameters: a poor one
    /// then makes a better one too dear to add.
    fn additions_or_exchanges(&mut self, changes: &mut Vec<Change>) {
        self.additions(changes);
    }

    /// Roughly what a parent that explains nothing costs.
    fn edge_cost(&self) -> f64;
}

/// The addition or removal of one parent. Searches keep millions, so the fields are narrow.
#[derive(Debug, Clone, Copy)]
pub(super) struct Change {
    parent: u32,
    gain: f32,
}

impl Change {
    fn new(parent: usize, gain: f64) -> Self {
        Self {
            parent: parent as u32,
            gain: gain as f32,
        }
    }

    pub(super) fn parent(&self) -> usize {
        self.parent as usize
    }

    /// By how much the family's score rises.
    pub(super) fn gain(&self) -> f64 {
        self.gain.into()
    }

    /// The [best](Self::best) of the changes whose parent `is_candidate`. No branch depends on that,
    /// since it cannot be predicted.
    fn best_of(changes: &[Self], is_candidate: impl Fn(usize) -> bool) -> Option<Self> {
        // The bits of positive numbers are in their order.
        let key = |change: &Self| {
            let key = u64::from(change.gain.max(0.0).to_bits()) << 32 | u64::from(!change.parent);
            key * u64::from(is_candidate(change.parent()))
        };
        let best = changes.iter().map(key).max()?;
        let (parent, gain) = (!(best as u32), f32::from_bits((best >> 32) as u32));
        (gain > 0.0).then_some(Self { parent, gain })
    }

    /// The change that gains most, if one gains anything; of equals, the first.
    pub(super) fn best<'a>(changes: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut best = Self::new(0, 0.0);
        for change in changes {
            if change.gain > best.gain {
                best = *change;
            }
        }
        (best.gain > 0.0).then_some(best)
    }
}
