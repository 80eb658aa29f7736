//! The ranges of the training rows, and the new rows that lie outside them.

use dataset::wording::some_of;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::Model;
use crate::basis::range;
use crate::design::Frame;

/// The least and the greatest value that a numeric column had.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ColumnRange {
    pub column: String,
    pub range: [f64; 2],
}

impl Model {
    /// The range of each numeric column that a term reads, in the training rows, which are `frame`.
    pub(super) fn learn_ranges(&self, frame: &Frame) -> Vec<ColumnRange> {
        let variables = self.sources().filter(|source| source.basis.is_some());
        let names = IndexSet::<_>::from_iter(variables.flat_map(|source| source.expr.names()));
        let learn = |name: &str| {
            let (column, range) = (name.to_owned(), range(&frame.numeric_column(name)?));
            let is_finite = range.iter().all(|end| end.is_finite());
            is_finite.then_some(ColumnRange { column, range })
        };
        names.into_iter().filter_map(learn).collect()
    }

    /// Each column's range. Models from before they were kept have those of their partial effects.
    pub(super) fn column_ranges(&self) -> Vec<ColumnRange> {
        let mut ranges = self.ranges.clone();
        for profile in self.predictors.iter().flat_map(|of| &of.profiles) {
            let own = profile
                .range()
                .filter(|own| ranges.iter().all(|of| of.column != own.column));
            ranges.extend(own);
        }
        ranges
    }

    /// Whether each row lies outside the training range in some column, and a warning if any does.
    pub(super) fn extrapolation(&self, frame: &Frame) -> (Vec<bool>, Option<String>) {
        let (mut outside, mut causes) = (vec![false; frame.rows().len()], Vec::new());
        for ColumnRange {
            column,
            range: [low, high],
        } in self.column_ranges()
        {
            let values = frame.numeric_column(&column).unwrap_or_default();
            let beyond = values
                .iter()
                .zip(&mut outside)
                .filter(|(x, _)| **x < low || **x > high);
            if beyond.map(|(_, mark)| *mark = true).count() > 0 {
                let [low, high] = [low, high].map(|end| numerics::float::round(end, 6));
                causes.push(format!("`{column}` from {low} to {high}"));
            }
        }
        let warning = outside.iter().position(|&mark| mark).map(|first| {
            format!(
                "Extrapolated in {} of {} rows, the first being row {}: the model has only seen {}. Such predictions may be far off.",
                outside.iter().filter(|&&mark| mark).count(),
                outside.len(),
                first + 1,
                some_of(causes)
            )
        });
        (outside, warning)
    }
}
