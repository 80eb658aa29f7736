//! Wild cells, wild rows and failed records.

use super::*;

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
