use graph_core::{Constraints, MarkedGraph};

use super::*;
use crate::graph::score::gain;
use crate::graph::score::testing::*;
use operator::Kind;

/// The search without bounds: asks every node at every step, and shows `watch` each step's start.
fn plain_search(
    sample: &Sample,
    settings: &Settings,
    mut watch: impl FnMut(&MarkedGraph, Option<&Operator>),
) -> Dag {
    let (nodes, constraints) = (sample.variables(), sample.constraints());
    let required = Dag::from_edges(nodes, constraints.required()).unwrap();
    let mut class = Class::of(&required, constraints);
    let mut families = Families::new(&Scores::of(sample), Criterion::of(sample, settings));
    loop {
        let operators = (0..nodes)
            .rev()
            .filter_map(|v| Operator::best_at(v, &class, &mut families, |_, _| ()));
        let best = operators.max_by_key(Operator::priority);
        watch(class.graph(), best.as_ref());
        match best {
            Some(operator) => class.apply(&operator),
            None => return class.into_dag(),
        };
    }
}

/// Every DAG of the class, by trying every direction of its undirected edges.
fn members(graph: &MarkedGraph, constraints: &Constraints) -> Vec<Dag> {
    let open: Vec<_> = graph
        .pairs()
        .filter(|&(a, b)| graph.is_undirected(a, b))
        .collect();
    let directed = |choice: usize| {
        let flips = |pair| {
            open.iter()
                .position(|&p| p == pair)
                .map(|i| choice >> i & 1 == 1)
        };
        let direct = |(a, b)| match flips((a, b)).unwrap_or(graph.is_directed(b, a)) {
            true => (b, a),
            false => (a, b),
        };
        Dag::from_edges(graph.nodes(), graph.pairs().map(direct)).ok()
    };
    let dags = (0..1 << open.len()).filter_map(directed);
    dags.filter(|dag| dag.completed(constraints) == *graph)
        .collect()
}

#[test]
fn each_step_gains_what_it_says_and_leaves_a_completed_graph() {
    let mut kinds = Vec::new();
    for seed in 0..60 {
        let data = data(
            &simulate(&options(500, 14), seed).table,
            knowledge(14, seed),
        );
        let (sample, constraints) = (data.whole(), data.whole().constraints());
        let (settings, mut promised) = (settings(sample, &[("penalty", "1")]), None);
        let plain = plain_search(sample, &settings, |graph, operator| {
            let dag = graph.extension().unwrap();
            assert!(obeys(&dag, constraints));
            assert_eq!(dag.completed(constraints), *graph, "seed {seed}");
            let score = gain(sample, &settings, &dag);
            assert!(
                (score - promised.unwrap_or(score)).abs() < 1e-2,
                "seed {seed}"
            );
            promised = operator.map(|operator| score + operator.gain);
            kinds.extend(operator.map(|operator| operator.kind));
        });
        let fast = search(&Scores::of(sample), &settings, None, &mut context()).unwrap();
        assert_eq!(fast, plain, "seed {seed}");
    }
    assert!(
        [Kind::Insert, Kind::Turn, Kind::Delete]
            .iter()
            .all(|kind| kinds.contains(kind))
    );
}

#[test]
fn the_agenda_misses_no_step_in_dense_graphs() {
    for seed in 0..6 {
        let data = data(
            &simulate(&options(200, 40), seed).table,
            knowledge(40, seed),
        );
        let sample = data.whole();
        let settings = settings(sample, &[("penalty", "0.4")]);
        let fast = search(&Scores::of(sample), &settings, None, &mut context()).unwrap();
        assert_eq!(
            fast,
            plain_search(sample, &settings, |_, _| ()),
            "seed {seed}"
        );
    }
}

#[test]
fn no_dag_of_the_last_class_gains_from_one_edge_more_or_less() {
    for seed in 0..45 {
        let data = data(&simulate(&options(500, 6), seed).table, knowledge(6, seed));
        let (sample, constraints) = (data.whole(), data.whole().constraints());
        let settings = settings(sample, &[]);
        let found = search(&Scores::of(sample), &settings, None, &mut context()).unwrap();
        let score = gain(sample, &settings, &found);
        let members = members(&found.completed(constraints), constraints);
        assert!(members.contains(&found));
        for dag in members {
            let toggled = |edge: (usize, usize)| {
                let is_edge = |&(a, b): &(usize, usize)| dag.has_edge(a, b) != ((a, b) == edge);
                Dag::from_edges(6, pairs(6).filter(is_edge)).ok()
            };
            for next in pairs(6)
                .filter_map(toggled)
                .filter(|dag| obeys(dag, constraints))
            {
                assert!(gain(sample, &settings, &next) < score + 1e-2, "seed {seed}");
            }
        }
    }
}
