//! Why a search ended where it did.

use numerics::simd::{dot, sum};

use super::Failure;
use super::newton::Search;
use super::working::mean_weight;
use crate::basis::range;
use crate::family::{Likelihood, Parameter};

/// A predictor on a log or logit scale has run away when it is this far from where it began.
const RUNAWAY: f64 = 12.0;
/// A row is fitted exactly when its spread is below this share of the size of μ's predictor.
const ROUNDING: f64 = 1e-13;
/// Some densities lose their digits sooner, and stall once a spread is this share of the median.
const SHRUNK: f64 = 1e-5;
/// A density is a spike when a typical row has less than this share of the expected information.
const SPIKE: f64 = 1e-5;
/// With less information than this about its predictor, a parameter is at its limit.
const UNINFORMED: f64 = 1e-4;

/// The cause behind `symptom`, if there is a deeper one. A search that seems to have converged
/// may only have reached the rounding error of an unbounded likelihood.
pub(super) fn diagnose(
    search: &Search,
    likelihood: &Likelihood,
    symptom: Option<Failure>,
) -> Option<Failure> {
    if !collapsed_rows(search, likelihood, symptom.is_some()).is_empty() {
        return Some(Failure::Collapsed);
    }
    symptom.map(|symptom| runaway(search, likelihood).map_or(symptom, Failure::Runaway))
}

/// The shapes that are so near a limit, such as infinite degrees of freedom, that the likelihood
/// has gone flat.
pub(super) fn at_limits(search: &Search, likelihood: &Likelihood) -> Vec<Parameter> {
    let parameters = likelihood.family().parameters().iter().copied();
    parameters
        .filter(|&k| is_at_limit(search, likelihood, k))
        .collect()
}

pub(super) fn is_at_limit(search: &Search, likelihood: &Likelihood, k: Parameter) -> bool {
    k != Parameter::Mu
        && likelihood.links()[k.index()].is_dimensionless()
        && sum(search.evaluation.weight(k)) < UNINFORMED * mean_weight(likelihood).min(1.0)
}

/// The rows whose spread has fallen to 0: to rounding error, or far below that of a typical row.
/// Only a spread in the response's units may differ so widely, and only if the search has not `failed`.
pub(super) fn collapsed_rows(search: &Search, likelihood: &Likelihood, failed: bool) -> Vec<usize> {
    if likelihood.links().len() == 1 || likelihood.family().support().is_discrete() {
        return Vec::new();
    }
    if let Some(rows) = spiked_rows(search, likelihood) {
        return rows;
    }
    let eta = &search.eta[0];
    let size = (dot(eta, eta) / eta.len() as f64).sqrt()
        + f64::from(likelihood.links()[0].is_dimensionless());
    let mut limit = (ROUNDING * size).powi(-2);
    let (weights, priors) = (
        search.evaluation.weight(Parameter::Mu),
        likelihood.response().weights,
    );
    let precision = |row: usize| weights[row] / priors.map_or(1.0, |priors| priors[row]);
    let is_relative = likelihood.links()[0].is_dimensionless();
    if failed
        || is_relative
            && weights
                .iter()
                .fold(false, |any, &weight| any | (weight > SHRUNK.powi(-2)))
    {
        let mut all: Vec<f64> = (0..weights.len())
            .map(precision)
            .filter(|&of| of > 0.0)
            .collect();
        if let middle @ 1.. = all.len() / 2 {
            limit =
                limit.min(*all.select_nth_unstable_by(middle, f64::total_cmp).1 / SHRUNK.powi(2));
        }
    }
    (0..weights.len())
        .filter(|&row| precision(row) > limit)
        .collect()
}

/// The rows on a cusp so sharp that only its rounding keeps the density finite. The information that
/// is expected of a row then lies all in the spike, and the other rows' scores show next to none of it.
fn spiked_rows(search: &Search, likelihood: &Likelihood) -> Option<Vec<usize>> {
    let (rows, cusps) = (&search.evaluation, search.evaluation.cusp_weight()?);
    let (scores, weights) = (rows.score(Parameter::Mu), rows.weight(Parameter::Mu));
    let prior = |row: usize| likelihood.response().weights.map_or(1.0, |all| all[row]);
    let is_mute =
        |&row: &usize| cusps[row] > 0.0 && scores[row].powi(2) < SPIKE * weights[row] * prior(row);
    let [_, sharpest] = range(cusps);
    let is_on_cusp = |&row: &usize| cusps[row] > SPIKE * sharpest;
    let all = 0..cusps.len();
    (2 * all.clone().filter(is_mute).count() > cusps.len())
        .then(|| all.filter(is_on_cusp).collect())
}

/// The parameter that has moved furthest on a log or logit scale, if it has run away.
fn runaway(search: &Search, likelihood: &Likelihood) -> Option<Parameter> {
    let first_eta = search.first_eta();
    let distance = |k: &Parameter| {
        let rows = search.eta[k.index()].iter().zip(&first_eta[k.index()]);
        rows.map(|(now, then)| (now - then).abs())
            .fold(0.0, f64::max)
    };
    let parameters = likelihood.family().parameters().iter().copied();
    parameters
        .filter(|k| likelihood.links()[k.index()].is_dimensionless() && distance(k) > RUNAWAY)
        .max_by(|a, b| distance(a).total_cmp(&distance(b)))
}
