//! The graph, and the heat map of its edges' frequencies.

use std::collections::HashMap;

use dataset::wording::some_of;
use graph_core::EdgeKind;
use report::{Block, HeatMap, Link, Mark, Network, Nodes, Picture, Tone};

use super::left_out;
use crate::Outcome;
use crate::outcome::{EdgeRecord, GraphRecord, PairFrequency};

/// A graph with more variables or edges is drawn as dots, with a close-up.
const MOST_NAMED: (usize, usize) = (80, 400);
const MOST_EDGES: usize = 3000;
const CLOSE_UP: usize = 24;
const MOST_IN_HEAT_MAP: usize = 60;

pub(super) fn pictures(outcome: &Outcome) -> Option<Vec<Block>> {
    let graph = outcome.graph.as_ref()?;
    let mut blocks: Vec<Block> = drawings(graph).into_iter().map(Block::Picture).collect();
    if blocks.is_empty() {
        blocks.push(Block::Text("The graph has no edges.".to_owned()));
    }
    let frequencies = outcome
        .frequencies
        .as_deref()
        .filter(|pairs| !pairs.is_empty());
    blocks.extend(frequencies.map(|pairs| Block::Picture(heat_map(&graph.nodes, pairs))));
    Some(blocks)
}

fn drawings(graph: &GraphRecord) -> Vec<Picture> {
    let mut edges: Vec<&EdgeRecord> = graph.edges.iter().collect();
    if edges.is_empty() {
        return Vec::new();
    }
    let (joined, alone) = by_presence(&graph.nodes, &edges);
    let alone = match alone.len() {
        0 => String::new(),
        _ => format!(" Without edges, and not drawn: {}.", some_of(&alone)),
    };
    if joined.len() <= MOST_NAMED.0 && edges.len() <= MOST_NAMED.1 {
        let whole = network(&joined, &edges, Nodes::Named).draw("The graph");
        return vec![whole.caption(reading(&edges) + &alone)];
    }

    let pairs = edges
        .iter()
        .map(|edge| (&edge.from, &edge.to, strength(edge)));
    let core = core(&graph.nodes, pairs, CLOSE_UP);
    let close_up = network(&core, &edges, Nodes::Named)
        .draw("The graph, close up")
        .caption(format!(
            "The edges among {} closely joined variables. {}",
            core.len(),
            reading(&edges)
        ));
    edges.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    edges.truncate(MOST_EDGES);
    let cut = left_out(edges.len(), graph.edges.len(), "edges, the strongest");
    let whole = network(&by_presence(&graph.nodes, &edges).0, &edges, Nodes::Dots)
        .draw("The graph")
        .caption(format!(
            "Point at a dot for its name. Edge marks are not drawn.{cut}{alone}"
        ));
    vec![whole, close_up]
}

/// The nodes that are at one of the edges, and those that are not.
fn by_presence<'a>(
    nodes: &'a [String],
    edges: &[&EdgeRecord],
) -> (Vec<&'a String>, Vec<&'a String>) {
    let ends = positions(edges.iter().flat_map(|edge| [&edge.from, &edge.to]));
    nodes.iter().partition(|node| ends.contains_key(node))
}

fn positions<'a>(names: impl IntoIterator<Item = &'a String>) -> HashMap<&'a String, usize> {
    names.into_iter().zip(0..).collect()
}

/// From 0 to 1: the frequency, or else a measure of the partial correlation.
fn strength(edge: &EdgeRecord) -> f64 {
    let correlation = edge
        .weight
        .or(edge.strength)
        .map(|weight| weight.abs().sqrt());
    edge.frequency.or(correlation).unwrap_or(0.6)
}

/// The edges that join two of `names`.
fn network(names: &[&String], edges: &[&EdgeRecord], nodes: Nodes) -> Network {
    let positions = positions(names.iter().copied());
    let mark = |edge: &EdgeRecord, mark| match mark {
        graph_core::Mark::Tail => Mark::Tail,
        graph_core::Mark::Circle => Mark::Circle,
        graph_core::Mark::Arrow if edge.is_doubtful() => Mark::DoubtfulArrow,
        graph_core::Mark::Arrow => Mark::Arrow,
    };
    let link = |edge: &&EdgeRecord| {
        let ends = (*positions.get(&edge.from)?, *positions.get(&edge.to)?);
        let weight = edge.weight.map(|weight| format!("{weight:+.2}"));
        let frequency = edge.frequency.map(|frequency| format!("{frequency:.2}"));
        let mut tooltip = format!("{} {} {}", edge.from, edge.symbol(), edge.to);
        for (name, value) in [
            ("partial correlation", edge.weight),
            ("strength", edge.strength.filter(|_| edge.weight.is_none())),
            ("frequency", edge.frequency),
            ("this direction", edge.direction.filter(|_| edge.is_arrow())),
        ] {
            tooltip.extend(value.map(|value| format!("\n{name} {value:.2}")));
        }
        Some(Link {
            ends,
            marks: (
                mark(edge, edge.kind.marks().0),
                mark(edge, edge.kind.marks().1),
            ),
            tone: match edge.weight {
                Some(weight) if weight > 0.0 => Tone::Blue,
                Some(weight) if weight < 0.0 => Tone::Orange,
                _ => Tone::Grey,
            },
            strength: strength(edge),
            dashed: edge.required,
            fragile: edge.stable == Some(false),
            note: frequency.or(weight).unwrap_or_default(),
            tooltip,
        })
    };
    Network {
        names: names.iter().copied().cloned().collect(),
        nodes,
        links: edges.iter().filter_map(link).collect(),
        legend: vec![
            (Tone::Blue, "positive partial correlation"),
            (Tone::Orange, "negative partial correlation"),
            (Tone::Grey, "no sign"),
        ],
        strength: match edges.iter().any(|edge| edge.frequency.is_some()) {
            true => "thicker: more frequent",
            false => "thicker: stronger",
        },
        dashed: "required by knowledge",
    }
}

/// How to read the kinds of edge that occur.
fn reading(edges: &[&EdgeRecord]) -> String {
    let meaning = |kind| match kind {
        EdgeKind::Directed => {
            "An arrow runs from cause to effect, if the learner's assumptions hold. "
        }
        EdgeKind::Undirected => "A plain line has no known direction. ",
        EdgeKind::Bidirected => "Two arrowheads suggest a hidden common cause. ",
        EdgeKind::PartiallyDirected | EdgeKind::Nondirected => {
            "A circle is an end that the data leave open. "
        }
    };
    let occurs = |kind: &EdgeKind| edges.iter().any(|edge| edge.kind == *kind);
    let mut sentences: Vec<&str> = EdgeKind::ALL
        .into_iter()
        .filter(occurs)
        .map(meaning)
        .collect();
    sentences.dedup();
    sentences.concat() + "Point at an edge for its numbers."
}

fn heat_map(nodes: &[String], pairs: &[PairFrequency]) -> Picture {
    let weighted = pairs
        .iter()
        .map(|pair| (&pair.from, &pair.to, pair.proportion));
    let names = match nodes.len() {
        ..=MOST_IN_HEAT_MAP => nodes.iter().collect(),
        _ => core(nodes, weighted.clone(), MOST_IN_HEAT_MAP),
    };
    let heat_map = HeatMap {
        cells: numbered(&positions(names.iter().copied()), weighted),
        names: names.into_iter().cloned().collect(),
    };
    let cut = left_out(
        heat_map.names.len(),
        nodes.len(),
        "variables, the most closely joined",
    );
    heat_map.draw("Edge frequencies").caption(format!(
        "The share of the subsamples in which two variables were adjacent.{cut}"
    ))
}

fn numbered<'a>(
    positions: &HashMap<&String, usize>,
    pairs: impl Iterator<Item = (&'a String, &'a String, f64)>,
) -> Vec<(usize, usize, f64)> {
    pairs
        .filter_map(|(a, b, weight)| Some((*positions.get(a)?, *positions.get(b)?, weight)))
        .collect()
}

/// Up to `size` closely joined nodes: the best connected one, and then each time the node that is
/// most strongly tied to those before it.
fn core<'a>(
    nodes: &'a [String],
    pairs: impl Iterator<Item = (&'a String, &'a String, f64)>,
    size: usize,
) -> Vec<&'a String> {
    let mut neighbours = vec![Vec::new(); nodes.len()];
    for (a, b, weight) in numbered(&positions(nodes), pairs) {
        neighbours[a].push((b, weight));
        neighbours[b].push((a, weight));
    }
    // A node's total weight only breaks ties, and starts each component.
    let total = |ties: &Vec<(usize, f64)>| 1e-6 * ties.iter().map(|tie| tie.1).sum::<f64>();
    let mut pull: Vec<f64> = neighbours.iter().map(total).collect();
    let next = || {
        let free = (0..nodes.len()).filter(|&node| pull[node] > 0.0);
        let node = free.max_by(|&a, &b| pull[a].total_cmp(&pull[b]))?;
        pull[node] = f64::NEG_INFINITY;
        for &(neighbour, weight) in &neighbours[node] {
            pull[neighbour] += weight;
        }
        Some(&nodes[node])
    };
    std::iter::from_fn(next).take(size).collect()
}
