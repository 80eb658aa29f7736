use dataset::{Column, Factor, Table};
use graph_core::{EdgeKind, GraphClass};
use numerics::special::normal_quantile;
use serde_json::{Value, json};

use super::effects::Effects;
use crate::outcome::{EdgeRecord, GraphRecord};
use crate::{Fingerprint, Hooks, Job, Outcome, Task};

/// A result of `learn` in which each variable causes the next.
fn chain(variables: usize) -> Outcome {
    let nodes: Vec<String> = (0..variables).map(|node| format!("v{node}")).collect();
    let edge = |pair: &[String]| EdgeRecord {
        from: pair[0].clone(),
        to: pair[1].clone(),
        kind: EdgeKind::Directed,
        weight: Some(0.5),
        frequency: None,
        required: false,
        stable: None,
        direction: None,
        direction_stable: None,
        coefficient: None,
        strength: None,
    };
    let data = Fingerprint {
        rows: 10,
        columns: variables,
        sha256: String::new(),
    };
    let mut outcome = Outcome::new(&Task::Learn(Default::default()).into(), data);
    let (kind, edges) = (GraphClass::Dag, nodes.windows(2).map(edge).collect());
    outcome.graph = Some(GraphRecord { kind, nodes, edges });
    outcome
}

#[test]
fn every_edge_is_in_the_picture_and_the_table() {
    let page = chain(700).to_html();
    assert_eq!(page.matches("<g data-link=").count(), 699);
    assert_eq!(page.matches("<td>→</td>").count(), 699);
}

#[test]
fn equal_curves_share_a_line_and_its_name() {
    let table = simulate::graph::dag(&Default::default(), Default::default())
        .unwrap()
        .table;
    // No two columns are so correlated, so each curve is flat.
    let job =
        json!({"command": "edges", "learner": "mb", "subsamples": 2, "c0_grid": [0.998, 0.999]});
    let job = Job::from_json(&job).unwrap();
    let data = job.read_options().apply(table).unwrap();
    let outcome = crate::run(&job, data, &Hooks::default()).unwrap();
    let pairs = outcome.frequencies.iter().flatten();
    let always = pairs.filter(|pair| pair.proportion == 1.0).count();
    assert!(
        outcome
            .to_html()
            .contains(&format!("(and {} alike)", always - 1))
    );
}

/// Runs `job` on rows whose `y` follows from `x` in 0..1, a 0/1 `flag`, and noise. `g` is the flag
/// in words, and `idle` has no effect.
fn run(job: Value, y: impl Fn(f64, f64, f64) -> f64) -> Outcome {
    let rows = || (0..400_u32).map(f64::from);
    let x = |row: f64| (row * 0.754_877_666).fract();
    let flag = |row: f64| f64::from(row % 3.0 == 0.0);
    let noise = |row: f64| normal_quantile(((row + 1.0) * 0.569_840_291).fract());
    let words = rows().map(|row| Some(["off", "on"][flag(row) as usize]));
    let table = Table::new(vec![
        Column::numeric(
            "y",
            rows().map(|row| y(x(row), flag(row), noise(row))).collect(),
        ),
        Column::numeric("x", rows().map(x).collect()),
        Column::numeric("flag", rows().map(flag).collect()),
        Column::numeric(
            "idle",
            rows().map(|row| (row * 0.414_213_562).fract()).collect(),
        ),
        Column::categorical("g", Factor::from_labels(words)),
    ]);
    let job = Job::from_json(&job).unwrap();
    let data = job.read_options().apply(table.unwrap()).unwrap();
    crate::run(&job, data, &Hooks::default()).unwrap()
}

fn fit(mu: &str, y: impl Fn(f64, f64, f64) -> f64) -> Outcome {
    run(json!({"command": "fit", "mu": mu}), y)
}

/// The headline and the findings.
fn opening(outcome: &Outcome) -> String {
    let effects = Effects::all(outcome.fitted().unwrap());
    let (headline, findings) = super::answer::of(outcome, &effects);
    let findings = findings
        .iter()
        .map(|(topic, text)| format!("\n{topic}: {text}"));
    headline + &String::from_iter(findings)
}

#[track_caller]
fn assert_says(outcome: &Outcome, words: &str) {
    let opening = opening(outcome);
    assert!(opening.contains(words), "{opening}");
}

#[test]
fn the_answer_says_which_way_each_column_acts() {
    let job = json!({"command": "fit", "mu": "y ~ x + flag + idle", "sigma": "~ x"});
    let outcome = run(job, |x, flag, noise| 5.0 * x - flag + noise * (-x).exp());
    assert_says(
        &outcome,
        "The mean of `y` rises with `x`, and is lower with `flag = 1`.",
    );
    assert_says(&outcome, "no clear effect, at the 5% level, of `idle`.");
    assert_says(&outcome, "Spread: It falls with `x`.");
    assert_says(&outcome, "Does it fit?: Yes");

    let hump = fit("y ~ pb(x)", |x, _, noise| 20.0 * x * (1.0 - x) + noise);
    assert_says(&hump, "rises and then falls with `x`.");
    let inverse =
        json!({"command": "fit", "family": "GA", "mu": "y ~ x", "link": {"mu": "inverse"}});
    assert_says(
        &run(inverse, |x, _, noise| (x + 0.1 * noise).exp()),
        "rises with `x`.",
    );
}

#[test]
fn the_answer_says_when_and_where_the_family_does_not_fit() {
    assert_says(
        &fit("y ~ x", |x, _, noise| x + noise.exp()),
        "Does it fit?: No.",
    );
    let wave = fit("y ~ x", |x, _, noise| (12.0 * x).sin() + noise);
    assert_says(&wave, "Over all rows it does, but not where `x` is from");
}

#[test]
fn curves_for_each_group_are_no_evidence_that_groups_differ() {
    let alike = fit("y ~ pb(x, by = g)", |x, _, noise| 9.0 * x + noise);
    assert_says(&alike, "no clear effect, at the 5% level, of `g`.");
    let crossing = fit("y ~ pb(x, by = g)", |x, flag, noise| {
        (9.0 - 18.0 * flag) * (x - 0.5) + noise
    });
    assert_says(&crossing, "`g` (in a way that changes with `x`)");
}

#[test]
fn an_interaction_has_a_curve_and_a_chart_for_each_level() {
    let outcome = fit("y ~ x * g", |x, flag, noise| {
        (3.0 - 6.0 * flag) * x + 0.1 * noise
    });
    let effects = Effects::all(outcome.fitted().unwrap());
    let along_x = effects[0].slices.iter().find(|slice| slice.column == "x");
    for (curve, (level, end)) in along_x
        .unwrap()
        .curves
        .iter()
        .zip([("off", 3.0), ("on", -3.0)])
    {
        assert_eq!(curve.level.as_deref(), Some(level));
        assert!((curve.values.last().unwrap() - end).abs() < 0.1);
    }
    let page = outcome.to_html();
    assert!(page.contains("Centiles of y by x, for g = off") && page.contains("for g = on"));
    assert_eq!(
        page,
        Outcome::from_json(&outcome.to_json()).unwrap().to_html()
    );
}

#[test]
fn a_column_of_zeros_and_ones_is_two_points_and_is_held_at_one() {
    let page = fit("y ~ x + flag", |x, flag, noise| x + flag + noise).to_html();
    assert!(page.contains(">flag = 0<") && page.contains(">flag = 1<"));
    assert!(page.contains(">flag</var> at 0."));
}

#[test]
fn tables_keep_the_labels_of_the_text() {
    let job = json!({"command": "fit", "mu": "y ~ pb(x)", "standardize": true, "group": "idle"});
    let page = run(job, |x, _, noise| x + noise).to_html();
    for heading in [
        "per s.d.",
        "robust error",
        "df beyond its line",
        "Tests of whole terms (1)",
    ] {
        assert!(page.contains(&format!(">{heading}<")), "{heading}");
    }
}

#[test]
fn flags_are_offered_only_if_they_give_the_job() {
    let flags = |job| {
        Job::from_json(&job)
            .unwrap()
            .flags()
            .map(|words| words.join(" "))
    };
    let job =
        json!({"command": "stars", "grid": {"penalty": [1, 2.5]}, "replace": false, "seed": 7});
    assert_eq!(
        flags(job).unwrap(),
        "--grid penalty=1,2.5 --no-replace --seed 7"
    );
    assert_eq!(
        flags(json!({"command": "learn", "exclude": ["a, b"]})),
        None
    );
    assert_eq!(
        flags(json!({"command": "learn", "conventions": "0.1"})),
        None
    );
}

#[test]
fn a_term_is_shown_as_its_column_is_named() {
    assert_eq!(
        super::words::plain(r"pb(`a\`b\\c`):`d e`x\y"),
        r"pb(a`b\c):d ex\y"
    );
}
