//! The classes that `graph-core` derives from a DAG.

use graph_core::GraphClass::{Cpdag, Pag};
use graph_core::{MarkedGraph, Role};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::brute_force::{Model, none};

#[test]
fn d_separation_agrees_with_trying_every_path() {
    for seed in 0..60 {
        let model = Model::random(seed, 7, 10, 0.0);
        for given in (0..1 << 7).step_by(4) {
            let set: Vec<usize> = (0..7).filter(|node| given >> node & 1 == 1).collect();
            assert_eq!(
                model.dag.d_separates(0, 1, &set),
                model.separates(0, 1, given)
            );
        }
    }
}

#[test]
fn a_cpdag_has_the_arrows_shared_by_all_equivalent_dags_that_obey_knowledge() {
    let random = (0..300).map(|seed| Model::random(seed, 4 + seed as usize % 3, 10, 0.0));
    for (model, seed) in random.chain(Model::meek_cases()).zip(0..) {
        for constraints in [none(), model.true_knowledge(seed)] {
            let cpdag = model.dag.cpdag_under(&constraints);
            assert_eq!(cpdag, model.class(Cpdag, &constraints), "seed {seed}");
            assert_eq!(cpdag.validate(&constraints), Ok(()));
        }
    }
}

#[test]
fn a_pag_has_the_marks_shared_by_all_equivalent_mags() {
    let random = (0..200).map(|seed| Model::random(seed, 4 + seed as usize % 3, 7, 0.3));
    for model in random.chain(Model::fci_cases()) {
        let pag = model.dag.pag(&model.observed);
        assert_eq!(pag, model.class(Pag, &none()), "{model:?}");
        assert_eq!(pag.validate(&none()), Ok(()), "{model:?}");
    }
}

#[test]
fn large_graphs_keep_their_class_through_a_member() {
    for seed in 0..20 {
        let model = Model::random(seed, 60, 110, 0.0);
        let member = MarkedGraph::from(&model.dag.cpdag()).extension().unwrap();
        assert_eq!(member.cpdag(), model.dag.cpdag());
        let model = Model::random(seed, 30, 50, 0.3);
        assert_eq!(model.dag.pag(&model.observed).validate(&none()), Ok(()));
    }
}

#[test]
fn any_evidence_at_all_gives_a_valid_pag() {
    for seed in 0..1500 {
        let mut stream = ChaCha8Rng::seed_from_u64(seed);
        let skeleton = MarkedGraph::from(&Model::random(seed, 8, 16, 0.0).dag.to_graph());
        let triples = skeleton.unshielded_triples();
        let colliders: Vec<_> = triples.filter(|_| stream.random_bool(0.4)).collect();
        let unrelated = Model::random(!seed, 8, 12, 0.0).true_knowledge(seed);
        let roles = [None, Some(Role::Collider), Some(Role::NonCollider)];
        for constraints in [none(), unrelated] {
            let role = |_| roles[stream.random_range(0..3)];
            let pag = skeleton.orient_as_pag(&constraints, &colliders, role);
            assert_eq!(pag.validate(&constraints), Ok(()), "seed {seed}");
        }
    }
}
