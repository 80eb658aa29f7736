use dataset::{Column, Table};
use graph_core::{EdgeKind, GraphClass};
use serde_json::json;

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
fn only_a_large_result_is_cut_and_the_page_says_so() {
    let small = chain(10).to_html();
    assert!(!small.contains("close up") && !small.contains("Shown:"));

    let large = chain(1000).to_html();
    assert!(large.contains("close up") && large.contains("Shown: 500 of 999 rows."));
    assert!(large.len() < 400_000);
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

#[test]
fn a_saved_model_gives_the_same_page_with_its_centiles() {
    let x: Vec<f64> = (0..60).map(f64::from).collect();
    let y = x.iter().map(|x| x + (7.0 * x).sin()).collect();
    let k = x.iter().map(|x| x % 3.0).collect();
    let columns =
        [("y", y), ("k", k), ("x", x)].map(|(name, values)| Column::numeric(name, values));
    let spec = gamlss::Spec::new(Default::default(), "y ~ x + factor(k)").unwrap();
    let job = Job::from(Task::Fit(spec));
    let data = job
        .read_options()
        .apply(Table::new(columns.into()).unwrap());
    let outcome = crate::run(&job, data.unwrap(), &Hooks::default()).unwrap();

    let page = outcome.to_html();
    assert!(page.contains("Centiles of y along x") && page.contains("With k at "));
    assert_eq!(
        page,
        Outcome::from_json(&outcome.to_json()).unwrap().to_html()
    );
}
