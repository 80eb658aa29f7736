//! The tally of one setting over some replicates.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Agreement, Error, Item, Selection};

/// How often each item was selected at one setting.
///
/// Everything is an integer, so counts add up to the same in any order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    succeeded: u32,
    failures: BTreeMap<String, u32>,
    /// Item, state and count, in ascending order.
    items: Vec<(Item, u8, u32)>,
    agreement: Agreement,
}

/// How often one item was selected, by state.
#[derive(Debug, Clone, Copy)]
pub struct ItemCounts<'a>(&'a [(Item, u8, u32)]);

impl ItemCounts<'_> {
    /// The item.
    pub fn item(&self) -> Item {
        self.0[0].0
    }

    /// The number of fits that selected it.
    pub fn total(&self) -> u32 {
        self.by_state().map(|(_, count)| count).sum()
    }

    /// Each state that it was seen in, with its count.
    pub fn by_state(&self) -> impl Iterator<Item = (u8, u32)> {
        self.0.iter().map(|&(_, state, count)| (state, count))
    }
}

impl Counts {
    /// The number of fits that succeeded: the denominator of every proportion.
    pub fn succeeded(&self) -> u32 {
        self.succeeded
    }

    /// The number of fits that failed.
    pub fn failed(&self) -> u32 {
        self.failures.values().sum()
    }

    /// Every item that was ever selected, in ascending order.
    pub fn items(&self) -> impl Iterator<Item = ItemCounts<'_>> {
        self.items.chunk_by(|a, b| a.0 == b.0).map(ItemCounts)
    }

    /// The counts of `item`, if it was ever selected.
    pub fn item(&self, item: Item) -> Option<ItemCounts<'_>> {
        let from = &self.items[self.items.partition_point(|entry| entry.0 < item)..];
        let states = &from[..from.partition_point(|entry| entry.0 == item)];
        (!states.is_empty()).then_some(ItemCounts(states))
    }

    /// The number of fits that selected `item`.
    pub fn count(&self, item: Item) -> u32 {
        self.item(item).map_or(0, |counts| counts.total())
    }

    /// The share of the successful fits that selected `item`.
    pub fn proportion(&self, item: Item) -> f64 {
        self.share(self.count(item))
    }

    /// `count` as a share of the successful fits.
    pub fn share(&self, count: u32) -> f64 {
        f64::from(count) / f64::from(self.succeeded.max(1))
    }

    /// The mean number of items that a fit selected.
    pub fn mean_selected(&self) -> f64 {
        let total: u64 = self.items.iter().map(|entry| u64::from(entry.2)).sum();
        total as f64 / f64::from(self.succeeded.max(1))
    }

    /// What disjoint pairs of subsamples agreed on.
    pub fn agreement(&self) -> Agreement {
        self.agreement
    }

    /// Fails if more than a tenth of the fits failed. Otherwise returns a warning for each cause
    /// of failure.
    pub fn check_failures(&self) -> Result<Vec<String>, Error> {
        let (failed, total) = (self.failed(), self.failed() + self.succeeded);
        let commonest = self.failures.iter().max_by_key(|&(_, count)| count);
        if let Some((cause, _)) = commonest.filter(|_| 10 * failed > total) {
            return Err(Error::TooManyFailures {
                failed,
                total,
                cause: cause.clone(),
            });
        }
        let warning = |(cause, count)| {
            format!("{count} of {total} fits failed and were not counted, because {cause}")
        };
        Ok(self.failures.iter().map(warning).collect())
    }

    /// Adds the counts of other replicates.
    pub fn add(&mut self, other: &Self) {
        self.succeeded += other.succeeded;
        for (cause, count) in &other.failures {
            *self.failures.entry(cause.clone()).or_default() += count;
        }
        // The stable sort merges two sorted runs in linear time.
        self.items.extend_from_slice(&other.items);
        self.items.sort_by_key(|&(item, state, _)| (item, state));
        self.items.dedup_by(|later, kept| {
            let same = (later.0, later.1) == (kept.0, kept.1);
            kept.2 += if same { later.2 } else { 0 };
            same
        });
        self.agreement += other.agreement;
    }

    /// Whether the counts could have come from fits, which those of a damaged file may not.
    pub(crate) fn is_sound(&self) -> bool {
        let total = |item: ItemCounts<'_>| {
            item.by_state()
                .map(|(_, count)| u64::from(count))
                .sum::<u64>()
        };
        self.items.is_sorted()
            && self
                .items()
                .all(|item| total(item) <= self.succeeded.into())
    }

    /// The counts of one fit: what it selected, or why it failed.
    pub fn of_fit(fit: &Result<Selection, String>) -> Self {
        match fit {
            Ok(selection) => Self {
                succeeded: 1,
                items: Vec::from_iter(
                    selection
                        .items()
                        .iter()
                        .map(|&(item, state)| (item, state, 1)),
                ),
                ..Self::default()
            },
            Err(cause) => Self {
                failures: BTreeMap::from([(cause.clone(), 1)]),
                ..Self::default()
            },
        }
    }

    /// The counts of a disjoint pair of fits. The sorted items `fixed` are no evidence of agreement.
    pub(crate) fn of_pair(fits: [&Result<Selection, String>; 2], fixed: &[Item]) -> Self {
        let mut counts = Self::of_fit(fits[0]);
        counts.add(&Self::of_fit(fits[1]));
        if let [Ok(first), Ok(second)] = fits {
            counts.agreement = Agreement::of_pair(first, second, fixed);
        }
        counts
    }
}
