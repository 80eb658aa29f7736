//! What to tell a user whose grid gave no answer, or a doubtful one.

use graph_core::Graph;
use learners::settings::{Domain, Parameter, Sparser, Value};
use numerics::float::round;

use crate::{PathPoint, Problem, Rule};

/// Why no point passes the cutoff, and where to look.
pub(crate) fn no_answer(rule: Rule, path: &[PathPoint], tuned: &[&Parameter]) -> String {
    let cutoff = rule.cutoff().unwrap_or_default();
    let lowest = path
        .iter()
        .min_by(|a, b| a.instability.total_cmp(&b.instability));
    let lowest = lowest.expect("a grid has a point");
    let directions = tuned
        .iter()
        .filter_map(|parameter| match parameter.sparser? {
            Sparser::Larger => Some(format!("larger `{}`", parameter.name)),
            Sparser::Smaller => Some(format!("smaller `{}`", parameter.name)),
        });
    let directions = directions.reduce(|all, next| format!("{all} or {next}"));
    let fault = match rule {
        Rule::Monotone(_) => "the sparsest grid point does not pass",
        _ => "no grid point passes",
    };
    format!(
        "{fault} the cutoff {cutoff}: the lowest instability is {:.4}, at {lowest}; extend the grid \
         towards {}",
        lowest.instability,
        directions.as_deref().unwrap_or("sparser graphs"),
    )
}

/// A warning for each parameter whose chosen value is the grid's smallest or largest.
pub(crate) fn at_the_edge(
    path: &[PathPoint],
    selected: usize,
    tuned: &[&Parameter],
) -> Vec<String> {
    let warning = |parameter: &&Parameter| {
        let Parameter { name, domain, .. } = parameter;
        let number = |point: &PathPoint| match point.values[name] {
            Value::Number(number) => Some(number),
            Value::Word(_) => None,
        };
        parameter.sparser?;
        let chosen = number(&path[selected])?;
        let step = if *domain == Domain::Probability {
            10_f64
        } else {
            2.0
        };
        let factor = match (
            path.iter().filter_map(number).any(|other| other < chosen),
            path.iter().filter_map(number).any(|other| other > chosen),
        ) {
            (true, false) => step,
            (false, true) => step.recip(),
            _ => return None,
        };
        let range = (-1..=3).map(|step| Value::Number(round(chosen * factor.powi(step), 3)));
        let range = range.filter(|value| domain.admit(value).is_some());
        let range: Vec<String> = range.map(|value| value.to_string()).collect();
        Some(format!(
            "the choice, {name} {}, is at the edge of the grid, so a better one may lie \
             beyond; try the grid {name}={}, or leave it out to have one found",
            Value::Number(chosen),
            range.join(","),
        ))
    };
    tuned.iter().filter_map(warning).collect()
}

/// Instability falls again towards the complete graph, where Tetrad's rule can be fooled.
pub(crate) fn past_the_peak(rule: Rule, path: &[PathPoint], selected: usize) -> Option<String> {
    let Rule::Cutoff(cutoff) = rule else {
        return None;
    };
    let peak = |points: &[PathPoint]| {
        points
            .iter()
            .map(|point| point.instability)
            .fold(0.0, f64::max)
    };
    let (sparser, denser) = (peak(&path[..selected]), peak(&path[selected..]));
    (sparser >= cutoff && sparser > denser).then(|| {
        format!(
            "the choice, {}, lies on the dense side of the instability's peak, where a graph can \
             be stable only because it is nearly complete; use the rule `monotone` or `agreement`",
            path[selected],
        )
    })
}

/// What it means if a graph with edges is no more than chance, or if the halves agree on none of them.
pub(crate) fn no_agreement(beats_chance: bool, halves_agree: bool) -> Option<String> {
    let message = match beats_chance {
        false => {
            "at no grid point are there more edges than in shuffled data; this is the sparsest, and its edges may be noise"
        }
        true if halves_agree => return None,
        true => {
            "the data have more edges than noise, but their halves do not agree on which, as when effects are weak or all variables share a cause; judge each edge by its frequency"
        }
    };
    Some(message.to_owned())
}

/// Why the graph has no edges but those that knowledge requires, if so.
pub(crate) fn empty(graph: &Graph, problem: &Problem<'_>) -> Option<String> {
    let message = match problem.candidates().free {
        0 => "the knowledge fixes every pair of variables, so there was nothing to choose",
        _ => {
            "no edge was stable enough to keep; the data may hold no dependence that this learner can find with so many rows"
        }
    };
    (graph.edge_count() == problem.required().len()).then(|| message.to_owned())
}
