//! The scores against their plain formulas.

use std::collections::BTreeMap;

use dataset::{Column, Factor, Table};
use graph_core::Constraints;
use ndarray::Axis;
use numerics::dense::Cholesky;
use simulate::graph::Options;

use super::testing::{context, data, options, settings, simulate};
use super::*;
use crate::graph::sample::{Categories, GraphData};
use crate::graph::{Boss, Fges, GraphLearner};

const PENALTY: f64 = 0.5;
const PRIOR: f64 = 10.0;

fn sample(variables: usize, categorical_share: f64, missing_share: f64) -> GraphData {
    let options = Options {
        categorical_share,
        missing_share,
        ..options(600, variables)
    };
    data(&simulate(&options, 1).table, Constraints::default())
}

/// Compares a score, with its removals and additions, to `plain` on families of the given sizes.
fn check(
    scores: &Scores,
    criterion: Criterion,
    sizes: &[usize],
    plain: impl Fn(usize, &[usize]) -> f64,
) {
    let (nodes, mut score) = (scores.sample.variables(), scores.under(criterion));
    let mut promising = 0;
    for (&size, node) in sizes.iter().cycle().zip((0..nodes).rev().take(12)) {
        let mut parents: Vec<usize> = (1..=size).map(|i| (node + 3 * i) % nodes).collect();
        parents.sort_unstable();
        let expected = plain(node, &parents);
        assert!((score.family(node, &parents) - expected).abs() < 1e-3);

        let toggled = |other: usize| {
            let is_parent = |v: &usize| parents.contains(v) != (*v == other);
            let toggled: Vec<usize> = (0..nodes).filter(is_parent).collect();
            (other, plain(node, &toggled) - expected)
        };
        let others = (0..nodes).filter(|v| *v != node && !parents.contains(v));
        let additions = others.map(toggled).filter(|&(_, gain)| gain > 0.0);
        let wanted: Vec<_> = parents
            .iter()
            .map(|&v| toggled(v))
            .chain(additions)
            .collect();
        let mut changes = Vec::new();
        score.removals(&mut changes);
        score.additions(&mut changes);
        assert_eq!(changes.len(), wanted.len());
        for (change, (parent, gain)) in changes.iter().zip(wanted) {
            assert_eq!(change.parent(), parent);
            assert!((change.gain() - gain).abs() < 1e-3 + 1e-6 * gain.abs());
        }
        promising += changes.len() - size;
    }
    assert!(promising > 5);
}

fn plain_gaussian(sample: &Sample, node: usize, parents: &[usize]) -> f64 {
    let columns = |variables: &[usize]| -> Vec<usize> {
        variables.iter().flat_map(|&v| sample.block(v)).collect()
    };
    let ln_det = |columns: &[usize]| {
        let rows = sample.correlation().select(Axis(0), columns);
        let factor = Cholesky::new(rows.select(Axis(1), columns).view());
        factor.unwrap().log_determinant()
    };
    if parents.is_empty() {
        return 0.0;
    }
    let (own, theirs, n) = (columns(&[node]), columns(parents), sample.rows() as f64);
    let information = ln_det(&own) + ln_det(&theirs) - ln_det(&[&own[..], &theirs].concat());
    n * information - PENALTY * (own.len() * theirs.len()) as f64 * n.ln()
}

/// The rows that are complete in a family, as the parents' levels and the node's.
fn complete_rows(sample: &Sample, node: usize, parents: &[usize]) -> Vec<(Vec<u8>, u8)> {
    let code = |variable: usize, row: usize| sample.categories(variable).unwrap().codes()[row];
    let row = |row| {
        (
            parents.iter().map(|&v| code(v, row)).collect(),
            code(node, row),
        )
    };
    let is_complete = |(given, own): &(Vec<u8>, u8)| {
        *own != Categories::MISSING && !given.contains(&Categories::MISSING)
    };
    (0..sample.rows()).map(row).filter(is_complete).collect()
}

/// Scores rows of three-level variables one by one. BDeu is the product of each row's predictive
/// probability given the rows before it.
fn plain_table(criterion: Criterion, rows: &[(Vec<u8>, u8)], n: f64) -> f64 {
    let possible = 3_f64.powi(rows[0].0.len() as i32);
    let mut counts = BTreeMap::<&[u8], [f64; 3]>::new();
    let mut predictive = 0.0;
    for (given, own) in rows {
        let (counts, own) = (counts.entry(given).or_default(), usize::from(*own));
        let total = counts.iter().sum::<f64>() + PRIOR / possible;
        predictive += ((counts[own] + PRIOR / possible / 3.0) / total).ln();
        counts[own] += 1.0;
    }
    let fitted = rows.iter().map(|(given, own)| {
        let counts = counts[&given[..]];
        (counts[usize::from(*own)] / counts.iter().sum::<f64>()).ln()
    });
    match criterion {
        Criterion::Bdeu { .. } => 2.0 * predictive,
        Criterion::Bic { .. } => 2.0 * fitted.sum::<f64>() - PENALTY * 2.0 * possible * n.ln(),
    }
}

fn plain_categorical(sample: &Sample, criterion: Criterion, node: usize, parents: &[usize]) -> f64 {
    let (rows, n) = (complete_rows(sample, node, parents), sample.rows() as f64);
    let alone: Vec<_> = rows.iter().map(|row| (Vec::new(), row.1)).collect();
    let gain = plain_table(criterion, &rows, n) - plain_table(criterion, &alone, n);
    gain * n / rows.len() as f64
}

#[test]
fn gaussian_scores_agree_with_determinants() {
    for (variables, categorical_share, sizes) in [
        (7, 0.0, &[0, 1, 3][..]),
        (70, 0.0, &[0, 2, 9, 35]),
        (50, 0.5, &[0, 1, 4, 30]),
    ] {
        let data = sample(variables, categorical_share, 0.0);
        let plain = |node, parents: &[usize]| plain_gaussian(data.whole(), node, parents);
        check(
            &Scores::of(data.whole()),
            Criterion::Bic { penalty: PENALTY },
            sizes,
            plain,
        );
    }
}

#[test]
fn categorical_scores_agree_with_row_by_row_likelihoods() {
    let criteria = [
        Criterion::Bic { penalty: PENALTY },
        Criterion::Bdeu { prior: PRIOR },
    ];
    for missing_share in [0.0, 0.1] {
        let data = sample(14, 1.0, missing_share);
        for criterion in criteria {
            let sample = data.whole();
            let plain =
                |node, parents: &[usize]| plain_categorical(sample, criterion, node, parents);
            check(&Scores::of(sample), criterion, &[0, 1, 2], plain);

            let more_combinations_than_rows: Vec<usize> = (1..10).collect();
            let score = Scores::of(sample)
                .under(criterion)
                .family(0, &more_combinations_than_rows);
            assert!((score - plain(0, &more_combinations_than_rows)).abs() < 1e-3);
        }
    }
}

#[test]
fn shared_counts_score_like_each_family_counted_alone() {
    let options = Options {
        missing_share: 0.02,
        ..options(2000, 16)
    };
    let columns = simulate(&options, 1).table.into_columns();
    let cut = |(column, levels): (Column, f64)| {
        let bin = |x: &f64| ((x.tanh() + 1.0) * levels / 2.0).floor();
        let bins: Vec<f64> = column.numbers().unwrap().iter().map(bin).collect();
        Column::categorical(column.name, Factor::from_numbers(&bins))
    };
    let levels = [2.0, 8.0, 12.0, 5.0].into_iter().cycle();
    let table = Table::new(columns.into_iter().zip(levels).map(cut).collect()).unwrap();
    let data = data(&table, Constraints::default());
    let (sample, bic) = (data.whole(), |penalty| Criterion::Bic { penalty });
    let shared = Scores::of(sample);
    for criterion in [
        bic(0.2),
        bic(0.1),
        Criterion::Bdeu { prior: 1e3 },
        bic(0.15),
    ] {
        let alone =
            |node, parents: &[usize]| Scores::of(sample).under(criterion).family(node, parents);
        check(&shared, criterion, &[0, 1], alone);
    }
}

#[test]
fn exchanges_from_margins_gain_what_the_exchanged_families_score() {
    for missing_share in [0.0, 0.1] {
        let data = sample(40, 1.0, missing_share);
        let (sample, criterion) = (data.whole(), Criterion::Bic { penalty: PENALTY });
        let plain = |node, parents: &[usize]| plain_categorical(sample, criterion, node, parents);
        let (mut score, mut exchanges) = (Scores::of(sample).under(criterion), Vec::new());
        for node in 2..8 {
            let before = score.family(node, &[0, 1]);
            let gain = |v| {
                let families = [&[0, 1, v][..], &[0, v], &[1, v]];
                let scores = families.map(|parents| plain(node, parents));
                (v, scores.into_iter().fold(f64::MIN, f64::max) - before)
            };
            let others = (2..40).filter(|&v| v != node);
            let wanted = Vec::from_iter(others.map(gain).filter(|&(_, gain)| gain > 0.0));
            let first = exchanges.len();
            score.additions_or_exchanges(&mut exchanges);
            assert_eq!(exchanges.len() - first, wanted.len());
            for (change, (parent, gain)) in exchanges[first..].iter().zip(wanted) {
                assert!(change.parent() == parent && (change.gain() - gain).abs() < 1e-3);
            }
        }
        assert!(exchanges.len() > 20);
    }
}

#[test]
fn equivalent_dags_gain_alike() {
    let dag = |edges: [(usize, usize); 4]| Dag::from_edges(4, edges).unwrap();
    let forwards = dag([(0, 1), (0, 2), (1, 2), (2, 3)]);
    let backwards = dag([(3, 2), (2, 1), (2, 0), (1, 0)]);
    let collider = dag([(0, 1), (0, 2), (1, 2), (3, 2)]);
    for (share, score) in [(0.0, "bic"), (0.5, "bic"), (1.0, "bic"), (1.0, "bdeu")] {
        let data = sample(4, share, 0.0);
        let gain = |dag| {
            gain(
                data.whole(),
                &settings(data.whole(), &[("score", score)]),
                dag,
            )
        };
        assert!((gain(&forwards) - gain(&backwards)).abs() < 1e-6);
        assert!((gain(&forwards) - gain(&collider)).abs() > 1e-2);
    }
}

#[test]
fn forgetting_keeps_the_families_in_use() {
    let data = sample(12, 0.0, 0.0);
    let mut families = Families::new(
        &Scores::of(data.whole()),
        Criterion::Bic { penalty: PENALTY },
    );
    let fit = |families: &mut Families, node: usize| {
        let start = families.required(node);
        families
            .grow_shrink(start, |v| v < node, &context().cancel)
            .unwrap()
    };
    let describe = |families: &Families, family| {
        let changes = (families.removals(family), families.additions(family));
        format!("{} {changes:?}", families.score(family))
    };
    let mut in_use: Vec<Family> = (0..12).map(|node| fit(&mut families, node)).collect();
    let before: Vec<String> = in_use.iter().map(|&f| describe(&families, f)).collect();
    families.keep_only(&mut in_use);
    for (node, &family) in in_use.iter().enumerate() {
        assert_eq!(describe(&families, family), before[node]);
        assert_eq!(fit(&mut families, node), family);
    }
}

#[test]
fn a_scan_runs_from_the_empty_graph_in_steps_of_root_two() {
    for categorical_share in [0.0, 0.5, 1.0] {
        let data = sample(10, categorical_share, 0.0);
        let sample = data.whole();
        let values = scan(sample, &settings(sample, &[])).values;
        let tail = [2.83, 2.0, 1.41, 1.0, 0.707, 0.5, 0.354, 0.25, 0.177, 0.125];
        assert!(values.ends_with(&tail));
        let edges = |learner: &dyn GraphLearner, penalty: f64| {
            let settings = settings(sample, &[("penaltyDiscount", &penalty.to_string())]);
            let graph = learner.learn(sample, &settings, &mut context()).unwrap();
            graph.edges().count()
        };
        assert_eq!([edges(&Boss, values[0]), edges(&Fges, values[0])], [0, 0]);
        assert!(edges(&Boss, values[1]) > 0 && edges(&Fges, values[1]) > 0);
    }
}
