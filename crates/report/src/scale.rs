//! The extent and the labels of an axis.

use std::ops::Range;

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

/// An axis of a plot.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    /// What it measures.
    pub title: String,
    /// What it spans.
    pub scale: Scale,
}

/// What an axis spans.
#[derive(Debug, Clone, PartialEq)]
pub enum Scale {
    /// The data.
    Fitted,
    /// The data and 0.
    FromZero,
    /// From one value to another, whatever the data. What lies beyond is drawn at the edge.
    Between([f64; 2]),
    /// From 0 to 1.
    Share,
    /// The positions 0, 1, … under these labels.
    Steps(Vec<String>),
}

impl Axis {
    /// An axis with this title and scale.
    pub fn new(title: impl Into<String>, scale: Scale) -> Self {
        let title = title.into();
        Self { title, scale }
    }

    /// An axis that spans the data.
    pub fn fitted(title: impl Into<String>) -> Self {
        Self::new(title, Scale::Fitted)
    }
}

impl Scale {
    /// A range of some length that holds `values` with a little to spare.
    pub(crate) fn range(&self, values: impl Iterator<Item = f64>) -> Range<f64> {
        let [low, high] = match self {
            Self::Fitted => extent(values),
            Self::FromZero => extent(values.chain([0.0])),
            Self::Between(ends) => extent(ends.iter().copied()),
            Self::Share => [0.0, 1.0],
            Self::Steps(labels) => return -0.5..labels.len().max(1) as f64 - 0.5,
        };
        // Ticks cannot be found in a range that rounding error could fill.
        let spare = if high - low > least_span(high) {
            0.03 * (high - low)
        } else {
            (0.1 * high.abs()).max(0.5)
        };
        low - spare..high + spare
    }

    /// The label of the tick at `value` in `range`, without the error of stepping there.
    pub(crate) fn label(&self, value: f64, range: &Range<f64>) -> String {
        if let Self::Steps(labels) = self {
            let is_step = value > -0.1 && (value - value.round()).abs() < 1e-6;
            let label = labels.get(value.round() as usize).filter(|_| is_step);
            return label.cloned().unwrap_or_default();
        }
        let rounded = tidy(value);
        let text = match rounded.abs() {
            size if size < 1e-9 * (range.end - range.start) => "0".to_owned(),
            1e-4..1e7 => rounded.to_string(),
            _ => format!("{rounded:e}"),
        };
        text.replace('-', "−")
    }
}

/// Up to `most` round numbers, evenly spaced between two ends.
pub fn round_values([low, high]: [f64; 2], most: usize) -> Vec<f64> {
    // Plotters would search for ever in a range that rounding error could fill.
    if !(is_drawable(low) && is_drawable(high) && high - low > least_span(high)) {
        return Vec::new();
    }
    let values = RangedCoordf64::from(low..high).key_points(most).into_iter();
    let zeroed = |value: f64| {
        if value.abs() < 1e-9 * (high - low) {
            0.0
        } else {
            value
        }
    };
    values.map(zeroed).map(tidy).collect()
}

fn least_span(end: f64) -> f64 {
    (1e-8 * end.abs()).max(1e-14)
}

fn tidy(value: f64) -> f64 {
    format!("{value:.10e}").parse().unwrap_or(value)
}

/// Whether sums and differences of such numbers are still finite.
pub(crate) fn is_drawable(value: f64) -> bool {
    value.abs() < 1e100
}

/// The least and the greatest of the `values` that can be drawn, or zeros if there are none.
pub fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let ends = values
        .filter(|&value| is_drawable(value))
        .map(|value| [value, value]);
    ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        .unwrap_or_default()
}
