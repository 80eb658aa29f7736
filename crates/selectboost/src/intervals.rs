//! Intervals that allow for the selection.
//!
//! A term that only just passed owes part of its size to luck. So the end of its interval that is
//! nearer to 0 comes from its estimate's distribution given that it passed (Zhong and Prentice
//! 2008). Far beyond the cut, that is the usual interval.

use gamlss::{Coefficient, Model};
use numerics::special::{ln_normal_cdf, normal_quantile};

use crate::rule::{DEFAULT_FDR, Rule};
use crate::run::Run;
use crate::verdict::Verdict;

/// The chance beyond each end.
const TAIL: f64 = 0.025;
/// A term must also outdo its rivals, and gains from true neighbours that were missed. In simulations,
/// a cut at Benjamini and Hochberg's level over this allows for both.
const STRICTER: f64 = 25.0;

/// Widens the intervals of the coefficients of `chosen` in `model`.
pub(crate) fn widen(model: &mut Model, run: &Run<'_>, verdict: &Verdict, chosen: &[usize]) {
    let data = &run.study.data;
    let level = match run.rule {
        Rule::Fdr(level) => level,
        _ => DEFAULT_FDR,
    };
    let name = |&term: &usize| {
        let own = &data.terms()[term];
        let described = data.described(own);
        let label = described.logarithm.as_ref().unwrap_or(&described.label);
        (term, (own.parameter, label))
    };
    let names = Vec::from_iter(chosen.iter().chain(data.base()).map(name));
    for coefficient in &mut model.coefficients {
        let is_own = |(_, (parameter, label)): &&(usize, (_, &String))| {
            *parameter == coefficient.parameter && is_column_of(&coefficient.name, label)
        };
        let Some(&(term, (parameter, _))) = names
            .iter()
            .filter(is_own)
            .max_by_key(|of| of.1.1.len())
            .filter(|of| chosen.contains(&of.0))
        else {
            continue;
        };
        let candidates = data.candidate_counts()[parameter.index()] as f64;
        let is_fellow = |&&other: &&usize| data.terms()[other].parameter == parameter;
        let kept = chosen.iter().filter(is_fellow).count() as f64;
        let cut = -normal_quantile(level * kept / candidates / STRICTER / 2.0);
        // A stand-in passed with its set, whose evidence is the estimate's own.
        let z = (verdict.q[term] <= level).then_some(verdict.z[term]);
        widen_one(coefficient, cut, z);
    }
}

/// Whether R would give a column of the term `label` this name.
fn is_column_of(name: &str, label: &str) -> bool {
    let (parts, variables) = (name.split(':'), label.split(':'));
    parts.clone().count() == variables.clone().count()
        && parts
            .zip(variables)
            .all(|(part, variable)| part.starts_with(variable))
}

/// The estimate is taken to lie as far beyond its own cut as its term's `z` lies beyond `cut`.
fn widen_one(coefficient: &mut Coefficient, cut: f64, z: Option<f64>) {
    let (Some(estimate), Some([low, high])) = (coefficient.estimate, &mut coefficient.interval)
    else {
        return;
    };
    let error = (high.0 - low.0) / (-2.0 * normal_quantile(TAIL));
    let own = estimate.abs() / error;
    let share = (cut / z.unwrap_or(own)).min(1.0);
    if share > 0.0 && own.is_normal() {
        let near = estimate.signum() * error * lower_end(own, share * own);
        (low.0, high.0) = (low.0.min(near), high.0.max(near));
    }
}

/// The mean at which a unit normal exceeds `z` with the chance [`TAIL`], given that it lies beyond
/// ±`cut`.
fn lower_end(z: f64, cut: f64) -> f64 {
    let beyond = |mean: f64| {
        let relative = |x| (ln_normal_cdf(x) - ln_normal_cdf(mean - z)).exp();
        (relative(mean - cut) + relative(-mean - cut)).recip()
    };
    let (mut low, mut high) = (2.0 * normal_quantile(TAIL), z);
    while high - low > 1e-9 * (1.0 + z) {
        let middle = (low + high) / 2.0;
        *(if beyond(middle) < TAIL {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    low
}

#[cfg(test)]
mod tests {
    use numerics::special::normal_tail;

    use super::*;

    #[test]
    fn the_lower_end_inverts_the_truncated_normal() {
        assert!((lower_end(9.0, 3.0) - (9.0 - 1.959_964)).abs() < 1e-4);
        let mean = lower_end(3.5, 3.0);
        let passes = normal_tail(3.0 - mean) + normal_tail(3.0 + mean);
        assert!((normal_tail(3.5 - mean) / passes - TAIL).abs() < 1e-7);
        assert!(mean < 0.0);
    }
}
