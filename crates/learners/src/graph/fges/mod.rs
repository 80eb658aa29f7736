//! Greedy equivalence search (Chickering 2002). Like FGES (Ramsey et al. 2017) it rescores only
//! what a step can have changed, and like XGES (Nazaret and Blei 2024) it deletes and turns edges
//! as soon as that helps, not in phases of their own.

mod agenda;
mod class;
mod operator;
#[cfg(test)]
mod tests;

use graph_core::{Dag, Graph};
use resample::{Context, Failure};

use super::score::{self, Criterion, Families, ScoreSearch, Scores};
use super::{GraphLearner, Sample, Scan};
use crate::settings::{Parameter, Settings};
use agenda::Agenda;
use class::{Affected, Class};
use operator::{Operator, Priority};

/// Greedy equivalence search: inserts, turns and deletes one edge of a CPDAG at a time.
#[derive(Debug, Clone, Copy)]
pub struct Fges;

impl GraphLearner for Fges {
    fn name(&self) -> &str {
        "fges"
    }

    fn parameters(&self, whole: &Sample) -> Vec<Parameter> {
        score::parameters(whole)
    }

    fn scan(&self, whole: &Sample, settings: &Settings) -> Option<Scan> {
        Some(score::scan(whole, settings))
    }

    fn learn(
        &self,
        sample: &Sample,
        settings: &Settings,
        context: &mut Context,
    ) -> Result<Graph, Failure> {
        ScoreSearch::Fges.learn(sample, settings, context)
    }

    fn learn_path(
        &self,
        sample: &Sample,
        path: &[Settings],
        context: &mut Context,
        emit: &mut dyn FnMut(Result<Graph, Failure>),
    ) {
        ScoreSearch::Fges.learn_path(sample, path, context, emit);
    }
}

/// A DAG of the class at which the search ends, from `start` or else from the required edges.
pub(super) fn search(
    scores: &Scores,
    settings: &Settings,
    start: Option<&Dag>,
    context: &mut Context,
) -> Result<Dag, Failure> {
    let sample = scores.sample;
    let (nodes, constraints) = (sample.variables(), sample.constraints());
    let required = Dag::from_edges(nodes, constraints.required());
    let required = required.expect("required edges form no cycle");
    let mut class = Class::of(start.unwrap_or(&required), constraints);
    let mut families = Families::new(scores, Criterion::of(sample, settings));

    let mut agenda = Agenda::new(nodes);
    let mut changed: Vec<usize> = (0..nodes).collect();
    loop {
        context.cancel.check()?;
        if families.is_full() {
            families.keep_only(&mut []);
        }
        if let Some(node) = changed.pop() {
            agenda.set(node, Operator::hope_at(node, &class, &mut families));
            continue;
        }
        let Some((node, bound)) = agenda.next() else {
            return Ok(class.into_dag());
        };
        let wait = |priority, cycle: &[usize]| agenda.wait(node, priority, cycle);
        match Operator::best_at(node, &class, &mut families, wait) {
            Some(operator) if operator.priority() >= bound => {
                let Affected { near, cut } = class.apply(&operator);
                cut.into_iter().for_each(|cut| agenda.wake(cut));
                changed = near;
            }
            best => agenda.set(node, best.map_or(Priority::NONE, |best| best.priority())),
        }
    }
}
