//! Candidates with long tails, on the scale that the response follows.

use dataset::{Column, Table};
use serde_json::json;

use crate::support::*;

const ROWS: usize = 400;

/// A response that follows `effect` of a normal column, which is seen as `seen`, beside a correlate.
fn seen_as(seen: fn(f64) -> f64, effect: fn(f64) -> f64, seed: u64) -> Table {
    let [e, z, other] = normals(ROWS, seed);
    let near = each(ROWS, |row| seen(0.6 * z[row] + 0.8 * other[row]));
    let y = each(ROWS, |row| effect(z[row]) + e[row]);
    table([
        ("y", &y),
        ("x", &each(ROWS, |row| seen(z[row]))),
        ("near", &near),
    ])
}

#[test]
fn an_effect_of_the_logarithm_is_found_and_fitted_under_the_name_of_the_column() {
    type Kind = (fn(f64) -> f64, &'static str);
    let kinds: [Kind; 4] = [
        (|z| (1.5 * z).exp(), "y ~ log(x)"),
        (|z| (1.5 * z + 2.0).exp().floor(), "y ~ log(x + 1)"),
        (|z| (1.5 * z).exp() - 3.0, "y ~ asinh((x + "),
        (|z| (2.0 * z).sinh(), "y ~ asinh(("),
    ];
    for (seed, (seen, formula)) in (0..).zip(kinds) {
        let table = seen_as(seen, |z| z, seed);
        let selected = select(&table);
        assert!(stable(&selected) == ["mu x"] && notes(&selected, "logarithmic scale"));
        let fitted = selected.model.spec.formulas.values().next().unwrap();
        assert!(fitted.to_string().starts_with(formula), "{fitted}");
        assert!(selected.held_out.unwrap().r_squared > 0.35, "{formula}");

        let again = run(&table, json!(selected.spec), json!({"fdr": 0.01}));
        assert!(again.terms == selected.terms && again.notes.is_empty());
    }
}

#[test]
fn a_column_stays_as_it_is_if_its_effect_is_straight_or_absent_or_the_call_says_so() {
    for effect in [|z: f64| 0.5 * z.exp(), |_| 0.0] {
        let taken = |seed| {
            select(&seen_as(f64::exp, effect, seed))
                .spec
                .logarithms
                .len()
        };
        // Between two candidates, a term's price leaves a chance of about 1 in 40.
        assert!((0..20).map(taken).sum::<usize>() <= 2);
    }
    let table = seen_as(f64::exp, |z| z, 0);
    for spec in [
        json!({"response": "y", "logarithms": ["none"]}),
        json!({"response": "y", "mu_scope": "~ x + near"}),
    ] {
        let model = run(&table, spec, json!({})).model;
        assert_eq!(model.coefficients[1].name, "x");
    }
}

#[test]
fn the_undecided_follow_the_columns_that_speak_for_logarithms() {
    let shape = json!({"rows": 200, "candidates": 300, "terms": [8, 0, 0, 0], "strength": 0.45});
    let data = simulated(shape, 1);
    let mut columns = data.table.columns().to_vec();
    for column in &mut columns[1..] {
        let counts = each(200, |row| {
            (1.2 * column.numbers().unwrap()[row] + 3.0).exp().floor()
        });
        *column = Column::numeric(&column.name, counts);
    }
    let table = Table::new(columns).unwrap();
    let selected = select(&table);
    assert!(stable(&selected) == truth(&data) && selected.spec.logarithms == ["all"]);
    let again = run(&table, json!(selected.spec), json!({"fdr": 0.01}));
    assert_eq!(again.terms, selected.terms);
}

#[test]
fn a_column_that_serves_another_kind_of_term_is_refused() {
    let spec = json!({"response": "y", "mu_scope": "~ x + near + x:near", "logarithms": ["x"]});
    let error = try_run(&seen_as(f64::exp, |z| z, 0), spec, json!({})).unwrap_err();
    assert!(
        error.to_string().contains("plain numeric candidate"),
        "{error}"
    );
}
