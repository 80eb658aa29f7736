//! How close an estimated graph is to the truth.

use serde::{Deserialize, Serialize};

use crate::{Dag, EdgeKind, Graph, GraphClass, Mark};

/// How close an estimated graph is to the truth.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The class of the graph that stood for the truth.
    pub truth_as: GraphClass,
    /// Adjacent pairs, whatever their marks.
    pub adjacencies: Accuracy,
    /// Arrowheads. One on a false edge is false, and one on a missed edge is missed.
    pub arrowheads: Accuracy,
    /// The structural Hamming distance: the number of pairs whose edges differ in any way.
    pub shd: usize,
}

/// How well some items were found. A ratio with nothing to count is 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    /// Found and true.
    pub true_positives: usize,
    /// Found but not true.
    pub false_positives: usize,
    /// True but not found.
    pub false_negatives: usize,
    /// The share of the found that are true.
    pub precision: f64,
    /// The share of the true that were found.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
}

impl Accuracy {
    /// The accuracy when `found` items and `actual` true ones have `shared` in common.
    pub fn new(shared: usize, found: usize, actual: usize) -> Self {
        let share = |part: usize, whole: usize| match whole {
            0 => 1.0,
            _ => part as f64 / whole as f64,
        };
        Self {
            true_positives: shared,
            false_positives: found - shared,
            false_negatives: actual - shared,
            precision: share(shared, found),
            recall: share(shared, actual),
            f1: share(2 * shared, found + actual),
        }
    }
}

/// Compares two graphs whose nodes are numbered alike.
///
/// A truth that is a DAG is compared as its CPDAG with a CPDAG, and as its PAG with a PAG; nodes
/// that the PAG lacks are then latent. Any truth is compared as its skeleton with an undirected
/// graph. Otherwise it is taken as it is, so it may have cycles.
pub fn compare(estimate: &Graph, truth: &Graph) -> Comparison {
    let truth = &as_learnable(truth, estimate);
    let shared = || {
        let edges = estimate.edges();
        edges.filter_map(|edge| Some((edge, truth.edge(edge.from, edge.to)?)))
    };
    let heads = |graph: &Graph| graph.edges().flat_map(|edge| edge.heads()).count();
    let shared_heads = shared().flat_map(|(found, actual)| {
        let heads = found.heads();
        heads.filter(move |&head| actual.mark_at(head) == Mark::Arrow)
    });
    let (found, actual, both) = (estimate.edge_count(), truth.edge_count(), shared().count());
    let identical = shared().filter(|(found, actual)| found == actual).count();
    Comparison {
        truth_as: truth.class(),
        adjacencies: Accuracy::new(both, found, actual),
        arrowheads: Accuracy::new(shared_heads.count(), heads(estimate), heads(truth)),
        shd: found + actual - both - identical,
    }
}

/// What a perfect learner of graphs like `estimate` would return.
fn as_learnable(truth: &Graph, estimate: &Graph) -> Graph {
    let class = estimate.compared_as();
    let may_be_dag = matches!(truth.class(), GraphClass::Dag | GraphClass::Mixed);
    match (class, Dag::from_graph(truth).filter(|_| may_be_dag)) {
        (GraphClass::Cpdag, Some(dag)) => dag.cpdag(),
        (GraphClass::Pag, Some(dag)) => {
            dag.pag(&Vec::from_iter(0..estimate.nodes().min(dag.nodes())))
        }
        (GraphClass::Undirected, _) => {
            let edges = truth.edges().map(|e| (e.from, EdgeKind::Undirected, e.to));
            Graph::from_edges(class, truth.nodes(), edges)
        }
        _ => truth.clone(),
    }
}
