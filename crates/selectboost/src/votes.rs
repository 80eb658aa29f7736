//! The subsamples' findings, as items of a tally.
//!
//! A figure is the state of its item, on a ladder of fixed steps, so that tallies stay integers.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use learners::regression::{Finding, TermData};
use resample::{Counts, Item, ItemCounts};

/// The z between two rungs.
const RUNG: f64 = 0.05;
/// The vote passes over one in so many subsamples at each end. What leaving out rows does to z cancels
/// in a mean far better than in a median, but a few lucky models must give no support.
const TRIMMED_ONE_IN: u32 = 5;
/// A risk's rung is this times its root, since small risks need the finer steps.
const TOP_RUNG: f64 = u8::MAX as f64;

/// What is tallied of each term. These items follow the terms' own and the clusters'.
#[derive(Clone, Copy)]
enum Figure {
    Z = 2,
    /// Of a term in the model.
    Risk,
    /// That it is in the model, or a plausible rival of a term that is.
    HasPlace,
    /// That the subsample made tests at all. The first term alone has this one.
    Tested,
}

#[derive(Clone, Copy)]
pub(crate) struct Ballot {
    terms: Item,
}

impl Ballot {
    pub(crate) fn new(data: &TermData) -> Self {
        let terms = data.terms().len() as Item;
        Self { terms }
    }

    fn item(self, figure: Figure, term: usize) -> Item {
        figure as Item * self.terms + term as Item
    }

    /// One subsample's items. A term that `is_unseated` keeps its place, but not its own vote.
    pub(crate) fn cast(
        self,
        findings: &[Finding],
        is_unseated: impl Fn(&Finding) -> bool,
    ) -> BTreeMap<Item, u8> {
        let mut items = BTreeMap::from([(self.item(Figure::Tested, 0), 0)]);
        let mut mark =
            |figure, term, rung: f64| items.insert(self.item(figure, term), rung.round() as u8);
        for finding in findings {
            let (term, z) = (finding.term, finding.z);
            if !is_unseated(finding) {
                mark(Figure::Z, term, z / RUNG);
            }
            if finding.is_held {
                mark(Figure::Risk, term, TOP_RUNG * finding.risk().sqrt());
                mark(Figure::HasPlace, term, 0.0);
            }
            for &(rival, _) in &finding.rivals {
                mark(Figure::HasPlace, rival, 0.0);
            }
        }
        items
    }

    /// The typical z of `term`.
    pub(crate) fn z(self, counts: &Counts, term: usize) -> f64 {
        let tested = counts.count(self.item(Figure::Tested, 0));
        let rungs = counts.item(self.item(Figure::Z, term));
        rungs.map_or(0.0, |rungs| RUNG * trimmed_mean(rungs, tested))
    }

    /// The risk of `term` over the models that held it. They are averaged as roots, since the noise
    /// of subsampling would inflate a plain mean of likelihood ratios.
    pub(crate) fn risk(self, counts: &Counts, term: usize) -> f64 {
        counts
            .item(self.item(Figure::Risk, term))
            .map_or(0.0, |item| {
                let rungs = item
                    .by_state()
                    .map(|(rung, count)| f64::from(rung) * f64::from(count));
                (rungs.sum::<f64>() / f64::from(item.total()) / TOP_RUNG).powi(2)
            })
    }

    /// The share of the models that held `term`.
    pub(crate) fn share_held(self, counts: &Counts, term: usize) -> f64 {
        counts.proportion(self.item(Figure::Risk, term))
    }

    /// The share of the models that held `term`, or one that it could stand for.
    pub(crate) fn share_with_place(self, counts: &Counts, term: usize) -> f64 {
        counts.proportion(self.item(Figure::HasPlace, term))
    }
}

/// The mean rung of `item` over `all` subsamples, without those at either end. It is 0 in one
/// that lacks the item.
fn trimmed_mean(item: ItemCounts<'_>, all: u32) -> f64 {
    let all = all.max(item.total());
    let trimmed = (all + 1) / TRIMMED_ONE_IN;
    let absent = repeat_n(0, (all - item.total()) as usize);
    let rungs = item
        .by_state()
        .flat_map(|(rung, count)| repeat_n(rung, count as usize));
    let kept = all - 2 * trimmed;
    let middle = absent
        .chain(rungs)
        .skip(trimmed as usize)
        .take(kept as usize);
    middle.map(f64::from).sum::<f64>() / f64::from(kept)
}
