use super::graph;
use crate::GraphClass::{Cpdag, Pag};
use crate::pag::rules::Rule;
use crate::pag::{Ancestral, Mag};
use crate::{Constraints, Dag, EdgeKind, Graph, GraphClass, Invalid, MarkedGraph, meek};

fn none() -> Constraints {
    Constraints::default()
}

#[test]
fn a_cycle_is_refused_and_named() {
    let cycle = Dag::from_edges(5, [(3, 0), (1, 2), (2, 3), (3, 1), (4, 1)]).unwrap_err();
    let start = cycle.0.iter().position(|&node| node == 1).unwrap();
    assert_eq!([&cycle.0[start..], &cycle.0[..start]].concat(), [1, 2, 3]);
    assert_eq!(Dag::from_edges(1, [(0, 0)]).unwrap_err().0, [0]);
}

#[test]
fn each_of_meeks_rules_is_needed() {
    // For each rule, what is known and the edge that only this rule orients.
    let cases = [
        ("0 --> 2, 1 --> 2", "2 --- 3"),
        ("0 --> 2, 1 --> 2, 2 --> 3", "0 --- 3"),
        ("0 --- 1, 0 --- 2, 1 --> 3, 2 --> 3", "0 --- 3"),
        ("0 --- 1, 0 --- 2, 1 --> 2, 2 --> 3", "0 --- 3"),
    ];
    for (rule, (known, open)) in cases.into_iter().enumerate() {
        let pattern = &format!("{known}, {open}");
        let expected = graph(
            Cpdag,
            4,
            &format!("{known}, {}", open.replace("---", "-->")),
        );
        let mut pattern = MarkedGraph::from(&graph(Cpdag, 4, pattern));
        let mut others = meek::RULES.to_vec();
        others.remove(rule);
        pattern.close_under(&others, |_, _, _| true);
        assert_ne!(pattern.to_graph(Cpdag), expected, "R{}", rule + 1);
        pattern.apply_meek_rules();
        assert_eq!(pattern.to_graph(Cpdag), expected, "R{}", rule + 1);
    }
}

/// `edges` is a MAG, such as `0>1 1~2` for `0 --> 1, 1 <-> 2`.
fn needs(edges: &str, rule: Rule) -> bool {
    let edges = edges
        .replace(' ', ",")
        .replace('>', " --> ")
        .replace('~', " <-> ");
    let ancestral = Ancestral::checked((&graph(Pag, 7, &edges)).into()).unwrap();
    let mag = Mag::checked(&ancestral).unwrap();
    let pag = mag.pag(&none());
    let mut partial = Ancestral::with_colliders(&(&pag).into(), &none(), &mag.colliders());
    let mut others = Rule::STAGES.concat();
    others.retain(|&other| other != rule);
    while partial.sweep(&others, &mut |triple| mag.role(triple)) {}
    partial.graph().to_graph(Pag) != pag
}

#[test]
fn each_of_fcis_rules_is_needed() {
    use Rule::*;
    for (rule, edges) in [
        (R1, "0>2 1>2 2>3"),
        (R2, "0>4 1>3 4>2 3~4 2~3"),
        (R3, "0>1 0>2 1>3 2>3 0>3"),
        (R4, "0>1 2>1 1>3 2>3"),
        (R4, "0>1 1~2 1>3 2~3"),
        (R8, "1>0 1>3 1>5 2>0 3>0 3>2 4>2 5>0 5>3 6>0 6>5"),
        (R9, "0>1 0>2 1>3 2>3"),
        (R10, "0>1 0>2 0>4 1>2 3>0 3>2 3>4 4>1"),
    ] {
        assert!(needs(edges, rule), "{rule:?}");
    }
}

#[test]
fn a_pdag_without_an_extension_still_has_a_nearest_dag() {
    let square = graph(Cpdag, 5, "0 --- 1, 1 --- 2, 2 --- 3, 3 --- 0, 4 --> 0");
    assert_eq!(MarkedGraph::from(&square).extension(), None);
    let dag = MarkedGraph::from(&square).nearest_dag().unwrap();
    assert!(dag.has_edge(4, 0) && dag.has_edge(0, 1) && dag.has_edge(0, 3));
    assert_eq!(dag.edges().count(), 5);
}

#[test]
fn graphs_outside_their_class_are_told_why() {
    let verdict = |class, edges| graph(class, 4, edges).validate(&none());
    let triangle = "0 --> 1, 1 --> 2, 2 --> 0";
    for class in [GraphClass::Dag, Cpdag, Pag] {
        assert_eq!(verdict(class, triangle), Err(Invalid::Cycle));
    }
    assert_eq!(verdict(GraphClass::Mixed, triangle), Ok(()));
    assert_eq!(
        verdict(Pag, "0 --> 1, 1 --> 2, 0 <-> 2"),
        Err(Invalid::Cycle)
    );
    for (class, edges) in [
        (Cpdag, "0 --> 1"),
        (Cpdag, "0 --> 2, 1 --> 2, 2 --- 3"),
        (Cpdag, "0 --- 1, 1 --- 2, 2 --- 3, 3 --- 0"),
        (Pag, "0 o-> 1"),
        (Pag, "0 o-o 1, 1 o-o 2, 2 o-o 3, 3 o-o 0"),
        (Pag, "0 <-> 1, 1 <-> 2, 2 <-> 3, 1 --> 3, 2 --> 0"),
    ] {
        assert_eq!(verdict(class, edges), Err(Invalid::NoClass), "{edges}");
    }
    assert!(matches!(verdict(Cpdag, "0 o-o 1"), Err(Invalid::Edge(_))));
    let twice = [(0, EdgeKind::Directed, 1), (1, EdgeKind::Directed, 0)];
    let twice = Graph::from_edges(GraphClass::Mixed, 2, twice);
    assert!(matches!(twice.validate(&none()), Err(Invalid::Edge(_))));
}

#[test]
fn knowledge_is_part_of_validity() {
    let forbidden = Constraints::new(2, [(1, 0)], []).unwrap();
    let required = Constraints::new(2, [], [(0, 1)]).unwrap();
    for (class, edges, constraints, is_valid) in [
        (Cpdag, "0 --> 1", &forbidden, true),
        (Cpdag, "0 --- 1", &forbidden, false),
        (Pag, "0 o-> 1", &forbidden, true),
        (Pag, "0 o-o 1", &forbidden, false),
        (Pag, "0 --> 1", &required, true),
        (Pag, "0 o-> 1", &required, false),
        (GraphClass::Undirected, "0 --- 1", &required, true),
        (GraphClass::Undirected, "", &required, false),
    ] {
        assert_eq!(
            graph(class, 2, edges).validate(constraints).is_ok(),
            is_valid,
            "{edges}"
        );
    }
}
