//! The equivalence class at which the search stands.

use graph_core::{Constraints, Dag, EdgeKind, Link, Mark, MarkedGraph};
use rustc_hash::FxHashMap;

use super::operator::{Kind, Operator};
use crate::graph::routes::{Reach, Routes};

/// The most parent sets that are tried for one node: all of them, up to nine neighbours.
const MOST_PARENT_CHOICES: usize = 512;

/// How often an arrow may be made. With missing categories equivalent DAGs score a little
/// differently, and without a limit the search could go round in circles.
const MOST_ATTEMPTS: u8 = 16;

/// The equivalent DAGs that obey the knowledge, as the graph that directs the edges they share.
pub(super) struct Class<'a> {
    graph: MarkedGraph,
    constraints: &'a Constraints,
    /// Each node's links before the current step.
    previous: Vec<Vec<Link>>,
    /// Each node's parents, ascending.
    parents: Vec<Vec<usize>>,
    /// The steps of semi-directed paths.
    exits: Routes,
    attempts: FxHashMap<(usize, usize), u8>,
}

/// The nodes at which a step may have made a better operator appear.
pub(super) struct Affected {
    /// Those whose edges changed, with their neighbours and parents.
    pub(super) near: Vec<usize>,
    /// Those at which a semi-directed path was cut, which may have barred an operator elsewhere.
    pub(super) cut: Vec<usize>,
}

impl<'a> Class<'a> {
    pub(super) fn of(dag: &Dag, constraints: &'a Constraints) -> Self {
        let graph = dag.completed(constraints);
        Self {
            previous: (0..dag.nodes()).map(|v| graph.links(v).to_vec()).collect(),
            parents: (0..dag.nodes())
                .map(|v| graph.parents(v).collect())
                .collect(),
            exits: Routes::new(dag.nodes(), |node| exits(graph.links(node))),
            graph,
            constraints,
            attempts: FxHashMap::default(),
        }
    }

    pub(super) fn graph(&self) -> &MarkedGraph {
        &self.graph
    }

    /// The nodes that point to `node` in every DAG of the class, ascending.
    pub(super) fn parents(&self, node: usize) -> &[usize] {
        &self.parents[node]
    }

    pub(super) fn into_dag(self) -> Dag {
        let dag = self.graph.extension();
        dag.expect("valid operators lead from one class to another")
    }

    /// The sets of neighbours that are the node's further parents in some DAG of the class, the
    /// smallest first: the cliques into which no other neighbour points (Fang and He 2020).
    pub(super) fn parent_choices(&self, node: usize) -> Vec<Vec<usize>> {
        let graph = &self.graph;
        let mut cliques: Vec<Vec<usize>> = vec![Vec::new()];
        let mut extended = 0;
        while let Some(clique) = cliques.get(extended).cloned() {
            extended += 1;
            let fits = |&new: &usize| clique.iter().all(|&v| v < new && graph.is_adjacent(v, new));
            let larger = graph.neighbours(node).filter(fits);
            let larger = larger.take(MOST_PARENT_CHOICES - cliques.len());
            cliques.extend(larger.map(|new| [&clique[..], &[new]].concat()));
        }
        cliques.retain(|clique| {
            let mut causes = clique.iter().flat_map(|&member| graph.parents(member));
            causes.all(|cause| clique.contains(&cause) || !graph.is_undirected(cause, node))
        });
        cliques
    }

    /// The nodes to which a semi-directed path that avoids `blocked` leads from `node`.
    pub(super) fn possible_descendants(&self, node: usize, blocked: &[usize]) -> Reach {
        self.exits.reach(node, blocked)
    }

    /// A path that the change would close into a cycle, given which nodes may lie `below` the node.
    pub(super) fn cycle(
        &self,
        kind: Kind,
        node: usize,
        other: usize,
        below: &Reach,
    ) -> Option<Vec<usize>> {
        match kind {
            Kind::Delete => None,
            Kind::Insert => below.path_to(other),
            Kind::Turn => {
                let mut parents = self.parents(other).iter().filter(|&&v| v != node);
                // Only knowledge directs an edge between nodes whose parent choices are linked.
                let linked = || match self.constraints.is_empty() {
                    true => None,
                    false => self.possible_descendants(other, &[]).path_to(node),
                };
                parents.find_map(|&v| below.path_to(v)).or_else(linked)
            }
        }
    }

    /// Whether the arrow has been made too often to be made again.
    pub(super) fn is_exhausted(&self, from: usize, to: usize) -> bool {
        self.attempts.get(&(from, to)) == Some(&MOST_ATTEMPTS)
    }

    /// Takes the step.
    pub(super) fn apply(&mut self, operator: &Operator) -> Affected {
        let Operator {
            kind, node, other, ..
        } = *operator;
        let mut touched = vec![node, other];
        self.direct_neighbours(node, &operator.inward, &mut touched);
        if kind == Kind::Turn {
            self.direct_neighbours(other, &[], &mut touched);
        }
        if kind == Kind::Delete {
            self.graph.remove_edge(other, node);
            for child in self.graph.children(node).collect::<Vec<_>>() {
                if self.graph.is_undirected(other, child) {
                    self.graph.orient(other, child);
                }
            }
        } else {
            self.graph.orient(other, node);
            *self.attempts.entry((other, node)).or_default() += 1;
        }
        self.release_arrows(touched);
        self.graph.apply_meek_rules();
        self.note_changes()
    }

    /// Directs the undirected edges at `node`: inwards from `inward`, and outwards otherwise.
    fn direct_neighbours(&mut self, node: usize, inward: &[usize], touched: &mut Vec<usize>) {
        for neighbour in self.graph.neighbours(node).collect::<Vec<_>>() {
            match inward.contains(&neighbour) {
                true => self.graph.orient(neighbour, node),
                false => self.graph.orient(node, neighbour),
            }
            touched.push(neighbour);
        }
    }

    /// Undirects the arrows near `touched` nodes that have lost their reason, and those that rested
    /// on them. Meek's rules bring back the few that had a reason which is not checked here.
    fn release_arrows(&mut self, mut touched: Vec<usize>) {
        while let Some(node) = touched.pop() {
            let graph = &self.graph;
            let heads = graph.children(node).chain([node]);
            let arrows = heads.flat_map(|to| graph.parents(to).map(move |from| (from, to)));
            let loose = arrows.filter(|&(from, to)| !self.is_protected(from, to));
            for (from, to) in loose.collect::<Vec<_>>() {
                self.graph.set_edge(from, EdgeKind::Undirected, to);
                touched.push(to);
            }
        }
    }

    /// Whether turning the arrow would break the knowledge, undo a collider, make a cycle or make a
    /// collider (Andersson, Madigan and Perlman 1997).
    fn is_protected(&self, from: usize, to: usize) -> bool {
        let graph = &self.graph;
        let protects = |v| v != from && (!graph.is_adjacent(from, v) || graph.is_directed(from, v));
        self.constraints.forbids(to, from)
            || graph.parents(to).any(protects)
            || graph.parents(from).any(|v| !graph.is_adjacent(v, to))
    }

    fn note_changes(&mut self) -> Affected {
        let graph = &self.graph;
        let has_changed = |&node: &usize| graph.links(node) != self.previous[node];
        let changed: Vec<usize> = (0..graph.nodes()).filter(has_changed).collect();
        let lost_an_exit = |&node: &usize| {
            exits(&self.previous[node]).any(|exit| graph.mark(exit, node) != Some(Mark::Tail))
        };
        let cut = changed.iter().copied().filter(lost_an_exit).collect();
        let mut near = Vec::new();
        for node in changed {
            let links = graph.links(node);
            let entries = links.iter().filter(|link| link.far == Mark::Tail);
            near.extend(entries.map(|link| link.node).chain([node]));
            self.parents[node] = graph.parents(node).collect();
            self.exits.replace(node, exits(links));
            links.clone_into(&mut self.previous[node]);
        }
        near.sort_unstable();
        near.dedup();
        Affected { near, cut }
    }
}

/// The other nodes of the links that have no arrowhead at this end.
fn exits(links: &[Link]) -> impl Iterator<Item = usize> {
    let open = links.iter().filter(|link| link.near == Mark::Tail);
    open.map(|link| link.node)
}
