//! From linear predictors to each row's distribution.

use crate::Spec;
use crate::family::{Distribution, Link, Support};

/// The value of each parameter in each row.
pub(super) struct Parameters<'a> {
    spec: &'a Spec,
    pub values: Vec<Vec<f64>>,
    pub trials: Option<&'a [f64]>,
}

impl<'a> Parameters<'a> {
    pub(super) fn new(
        spec: &'a Spec,
        links: &[Link],
        mut eta: Vec<Vec<f64>>,
        trials: Option<&'a [f64]>,
    ) -> Self {
        for (link, eta) in links.iter().zip(&mut eta) {
            eta.iter_mut().for_each(|eta| *eta = link.inverse(*eta));
        }
        Self {
            spec,
            values: eta,
            trials,
        }
    }

    /// The distribution in `row`, unless its number of trials is not a count.
    #[inline]
    pub(super) fn at(&self, row: usize) -> Option<Distribution> {
        self.with(
            row,
            std::array::from_fn(|k| self.values.get(k).map_or(f64::NAN, |v| v[row])),
        )
    }

    /// The same, with other values for its parameters.
    #[inline]
    pub(super) fn with(&self, row: usize, values: [f64; 4]) -> Option<Distribution> {
        let law = self.spec.family.at(&values).truncated(self.spec.truncate);
        match self.trials.map(|trials| trials[row]) {
            None => Some(law),
            Some(trials) => Support::Count
                .contains(trials, 1.0)
                .then(|| law.with_trials(trials)),
        }
    }
}
