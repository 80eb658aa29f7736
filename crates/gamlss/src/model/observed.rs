//! The training rows of a centile chart, as counts on a grid.

use dataset::Values;
use serde::{Deserialize, Serialize};

use super::centile_check::sorted_sample;
use super::{Axis, Covariate, Model};
use crate::basis::range;
use crate::design::{Frame, InPlace};
use crate::family::Parameter;

/// The most groups that get a chart each.
const MOST_GROUPS: usize = 12;

/// How many training rows lie in each cell of a grid over the [chart](Model::chart_axes).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Observed {
    /// Along the chart's column.
    pub x: Bins,
    /// Along the response. They leave out the rows that lie far from the rest.
    pub y: Bins,
    /// For each group and each bin of x, the counts in the bins of y, up to the last that has any.
    pub counts: Vec<Vec<Vec<u32>>>,
}

/// Intervals of equal width.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bins {
    /// Where the first starts.
    pub start: f64,
    /// The width of each.
    pub width: f64,
}

impl Bins {
    /// Up to `count` bins from `low` to `high`. For whole numbers each bin holds as many of them.
    fn new([low, high]: [f64; 2], count: f64, sample: &[f64]) -> Self {
        let (start, width) = match sample.iter().all(|x| x.fract() == 0.0) {
            true => (low.ceil() - 0.5, ((high - low + 1.0) / count).ceil()),
            false => (low, (high - low) / (count - 1e-6)),
        };
        Self { start, width }
    }

    fn of(self, value: f64) -> usize {
        ((value - self.start) / self.width) as usize
    }
}

impl Model {
    /// The column along which a centile chart runs, and the one whose values get a chart each: one
    /// that interacts with the first, or else the model's only factor.
    pub fn chart_axes(&self) -> Option<(Covariate, Option<Covariate>)> {
        let (numeric, factors): (Vec<_>, Vec<_>) =
            (self.covariates().into_iter()).partition(|of| of.range.is_some());
        let terms = Parameter::ALL.map(|of| self.term_columns(of)).concat();
        let checked = self.centile_check.iter().map(|check| check.column.as_str());
        let mut names = checked.chain(terms.iter().flat_map(|term| term.1.clone()));
        let along = names.find_map(|name| numeric.iter().find(|of| of.name == name))?;
        let interacts = |factor: &Covariate| {
            let pair = [&along.name, &factor.name];
            (terms.iter()).any(|term| pair.iter().all(|name| term.1.contains(&name.as_str())))
        };
        let by = factors.iter().find(|factor| {
            factor.values.points() <= MOST_GROUPS && (factors.len() == 1 || interacts(factor))
        });
        Some((along.clone(), by.cloned()))
    }
}

impl Observed {
    /// There is none for a response that is censored, or a share of trials.
    pub(super) fn new(model: &Model, design: &InPlace, frame: &Frame) -> Option<Self> {
        let response = design.response();
        let is_plain = response.censoring.is_none() && response.trials.is_none();
        let (along, by) = model.chart_axes().filter(|_| is_plain)?;
        let (xs, ys) = (frame.numeric_column(&along.name)?, response.y);
        let groups = match &by {
            Some(by) => {
                let is_factor = matches!(by.values, Axis::Levels(_));
                positions(by, &*frame.values_as_used(&by.name, is_factor).ok()?)
            }
            None => vec![0; ys.len()],
        };

        // A small table gets a coarse grid, which tells little of any one row.
        let count = (ys.len() as f64).sqrt().clamp(6.0, 50.0).floor();
        let (sample, [least, greatest]) = (sorted_sample(ys), range(ys));
        let tail = sample.len() / 200;
        let (low, high) = (sample[tail], sample[sample.len() - 1 - tail]);
        let spare = (high - low) / 4.0;
        let ends = [least.max(low - spare), greatest.min(high + spare)];
        let x = Bins::new(along.range?, count, &sorted_sample(&xs));
        let y = Bins::new(ends, (0.7 * count).ceil(), &sample);
        if !(x.width.is_normal() && y.width.is_normal()) {
            return None;
        }

        let panel = vec![Vec::new(); x.of(along.range?[1]) + 1];
        let mut counts = vec![panel; by.map_or(1, |by| by.values.points())];
        for ((&at, &value), group) in xs.iter().zip(ys).zip(groups) {
            if (ends[0]..=ends[1]).contains(&value) {
                let (column, bin) = (&mut counts[group][x.of(at)], y.of(value));
                column.resize(column.len().max(bin + 1), 0);
                column[bin] += 1;
            }
        }
        Some(Self { x, y, counts })
    }
}

/// Each row's position among the values of `by`.
fn positions(by: &Covariate, values: &Values) -> Vec<usize> {
    match (&by.values, values) {
        (Axis::Numbers(all), Values::Numeric(numbers)) => {
            let position = |x: &f64| all.partition_point(|other| other < x);
            numbers.iter().map(position).collect()
        }
        (Axis::Levels(all), Values::Categorical(factor)) => {
            let position = |level| all.iter().position(|other| other == level);
            let of_code = Vec::from_iter(factor.levels.iter().map(position));
            let of_row = |&code: &u32| of_code.get(code as usize).copied().flatten().unwrap_or(0);
            factor.codes.iter().map(of_row).collect()
        }
        _ => unreachable!("a covariate is of its column's type"),
    }
}
