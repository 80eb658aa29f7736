use dataset::{Column, Factor, Table};
use graph_core::Constraints;
use ndarray::Axis;
use numerics::dense;
use numerics::special::normal_tail;
use rand::RngExt;
use resample::{Purpose, Seed};

use super::*;
use crate::graph::pc::testing::{any_kind, data};
use crate::graph::sample::GraphData;

/// From the inverse of the variables' correlation matrix.
fn partial_correlation(sample: &Sample, variables: &[usize]) -> f64 {
    let among = sample
        .correlation()
        .select(Axis(0), variables)
        .select(Axis(1), variables);
    let precision = dense::Cholesky::new(among.view()).unwrap().inverse();
    -precision[[0, 1]] / (precision[[0, 0]] * precision[[1, 1]]).sqrt()
}

fn factor(name: &str, codes: Vec<u32>) -> Column {
    let levels = ["a", "b", "c"].map(str::to_owned).to_vec();
    Column::categorical(name, Factor { levels, codes })
}

#[test]
fn gaussian_tests_follow_their_formulas() {
    let data = data(&any_kind(0, 200, 9).table, Constraints::default());
    let sample = data.whole();
    let variables = [3, 7, 0, 8, 2, 5, 1];
    for size in 0..=5 {
        let r = partial_correlation(sample, &variables[..2 + size]);
        let given = &variables[2..2 + size];
        let z = (197.0 - size as f64).sqrt() * r.abs().atanh();
        assert!((FisherZ::new(sample).evidence(3, 7, given) - z).abs() < 1e-9);
        let ratio = -(197.5 - size as f64) * (1.0 - r * r).ln();
        assert!((LikelihoodRatio::new(sample).evidence(3, 7, given) - ratio.sqrt()).abs() < 1e-8);
    }
}

#[test]
fn fishers_walk_agrees_with_one_test_at_a_time() {
    let cancel = &Cancel::default();
    for seed in 0..12 {
        let data = data(&any_kind(6 * seed, 200, 21).table, Constraints::default());
        let mut test = FisherZ::new(data.whole());
        let shapes = (0..=9)
            .map(|size| (10, size))
            .chain((1..=4).map(|size| (21, size)));
        for (variables, size) in shapes {
            let pool = &Vec::from_iter(0..variables);
            let query = Query {
                pair: (2, 6),
                pool,
                size,
                enough: 0.0,
                too_much: UNTESTABLE,
                cancel,
            };
            let slow = weakest_by_enumeration(&mut test, &query).unwrap();
            let fast = test.weakest(&query).unwrap();
            assert_eq!(fast.is_some(), slow.is_some());
            let Some((mut fast, slow)) = fast.zip(slow) else {
                continue;
            };
            fast.set.sort_unstable();
            assert_eq!(fast.set, slow.set);
            assert!((fast.evidence - slow.evidence).abs() < 1e-9);

            let enough = slow.evidence + 0.3;
            let early = test.weakest(&Query { enough, ..query }).unwrap().unwrap();
            assert!(test.evidence(2, 6, &early.set) <= enough);

            let too_much = slow.evidence + 1e-6;
            let mut narrow = test.weakest(&Query { too_much, ..query }).unwrap().unwrap();
            narrow.set.sort_unstable();
            assert_eq!(narrow.set, slow.set);
        }
        let one_by_one = Vec::from_iter((0..9).filter(|&y| test.evidence(y, 9, &[]) > 2.0));
        assert_eq!(test.dependents(9, 2.0), one_by_one);
    }
}

#[test]
fn a_duplicate_does_not_explain_its_original_away() {
    let mut columns = any_kind(0, 100, 5).table.into_columns();
    columns.push(Column::numeric(
        "copy",
        columns[0].numbers().unwrap().to_vec(),
    ));
    let data = data(&Table::new(columns).unwrap(), Constraints::default());
    assert_eq!(FisherZ::new(data.whole()).evidence(0, 1, &[5]), UNTESTABLE);
    assert_eq!(
        LikelihoodRatio::new(data.whole()).evidence(1, 0, &[5]),
        UNTESTABLE
    );
}

#[test]
fn chi_square_sums_strata_and_skips_incomplete_rows() {
    // Stratum 0 is [[30, 10], [10, 30]], with χ² = 20; stratum 1 is [[10, 10], [10, 10]], with 0.
    let cells = [30, 10, 10, 30, 10, 10, 10, 10].into_iter().zip(0..);
    let rows = cells.flat_map(|(count, cell)| vec![[cell % 2, cell / 2 % 2, cell / 4]; count]);
    let rows: Vec<[u32; 3]> = rows.chain([[0, 0, Factor::MISSING]; 9]).collect();
    let column = |j: usize| factor(["x", "y", "z"][j], rows.iter().map(|row| row[j]).collect());
    let data = data(
        &Table::new((0..3).map(column).collect()).unwrap(),
        Constraints::default(),
    );
    let p_value = 2.0 * normal_tail(ChiSquare::new(data.whole()).evidence(0, 1, &[2]));
    assert!(
        (p_value / (-10.0_f64).exp() - 1.0).abs() < 1e-6,
        "{p_value}"
    );
}

/// Seven columns of two or three levels, of which the last three have holes.
fn categories(rows: usize) -> GraphData {
    let mut stream = Seed(4).stream(Purpose::Simulation, 0, 0);
    let column = |j: u32| {
        let code = |_| match stream.random_range(0..20) {
            0 if j > 3 => Factor::MISSING,
            draw => draw % (2 + j % 2),
        };
        factor(&j.to_string(), (0..rows).map(code).collect())
    };
    data(
        &Table::new((0..7).map(column).collect()).unwrap(),
        Constraints::default(),
    )
}

#[test]
fn chi_squares_search_agrees_with_fresh_tests_of_every_set() {
    let (cancel, pool) = (&Cancel::default(), &Vec::from_iter(0..7));
    // With few rows most sets cannot be tested, and with many most tables are margins of others.
    for data in [categories(130), categories(5000)] {
        let mut test = ChiSquare::new(data.whole());
        for (pair, size) in (0..7).flat_map(|x| (0..5).map(move |size| ((x, (x + 3) % 7), size))) {
            let query = Query {
                pair,
                pool,
                size,
                enough: -1.0,
                too_much: UNTESTABLE,
                cancel,
            };
            let candidates = Vec::from_iter(query.candidates());
            let fresh = |picks: u32| {
                let set = (0..5)
                    .filter(|k| picks >> k & 1 == 1)
                    .map(|k| candidates[k]);
                ChiSquare::new(data.whole()).evidence(pair.0, pair.1, &Vec::from_iter(set))
            };
            let sets = (0..32_u32).filter(|picks| picks.count_ones() as usize == size);
            let least = sets.map(fresh).fold(UNTESTABLE, f64::min);
            let found = test.weakest(&query).unwrap();
            let found = found.map_or(UNTESTABLE, |found| found.evidence);
            assert!(found == least || (found - least).abs() < 1e-9, "{query:?}");
        }
    }
}

#[test]
fn chi_square_does_not_depend_on_the_tests_before() {
    let data = categories(2000);
    let mut test = ChiSquare::new(data.whole());
    for choice in 0..64 {
        let mut given = Vec::from_iter((2..7).filter(|v| choice >> (6 - v) & 1 == 1));
        let (x, y) = if choice < 32 { (0, 1) } else { (1, 0) };
        let found = test.evidence(x, y, &given);
        given.reverse();
        let fresh = ChiSquare::new(data.whole()).evidence(y, x, &given);
        assert!(found == fresh || (found - fresh).abs() < 1e-9, "{given:?}");
    }
}

#[test]
fn tests_of_categories_hold_their_level_and_have_power() {
    let mut stream = Seed(3).stream(Purpose::Simulation, 0, 0);
    let cause: Vec<u32> = (0..1500).map(|_| stream.random_range(0..3)).collect();
    let mut effect = |&code: &u32| {
        if stream.random() {
            code
        } else {
            stream.random_range(0..3)
        }
    };
    let effects = (0..50).map(|j| factor(&j.to_string(), cause.iter().map(&mut effect).collect()));
    let columns = effects.chain([factor("cause", cause.clone())]).collect();
    let data = data(&Table::new(columns).unwrap(), Constraints::default());
    let mut tests: [Box<dyn IndependenceTest>; 2] = [
        for_sample(data.whole()),
        Box::new(LikelihoodRatio::new(data.whole())),
    ];
    for test in &mut tests {
        let mut rejected = |given: &[usize]| {
            let pairs = (0..50).flat_map(|y| (0..y).map(move |x| (x, y)));
            let rejected = pairs.filter(|&(x, y)| test.evidence(x, y, given) > threshold(0.05));
            rejected.count() as f64 / 1225.0
        };
        assert_eq!(rejected(&[]), 1.0);
        let share = rejected(&[50]);
        assert!((0.03..0.07).contains(&share), "{share}");
    }
}

#[test]
fn evidence_keeps_growing_after_p_values_underflow() {
    let evidence =
        Vec::from_iter((1..400).map(|step| level::of_chi_squared(10.0 * step as f64, 6)));
    assert!(evidence.is_sorted() && evidence[398].is_finite() && evidence[398] > 60.0);
    assert!((threshold(0.05) - 1.959_964).abs() < 1e-6);
}
