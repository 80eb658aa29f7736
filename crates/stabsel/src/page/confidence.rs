//! How much perturbation each edge or term withstands.

use std::collections::HashMap;

use report::{Axis, Block, Chart, Layer, Picture, Ranking, Row, Scale, Shape, Tone, Width};

use super::choice;
use super::words::{left_out, plain, threshold_label};
use crate::Outcome;
use crate::outcome::{Confidence, CurvePoint, Subject};

const MOST_CURVES: usize = 100;
const MOST_RANKED: usize = 25;

pub(super) fn pictures(outcome: &Outcome) -> Option<Vec<Block>> {
    // Under a rule of q-values there is no threshold, and the curves are summed up at the usual one.
    let threshold = outcome.threshold().unwrap_or(stars::STABLE);
    let points = outcome.curves.as_deref()?;
    let base: Vec<Subject> = (outcome.terms.iter().flatten())
        .filter(|term| term.base)
        .map(|term| Subject::Term {
            parameter: term.parameter,
            term: term.term.clone(),
        })
        .collect();
    let ranked: Vec<&Confidence> = (outcome.confidence.as_ref()?.iter())
        .filter(|item| item.functionals.max_count > 0 && !base.contains(&item.subject))
        .collect();
    if ranked.is_empty() {
        return None;
    }
    let pictures = [
        curves(&ranked, points, threshold, outcome.c0),
        ranking(&ranked),
    ];
    Some(pictures.map(Block::Picture).into())
}

fn curves(
    ranked: &[&Confidence],
    points: &[CurvePoint],
    threshold: f64,
    c0: Option<f64>,
) -> Picture {
    let mut lines: HashMap<&Subject, Vec<[f64; 2]>> = HashMap::new();
    for point in points {
        lines
            .entry(&point.subject)
            .or_default()
            .push([point.c0, point.proportion]);
    }
    // Equal curves would hide each other, so they share a line and its name.
    let mut distinct: Vec<(Vec<[f64; 2]>, &Subject, usize)> = Vec::new();
    for Confidence { subject, .. } in ranked {
        let line = lines.remove(subject).unwrap_or_default();
        match distinct.iter().position(|(known, ..)| *known == line) {
            Some(equal) => distinct[equal].2 += 1,
            None if distinct.len() < MOST_CURVES => distinct.push((line, subject, 0)),
            None => {}
        }
    }
    let shown = distinct.iter().map(|(.., others)| 1 + others).sum();
    let rest = distinct.split_off(distinct.len().min(Tone::SERIES));
    let faint = rest
        .into_iter()
        .map(|(line, ..)| Layer::new(Shape::Thin(line), Tone::Faint));
    let named = distinct
        .into_iter()
        .zip(0..)
        .map(|((line, subject, others), rank)| {
            let label = match others {
                0 => name(subject),
                _ => format!("{} (and {others} alike)", name(subject)),
            };
            Layer::new(Shape::Line(line), Tone::Series(rank)).label(label)
        });
    let threshold =
        Layer::new(Shape::Horizontal(threshold), Tone::Ink).label(threshold_label(threshold));
    let chosen = c0.map(|c0| choice(c0, format_args!("c0 {c0}")));
    let chart = Chart {
        width: Width::Full,
        x: Axis::fitted("c0 (lower redraws more columns)"),
        y: Axis::new("share of the subsamples", Scale::Share),
        layers: faint
            .chain(named)
            .chain([threshold])
            .chain(chosen)
            .collect(),
    };
    chart.draw("Selection as correlated columns are redrawn").caption(format!(
        "Columns whose correlation with another reaches c0 were replaced by look-alikes. \
         A curve that stays high towards the left owes little to the columns that it is correlated with. \
         The best are named.{}",
        left_out(shown, ranked.len(), "ever selected")
    ))
}

fn name(subject: &Subject) -> String {
    plain(&subject.to_string())
}

fn ranking(ranked: &[&Confidence]) -> Picture {
    let row = |item: &&Confidence| Row {
        label: name(&item.subject),
        value: item.functionals.area,
        tone: match item.functionals.cover {
            1.0.. => Tone::Blue,
            ..=0.0 => Tone::Faint,
            _ => Tone::Series(5),
        },
        note: format!("{:.2}", item.functionals.area),
        ..Row::default()
    };
    let ranking = Ranking {
        width: Width::Full,
        axis: Axis::new("area under the curve", Scale::Share),
        rows: ranked.iter().take(MOST_RANKED).map(row).collect(),
        rule: None,
        legend: vec![
            (Tone::Blue, "stable at every c0"),
            (Tone::Series(5), "stable at some c0"),
            (Tone::Faint, "never stable"),
        ],
    };
    ranking.draw("Confidence ranking").caption(format!(
        "The order is that of the rank scores. The area is the mean share over c0.{}",
        left_out(ranking.rows.len(), ranked.len(), "ever selected, the best")
    ))
}
