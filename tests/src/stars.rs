//! StARS: its rules, its grids, and the faults that other programs have.

use std::collections::BTreeMap;
use std::sync::Mutex;

use serde_json::json;
use stabsel::dataset::{Column, Table};
use stabsel::graph_core::{EdgeKind, Graph, GraphClass};
use stabsel::learners::graph::Custom;
use stabsel::learners::settings::{Domain, Parameter, Sparser, Value};
use stabsel::resample::{Population, RowPlan, Scheme, Seed};
use stabsel::{Error, Hooks, Outcome};

use crate::shell::Shell;
use crate::support::*;

fn chosen(outcome: &Outcome) -> usize {
    let mut path = outcome.path.iter().flatten();
    path.position(|point| Some(&point.values) == outcome.selected.as_ref())
        .unwrap()
}

fn bound() -> Vec<Parameter> {
    vec![Parameter::new("bound", Domain::Positive, 0.5).sparser(Sparser::Larger)]
}

fn one_edge() -> Graph {
    Graph::from_edges(GraphClass::Undirected, 4, [(0, EdgeKind::Undirected, 1)])
}

#[test]
fn tetrads_rule_is_followed_step_by_step() {
    let table = dag(200, 8, 3.0, 1).table;
    let penalties = [16.0, 8.0, 4.0, 2.0, 1.0, 0.5];
    let job = json!({"command": "stars", "learner": "fges", "grid": {"penalty": penalties}, "cutoff": 0.08});
    let outcome = run(job, &table);

    let plan = RowPlan::new(Population::of(200), Scheme::Bootstrap, 0.5, 20).unwrap();
    let learn = |penalty, table: &_| {
        graph_of(&run(
            json!({"command": "learn", "learner": "fges", "set": {"penalty": penalty}, "blocks": "off"}),
            table,
        ))
    };
    let instability = |penalty| {
        let mut shares = BTreeMap::new();
        for rows in (0..20).flat_map(|draw| plan.draw(Seed::default(), draw)) {
            for edge in learn(penalty, &table.take(&rows)).edges() {
                *shares
                    .entry((edge.from.min(edge.to), edge.from.max(edge.to)))
                    .or_insert(0.0) += 0.05;
            }
        }
        shares
            .values()
            .map(|theta| 2.0 * theta * (1.0 - theta))
            .sum::<f64>()
            / 28.0
    };
    let expected = penalties.map(instability);
    for (point, expected) in outcome.path.iter().flatten().zip(expected) {
        assert!(
            (point.instability - expected).abs() < 1e-12,
            "{point}: {expected}"
        );
    }
    let passing = (0..6).filter(|&k| expected[k] < 0.08);
    let best = passing
        .max_by(|&a, &b| expected[a].total_cmp(&expected[b]))
        .unwrap();
    assert_eq!(chosen(&outcome), best);
    assert_eq!(graph_of(&outcome), learn(penalties[best], &table));
}

#[test]
fn the_agreement_score_is_its_formula() {
    let table = dag(200, 8, 3.0, 2).table;
    let plan = RowPlan::new(Population::of(200), Scheme::DisjointPairs, 0.5, 20).unwrap();
    for measure in ["adjacency", "orientation"] {
        let job = json!({"command": "stars", "learner": "pc", "grid": {"alpha": [0.05]}, "measure": measure});
        let split = |draw| {
            let halves = plan.draw(Seed::default(), draw);
            let learn = json!({"command": "learn", "learner": "pc", "set": {"alpha": 0.05}});
            let [a, b] =
                [0, 1].map(|half| graph_of(&run(learn.clone(), &table.take(&halves[half]))));
            let shared = a.edges().filter(|&edge| {
                b.edge(edge.from, edge.to)
                    .is_some_and(|other| measure == "adjacency" || other == edge)
            });
            let [s, a, b] = [shared.count(), a.edge_count(), b.edge_count()].map(|k| k as f64);
            [s, a * b / 28.0, (a + b) / 2.0]
        };
        let splits: Vec<[f64; 3]> = (0..10).map(split).collect();
        let [s, c, m] = [0, 1, 2].map(|k| splits.iter().map(|split| split[k]).sum::<f64>() / 10.0);
        let expected = (s - c) / (m - c) * m.sqrt();
        assert!((run(job, &table).path.unwrap()[0].score - expected).abs() < 1e-9);
    }
}

#[test]
fn a_log_scale_reaches_the_scan_and_the_final_run() {
    let seen = Mutex::new(Vec::new());
    let learner = Custom::new("spy", bound(), |sample, settings| {
        seen.lock()
            .unwrap()
            .push((sample.rows(), settings.number("bound")));
        Ok(one_edge())
    });
    let hooks = Hooks {
        learner: Some(&learner),
        ..Hooks::default()
    };
    let job = json!({"command": "stars", "grid": {"bound": [-3, -2]}, "log_scale": true});
    let outcome = try_run(job, &dag(100, 4, 1.0, 1).table, &hooks).unwrap();
    assert_eq!(outcome.selected.unwrap()["bound"], Value::Number(0.01));
    let seen = seen.into_inner().unwrap();
    // After the subsamples come all rows, and then shuffled copies of them.
    assert!(seen[..40].iter().all(|&(rows, _)| rows == 50));
    assert!(
        seen.iter()
            .all(|&(_, bound)| bound == 0.01 || bound == 0.001)
    );
    assert_eq!(seen[40], (100, 0.01));
}

#[test]
fn alpha_is_tuned_by_any_step_list_or_log_scale() {
    let shell = Shell::with_data();
    let alphas = |grid: &str| {
        let path =
            shell.json(&format!("stars graph.csv --learner pc --grid alpha={grid}"))["path"].take();
        let points = path.as_array().unwrap().iter();
        points
            .map(|point| point["values"]["alpha"].as_f64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(alphas("0.01:0.03:0.01"), [0.01, 0.02, 0.03]);
    assert_eq!(alphas("0.1,0.001"), [0.001, 0.1]);
    assert_eq!(alphas("-3:-1:1 --log-scale"), [0.001, 0.01, 0.1]);
}

#[test]
fn several_grids_form_their_product() {
    let grid = json!({"alpha": [0.001, 0.05], "depth": [0, 1, 3]});
    let outcome = run(
        json!({"command": "stars", "learner": "pc", "grid": grid}),
        &dag(300, 10, 2.0, 3).table,
    );
    let path = outcome.path.unwrap();
    assert!(path.len() == 6 && path.is_sorted_by(|a, b| a.mean_edges <= b.mean_edges));
    assert_eq!(outcome.selected.unwrap().len(), 2);
}

#[test]
fn an_unstable_grid_fails_with_its_path_but_the_automatic_one_finds_an_answer() {
    let shell = Shell::new();
    shell.ok("simulate dag --rows 60 --variables 8 --out few.csv");
    let failed = shell.run("stars few.csv --grid penalty=0.5,1 --cutoff 0.01");
    assert_eq!((failed.status, failed.out.lines().count()), (1, 3));
    assert!(
        failed.err.contains("towards larger `penalty`"),
        "{}",
        failed.err
    );
    for (learner, rule) in [("boss", "cutoff"), ("mb", "monotone"), ("pc", "cutoff")] {
        let result = shell.json(&format!(
            "stars few.csv --learner {learner} --rule {rule} --cutoff 0.001"
        ));
        let mut path = result["path"].as_array().unwrap().iter();
        let point = path
            .find(|point| point["values"] == result["selected"])
            .unwrap();
        assert!(point["instability"].as_f64().unwrap() <= 0.001);
    }
}

#[test]
fn rows_are_drawn_with_replacement_only_under_tetrads_rule() {
    let table = dag(100, 4, 1.0, 1).table;
    for (rule, replace) in [("agreement", false), ("monotone", false), ("cutoff", true)] {
        let outcome = run(json!({"command": "stars", "rule": rule}), &table);
        assert_eq!(json!(outcome.settings)["replace"], replace);
    }
}

#[test]
fn the_second_fall_of_the_instability_fools_no_default() {
    let table = dag(300, 10, 2.0, 4).table;
    let wide = json!({"lambda": [1e-4, 1e-3, 0.01, 0.05, 0.1, 0.2, 0.4]});
    let stars = |options: serde_json::Value| {
        let mut job = json!({"command": "stars", "learner": "glasso"});
        job.as_object_mut()
            .unwrap()
            .extend(options.as_object().unwrap().clone());
        run(job, &table)
    };
    let fooled = stars(json!({"grid": {"lambda": [1e-4, 0.05, 0.1]}, "cutoff": 0.05}));
    assert!(graph_of(&fooled).edge_count() > 40 && warns(&fooled, "dense side"));
    assert!(graph_of(&stars(json!({"grid": wide}))).edge_count() < 25);
    let automatic = stars(json!({"cutoff": 0.05}));
    assert!(
        automatic
            .path
            .iter()
            .flatten()
            .all(|point| point.mean_edges < 35.0)
    );
}

#[test]
fn a_choice_is_bracketed_or_comes_with_a_better_range() {
    for seed in 0..4 {
        let outcome = run(json!({"command": "stars"}), &dag(400, 20, 3.0, seed).table);
        let points = outcome.path.as_ref().unwrap().len();
        assert!((1..points - 1).contains(&chosen(&outcome)) && outcome.warnings.is_empty());
    }
    let too_sparse = json!({"command": "stars", "grid": {"penalty": [10, 20]}});
    assert!(warns(
        &run(too_sparse, &dag(400, 20, 3.0, 0).table),
        "try the grid penalty=20,10,5,2.5,1.25"
    ));
}

#[test]
fn agreement_is_not_followed_into_graphs_that_are_far_from_sparse() {
    // Rows that recur make halves agree on chance edges, ever more as the penalty falls.
    let rows = Vec::from_iter((0..1500).map(|row| row % 60));
    let table = dag(60, 64, 2.0, 0).table.take(&rows);
    let outcome = run(
        json!({"command": "stars", "learner": "mb", "blocks": "off"}),
        &table,
    );
    let crowded = outcome
        .path
        .iter()
        .flatten()
        .filter(|point| point.mean_edges >= 800.0);
    assert_eq!(crowded.count(), 1);
    assert!(warns(&outcome, "densest point of the automatic grid"));
}

#[test]
fn noise_gives_next_to_no_edges_and_says_so() {
    let outcomes: Vec<_> = (0..10)
        .map(|seed| run(json!({"command": "stars"}), &dag(200, 15, 0.0, seed).table))
        .collect();
    let edges = |outcome: &Outcome| graph_of(outcome).edge_count();
    assert!(outcomes.iter().map(edges).sum::<usize>() <= 10);
    assert!(
        outcomes
            .iter()
            .all(|outcome| (edges(outcome) == 0) == warns(outcome, "no edge"))
    );
}

#[test]
fn a_failed_fit_is_reported_and_too_many_end_the_run() {
    let table = with_column(&dag(100, 4, 1.0, 1).table, "X1", |row| {
        f64::from(row == 7) + row as f64 * 1e-6
    });
    let learner = Custom::new("brittle", bound(), |sample, _| {
        let sees_the_outlier = sample.rows() < 100 && sample.deviations()[0] > 0.01;
        if sees_the_outlier {
            Err("it met an outlier".to_owned())
        } else {
            Ok(one_edge())
        }
    });
    let hooks = Hooks {
        learner: Some(&learner),
        ..Hooks::default()
    };
    let job = |fraction| json!({"command": "stars", "grid": {"bound": [1]}, "subsamples": 200, "fraction": fraction});

    let outcome = try_run(job(0.05), &table, &hooks).unwrap();
    assert!(warns(&outcome, "because it met an outlier"));
    assert_eq!(outcome.frequencies.unwrap()[0].proportion, 1.0);
    assert!(
        matches!(try_run(job(0.5), &table, &hooks), Err(Error::Fit(why)) if why.contains("outlier"))
    );
}

#[test]
fn memory_does_not_grow_with_the_subsamples() {
    // The counts are all that a run keeps of its replicates, and a checkpoint holds all of them.
    let shell = Shell::with_data();
    let entries = |subsamples: u32| {
        let shard = shell.json(&format!(
            "edges graph.csv --learner mb --subsamples {subsamples} --shard 1/1"
        ));
        shard["rounds"][0]["counts"][0]["items"]
            .as_array()
            .unwrap()
            .len()
    };
    assert!(entries(20) > 0 && entries(2000) <= 28);
}

/// In a chain, the lasso joins nodes two apart in every subsample, long before noise comes in.
#[test]
fn edges_that_only_make_up_for_shrinkage_do_not_count_as_stable() {
    let options = stabsel::simulate::graph::Options {
        variables: 30,
        rows: 4000,
        structure: stabsel::simulate::graph::Structure::Chain,
        ..Default::default()
    };
    let chain = stabsel::simulate::graph::ggm(&options, Seed(1))
        .unwrap()
        .table;
    let edges = |command| {
        let job = json!({"command": command, "learner": "glasso"});
        graph_of(&run(job, &chain)).edge_count()
    };
    assert!(edges("learn") > 45 && (27..=38).contains(&edges("stars")));
}

/// Columns that each hold one common factor and as much noise of their own.
fn one_factor(rows: usize, variables: usize, sign: impl Fn(usize) -> f64) -> Table {
    let (own, common) = (
        dag(rows, variables, 0.0, 1).table,
        dag(rows, 2, 0.0, 2).table,
    );
    let common = common.columns()[0].numbers().unwrap();
    let loaded = |(k, column): (usize, &Column)| {
        let values = column.numbers().unwrap().iter().zip(common);
        Column::numeric(
            &column.name,
            values.map(|(a, b)| sign(k) * (a + b)).collect(),
        )
    };
    Table::new(own.columns().iter().enumerate().map(loaded).collect()).unwrap()
}

#[test]
fn variables_that_all_depend_on_each_other_are_not_taken_for_noise() {
    for (variables, least) in [(2, 1), (3, 3), (4, 5), (6, 10), (12, 20)] {
        let table = one_factor(1000, variables, |_| 1.0);
        for learner in ["boss", "pc", "glasso"] {
            let outcome = run(json!({"command": "stars", "learner": learner}), &table);
            let edges = graph_of(&outcome).edge_count();
            assert!(edges >= least, "{learner} has {edges} among {variables}");
        }
    }
}

#[test]
fn negating_columns_changes_no_choice() {
    let path = |sign: fn(usize) -> f64| {
        let job = json!({"command": "stars", "learner": "mb"});
        run(job, &one_factor(300, 8, sign)).path
    };
    assert_eq!(path(|_| 1.0), path(|k| [1.0, -1.0][k % 2]));
}

#[test]
fn the_pilot_rules_out_no_winner() {
    for seed in 0..12 {
        let table = dag(1000, 5, 1.6, seed).table;
        let best = |grid| {
            let job = json!({"command": "stars", "learner": "pc", "grid": grid});
            let path = run(job, &table).path.unwrap();
            path.iter().map(|point| point.score).fold(0.0, f64::max)
        };
        assert!(best(json!({})) >= 0.97 * best(json!({"alpha": [1.5e-5, 0.00027, 0.01]})));
    }
}

#[test]
fn repeated_rows_are_neither_taken_for_dependence_nor_hide_it() {
    let edges = |subjects: Table| {
        let rows: Vec<u32> = (0..4 * subjects.rows() as u32).map(|row| row / 4).collect();
        let mut columns = subjects.take(&rows).into_columns();
        columns.push(Column::numeric(
            "id",
            rows.into_iter().map(f64::from).collect(),
        ));
        let job = json!({"command": "stars", "group": "id"});
        graph_of(&run(job, &Table::new(columns).unwrap())).edge_count()
    };
    assert!(edges(one_factor(1000, 4, |_| 1.0)) >= 5);
    assert_eq!(edges(dag(50, 20, 0.0, 1).table), 0);
}
