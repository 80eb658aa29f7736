//! Which terms of a selection to trust.

use dataset::wording::count;
use gamlss::Model;
use selectboost::{Cluster, HeldOut, TermFrequency};

use super::{Findings, finding, fit, model};
use crate::Outcome;
use crate::page::effects::Effects;
use crate::page::words::{agreeing, list, meaning, name, number, plain};
use crate::render::layout::{percent, subsamples};

pub(super) fn answer(outcome: &Outcome, effects: &[Effects]) -> Option<(String, Findings)> {
    let model = outcome.model.as_deref()?;
    let candidates = outcome.terms.as_ref()?.iter().filter(|term| !term.base);
    let (kept, dropped): (Vec<_>, Vec<_>) =
        candidates.partition(|term| term.stable || term.stand_in);
    let all = count(kept.len() + dropped.len(), "candidate term");
    let headline = match kept.len() {
        0 => format!("No term is stable, of {all}."),
        kept => format!(
            "Of {all}, {kept} {} kept. {}",
            agreeing(kept, "is", "are"),
            model::headline(outcome, effects.first()?)?
        ),
    };
    let mut findings = vec![
        model::introduction(model),
        finding(
            "Kept",
            format!("{}{}", by_parameter(model, &kept), rule(outcome)?),
        ),
        finding(
            "Cannot be told apart",
            interchangeable(outcome.clusters.as_deref()?),
        ),
        finding("Not kept", not_kept(model, dropped)),
    ];
    findings.extend(model::drivers(outcome, effects));
    findings.extend([
        finding(
            "False terms",
            outcome
                .error_bound
                .map(|bound| bound.statement())
                .unwrap_or_default(),
        ),
        finding(
            "Prediction",
            outcome
                .held_out
                .filter(|_| !kept.is_empty())
                .map(prediction)
                .unwrap_or_default(),
        ),
        finding("Does it fit?", fit::verdict(model)),
    ]);
    Some((headline, findings))
}

/// A sentence for each parameter, each with a space after it.
fn by_parameter(model: &Model, terms: &[&TermFrequency]) -> String {
    let sentence = |terms: &[&TermFrequency]| {
        let names = list(terms.iter().map(|term| name(&plain(&term.term))));
        format!("For the {}: {names}. ", meaning(model, terms[0].parameter))
    };
    terms
        .chunk_by(|a, b| a.parameter == b.parameter)
        .map(sentence)
        .collect()
}

fn rule(outcome: &Outcome) -> Option<String> {
    let (spec, options) = outcome.selection()?;
    let drawn = subsamples(options.voting.sampling, &spec.base.group);
    let q = "Each term has a q-value: the share of false terms to expect among those at least as strong.";
    Some(match (options.voting.threshold, options.fdr) {
        (Some(threshold), _) => format!(
            "Terms were selected afresh in {drawn}. One is stable if at least {} of them selected it.",
            percent(threshold)
        ),
        (None, Some(level)) => format!(
            "Terms were selected afresh in {drawn}. {q} One is stable if its q is at most {}.",
            number(level)
        ),
        (None, None) => format!("Terms were selected afresh in {drawn}. {q}"),
    })
}

fn interchangeable(clusters: &[Cluster]) -> String {
    let set = |cluster: &Cluster| {
        let mut names = Vec::from_iter(cluster.members().map(|member| name(&plain(member.1))));
        names.dedup();
        format!("at least one of {}", list(names))
    };
    let sets = Vec::from_iter(clusters.iter().filter(|cluster| cluster.stable).map(set));
    match sets.len() {
        0 => String::new(),
        1..=3 => format!(
            "Some terms can stand for each other, and the model has one of each such set. What matters is {}.",
            sets.join("; ")
        ),
        sets => format!(
            "In {sets} sets, listed below, some term matters but the data cannot say which. The model has one of each."
        ),
    }
}

fn not_kept(model: &Model, mut terms: Vec<&TermFrequency>) -> String {
    let rank = |term: &TermFrequency| term.q.unwrap_or(-term.proportion);
    terms.sort_by(|a, b| {
        a.parameter
            .cmp(&b.parameter)
            .then(rank(a).total_cmp(&rank(b)))
    });
    match terms.is_empty() {
        true => String::new(),
        false => {
            by_parameter(model, &terms) + "That is too little evidence, and no proof of no effect."
        }
    }
}

fn prediction(held_out: HeldOut) -> String {
    let start = "In rows that the selection did not see,";
    match held_out.r_squared {
        share if share >= 0.01 => format!(
            "{start} its terms remove {:.0}% of the prediction error.",
            (100.0 * share).floor()
        ),
        _ if held_out.deviance < held_out.base_deviance => {
            format!("{start} its terms predict the distribution better, but not the mean.")
        }
        _ => format!("{start} its terms do not improve the predictions."),
    }
}
