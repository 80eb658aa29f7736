//! The contract between the replicate runner and whatever it fits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Purpose, Seed, Stream, Support, View};

/// Anything that selects items from a view of its data.
pub trait Learner: Sync {
    /// One point along the path of fits.
    type Setting: Sync;
    /// The work on a view that serves every setting, such as its covariance matrix.
    type Prepared;

    /// Does the work that all settings share.
    fn prepare(&self, view: View<'_>) -> Result<Self::Prepared, Failure>;

    /// Fits one setting from a cold start.
    fn fit(&self, prepared: &Self::Prepared, setting: &Self::Setting, context: &mut Context)
    -> Fit;

    /// Fits every setting, returning one result for each, in order. Settings come sparsest first,
    /// so an override can start each fit from the last.
    fn fit_path(
        &self,
        prepared: &Self::Prepared,
        settings: &[Self::Setting],
        context: &mut Context,
    ) -> Vec<Fit> {
        let fits = settings.iter();
        fits.map(|setting| self.fit(prepared, setting, context))
            .collect()
    }
}

/// What one fit selected, or why it failed.
pub type Fit = Result<Selection, Failure>;

/// The number of an edge or a term, in the learner's own numbering.
pub type Item = u64;

/// The items that one fit selected, each in one state: an edge's kind, or a term's sign.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Selection {
    items: Vec<(Item, u8)>,
    supports: Vec<Support>,
}

impl Selection {
    /// The items and their states, in ascending order of item.
    pub fn items(&self) -> &[(Item, u8)] {
        &self.items
    }

    /// The state of `item`, if it was selected.
    pub fn state(&self, item: Item) -> Option<u8> {
        let found = self.items.binary_search_by_key(&item, |&(item, _)| item);
        found.ok().map(|position| self.items[position].1)
    }

    pub(crate) fn supported(&self) -> impl Iterator<Item = (Item, u8, Support)> {
        let items = self.items.iter().zip(&self.supports);
        items.map(|(&(item, state), &support)| (item, state, support))
    }
}

impl FromIterator<((Item, u8), Support)> for Selection {
    fn from_iter<I: IntoIterator<Item = ((Item, u8), Support)>>(items: I) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        items.sort_unstable();
        items.dedup_by_key(|&mut ((item, _), _)| item);
        let (items, supports) = items.into_iter().unzip();
        Self { items, supports }
    }
}

impl FromIterator<(Item, u8)> for Selection {
    fn from_iter<I: IntoIterator<Item = (Item, u8)>>(items: I) -> Self {
        let unchecked = |item| (item, Support::Unsigned);
        items.into_iter().map(unchecked).collect()
    }
}

/// Why a fit gave no answer.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The run was cancelled.
    #[error("the run was cancelled")]
    Cancelled,
    /// The fit failed on this view, and the run goes on. Failures are counted by their text.
    #[error("{0}")]
    Fit(String),
}

/// What a fit is handed besides its data.
#[derive(Debug, Clone)]
pub struct Context {
    /// The source of the fit's random choices.
    pub stream: Stream,
    /// To be checked several times a second.
    pub cancel: Cancel,
    /// Whether the fit has the rayon pool to itself. Replicates do not, and stay on their thread.
    pub parallel: bool,
}

impl Context {
    /// The context of a lone fit, such as the one on all rows.
    pub fn lone(seed: Seed, cancel: Cancel) -> Self {
        Self {
            stream: seed.stream(Purpose::FinalFit, 0, 0),
            cancel,
            parallel: true,
        }
    }

    /// The context of one subsample: this `part` of a `draw`.
    pub fn of_subsample(seed: Seed, (draw, part): (u32, usize), cancel: Cancel) -> Self {
        Self {
            stream: seed.stream(Purpose::Learner, draw.into(), part as u64),
            cancel,
            parallel: false,
        }
    }
}

/// A flag that stops a run from another thread. Clones share it.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks the run to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Fails once the run has been asked to stop.
    pub fn check(&self) -> Result<(), Failure> {
        if self.0.load(Ordering::Relaxed) {
            return Err(Failure::Cancelled);
        }
        Ok(())
    }
}
