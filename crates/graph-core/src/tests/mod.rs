mod classes;
mod comparison;
mod formats;
mod knowledge;

use crate::{Graph, GraphClass, format};

/// From edges between digits, such as `0 --> 1, 1 o-o 2`.
fn graph(class: GraphClass, nodes: usize, edges: &str) -> Graph {
    let names: Vec<String> = (0..nodes).map(|node| node.to_string()).collect();
    let (names, edges) = (names.join(";"), edges.replace(',', "\n"));
    let text = format!("Graph Nodes:\n{names}\nGraph Edges:\n{edges}");
    format::read(&text).unwrap().graph.with_class(class)
}
