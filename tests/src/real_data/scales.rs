//! Skewed, tied and coded columns.

use super::*;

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
