//! Comparing configurations.

use dataset::Table;
use resample::{Population, Purpose, Runner, Seed};
use selectboost::{Error, Metric, Problem, TermSpec, Tuned, tune};
use serde_json::{Value, json};

use crate::support::*;

fn tuned(table: &Table, spec: Value, options: Value) -> Result<Tuned, Error> {
    let spec: TermSpec = from(spec);
    let runner = &mut Runner::default();
    tune(&Problem::new(table, &spec), &from(options), runner)
}

#[test]
fn the_deviance_score_is_that_of_models_which_code_new_rows() {
    let [a, b, e] = normals(300, 1);
    let y = each(300, |i| 2.0 * a[i] + e[i]);
    let a = each(300, |i| 1000.0 + 50.0 * a[i]);
    let data = table([("y", &y), ("a", &a), ("b", &b)]);
    let options =
        json!({"try": {"k": [1e6, 20]}, "metric": "deviance", "subsamples": 10, "threshold": 0.6});
    let result = tuned(&data, json!({"response": "y"}), options).unwrap();
    assert_eq!(json!(result.scores[0].config), json!({"k": 20.0}));
    assert_eq!(stable(&result.selected), ["mu a"]);

    let folds = Population::of(300).folds(3, &mut Seed::default().stream(Purpose::Folds, 0, 0));
    for (score, formula) in result.scores.iter().zip(["y ~ a", "y ~ 1"]) {
        let spec = gamlss::Spec::new(Default::default(), formula).unwrap();
        let held_out = |fold: &Vec<u32>| {
            let others: Vec<u32> = (0..300).filter(|row| !fold.contains(row)).collect();
            let model = gamlss::fit(&spec, &data.take(&others)).unwrap();
            model.held_out_deviance(&data.take(fold)).unwrap()
        };
        let expected: f64 = folds.iter().map(held_out).sum();
        assert!((score.score + expected).abs() < 0.1, "{score:?} {expected}");
    }
}

#[test]
fn an_impossible_row_makes_the_score_infinite() {
    let [mut a, e] = normals(300, 2);
    a.iter_mut().for_each(|a| *a = a.abs());
    let mut y = each(300, |i| (1.0 + 3.0 * a[i]) * (0.1 * e[i]).exp());
    // A line through the other rows gives this one a negative mean.
    (a[0], y[0]) = (-0.5, 1.0);
    let spec =
        json!({"response": "y", "family": "GA", "links": {"mu": "identity"}, "sigma_scope": "~ 1"});
    let options =
        json!({"try": {"k": [20, 1e6]}, "metric": "deviance", "subsamples": 10, "threshold": 0.6});
    let result = tuned(&table([("y", &y), ("a", &a)]), spec, options).unwrap();
    assert!(result.scores[0].score.is_finite());
    assert_eq!(result.scores[1].score, f64::NEG_INFINITY);
    assert!(warns(
        &result.selected,
        "k=20: its model finds a held-out row impossible"
    ));
}

#[test]
fn families_are_compared_by_deviance() {
    let data = simulated(json!({"family": "NBI", "candidates": 5}), 3);
    let options = json!({"try": {"family": ["PO", "NBI"]}, "subsamples": 10});
    let spec = json!({"response": "y", "sigma_scope": "~ x1"});
    let result = tuned(&data.table, spec, options).unwrap();
    assert_eq!(result.options.metric, Some(Metric::Deviance));
    assert_eq!(result.selected.model.spec.family.name(), "NBI");
}

#[test]
fn the_stability_score_counts_what_exceeds_the_threshold() {
    let shape = json!({"candidates": 4, "terms": [2, 0, 0, 0], "strength": 1});
    let (data, spec) = (simulated(shape, 4).table, json!({"response": "y"}));
    let tried = json!({"k": [20], "c0": ["off", 0.9], "fraction": [0.5, 0.8]});
    let result = tuned(&data, spec, json!({"try": tried, "score_lambda": 0.1})).unwrap();
    assert_eq!((result.scores.len(), result.selected.fits), (4, 20));
    for score in result.scores {
        assert!((score.score - 2.0 * (0.4 - 0.1)).abs() < 1e-12, "{score:?}");
    }
}

#[test]
fn a_setting_is_tried_only_with_the_engines_that_have_it() {
    let data = simulated(json!({"candidates": 5}), 5).table;
    let with = |tried| {
        tuned(
            &data,
            json!({"response": "y"}),
            json!({"try": tried, "subsamples": 4}),
        )
    };
    let tried = json!({"engine": ["stepwise", "lasso"], "direction": ["both", "forward"]});
    assert_eq!(with(tried).unwrap().scores.len(), 3);
    let error = with(json!({"treshold": [0.6, 0.7]})).unwrap_err();
    assert!(error.to_string().contains("are threshold"), "{error}");
    assert!(matches!(with(json!({})), Err(Error::Usage(_))));
}

#[test]
fn trials_draw_their_own_number_of_subsamples_under_any_rule() {
    let data = simulated(json!({"strength": 0.13}), 1);
    for threshold in [None, Some(0.6)] {
        let scores = |subsamples: u32, trials: u32| {
            let options = json!({"try": {"k": [2, 3]}, "threshold": threshold,
                "subsamples": subsamples, "trial_subsamples": trials});
            tuned(&data.table, json!({"response": "y"}), options)
                .unwrap()
                .scores
        };
        assert_eq!(scores(4, 6), scores(20, 6));
        assert_ne!(scores(20, 14), scores(20, 6));
    }
}
