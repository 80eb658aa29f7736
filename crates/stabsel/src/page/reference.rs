//! The made-up rows at which a model is drawn: one or two columns vary, and the others are held.

use dataset::{Column, Factor, Table, Values};
use gamlss::{Axis, Covariate, Model};

use super::words::{list, name, number};
use crate::Error;

/// The number of points on a curve.
const POINTS: usize = 161;

/// A model's columns, each with its usual value.
pub(super) struct Reference {
    pub(super) covariates: Vec<Covariate>,
}

impl Reference {
    pub(super) fn of(model: &Model) -> Self {
        let mut covariates = model.covariates();
        covariates.retain(|of| of.usual < of.values.points());
        Self { covariates }
    }

    pub(super) fn find(&self, name: &str) -> Option<&Covariate> {
        self.covariates.iter().find(|of| of.name == name)
    }

    /// A row for each of the `points` of the column `along`, with `by` at one of its values.
    pub(super) fn rows(
        &self,
        along: &str,
        points: &Axis,
        by: Option<(&str, usize)>,
    ) -> Result<Table, Error> {
        let rows = points.points();
        let column = |of: &Covariate| {
            let place = by.filter(|by| by.0 == of.name).map_or(of.usual, |by| by.1);
            let (axis, places) = match of.name == along {
                true => (points, (0..rows).collect()),
                false => (&of.values, vec![place; rows]),
            };
            let values = match axis {
                Axis::Numbers(all) => {
                    Values::Numeric(places.iter().map(|&place| all[place]).collect())
                }
                Axis::Levels(levels) => Values::Categorical(Factor {
                    levels: levels.clone(),
                    codes: places.iter().map(|&place| place as u32).collect(),
                }),
            };
            let name = of.name.clone();
            Column { name, values }
        };
        Ok(Table::new(self.covariates.iter().map(column).collect())?)
    }

    /// A sentence on where the columns that `matter` are held, if there are any.
    pub(super) fn held(&self, matter: impl Fn(&str) -> bool) -> String {
        let held = self.covariates.iter().filter(|of| matter(&of.name));
        match list(held.map(|of| format!("{} at {}", name(&of.name), label(&of.values, of.usual))))
        {
            held if held.is_empty() => held,
            held => format!(" Held at usual values: {held}."),
        }
    }
}

/// An even grid over a column's range, or else its values.
pub(super) fn points(covariate: &Covariate) -> Axis {
    covariate.range.map_or_else(
        || covariate.values.clone(),
        |range| Axis::Numbers(grid(range)),
    )
}

pub(super) fn grid([low, high]: [f64; 2]) -> Vec<f64> {
    let grid = ndarray::Array1::linspace(low, high, POINTS);
    grid.iter().map(|x| x.min(high)).collect()
}

/// One value of a column, in words.
pub(super) fn label(axis: &Axis, place: usize) -> String {
    match axis {
        Axis::Numbers(numbers) => number(numbers[place]),
        Axis::Levels(levels) => levels[place].clone(),
    }
}
