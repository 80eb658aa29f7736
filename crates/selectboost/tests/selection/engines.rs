//! What every engine must get right.

use gamlss::Parameter;
use serde_json::json;

use crate::support::*;

#[test]
fn each_predictor_goes_to_its_own_parameter() {
    for (family, rows, terms) in [
        ("NO", 500, [2, 1, 0, 0]),
        ("GA", 500, [2, 1, 0, 0]),
        ("NBI", 1000, [2, 1, 0, 0]),
        ("BCPEo", 1500, [1, 1, 1, 0]),
    ] {
        let shape = json!({"family": family, "rows": rows, "candidates": 6, "terms": terms});
        let data = simulated(shape, 1);
        let mut spec = json!({"family": family, "response": "y"});
        if terms[2] > 0 {
            spec["nu_scope"] = "~ .".into();
        }
        for engine in engines() {
            let options = json!({"engine": engine, "subsamples": 10});
            let selected = run(&data.table, spec.clone(), options);
            assert_eq!(stable(&selected), truth(&data), "{family} {engine}");
        }
    }
}

/// Until μ has `a`, the spread about it is all that `a` leaves, and that grows with `b` = |a|.
#[test]
fn parameters_are_selected_together_whatever_their_engines() {
    let [a, c, e] = normals(400, 2);
    let b = each(400, |i| a[i].abs());
    let y = each(400, |i| 5.0 * a[i] + (0.4 * c[i]).exp() * e[i]);
    let data = table([("y", &y), ("a", &a), ("b", &b), ("c", &c)]);
    for (mu, sigma) in engines().flat_map(|mu| engines().map(move |sigma| (mu, sigma))) {
        let options = json!({"engine": mu, "sigma_engine": sigma, "subsamples": 10});
        let selected = run(&data, json!({"response": "y"}), options);
        assert_eq!(stable(&selected), ["mu a", "sigma c"], "{mu} {sigma}");
    }
}

/// The number of data sets, of 40, in which anything is stable.
fn false_alarms(shape: serde_json::Value, spec: serde_json::Value, engine: &str) -> usize {
    let is_alarm = |&seed: &u64| {
        let data = simulated(shape.clone(), seed).table;
        !stable(&run(&data, spec.clone(), json!({"engine": engine}))).is_empty()
    };
    (0..40).filter(is_alarm).count()
}

// At a rate of 1 in 20, more than 4 of 40 has a chance of under 5%.
#[test]
fn noise_rarely_yields_a_term() {
    let noise = json!({"rows": 200, "candidates": 8, "strength": 0});
    for engine in engines() {
        let alarms = false_alarms(noise.clone(), json!({"response": "y"}), engine);
        assert!(alarms <= 4, "{engine}: {alarms}");
    }
}

#[test]
fn repeated_measures_are_not_taken_for_independent_rows() {
    let noise =
        json!({"rows": 300, "candidates": 6, "strength": 0, "groups": 30, "intraclass": 0.7});
    let ignored = json!({"response": "y", "mu_scope": "~ . - group", "sigma_scope": "~ 1"});
    assert!(false_alarms(noise.clone(), ignored, "stepwise") > 20);
    for engine in engines() {
        let spec = json!({"response": "y", "group": "group"});
        let alarms = false_alarms(noise.clone(), spec, engine);
        assert!(alarms <= 4, "{engine}: {alarms}");
    }
}

#[test]
fn a_wrong_family_raises_a_warning_and_few_false_alarms() {
    let noise =
        json!({"family": "LOGNO", "rows": 400, "candidates": 8, "strength": 0, "skewed": true});
    for engine in engines() {
        let alarms = false_alarms(noise.clone(), json!({"response": "y"}), engine);
        assert!(alarms <= 6, "{engine}: {alarms}");
    }
    let selected = run(
        &simulated(noise, 1).table,
        json!({"response": "y"}),
        json!({}),
    );
    assert!(warns(&selected, "Family NO fits badly"));
}

#[test]
fn false_selections_stay_under_the_bound() {
    let shape = json!({"rows": 200, "candidates": 15, "terms": [2, 0, 0, 0], "strength": 0.6});
    for engine in engines() {
        // A price this low leaves the cap alone to hold the false terms back.
        let options =
            json!({"engine": engine, "max_false": 1, "threshold": 0.75, "set": {"k": 0.5}});
        let mut wrong = 0;
        for seed in 0..10 {
            let data = simulated(shape.clone(), seed);
            let selected = run(&data.table, json!({"response": "y"}), options.clone());
            let votes: u32 = selected.terms.iter().map(|term| term.count).sum();
            assert!(
                votes as usize <= 20 * selected.guarantee.unwrap().q,
                "{engine}"
            );
            let found = stable(&selected);
            assert!(truth(&data).iter().all(|t| found.contains(t)), "{engine}");
            wrong += found.len() - 2;
        }
        assert!(wrong <= 10, "{engine}: {wrong}");
    }
}

#[test]
fn a_u_shape_is_found_with_or_without_its_line() {
    let [a, b, e] = normals(300, 3);
    let y = each(300, |i| a[i] * a[i] + e[i]);
    let data = table([("y", &y), ("a", &a), ("b", &b)]);
    for engine in engines() {
        for (scope, expected) in [
            ("~ pb(a) + pb(b)", &["mu pb(a)"][..]),
            ("~ a + b + pb(a)", &["mu a", "mu pb(a)"]),
        ] {
            let spec = json!({"formulas": {"mu": "y ~ 1"}, "mu_scope": scope});
            let selected = run(&data, spec, json!({"engine": engine, "subsamples": 10}));
            assert_eq!(stable(&selected), expected, "{engine}");
            assert!(selected.model.smooths[0].df > 1.0);
        }
    }
}

#[test]
fn interactions_come_with_their_main_effects() {
    let [a, b, c, e] = normals(300, 4);
    let y = each(300, |i| a[i] * b[i] + e[i]);
    let data = table([("y", &y), ("a", &a), ("b", &b), ("c", &c)]);
    let directions = ["forward", "backward"].map(|way| json!({"set": {"direction": way}}));
    let engines = engines().map(|engine| json!({"engine": engine}));
    for options in engines.chain(directions) {
        let spec = json!({"formulas": {"mu": "y ~ 1"}, "mu_scope": "~ .^2"});
        let selected = run(&data, spec, options.clone());
        assert_eq!(stable(&selected), ["mu a", "mu b", "mu a:b"], "{options}");
    }
}

#[test]
fn a_backward_search_finds_the_terms_or_says_why_it_cannot() {
    let (spec, backward) = (
        json!({"response": "y"}),
        json!({"threshold": 0.6, "set": {"direction": "backward"}}),
    );
    let data = simulated(json!({"candidates": 8}), 5);
    let selected = run(&data.table, spec.clone(), backward.clone());
    assert_eq!(stable(&selected), truth(&data));
    let wide = simulated(json!({"rows": 40, "candidates": 50}), 5).table;
    let refusal = try_run(&wide, spec, backward).unwrap_err();
    assert!(refusal.to_string().contains("direction=both"));
}

#[test]
fn there_may_be_more_candidates_than_rows() {
    let shape = json!({"rows": 100, "candidates": 300, "terms": [2, 0, 0, 0], "strength": 1.2});
    let data = simulated(shape, 6);
    for engine in engines() {
        let options = json!({"engine": engine, "subsamples": 10});
        let selected = run(&data.table, json!({"response": "y"}), options);
        assert_eq!(stable(&selected), truth(&data), "{engine}");
    }
}

#[test]
fn units_change_no_selection() {
    let [a, b, c, e] = normals(200, 7);
    let y = each(200, |i| 0.25 * a[i] + (0.2 * b[i]).exp() * e[i]);
    let (huge, tiny) = (each(200, |i| 1e7 * a[i] + 1e9), each(200, |i| 1e-7 * b[i]));
    let plain = table([("y", &y), ("a", &a), ("b", &b), ("c", &c)]);
    let rescaled = table([("y", &y), ("a", &huge), ("b", &tiny), ("c", &c)]);
    for engine in engines() {
        let terms = |data| run(data, json!({"response": "y"}), json!({"engine": engine})).terms;
        assert!(terms(&plain).iter().any(|term| term.count > 0));
        assert_eq!(terms(&plain), terms(&rescaled), "{engine}");
    }
}

#[test]
fn offsets_and_weights_reach_every_fit() {
    let [a, b, e] = normals(300, 8);
    let y = each(300, |i| a[i] + e[i]);
    let shifted = table([("y", &y), ("a", &a), ("b", &b)]);
    // Only the rows of next to no weight depend on `b`.
    let w = each(300, |i| if i % 2 == 0 { 1.0 } else { 1e-6 });
    let y = each(300, |i| y[i] + (i % 2) as f64 * 3.0 * b[i]);
    let weighted = table([("y", &y), ("a", &a), ("b", &b), ("w", &w)]);
    for engine in engines() {
        let found = |data, formula: &str, weights: Option<&str>| {
            let spec =
                json!({"formulas": {"mu": formula}, "mu_scope": "~ a + b", "weights": weights});
            stable(&run(data, spec, json!({"engine": engine})))
        };
        assert_eq!(found(&shifted, "y ~ 1", None), ["mu a"], "{engine}");
        assert_eq!(
            found(&shifted, "y ~ offset(a - b)", None),
            ["mu b"],
            "{engine}"
        );
        assert_eq!(
            found(&weighted, "y ~ 1", None),
            ["mu a", "mu b"],
            "{engine}"
        );
        assert_eq!(found(&weighted, "y ~ 1", Some("w")), ["mu a"], "{engine}");
    }
}

#[test]
fn terms_have_signs_and_base_terms_are_always_in() {
    let [a, b, c, e] = normals(300, 9);
    let g = each(300, |i| (i % 3) as f64);
    let y = each(300, |i| a[i] - b[i] + g[i] + e[i]);
    let data = table([("y", &y), ("a", &a), ("b", &b), ("c", &c), ("g", &g)]);
    for engine in engines() {
        let spec = json!({"response": "y", "formulas": {"mu": "~ c"}});
        let selected = run(&data, spec, json!({"engine": engine}));
        let terms = selected.terms.iter().take(4);
        let summary: Vec<_> = terms
            .map(|t| (&*t.term, t.count, t.base, t.positive_share))
            .collect();
        let expected = [
            ("c", 20, true, None),
            ("a", 20, false, Some(1.0)),
            ("b", 20, false, Some(0.0)),
            ("g", 20, false, None),
        ];
        assert_eq!(summary, expected, "{engine}");
        let formula = &selected.model.spec.formulas[&Parameter::Mu];
        assert_eq!(formula.to_string(), "y ~ c + a + b + g");
    }
}

#[test]
fn the_resolved_options_repeat_the_run() {
    let data = simulated(json!({"candidates": 6, "strength": 0.15}), 10).table;
    for engine in engines() {
        let options = json!({"mu_engine": engine, "fast": true, "c0": 0.1, "set": {"k": 4}});
        let first = run(&data, json!({"response": "y"}), options);
        assert_eq!(first.options.voting.sampling.fraction, Some(0.9));
        let again = run(&data, json!({"response": "y"}), json!(first.options));
        assert_eq!((first.terms, first.options), (again.terms, again.options));
    }
}

#[test]
fn stars_chooses_a_penalty_that_separates_terms_from_noise() {
    for strength in [0.5, 0.0] {
        let data = simulated(
            json!({"candidates": 10, "terms": [3, 0, 0, 0], "strength": strength}),
            11,
        );
        let options = json!({"engine": "lasso", "set": {"choose": "stars"}});
        let selected = run(&data.table, json!({"response": "y"}), options);
        let expected = if strength > 0.0 {
            truth(&data)
        } else {
            Vec::new()
        };
        assert_eq!(stable(&selected), expected);

        let fixed = json!({"engine": "lasso", "set": {"lambda": selected.lambda.unwrap()}});
        assert_eq!(
            run(&data.table, json!({"response": "y"}), fixed).terms,
            selected.terms
        );
    }
}
