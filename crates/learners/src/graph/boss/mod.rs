//! Best-order score search (Andrews et al. 2023), with the warm-started parent sets, first order
//! and restarts of FLOP (Wienöbst, Henckel and Weichwald 2025).

mod first_order;
mod order;
mod reinsertion;
#[cfg(test)]
mod tests;

use graph_core::{Dag, Graph};
use resample::{Cancel, Context, Failure, Purpose, Seed};

use super::sample::DataKind;
use super::score::{self, Criterion, Families, ScoreSearch, Scores, TOLERANCE};
use super::{GraphLearner, Sample, Scan};
use crate::settings::{Domain, Parameter, Settings};
use order::{Order, Saved};
use reinsertion::{Direction, reinsert};

/// A subsample's graph is one vote among many, so it gets one restart for this many of the graph
/// that is returned.
const RESTARTS_PER_VOTE: usize = 100;

/// A categorical score reads the rows. With more than this, it gets fewer restarts in proportion.
const ROWS_RESTARTED_IN_FULL: usize = 5000;

/// When a climb ends. Where chance edges abound, passes go on finding crumbs long after the graph
/// has settled.
#[derive(Clone, Copy)]
struct Care {
    /// A pass is idle if it gains less than the cost of this many edges for each node.
    negligible: f64,
    /// The idle passes in a row that end the climb.
    idle_passes: usize,
}

impl Care {
    /// For the graph that is returned: an idle pass with each drift.
    const FULL: Self = Self {
        negligible: 0.005,
        idle_passes: 2,
    };
    /// For a vote.
    const VOTE: Self = Self {
        negligible: 0.01,
        idle_passes: 1,
    };
    /// For the way to a vote.
    const ONE_PASS: Self = Self {
        negligible: f64::INFINITY,
        idle_passes: 1,
    };
}

/// Best-order score search: moves one variable at a time to its best place in a causal order.
/// It returns a CPDAG.
#[derive(Debug, Clone, Copy)]
pub struct Boss;

impl GraphLearner for Boss {
    fn name(&self) -> &str {
        "boss"
    }

    fn parameters(&self, whole: &Sample) -> Vec<Parameter> {
        let restarts = default_restarts(whole);
        let mut parameters = score::parameters(whole);
        parameters.push(Parameter::new(
            "restarts",
            Domain::Integer(0, 1_000_000),
            restarts,
        ));
        parameters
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
        ScoreSearch::Boss.learn(sample, settings, context)
    }

    fn learn_path(
        &self,
        sample: &Sample,
        path: &[Settings],
        context: &mut Context,
        emit: &mut dyn FnMut(Result<Graph, Failure>),
    ) {
        ScoreSearch::Boss.learn_path(sample, path, context, emit);
    }
}

/// A restart costs about the square of the columns that the score sees, so on small problems a
/// subsample gets a few within a millisecond or two.
fn default_restarts(whole: &Sample) -> f64 {
    let (columns, dearness) = match whole.kind() {
        DataKind::Categorical => (
            whole.variables(),
            whole.rows().div_ceil(ROWS_RESTARTED_IN_FULL),
        ),
        DataKind::Continuous | DataKind::Mixed => (whole.columns().max(1), 1),
    };
    (RESTARTS_PER_VOTE * (8000 / columns.pow(2)).min(4) / dearness) as f64
}

/// The best DAG found, from `start` if there is one.
pub(super) fn search(
    scores: &Scores,
    settings: &Settings,
    start: Option<&Dag>,
    context: &mut Context,
) -> Result<Dag, Failure> {
    let sample = scores.sample;
    let (cancel, restarts) = (&context.cancel, settings.number("restarts") as usize);
    // The seed chooses subsamples. It has no say in the graph of all rows.
    let mut fixed = Seed::default().stream(Purpose::FinalFit, 0, 0);
    let (restarts, stream, on_the_way, care) = match context.parallel {
        true => (restarts, &mut fixed, Care::FULL, Care::FULL),
        false => (
            restarts / RESTARTS_PER_VOTE,
            &mut context.stream,
            Care::ONE_PASS,
            Care::VOTE,
        ),
    };
    let criterion = Criterion::of(sample, settings);
    let settle = |criterion, start: Option<Saved>, care| {
        let families = Families::new(scores, criterion).with_exchanges();
        let mut order = match start {
            Some(start) => Order::resume(families, &start, cancel)?,
            None => first_order::greedy(families, cancel)?,
        };
        climb(&mut order, care, cancel).map(|()| order)
    };

    // A cold search orders the strong edges first. That leaves it in fewer local optima, and in
    // much the same ones as a search along a path.
    let mut start = start.map(Saved::of);
    if start.is_none() {
        for stricter in criterion.approach() {
            start = Some(settle(stricter, start, on_the_way)?.save());
        }
    }
    let mut order = settle(criterion, start, care)?;

    let (mut best, mut best_score) = (order.save(), order.score());
    let mut in_vain = 0;
    while in_vain < restarts {
        in_vain += 1;
        order.restore(&best.perturbed(sample.constraints(), stream), cancel)?;
        climb(&mut order, care, cancel)?;
        if order.score() > best_score + TOLERANCE {
            // In a dense graph nearly every restart finds some crumb.
            if order.score() > best_score + order.families.edge_cost() {
                in_vain = 0;
            }
            (best, best_score) = (order.save(), order.score());
        }
    }
    Ok(best.into_dag())
}

/// Moves each node to its best place, pass after pass, until that gains next to nothing.
fn climb(order: &mut Order, care: Care, cancel: &Cancel) -> Result<(), Failure> {
    let nodes = order.nodes().len() as f64;
    let negligible = TOLERANCE + care.negligible * nodes * order.families.edge_cost();
    let (mut drift, mut idle_passes) = (Direction::Earlier, 0);
    while idle_passes < care.idle_passes {
        let (before, patience) = (order.score(), patience(order));
        for node in order.nodes().to_vec() {
            reinsert(order, node, drift, patience, cancel)?;
        }
        let is_idle = order.score() - before <= negligible;
        idle_passes = if is_idle { idle_passes + 1 } else { 0 };
        drift = drift.opposite();
    }
    Ok(())
}

/// How far the score may dip on a node's way to a better place. The dips come from the edges that
/// a wrong order needs, so they deepen with the number of parents that are too strong for chance.
fn patience(order: &Order) -> f64 {
    let cost = order.families.edge_cost();
    let strong_parents = order.mean_parents(2.0 * cost);
    cost * (1.0 + 2.0 * strong_parents)
}
