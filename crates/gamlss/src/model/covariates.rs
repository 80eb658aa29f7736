//! What the columns that a model reads were like, so that it can be drawn without its data.

use dataset::{Factor, Values};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::centile_check::sorted_sample;
use super::{Axis, Effect, Model};
use crate::basis::{Basis, range};
use crate::design::Frame;
use crate::family::Parameter;

/// A column that a model's terms or offsets read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Covariate {
    /// Its name.
    pub name: String,
    /// Its least and greatest value, unless it has two values or is used as a factor.
    pub range: Option<[f64; 2]>,
    /// Values that it had: its distinct quartiles if it has a range, and otherwise all.
    pub values: Axis,
    /// The position among them of its median, or of its commonest value.
    pub usual: usize,
}

impl Covariate {
    fn new(name: &str, values: &Values, is_factor: bool) -> Self {
        let (range, values, usual) = match values {
            Values::Categorical(factor) => {
                let (levels, usual) = levels_and_mode(factor);
                (None, Axis::Levels(levels), usual)
            }
            Values::Numeric(x) if is_factor => {
                let mut x = x.clone();
                x.sort_unstable_by(f64::total_cmp);
                let runs = x.chunk_by(|a, b| a == b);
                let usual = first_greatest(runs.clone().map(<[f64]>::len));
                (None, Axis::Numbers(runs.map(|run| run[0]).collect()), usual)
            }
            Values::Numeric(x) => {
                let (ends, sample) = (range(x), sorted_sample(x));
                let quartiles = [1, 2, 3].map(|k| sample[k * (sample.len() - 1) / 4]);
                let is_binary = x.iter().all(|x| ends.contains(x));
                let mut values = if is_binary { &ends[..] } else { &quartiles }.to_vec();
                values.dedup();
                let usual = values.partition_point(|&x| x < quartiles[1]);
                ((!is_binary).then_some(ends), Axis::Numbers(values), usual)
            }
        };
        let name = name.to_owned();
        Self {
            name,
            range,
            values,
            usual,
        }
    }

    /// Release 0.1 kept only the partial effects. The usual value is where one is nearest to its
    /// average, but a column from 0 to 1 is held at an end, since it may have no other values.
    fn of_effect(effect: Effect) -> Self {
        let range = match &effect.axis {
            Axis::Numbers(grid) => grid.first().zip(grid.last()).map(|(&a, &b)| [a, b]),
            Axis::Levels(_) => None,
        };
        let points = 0..effect.estimates.len();
        let stride = if range == Some([0.0, 1.0]) {
            points.end - 1
        } else {
            1
        };
        let distance = |&point: &usize| effect.estimates[point].abs();
        let nearest = (points.step_by(stride)).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        Self {
            name: effect.column,
            range,
            values: effect.axis,
            usual: nearest.unwrap_or_default(),
        }
    }
}

fn levels_and_mode(factor: &Factor) -> (Vec<String>, usize) {
    let counted = factor.levels.iter().cloned().zip(factor.counts());
    let (levels, counts): (_, Vec<_>) = counted.filter(|&(_, count)| count > 0).unzip();
    (levels, first_greatest(counts.into_iter()))
}

fn first_greatest(counts: impl Iterator<Item = usize>) -> usize {
    let first = counts
        .enumerate()
        .min_by_key(|&(_, count)| std::cmp::Reverse(count));
    first.map_or(0, |(position, _)| position)
}

impl Model {
    /// The columns that the terms and offsets read, apart from the groupings of random terms.
    pub fn covariates(&self) -> Vec<Covariate> {
        if !self.covariates.is_empty() {
            return self.covariates.clone();
        }
        let mut covariates = IndexMap::new();
        for effect in self.effects().unwrap_or_default() {
            let entry = covariates.entry(effect.column.clone());
            entry.or_insert_with(|| Covariate::of_effect(effect));
        }
        covariates.into_values().collect()
    }

    /// The label of each term of `parameter` that is not random, and the columns that it reads.
    pub fn term_columns(&self, parameter: Parameter) -> Vec<(String, Vec<&str>)> {
        let own = self
            .predictors
            .iter()
            .filter(|of| of.parameter == parameter);
        let codings = own.flat_map(|of| &of.terms).map(|term| &term.coding);
        let terms = codings.map(|coding| {
            let names = coding.variables().flat_map(|of| of.source.names());
            (coding.label(), names.collect())
        });
        terms.collect()
    }

    /// The covariates in the training rows, which are `frame`.
    pub(super) fn learn_covariates(&self, frame: &Frame) -> Vec<Covariate> {
        // For each column: whether it is a factor, and whether it is read only at the values that it had.
        let mut uses: IndexMap<&str, (bool, bool)> = IndexMap::new();
        for source in self.sources() {
            for name in source.expr.names() {
                let (is_factor, is_discrete) = uses.entry(name).or_default();
                *is_factor |= source.is_factor();
                *is_discrete |= source.basis.is_some_and(Basis::is_discrete);
            }
        }
        let learn = |(name, (is_factor, is_discrete))| {
            let values = frame.values_as_used(name, is_factor || is_discrete).ok()?;
            // JSON has no infinity, which a comparison such as `x > 3` lets through.
            let is_finite = match &*values {
                Values::Numeric(x) => numerics::simd::sum(x).is_finite(),
                Values::Categorical(_) => true,
            };
            is_finite.then(|| Covariate::new(name, &values, is_factor))
        };
        uses.into_iter().filter_map(learn).collect()
    }
}
