//! A model's random terms: their variances, and each level's effects.

use ndarray::{Array2, aview1};
use numerics::float::Float;
use serde::{Deserialize, Serialize};

use super::Model;
use crate::Error;
use crate::design::{Coding, Frame, Level, RandomCoding};
use crate::family::Parameter;
use crate::fitter::{RandomFit, RandomUncertainty};

/// The most covariances between a term's effects and the coefficients that are kept. With more
/// levels than that allows, they are too small to matter.
const MOST_CROSS: usize = 30_000;

/// How much one column of a random term varies between levels, on the scale of the link.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Variance {
    /// The parameter whose predictor holds the term.
    pub parameter: Parameter,
    /// The term's label.
    pub term: String,
    /// `(Intercept)`, or the name of a slope.
    pub name: String,
    /// The number of levels.
    pub levels: usize,
    /// The restricted maximum-likelihood estimate.
    pub variance: f64,
    /// Its square root.
    pub std_dev: f64,
    /// With each earlier column of the same term.
    pub correlations: Vec<f64>,
    /// The effective degrees of freedom of the whole term.
    pub df: f64,
}

/// One level's own intercept or slope, as a departure from the population's.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct LevelEffect {
    /// The parameter whose predictor holds the term.
    pub parameter: Parameter,
    /// The term's label.
    pub term: String,
    /// The level.
    pub level: String,
    /// `(Intercept)`, or the name of a slope.
    pub name: String,
    /// The most probable value, given the level's rows.
    pub estimate: f64,
    /// Its standard error.
    pub std_error: Float,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct FittedRandom {
    #[serde(flatten)]
    pub coding: RandomCoding,
    /// Between one level's effects, before its rows are seen; row by row.
    pub covariance: Vec<f64>,
    /// Level by level.
    pub estimates: Vec<f64>,
    /// The covariance of each level's estimates.
    pub blocks: Vec<Float>,
    /// For each effect of the first levels, its covariance with each of the model's coefficients.
    pub cross: Vec<Vec<Float>>,
}

impl FittedRandom {
    pub(super) fn new(
        coding: &RandomCoding,
        fit: &RandomFit,
        uncertainty: &RandomUncertainty,
        keeps_cross: bool,
    ) -> Self {
        let floats = |values: ndarray::ArrayView1<f64>| values.iter().copied().map(Float).collect();
        let is_kept = keeps_cross && uncertainty.cross.len() <= MOST_CROSS;
        let effects = uncertainty.cross.columns().into_iter().filter(|_| is_kept);
        Self {
            coding: coding.clone(),
            covariance: fit.covariance.iter().copied().collect(),
            estimates: fit.effects.clone(),
            blocks: uncertainty.blocks.iter().copied().map(Float).collect(),
            cross: effects.map(floats).collect(),
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        let (width, levels) = (|| self.coding.width(), self.coding.levels.len());
        self.coding.effects.iter().all(Coding::is_sound)
            && (1..=crate::limits::RANDOM_COLUMNS).contains(&width())
            && self.covariance.len() == width() * width()
            && self.estimates.len() == levels * width()
            && self.blocks.len() == levels * width() * width()
    }

    pub(super) fn variances(&self, parameter: Parameter, df: f64) -> Vec<Variance> {
        let covariance = self.as_written(self.covariance.iter().copied());
        let entry = |a: usize, b: usize| covariance[[a, b]];
        let correlation =
            |a, b| (entry(a, b) / (entry(a, a) * entry(b, b)).sqrt().max(1e-300)).clamp(-1.0, 1.0);
        let variance = |(a, name)| Variance {
            parameter,
            term: self.coding.label.clone(),
            name,
            levels: self.coding.levels.len(),
            variance: entry(a, a),
            std_dev: entry(a, a).sqrt(),
            correlations: (0..a).map(|b| correlation(a, b)).collect(),
            df,
        };
        self.coding
            .names()
            .into_iter()
            .enumerate()
            .map(variance)
            .collect()
    }

    /// A covariance of one level's effects, for the columns as they were written.
    fn as_written(&self, entries: impl Iterator<Item = f64>) -> Array2<f64> {
        let map = self.coding.uncentring();
        let centred = Array2::from_shape_vec(map.dim(), entries.collect()).expect("a square");
        let mut written = map.dot(&centred).dot(&map.t());
        written.diag_mut().mapv_inplace(|own| {
            if own.is_nan() {
                f64::INFINITY
            } else {
                own.max(0.0)
            }
        });
        written
    }

    /// Adds the effects of the levels that the model knows to a linear predictor.
    pub(super) fn add_to(&self, frame: &Frame, eta: &mut [f64]) -> Result<(), Error> {
        let (levels, _) = self.coding.read_levels(frame)?;
        let known = |row: usize| match levels[row] {
            Level::Known(level) => Some(level),
            Level::New(_) | Level::Population => None,
        };
        if (0..levels.len()).any(|row| known(row).is_some()) {
            accumulate(
                &self.estimates,
                known,
                &self.coding.read_columns(frame)?,
                eta,
            );
        }
        Ok(())
    }
}

/// Adds each row's `level`'s effects times its columns to a linear predictor.
pub(super) fn accumulate(
    effects: &[f64],
    level: impl Fn(usize) -> Option<usize>,
    columns: &[impl AsRef<[f64]>],
    eta: &mut [f64],
) {
    for (a, column) in columns.iter().enumerate() {
        for (row, (eta, z)) in eta.iter_mut().zip(column.as_ref()).enumerate() {
            *eta += level(row).map_or(0.0, |level| z * effects[level * columns.len() + a]);
        }
    }
}

impl Model {
    /// Each level's effects, for every random term.
    pub fn level_effects(&self) -> Result<Vec<LevelEffect>, Error> {
        self.check_sound()?;
        let mut all = Vec::new();
        for (parameter, term) in self.random_terms() {
            let (names, map) = (term.coding.names(), term.coding.uncentring());
            let blocks = term.blocks.chunks(map.len());
            let each = term.estimates.chunks(names.len()).zip(blocks);
            for (level, (estimates, block)) in term.coding.levels.iter().zip(each) {
                let estimates = map.dot(&aview1(estimates));
                let covariance = term.as_written(block.iter().map(|entry| entry.0));
                all.extend(names.iter().enumerate().map(|(a, name)| LevelEffect {
                    parameter,
                    term: term.coding.label.clone(),
                    level: level.clone(),
                    name: name.clone(),
                    estimate: estimates[a],
                    std_error: Float(covariance[[a, a]].sqrt()),
                }));
            }
        }
        Ok(all)
    }

    pub(super) fn random_terms(&self) -> impl Iterator<Item = (Parameter, &FittedRandom)> {
        let predictors = self.predictors.iter();
        predictors.flat_map(|of| of.random.iter().map(|term| (of.parameter, term)))
    }
}
