//! The text of `select`, `boost` and `tune`.

use dataset::wording::{count, some_of};
use selectboost::{Cluster, HeldOut, Metric, Options, Score, TermFrequency, TermSpec};

use super::graph_text::confidence_table;
use super::layout::{p_value, short_table, significant, subsamples, values};
use super::model_text;
use crate::{Outcome, Task};

pub(super) fn selection(outcome: &Outcome) -> Option<Vec<String>> {
    let (spec, options) = outcome.selection()?;
    let (terms, model) = (outcome.terms.as_ref()?, outcome.model.as_deref()?);
    let clusters = outcome.clusters.as_deref()?;
    let comparison = match (&outcome.settings.task, outcome.scores.as_deref()) {
        (Task::Tune(task), Some(scores)) => score_table(scores, task.options.metric?),
        _ => String::new(),
    };
    let confidence = outcome.confidence.as_deref().map(|confidence| {
        confidence_table(confidence) + "\n  The area is a term's mean proportion over c0: the higher, the less it owes to the terms that it is correlated with."
    });
    Some(vec![
        format!("{}\n{}", answer(outcome)?, method(outcome, spec, options)?),
        outcome
            .error_bound
            .map(|bound| bound.statement())
            .unwrap_or_default(),
        comparison,
        term_table(terms),
        cluster_table(clusters),
        confidence.unwrap_or_default(),
        outcome.held_out.map(prediction).unwrap_or_default(),
        format!("Refitted to all rows: {}", model_text::summary(model)),
        model_text::coefficients(model, &["95% from", "to"], |coefficient| {
            Some(coefficient.interval?.map(|end| significant(end.0)).to_vec())
        }),
        model_text::smooths(model),
        match terms.iter().any(|term| term.q.is_some()) {
            true => "The intervals allow for the selection; the standard errors do not.",
            false => "The standard errors and intervals ignore any selection.",
        }
        .to_owned(),
    ])
}

/// The stable terms, in a sentence.
fn answer(outcome: &Outcome) -> Option<String> {
    let terms = outcome.terms.as_ref()?.iter();
    let candidates = terms.clone().filter(|term| !term.base).count();
    let kept: Vec<&TermFrequency> = terms
        .filter(|term| !term.base && (term.stable || term.stand_in))
        .collect();
    let by_parameter = kept
        .chunk_by(|a, b| a.parameter == b.parameter)
        .map(|terms| {
            let names: Vec<&String> = terms.iter().map(|term| &term.term).collect();
            format!("{} for {}", some_of(&names), terms[0].parameter)
        });
    let list = by_parameter.collect::<Vec<_>>().join("; ");
    Some(match kept.len() {
        0 => format!("No term is stable, of {}.", count(candidates, "candidate")),
        kept => format!("Kept {kept} of {}: {list}.", count(candidates, "candidate")),
    })
}

fn method(outcome: &Outcome, spec: &TermSpec, options: &Options) -> Option<String> {
    let own = [
        &options.mu_engine,
        &options.sigma_engine,
        &options.nu_engine,
        &options.tau_engine,
    ];
    let parameters = outcome.model.as_ref()?.spec.family.parameters();
    let mut engines: Vec<&str> = Vec::new();
    for engine in own.iter().take(parameters.len()) {
        let engine = engine.as_deref().unwrap_or(&options.engine);
        if !engines.contains(&engine) {
            engines.push(engine);
        }
    }
    let (engines, voting) = (engines.join(" or "), &options.voting);
    let subsamples = subsamples(voting.sampling, &spec.base.group);
    let mut text = match (voting.threshold, options.fdr) {
        (Some(threshold), _) => format!(
            "A term is stable if {engines} selects it in at least {threshold} of {subsamples}."
        ),
        (None, Some(level)) => format!(
            "A term is stable if its q is at most {level}, the false discovery rate. It is tested \
             beside what {engines} selects, in {subsamples}."
        ),
        (None, None) => format!("A term is tested beside what {engines} selects, in {subsamples}."),
    };
    if let Some(c0) = outcome.c0.or(options.c0) {
        let chosen = if outcome.c0.is_some() {
            ", the best of the grid"
        } else {
            ""
        };
        text += &format!("\nCorrelated columns were redrawn at c0 {c0}{chosen}.");
    }
    if let Some(selected) = &outcome.selected {
        text += &format!("\nStARS chose {}.", values(selected));
    }
    Some(text)
}

fn prediction(held_out: HeldOut) -> String {
    let HeldOut {
        folds,
        base_deviance,
        deviance,
        std_error,
        r_squared,
        looser,
    } = held_out;
    let figures = format!(
        "the deviance per row is {deviance:.3}, against {base_deviance:.3} for the base model (± \
         {std_error:.3})"
    );
    let mut text = format!("In rows held out from the selection ({folds} folds), ");
    text += &match (r_squared > 0.0, deviance < base_deviance) {
        (true, true) => format!("{figures}: an R² of {r_squared:.2}."),
        (false, true) => format!("{figures}: a gain, but not in the mean."),
        (false, false) => format!("{figures}: no gain."),
        (true, false) => format!(
            "the mean has an R² of {r_squared:.2}, but the errors are too often larger than the \
             model expects, so its deviance is no better than the base model's."
        ),
    };
    if let Some(looser) = looser {
        text += &format!(
            "\nTo predict, use --fdr {}: it does clearly better, with an R² of {:.2}.",
            looser.fdr, looser.r_squared
        );
    }
    text
}

/// The terms by parameter. If they are many, those in the model and the strongest come first.
fn term_table(terms: &[TermFrequency]) -> String {
    let mut terms: Vec<&TermFrequency> = terms.iter().collect();
    terms.sort_by_key(|term| {
        let q = term.q.unwrap_or_default().to_bits();
        (
            !(term.stable || term.stand_in),
            q,
            std::cmp::Reverse(term.count),
        )
    });
    let shown = terms.len().min(super::layout::SCREENFUL);
    terms[..shown].sort_by_key(|term| term.parameter);
    let row = |term: &TermFrequency| {
        let verdict = [
            (term.base, "base"),
            (term.stable, "stable"),
            (term.stand_in, "stands in for its cluster"),
        ];
        let verdict = verdict.into_iter().find(|&(holds, _)| holds);
        vec![
            term.parameter.to_string(),
            term.term.clone(),
            term.q.map(p_value).unwrap_or_default(),
            format!("{:.2}", term.proportion),
            term.positive_share
                .map(|share| format!("{share:.2}"))
                .unwrap_or_default(),
            verdict.map_or("", |(_, word)| word).to_owned(),
        ]
    };
    short_table(
        "terms",
        &["<", "<term", "q", "proportion", "positive", "<"],
        terms.into_iter().map(row),
    )
}

/// A cluster's labels. One for another parameter than the first says which.
pub(super) fn members(cluster: &Cluster) -> Vec<String> {
    let label = |(parameter, term): (_, &str)| match parameter == cluster.parameter {
        true => term.to_owned(),
        false => format!("{term} for {parameter}"),
    };
    cluster.members().map(label).collect()
}

/// The clusters that were ever selected, the strongest first.
fn cluster_table(clusters: &[Cluster]) -> String {
    let mut clusters: Vec<&Cluster> = clusters
        .iter()
        .filter(|cluster| cluster.proportion > 0.0)
        .collect();
    let rank = |cluster: &Cluster| cluster.q.unwrap_or(-cluster.proportion);
    clusters.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    let has_q = clusters.iter().any(|cluster| cluster.q.is_some());
    let row = |cluster: &Cluster| {
        let verdict = if cluster.stable { "stable" } else { "" };
        vec![
            cluster.parameter.to_string(),
            some_of(members(cluster)),
            cluster
                .q
                .map_or_else(|| format!("{:.2}", cluster.proportion), p_value),
            verdict.to_owned(),
        ]
    };
    let figure = if has_q {
        "q for any of them"
    } else {
        "any of them"
    };
    short_table(
        "clusters",
        &["<", "<interchangeable terms", figure, "<"],
        clusters.into_iter().map(row),
    )
}

fn score_table(scores: &[Score], metric: Metric) -> String {
    let row = |(rank, score): (usize, &Score)| {
        let mark = if rank == 0 { "<- chosen" } else { "" };
        vec![
            values(&score.config),
            format!("{:.2}", score.score),
            mark.to_owned(),
        ]
    };
    let metric = match metric {
        Metric::Stability => "stability",
        Metric::Deviance => "−held-out deviance",
    };
    short_table(
        "scores",
        &["<configuration", metric, "<"],
        scores.iter().enumerate().map(row),
    )
}
