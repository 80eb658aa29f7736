//! Factors of many levels, most of which have a row or two.

use dataset::{Column, Factor, Table};
use numerics::special::normal_cdf;
use serde_json::json;

use crate::support::*;

const ROWS: usize = 400;
/// The level that the first row has to itself.
const LONE: f64 = 99.0;

/// The factors `f0`, `f1`, … of up to 40 levels, and a response of some noise and their levels.
fn rare_levels(seed: u64, response: impl Fn(f64, [f64; 4]) -> f64) -> Table {
    let [noise, scores @ ..] = normals::<5>(ROWS, seed);
    let level = |z: f64| (normal_cdf(z) + 0.16).powi(-2).floor();
    let levels = scores.map(|z| each(ROWS, |row| if row == 0 { LONE } else { level(z[row]) }));
    let y = each(ROWS, |row| {
        response(noise[row], levels.each_ref().map(|of| of[row]))
    });
    let factor =
        |(j, of): (_, &Vec<f64>)| Column::categorical(format!("f{j}"), Factor::from_numbers(of));
    let factors = levels.iter().enumerate().map(factor);
    Table::new(
        [Column::numeric("y", y)]
            .into_iter()
            .chain(factors)
            .collect(),
    )
    .unwrap()
}

#[test]
fn factors_that_share_a_lone_row_are_no_rivals() {
    for seed in 0..2 {
        let effects = |noise, [a, b, c, _]: [f64; 4]| {
            noise + (2.0 * a).sin() + (3.0 * b).cos() + (4.0 * c).sin()
        };
        assert_eq!(
            stable(&select(&rare_levels(seed, effects))),
            ["mu f0", "mu f1", "mu f2"]
        );
    }
}

#[test]
fn an_outlier_with_a_level_of_its_own_makes_no_term() {
    let outlier = |noise, [level, ..]: [f64; 4]| if level == LONE { 11.0 } else { noise };
    for seed in 0..4 {
        let table = rare_levels(seed, outlier);
        let selected = run(&table, json!({"response": "y", "wild": "keep"}), json!({}));
        assert_eq!(stable(&selected), [""; 0], "{seed}");
    }
}
