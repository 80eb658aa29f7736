//! The partial effects of smooths that differ by a variable.

use dataset::{Column, Table};
use numerics::simd::axpy;

use super::effects::{Axis, Effect, grid, with_margins};
use super::ranges::ColumnRange;
use super::{FittedTerm, Model};
use crate::design::Frame;
use crate::{Error, Parameter};

/// A term, with the position of its first coefficient among those of all parameters.
type Placed<'a> = (&'a FittedTerm, usize);

impl Model {
    /// For `pb(x, by = g)`, each level's curve plus its main effect. For `pb(x, by = z)`, the
    /// coefficient of z along x.
    pub(super) fn curves_by(&self) -> Result<Vec<Effect>, Error> {
        let (mut effects, mut end) = (Vec::new(), 0);
        for predictor in &self.predictors {
            let placed = Vec::from_iter(predictor.terms.iter().map(|term| {
                end += term.estimates.len();
                (term, end - term.estimates.len())
            }));
            for &smooth in placed.iter().filter(|of| of.0.coding.curves().is_some()) {
                effects.extend(self.curves_of(predictor.parameter, smooth, &placed)?);
            }
        }
        Ok(effects)
    }

    fn curves_of(
        &self,
        parameter: Parameter,
        smooth: Placed,
        all: &[Placed],
    ) -> Result<Vec<Effect>, Error> {
        let coding = &smooth.0.coding;
        let [x, by] = &coding.parts[..] else {
            return Ok(Vec::new());
        };
        let (names, by) = (x.variable.source.names(), &by.variable);
        let is_read = |of: &&ColumnRange| names.iter().all(|name| *name == of.column);
        let Some(ColumnRange { column, range }) = self.ranges.iter().find(is_read) else {
            return Ok(Vec::new());
        };
        let axis = grid(*range);
        let table = Table::new(vec![Column::numeric(column, axis.clone())]);
        let x = (x.variable).read(&Frame::new(&table.map_err(|_| Error::Damaged)?))?;

        let is_main = |of: &&Placed| matches!(&of.0.coding.parts[..], [only] if only.variable.label == by.label);
        let mains = || all.iter().filter(is_main);
        let terms = || mains().chain([&smooth]);
        let coefficients = Vec::from_iter(terms().flat_map(|of| of.0.estimates.clone()));
        let places = terms().flat_map(|(term, first)| *first..first + term.estimates.len());
        let (places, spread) = (Vec::from_iter(places), self.spread.as_ref());
        let covariance =
            |i: usize, j: usize| spread.map_or(f64::NAN, |of| of.between(places[i], places[j]));
        let columns_at = |value: f64| {
            let by = vec![value; x.len()];
            let main = mains().flat_map(|of| of.0.coding.columns(&[&by], x.len()));
            Vec::from_iter(main.chain(coding.columns(&[&x, &by], x.len())))
        };
        let effect = |(place, level): (usize, Option<&str>)| {
            // A level is held at its position; a number goes from 0 to 1.
            let mut columns = columns_at(level.map_or(1.0, |_| place as f64));
            if level.is_none() {
                (columns.iter_mut().zip(columns_at(0.0)))
                    .for_each(|(own, base)| axpy(-1.0, &base, own));
            }
            let [estimates, margins] = with_margins(&coefficients, (&columns, x.len()), covariance);
            Effect {
                parameter,
                column: column.clone(),
                by: Some(by.source.to_string()),
                level: level.map(str::to_owned),
                terms: terms().map(|of| of.0.coding.label()).collect(),
                axis: Axis::Numbers(axis.clone()),
                estimates,
                margins,
            }
        };
        Ok(coding
            .curve_levels()
            .into_iter()
            .enumerate()
            .map(effect)
            .collect())
    }
}
