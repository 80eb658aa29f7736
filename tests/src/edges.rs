//! Edge frequencies, their bounds and curves, and the graph files.

use std::sync::Mutex;

use serde_json::json;
use stabsel::Hooks;
use stabsel::graph_core::{Graph, GraphClass};
use stabsel::learners::graph::Custom;

use crate::shell::Shell;
use crate::support::*;

#[test]
fn edges_have_a_signed_weight_and_a_frequency() {
    let noise = dag(400, 3, 0.0, 1).table;
    let [a, b, c] = ["X1", "X2", "X3"].map(|name| numbers(&noise, name));
    let table = with_column(&noise, "X3", |row| a[row] - b[row] + c[row]);
    for command in ["stars", "edges"] {
        let edges = run(json!({"command": command}), &table)
            .graph
            .unwrap()
            .edges;
        assert_eq!(edges.len(), 2);
        for (edge, sign) in edges.iter().zip([1.0, -1.0]) {
            assert!(
                (edge.weight.unwrap() - sign * 0.5_f64.sqrt()).abs() < 0.07,
                "{edge:?}"
            );
            assert_eq!((edge.to.as_str(), edge.frequency), ("X3", Some(1.0)));
        }
    }
}

#[test]
fn a_result_compares_alike_in_every_format() {
    let shell = Shell::new();
    shell.ok("simulate dag --rows 400 --variables 9 --degree 1.5 --latents 2 --out data.csv --truth truth.txt");
    for learner in ["boss", "fci", "mb", "fci --set alpha=1e-200"] {
        let [json, others @ ..] = ["json", "csv", "tetrad"].map(|format| {
            shell.ok(&format!(
                "learn data.csv --learner {learner} --out graph.{format}"
            ));
            shell.ok(&format!("compare graph.{format} truth.txt"))
        });
        assert_eq!(others, [json.clone(), json], "{learner}");
    }
}

#[test]
fn every_csv_table_guards_a_name_alike() {
    let shell = Shell::with_data();
    shell.write(
        "data.csv",
        &shell.read("graph.csv").replacen("X1,X2", "-1,=a b", 1),
    );
    for table in ["edges", "frequencies"] {
        let csv = shell.ok(&format!("edges data.csv --subsamples 4 --table {table}"));
        let cells: Vec<&str> = csv.split(['\n', ',']).collect();
        assert!(cells.contains(&"-1") && cells.contains(&"'=a b"), "{csv}");
    }
    for format in ["csv", "tetrad"] {
        shell.ok(&format!("learn data.csv --out result.{format}"));
        let names = stabsel::read_graph(&shell.path(&format!("result.{format}")))
            .unwrap()
            .names;
        assert!(
            ["-1", "=a b"]
                .iter()
                .all(|name| names.contains(&name.to_string()))
        );
    }
}

#[test]
fn shares_by_kind_add_up_and_the_consensus_follows_the_threshold() {
    let outcome = run(
        json!({"command": "edges", "threshold": 0.8}),
        &dag(150, 10, 3.0, 2).table,
    );
    let pairs = outcome.frequencies.as_ref().unwrap();
    for pair in pairs {
        assert!(
            (pair.kinds.iter().map(|kind| kind.proportion).sum::<f64>() - pair.proportion).abs()
                < 1e-12
        );
    }
    let stable = pairs.iter().filter(|pair| pair.proportion >= 0.8).count();
    assert!(0 < stable && stable < pairs.len());
    assert_eq!(graph_of(&outcome).edge_count(), stable);
    assert_eq!(graph_of(&outcome).class(), GraphClass::Mixed);
}

#[test]
fn false_edges_stay_under_their_bound() {
    let false_edges = |seed, max_false: Option<f64>| {
        let job = json!({"command": "edges", "learner": "mb", "set": {"lambda": 0.05}, "max_false": max_false});
        graph_of(&run(job, &dag(100, 15, 0.0, seed).table)).edge_count()
    };
    assert!(false_edges(0, None) > 10);
    assert!(
        (0..10)
            .map(|seed| false_edges(seed, Some(1.0)))
            .sum::<usize>()
            <= 10
    );
}

#[test]
fn a_grid_of_c0_gives_every_edge_a_curve() {
    let table = dag(200, 8, 3.0, 3).table;
    let plain = run(json!({"command": "edges", "subsamples": 20}), &table);
    let outcome = run(
        json!({"command": "edges", "subsamples": 20, "c0_grid": [0.3, 0.6, 1.0]}),
        &table,
    );
    let (curves, pairs) = (outcome.curves.unwrap(), plain.frequencies.unwrap());
    assert_eq!(
        (curves.len(), outcome.confidence.unwrap().len()),
        (3 * pairs.len(), pairs.len())
    );
    let total = |c0| {
        curves
            .iter()
            .filter(|point| point.c0 == c0)
            .map(|point| point.proportion)
            .sum::<f64>()
    };
    assert!((total(1.0) - pairs.iter().map(|pair| pair.proportion).sum::<f64>()).abs() < 1e-9);
    assert!(total(0.3) < total(1.0));
}

#[test]
fn groups_and_strata_shape_every_subsample() {
    let table = with_column(&dag(120, 2, 0.0, 1).table, "subject", |row| {
        (row / 4) as f64
    });
    let table = with_column(&table, "X1", |row| (row / 4) as f64 + 0.5);
    let table = with_column(&table, "site", |row| f64::from(row < 40));
    let seen = Mutex::new(Vec::new());
    let learner = Custom::new("spy", Vec::new(), |sample, _| {
        seen.lock().unwrap().push(sample.to_table().unwrap());
        Ok(Graph::from_edges(GraphClass::Dag, sample.variables(), []))
    });
    let hooks = Hooks {
        learner: Some(&learner),
        ..Hooks::default()
    };
    let outcome = try_run(
        json!({"command": "edges", "group": "subject", "strata": "site"}),
        &table,
        &hooks,
    );
    assert_eq!(outcome.unwrap().graph.unwrap().nodes, ["X1", "X2", "site"]);
    for view in seen.into_inner().unwrap() {
        assert!(
            numbers(&view, "X1")
                .chunk_by(|a, b| a == b)
                .all(|visits| visits.len() == 4)
        );
        assert_eq!(
            (view.rows(), numbers(&view, "site").iter().sum()),
            (60, 20.0)
        );
    }
}

#[test]
fn every_graph_file_reads_back() {
    let shell = Shell::with_data();
    for name in ["result.json", "result.tetrad", "result.csv"] {
        shell.ok(&format!("stars graph.csv --learner fci --out {name}"));
        let comparison = shell.json(&format!("compare {name} result.json"));
        assert_eq!(comparison["shd"], 0);
        assert!(comparison["adjacencies"]["true_positives"].as_u64() > Some(3));
    }
}

#[test]
fn names_stay_text_in_every_file() {
    let shell = Shell::with_data();
    let names = "\"=1+1\",\"<script>\",\"a \"\"b\"\"\",X4";
    shell.write(
        "odd.csv",
        &shell.read("graph.csv").replacen("X1,X2,X3,X4", names, 1),
    );
    let edges = |flags: &str| shell.ok(&format!("edges odd.csv --ensemble preserved {flags}"));
    assert!(edges("--format graphml").contains("&lt;script&gt;"));
    assert!(edges("--format dot").contains(r#""a \"b\"""#));
    for table in ["edges", "frequencies"] {
        let csv = edges(&format!("--table {table}"));
        assert!(csv.contains("'=1+1") && !csv.split([',', '\n']).any(|cell| cell.starts_with('=')));
    }
}

#[test]
fn a_covariance_matrix_gives_the_graph_of_its_rows() {
    let table = dag(300, 6, 2.0, 5).table;
    let mut text = format!(
        "/covariance\n300\n{}\n",
        table.names().collect::<Vec<_>>().join(" ")
    );
    for (position, column) in table.columns().iter().enumerate() {
        for other in &table.columns()[..=position] {
            let products = column
                .numbers()
                .unwrap()
                .iter()
                .zip(other.numbers().unwrap());
            text += &format!("{} ", products.map(|(a, b)| a * b).sum::<f64>() / 300.0);
        }
        text += "\n";
    }
    let shell = Shell::new();
    shell.write("matrix.txt", &text);
    shell.ok("learn matrix.txt --out result.json");
    let from_matrix = stabsel::read_graph(&shell.path("result.json"))
        .unwrap()
        .graph;
    assert_eq!(
        from_matrix,
        graph_of(&run(json!({"command": "learn"}), &table))
    );
    assert!(
        shell
            .run("stars matrix.txt")
            .err
            .contains("resampling needs rows")
    );
}
