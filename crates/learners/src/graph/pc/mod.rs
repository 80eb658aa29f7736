//! The PC algorithm (Spirtes, Glymour and Scheines 2000), with the order-independent skeleton of
//! Colombo and Maathuis (2014) and colliders by largest p-value (Ramsey 2016).

mod allowance;
mod colliders;
mod inquiry;
mod skeleton;
#[cfg(test)]
pub(super) mod testing;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;

use graph_core::{Constraints, Graph, MarkedGraph};
use resample::{Context, Failure};
use rustc_hash::FxHashSet;

use super::independence::{self, IndependenceTest};
use super::routes::Routes;
use super::{GraphLearner, Sample, Scan};
use crate::settings::{Parameter, Settings};
pub(super) use inquiry::{DEFAULT_ALPHA, Inquiry, parameters};
pub(super) use skeleton::Skeleton;

/// Removes the edges of pairs that some set of neighbours separates, and orients what is left.
/// It returns a CPDAG.
#[derive(Debug, Clone, Copy)]
pub struct Pc;

impl Pc {
    /// The search with any test, under settings that were checked against its parameters.
    pub fn search(
        test: &mut dyn IndependenceTest,
        constraints: &Constraints,
        settings: &Settings,
        context: &Context,
    ) -> Result<Graph, Failure> {
        let mut inquiry = Inquiry::new(test, constraints, settings, context);
        let skeleton = Skeleton::learn(&mut inquiry)?;
        let colliders = skeleton.colliders(&mut inquiry)?;

        let mut pattern = skeleton.graph;
        orient_by_knowledge(&mut pattern, constraints, test);
        orient_colliders(&mut pattern, &colliders);
        let member = pattern
            .nearest_dag()
            .expect("no arrow was let close a cycle");
        Ok(member.cpdag_under(constraints))
    }
}

/// Directs each collider in turn, unless one of its arrows would close a cycle.
fn orient_colliders(pattern: &mut MarkedGraph, colliders: &[[usize; 3]]) {
    // A dense graph has far more triples than edges, and an arrow that is barred stays so.
    let mut barred = FxHashSet::default();
    let mut arrows = Routes::new(pattern.nodes(), |node| pattern.children(node));
    for &[a, b, c] in colliders {
        if barred.contains(&(a, b)) || barred.contains(&(c, b)) {
            continue;
        }
        let below = LazyCell::new(|| arrows.reach(b, &[]));
        let ends = [a, c].map(|end| (!pattern.is_directed(end, b)).then_some(end));
        let is_barred = |&end: &usize| !pattern.is_adjacent(end, b) || below.contains(end);
        if let Some(end) = ends.into_iter().flatten().find(is_barred) {
            barred.insert((end, b));
            continue;
        }
        for end in ends.into_iter().flatten() {
            pattern.orient(end, b);
            arrows.replace(end, pattern.children(end));
        }
    }
}

/// Directs each edge that can run only one way. Forbidden edges can force a cycle, which then loses
/// its weakest edge.
fn orient_by_knowledge(
    pattern: &mut MarkedGraph,
    constraints: &Constraints,
    test: &mut dyn IndependenceTest,
) {
    for (from, to) in constraints.required() {
        pattern.orient(from, to);
    }
    let mut forced: Vec<(f64, usize, usize)> = (pattern.pairs())
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .filter(|&(from, to)| constraints.forbids(to, from) && !constraints.requires(from, to))
        .map(|(from, to)| (test.association(from, to), from, to))
        .collect();
    forced.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, from, to) in forced {
        if pattern.is_ancestor(to, from) {
            pattern.remove_edge(from, to);
        } else {
            pattern.orient(from, to);
        }
    }
}

impl GraphLearner for Pc {
    fn name(&self) -> &str {
        "pc"
    }

    fn parameters(&self, whole: &Sample) -> Vec<Parameter> {
        parameters(whole)
    }

    fn scan(&self, whole: &Sample, _: &Settings) -> Option<Scan> {
        Some(independence::scan(whole))
    }

    fn needs_fine_curves(&self) -> bool {
        true
    }

    fn learn(
        &self,
        sample: &Sample,
        settings: &Settings,
        context: &mut Context,
    ) -> Result<Graph, Failure> {
        let mut test = independence::for_sample(sample);
        Self::search(&mut *test, sample.constraints(), settings, context)
    }

    fn learn_path(
        &self,
        sample: &Sample,
        path: &[Settings],
        context: &mut Context,
        emit: &mut dyn FnMut(Result<Graph, Failure>),
    ) {
        search_along(Self::search, sample, path, context, emit);
    }
}

/// A search that asks a test, such as [`Pc::search`].
type Search =
    fn(&mut dyn IndependenceTest, &Constraints, &Settings, &Context) -> Result<Graph, Failure>;

/// Runs `search` at each point of `path`, with one test that may remember its answers.
pub(super) fn search_along(
    search: Search,
    sample: &Sample,
    path: &[Settings],
    context: &Context,
    emit: &mut dyn FnMut(Result<Graph, Failure>),
) {
    let mut test = independence::for_sample(sample);
    for settings in path {
        emit(search(&mut *test, sample.constraints(), settings, context));
    }
}
