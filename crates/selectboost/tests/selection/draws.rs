//! Correlated draws, clusters and the grid of c0.

use dataset::Table;
use resample::Runner;
use selectboost::{Boosted, Problem, TermSpec, boost};
use serde_json::{Value, json};

use crate::support::*;

/// y depends on `a` and `c`; `b` is null, and has this correlation with `a`.
fn neighbours(rows: usize, correlation: f64) -> Table {
    let [a, own, c, e] = normals(rows, 1);
    let rest = (1.0 - correlation * correlation).sqrt();
    let b = each(rows, |i| correlation * a[i] + rest * own[i]);
    let y = each(rows, |i| a[i] + 0.5 * c[i] + e[i]);
    table([("y", &y), ("a", &a), ("b", &b), ("c", &c)])
}

fn mean_only() -> Value {
    json!({"response": "y", "sigma_scope": "~ 1"})
}

fn boosted(table: &Table, options: Value) -> Boosted {
    let spec: TermSpec = from(mean_only());
    let runner = &mut Runner::default();
    boost(&Problem::new(table, &spec), &from(options), runner).unwrap()
}

#[test]
fn paired_counting_keeps_out_a_null_neighbour_of_either_sign() {
    for (engine, correlation) in engines().flat_map(|engine| [(engine, 0.7), (engine, -0.7)]) {
        let data = neighbours(400, correlation);
        let found = |counting: &str| {
            let options =
                json!({"engine": engine, "c0": 0.5, "counting": counting, "threshold": 0.6});
            stable(&run(&data, mean_only(), options))
        };
        assert_eq!(found("paired"), ["mu a", "mu c"], "{engine}");
        assert_eq!(found("unpaired"), ["mu a", "mu b", "mu c"], "{engine}");
    }
}

/// A matrix of n × n would take 80 GB here.
#[test]
fn draws_work_on_many_rows() {
    let options = json!({"c0": 0.5, "counting": "unpaired", "subsamples": 2, "threshold": 0.6});
    let selected = run(&neighbours(100_000, 0.7), mean_only(), options);
    assert_eq!(stable(&selected), ["mu a", "mu b", "mu c"]);
}

#[test]
fn near_duplicates_that_split_their_votes_get_a_stand_in() {
    // Each row comes three times with the columns' noise rotated, so on all rows they tie.
    let [truth, e, noise @ ..] = normals::<5>(100, 2);
    let column = |turn: usize| each(300, |i| truth[i / 3] + 0.01 * noise[(i + turn) % 3][i / 3]);
    let [a, b, c] = [0, 1, 2].map(column);
    let y = each(300, |i| truth[i / 3] + e[i / 3]);
    let data = table([("y", &y), ("a", &a), ("b", &b), ("c", &c)]);
    let selected = run(&data, mean_only(), json!({"threshold": 0.6}));
    assert!(stable(&selected).is_empty());
    assert_eq!(selected.clusters[0].terms, ["a", "b", "c"]);
    assert_eq!(selected.clusters[0].proportion, 1.0);
    let stand_ins: Vec<_> = selected.terms.iter().filter(|t| t.stand_in).collect();
    assert_eq!(stand_ins.len(), 1);
    assert!(selected.terms.iter().all(|t| t.count <= stand_ins[0].count));
    assert_eq!(selected.model.coefficients[1].name, stand_ins[0].term);

    let bounded = run(
        &data,
        mean_only(),
        json!({"threshold": 0.95, "max_false": 1}),
    );
    assert!(bounded.clusters[0].stable && bounded.terms.iter().all(|t| !t.stand_in));
}

#[test]
fn each_point_of_a_curve_is_select_at_that_c0() {
    let data = neighbours(150, 0.9);
    let result = boosted(&data, json!({"c0_grid": [0.3, 0.8, 1.0], "subsamples": 20}));
    for (place, c0) in [0.3, 0.8, 1.0].into_iter().enumerate() {
        let options = json!({"c0": (c0 < 1.0).then_some(c0)});
        let alone = run(&data, mean_only(), options).terms;
        let points = result.curves.iter().filter(|point| point.c0 == c0);
        assert!(
            points
                .map(|p| p.proportion)
                .eq(alone.iter().map(|t| t.proportion))
        );
        let score: f64 = alone.iter().map(|t| (t.proportion - 0.6).max(0.0)).sum();
        assert!((result.c0_scores[place].score - score).abs() < 1e-12);
        assert!(c0 != result.c0 || alone == result.selected.terms);
    }
}

#[test]
fn the_choice_of_c0_does_not_reward_a_null_neighbour() {
    let data = neighbours(400, 0.7);
    let result = boosted(&data, json!({}));
    assert_eq!((result.selected.fits, result.c0_scores.len()), (20, 9));
    assert_eq!(stable(&result.selected), ["mu a", "mu c"]);
    assert_eq!(result.confidence[2].term, "b");
    assert!((result.confidence[0].functionals.index - 0.9).abs() < 1e-12);

    let careful = boosted(&data, json!({"conservative": true, "deciles": true}));
    assert!((careful.confidence[0].functionals.sup - 20.0 / 23.8416).abs() < 1e-9);
    assert_eq!(
        boosted(&data, json!(careful.options)).curves,
        careful.curves
    );
}
