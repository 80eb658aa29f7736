//! What must hold for every graph learner, through the facade.

use rand::RngExt;
use rand::seq::SliceRandom;
use serde_json::json;
use stabsel::graph_core::{Constraints, Knowledge};
use stabsel::learners::graph::LEARNERS;
use stabsel::resample::{Purpose, Seed};
use stabsel::simulate::graph::{self, Options};

use crate::support::*;

fn learners() -> impl Iterator<Item = &'static str> {
    LEARNERS.iter().map(|learner| learner.name())
}

/// Knowledge that some DAG obeys, which has nothing to do with the data.
fn random_knowledge(nodes: usize, seed: u64) -> (Knowledge, Constraints) {
    let stream = &mut Seed(seed).stream(Purpose::Simulation, 1, 0);
    let mut order: Vec<usize> = (0..nodes).collect();
    order.shuffle(stream);
    let tiered = if seed.is_multiple_of(2) { nodes } else { 0 };
    let (mut forbidden, mut required) = (Vec::new(), Vec::new());
    let mut sections = ["addtemporal\n", "forbiddirect\n", "requiredirect\n"].map(str::to_owned);
    for (tier, members) in order[..tiered].chunks(3).enumerate() {
        let names: Vec<String> = members
            .iter()
            .map(|node| format!("X{}", node + 1))
            .collect();
        sections[0] += &format!("{} {}\n", tier + 1, names.join(" "));
    }
    for (i, j) in (0..nodes)
        .flat_map(|i| (0..nodes).map(move |j| (i, j)))
        .filter(|(i, j)| i != j)
    {
        let (edge, luck) = ((order[i], order[j]), stream.random::<f64>());
        let line = format!("X{} X{}\n", edge.0 + 1, edge.1 + 1);
        if tiered > 0 && i / 3 > j / 3 {
            forbidden.push(edge);
        } else if luck < 0.15 {
            forbidden.push(edge);
            sections[1] += &line;
        } else if luck > 0.9 && i < j {
            required.push(edge);
            sections[2] += &line;
        }
    }
    (
        sections.concat().parse().unwrap(),
        Constraints::new(nodes, forbidden, required).unwrap(),
    )
}

#[test]
fn results_obey_random_knowledge_and_belong_to_their_class() {
    for seed in 0..24 {
        let options = Options {
            rows: 120,
            variables: 7,
            degree: 3.0,
            latents: seed as usize % 2,
            categorical_share: [0.0, 0.0, 0.4, 1.0][seed as usize / 2 % 4],
            ..Options::default()
        };
        let table = graph::dag(&options, Seed(seed)).unwrap().table;
        let (knowledge, constraints) = random_knowledge(7, seed);
        for learner in
            learners().filter(|&learner| learner != "dagma" || options.categorical_share == 0.0)
        {
            let free = graph_of(&run(
                json!({"command": "learn", "learner": learner}),
                &table,
            ));
            assert_eq!(
                free.validate(&Constraints::default()),
                Ok(()),
                "{learner}, seed {seed}"
            );
            let bound = run(
                json!({"command": "learn", "learner": learner, "knowledge": knowledge}),
                &table,
            );
            assert_eq!(
                graph_of(&bound).validate(&constraints),
                Ok(()),
                "{learner}, seed {seed}"
            );
        }
    }
}

#[test]
fn knowledge_reaches_every_subsample() {
    let table = dag(150, 7, 3.0, 1).table;
    let (knowledge, constraints) = random_knowledge(7, 2);
    assert!(constraints.required().count() > 0);
    for learner in learners() {
        let job = json!({"command": "stars", "learner": learner, "knowledge": knowledge, "subsamples": 6});
        let outcome = run(job, &table);
        assert_eq!(
            graph_of(&outcome).validate(&constraints),
            Ok(()),
            "{learner}"
        );
        let marked = outcome
            .graph
            .unwrap()
            .edges
            .into_iter()
            .filter(|edge| edge.required);
        assert_eq!(
            marked.filter(|edge| edge.frequency == Some(1.0)).count(),
            constraints.required().count()
        );
        for pair in outcome.frequencies.unwrap() {
            let [a, b] = [&pair.from, &pair.to].map(|name| table.position(name).unwrap());
            for share in &pair.kinds {
                let broken = match share.kind.as_str() {
                    "-->" => constraints.forbids(a, b),
                    "<--" => constraints.forbids(b, a),
                    "<->" => false,
                    _ => constraints.forbids_adjacency(a, b),
                };
                assert!(!broken, "{learner}: {pair:?}");
            }
        }
    }
}

#[test]
fn knowledge_may_name_a_column_that_is_left_out() {
    let knowledge: Knowledge = "requiredirect\nX1 X2\nX3 X4\n".parse().unwrap();
    let job = json!({"command": "learn", "knowledge": knowledge, "exclude": ["X1"]});
    let edges = run(job, &dag(100, 4, 0.0, 1).table).graph.unwrap().edges;
    assert!(edges.len() == 1 && edges[0].required && edges[0].from == "X3");
}

#[test]
fn stars_needs_no_flag_and_returns_what_learn_does() {
    let simulated = dag(500, 10, 2.0, 3);
    for learner in learners() {
        let outcome = run(
            json!({"command": "stars", "learner": learner}),
            &simulated.table,
        );
        assert!(
            f1(&outcome, &simulated) > 0.7,
            "{learner}: {}",
            f1(&outcome, &simulated)
        );
        let learn = json!({"command": "learn", "learner": learner, "set": outcome.selected});
        assert_eq!(
            graph_of(&outcome),
            graph_of(&run(learn, &simulated.table)),
            "{learner}"
        );
    }
}

#[test]
fn units_change_no_path_and_no_graph() {
    let table = dag(200, 8, 3.0, 4).table;
    let moved = with_column(&table, "X1", |row| 1e6 * numbers(&table, "X1")[row]);
    let moved = with_column(&moved, "X2", |row| 1e9 + numbers(&table, "X2")[row]);
    for learner in learners().filter(|&learner| learner != "dagma") {
        let job = json!({"command": "stars", "learner": learner, "subsamples": 6});
        let [before, after] = [&table, &moved].map(|table| run(job.clone(), table));
        assert_eq!(before.path, after.path, "{learner}");
        assert_eq!(graph_of(&before), graph_of(&after), "{learner}");
    }
}

#[test]
fn there_may_be_more_variables_than_rows() {
    let simulated = dag(24, 30, 1.0, 5);
    for learner in learners() {
        let outcome = run(
            json!({"command": "learn", "learner": learner}),
            &simulated.table,
        );
        assert!(
            (1..150).contains(&graph_of(&outcome).edge_count()),
            "{learner}"
        );
    }
    for learner in learners().filter(|&learner| learner != "dagma") {
        let outcome = run(
            json!({"command": "stars", "learner": learner, "subsamples": 6}),
            &simulated.table,
        );
        assert!(graph_of(&outcome).edge_count() < 60, "{learner}");
    }
}

#[test]
fn a_column_that_is_constant_in_a_subsample_has_no_edges_there() {
    let spike = |row| 50.0 * f64::from(row == 0);
    let noise = dag(60, 3, 0.0, 6).table;
    let table = with_column(&noise, "X1", spike);
    let table = with_column(&table, "X2", |row| spike(row) + numbers(&noise, "X2")[row]);
    for learner in learners() {
        // One half of every disjoint pair holds the spike.
        let job = json!({"command": "stars", "learner": learner, "subsamples": 6, "grid": one_point(learner), "transform": "none"});
        let outcome = run(job, &table);
        assert!(!warns(&outcome, "failed"), "{learner}");
        let pairs = outcome.frequencies.unwrap();
        let pair = pairs
            .iter()
            .find(|pair| pair.from == "X1" && pair.to == "X2");
        assert_eq!(pair.map(|pair| pair.proportion), Some(0.5), "{learner}");
    }
}

fn one_point(learner: &str) -> serde_json::Value {
    match learner {
        "pc" | "fci" => json!({"alpha": [0.01]}),
        "boss" | "fges" | "gfci" => json!({"penalty": [2]}),
        _ => json!({"lambda": [0.1]}),
    }
}

#[test]
fn collinear_columns_give_a_graph_and_are_named() {
    let base = dag(150, 5, 2.0, 7).table;
    let [a, b, c] = ["X1", "X2", "X3"].map(|name| numbers(&base, name));
    let table = with_column(&with_column(&base, "twin", |row| a[row]), "total", |row| {
        b[row] + c[row]
    });
    for learner in learners() {
        let outcome = run(
            json!({"command": "stars", "learner": learner, "subsamples": 6}),
            &table,
        );
        assert!(graph_of(&outcome).edge_count() > 0, "{learner}");
        assert!(
            warns(&outcome, "`twin`") && warns(&outcome, "`total`"),
            "{:?}",
            outcome.warnings
        );
    }
}

#[test]
fn a_tenth_of_the_cells_may_be_missing() {
    for (learner, categorical_share) in [("boss", 0.0), ("pc", 0.0), ("boss", 0.5), ("pc", 0.5)] {
        let mean_f1 = |missing_share| {
            let one = |seed| {
                let options = Options {
                    variables: 15,
                    degree: 2.0,
                    categorical_share,
                    missing_share,
                    ..Options::default()
                };
                let simulated = graph::dag(&options, Seed(seed)).unwrap();
                let job = json!({"command": "stars", "learner": learner, "subsamples": 6});
                let outcome = run(job, &simulated.table);
                assert_eq!(warns(&outcome, "No row is dropped"), missing_share > 0.0);
                f1(&outcome, &simulated)
            };
            (0..5).map(one).sum::<f64>() / 5.0
        };
        let (complete, incomplete) = (mean_f1(0.0), mean_f1(0.1));
        assert!(
            incomplete > complete - 0.05,
            "{learner}, {categorical_share}: {incomplete} against {complete}"
        );
    }
}
