//! PC, FCI and GFCI with a test that never errs, against classes found from their definitions.

use std::sync::LazyLock;

use graph_core::{Constraints, Dag, Graph, GraphClass, Mark};
use learners::graph::independence::{DSeparation, IndependenceTest};
use learners::graph::sample::{GraphData, Transform};
use learners::graph::{Fci, Gfci, GraphLearner, Pc};
use learners::settings::{Overrides, Settings};
use resample::{Cancel, Context, Failure, Seed};

use crate::brute_force::{Model, none};

fn context() -> Context {
    Context::lone(Seed(1), Cancel::default())
}

/// The defaults, which are the same for all data.
static SETTINGS: LazyLock<Settings> = LazyLock::new(|| {
    let table = simulate::graph::dag(&Default::default(), Seed(1))
        .unwrap()
        .table;
    let data = GraphData::new(&table, Transform::None, none()).unwrap();
    Settings::check(&Pc.parameters(data.whole()), &Overrides::default()).unwrap()
});

type Search =
    fn(&mut dyn IndependenceTest, &Constraints, &Settings, &Context) -> Result<Graph, Failure>;

impl Model {
    fn oracle(&self) -> DSeparation<'_> {
        let (dag, observed) = (&self.dag, &self.observed);
        DSeparation { dag, observed }
    }

    /// What `search` finds with a test that never errs.
    fn found_by(&self, search: Search, constraints: &Constraints) -> Graph {
        search(&mut self.oracle(), constraints, &SETTINGS, &context()).unwrap()
    }
}

#[test]
fn an_oracle_gives_the_enumerated_class_with_and_without_knowledge() {
    let random = (0..300).map(|seed| Model::random(seed, 4 + seed as usize % 3, 9, 0.0));
    for (model, seed) in random.chain(Model::meek_cases()).zip(0..) {
        for constraints in [none(), model.true_knowledge(seed)] {
            let expected = model.class(GraphClass::Cpdag, &constraints);
            assert_eq!(
                model.found_by(Pc::search, &constraints),
                expected,
                "{model:?}"
            );
        }
    }
}

#[test]
fn an_oracle_gives_the_true_cpdag_of_larger_graphs() {
    for seed in 0..200 {
        let model = Model::random(seed, 14, 10 + seed as usize % 16, 0.0);
        assert_eq!(
            model.found_by(Pc::search, &none()),
            model.dag.cpdag(),
            "seed {seed}"
        );
    }
}

fn larger_models() -> impl Iterator<Item = Model> {
    (0..500).map(|seed| Model::random(seed, 8 + seed as usize % 5, 12 + seed as usize % 9, 0.4))
}

/// GFCI with an oracle, after a score search that has found a minimal DAG for the observed order.
fn found_by_gfci(model: &Model) -> Graph {
    let mut oracle = model.oracle();
    let parents = (0..model.observed.len()).map(|node| {
        let others = |parent| Vec::from_iter((0..node).filter(|&v| v != parent));
        Vec::from_iter((0..node).filter(|&v| oracle.evidence(v, node, &others(v)) > 0.0))
    });
    let cpdag = Dag::from_parents(parents.collect()).unwrap().cpdag();
    Gfci::refine(&cpdag, &mut oracle, &none(), &SETTINGS, &context()).unwrap()
}

#[test]
fn an_oracle_gives_the_enumerated_class() {
    let random = (0..300).map(|seed| Model::random(!seed, 4 + seed as usize % 3, 7, 0.3));
    for model in random.chain(Model::fci_cases()) {
        let expected = model.class(GraphClass::Pag, &none());
        assert_eq!(model.found_by(Fci::search, &none()), expected, "{model:?}");
        assert_eq!(found_by_gfci(&model), expected, "{model:?}");
    }
}

#[test]
fn an_oracle_gives_the_true_pag_of_larger_graphs() {
    let mut needed_distant_sets = 0;
    for model in larger_models().chain(Model::fci_cases()) {
        let expected = model.dag.pag(&model.observed);
        assert_eq!(model.found_by(Fci::search, &none()), expected, "{model:?}");
        assert_eq!(found_by_gfci(&model), expected, "{model:?}");
        let by_neighbours = model.found_by(Pc::search, &none());
        needed_distant_sets += usize::from(by_neighbours.edge_count() > expected.edge_count());
    }
    assert!(needed_distant_sets > 1, "{needed_distant_sets}");
}

#[test]
fn true_knowledge_adds_only_true_marks() {
    for (model, seed) in larger_models().zip(0..) {
        let constraints = model.true_knowledge(seed);
        let (found, plain) = (
            model.found_by(Fci::search, &constraints),
            model.dag.pag(&model.observed),
        );
        assert_eq!(found.edge_count(), plain.edge_count(), "seed {seed}");
        for edge in found.edges() {
            assert!(plain.edge(edge.from, edge.to).is_some(), "seed {seed}");
            for (here, there) in [(edge.from, edge.to), (edge.to, edge.from)] {
                let is_sound = match edge.mark_at(here) {
                    Mark::Tail => model.dag.is_ancestor(here, there),
                    Mark::Arrow => !model.dag.is_ancestor(here, there),
                    Mark::Circle => plain.edge(here, there).unwrap().mark_at(here) == Mark::Circle,
                };
                assert!(is_sound, "seed {seed}: {edge:?}");
            }
        }
    }
}
