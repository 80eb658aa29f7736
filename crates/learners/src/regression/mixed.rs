//! Random terms, which a search allows for without fitting them in each subsample.
//!
//! A mixed model is least squares on rows that have each lost a share of their level's mean (Fuller
//! and Battese 1973). For any family and parameter, the same holds of the working regression: its
//! columns lose their shares, and its response's share becomes an offset. So the variances are
//! estimated once, and every engine then runs as it would on independent rows.

use gamlss::design::{Design, RandomTerm};
use gamlss::fitter::{self, Fitter, Random, RandomFit, Start};
use numerics::dense::symmetric_eigen;
use numerics::simd::{axpy, weighted_dot};
use resample::Cancel;

use super::data::Whitening;
use super::fitted::predictors;
use super::stepwise::best_model;
use super::{Replicate, TermData};

/// Fewer levels than this tell neither their variance nor what is stable, and count as fixed.
pub const ENOUGH_LEVELS: usize = 10;
/// The variance of a fixed level's effect, over that of one row's estimate of it.
const AS_IF_FIXED: f64 = 1e6;
/// The variances need not be exact, since the tests go by the groups' own scatter.
const TOLERANCE: f64 = 1e-3;

/// Whether `term` has fewer than [`ENOUGH_LEVELS`].
pub fn has_few_levels(term: &RandomTerm) -> bool {
    level_count(term) < ENOUGH_LEVELS
}

fn level_count(term: &RandomTerm) -> usize {
    term.levels
        .iter()
        .max()
        .map_or(0, |&last| last as usize + 1)
}

impl TermData {
    /// The same, whitened for the design's random terms. Their variances are those of the best
    /// model of all rows, which is sought under the variances of the base model. Where the mixed
    /// model has no fit, the levels only act as groups.
    pub fn within_levels(self, cancel: &Cancel) -> Self {
        let is_mixed = (self.design().predictors.iter()).any(|of| !of.random.is_empty());
        match is_mixed.then(|| self.mixtures(cancel)).flatten() {
            Some(mixtures) => whiten(self.into_design(), &mixtures),
            None => self,
        }
    }

    fn mixtures(&self, cancel: &Cancel) -> Option<Vec<Mixture>> {
        let whole = Replicate::whole(self).ok()?;
        let rough = Mixture::of_each_parameter(&whole, &[], cancel)?;
        let better = || {
            let data = whiten(self.design().clone(), &rough);
            let whitened = Replicate::whole(&data).ok()?;
            let model = best_model(&whitened, cancel).ok()?;
            Mixture::of_each_parameter(&whole, &Vec::from_iter(model.candidates()), cancel)
        };
        Some(better().unwrap_or(rough))
    }
}

fn whiten(mut design: Design, mixtures: &[Mixture]) -> TermData {
    let mut whitenings: Vec<Option<&dyn Whitening>> = Vec::new();
    for (predictor, mixture) in design.predictors.iter_mut().zip(mixtures) {
        let is_mixed = !mixture.effects.is_empty();
        whitenings.push(is_mixed.then_some(mixture));
        if is_mixed {
            let mut offset = mixture.shared(&mixture.response);
            (predictor.offset.iter()).for_each(|own| axpy(1.0, own, &mut offset));
            predictor.offset = Some(offset);
        }
    }
    TermData::whitened(design, &whitenings)
}

/// One parameter's working regression in a mixed model.
struct Mixture {
    weights: Vec<f64>,
    /// Less any offset.
    response: Vec<f64>,
    effects: Vec<Effect>,
    /// What is left of the intercept's column, if there is one.
    ones: Option<Vec<f64>>,
}

/// Independent effects of variance 1, one for each level, along one column.
struct Effect {
    levels: Vec<u32>,
    column: Vec<f64>,
    /// For each level, the multiple of the column that a unit of product with it takes out.
    rates: Vec<f64>,
}

impl Mixture {
    /// Fits the base terms, the random terms and `candidates` to all rows.
    fn of_each_parameter(
        whole: &Replicate<'_>,
        candidates: &[usize],
        cancel: &Cancel,
    ) -> Option<Vec<Self>> {
        let design = whole.data().design();
        let mut predictors = predictors(whole, candidates);
        for (predictor, own) in predictors.iter_mut().zip(&design.predictors) {
            predictor.random = Vec::from_iter(own.random.iter().map(|term| Random {
                levels: &term.levels,
                count: level_count(term),
                columns: Vec::from_iter(term.columns.iter().map(|&j| &design.columns[j][..])),
                covariance: None,
            }));
        }
        let mut fitter = Fitter::default();
        fitter.tolerance = TOLERANCE;
        let cancelled = || cancel.check().is_err();
        let fit = fitter.fit_until(whole.likelihood(), &predictors, Start::Cold, &cancelled);
        if !matches!(fit.failure, None | Some(fitter::Failure::Runaway(_))) {
            return None;
        }

        let mixture = |(k, own): (usize, &gamlss::design::Predictor)| {
            let (rows, eta) = (fitter.evaluation(), &fit.linear_predictors[k]);
            let weights = rows.weight(own.parameter).to_vec();
            let steps = rows.score(own.parameter).iter().zip(&weights);
            let steps = steps.map(|(score, &w)| if w > 0.0 { score / w } else { 0.0 });
            let mut response = Vec::from_iter(steps.zip(eta.iter().cycle()).map(|of| of.0 + of.1));
            (own.offset.iter()).for_each(|offset| axpy(-1.0, offset, &mut response));
            let mut mixture = Self {
                weights,
                response,
                effects: Vec::new(),
                ones: None,
            };
            for (term, fit) in predictors[k].random.iter().zip(&fit.parameters[k].random) {
                mixture.add(term, fit)?;
            }
            mixture.ones = own.intercept.map(|j| mixture.left_of(&design.columns[j]));
            Some(mixture)
        };
        design.predictors.iter().enumerate().map(mixture).collect()
    }

    /// Splits a term into independent effects. Taking them out in turn is exact for one term, and
    /// nearly so for several.
    fn add(&mut self, term: &Random<'_>, fit: &RandomFit) -> Option<()> {
        let (axes, first) = (symmetric_eigen(fit.covariance.view())?, self.effects.len());
        for (axis, variance) in axes.vectors.columns().into_iter().zip(&axes.values) {
            let mut column = vec![0.0; self.weights.len()];
            (axis.iter().zip(&term.columns)).for_each(|(&by, z)| axpy(by, z, &mut column));
            let information = weighted_dot(&self.weights, &column, &column) / column.len() as f64;
            let variance = match term.count < ENOUGH_LEVELS && information > 0.0 {
                true => AS_IF_FIXED / information,
                false => variance.max(0.0),
            };
            column.iter_mut().for_each(|z| *z *= variance.sqrt());
            for earlier in &self.effects[first..] {
                earlier.take_from(&mut column, &self.weights);
            }
            let mut effect = Effect {
                levels: term.levels.to_vec(),
                column,
                rates: vec![0.0; term.count],
            };
            // The share 1 − 1/√(1 + λ) of a level's regression on the column, whose squares are λ.
            let rate = |squares: f64| (1.0 + squares + (1.0 + squares).sqrt()).recip();
            let squares = effect.products(&effect.column, &self.weights);
            effect.rates = squares.into_iter().map(rate).collect();
            self.effects.push(effect);
        }
        Some(())
    }

    fn left_of(&self, column: &[f64]) -> Vec<f64> {
        let mut left = column.to_vec();
        (self.effects.iter()).for_each(|effect| effect.take_from(&mut left, &self.weights));
        left
    }
}

impl Whitening for Mixture {
    /// A column is first centred at its generalised mean, so the intercept can stay a constant.
    fn shared(&self, column: &[f64]) -> Vec<f64> {
        let mut left = self.left_of(column);
        if let Some(ones) = &self.ones {
            let product = |other| weighted_dot(&self.weights, ones, other);
            let mean = product(&left) / product(ones).max(f64::MIN_POSITIVE);
            (left.iter_mut().zip(ones)).for_each(|(x, one)| *x += mean * (1.0 - one));
        }
        column.iter().zip(left).map(|(x, left)| x - left).collect()
    }
}

impl Effect {
    /// Each level's weighted product of the column and `values`.
    fn products(&self, values: &[f64], weights: &[f64]) -> Vec<f64> {
        let mut products = vec![0.0; self.rates.len()];
        for (((x, z), w), &level) in
            (values.iter().zip(&self.column).zip(weights)).zip(&self.levels)
        {
            products[level as usize] += w * z * x;
        }
        products
    }

    fn take_from(&self, values: &mut [f64], weights: &[f64]) {
        let products = self.products(values, weights);
        for ((x, z), &level) in values.iter_mut().zip(&self.column).zip(&self.levels) {
            *x -= z * self.rates[level as usize] * products[level as usize];
        }
    }
}
