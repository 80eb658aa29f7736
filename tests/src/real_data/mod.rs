//! The default graph on tables with the blemishes of real ones.

mod dependence;
mod scales;
mod wild;

use rand::RngExt;
use rand_distr::{Poisson, StandardNormal};
use serde_json::{Value, json};
use stabsel::dataset::{Column, Factor, Table};
use stabsel::resample::{Purpose, Seed, Stream};
use stabsel::simulate::graph::{self, Noise, Options, Simulated};
use stabsel::{Hooks, Outcome};

use crate::shell::Shell;
use crate::support::{dag, f1, graph_of, named_graph, numbers, run, try_run, warns, with_column};

fn stream() -> Stream {
    Seed(1).stream(Purpose::Simulation, 9, 0)
}

fn normal(stream: &mut Stream) -> f64 {
    stream.sample(StandardNormal)
}

fn clean() -> Simulated {
    dag(500, 20, 2.0, 1)
}

fn stars(table: &Table) -> Outcome {
    run(json!({ "command": "stars" }), table)
}

fn settings(outcome: &Outcome) -> Value {
    json!(outcome.settings)
}

/// `table` with each cell changed, given its row and its column, one column after another.
fn changed(table: &Table, mut change: impl FnMut(f64, usize, usize) -> f64) -> Table {
    let column = |(place, name): (usize, &str)| {
        let cells = numbers(table, name).iter().enumerate();
        Column::numeric(name, cells.map(|(row, &x)| change(x, row, place)).collect())
    };
    Table::new(table.names().enumerate().map(column).collect()).unwrap()
}

fn with_labels(table: &Table, name: &str, label: impl Fn(usize) -> usize) -> Table {
    let labels = Vec::from_iter((0..table.rows()).map(|row| label(row) as f64));
    let labels = Column::categorical(name, Factor::from_numbers(&labels));
    Table::new([table.columns(), &[labels]].concat()).unwrap()
}

/// The pairs that are adjacent in just one of the graphs.
fn differences(a: &Outcome, b: &Outcome) -> usize {
    let pairs = named_graph(a).compare(&named_graph(b)).unwrap().adjacencies;
    pairs.false_positives + pairs.false_negatives
}

fn edges(outcome: &Outcome) -> usize {
    graph_of(outcome).edge_count()
}

#[test]
fn clean_data_are_taken_as_they_are() {
    let table = clean().table;
    let (auto, none) = (
        stars(&table),
        run(json!({ "command": "stars", "transform": "none" }), &table),
    );
    assert_eq!((&auto.graph, &auto.path), (&none.graph, &none.path));
    assert!(auto.warnings.is_empty() && auto.notes.is_empty());
    assert_eq!(settings(&auto)["blocks"], "off");
}

#[test]
fn a_batch_is_pointed_out_and_adjusted_for() {
    let (simulated, stream) = (dag(400, 30, 2.0, 6), &mut stream());
    let shifts = Vec::from_iter((0..120).map(|_| normal(stream)));
    let shifted = changed(&simulated.table, |x, row, place| {
        x + shifts[4 * place + row / 100]
    });
    let table = with_labels(&shifted, "batch", |row| row / 100);
    assert!(warns(&stars(&table), "`--adjust batch`"));
    for command in ["learn", "stars", "edges"] {
        let outcome = run(json!({ "command": command, "adjust": "batch" }), &table);
        assert!(f1(&outcome, &simulated) >= 0.9 && outcome.warnings.is_empty());
    }
}

#[test]
fn categories_can_be_adjusted_too() {
    let (noise, site) = (dag(2000, 4, 0.0, 7).table, |row: usize| row % 2);
    let table = changed(&noise, |x, row, _| {
        f64::from(x + 1.5 * site(row) as f64 > 0.7)
    });
    let table = with_labels(&table, "site", site);
    let job = json!({ "command": "learn", "categorical": "all", "adjust": "site" });
    assert_eq!(edges(&run(job, &table)), 0);
}

#[test]
fn depth_makes_no_edges_under_clr() {
    let (noise, stream) = (dag(300, 40, 0.0, 8).table, &mut stream());
    let depths = Vec::from_iter((0..300).map(|_| normal(stream)));
    let counts = changed(&noise, |x, row, place| {
        let mean = (1.5 * x + depths[row] + place as f64 / 10.0).exp();
        stream.sample(Poisson::new(mean).unwrap())
    });
    let total = |row: usize| {
        counts
            .names()
            .map(|name| numbers(&counts, name)[row])
            .sum::<f64>()
    };
    let shares = changed(&counts, |x, row, _| x / total(row));
    for table in [counts, shares] {
        let job =
            |transform| json!({ "command": "stars", "learner": "mb", "transform": transform });
        assert!(warns(&run(job("auto"), &table), "`--transform clr`"));
        let outcome = run(job("clr"), &table);
        assert!(edges(&outcome) <= 1 && !warns(&outcome, "ollinear"));
    }
}

#[test]
fn clr_finds_the_graph_of_the_abundances() {
    let simulated = dag(2000, 20, 2.0, 9);
    let table = changed(&simulated.table, |x, row, _| (x + (row % 7) as f64).exp());
    let job = json!({ "command": "learn", "transform": "clr", "blocks": "off" });
    assert!(f1(&run(job, &table), &simulated) > 0.9);
}

#[test]
fn clr_finds_the_graph_of_ten_parts() {
    let score = |seed| {
        let options = Options {
            variables: 10,
            degree: 2.0,
            ..Options::default()
        };
        let simulated = graph::ggm(&options, Seed(seed)).unwrap();
        let table = changed(&simulated.table, |x, _, _| x.exp());
        let total = |row| {
            table
                .names()
                .map(|name| numbers(&table, name)[row])
                .sum::<f64>()
        };
        let shares = changed(&table, |x, row, _| x / total(row));
        let job = json!({ "command": "learn", "learner": "mb", "transform": "clr" });
        f1(&run(job, &shares), &simulated)
    };
    assert!((0..12).map(score).sum::<f64>() / 12.0 > 0.9);
}

#[test]
fn curves_are_found() {
    let noise = dag(2000, 3, 0.0, 10).table;
    let a = |row: usize| numbers(&noise, "X1")[row];
    let curve =
        |x: f64, row, place| [x, a(row).powi(2) + 0.5 * x, (2.0 * a(row)).cos() + 0.3 * x][place];
    let table = changed(&noise, curve);
    let table = with_column(&table, "E", |row| (row as f64 * 1e4).powi(2).sin());
    for learner in ["boss", "pc"] {
        let job = json!({ "command": "stars", "learner": learner, "nonlinear": true });
        let edges = run(job, &table).graph.unwrap().edges;
        let ends = Vec::from_iter(edges.iter().flat_map(|edge| [&edge.from, &edge.to]));
        assert!(
            ends.len() == 4 && ends.iter().filter(|&&end| end == "X1").count() == 2,
            "{learner}"
        );
    }
}

#[test]
fn dagma_warns_of_unlike_units() {
    let (table, job) = (
        dag(200, 5, 2.0, 12).table,
        json!({ "command": "learn", "learner": "dagma" }),
    );
    assert!(run(job.clone(), &table).warnings.is_empty());
    let scaled = changed(
        &table,
        |x, _, place| if place == 2 { 1000.0 * x } else { x },
    );
    assert!(warns(&run(job, &scaled), "`X3` varies 1000 times"));
}

#[test]
fn options_that_do_not_fit_the_data_say_what_to_do() {
    let table = with_labels(&dag(40, 4, 1.0, 13).table, "site", |row| row % 4);
    for (mut job, advice) in [
        (json!({ "transform": "clr" }), "is negative in data row"),
        (json!({ "transform": "clr", "nonlinear": true }), "drop one"),
        (json!({ "transform": "clr", "lags": 1 }), "drop one"),
        (json!({ "lags": 10, "group": "site" }), "use fewer lags"),
        (json!({ "blocks": 5, "group": "site" }), "give one of them"),
        (json!({ "blocks": 20 }), "use shorter ones"),
        (json!({ "blocks": "long" }), "write auto, off"),
        (json!({ "adjust": "sight" }), "site"),
    ] {
        job["command"] = "stars".into();
        let error = try_run(job, &table, &Hooks::default())
            .unwrap_err()
            .to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn the_command_takes_the_flags_and_repeats_their_run() {
    let shell = Shell::with_data();
    let first = shell.json("stars graph.csv --blocks 10 --adjust X1,X2 --lags 1");
    assert_eq!(first["settings"]["blocks"], 10);
    shell.write("first.json", &first.to_string());
    assert_eq!(shell.json("rerun first.json graph.csv"), first);
}
