//! Series, visits and copies.

use super::*;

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
