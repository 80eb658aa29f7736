//! A graph's edges in words, and as a table.

use report::{Column, Table};

use super::words::left_out;
use crate::outcome::{EdgeRecord, GraphRecord};
use crate::render::layout::significant;

/// Each kind of edge, as files and as pages write it.
const ARROWS: [(&str, &str); 7] = [
    ("-->", "→"),
    ("<--", "←"),
    ("---", "—"),
    ("<->", "↔"),
    ("o->", "○→"),
    ("<-o", "←○"),
    ("o-o", "○—○"),
];

/// A kind of edge as a page writes it, and any other text as it is.
pub(super) fn arrow(text: &str) -> &str {
    let found = ARROWS.into_iter().find(|&(marks, _)| marks == text);
    found.map_or(text, |(_, arrow)| arrow)
}

/// An edge's marks, with `?` after a doubtful arrow.
pub(super) fn marks(edge: &EdgeRecord) -> String {
    let doubt = if edge.is_doubtful() { "?" } else { "" };
    format!("{}{doubt}", arrow(edge.kind.symbol()))
}

/// From 0 to 1: the size of the partial correlation, or of its like at a factor.
pub(super) fn size(edge: &EdgeRecord) -> Option<f64> {
    edge.strength.or(edge.weight.map(f64::abs))
}

/// The edges, the most frequent and then the strongest first.
pub(super) fn ranked(graph: &GraphRecord) -> Vec<&EdgeRecord> {
    let mut edges = Vec::from_iter(&graph.edges);
    let rank = |edge: &EdgeRecord| [edge.frequency, size(edge)].map(|x| x.map(f64::to_bits));
    edges.sort_by_key(|edge| std::cmp::Reverse(rank(edge)));
    edges
}

/// What is known of an edge, under the terminal's headings.
fn facts(edge: &EdgeRecord) -> [(&'static str, Option<String>); 5] {
    let share = |x: Option<f64>| x.map(|x| format!("{x:.2}"));
    let verdict = match (edge.required, edge.stable) {
        (true, _) => Some("required"),
        (_, Some(true)) => Some("stable"),
        (_, Some(false)) => Some("fragile"),
        (_, None) => None,
    };
    [
        ("verdict", verdict.map(str::to_owned)),
        ("frequency", share(edge.frequency)),
        (
            "weight",
            edge.weight
                .map(|x| format!("{x:+.2}"))
                .or(share(edge.strength)),
        ),
        (
            "direction",
            share(edge.direction.filter(|_| edge.is_arrow())),
        ),
        ("coefficient", edge.coefficient.map(significant)),
    ]
}

pub(super) fn tooltip(edge: &EdgeRecord) -> String {
    let lines = facts(edge)
        .into_iter()
        .filter_map(|(name, value)| Some(format!("\n{name}: {}", value?)));
    format!(
        "{} {} {}{}",
        edge.from,
        marks(edge),
        edge.to,
        String::from_iter(lines)
    )
}

/// The `edges`, which are the first of `all`.
pub(super) fn table(edges: &[&EdgeRecord], all: usize) -> Table {
    let names = |name: &str, cell: fn(&EdgeRecord) -> String| Column {
        name: name.to_owned(),
        numeric: false,
        cells: edges.iter().copied().map(cell).collect(),
    };
    let mut columns = vec![
        names("from", |edge| edge.from.clone()),
        names("edge", marks),
        names("to", |edge| edge.to.clone()),
    ];
    let rows = Vec::from_iter(edges.iter().copied().map(facts));
    let explanations = [
        "",
        "The frequency is the share of the subsamples that joined the pair. ",
        "The weight is the partial correlation on all rows; at a factor it is a strength from 0 to 1, with no sign. ",
        "The direction is the share of the subsamples with this very arrow, and ? marks one in doubt. ",
        "The coefficient is the change in `to` for one unit of `from`, with its other causes held. ",
    ];
    let mut caption = String::new();
    for (place, explanation) in explanations.into_iter().enumerate() {
        if rows.iter().any(|row| row[place].1.is_some()) {
            caption += explanation;
            columns.push(Column {
                name: rows[0][place].0.to_owned(),
                numeric: place > 0,
                cells: rows
                    .iter()
                    .map(|row| row[place].1.clone().unwrap_or_default())
                    .collect(),
            });
        }
    }
    Table {
        title: format!("Edges ({all})"),
        caption: caption + &left_out(edges.len(), all, "edges; --format csv gives all"),
        columns,
        of_links: true,
        folded: false,
    }
}
