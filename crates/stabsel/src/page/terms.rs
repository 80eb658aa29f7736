//! Pictures of the evidence for each term.

use std::collections::HashMap;

use report::{Axis, Block, Picture, Ranking, Row, Scale, Tone, Width};
use selectboost::{Cluster, TermFrequency};

use super::term_table;
use super::words::{left_out, list, name, plain, role, threshold_label};
use crate::Outcome;
use crate::render::layout::p_value;

/// The rows to fill with entries that are stable, that were ever selected, and that never were.
const MOST_ROWS: [usize; 3] = [60, 20, 6];
const MOST_MEMBERS: usize = 5;
const CLUSTER: Tone = Tone::Series(5);

/// The least q that the axis tells apart.
const LEAST_Q: f64 = 1e-4;
const Q_TICKS: [&str; 5] = ["1", "0.1", "0.01", "0.001", "≤0.0001"];

/// What the run's rule looks at.
#[derive(Clone, Copy)]
enum Measure {
    /// With the threshold.
    Proportion(f64),
    /// With the level, if the rule has one.
    Q(Option<f64>),
}

impl Measure {
    /// The higher, the stronger.
    fn value(self, proportion: f64, q: Option<f64>) -> f64 {
        match self {
            Self::Proportion(_) => proportion,
            Self::Q(_) => q.unwrap_or(1.0).max(LEAST_Q).recip().log10(),
        }
    }

    fn note(self, proportion: f64, q: Option<f64>) -> String {
        match (self, q) {
            (Self::Q(_), Some(q)) => p_value(q),
            _ => format!("{proportion:.2}"),
        }
    }
}

/// A candidate alone, or a cluster with its members, those in the model and the most frequent first.
struct Entry<'a> {
    cluster: Option<&'a Cluster>,
    terms: Vec<&'a TermFrequency>,
}

pub(super) fn blocks(outcome: &Outcome) -> Option<Vec<Block>> {
    let model = outcome.model.as_deref()?;
    let (terms, clusters) = (outcome.terms.as_ref()?, outcome.clusters.as_ref()?);
    let fdr = outcome.selection()?.1.fdr;
    let measure = outcome
        .threshold()
        .map_or(Measure::Q(fdr), Measure::Proportion);
    let picture = |&parameter: &gamlss::Parameter| {
        let own = terms.iter().filter(|term| term.parameter == parameter);
        let (base, candidates): (Vec<_>, Vec<_>) = own.partition(|term| term.base);
        let clusters = clusters
            .iter()
            .filter(|cluster| cluster.parameter == parameter);
        let mut entries = entries(&candidates, clusters);
        entries.sort_by(|a, b| b.value(measure).total_cmp(&a.value(measure)));
        let title = format!("Terms for the {}", role(model, parameter));
        (!entries.is_empty()).then(|| evidence(&title, &entries, &base, measure))
    };
    let pictures = gamlss::Parameter::ALL.iter().filter_map(picture);
    let table = Block::Table(term_table::of(terms));
    Some(pictures.map(Block::Picture).chain([table]).collect())
}

fn entries<'a>(
    candidates: &[&'a TermFrequency],
    clusters: impl Iterator<Item = &'a Cluster>,
) -> Vec<Entry<'a>> {
    let mut free: HashMap<&str, &TermFrequency> = candidates
        .iter()
        .map(|&term| (term.term.as_str(), term))
        .collect();
    let mut entries = Vec::new();
    for cluster in clusters {
        let own = cluster
            .members()
            .filter(|member| member.0 == cluster.parameter);
        let mut terms: Vec<_> = own.filter_map(|member| free.remove(member.1)).collect();
        terms.sort_by_key(|term| std::cmp::Reverse((term.stable || term.stand_in, term.count)));
        let cluster = Some(cluster);
        entries.extend((!terms.is_empty()).then_some(Entry { cluster, terms }));
    }
    let alone = candidates
        .iter()
        .filter(|term| free.contains_key(term.term.as_str()));
    entries.extend(alone.map(|&term| Entry {
        cluster: None,
        terms: vec![term],
    }));
    entries
}

fn evidence(title: &str, entries: &[Entry], base: &[&TermFrequency], measure: Measure) -> Picture {
    let (mut rows, mut shown) = (Vec::new(), 0);
    for entry in entries {
        let room = match entry.value(measure) {
            _ if entry.terms.iter().any(|term| term.stable || term.stand_in) => MOST_ROWS[0],
            value if value > 0.0 => MOST_ROWS[1],
            _ => MOST_ROWS[2],
        };
        if rows.len() >= room {
            break;
        }
        rows.extend(entry.rows(measure));
        shown += entry.terms.len().min(MOST_MEMBERS);
    }
    let mut caption =
        "A + or − marks a coefficient with that sign in at least nine selections of ten."
            .to_owned();
    if rows.iter().any(|row| row.members > 0) {
        caption += " Shaded terms can stand for each other.";
    }
    if !base.is_empty() {
        let base = list(base.iter().map(|term| name(&plain(&term.term))));
        caption += &format!(" Always in the model: {base}.");
    }
    let candidates = entries.iter().map(|entry| entry.terms.len()).sum();
    let (axis, rule) = match measure {
        Measure::Proportion(threshold) => (
            Axis::new("share of the subsamples that selected it", Scale::Share),
            Some((threshold, threshold_label(threshold))),
        ),
        Measure::Q(level) => (
            Axis::new(
                "q-value (stronger evidence to the right)",
                Scale::Steps(Q_TICKS.map(str::to_owned).into()),
            ),
            level.map(|level| (-level.log10(), format!("false discovery rate {level}"))),
        ),
    };
    let ranking = Ranking {
        width: Width::Full,
        axis,
        rows,
        rule,
        legend: vec![
            (Tone::Blue, "stable"),
            (Tone::Orange, "stands in for its set"),
            (CLUSTER, "any term of a set"),
            (Tone::Faint, "not stable"),
        ],
    };
    ranking
        .draw(title)
        .caption(caption + &left_out(shown, candidates, "candidates, the strongest"))
}

impl Entry<'_> {
    fn value(&self, measure: Measure) -> f64 {
        match self.cluster {
            Some(cluster) => measure.value(cluster.proportion, cluster.q),
            None => measure.value(self.terms[0].proportion, self.terms[0].q),
        }
    }

    fn rows(&self, measure: Measure) -> impl Iterator<Item = Row> {
        let members = self
            .terms
            .iter()
            .take(MOST_MEMBERS)
            .map(move |term| term_row(term, measure));
        let heading = self.cluster.map(|cluster| Row {
            label: format!("set of {}", cluster.terms.len()),
            value: self.value(measure),
            tone: CLUSTER,
            note: measure.note(cluster.proportion, cluster.q),
            members: members.len(),
            ..Row::default()
        });
        heading.into_iter().chain(members)
    }
}

fn term_row(term: &TermFrequency, measure: Measure) -> Row {
    let sign = match term.positive_share {
        Some(0.9..) => " +",
        Some(..=0.1) => " −",
        _ => "",
    };
    Row {
        label: plain(&term.term),
        value: measure.value(term.proportion, term.q),
        tone: match (term.stable, term.stand_in) {
            (true, _) => Tone::Blue,
            (_, true) => Tone::Orange,
            _ => Tone::Faint,
        },
        note: measure.note(term.proportion, term.q) + sign,
        ..Row::default()
    }
}
