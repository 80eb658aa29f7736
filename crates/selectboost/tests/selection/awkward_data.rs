//! The data that users really bring.

use selectboost::Error;
use serde_json::json;

use crate::support::*;

#[test]
fn gaps_and_constants_are_left_out_with_a_warning() {
    let [mut a, b, e] = normals(200, 1);
    let y = each(200, |i| a[i] + e[i]);
    a[..7].fill(f64::NAN);
    let data = table([("y", &y), ("a", &a), ("b", &b), ("one", &[1.0; 200])]);
    let selected = run(&data, json!({"response": "y"}), json!({}));
    assert_eq!(stable(&selected), ["mu a"]);
    assert_eq!(selected.model.rows, 193);
    assert!(warns(&selected, "7 in `a`") && warns(&selected, "`one`"));
}

#[test]
fn a_rare_level_drops_out_of_the_subsamples_that_lack_it() {
    let [a, e] = normals(200, 2);
    // The reference level and the last have one row each.
    let g = each(200, |i| match i {
        0 => 0.0,
        1 => 3.0,
        _ => (1 + i % 2) as f64,
    });
    let spike = each(200, |i| f64::from(i == 5));
    let y = each(200, |i| 2.0 * g[i] + e[i]);
    let data = table([("y", &y), ("a", &a), ("g", &g), ("spike", &spike)]);
    for engine in engines() {
        let options = json!({"engine": engine, "fdr": 0.01});
        let selected = run(&data, json!({"response": "y"}), options);
        assert_eq!(stable(&selected), ["mu g"], "{engine}");
        assert_eq!(selected.fits, 20, "{engine}");
    }
}

#[test]
fn perfect_separation_does_not_diverge() {
    let [a, b] = normals(120, 3);
    let y = each(120, |i| f64::from(a[i] > 0.0));
    let data = table([("y", &y), ("a", &a), ("b", &b)]);
    for engine in engines() {
        let spec = json!({"response": "y", "family": "BI"});
        let selected = run(&data, spec, json!({"engine": engine}));
        assert_eq!(stable(&selected), ["mu a"], "{engine}");
        assert!(selected.fits == 20 && selected.model.deviance.is_finite());
    }
}

/// With 4 cases in 80 rows, a third of plain subsamples of 25% would hold none.
#[test]
fn every_subsample_has_both_classes() {
    let [b] = normals(80, 4);
    let y = each(80, |i| f64::from(i < 4));
    let a = each(80, |i| 10.0 * y[i] + (i % 2) as f64);
    let data = table([("y", &y), ("a", &a), ("b", &b)]);
    let options = json!({"fraction": 0.25, "set": {"k": 2, "robust": "no"}});
    let spec = json!({"response": "y", "family": "BI", "wild": "keep"});
    let selected = run(&data, spec, options);
    assert_eq!(
        (&*selected.terms[0].term, selected.terms[0].count),
        ("a", 20)
    );
}

#[test]
fn a_family_with_one_parameter_has_only_that() {
    let data = simulated(json!({"family": "PO", "candidates": 6}), 5);
    let spec = json!({"response": "y", "family": "PO"});
    for engine in engines() {
        let selected = run(&data.table, spec.clone(), json!({"engine": engine}));
        assert_eq!((stable(&selected), selected.terms.len()), (truth(&data), 6));
    }
    let scoped = json!({"response": "y", "family": "PO", "sigma_scope": "~ x1"});
    for (spec, options) in [
        (scoped, json!({})),
        (spec, json!({"sigma_engine": "lasso"})),
    ] {
        let error = try_run(&data.table, spec, options).unwrap_err();
        assert!(error.to_string().contains("sigma"), "{error}");
    }
}

#[test]
fn counts_that_are_nearly_all_zero_give_no_nan() {
    let [a, b] = normals(150, 6);
    let y = each(150, |i| {
        if i % 40 == 7 {
            (1 + i / 30) as f64
        } else {
            0.0
        }
    });
    let data = table([("y", &y), ("a", &a), ("b", &b)]);
    for engine in engines() {
        for family in ["PO", "NBI", "ZIP", "ZINBI"] {
            let spec = json!({"response": "y", "family": family});
            match try_run(&data, spec, json!({"engine": engine})) {
                Err(Error::Run(resample::Error::TooManyFailures { .. })) => {
                    assert_ne!(family, "PO")
                }
                selected => {
                    let model = selected.unwrap().model;
                    let mut estimates = model.coefficients.iter().flat_map(|c| c.estimate);
                    assert!(model.deviance.is_finite() && estimates.all(f64::is_finite));
                }
            }
        }
    }
}

/// σ has a level of `size` rows, and collapses in the subsamples that hold just one of them.
#[test]
fn failed_fits_are_reported_and_leave_the_denominator() {
    let [a, e] = normals(200, 7);
    let y = each(200, |i| a[i] + e[i]);
    let with_level_of = |size| {
        let g = each(200, |i| f64::from(i < size));
        let spec = json!({"formulas": {"mu": "y ~ g", "sigma": "~ g"}, "mu_scope": "~ a"});
        let data = table([("y", &y), ("a", &a), ("g", &g)]);
        try_run(&data, spec, json!({"threshold": 0.6, "subsamples": 100}))
    };
    let selected = with_level_of(5).unwrap();
    assert!((90..100).contains(&selected.fits), "{}", selected.fits);
    assert!(warns(&selected, "fits failed and were not counted"));
    let a = &selected.terms[1];
    assert_eq!(a.proportion, f64::from(a.count) / f64::from(selected.fits));
    assert!(a.stable);
    let error = with_level_of(2).unwrap_err();
    assert!(matches!(
        error,
        Error::Run(resample::Error::TooManyFailures { .. })
    ));
}

#[test]
fn a_response_outside_the_range_names_its_row_and_other_families() {
    let [a] = normals(50, 8);
    let y = each(50, |i| if i == 11 { -1.5 } else { 1.5 + i as f64 });
    let spec = json!({"response": "y", "family": "GA"});
    let error = try_run(&table([("y", &y), ("a", &a)]), spec, json!({})).unwrap_err();
    let text = error.to_string();
    assert!(text.contains("row 12") && text.contains("NO"), "{text}");
}

#[test]
fn an_empty_scope_gives_the_base_model() {
    let data = simulated(json!({}), 9).table;
    let selected = run(&data, json!({"formulas": {"mu": "y ~ x1"}}), json!({}));
    let plain = gamlss::fit(&selected.model.spec, &data).unwrap();
    assert_eq!((selected.terms.len(), selected.model.df), (1, 3.0));
    assert_eq!(selected.model.deviance, plain.deviance);
}

#[test]
fn a_wrong_call_is_told_from_bad_data() {
    let data = simulated(json!({}), 10).table;
    for options in [
        json!({"engine": "laso"}),
        json!({"set": {"kk": 2}}),
        json!({"threshold": 0}),
        json!({"c0": 1.5}),
        json!({"max_false": 0}),
        json!({"max_false": 1e-9, "threshold": 0.75}),
    ] {
        let error = try_run(&data, json!({"response": "y"}), options).unwrap_err();
        assert!(matches!(error, Error::Usage(_)), "{error}");
    }
    let twice = json!({"response": "y", "formulas": {"mu": "x1 ~ 1"}});
    assert!(matches!(
        try_run(&data, twice, json!({})),
        Err(Error::Usage(_))
    ));
}
