//! Censoring and truncation, as changes to the rows of any family's evaluation.

use super::intervals::Intervals;
use super::{Detail, Evaluation, Family, Link, Parameter, Response};

/// What a response that is censored or truncated adds to its likelihood.
#[derive(Debug, Clone)]
pub(super) struct Incomplete {
    censored: Vec<Intervals>,
    truncated: Vec<Intervals>,
}

impl Incomplete {
    pub(super) fn new(family: Family, links: &[Link], response: Response<'_>) -> Self {
        let kept = response.truncation.map(|bounds| bounds.interval());
        let [least, most] = kept.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
        let observed = |row: usize| {
            let [low, high] = response.interval_at(row)?;
            Some([low.max(least), high.min(most)])
        };
        Self {
            censored: Intervals::sorted(family, links, response, observed),
            truncated: Intervals::sorted(family, links, response, |_| kept),
        }
    }

    /// Turns an `evaluation` of the plain density, in no `detail` or in all, into one of what was
    /// observed.
    pub(super) fn amend(
        &self,
        (family, links): (Family, &[Link]),
        eta: &[&[f64]],
        weights: Option<&[f64]>,
        detail: Detail,
        evaluation: &mut Evaluation,
    ) {
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let mut machines = std::mem::take(&mut evaluation.intervals);
        let all = || self.censored.iter().chain(&self.truncated);
        machines.resize_with(all().count(), Default::default);
        let information = |row: usize, k: usize| {
            let k = Parameter::ALL[k];
            let (score, weight) = (evaluation.score(k)[row] / weight(row), weight(row));
            score * score
                + (evaluation.weight(k)[row] + evaluation.curvature(k, k)[row].abs()) / weight
        };
        for (intervals, machine) in all().zip(&mut machines) {
            machine.threads = evaluation.machine.threads;
            let information = (detail > Detail::Deviance).then_some(&information as _);
            intervals.evaluate(family, links, eta, information, machine);
        }

        for (place, (intervals, machine)) in all().zip(&machines).enumerate() {
            for output in 0..machine.results.count() {
                // The working weights lie between the scores and the curvatures.
                let skipped = if output > links.len() { links.len() } else { 0 };
                let column = evaluation.machine.results.column_mut(output + skipped);
                for (&row, value) in intervals.rows.iter().zip(machine.results.column(output)) {
                    let (cell, weight) = (&mut column[row as usize], weight(row as usize));
                    if weight > 0.0 && place < self.censored.len() {
                        *cell = weight * value;
                    } else if weight > 0.0 {
                        *cell -= weight * value;
                    }
                }
            }
        }
        evaluation.intervals = machines;
        if detail > Detail::Deviance {
            for &k in family.parameters() {
                reweigh(evaluation, k, weight);
            }
        }
    }
}

/// The law's expected information no longer holds. In its place goes μ's observed curvature where
/// that is positive and has no cusp, and otherwise the squared score.
fn reweigh(evaluation: &mut Evaluation, k: Parameter, prior: impl Fn(usize) -> f64) {
    let cusps = evaluation.cusp_weight();
    let rows = evaluation.score(k).iter().zip(evaluation.curvature(k, k));
    let weight = |(row, (&score, &curvature)): (usize, (&f64, &f64))| {
        if k == Parameter::Mu && curvature > 0.0 && cusps.is_none_or(|cusps| cusps[row] == 0.0) {
            curvature
        } else {
            score * score / prior(row).max(f64::MIN_POSITIVE)
        }
    };
    let weights: Vec<f64> = rows.enumerate().map(weight).collect();
    evaluation.weight_mut(k).copy_from_slice(&weights);
}
