//! How each parameter of a model moves with each column.

use gamlss::{Axis, Covariate, Effect, Model, Parameter};
use report::{Tone, extent};

use super::reference::{Reference, label, points};
use super::words::{left_out, name};
use crate::Error;

/// The most columns that are followed for one parameter, and the most partners of each.
const MOST_COLUMNS: usize = 12;
const MOST_PARTNERS: usize = 2;

/// The columns on which one parameter depends.
pub(super) struct Effects {
    pub(super) parameter: Parameter,
    /// Along the columns that move it most, in that order.
    pub(super) slices: Vec<Slice>,
    /// How many columns have none.
    pub(super) others: usize,
}

/// A parameter along one column.
pub(super) struct Slice {
    pub(super) column: String,
    pub(super) points: Axis,
    /// Whether the column takes values between its points.
    pub(super) is_continuous: bool,
    /// A column that it interacts with.
    pub(super) by: Option<String>,
    /// One for each value of `by`, or else just one.
    pub(super) curves: Vec<Curve>,
    /// Whether the values are a centred partial effect on the scale of the link, without any
    /// interaction. Otherwise they are the parameter's own.
    pub(super) is_partial: bool,
    /// Sentences on what is held, and what is left out.
    pub(super) remarks: String,
}

pub(super) struct Curve {
    /// The value of the slice's `by`.
    pub(super) level: Option<String>,
    pub(super) values: Vec<f64>,
    /// Of pointwise 95% intervals. Where the model gives none, they are the values.
    pub(super) ends: [Vec<f64>; 2],
}

impl Effects {
    /// For each of the family's parameters.
    pub(super) fn all(model: &Model) -> Vec<Self> {
        let (reference, partial) = (Reference::of(model), model.effects().unwrap_or_default());
        let of = |&parameter: &Parameter| {
            let own = Vec::from_iter(
                partial
                    .iter()
                    .filter(|effect| effect.parameter == parameter),
            );
            Self::new(model, &reference, parameter, &own)
        };
        model.spec.family.parameters().iter().map(of).collect()
    }

    fn new(
        model: &Model,
        reference: &Reference,
        parameter: Parameter,
        partial: &[&Effect],
    ) -> Self {
        let terms = model.term_columns(parameter);
        let all = distinct(terms.iter().flat_map(|term| term.1.iter().copied()));
        let effects_of = |column: &'_ str| {
            Vec::from_iter(
                partial
                    .iter()
                    .copied()
                    .filter(|effect| effect.column == column),
            )
        };
        // A column that is only in an interaction has no size of its own, and comes first.
        let size = |column| effects_of(column).into_iter().map(reach).reduce(f64::max);
        let mut sized = Vec::from_iter(
            all.iter()
                .map(|&column| (column, size(column).unwrap_or(f64::MAX))),
        );
        sized.sort_by(|a, b| b.1.total_cmp(&a.1));
        sized.truncate(MOST_COLUMNS);

        let slices_of = |&(column, _): &(&str, f64)| {
            let shared = terms.iter().filter(|term| term.1.contains(&column));
            let partners = distinct(
                shared
                    .flat_map(|term| term.1.iter().copied())
                    .filter(|&of| of != column),
            );
            let predicted = |by: Option<&str>| {
                let (along, partner) = (
                    reference.find(column)?,
                    by.and_then(|by| reference.find(by)),
                );
                let mut slice =
                    Slice::predicted(model, reference, parameter, along, partner).ok()?;
                slice.remarks +=
                    &reference.held(|of| all.contains(&of) && of != column && Some(of) != by);
                Some(slice)
            };
            let each = match partners.is_empty() {
                true => vec![None],
                false => partners
                    .iter()
                    .copied()
                    .take(MOST_PARTNERS)
                    .map(Some)
                    .collect(),
            };
            // A model of release 0.1, or a very wide one, has no intervals for predictions.
            let stored = || {
                effects_of(column)
                    .into_iter()
                    .map(|of| Slice::partial(of, &partners))
                    .collect()
            };
            each.into_iter()
                .map(predicted)
                .collect::<Option<Vec<_>>>()
                .unwrap_or_else(stored)
        };
        let slices: Vec<Slice> = sized.iter().flat_map(slices_of).collect();
        let others = all.len() - distinct(slices.iter().map(|slice| &*slice.column)).len();
        Self {
            parameter,
            slices,
            others,
        }
    }
}

impl Slice {
    /// Whether the column has a partner, but the curves cannot show what that changes for sure.
    pub(super) fn hides_interaction(&self) -> bool {
        self.by.is_some() && (self.is_partial || !self.has_intervals())
    }

    pub(super) fn has_intervals(&self) -> bool {
        self.curves
            .iter()
            .any(|curve| curve.ends[0] != curve.ends[1])
    }

    fn predicted(
        model: &Model,
        reference: &Reference,
        parameter: Parameter,
        along: &Covariate,
        by: Option<&Covariate>,
    ) -> Result<Self, Error> {
        let points = points(along);
        let curve = |place: usize| {
            let rows = reference.rows(&along.name, &points, by.map(|by| (&*by.name, place)))?;
            let own = parameter.index();
            let values = model.predict(&rows, &[])?.parameters.swap_remove(own).1;
            let ends = match model.intervals(&rows, &[]) {
                Ok(mut intervals) => intervals.parameters.swap_remove(own),
                // Under an interaction, bare curves say more than a partial effect that leaves it out.
                Err(_) if by.is_some() => [values.clone(), values.clone()],
                Err(error) => return Err(error.into()),
            };
            let level = by.map(|by| label(&by.values, place));
            Ok(Curve {
                level,
                values,
                ends,
            })
        };
        let levels = by.map_or(1, |by| by.values.points());
        let (places, remarks) = match by {
            None => (vec![0], String::new()),
            Some(by) if by.range.is_none() => {
                let shown = levels.min(Tone::SERIES);
                let which = format!("values of {}", name(&by.name));
                ((0..shown).collect(), left_out(shown, levels, &which))
            }
            Some(by) if levels <= 3 => (
                (0..levels).collect(),
                format!(" {} is at its quartiles.", name(&by.name)),
            ),
            // A model of release 0.1 knows only a grid over the column's range.
            Some(_) => ((1..4).map(|k| k * levels / 4).collect(), String::new()),
        };
        let curves = places
            .into_iter()
            .map(curve)
            .collect::<Result<_, Error>>()?;
        Ok(Self {
            column: along.name.clone(),
            points,
            is_continuous: along.range.is_some(),
            by: by.map(|by| by.name.clone()),
            curves,
            is_partial: false,
            remarks,
        })
    }

    fn partial(effect: &Effect, partners: &[&str]) -> Self {
        let end = |side: f64| {
            let points = effect.estimates.iter().zip(&effect.margins);
            points
                .map(|(estimate, margin)| estimate + side * margin)
                .collect()
        };
        let remarks = match (partners.first(), &effect.by, &effect.level) {
            (None, ..) => String::new(),
            (_, Some(_), Some(_)) => String::new(),
            (_, Some(by), None) => format!(" It is the coefficient of {}.", name(by)),
            (Some(partner), ..) => format!(
                " Its interaction with {} is left out, so it holds only where that is 0 or at its first level.",
                name(partner)
            ),
        };
        Self {
            column: effect.column.clone(),
            points: effect.axis.clone(),
            is_continuous: matches!(effect.axis, Axis::Numbers(_)),
            by: partners.first().map(|&partner| partner.to_owned()),
            curves: vec![Curve {
                level: effect.level.clone(),
                values: effect.estimates.clone(),
                ends: [-1.0, 1.0].map(end),
            }],
            is_partial: true,
            remarks,
        }
    }
}

/// How far an effect moves its predictor.
fn reach(effect: &Effect) -> f64 {
    let [low, high] = extent(effect.estimates.iter().copied());
    high - low
}

/// Each name once, where it first occurs.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|&name| seen.insert(name)).collect()
}
