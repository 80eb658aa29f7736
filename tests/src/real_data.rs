//! The default graph on tables with the blemishes of real ones.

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
fn wild_rows_are_left_out_and_named() {
    let table = clean().table;
    let expected = stars(&table);
    let other_units = changed(&table, |x, row, _| if row == 7 { 100.0 * x } else { x });
    let ten = changed(&table, |x, row, _| if row % 50 == 7 { -777.7 } else { x });
    let total = |place: usize| {
        numbers(&table, &format!("X{}", place + 1))
            .iter()
            .map(|x| x + 10.0)
            .sum()
    };
    let totals = changed(
        &table,
        |x, row, place| if row == 7 { total(place) } else { x + 10.0 },
    );
    for table in [other_units, ten, totals] {
        let outcome = stars(&table);
        assert_eq!(differences(&outcome, &expected), 0);
        assert!(warns(&outcome, "data row 8"), "{:?}", outcome.warnings);
        assert_eq!(settings(&outcome)["readings"]["wild_rows"][0], 8);
    }
}

#[test]
fn coded_rows_and_cells_and_slips_have_no_say() {
    let (table, stream) = (clean().table, &mut stream());
    let expected = stars(&table);
    let one_row = changed(&table, |x, row, _| if row == 7 { -999.0 } else { x });
    let mut spoil = |wrong| {
        changed(
            &table,
            |x, _, _| if stream.random_bool(0.02) { wrong } else { x },
        )
    };
    for (table, named) in [
        (one_row, "row 8"),
        (spoil(-999.0), "`X1`"),
        (spoil(123.4), "`X1` in data row"),
    ] {
        let outcome = stars(&table);
        assert!(differences(&outcome, &expected) <= 1);
        assert!(warns(&outcome, named), "{:?}", outcome.warnings);
    }
}

#[test]
fn a_group_of_misfits_is_left_out_unless_a_column_marks_it() {
    let simulated = dag(3000, 20, 2.0, 1);
    let is_odd = |row: usize| row % 30 == 7;
    let shifted = changed(&simulated.table, |x, row, _| {
        x + 3.0 * f64::from(is_odd(row))
    });
    let one_answer = changed(&simulated.table, |x, row, _| match is_odd(row) {
        true => 5.0,
        false => (x + 3.0).round().clamp(1.0, 5.0),
    });
    let holed = changed(
        &shifted,
        |x, row, place| if row % 41 == place { f64::NAN } else { x },
    );
    for table in [&shifted, &one_answer, &holed] {
        let outcome = run(json!({ "command": "learn" }), table);
        assert!(warns(&outcome, "data row 8") && f1(&outcome, &simulated) > 0.95);
        let kept = run(json!({ "command": "learn", "transform": "rank" }), table);
        assert!(f1(&kept, &simulated) < 0.8);
    }
    let labelled = with_labels(&shifted, "case", |row| is_odd(row).into());
    for table in [
        labelled,
        with_column(&shifted, "dose", |row| f64::from(is_odd(row))),
    ] {
        assert!(!warns(
            &run(json!({ "command": "learn" }), &table),
            "leaves out"
        ));
    }
}

#[test]
fn rows_of_zeros_give_a_selection_no_terms() {
    let noise = dag(2000, 15, 0.0, 3).table;
    let table = changed(&noise, |x, row, _| f64::from(row % 30 != 7) * (x + 5.0));
    for (wild, has_terms) in [("bound", false), ("keep", true)] {
        let job = json!({ "command": "select", "response": "X1", "wild": wild, "blocks": "off" });
        let outcome = run(job, &table);
        assert_eq!(warns(&outcome, "data row 8"), !has_terms);
        assert_eq!(
            outcome.terms.unwrap().iter().any(|x| x.stable && !x.base),
            has_terms
        );
    }
}

#[test]
fn numbers_in_no_order_are_read_as_categories() {
    let noise = dag(1500, 4, 0.0, 2).table;
    for (effects, is_coded) in [
        ([0.0, 2.0, -1.0, 1.0, 0.0], true),
        ([0.0, 0.4, 1.0, 2.0, 2.2], false),
    ] {
        let region = |row: usize| (numbers(&noise, "X1")[row] * 1e4).rem_euclid(5.0) as usize;
        let table = changed(&noise, |x, row, _| x + effects[region(row)]);
        let table = with_column(&table, "region", |row| region(row) as f64);
        let outcome = run(json!({ "command": "learn" }), &table);
        assert_eq!(
            settings(&outcome)["readings"]["categories"][0] == "region",
            is_coded
        );
        assert!(!is_coded || edges(&outcome) == 4);
        let linear = run(json!({ "command": "learn", "learner": "dagma" }), &table);
        assert!(settings(&linear)["readings"]["categories"].is_null());
    }
}

#[test]
fn a_table_of_codes_gives_the_graph_of_its_categories() {
    let noise = dag(2000, 8, 0.0, 2).table;
    // Each column mostly repeats the one before under other codes, or in the same order.
    let mut codes = vec![0; noise.rows()];
    let table = changed(&noise, |x, row, place| {
        let kept = [[1, 3, 0, 2], [0, 1, 2, 3]][usize::from(place > 4)][codes[row]];
        codes[row] = if place > 0 && x < 0.3 {
            kept
        } else {
            (x * 1e4).rem_euclid(4.0) as usize
        };
        codes[row] as f64
    });
    let auto = run(json!({ "command": "learn" }), &table);
    let told = run(json!({ "command": "learn", "categorical": "all" }), &table);
    assert_eq!((&auto.graph, edges(&auto)), (&told.graph, 7));
}

#[test]
fn skewed_margins_are_ranked_but_skewed_noise_is_not() {
    let table = clean().table;
    let outcome = stars(&changed(&table, |x, _, _| (1.5 * x).exp()));
    assert!(differences(&outcome, &stars(&table)) <= 2);
    assert!(outcome.notes[0].contains("20 columns are read by ranks"));
    assert!(outcome.to_html().contains("read by ranks"));

    let options = Options {
        rows: 10_000,
        noise: Noise::Skewed,
        ..Options::default()
    };
    let linear = graph::dag(&options, Seed(2)).unwrap();
    let outcome = run(json!({ "command": "learn" }), &linear.table);
    assert!(outcome.notes.is_empty() && f1(&outcome, &linear) > 0.97);
}

#[test]
fn a_tall_mixture_of_skewed_causes_is_not_ranked() {
    let options = Options {
        rows: 30_000,
        variables: 12,
        degree: 2.0,
        noise: Noise::Skewed,
        ..Options::default()
    };
    let simulated = graph::ggm(&options, Seed(3)).unwrap();
    let under = |transform| {
        run(
            json!({ "command": "learn", "learner": "mb", "transform": transform }),
            &simulated.table,
        )
    };
    let [auto, none, rank] = ["auto", "none", "rank"].map(under);
    assert_eq!(auto.graph, none.graph);
    assert!(f1(&auto, &simulated) > f1(&rank, &simulated));
}

#[test]
fn zeros_get_their_latent_correlations() {
    let simulated = dag(2000, 20, 2.0, 1);
    let table = changed(
        &simulated.table,
        |x, _, _| if x < 0.5 { 0.0 } else { x.exp() },
    );
    let outcome = stars(&table);
    assert_eq!(settings(&outcome)["readings"]["latent"][0], "X1");
    assert!(
        differences(&outcome, &stars(&simulated.table)) <= 2,
        "{outcome}"
    );
}

/// A floor bends the values and their scores alike, so either may happen to bend less.
#[test]
fn tall_tables_with_zeros_are_not_taken_as_they_are() {
    let is_latent = |&seed: &u64| {
        let simulated = dag(8000, 12, 3.0, seed).table;
        let table = changed(&simulated, |x, _, _| f64::from(x > 0.5) * x.exp());
        let outcome = run(json!({ "command": "learn" }), &table);
        settings(&outcome)["readings"]["latent"][0] == "X1"
    };
    assert_eq!((8..16).filter(is_latent).count(), 8);
}

#[test]
fn a_binary_column_is_read_as_a_cut_or_as_a_cause() {
    let stream = &mut stream();
    let base = dag(4000, 4, 0.0, 3).table;
    let hidden = Vec::from_iter((0..4000).map(|_| normal(stream)));
    let cut = |row: usize| f64::from(hidden[row] > 0.0);
    for is_cause in [true, false] {
        let effect = |row| {
            if is_cause {
                2.0 * cut(row)
            } else {
                hidden[row]
            }
        };
        let table = with_column(&changed(&base, |x, row, _| x + effect(row)), "b", cut);
        let outcome = run(json!({ "command": "learn" }), &table);
        let is_latent = settings(&outcome)["readings"]["latent"][0] == "b";
        assert_eq!((is_latent, edges(&outcome)), (!is_cause, 4));
    }
}

#[test]
fn series_and_visits_give_no_edges() {
    let (noise, stream) = (dag(500, 10, 0.0, 4).table, &mut stream());
    let mut last = 0.0;
    let series = changed(&noise, |x, _, _| {
        last = 0.95 * last + x;
        last
    });
    let visits = changed(&noise, |x, row, _| {
        last = if row % 10 == 0 { normal(stream) } else { last };
        2.0 * last + x
    });
    for table in [series, visits] {
        let outcome = stars(&table);
        assert_eq!(edges(&outcome), 0, "{outcome}");
        assert!(warns(&outcome, "blocks of") && settings(&outcome)["blocks"].is_u64());
        assert_eq!(run(settings(&outcome), &table), outcome);
        assert!(edges(&run(json!({ "command": "learn" }), &table)) <= 2);
        assert!(edges(&run(json!({ "command": "learn", "blocks": "off" }), &table)) > 2);
    }
}

#[test]
fn series_that_wander_give_the_graph_of_their_changes() {
    let (simulated, mut level) = (clean(), 0.0);
    let prices = changed(&simulated.table, |x, row, _| {
        level = if row == 0 { x } else { level + x };
        level
    });
    let outcome = stars(&prices);
    assert!(
        warns(&outcome, "their changes") && differences(&outcome, &stars(&simulated.table)) <= 1
    );
    assert_eq!(run(settings(&outcome), &prices), outcome);
    let compounded = stars(&changed(&prices, |x, _, _| (0.1 * x).exp()));
    assert_eq!(differences(&compounded, &outcome), 0);
    let levels = run(json!({ "command": "learn", "transform": "none" }), &prices);
    assert!(f1(&levels, &simulated) < 0.7);
}

#[test]
fn the_ends_of_wandering_series_are_no_misfits() {
    for seed in 0..4 {
        let mut level = 0.0;
        let prices = changed(&dag(1500, 30, 0.0, seed).table, |x, row, _| {
            level = if row == 0 { x } else { level + x };
            level
        });
        let outcome = run(json!({ "command": "select", "response": "X1" }), &prices);
        assert!(!warns(&outcome, "unlike the rest"), "{seed}");
    }
}

#[test]
fn a_column_of_subjects_groups_their_scattered_visits() {
    let (noise, levels) = (dag(1800, 10, 0.0, 4).table, dag(300, 10, 0.0, 5).table);
    let level = |row: usize, place| numbers(&levels, &format!("X{}", place + 1))[row % 300];
    let visits = changed(&noise, |x, row, place| 0.3 * x + level(row, place));
    let numbered = with_column(&visits, "PatientID", |row| (row % 300) as f64);
    for table in [&with_labels(&visits, "subject", |row| row % 300), &numbered] {
        for command in ["learn", "stars"] {
            let outcome = run(json!({ "command": command }), table);
            assert!(warns(&outcome, "each row's subject") && edges(&outcome) == 0);
            assert_eq!(run(settings(&outcome), table), outcome);
        }
        let selected = run(json!({ "command": "select", "response": "X1" }), table);
        assert!(settings(&selected)["group"].is_string());
        assert!(
            selected
                .terms
                .unwrap()
                .iter()
                .all(|term| term.base || !term.stable)
        );
    }
    for (flag, value) in [
        ("blocks", json!("off")),
        ("columns", json!(["PatientID", "X*"])),
    ] {
        let outcome = run(json!({ "command": "learn", flag: value }), &numbered);
        assert!(named_graph(&outcome).names.len() == 11 && edges(&outcome) > 2);
    }
}

#[test]
fn rows_that_are_copies_in_most_columns_are_one_group() {
    let quarters = dag(60, 30, 0.0, 5).table;
    let copied = quarters.take(&Vec::from_iter((0..360).map(|row| row * 7 % 60)));
    let stream = &mut stream();
    let table = changed(
        &copied,
        |x, _, place| if place < 5 { normal(stream) } else { x },
    );
    let outcome = stars(&table);
    assert_eq!(settings(&outcome)["blocks"], "copies");
    assert!(warns(&outcome, "copies of 60"));
    assert!(edges(&outcome) <= 1, "{outcome}");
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
fn lags_stay_within_groups_and_point_forward() {
    // Each X2 follows the X1 of its own subject's last visit, and the two subjects take turns.
    let noise = dag(800, 3, 0.0, 11).table;
    let earlier = |row: usize| {
        row.checked_sub(2)
            .map_or(0.0, |row| numbers(&noise, "X1")[row])
    };
    let table = changed(
        &noise,
        |x, row, place| if place == 1 { x + earlier(row) } else { x },
    );
    let table = with_labels(&table, "subject", |row| row % 2);
    for learner in ["boss", "fges", "pc", "fci", "gfci", "dagma", "glasso", "mb"] {
        let job = json!({ "command": "learn", "learner": learner, "lags": 2, "group": "subject" });
        let found = named_graph(&run(job, &table));
        assert_eq!((&*found.names[3], &*found.names[8]), ("X1:1", "X3:2"));
        assert!(found.graph.edge(3, 1).is_some(), "{learner}");
        assert!(
            found.graph.edges().all(|edge| edge.to < 3 || edge.from < 3),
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
