//! The text of `learn`, `stars` and `edges`.

use dataset::wording::count;
use graph_core::GraphClass;
use stars::{EdgeOptions, Ensemble, PathPoint, RuleName};

use super::layout::{short_table, significant, subsamples, table, values};
use crate::outcome::{Confidence, EdgeRecord, GraphRecord};
use crate::{GraphSpec, Outcome, Resampled};

/// A longer path is thinned, except around the choice.
const PATH_ROWS: usize = 16;

pub(super) fn learn(outcome: &Outcome, spec: &GraphSpec) -> Option<Vec<String>> {
    let graph = outcome.graph.as_ref()?;
    let answer = format!(
        "{} found {}.\nSettings: {}.",
        spec.learner,
        describe(graph),
        values(&spec.set)
    );
    Some(vec![answer, edge_table(graph)])
}

pub(super) fn stars(
    outcome: &Outcome,
    task: &Resampled<GraphSpec, stars::Options>,
) -> Option<Vec<String>> {
    let (graph, selected, path) = (
        outcome.graph.as_ref()?,
        outcome.selected.as_ref()?,
        outcome.path.as_ref()?,
    );
    let cutoff = task.options.choice.cutoff.unwrap_or_default();
    let rule = match task.options.choice.rule? {
        RuleName::Agreement if path.iter().all(|point| point.score == 0.0) => {
            "not tuned, since disjoint halves of the data agree nowhere beyond chance".to_owned()
        }
        RuleName::Agreement => {
            "where disjoint halves of the data agree best, with ties to the default".to_owned()
        }
        RuleName::Cutoff => format!("the largest instability below {cutoff}"),
        RuleName::Monotone => format!("the last point before the instability exceeds {cutoff}"),
    };
    let answer = format!(
        "StARS chose {} for {}, which gives {}{}.\n{}The choice is {rule},\nover {}.",
        values(selected),
        task.spec.learner,
        describe(graph),
        stable_and_fragile(graph),
        trust(graph, outcome.threshold()?),
        subsamples(task.options.sampling, &task.spec.rows.group),
    );
    let chosen = path.iter().position(|point| point.values == *selected);
    Some(vec![answer, path_table(path, chosen), edge_table(graph)])
}

pub(super) fn edges(
    outcome: &Outcome,
    task: &Resampled<GraphSpec, EdgeOptions>,
) -> Option<Vec<String>> {
    let graph = outcome.graph.as_ref()?;
    let kept = match task.options.ensemble {
        Ensemble::Threshold => format!(
            "with a frequency of at least {}",
            task.options.voting.threshold?
        ),
        Ensemble::Preserved => "found at least once".to_owned(),
        Ensemble::Highest => "with a kind that is more frequent than absence".to_owned(),
        Ensemble::Majority => "with one kind in over half of the fits".to_owned(),
    };
    let redrawn = outcome
        .c0
        .map(|c0| format!(", with correlated columns redrawn at c0 {c0}"));
    let answer = format!(
        "The consensus has {} {kept}, of {} ever adjacent.\n{}{} ({}) ran on {}{}.",
        count(graph.edges.len(), "edge"),
        count(outcome.frequencies.as_ref()?.len(), "pair"),
        trust(graph, outcome.threshold().unwrap_or(stars::STABLE)),
        task.spec.learner,
        values(&task.spec.set),
        subsamples(task.options.voting.sampling, &task.spec.rows.group),
        redrawn.unwrap_or_default(),
    );
    Some(vec![
        answer,
        outcome
            .error_bound
            .map(|bound| bound.statement())
            .unwrap_or_default(),
        edge_table(graph),
        outcome
            .confidence
            .as_deref()
            .map(confidence_table)
            .unwrap_or_default(),
    ])
}

/// The instability path as text, with the point at position `chosen` marked.
pub fn path_table(path: &[PathPoint], chosen: Option<usize>) -> String {
    // Under the published rules the score is the instability itself.
    let scored = path.iter().any(|point| point.score != point.instability);
    let names = path.iter().take(1).flat_map(|point| point.values.keys());
    let mut headings: Vec<&str> = names.map(String::as_str).collect();
    headings.extend(["mean edges", "instability"]);
    headings.extend(scored.then_some("agreement"));
    headings.push("<");

    let stride = path.len().div_ceil(PATH_ROWS);
    let is_shown = |&position: &usize| {
        let near_choice = chosen.is_some_and(|chosen| chosen.abs_diff(position) <= 1);
        position % stride == 0 || position + 1 == path.len() || near_choice
    };
    let row = |position: usize| {
        let point = &path[position];
        let mut row: Vec<String> = point.values.values().map(ToString::to_string).collect();
        row.extend([
            format!("{:.1}", point.mean_edges),
            format!("{:.4}", point.instability),
        ]);
        row.extend(scored.then(|| format!("{:.2}", point.score)));
        row.extend((chosen == Some(position)).then(|| "<- chosen".to_owned()));
        row
    };
    let shown = table(&headings, (0..path.len()).filter(is_shown).map(row));
    match stride {
        0 | 1 => shown,
        _ => format!(
            "{shown}\n  The path has {} points; one in {stride} is shown.",
            path.len()
        ),
    }
}

pub(super) fn confidence_table(confidence: &[Confidence]) -> String {
    let row = |item: &Confidence| {
        let of = &item.functionals;
        let numbers = [of.rank_score, of.area, of.cover, of.index].map(|x| format!("{x:.2}"));
        [item.subject.to_string()]
            .into_iter()
            .chain(numbers)
            .collect()
    };
    let headings = [
        "<confidence over c0",
        "rank score",
        "area",
        "cover",
        "index",
    ];
    short_table("confidence", &headings, confidence.iter().map(row))
}

/// The edges, the most frequent and then the strongest first.
fn edge_table(graph: &GraphRecord) -> String {
    let mut edges: Vec<&EdgeRecord> = graph.edges.iter().collect();
    let rank = |edge: &EdgeRecord| (edge.frequency, edge.strength.or(edge.weight.map(f64::abs)));
    edges.sort_by(|a, b| {
        rank(b)
            .partial_cmp(&rank(a))
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    let share = |x: Option<f64>| x.map(|x| format!("{x:.2}"));
    let cells = |edge: &EdgeRecord| {
        let remark = match (edge.required, edge.stable) {
            (true, _) => Some("required"),
            (_, Some(false)) => Some("fragile"),
            _ => edge.is_doubtful().then_some("direction in doubt"),
        };
        [
            ("from", Some(edge.from.clone())),
            ("", Some(edge.symbol())),
            ("<to", Some(edge.to.clone())),
            (
                "weight",
                edge.weight
                    .map(|weight| format!("{weight:+.2}"))
                    .or(share(edge.strength)),
            ),
            ("coefficient", edge.coefficient.map(significant)),
            ("frequency", share(edge.frequency)),
            (
                "direction",
                share(edge.direction.filter(|_| edge.is_arrow())),
            ),
            ("<", remark.map(str::to_owned)),
        ]
    };
    let rows: Vec<_> = edges.into_iter().map(cells).collect();
    let used: Vec<usize> = (0..8)
        .filter(|&k| rows.iter().any(|row| row[k].1.is_some()))
        .collect();
    let headings = Vec::from_iter(used.iter().map(|&k| rows[0][k].0));
    let row = |row: &[(_, Option<String>); 8]| {
        used.iter()
            .map(|&k| row[k].1.clone().unwrap_or_default())
            .collect()
    };
    short_table("edges", &headings, rows.iter().map(row))
}

/// The end of a headline: `: 12 stable and 3 fragile`.
fn stable_and_fragile(graph: &GraphRecord) -> String {
    let fragile = graph
        .edges
        .iter()
        .filter(|edge| edge.stable == Some(false))
        .count();
    match (graph.edges.len() - fragile, fragile) {
        (0, 0) => String::new(),
        (_, 0) => ": all stable, none fragile".to_owned(),
        (stable, _) => format!(": {stable} stable and {fragile} fragile"),
    }
}

/// Lines on what stable means, and on how many of the arrows are.
fn trust(graph: &GraphRecord, threshold: f64) -> String {
    let mut lines = String::new();
    let percent = (1000.0 * threshold).round() / 10.0;
    if !graph.edges.is_empty() {
        lines += &format!("An edge is stable if at least {percent}% of the subsamples have it.\n");
    }
    let arrows = graph.edges.iter().filter(|edge| edge.is_arrow());
    let doubtful = arrows.clone().filter(|edge| edge.is_doubtful()).count();
    if doubtful > 0 {
        lines += &format!(
            "Fewer than that have the direction of {doubtful} of the {}; a `?` marks those.\n",
            count(arrows.count(), "arrow")
        );
    }
    lines
}

fn describe(graph: &GraphRecord) -> String {
    let class = match graph.kind {
        GraphClass::Dag => "a DAG",
        GraphClass::Cpdag => "a CPDAG",
        GraphClass::Pag => "a PAG",
        GraphClass::Undirected => "an undirected graph",
        GraphClass::Mixed => "a graph",
    };
    format!(
        "{class} with {} among {} variables",
        count(graph.edges.len(), "edge"),
        graph.nodes.len()
    )
}
