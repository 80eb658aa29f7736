use dataset::Factor;
use graph_core::{EdgeKind, Graph, GraphClass};
use ndarray::{Array2, array};
use resample::{Cancel, Context, Seed};
use simulate::graph::{Options, Simulated};

use super::*;
use crate::graph::{Boss, GraphLearner};
use crate::settings::Settings;

fn simulated(rows: usize, variables: usize) -> Vec<Vec<f64>> {
    let options = Options {
        rows,
        variables,
        degree: 2.0,
        ..Options::default()
    };
    let table = simulate::graph::dag(&options, Seed(3)).unwrap().table;
    let numbers = table.columns().iter().filter_map(Column::numbers);
    numbers.map(<[f64]>::to_vec).collect()
}

fn numeric(columns: &[Vec<f64>]) -> Vec<Column> {
    let named = columns.iter().zip('A'..);
    named
        .map(|(cells, name)| Column::numeric(name, cells.clone()))
        .collect()
}

fn factor(name: &str, levels: usize, codes: impl IntoIterator<Item = u32>) -> Column {
    let levels = (0..levels).map(|level| level.to_string()).collect();
    let codes = codes.into_iter().collect();
    Column::categorical(name, Factor { levels, codes })
}

fn check(columns: Vec<Column>, transform: Transform) -> Result<GraphData, Error> {
    GraphData::new(
        &Table::new(columns).unwrap(),
        transform,
        Constraints::default(),
    )
}

fn data(columns: &[Vec<f64>]) -> GraphData {
    check(numeric(columns), Transform::None).unwrap()
}

fn of_covariance(matrix: Array2<f64>) -> Result<GraphData, Error> {
    let names = ('A'..).take(matrix.nrows()).map(String::from).collect();
    GraphData::from_covariance(names, matrix.view(), 100, Constraints::default())
}

fn covariance(a: &[f64], b: &[f64]) -> f64 {
    let mean = |x: &[f64]| x.iter().sum::<f64>() / x.len() as f64;
    let products: Vec<f64> = a.iter().zip(b).map(|(a, b)| a * b).collect();
    mean(&products) - mean(a) * mean(b)
}

fn pearson(a: &[f64], b: &[f64]) -> f64 {
    covariance(a, b) / (covariance(a, a) * covariance(b, b)).sqrt()
}

fn distance(a: &Sample, b: &Sample) -> f64 {
    let difference = &a.correlation() - &b.correlation();
    assert!(difference.iter().all(|entry| entry.is_finite()));
    difference.fold(0.0, |most, entry| entry.abs().max(most))
}

#[test]
fn a_view_has_the_moments_of_its_rows_and_draws() {
    let rows = [0, 3, 3, 7, 8, 20, 21, 39];
    let redrawn = Redrawn::from([(2, vec![1.0, 5.0, 2.0, 2.0, 9.0, 0.0, 3.0, 4.0])]);
    let view = View::new(&rows).with_redrawn(&redrawn);
    let columns = simulated(40, 12);
    let sample = data(&columns).sample(view).unwrap();
    let table = sample.to_table().unwrap();
    let seen: Vec<&[f64]> = table.columns().iter().filter_map(Column::numbers).collect();
    assert_eq!(
        (sample.rows(), seen[2], seen[0][2]),
        (8, &redrawn[&2][..], columns[0][3])
    );
    for ((i, j), r) in sample.correlation().indexed_iter() {
        assert!((r - pearson(seen[i], seen[j])).abs() < 1e-12);
        assert!((sample.deviations()[i].powi(2) - covariance(seen[i], seen[i])).abs() < 1e-12);
    }
}

#[test]
fn units_and_origins_do_not_matter() {
    let mut columns = simulated(300, 5);
    // On this grid the shift itself loses nothing.
    columns[1]
        .iter_mut()
        .for_each(|x| *x = (*x * 1024.0).round() / 1024.0);
    let before = data(&columns);
    for (column, scale, shift) in [
        (0, 1e6, 0.0),
        (1, 1.0, 1e9),
        (2, 1e200, 0.0),
        (3, 1e-200, 0.0),
    ] {
        columns[column]
            .iter_mut()
            .for_each(|x| *x = *x * scale + shift);
    }
    assert!(distance(before.whole(), data(&columns).whole()) < 1e-14);
}

#[test]
fn a_column_can_be_constant_in_one_view() {
    let mut columns = simulated(20, 3);
    columns[1][..10].fill(0.1);
    columns[1][4] = f64::NAN;
    let data = data(&columns);
    let rows: Vec<u32> = (0..10).collect();
    let sample = data.sample(View::new(&rows)).unwrap();
    assert!(sample.is_constant(1) && !sample.is_constant(0) && !data.whole().is_constant(1));
    assert_eq!(sample.correlations_of(1), [0.0, 1.0, 0.0]);
}

#[test]
fn only_the_levels_in_view_are_coded_and_embedded() {
    let x = Column::numeric("x", vec![1.0, 2.0, 4.0, 3.0, 5.0, 0.0]);
    let columns = vec![
        factor("f", 4, [1, 3, 3, 1, 0, 2]),
        x,
        factor("g", 2, [1, 1, 1, 1, 0, 0]),
    ];
    let data = check(columns, Transform::None).unwrap();
    assert_eq!(
        (data.whole().kind(), data.whole().block(1)),
        (DataKind::Mixed, 3..4)
    );
    assert_eq!(
        [2, 3, 4].map(|column| data.whole().variable_of(column)),
        [0, 1, 2]
    );
    let sample = data.sample(View::new(&[0, 1, 2, 3])).unwrap();
    assert_eq!(sample.categories(0).unwrap().codes(), [0, 1, 1, 0]);
    assert!(sample.columns() == 3 && sample.is_constant(2));
    let expected = pearson(&[0.0, 1.0, 1.0, 0.0], &[1.0, 2.0, 4.0, 3.0]);
    assert!((sample.correlations_of(0)[1] - expected).abs() < 1e-12);
}

#[test]
fn ranks_ignore_monotone_changes_and_average_ties() {
    let mut columns = simulated(100, 4);
    columns[0][5] = f64::NAN;
    let before = check(numeric(&columns), Transform::Rank).unwrap();
    columns[0].iter_mut().for_each(|x| *x = (5.0 * *x).exp());
    let after = check(numeric(&columns), Transform::Rank).unwrap();
    assert_eq!(distance(before.whole(), after.whole()), 0.0);

    let mut column = [7.0, f64::NAN, 1.0, 7.0];
    numerics::NormalScores::default().apply(&mut column);
    // Φ⁻¹(1/4) and Φ⁻¹(2.5/4).
    assert!((column[2] + 0.674_489_750).abs() < 1e-8 && (column[0] - 0.318_639_364).abs() < 1e-8);
    assert!(column[1].is_nan() && column[0] == column[3]);
}

#[test]
fn latent_correlations_follow_the_hidden_values_in_any_order_of_the_rows() {
    let hidden = simulated(3000, 6);
    let seen = |order: &dyn Fn(usize) -> usize| {
        let column = |x: &Vec<f64>| Vec::from_iter((0..3000).map(|row| x[order(row)].max(0.3)));
        let columns = Vec::from_iter(hidden.iter().map(column));
        check(numeric(&columns), Transform::Auto).unwrap()
    };
    let (forward, backward) = (seen(&|row| row), seen(&|row| 2999 - row));
    assert_eq!(forward.readings().latent.len(), 6);
    let gap = |other: &GraphData| {
        let gaps = &forward.whole().correlation() - &other.whole().correlation();
        gaps.fold(0.0, |most: f64, gap| most.max(gap.abs()))
    };
    assert!(gap(&backward) < 1e-9);
    assert!(gap(&data(&hidden)) < 0.06);
}

#[test]
fn latent_correlations_hold_among_hundreds_of_columns_and_beside_exact_relations() {
    let mut hidden = simulated(600, 420);
    hidden.push(Vec::from_iter(
        hidden[0].iter().zip(&hidden[1]).map(|(a, b)| a + b),
    ));
    let truth = data(&hidden);
    for cut in [2..420, 2..60] {
        let mut seen = hidden.clone();
        seen[cut.clone()]
            .iter_mut()
            .flatten()
            .for_each(|x| *x = x.max(0.0));
        let seen = check(numeric(&seen), Transform::Auto).unwrap();
        assert_eq!(seen.readings().latent.len(), cut.len());
        let (found, real) = (seen.whole().correlation(), truth.whole().correlation());
        let bias = cut
            .clone()
            .map(|j| found[[j - 1, j]].abs() - real[[j - 1, j]].abs());
        assert!(bias.sum::<f64>().abs() < 0.02 * cut.len() as f64);
        assert!((found[[0, 420]] - real[[0, 420]]).abs() < 1e-12);
    }
}

#[test]
fn rare_values_that_meet_in_a_few_rows_are_no_sign_of_a_cut() {
    // Each column has ones of its own, and shares two with each of a few others.
    let column = |j: usize| {
        let is_one = |row: usize| row / 6 == j || row >= 200 && (row - 200) / 2 == j / 4;
        Vec::from_iter((0..400).map(|row| f64::from(is_one(row))))
    };
    let columns = Vec::from_iter((0..24).map(column));
    let data = check(numeric(&columns), Transform::Auto).unwrap();
    assert!(data.readings().latent.is_empty());
}

/// With one column incomplete, the maximum-likelihood estimate has a closed form (Anderson 1957).
#[test]
fn em_finds_the_estimate_that_complete_rows_miss() {
    let noise = simulated(2000, 2);
    let x = noise[0].clone();
    let observe = |(x, e): (&f64, &f64)| {
        if *x > 0.8 {
            f64::NAN
        } else {
            x + e * e * e / 4.0
        }
    };
    let y: Vec<f64> = x.iter().zip(&noise[1]).map(observe).collect();
    let complete = x.iter().zip(&y).filter(|(_, y)| !y.is_nan());
    let (seen_x, seen_y): (Vec<f64>, Vec<f64>) = complete.unzip();
    let slope = covariance(&seen_x, &seen_y) / covariance(&seen_x, &seen_x);
    let residual = covariance(&seen_y, &seen_y) - slope * covariance(&seen_x, &seen_y);
    let explained = slope * slope * covariance(&x, &x);
    let expected = (explained / (explained + residual)).sqrt();

    let data = data(&[x, y]);
    let error = (data.whole().correlations_of(0)[1] - expected).abs();
    assert!(error < 0.01 && error < (pearson(&seen_x, &seen_y) - expected).abs() / 5.0);
    assert!((data.whole().deviations()[1].powi(2) / (explained + residual) - 1.0).abs() < 0.03);
    assert_eq!(data.whole().rows(), seen_x.len());
    assert!(data.warnings()[0].contains("EM"));
}

#[test]
fn an_estimate_from_incomplete_rows_is_semidefinite_at_any_shape() {
    for (rows, variables, categorical_share) in [(200, 15, 0.0), (200, 15, 0.5), (12, 40, 0.2)] {
        let options = Options {
            rows,
            variables,
            categorical_share,
            missing_share: 0.3,
            ..Options::default()
        };
        let table = simulate::graph::dag(&options, Seed(1)).unwrap().table;
        let data = check(table.into_columns(), Transform::None).unwrap();
        let correlation = data.whole().correlation();
        assert_eq!(correlation, correlation.t());
        assert!(
            numerics::dense::symmetric_eigen(correlation)
                .unwrap()
                .values[0]
                > -1e-10
        );
    }
}

#[test]
fn mostly_missing_columns_are_left_out() {
    let mut columns = simulated(10, 3);
    columns[0][..5].fill(f64::NAN);
    columns[1][..6].fill(f64::NAN);
    let (table, notes) = leave_out_mostly_missing(Table::new(numeric(&columns)).unwrap());
    assert!(table.names().eq(["A", "C"]));
    assert_eq!(
        notes,
        ["Column `B` is left out: 6 of its 10 cells are missing."]
    );
}

#[test]
fn warnings_name_constant_duplicate_and_collinear_columns() {
    let mut columns = simulated(50, 4);
    assert!(data(&columns).warnings().is_empty());
    columns.push(vec![2.0; 50]);
    columns.push(columns[1].iter().map(|x| 3.0 - 2.0 * x).collect());
    columns.push(
        (0..50)
            .map(|row| columns[0][row] - columns[3][row])
            .collect(),
    );
    let data = data(&columns);
    let named = data
        .warnings()
        .iter()
        .map(|text| text.split_once(": ").unwrap().1);
    assert!(named.eq(["`E`.", "`F` repeats `B`.", "`G` (from `A`, `D`)."]));

    let twins = ["f", "g"].map(|name| factor(name, 3, [0, 1, 2, 1, 0]));
    let twins = check(twins.into(), Transform::None).unwrap();
    assert!(twins.warnings()[0].ends_with("`g` repeats `f`."));
}

#[test]
fn unfit_data_are_refused() {
    let refusal = |columns| check(columns, Transform::None).unwrap_err();
    assert_eq!(refusal(numeric(&simulated(3, 2))), Error::TooFewRows(3));
    assert_eq!(
        refusal(numeric(&simulated(9, 2)[..1])),
        Error::TooFewVariables(1)
    );
    let infinite = numeric(&[vec![0.0; 4], vec![0.0, 1.0, f64::INFINITY, 2.0]]);
    assert!(matches!(refusal(infinite), Error::TooLarge { row: 3, .. }));
    let factors = |count, levels| {
        (0..count)
            .map(|i: u32| factor(&i.to_string(), levels, 0..4))
            .collect()
    };
    assert!(matches!(
        refusal(factors(2, 251)),
        Error::TooManyLevels { levels: 251, .. }
    ));
    assert_eq!(refusal(factors(101, 201)), Error::TooManyColumns(20_200));
    assert_eq!(refusal(factors(20_001, 4)), Error::TooManyVariables(20_001));
}

#[test]
fn a_covariance_matrix_is_scaled_and_checked() {
    let data = of_covariance(array![[4.0, 3.0], [3.0, 9.0]]).unwrap();
    assert_eq!(data.whole().correlations_of(0), [1.0, 0.5]);
    assert_eq!(
        (data.whole().deviations(), data.whole().rows()),
        (&[2.0, 3.0][..], 100)
    );
    assert!(data.sample(View::new(&[0, 1, 2, 3])).is_err());
    for [upper, lower, last] in [
        [2.0, 2.0, 1.0],
        [0.1, 0.2, 1.0],
        [0.0, 0.0, -1.0],
        [0.1, 0.1, 0.0],
    ] {
        let refusal = of_covariance(array![[1.0, upper], [lower, last]]).unwrap_err();
        assert_eq!(refusal, Error::NotCovariance("B".into()));
    }
}

#[test]
fn weights_are_partial_correlations_given_possible_parents() {
    let (ab, ac, bc) = (0.8, 0.6, 0.2);
    let data = of_covariance(array![[1.0, ab, ac], [ab, 1.0, bc], [ac, bc, 1.0]]).unwrap();
    let partial = |r: f64, s: f64, t: f64| (r - s * t) / ((1.0 - s * s) * (1.0 - t * t)).sqrt();
    let (ac_b, bc_a) = (partial(ac, ab, bc), partial(bc, ab, ac));
    for (class, kind, expected) in [
        (GraphClass::Dag, EdgeKind::Directed, [ab, ac_b, bc_a]),
        (
            GraphClass::Undirected,
            EdgeKind::Undirected,
            [partial(ab, ac, bc), ac_b, bc_a],
        ),
    ] {
        let graph = Graph::from_edges(class, 3, [(0, kind, 1), (0, kind, 2), (1, kind, 2)]);
        for (weight, expected) in edge_strengths(data.whole(), &graph).iter().zip(expected) {
            assert!((weight.unwrap().signed().unwrap() - expected).abs() < 1e-9);
        }
    }
}

#[test]
fn a_variable_with_three_levels_has_a_strength_without_a_sign() {
    let x = Column::numeric("x", vec![5.0, 4.0, 6.0, 1.0, 2.0, 0.0]);
    let columns = vec![
        x,
        factor("two", 2, [0, 0, 0, 1, 1, 1]),
        factor("three", 3, [0, 1, 2, 0, 1, 2]),
    ];
    let data = check(columns, Transform::None).unwrap();
    let edges = [1, 2].map(|to| (0, EdgeKind::Directed, to));
    let weights = edge_strengths(data.whole(), &Graph::from_edges(GraphClass::Dag, 3, edges));
    assert!(weights[0].unwrap().signed().unwrap() < -0.9 && weights[1].unwrap().signed().is_none());
    // The levels' means are all 3, so they explain nothing.
    assert!(weights[1].unwrap().size() < 1e-6);

    // Cramér's V of the table [[2, 0, 1], [0, 2, 1]], whose χ² is 4.
    let columns = vec![
        factor("a", 2, [0, 0, 0, 1, 1, 1]),
        factor("b", 3, [0, 0, 2, 1, 1, 2]),
    ];
    let data = check(columns, Transform::None).unwrap();
    let graph = Graph::from_edges(GraphClass::Dag, 2, [(1, EdgeKind::Directed, 0)]);
    assert!(
        (edge_strengths(data.whole(), &graph)[0].unwrap().size() - (4.0_f64 / 6.0).sqrt()).abs()
            < 1e-6
    );
}

#[test]
fn a_tenth_of_the_cells_missing_costs_little_accuracy() {
    let mean_f1 = |categorical_share, missing_share| {
        let f1 = |seed| {
            let options = Options {
                rows: 500,
                categorical_share,
                missing_share,
                ..Options::default()
            };
            let Simulated { table, truth, .. } =
                simulate::graph::dag(&options, Seed(seed)).unwrap();
            let data = check(table.into_columns(), Transform::None).unwrap();
            let settings = Settings::check(&Boss.parameters(data.whole()), []).unwrap();
            let mut context = Context::lone(Seed(seed), Cancel::default());
            let graph = Boss.learn(data.whole(), &settings, &mut context).unwrap();
            let found = graph
                .edges()
                .filter(|edge| truth.edge(edge.from, edge.to).is_some());
            2.0 * found.count() as f64 / (graph.edge_count() + truth.edge_count()) as f64
        };
        (0..8).map(f1).sum::<f64>() / 8.0
    };
    for categorical_share in [0.0, 0.3] {
        let complete = mean_f1(categorical_share, 0.0);
        assert!(complete > 0.8 && mean_f1(categorical_share, 0.1) > complete - 0.05);
    }
}
