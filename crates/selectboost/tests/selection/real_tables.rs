//! Tables with holes, wild cells, leaks and dependent rows give the clean table's answer.

use dataset::{Column, Factor, Table};
use resample::Blocks;
use serde_json::json;

use crate::support::*;

const TRUTH: [&str; 3] = ["mu x1", "mu x2", "mu x3"];

/// `y`, and then `candidates` columns of which the first three drive it. In each column and in the
/// noise, a row correlates at `carried` with the one before.
fn columns(rows: usize, candidates: usize, carried: f64) -> Vec<Vec<f64>> {
    let noise = json!({"rows": rows, "candidates": candidates + 1, "terms": [0, 0, 0, 0]});
    let series = |column: &Column| {
        let mut values = column.numbers().unwrap().to_vec();
        (1..rows).for_each(|i| values[i] += carried * values[i - 1]);
        values
    };
    let mut all: Vec<_> = simulated(noise, 1).table.columns()[1..]
        .iter()
        .map(series)
        .collect();
    all[0] = each(rows, |i| {
        all[0][i] + 0.5 * (all[1][i] + all[2][i] + all[3][i])
    });
    all
}

fn named(columns: Vec<Vec<f64>>, more: Option<Column>) -> Table {
    let name = |j: usize| {
        if j == 0 {
            "y".to_owned()
        } else {
            format!("x{j}")
        }
    };
    let columns = columns
        .into_iter()
        .enumerate()
        .map(|(j, values)| Column::numeric(name(j), values));
    Table::new(columns.chain(more).collect()).unwrap()
}

#[test]
fn holes_in_many_candidates_cost_only_the_rows_of_the_kept_ones() {
    let mut all = columns(300, 100, 0.0);
    for (j, column) in all.iter_mut().enumerate().skip(1) {
        column
            .iter_mut()
            .skip(j % 50)
            .step_by(50)
            .for_each(|x| *x = f64::NAN);
    }
    let table = named(all, None);
    let selected = select(&table);
    assert_eq!(
        (stable(&selected), selected.model.rows),
        (TRUTH.map(String::from).into(), 282)
    );
    assert!(notes(&selected, "600 missing cells"));
    let dropping = try_run(&table, json!({"response": "y", "holes": "drop"}), json!({}));
    assert!(dropping.unwrap_err().to_string().contains("every row"));
}

#[test]
fn a_correlate_does_not_inherit_the_effect_in_the_holes() {
    let mut all = columns(3000, 6, 0.0);
    all[4] = each(3000, |i| all[1][i] + 0.7 * all[4][i]);
    all[1].iter_mut().step_by(3).for_each(|x| *x = f64::NAN);
    let found = stable(&select(&named(all, None)));
    assert!(found[..3] == TRUTH && !found.contains(&"mu x4".to_owned()));
}

#[test]
fn a_mostly_empty_column_is_left_out() {
    let comments = (0..300).map(|i| (i % 20 == 0).then_some(["late", "redo", "ok"][i % 3]));
    let comment = Column::categorical("comment", Factor::from_labels(comments));
    let selected = select(&named(columns(300, 8, 0.0), Some(comment)));
    assert!(stable(&selected) == TRUTH && selected.model.rows == 300);
    assert!(notes(&selected, "left out: `comment`"));
}

#[test]
fn a_wild_cell_is_named_and_sways_nothing() {
    for (column, name, rows) in [(1, "x1", 299), (0, "y", 300)] {
        let mut all = columns(300, 8, 0.0);
        all[column][7] = 4321.0;
        let table = named(all, None);
        let selected = select(&table);
        assert!(
            stable(&selected) == TRUTH && selected.model.rows == rows,
            "{name}"
        );
        assert!(notes(&selected, &format!("4321 in row 8 of `{name}`")));
        // The refit never shrinks a response.
        let plain = gamlss::fit(&selected.model.spec, &table).unwrap();
        assert_eq!(plain.deviance == selected.model.deviance, name == "y");
    }
}

#[test]
fn a_series_has_its_own_terms_and_no_others() {
    let table = named(columns(500, 20, 0.9), None);
    let selected = select(&table);
    assert!(matches!(selected.spec.blocks, Blocks::Length(_)));
    assert_eq!(stable(&selected), TRUTH);
    let singly = run(&table, json!({"response": "y", "blocks": "off"}), json!({}));
    assert!(stable(&singly).len() > 3);
}

#[test]
fn a_wandering_response_has_no_trend_in_the_time_that_it_is_sorted_by() {
    let time = each(200, |row| 1950.0 + row as f64 / 4.0);
    let trends = |blocks: &str| {
        let has_trend = |&seed: &u64| {
            let [mut y, a, b, c] = normals(200, seed);
            (1..200).for_each(|row| y[row] += 0.7 * y[row - 1]);
            let table = table([("y", &y), ("time", &time), ("a", &a), ("b", &b), ("c", &c)]);
            let selected = run(
                &table,
                json!({"response": "y", "blocks": blocks}),
                json!({}),
            );
            stable(&selected).contains(&"mu time".to_owned())
        };
        (0..30).filter(has_trend).count()
    };
    assert!(trends("auto") <= 2 && trends("off") >= 5);
}

/// Five blocks cannot tell a t of 6 from chance, but a column without a memory needs no blocks.
#[test]
fn in_a_series_a_column_without_a_memory_is_tested_row_by_row() {
    let ([x, z], slow) = (normals(400, 5), columns(400, 10, 0.9));
    let y = each(400, |row| 0.3 * x[row] + slow[9][row]);
    let [a, b, c] = [4, 5, 6].map(|j| &slow[j][..]);
    let table = table([
        ("y", &y),
        ("x", &x),
        ("z", &z),
        ("a", a),
        ("b", b),
        ("c", c),
    ]);
    let selected = run(&table, json!({"response": "y", "blocks": 80}), json!({}));
    assert_eq!(stable(&selected), ["mu x"]);
}

/// Wald's statistic vanishes under separation, so a search among groups may end with no term at all.
#[test]
fn correlates_of_a_term_that_the_search_lost_do_not_pass_in_its_place() {
    let [x, a, b, c] = normals(80, 2);
    let [a, b, c] = [a, b, c].map(|own| each(80, |row| x[row] + own[row]));
    let (y, g) = (
        each(80, |row| f64::from(x[row] > 0.0)),
        each(80, |row| (row / 2) as f64),
    );
    let table = table([
        ("y", &y),
        ("x", &x),
        ("a", &a),
        ("b", &b),
        ("c", &c),
        ("g", &g),
    ]);
    let selected = run(
        &table,
        json!({"response": "y", "family": "BI", "group": "g"}),
        json!({}),
    );
    assert_eq!(stable(&selected), ["mu x"]);
}

#[test]
fn a_series_or_a_mixed_model_can_be_cancelled_before_its_first_subsample() {
    let [x, y] = normals(200, 1);
    let table = table([
        ("y", &y),
        ("x", &x),
        ("g", &each(200, |row| (row / 10) as f64)),
    ]);
    for more in [
        json!({"blocks": 20}),
        json!({"formulas": {"mu": "~ random(g)"}}),
    ] {
        let spec = selectboost::TermSpec {
            response: Some("y".into()),
            ..from(more)
        };
        let cancel = resample::Cancel::default();
        cancel.cancel();
        let runner = &mut resample::Runner::default().watched(&(), cancel);
        let problem = selectboost::Problem::new(&table, &spec);
        let error = selectboost::select(&problem, &from(json!({})), runner).unwrap_err();
        assert!(error.to_string().contains("cancel"), "{error}");
    }
}

#[test]
fn copied_rows_are_no_new_evidence() {
    let thrice = Vec::from_iter((0..600).map(|row| row % 200));
    let selected = select(&named(columns(200, 30, 0.0), None).take(&thrice));
    assert!(selected.spec.blocks == Blocks::Copies && selected.model.rows == 600);
    assert_eq!(stable(&selected), TRUTH);
}

#[test]
fn a_sorted_table_gives_the_answer_of_a_shuffled_one() {
    let all = columns(400, 10, 0.0);
    let select = |table: &Table| run(table, json!({"response": "y"}), json!({}));
    let shuffled = stable(&select(&named(all.clone(), None)));
    assert_eq!(shuffled[..3], TRUTH);
    for key in [0, 1, 5] {
        let mut order = Vec::from_iter(0..400);
        order.sort_by(|&a, &b| all[key][a as usize].total_cmp(&all[key][b as usize]));
        let selected = select(&named(all.clone(), None).take(&order));
        assert!(
            stable(&selected) == shuffled && selected.spec.blocks == Blocks::Off,
            "{key}"
        );
    }
}

#[test]
fn a_copy_of_the_response_is_named_and_left_out() {
    let all = columns(300, 8, 0.0);
    for disguise in [|y| 2.54 * y - 1.0, f64::exp] {
        let copy = Column::numeric("copy", each(300, |i| disguise(all[0][i])));
        let selected = select(&named(all.clone(), Some(copy)));
        assert!(stable(&selected) == TRUTH && warns(&selected, "`copy` determines the response"));
    }
    let rounded = Column::numeric("rounded", each(300, |i| (30.0 * all[0][i]).round()));
    assert!(warns(
        &select(&named(all, Some(rounded))),
        "`rounded` all but determines"
    ));
}

#[test]
fn two_values_are_binomial_unless_the_call_speaks_of_sigma() {
    let mut all = columns(800, 8, 0.0);
    all[0] = each(800, |i| f64::from(all[0][i] > 1.8));
    let table = named(all, None);
    let mut spec = json!({"response": "y", "guess_family": true});
    let selected = run(&table, spec.clone(), json!({"fdr": 0.01}));
    assert!(selected.spec.base.family.name() == "BI" && notes(&selected, "the family is BI"));
    assert_eq!(stable(&selected), TRUTH);
    let mut recoded = table.columns().to_vec();
    let y = recoded[0].numbers().unwrap();
    recoded[0] = Column::numeric("y", each(800, |i| 2.0 * y[i] - 1.0));
    let recoded = run(
        &Table::new(recoded).unwrap(),
        spec.clone(),
        json!({"fdr": 0.01}),
    );
    assert_eq!(recoded.terms, selected.terms);
    spec["sigma_scope"] = json!("~ 1");
    assert_eq!(run(&table, spec, json!({})).model.spec.family.name(), "NO");
}

#[test]
fn the_chance_of_a_mass_has_candidates() {
    let shape = json!({"family": "ZAGA", "candidates": 5, "terms": [1, 0, 1, 0], "strength": 0.4});
    let data = simulated(shape, 2);
    let selected = run(
        &data.table,
        json!({"response": "y", "family": "ZAGA"}),
        json!({"fdr": 0.01}),
    );
    assert_eq!(stable(&selected), truth(&data));
}

#[test]
fn counts_under_the_default_family_get_the_advice_of_count_families() {
    let mut all = columns(600, 4, 0.0);
    all[0] = each(600, |i| all[0][i].exp().floor());
    assert!(warns(&select(&named(all, None)), "NBI"));
}
