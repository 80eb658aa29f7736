//! Dependent rows and wild values.

use dataset::{Column, Factor, Table};
use rand::RngExt;
use rand_distr::{StandardNormal, StudentT};
use resample::{Blocks, Purpose, Seed, Stream, wild};

const ROWS: usize = 600;

fn stream(seed: u64) -> Stream {
    Seed(seed).stream(Purpose::Simulation, 0, 0)
}

fn normal(stream: &mut Stream, rows: usize) -> Vec<f64> {
    (0..rows).map(|_| stream.sample(StandardNormal)).collect()
}

fn table(columns: impl IntoIterator<Item = Vec<f64>>) -> Table {
    let named = |(k, values)| Column::numeric(format!("x{k}"), values);
    Table::new(columns.into_iter().enumerate().map(named).collect()).unwrap()
}

fn series(stream: &mut Stream, memory: f64) -> Vec<f64> {
    let mut values = normal(stream, ROWS);
    (1..ROWS).for_each(|row| values[row] += memory * values[row - 1]);
    values
}

fn auto(table: &Table, response: Option<usize>) -> Blocks {
    Blocks::Auto.resolve(table, response).unwrap().blocks
}

#[test]
fn series_get_blocks_and_their_design_effect() {
    let stream = &mut stream(1);
    let data = table((0..10).map(|_| series(stream, 0.7)));
    let found = Blocks::Auto.resolve(&data, None).unwrap();
    assert!(matches!(found.blocks, Blocks::Length(30..=60)), "{found:?}");
    // Bartlett's formula gives (1 + 0.7²)/(1 − 0.7²) = 2.9.
    assert!((2.4..3.4).contains(&found.design_effect));
    let again = found.blocks.resolve(&data, None).unwrap();
    assert_eq!(again.design_effect, found.design_effect);
    assert_eq!(again.labels, found.labels);
}

#[test]
fn two_long_series_leave_the_other_columns_their_rows() {
    let stream = &mut stream(9);
    let start = series(stream, 0.99);
    let end = Vec::from_iter(start.iter().zip(normal(stream, ROWS)).map(|(x, y)| x + y));
    let data = table(
        [start, end]
            .into_iter()
            .chain((0..5).map(|_| normal(stream, ROWS))),
    );
    let found = Blocks::Length(60).resolve(&data, None).unwrap();
    assert!((1.0..2.5).contains(&found.design_effect), "{found:?}");
}

#[test]
fn a_few_series_are_enough_unless_the_response_is_none() {
    let stream = &mut stream(2);
    let data = table((0..20).map(|k| series(stream, if k < 3 { 0.9 } else { 0.0 })));
    assert_ne!(auto(&data, None), Blocks::Off);
    assert_ne!(auto(&data, Some(0)), Blocks::Off);
    assert_eq!(auto(&data, Some(5)), Blocks::Off);
}

#[test]
fn repeated_visits_get_blocks_however_many_columns_there_are() {
    let stream = &mut stream(3);
    for width in [3, 20, 200] {
        let column = |_| {
            let (subjects, noise) = (normal(stream, ROWS / 15), normal(stream, ROWS));
            (0..ROWS)
                .map(|row| subjects[row / 15] + noise[row])
                .collect()
        };
        assert_ne!(auto(&table((0..width).map(column)), None), Blocks::Off);
    }
}

#[test]
fn a_weak_likeness_counts_where_the_runs_are_long() {
    let stream = &mut stream(11);
    let column = |_| {
        let (sites, noise) = (normal(stream, ROWS / 30), normal(stream, ROWS));
        (0..ROWS)
            .map(|row| sites[row / 30] / 2.0 + noise[row])
            .collect()
    };
    assert_ne!(auto(&table((0..20).map(column)), None), Blocks::Off);
}

#[test]
fn a_sorted_table_gets_none() {
    let stream = &mut stream(4);
    let dose = normal(stream, ROWS);
    let arm: Vec<f64> = (0..ROWS).map(|row| (row % 5) as f64).collect();
    let mut columns = vec![dose.clone(), arm.clone()];
    for k in 0..6 {
        let noise = normal(stream, ROWS);
        let outcome = |row: usize| dose[row] + (arm[row] * f64::from(k)).sin() + noise[row] / 2.0;
        columns.push((0..ROWS).map(outcome).collect());
    }
    for keys in [&[0][..], &[1], &[1, 0], &[4]] {
        let mut order: Vec<u32> = (0..ROWS as u32).collect();
        for &key in keys.iter().rev() {
            order.sort_by(|&a, &b| columns[key][a as usize].total_cmp(&columns[key][b as usize]));
        }
        let sorted = table(columns.clone()).take(&order);
        assert_eq!(auto(&sorted, None), Blocks::Off, "{keys:?}");
        assert_eq!(auto(&sorted, Some(4)), Blocks::Off, "{keys:?}");
    }
}

#[test]
fn copies_are_one_group_though_some_columns_differ() {
    let stream = &mut stream(5);
    let column = |k| normal(stream, if k < 7 { 200 } else { ROWS });
    let columns: Vec<_> = (0..10).map(column).collect();
    let data = table(columns.iter().map(|x| x.repeat(ROWS / x.len())));
    let found = Blocks::Auto.resolve(&data, None).unwrap();
    assert_eq!((found.blocks, found.design_effect), (Blocks::Copies, 3.0));
    let population = found.population(ROWS, None).unwrap();
    assert_eq!(population.groups().unwrap()[1], [1, 201, 401]);

    let side_by_side = Vec::from_iter((0..ROWS as u32).map(|row| row / 3));
    assert_eq!(auto(&data.take(&side_by_side), None), Blocks::Copies);

    let labels = (0..ROWS).map(|row| Some(if row < 200 { "a" } else { "b" }));
    let strata = Column::categorical("site", Factor::from_labels(labels));
    assert_eq!(found.population(ROWS, Some(&strata)).unwrap().units(), 400);
}

#[test]
fn rows_that_are_equal_by_chance_are_no_copies() {
    let stream = &mut stream(6);
    for (width, levels) in [(2, 20), (3, 15), (8, 3)] {
        let mut cell = |_| f64::from(stream.random_range(0..levels));
        let data = table((0..width).map(|_| (0..5000).map(&mut cell).collect()));
        assert_eq!(auto(&data, None), Blocks::Off);
    }
}

#[test]
fn repeated_rows_of_a_questionnaire_are_copies() {
    let stream = &mut stream(11);
    let mut cell = |_| f64::from(stream.random_range(1..=5));
    let items = Vec::from_iter((0..16).map(|_| Vec::from_iter((0..200).map(&mut cell))));
    assert_eq!(auto(&table(items.clone()), None), Blocks::Off);
    let found = Blocks::Auto
        .resolve(&table(items.iter().map(|x| x.repeat(3))), None)
        .unwrap();
    assert_eq!((found.blocks, found.design_effect), (Blocks::Copies, 3.0));
}

#[test]
fn rows_of_rare_symptoms_are_equal_by_chance() {
    let stream = &mut stream(12);
    let mut cell = |_| f64::from(stream.random_bool(0.05));
    let data = table((0..30).map(|_| (0..2000).map(&mut cell).collect()));
    assert_eq!(auto(&data, None), Blocks::Off);
}

#[test]
fn a_common_answer_is_no_copy() {
    let stream = &mut stream(10);
    let column = |_| {
        let mut values = normal(stream, ROWS);
        values.iter_mut().step_by(8).for_each(|x| *x = 0.0);
        values
    };
    assert_eq!(auto(&table((0..8).map(column)), None), Blocks::Off);
}

#[test]
fn blocks_are_checked() {
    assert_eq!("25".parse(), Ok(Blocks::Length(25)));
    assert!("0".parse::<Blocks>().is_err() && "on".parse::<Blocks>().is_err());
    let data = table([vec![0.0; 30], vec![f64::NAN; 30]]);
    assert!(Blocks::Length(8).resolve(&data, None).is_err());
    assert_eq!(
        Blocks::Length(7)
            .resolve(&data, None)
            .unwrap()
            .design_effect,
        1.0
    );
    assert_eq!(auto(&data.take(&[]), None), Blocks::Off);
}

#[test]
fn a_wild_cell_lies_beyond_a_gap() {
    let mut values = normal(&mut stream(7), ROWS);
    assert_eq!(wild::bounds(&values), None);
    values[..4].copy_from_slice(&[-999.0, -999.0, 40.0, f64::NAN]);
    let tame = wild::bounds(&values).unwrap();
    assert_eq!(values.iter().position(|x| tame.contains(x)), Some(4));
    assert!(values[4..].iter().all(|x| tame.contains(x)));

    let mut rare = vec![0.0; ROWS];
    rare[..10].fill(1.0);
    assert_eq!(wild::bounds(&rare), None);
    rare[0] = 99.0;
    assert_eq!(wild::bounds(&rare), Some(0.0..=1.0));
}

#[test]
fn heavy_tails_are_seldom_wild() {
    let (stream, law) = (&mut stream(8), StudentT::new(3.0).unwrap());
    let columns = (0..100).map(|_| Vec::from_iter((0..ROWS).map(|_| stream.sample(law))));
    let columns: Vec<Vec<f64>> = columns.collect();
    assert!(columns.iter().filter_map(|x| wild::bounds(x)).count() < 10);
    assert_eq!(wild::rows(&table(columns)), [0_u32; 0]);
}

#[test]
fn rows_in_other_units_are_wild() {
    let stream = &mut stream(9);
    let column = |_| {
        let mut values = normal(stream, ROWS);
        values.iter_mut().step_by(200).for_each(|x| *x *= 10.0);
        values
    };
    assert_eq!(wild::rows(&table((0..20).map(column))), [0, 200, 400]);
}
