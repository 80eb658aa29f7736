use std::collections::BTreeSet;

use dataset::{Column, Table};
use graph_core::{Constraints, Dag};
use numerics::dense;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;
use resample::{Purpose, Seed};

use super::*;
use crate::graph::sample::{GraphData, Transform};
use crate::settings::Overrides;

type Edges = BTreeSet<(usize, usize)>;

/// The paper's setting: a random DAG with weights ±[0.5, 2] and equal noise, not standardised.
fn simulated(rows: usize, size: usize, seed: u64) -> (Vec<Vec<f64>>, Edges) {
    let mut stream = Seed(seed).stream(Purpose::Simulation, 0, 0);
    let mut order: Vec<usize> = (0..size).collect();
    order.shuffle(&mut stream);
    let (mut columns, mut truth) = (vec![Vec::new(); size], Edges::new());
    for (place, &child) in order.iter().enumerate() {
        let mut cells: Vec<f64> = (0..rows).map(|_| stream.sample(StandardNormal)).collect();
        for &parent in &order[..place] {
            if stream.random_bool(3.0 / size as f64) {
                let sign = if stream.random() { 1.0 } else { -1.0 };
                numerics::simd::axpy(
                    sign * stream.random_range(0.5..2.0),
                    &columns[parent],
                    &mut cells,
                );
                truth.insert((parent, child));
            }
        }
        columns[child] = cells;
    }
    (columns, truth)
}

fn data(columns: Vec<Vec<f64>>, constraints: Constraints) -> GraphData {
    let named = columns.into_iter().enumerate();
    let table = Table::new(
        named
            .map(|(i, cells)| Column::numeric(format!("X{i}"), cells))
            .collect(),
    );
    GraphData::new(&table.unwrap(), Transform::None, constraints).unwrap()
}

fn settings(sample: &Sample, lambda: f64, threshold: f64) -> Settings {
    let values = [(LAMBDA, lambda), (THRESHOLD, threshold)];
    let overrides = Overrides::from(values.map(|(name, value)| (name.to_owned(), value.into())));
    Settings::check(&Dagma.parameters(sample), &overrides).unwrap()
}

fn context() -> Context {
    Context::lone(Seed(1), Cancel::default())
}

fn edges(graph: Result<Graph, Failure>) -> Edges {
    Dag::from_graph(&graph.unwrap())
        .expect("a DAG")
        .edges()
        .collect()
}

fn learn(sample: &Sample, lambda: f64, threshold: f64) -> Edges {
    edges(Dagma.learn(sample, &settings(sample, lambda, threshold), &mut context()))
}

#[test]
fn it_recovers_dags_with_equal_noise() {
    let (mut wrong, mut total) = (0, 0);
    for seed in 0..6 {
        let (columns, truth) = simulated(1000, 12, seed);
        let found = learn(data(columns, Constraints::default()).whole(), 0.03, 0.3);
        wrong += found.symmetric_difference(&truth).count();
        total += truth.len();
    }
    assert!(wrong * 20 <= total, "{wrong} errors among {total} edges");
}

/// The gradient comes from the definition, with a fresh inverse.
#[test]
fn a_stage_ends_at_a_stationary_point() {
    let data = data(simulated(500, 8, 2).0, Constraints::default());
    let (sample, lambda, mu) = (data.whole(), 0.05, 0.5);
    let mut solver = Solver::new(sample, lambda);
    solver.minimise(mu, 1.0, &Cancel::default()).unwrap();
    let w = solver.weights().reversed_axes();
    let scale = |(i, j): (usize, usize)| sample.deviations()[i] * sample.deviations()[j];
    let covariance = Array2::from_shape_fn((8, 8), scale) * sample.correlation();
    let loss = dense::product(covariance.view(), (&w - Array2::<f64>::eye(8)).view());
    let walks = dense::inverse((Array2::eye(8) - &w * &w).view())
        .unwrap()
        .matrix;
    for ((i, j), &weight) in w.indexed_iter() {
        let slope = loss[[i, j]] + 2.0 * weight * walks[[j, i]] / mu;
        let excess = if weight == 0.0 {
            slope.abs() - lambda
        } else {
            (slope + lambda.copysign(weight)).abs()
        };
        assert!(
            excess < 0.01 * (covariance[[i, i]] + walks[[j, i]] / mu),
            "{i} → {j}: {excess}"
        );
    }
}

#[test]
fn knowledge_against_the_data_holds() {
    for seed in 0..5 {
        let (columns, truth) = simulated(200, 10, seed);
        let forbidden: Edges = truth.iter().copied().skip(1).step_by(3).collect();
        let required: Edges = truth.iter().step_by(3).map(|&(a, b)| (b, a)).collect();
        let knowledge = Constraints::new(10, forbidden.clone(), required.clone()).unwrap();
        let data = data(columns, knowledge);
        for (lambda, threshold) in [(0.03, 0.3), (0.0, 0.0), (1e6, 10.0)] {
            let found = learn(data.whole(), lambda, threshold);
            assert!(found.is_superset(&required) && found.is_disjoint(&forbidden));
        }
    }
}

#[test]
fn awkward_data_give_a_dag_along_the_whole_scan() {
    for (rows, scale) in [(6, 1.0), (100, 1e6), (100, 1e-6)] {
        let mut columns = simulated(rows, 8, 1).0;
        columns[2].iter_mut().for_each(|x| *x *= scale);
        columns.extend([columns[0].clone(), vec![3.0; rows]]);
        let data = data(columns, Constraints::default());
        let sample = data.whole();
        let scan = Dagma
            .scan(sample, &settings(sample, 0.03, 0.3))
            .unwrap()
            .values;
        let graphs: Vec<Edges> = scan
            .iter()
            .map(|&threshold| learn(sample, 0.03, threshold))
            .collect();
        assert!(graphs[0].is_empty() && !graphs[graphs.len() - 1].is_empty());
        assert!(
            graphs
                .iter()
                .flatten()
                .all(|&(from, to)| from != 9 && to != 9)
        );
    }
}

#[test]
fn a_path_gives_the_graphs_of_lone_fits() {
    let data = data(simulated(100, 8, 4).0, Constraints::default());
    let points = [(1.0, 0.3), (0.1, 1.0), (0.1, 0.1), (0.01, 0.1)];
    let path = points.map(|(lambda, threshold)| settings(data.whole(), lambda, threshold));
    let mut graphs = Vec::new();
    Dagma.learn_path(data.whole(), &path, &mut context(), &mut |graph| {
        graphs.push(edges(graph))
    });
    assert_eq!(
        graphs,
        points.map(|(lambda, threshold)| learn(data.whole(), lambda, threshold))
    );
}

#[test]
fn categorical_columns_are_refused_by_name() {
    let options = simulate::graph::Options {
        categorical_share: 1.0,
        ..Default::default()
    };
    let table = simulate::graph::dag(&options, Seed(1)).unwrap().table;
    let data = GraphData::new(&table, Transform::None, Constraints::default()).unwrap();
    let refusal = Dagma.check(data.whole(), &settings(data.whole(), 0.1, 0.3));
    assert!(refusal.unwrap_err().contains("`X1` is categorical"));
}
