//! What the default rule finds, and what it says of it.

use dataset::{Column, Table};
use numerics::special::normal_cdf;
use resample::Runner;
use selectboost::{Error, Problem, Selected, select};
use serde_json::{Value, json};

use crate::support::*;

fn mean_only() -> Value {
    json!({"response": "y", "sigma_scope": "~ 1"})
}

#[test]
fn many_effects_do_not_hide_each_other() {
    let shape = json!({"rows": 150, "candidates": 400, "terms": [12, 0, 0, 0], "strength": 0.5});
    let [right, wrong] = right_and_wrong(shape.clone(), mean_only(), json!({}), 4);
    assert!(right >= 36 && 4 * wrong <= right, "{right} {wrong}");
    let steps = json!({"threshold": 0.6, "set": {"direction": "both"}});
    assert!(right_and_wrong(shape, mean_only(), steps, 4)[0] < right / 2);
}

#[test]
fn effects_that_cancel_are_found() {
    let [a, apart, c, d, e] = normals(400, 1);
    let b = each(400, |i| 0.9 * a[i] + 0.44 * apart[i]);
    let y = each(400, |i| 0.8 * (a[i] - b[i]) + e[i]);
    let data = table([("y", &y), ("a", &a), ("b", &b), ("c", &c), ("d", &d)]);
    assert_eq!(
        stable(&run(&data, json!({"response": "y"}), json!({}))),
        ["mu a", "mu b"]
    );
}

#[test]
fn false_terms_stay_near_the_level_among_close_neighbours() {
    let shape = json!({
        "rows": 300, "candidates": 40, "terms": [5, 0, 0, 0], "strength": 0.5,
        "design": "autoregressive", "correlation": 0.9,
    });
    let [right, wrong] = right_and_wrong(shape, mean_only(), json!({"fdr": 0.1}), 20);
    assert!(right >= 40 && 5 * wrong <= right + wrong, "{right} {wrong}");
}

#[test]
fn a_bound_on_false_terms_is_spent() {
    let shape = json!({"rows": 200, "candidates": 100, "terms": [8, 0, 0, 0], "strength": 0.3});
    let [right, wrong] = right_and_wrong(shape, mean_only(), json!({"max_false": 1}), 20);
    assert!(right >= 120 && (5..=27).contains(&wrong), "{right} {wrong}");
}

#[test]
fn every_candidate_has_a_q_and_the_level_decides() {
    let data = simulated(json!({"strength": 0.12, "factors": 3}), 2).table;
    let spec = json!({"response": "y", "formulas": {"mu": "~ x2"}});
    let mut kept = Vec::new();
    for level in [0.01, 0.3] {
        let selected = run(&data, spec.clone(), json!({"fdr": level}));
        for term in &selected.terms {
            assert_eq!(term.q.is_none(), term.base);
            assert_eq!(term.stable, term.q.is_none_or(|q| q <= level));
        }
        kept.push(stable(&selected).len());
    }
    assert!(kept[0] < kept[1]);
    let by_proportion = run(&data, spec.clone(), json!({"threshold": 0.4}));
    assert!(
        by_proportion
            .terms
            .iter()
            .all(|t| t.stable == (t.proportion >= 0.4) && t.base == t.q.is_none())
    );
    for options in [json!({"fdr": 1}), json!({"fdr": 0.1, "threshold": 0.6})] {
        assert!(matches!(
            try_run(&data, spec.clone(), options),
            Err(Error::Usage(_))
        ));
    }
}

fn in_model(selected: &Selected) -> Vec<&str> {
    let terms = selected.terms.iter().filter(|t| t.stable || t.stand_in);
    terms.map(|term| &*term.term).collect()
}

#[test]
fn twins_are_kept_as_a_set_with_one_stand_in() {
    let [a, apart, c, e] = normals(300, 3);
    let y = each(300, |i| a[i] + e[i]);
    for distance in [0.0, 0.01] {
        let b = each(300, |i| a[i] + distance * apart[i]);
        let data = table([("y", &y), ("a", &a), ("b", &b), ("c", &c)]);
        let selected = run(&data, json!({"response": "y"}), json!({}));
        let [set] = &selected.clusters[..] else {
            panic!("{:?}", selected.clusters)
        };
        assert!(set.stable && set.terms.len() == 2 && !set.terms.contains(&"c".to_owned()));
        assert!(stable(&selected).is_empty() && in_model(&selected) == [&set.terms[0]]);
    }
}

#[test]
fn loose_modules_that_drive_the_response_are_found() {
    let shape = json!({
        "rows": 150, "candidates": 1500, "terms": [0, 0, 0, 0],
        "design": "block", "block": 50, "correlation": 0.5,
    });
    let mut explained = 0.0;
    for seed in 0..3 {
        let mut columns = simulated(shape.clone(), seed).table.into_columns();
        let cell = |column: usize, row: usize| columns[column].numbers().unwrap()[row];
        let y = each(150, |i| {
            cell(0, i) + (1..=100).map(|j| cell(j, i)).sum::<f64>() / 50.0
        });
        columns[0] = Column::numeric("y", y);
        let selected = run(
            &Table::new(columns).unwrap(),
            json!({"response": "y"}),
            json!({}),
        );
        let module = |term: &&str| (term[1..].parse::<usize>().unwrap() - 1) / 50;
        let modules: Vec<usize> = in_model(&selected).iter().map(module).collect();
        assert!(
            modules.contains(&0) && modules.contains(&1),
            "{seed}: {modules:?}"
        );
        explained += selected.held_out.unwrap().r_squared / 3.0;
    }
    // A fold may miss a module, but its terms must still beat the mean.
    assert!(explained > 0.0, "{explained}");
}

/// Among so many zeros, a lower mean and a higher chance of 0 look much alike.
#[test]
fn a_variable_is_kept_though_its_parameter_is_in_doubt() {
    let mut is_split = false;
    for seed in 0..4 {
        let [a, b, count, zero] = normals(1000, 10 + seed);
        let poisson = |i: usize| {
            let (mean, below) = ((0.6 * a[i] - 1.6).exp(), normal_cdf(count[i]));
            let (mut y, mut mass, mut total) = (0.0, (-mean).exp(), 0.0);
            while total + mass < below {
                (total, y) = (total + mass, y + 1.0);
                mass *= mean / y;
            }
            y
        };
        let y = each(1000, |i| f64::from(zero[i] > 0.3) * poisson(i));
        let spec = json!({"response": "y", "family": "ZIP"});
        let selected = run(&table([("y", &y), ("a", &a), ("b", &b)]), spec, json!({}));
        assert!(in_model(&selected).contains(&"a"), "{seed}");
        is_split |= selected
            .clusters
            .iter()
            .any(|set| !set.parameters.is_empty());
    }
    assert!(is_split);
}

#[test]
fn a_weak_term_that_is_kept_has_an_interval_that_holds() {
    let (mut kept, mut covered, mut plainly_covered) = (0, 0, 0);
    for seed in 0..150 {
        let shape = json!({"rows": 100, "candidates": 12, "terms": [4, 0, 0, 0], "strength": 0.15});
        let data = simulated(shape, seed);
        let model = run(&data.table, mean_only(), json!({"subsamples": 6})).model;
        for truth in &data.truth {
            for found in model.coefficients.iter().filter(|of| of.name == truth.term) {
                let ([low, high], error) = (found.interval.unwrap(), found.std_error.unwrap().0);
                kept += 1;
                covered += usize::from((low.0..high.0).contains(&truth.coefficient));
                plainly_covered +=
                    usize::from((found.estimate.unwrap() - truth.coefficient).abs() < 2.0 * error);
            }
        }
    }
    assert!(
        kept > 30 && 10 * covered >= 9 * kept && plainly_covered < covered,
        "{kept} {covered}"
    );
}

/// A run that resumes has no searches to spare the folds theirs.
#[test]
fn folds_give_the_same_whether_or_not_the_subsamples_have_searched_them() {
    let table = simulated(json!({"rows": 203, "strength": 0.25}), 2).table;
    for options in [
        json!({}),
        json!({"engine": "lasso", "set": {"choose": "cv"}}),
    ] {
        let (spec, options) = (from(mean_only()), from(options));
        let (problem, mut runner) = (Problem::new(&table, &spec), Runner::default());
        let fresh = select(&problem, &options, &mut runner).unwrap().held_out;
        let mut resumed = Runner::default().resuming(runner.into_ledger());
        let resumed = select(&problem, &options, &mut resumed).unwrap().held_out;
        assert!(fresh.is_some_and(|of| of.folds == 10) && fresh == resumed);
    }
}

#[test]
fn held_out_rows_tell_how_well_the_terms_predict() {
    let held_out = |shape| {
        let selected = run(&simulated(shape, 4).table, mean_only(), json!({}));
        selected.held_out.unwrap()
    };
    // Four effects of half the noise's size explain half of the variance.
    let few = held_out(json!({"rows": 600, "terms": [4, 0, 0, 0], "strength": 0.5}));
    assert!(
        (few.r_squared - 0.5).abs() < 0.07 && few.looser.is_none(),
        "{few:?}"
    );
    assert!(held_out(json!({"candidates": 200, "strength": 0})).r_squared < 0.01);
    let dense = json!({"rows": 1500, "candidates": 80, "terms": [80, 0, 0, 0], "strength": 0.05});
    let dense = held_out(dense);
    assert!(dense.looser.unwrap().r_squared > dense.r_squared);
}
