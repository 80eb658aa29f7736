//! Terms for σ of a normal model, and when it gets no candidates.

use serde_json::json;

use crate::support::*;

#[test]
fn terms_for_the_spread_do_not_take_the_mean_from_a_skewed_response() {
    let [e, x, z] = normals(600, 3);
    let [x, z] = [x, z].map(|of| each(600, |row| of[row].tanh()));
    let y = each(600, |row| (1.5 * (x[row] + z[row]) + 0.4 * e[row]).exp());
    let table = table([("y", &y), ("x", &x), ("z", &z)]);
    let selected = select(&table);
    assert!(stable(&selected) == ["mu x", "mu z"] && notes(&selected, "varies with x, z"));
    let asked = run(
        &table,
        json!({"response": "y", "sigma_scope": "~ ."}),
        json!({}),
    );
    let [ours, pulled] = [&selected, &asked].map(|of| of.held_out.unwrap().r_squared);
    assert!(ours > 0.4 && pulled < 0.7 * ours, "{ours}, {pulled}");

    // The settings repeat the decision, and a spread that leaves the mean alone keeps its terms.
    let again = run(&table, json!(selected.spec), json!({"fdr": 0.01}));
    assert!(again.terms == selected.terms && again.notes.is_empty());
    let y = each(600, |row| x[row] + z[row] + (2.0 * x[row]).exp() * e[row]);
    let selected = select(&self::table([("y", &y), ("x", &x), ("z", &z)]));
    assert_eq!(stable(&selected), ["mu x", "mu z", "sigma x"]);
}

/// The whole loss then lies in a few rows, which a test of mean squares would put down to chance.
#[test]
fn terms_for_the_spread_do_not_write_off_the_largest_rows() {
    for seed in 0..4 {
        let [e, x, z] = normals(400, seed);
        let is_large = |row: usize| f64::from(row % 33 == 7);
        let x = each(400, |row| x[row].abs() + 6.0 * is_large(row));
        let y = each(400, |row| {
            (1.0 + 3.0 * is_large(row)) * x[row] + 0.2 * (0.3 * x[row]).exp() * e[row]
        });
        let held_out = select(&table([("y", &y), ("x", &x), ("z", &z)])).held_out;
        assert!(held_out.unwrap().r_squared > 0.55, "{seed}: {held_out:?}");
    }
}

#[test]
fn terms_that_take_the_spread_of_some_rows_to_nothing_are_not_tried() {
    let [e, x, z] = normals(600, 6);
    let closed = each(600, |row| f64::from(z[row] > 0.6));
    let y = each(600, |row| match closed[row] {
        0.0 => 4.0 + x[row] + e[row],
        _ => 1e-5 * e[row],
    });
    let selected = select(&table([("y", &y), ("x", &x), ("closed", &closed)]));
    assert!(notes(&selected, "takes the spread of some rows to 0"));
    assert_eq!(stable(&selected), ["mu x", "mu closed"]);
}

#[test]
fn a_term_that_marks_rows_without_spread_is_left_out_of_the_model() {
    let [e, x, z] = normals(400, 4);
    let claims = each(400, |row| f64::from(z[row] > 0.5));
    let y = each(400, |row| claims[row] * (4.0 + e[row]));
    let table = table([("y", &y), ("x", &x), ("claims", &claims)]);
    let asked = run(
        &table,
        json!({"response": "y", "sigma_scope": "~ ."}),
        json!({}),
    );
    assert!(stable(&asked).contains(&"mu claims".to_owned()));
    assert!(warns(&asked, "leaves out claims for sigma"));
    let selected = select(&table);
    assert!(stable(&selected) == ["mu claims"] && notes(&selected, "is 0 in most rows"));
}

#[test]
fn effects_so_strong_that_they_make_long_tails_are_found() {
    for seed in 0..6 {
        let [e, a, b, c] = normals(400, seed);
        let y = each(400, |row| e[row] * (0.5 * (a[row] + b[row] + c[row])).exp());
        let selected = select(&table([("y", &y), ("a", &a), ("b", &b), ("c", &c)]));
        assert_eq!(stable(&selected), ["sigma a", "sigma b", "sigma c"]);
    }
}

#[test]
fn factors_that_drive_the_spread_are_found() {
    let shape = json!({"shape": "factor", "factors": 10, "terms": [0, 2], "strength": 0.3});
    let [right, _] = right_and_wrong(shape, json!({"response": "y"}), json!({}), 3);
    assert_eq!(right, 6);
}
