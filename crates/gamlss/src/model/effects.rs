//! Partial effects: how a linear predictor moves with one column of the data.

use dataset::{Column, Factor, Table, Values};
use indexmap::IndexMap;
use ndarray::ArrayView2;
use numerics::float::Float;
use serde::{Deserialize, Serialize};

use super::ranges::ColumnRange;
use super::{FittedPredictor, FittedTerm, Model, NORMAL_95};
use crate::Error;
use crate::basis::range;
use crate::design::Frame;
use crate::family::Parameter;

const GRID_POINTS: usize = 101;

/// Terms with more columns than this, such as a factor of many levels, have no effect to draw.
const MOST_COLUMNS: usize = 64;

/// The sum of the terms that depend on one column alone, such as `x + I(x^2)`, on the scale of the
/// link and centred on the training rows. Interactions with other columns are not in it.
#[derive(Debug, Clone, PartialEq)]
pub struct Effect {
    /// The parameter whose predictor holds the terms.
    pub parameter: Parameter,
    /// The column's name.
    pub column: String,
    /// For a smooth that differs by a variable: that variable. The effect is then not centred. It
    /// is the curve of one `level`, with its main effect, or else the coefficient of the variable.
    pub by: Option<String>,
    /// The level of `by`, if that is a factor.
    pub level: Option<String>,
    /// The labels of the terms.
    pub terms: Vec<String>,
    /// The column's values at which the effect is given.
    pub axis: Axis,
    /// The effect at each of them.
    pub estimates: Vec<f64>,
    /// The half-width of a pointwise 95% interval around each estimate.
    pub margins: Vec<f64>,
}

/// Values of a column, such as the points at which an [`Effect`] is given.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    /// For an effect, an even grid over the training range.
    Numbers(Vec<f64>),
    /// The levels of a factor.
    Levels(Vec<String>),
}

impl Axis {
    /// The number of values.
    pub fn points(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Levels(levels) => levels.len(),
        }
    }
}

/// What an [`Effect`] needs from the training rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Profile {
    column: String,
    domain: Domain,
    /// Positions among the predictor's terms.
    terms: Vec<usize>,
    /// The mean of each of their columns.
    means: Vec<f64>,
    /// The lower triangle of their coefficients' covariance, row by row.
    covariance: Vec<Float>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Domain {
    Range([f64; 2]),
    /// Of a numeric column that is used as a factor.
    Numbers(Vec<f64>),
    Levels(Vec<String>),
}

impl Model {
    /// For each parameter, the partial effect of each column that has terms of its own.
    pub fn effects(&self) -> Result<Vec<Effect>, Error> {
        self.check_sound()?;
        let each = self.predictors.iter().flat_map(|predictor| {
            predictor
                .profiles
                .iter()
                .map(|profile| profile.effect(predictor))
        });
        each.chain(self.curves_by()?.into_iter().map(Ok)).collect()
    }
}

/// The profiles of a predictor with these `terms`, `means` of its columns and `covariance`.
pub(super) fn profiles(
    terms: &[FittedTerm],
    means: &[f64],
    covariance: ArrayView2<f64>,
    frame: &Frame,
) -> Result<Vec<Profile>, Error> {
    // For each column of the data: its own terms, and their columns in the design.
    let mut own: IndexMap<&str, (Vec<usize>, Vec<usize>)> = IndexMap::new();
    let mut first = 0;
    for (place, term) in terms.iter().enumerate() {
        let mut names = term
            .coding
            .variables()
            .flat_map(|variable| variable.source.names());
        if let Some(name) = names
            .next()
            .filter(|&name| names.all(|other| other == name))
        {
            let (places, positions) = own.entry(name).or_default();
            places.push(place);
            positions.extend(first..first + term.estimates.len());
        }
        first += term.estimates.len();
    }
    own.retain(|_, (_, positions)| (1..=MOST_COLUMNS).contains(&positions.len()));

    let profile = |(name, (places, positions)): (&str, (Vec<usize>, Vec<usize>))| {
        let mut variables = places
            .iter()
            .flat_map(|&place| terms[place].coding.variables());
        let discrete = variables.any(|variable| variable.basis.is_discrete());
        let triangle = positions.iter().enumerate().flat_map(|(k, &i)| {
            positions[..=k]
                .iter()
                .map(move |&j| Float(covariance[[i, j]]))
        });
        Ok(Profile {
            column: name.to_owned(),
            domain: Domain::of(&*frame.values_as_used(name, discrete)?, discrete),
            terms: places,
            means: positions.iter().map(|&j| means[j]).collect(),
            covariance: triangle.collect(),
        })
    };
    own.into_iter().map(profile).collect()
}

/// In each of so many `rows`: the sum of `columns` times their `coefficients`, and the half-width of
/// its interval. `covariance` is asked for two coefficients, the later first.
pub(super) fn with_margins(
    coefficients: &[f64],
    (columns, rows): (&[Vec<f64>], usize),
    covariance: impl Fn(usize, usize) -> f64,
) -> [Vec<f64>; 2] {
    let (mut estimates, mut variances) = (vec![0.0; rows], vec![0.0; rows]);
    let is_used = |&j: &usize| columns[j].iter().any(|&x| x != 0.0);
    let used = Vec::from_iter((0..columns.len().min(coefficients.len())).filter(is_used));
    for (count, &i) in (1..).zip(&used) {
        numerics::simd::axpy(coefficients[i], &columns[i], &mut estimates);
        for &j in &used[..count] {
            let shared = covariance(i, j) * if i == j { 1.0 } else { 2.0 };
            let cells = variances.iter_mut().zip(&columns[i]).zip(&columns[j]);
            cells.for_each(|((variance, a), b)| *variance += shared * a * b);
        }
    }
    let margin = |variance: f64| NORMAL_95 * variance.abs().sqrt();
    [estimates, variances.into_iter().map(margin).collect()]
}

/// An even grid between two ends.
pub(super) fn grid([low, high]: [f64; 2]) -> Vec<f64> {
    let mut grid = ndarray::Array1::linspace(low, high, GRID_POINTS).to_vec();
    grid[GRID_POINTS - 1] = high;
    grid
}

impl Profile {
    pub(super) fn range(&self) -> Option<ColumnRange> {
        let Domain::Range(range) = self.domain else {
            return None;
        };
        Some(ColumnRange {
            column: self.column.clone(),
            range,
        })
    }

    fn effect(&self, predictor: &FittedPredictor) -> Result<Effect, Error> {
        let terms = self.terms.iter().map(|&place| predictor.terms.get(place));
        let terms = terms.collect::<Option<Vec<_>>>().ok_or(Error::Damaged)?;
        let (axis, values) = self.domain.points();
        let name = self.column.clone();
        let grid = Table::new(vec![Column { name, values }]).map_err(|_| Error::Damaged)?;

        let mut columns = Vec::new();
        for term in &terms {
            columns.extend(term.coding.read(&Frame::new(&grid))?);
        }
        for (column, mean) in columns.iter_mut().zip(&self.means) {
            column.iter_mut().for_each(|value| *value -= mean);
        }
        let coefficients: Vec<f64> = terms
            .iter()
            .flat_map(|term| term.estimates.clone())
            .collect();
        let entry = |i: usize, j: usize| self.covariance.get(i * (i + 1) / 2 + j);
        let covariance = |i, j| entry(i, j).map_or(f64::NAN, |entry| entry.0);
        let [estimates, margins] = with_margins(&coefficients, (&columns, grid.rows()), covariance);
        Ok(Effect {
            parameter: predictor.parameter,
            column: self.column.clone(),
            by: None,
            level: None,
            terms: terms.iter().map(|term| term.coding.label()).collect(),
            axis,
            estimates,
            margins,
        })
    }
}

impl Domain {
    fn of(values: &Values, discrete: bool) -> Self {
        match values {
            Values::Categorical(factor) => Self::Levels(crate::design::levels_in_use(factor)),
            Values::Numeric(numbers) if !discrete => Self::Range(range(numbers)),
            Values::Numeric(numbers) => {
                let mut numbers = numbers.clone();
                numbers.sort_unstable_by(f64::total_cmp);
                numbers.dedup();
                let every = numbers.len().div_ceil(GRID_POINTS);
                Self::Numbers(numbers.into_iter().step_by(every).collect())
            }
        }
    }

    fn points(&self) -> (Axis, Values) {
        match self {
            Self::Range(range) => {
                let grid = grid(*range);
                (Axis::Numbers(grid.clone()), Values::Numeric(grid))
            }
            Self::Numbers(numbers) => {
                let levels = numbers.iter().map(f64::to_string).collect();
                (Axis::Levels(levels), Values::Numeric(numbers.clone()))
            }
            Self::Levels(levels) => {
                let factor = Factor {
                    levels: levels.clone(),
                    codes: (0..levels.len() as u32).collect(),
                };
                (Axis::Levels(levels.clone()), Values::Categorical(factor))
            }
        }
    }
}
