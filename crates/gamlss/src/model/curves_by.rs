//! The partial effects of smooths that differ by a variable.

use dataset::{Column, Table};

use super::effects::{Axis, Effect, combination, grid};
use super::{FittedPredictor, FittedTerm, Model, NORMAL_95};
use crate::Error;
use crate::design::Frame;

impl Model {
    /// For `pb(x, by = g)`, each level's curve plus its main effect. For `pb(x, by = z)`, the
    /// coefficient of z along x.
    pub(super) fn curves_by(&self) -> Result<Vec<Effect>, Error> {
        let (mut effects, mut first) = (Vec::new(), 0);
        for predictor in &self.predictors {
            let place = |term: &FittedTerm| {
                first += term.estimates.len();
                first - term.estimates.len()
            };
            let placed: Vec<(&FittedTerm, usize)> = predictor
                .terms
                .iter()
                .zip(predictor.terms.iter().map(place))
                .collect();
            for smooth in placed
                .iter()
                .filter(|(term, _)| term.coding.curves().is_some())
            {
                effects.extend(self.curves_of(predictor, smooth, &placed)?);
            }
        }
        Ok(effects)
    }

    /// Terms come with the position of their first coefficient among all.
    fn curves_of(
        &self,
        predictor: &FittedPredictor,
        smooth: &(&FittedTerm, usize),
        all: &[(&FittedTerm, usize)],
    ) -> Result<Vec<Effect>, Error> {
        let [x, by] = &smooth.0.coding.parts[..] else {
            return Ok(Vec::new());
        };
        let ranges = self.ranges.iter();
        let Some(range) = ranges.into_iter().find(|of| {
            x.variable
                .source
                .names()
                .iter()
                .all(|name| *name == of.column)
        }) else {
            return Ok(Vec::new());
        };
        let axis = grid(range.range);
        let table = Table::new(vec![Column::numeric(&range.column, axis.clone())])
            .map_err(|_| Error::Damaged)?;
        let x = x.variable.read(&Frame::new(&table))?;
        let is_main = |(term, _): &&(&FittedTerm, usize)| matches!(&term.coding.parts[..], [only] if only.variable.label == by.variable.label);
        let effect = |(place, level): (usize, Option<&str>)| {
            // A level is held at its position; a number goes from 0 to 1.
            let columns_at = |value: f64| {
                let by = vec![value; x.len()];
                let main = all
                    .iter()
                    .filter(is_main)
                    .flat_map(|(term, _)| term.coding.columns(&[&by], x.len()));
                main.chain(smooth.0.coding.columns(&[&x, &by], x.len()))
                    .collect::<Vec<_>>()
            };
            let mut columns = columns_at(level.map_or(1.0, |_| place as f64));
            for (column, base) in columns
                .iter_mut()
                .zip(columns_at(0.0))
                .filter(|_| level.is_none())
            {
                numerics::simd::axpy(-1.0, &base, column);
            }
            let terms = || all.iter().filter(is_main).chain([smooth]);
            let coefficients: Vec<f64> = terms()
                .flat_map(|(term, _)| term.estimates.clone())
                .collect();
            let positions = terms().flat_map(|(term, first)| *first..first + term.estimates.len());
            let estimates = combination(&coefficients, &columns, x.len());
            let used: Vec<(usize, &Vec<f64>)> = positions
                .zip(&columns)
                .filter(|(_, of)| of.iter().any(|&x| x != 0.0))
                .collect();
            let margin = |row: usize| {
                let spread = self.spread.as_ref()?;
                let pairs = used.iter().flat_map(|a| used.iter().map(move |b| (a, b)));
                let variance: f64 = pairs
                    .map(|((i, a), (j, b))| a[row] * spread.between(*i, *j) * b[row])
                    .sum();
                Some(NORMAL_95 * variance.abs().sqrt())
            };
            Effect {
                parameter: predictor.parameter,
                column: range.column.clone(),
                by: Some(by.variable.source.to_string()),
                level: level.map(str::to_owned),
                terms: terms().map(|(term, _)| term.coding.label()).collect(),
                axis: Axis::Numbers(axis.clone()),
                margins: (0..x.len())
                    .map(|row| margin(row).unwrap_or(f64::NAN))
                    .collect(),
                estimates,
            }
        };
        Ok(smooth
            .0
            .coding
            .curve_levels()
            .into_iter()
            .enumerate()
            .map(effect)
            .collect())
    }
}
