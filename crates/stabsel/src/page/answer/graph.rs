//! Which edges of a graph to trust.

use std::collections::HashSet;

use dataset::wording::count;
use graph_core::GraphClass;

use super::{Findings, finding};
use crate::outcome::{EdgeRecord, GraphRecord};
use crate::page::edges;
use crate::page::words::{agreeing, list, name};
use crate::render::layout::{percent, subsamples};
use crate::{Outcome, Task};

const EDGE: &str = "An edge joins two variables that stay related when the others are taken into account. \
    Its weight is their partial correlation, from −1 to 1.";

pub(super) fn answer(outcome: &Outcome) -> Option<(String, Findings)> {
    let graph = outcome.graph.as_ref()?;
    let threshold = outcome.threshold().unwrap_or(stars::STABLE);
    let drawn = match &outcome.settings.task {
        Task::Stars(task) => Some(subsamples(task.options.sampling, &task.spec.rows.group)),
        Task::Edges(task) => Some(subsamples(
            task.options.voting.sampling,
            &task.spec.rows.group,
        )),
        _ => None,
    };
    let (required, mut found): (Vec<_>, Vec<_>) =
        graph.edges.iter().partition(|edge| edge.required);
    found.sort_by(|a, b| {
        edges::size(b)
            .unwrap_or(0.0)
            .total_cmp(&edges::size(a).unwrap_or(0.0))
    });
    let (fragile, stable): (Vec<_>, Vec<_>) =
        found.iter().partition(|edge| edge.stable == Some(false));

    let among = count(graph.nodes.len(), "variable");
    let headline = match (found.len(), fragile.len()) {
        (0, _) if required.is_empty() => format!("No edge was found among the {among}."),
        (0, _) => format!("No edge was found among the {among}, beyond those that were required."),
        (all, _) if drawn.is_none() => format!(
            "{} found among {among}, with no check of their stability.",
            was(all)
        ),
        (all, 0) => format!(
            "{} found among {among}, and {} stable.",
            was(all),
            agreeing(all, "it is", "all are")
        ),
        (all, fragile) => format!(
            "Of {} among {among}, {} {} stable and {fragile} {} fragile.",
            count(all, "edge"),
            stable.len(),
            agreeing(stable.len(), "is", "are"),
            agreeing(fragile, "is", "are"),
        ),
    };
    let trust = match &drawn {
        Some(drawn) => format!(
            "The graph was learnt again from {drawn}. An edge is stable if at least {} of them have it, and otherwise fragile.",
            percent(threshold)
        ),
        None => "The graph was learnt once, so any edge may be chance. `stabsel stars` tells which hold up.".to_owned(),
    };
    let findings = vec![
        finding("Edges", format!("{EDGE} {trust}")),
        finding(
            if drawn.is_some() {
                "Stable"
            } else {
                "Strongest"
            },
            naming("The strongest first: ", &stable, "."),
        ),
        finding(
            "Fragile",
            naming(
                "Do not rely on ",
                &fragile,
                ". They are dashed in the graph.",
            ),
        ),
        finding(
            "Required",
            naming(
                "Knowledge required ",
                &required,
                ", so the data are no evidence for them.",
            ),
        ),
        finding("Not in the graph", absent(outcome, graph, threshold)),
        finding("Directions", directions(graph, threshold, drawn.is_some())),
        finding(
            "False edges",
            outcome
                .error_bound
                .map(|bound| bound.statement())
                .unwrap_or_default(),
        ),
    ];
    Some((headline, findings))
}

fn was(edges: usize) -> String {
    format!(
        "{} {}",
        count(edges, "edge"),
        agreeing(edges, "was", "were")
    )
}

fn pair(from: &str, to: &str) -> String {
    name(&format!("{from} – {to}"))
}

/// The `edges` between two phrases, or nothing if there are none.
fn naming(before: &str, edges: &[&EdgeRecord], after: &str) -> String {
    let named = list(edges.iter().map(|edge| pair(&edge.from, &edge.to)));
    if edges.is_empty() {
        named
    } else {
        format!("{before}{named}{after}")
    }
}

/// The pairs that would be stable, but are not in the graph.
fn absent(outcome: &Outcome, graph: &GraphRecord, threshold: f64) -> String {
    let ends = graph
        .edges
        .iter()
        .flat_map(|edge| [(&edge.from, &edge.to), (&edge.to, &edge.from)]);
    let joined: HashSet<_> = ends.collect();
    let frequent = outcome
        .frequencies
        .iter()
        .flatten()
        .filter(|of| of.proportion >= threshold);
    let absent = frequent.filter(|of| !joined.contains(&(&of.from, &of.to)));
    match list(absent.map(|of| pair(&of.from, &of.to))) {
        none if none.is_empty() => none,
        pairs => format!(
            "At least {} of the subsamples also have {pairs}.",
            percent(threshold)
        ),
    }
}

fn directions(graph: &GraphRecord, threshold: f64, is_resampled: bool) -> String {
    if graph.edges.is_empty() {
        return String::new();
    }
    let class = match graph.kind {
        GraphClass::Undirected => {
            "This method finds no directions, so an edge does not say what causes what."
        }
        GraphClass::Dag => {
            "The graph is a DAG: every edge is an arrow, though other directions may fit as well. \
             An arrow is causal only if no common cause was left unmeasured."
        }
        GraphClass::Cpdag => {
            "The graph is a CPDAG: an edge is an arrow only where all graphs that fit equally well agree. \
             An arrow is causal only if no common cause was left unmeasured."
        }
        GraphClass::Pag => {
            "The graph is a PAG, which allows for unmeasured causes. An arrowhead says that the variable \
             at it does not cause the other, and a circle leaves that open."
        }
        GraphClass::Mixed if !graph.edges.iter().any(EdgeRecord::is_arrow) => {
            "No edge has a direction, so none says what causes what."
        }
        GraphClass::Mixed => "An arrow is causal only if the method's assumptions hold.",
    };
    let arrows = graph.edges.iter().filter(|edge| edge.is_arrow());
    let (all, doubtful) = (
        arrows.clone().count(),
        arrows.filter(|edge| edge.is_doubtful()).count(),
    );
    let (arrows, share) = (count(all, "arrow"), percent(threshold));
    match doubtful {
        _ if all == 0 || !is_resampled => class.to_owned(),
        0 => format!(
            "Every arrow points the same way in at least {share} of the subsamples. {class}"
        ),
        _ => format!(
            "Of {arrows}, {doubtful} {} in doubt: under {share} of the subsamples agree on the direction. {class}",
            agreeing(doubtful, "is", "are")
        ),
    }
}
