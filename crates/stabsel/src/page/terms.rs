//! How often each term was selected, and how `tune`'s configurations scored.

use std::collections::HashMap;

use dataset::wording::some_of;
use report::{Axis, Block, Picture, Ranking, Row, Scale, Tone, Width};
use selectboost::{Cluster, Metric, Score, TermFrequency};

use super::{left_out, plain, threshold_label};
use crate::render::layout::values;
use crate::{Outcome, Task};

/// The rows to fill with entries that are stable, that were ever selected, and that never were.
const MOST_ROWS: [usize; 3] = [60, 20, 6];
const MOST_MEMBERS: usize = 5;
const MOST_SCORES: usize = 30;
const CLUSTER: Tone = Tone::Series(5);

/// A candidate alone, or a cluster with its members, the most frequent first.
struct Entry<'a> {
    cluster: Option<&'a Cluster>,
    terms: Vec<&'a TermFrequency>,
}

pub(super) fn pictures(outcome: &Outcome) -> Option<Vec<Block>> {
    let (terms, clusters) = (outcome.terms.as_ref()?, outcome.clusters.as_ref()?);
    let threshold = outcome.threshold()?;
    let picture = |&parameter: &gamlss::Parameter| {
        let own = terms.iter().filter(|term| term.parameter == parameter);
        let (base, candidates): (Vec<_>, Vec<_>) = own.partition(|term| term.base);
        let clusters = clusters
            .iter()
            .filter(|cluster| cluster.parameter == parameter);
        let entries = entries(&candidates, clusters);
        let title = format!("Terms for {parameter}");
        (!entries.is_empty()).then(|| proportions(&title, &entries, &base, threshold))
    };
    let pictures = gamlss::Parameter::ALL.iter().filter_map(picture);
    Some(pictures.map(Block::Picture).collect())
}

fn entries<'a>(
    candidates: &[&'a TermFrequency],
    clusters: impl Iterator<Item = &'a Cluster>,
) -> Vec<Entry<'a>> {
    let mut free: HashMap<&String, &TermFrequency> =
        candidates.iter().map(|&term| (&term.term, term)).collect();
    let mut entries = Vec::new();
    for cluster in clusters {
        let mut terms: Vec<_> = cluster
            .terms
            .iter()
            .filter_map(|term| free.remove(term))
            .collect();
        terms.sort_by_key(|term| std::cmp::Reverse(term.count));
        let cluster = Some(cluster);
        entries.extend((!terms.is_empty()).then_some(Entry { cluster, terms }));
    }
    let alone = candidates
        .iter()
        .filter(|term| free.contains_key(&term.term));
    entries.extend(alone.map(|&term| Entry {
        cluster: None,
        terms: vec![term],
    }));
    entries.sort_by(|a, b| b.proportion().total_cmp(&a.proportion()));
    entries
}

fn proportions(title: &str, entries: &[Entry], base: &[&TermFrequency], threshold: f64) -> Picture {
    let (mut rows, mut shown) = (Vec::new(), 0);
    for entry in entries {
        let room = match entry.proportion() {
            share if share >= threshold => MOST_ROWS[0],
            share if share > 0.0 => MOST_ROWS[1],
            _ => MOST_ROWS[2],
        };
        if rows.len() >= room {
            break;
        }
        rows.extend(entry.rows());
        shown += entry.terms.len().min(MOST_MEMBERS);
    }
    let mut caption =
        "A + or − marks a coefficient with that sign in at least nine selections of ten."
            .to_owned();
    if rows.iter().any(|row| row.members > 0) {
        caption += " Shaded terms are so correlated that they split their votes.";
    }
    if !base.is_empty() {
        let base: Vec<&String> = base.iter().map(|term| &term.term).collect();
        caption += &format!(" Always in the model: {}.", plain(&some_of(&base)));
    }
    let candidates = entries.iter().map(|entry| entry.terms.len()).sum();
    let ranking = Ranking {
        width: Width::Full,
        axis: Axis::new("share of the subsamples that selected it", Scale::Share),
        rows,
        rule: Some((threshold, threshold_label(threshold))),
        legend: vec![
            (Tone::Blue, "stable"),
            (Tone::Orange, "stands in for its cluster"),
            (CLUSTER, "any term of a cluster"),
            (Tone::Faint, "not stable"),
        ],
    };
    ranking
        .draw(title)
        .caption(caption + &left_out(shown, candidates, "candidates, the most frequent"))
}

impl Entry<'_> {
    fn proportion(&self) -> f64 {
        self.cluster
            .map_or(self.terms[0].proportion, |cluster| cluster.proportion)
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        let members = self
            .terms
            .iter()
            .take(MOST_MEMBERS)
            .map(|term| term_row(term));
        let heading = self.cluster.map(|cluster| Row {
            label: format!("cluster of {}", cluster.terms.len()),
            value: cluster.proportion,
            tone: CLUSTER,
            note: format!("{:.2}", cluster.proportion),
            members: members.len(),
            ..Row::default()
        });
        heading.into_iter().chain(members)
    }
}

fn term_row(term: &TermFrequency) -> Row {
    let sign = match term.positive_share {
        Some(0.9..) => " +",
        Some(..=0.1) => " −",
        _ => "",
    };
    Row {
        label: plain(&term.term),
        value: term.proportion,
        tone: match (term.stable, term.stand_in) {
            (true, _) => Tone::Blue,
            (_, true) => Tone::Orange,
            _ => Tone::Faint,
        },
        note: format!("{:.2}{sign}", term.proportion),
        ..Row::default()
    }
}

pub(super) fn scores(outcome: &Outcome) -> Option<Block> {
    let Task::Tune(task) = &outcome.settings.task else {
        return None;
    };
    let scores = outcome.scores.as_ref()?;
    let row = |(rank, score): (usize, &Score)| Row {
        label: values(&score.config),
        value: score.score,
        tone: if rank == 0 { Tone::Orange } else { Tone::Grey },
        note: match score.score {
            score if score.is_finite() => format!("{score:.2}"),
            _ => "failed".to_owned(),
        },
        ..Row::default()
    };
    let metric = match task.options.metric? {
        Metric::Stability => "stability score",
        Metric::Deviance => "minus the held-out deviance",
    };
    let ranking = Ranking {
        width: Width::Full,
        axis: Axis::fitted(metric),
        rows: scores
            .iter()
            .take(MOST_SCORES)
            .enumerate()
            .map(row)
            .collect(),
        rule: None,
        legend: vec![(Tone::Orange, "chosen")],
    };
    let cut = left_out(ranking.rows.len(), scores.len(), "configurations, the best");
    let picture = ranking.draw("Scores of the configurations");
    Some(Block::Picture(
        picture.caption(format!("Higher is better.{cut}")),
    ))
}
