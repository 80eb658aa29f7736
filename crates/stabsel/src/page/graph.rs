//! The graph with its table of edges, and the heat map of their frequencies.

use std::collections::{HashMap, HashSet};

use graph_core::EdgeKind;
use report::{Block, HeatMap, Link, Mark, Network, Picture, Tone};

use super::words::{left_out, list, name};
use super::{MOST_ITEMS, edges};
use crate::Outcome;
use crate::outcome::{EdgeRecord, GraphRecord, PairFrequency};

const MOST_IN_HEAT_MAP: usize = 60;
const REQUIRED: Tone = Tone::Series(2);

pub(super) fn blocks(outcome: &Outcome) -> Option<Vec<Block>> {
    let graph = outcome.graph.as_ref()?;
    let mut edges = edges::ranked(graph);
    edges.truncate(MOST_ITEMS);
    let mut blocks = match edges.is_empty() {
        true => vec![Block::Text("The graph has no edges.".to_owned())],
        false => vec![
            Block::Picture(picture(graph, &edges)),
            Block::Table(edges::table(&edges, graph.edges.len())),
        ],
    };
    let pairs = (outcome.frequencies.as_deref())
        .filter(|pairs| !pairs.is_empty() && graph.nodes.len() <= MOST_IN_HEAT_MAP);
    blocks.extend(pairs.map(|pairs| Block::Picture(heat_map(&graph.nodes, pairs))));
    Some(blocks)
}

fn picture(graph: &GraphRecord, edges: &[&EdgeRecord]) -> Picture {
    let network = network(&graph.nodes, edges);
    let mut caption = "Strongly linked variables are drawn near each other. ".to_owned();
    caption += &match network.is_named() {
        true => reading(edges),
        false => "Each dot is a variable, and those with the most edges are named. Arrowheads are not drawn.".to_owned(),
    };
    caption += &left_out(
        edges.len(),
        graph.edges.len(),
        "edges, the most frequent and strongest",
    );
    let joined: HashSet<&String> = graph
        .edges
        .iter()
        .flat_map(|edge| [&edge.from, &edge.to])
        .collect();
    let alone = list(
        graph
            .nodes
            .iter()
            .filter(|node| !joined.contains(node))
            .map(|node| name(node)),
    );
    if !alone.is_empty() {
        caption += &format!(" Without edges, and not drawn: {alone}.");
    }
    network.draw("The graph").caption(caption)
}

fn positions(names: &[String]) -> HashMap<&String, usize> {
    names.iter().zip(0..).collect()
}

pub(crate) fn network(names: &[String], edges: &[&EdgeRecord]) -> Network {
    let positions = positions(names);
    let position = |name: &String| positions.get(name).copied().unwrap_or(usize::MAX);
    // Strength is relative to the strongest edges, so that one near copy does not thin all others.
    let mut sizes = Vec::from_iter(edges.iter().copied().filter_map(edges::size));
    sizes.sort_by(|a, b| b.total_cmp(a));
    let full = sizes
        .get(sizes.len() / 20)
        .map_or(1.0, |size| size.max(0.1));
    let link = |&edge: &&EdgeRecord| {
        let mark = |mark| match mark {
            graph_core::Mark::Tail => Mark::Tail,
            graph_core::Mark::Circle => Mark::Circle,
            graph_core::Mark::Arrow if edge.is_doubtful() => Mark::DoubtfulArrow,
            graph_core::Mark::Arrow => Mark::Arrow,
        };
        let weight = edge.weight.map(|weight| format!("{weight:+.2}"));
        let frequency = edge.frequency.map(|frequency| format!("{frequency:.2}"));
        Link {
            ends: (position(&edge.from), position(&edge.to)),
            marks: (mark(edge.kind.marks().0), mark(edge.kind.marks().1)),
            tone: match edge.weight {
                _ if edge.required => REQUIRED,
                Some(weight) if weight > 0.0 => Tone::Blue,
                Some(weight) if weight < 0.0 => Tone::Orange,
                _ => Tone::Grey,
            },
            strength: edges::size(edge).map_or(0.4, |size| (size / full).min(1.0)),
            level: edge.frequency.or(edges::size(edge)).unwrap_or(1.0),
            fragile: edge.stable == Some(false),
            note: frequency.or(weight).unwrap_or_default(),
            tooltip: edges::tooltip(edge),
        }
    };
    Network {
        names: names.to_vec(),
        links: edges.iter().map(link).collect(),
        legend: vec![
            (Tone::Blue, "positive partial correlation"),
            (Tone::Orange, "negative partial correlation"),
            (Tone::Grey, "no sign"),
            (REQUIRED, "required by knowledge"),
        ],
        level: match edges.iter().any(|edge| edge.frequency.is_some()) {
            true => "frequency",
            false => "strength",
        },
    }
}

/// How to read the kinds of edge that occur.
fn reading(edges: &[&EdgeRecord]) -> String {
    let meaning = |kind| match kind {
        EdgeKind::Directed => {
            "An arrow runs from cause to effect, if the method's assumptions hold."
        }
        EdgeKind::Undirected => "A plain line has no known direction.",
        EdgeKind::Bidirected => "Two arrowheads suggest a hidden common cause.",
        EdgeKind::PartiallyDirected | EdgeKind::Nondirected => {
            "A circle is an end that the data leave open."
        }
    };
    let occurs = |kind: &EdgeKind| edges.iter().any(|edge| edge.kind == *kind);
    let mut sentences = Vec::from_iter(EdgeKind::ALL.into_iter().filter(occurs).map(meaning));
    sentences.dedup();
    sentences.join(" ")
}

fn heat_map(nodes: &[String], pairs: &[PairFrequency]) -> Picture {
    let positions = positions(nodes);
    let cell = |pair: &PairFrequency| {
        Some((
            *positions.get(&pair.from)?,
            *positions.get(&pair.to)?,
            pair.proportion,
        ))
    };
    let heat_map = HeatMap {
        names: nodes.to_vec(),
        cells: pairs.iter().filter_map(cell).collect(),
    };
    heat_map.draw("Edge frequencies").caption(
        "The share of the subsamples that joined two variables, whether or not the graph above has that edge.",
    )
}
