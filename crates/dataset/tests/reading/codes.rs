//! Codes for missing values, named and guessed.

use dataset::{Codes, Column, ReadOptions, Table};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::{load_with, strings, table};

/// The codes that are found when `extra` joins 500 values made from normal ones.
fn guessed(seed: u64, value: impl Fn(f64) -> f64, extra: &[f64]) -> Vec<String> {
    let mut stream = ChaCha8Rng::seed_from_u64(seed);
    let values = (0..500).map(|_| value(stream.sample(StandardNormal)));
    let column = Column::numeric("x", values.chain(extra.iter().copied()).collect());
    let codes = Codes::guess(&Table::new(vec![column]).unwrap(), &ReadOptions::default());
    codes.by_column().remove("x").unwrap_or_default()
}

#[test]
fn named_codes_are_missing_in_any_column() {
    let text = "id,x,g\n1,n.d.,a\n2,-99.0,n.d.\n3,2.5,b\n4,3,-99\n5,1,a\n";
    let loaded = load_with(text, |o| o.missing = strings(&["n.d.", "-99", "5"])).unwrap();
    assert_eq!(
        loaded.data.digest(),
        table("x,g\nNA,a\nNA,\n2.5,b\n3,\n1,a\n").digest()
    );
}

#[test]
fn a_far_number_that_looks_like_a_code_is_one() {
    let likert = |z: f64| (3.0 + z).round().clamp(1.0, 5.0);
    for seed in 0..50 {
        assert_eq!(guessed(seed, |z| z, &[-999.0]), ["-999"]);
        assert_eq!(guessed(seed, |z| 70.0 + 10.0 * z, &[999.9]), ["999.9"]);
        assert_eq!(guessed(seed, |z| 3e4 * z.exp(), &[-99.0]), ["-99"]);
        assert_eq!(guessed(seed, |z| f64::from(z > 1.0), &[99.0]), ["99"]);
        assert_eq!(
            guessed(seed, likert, &[-9.0, 98.0, 98.0, 99.0]),
            ["-9", "98", "99"]
        );
        assert_eq!(guessed(seed, |z| z, &[9999.0; 900]), ["9999"]);
    }
}

#[test]
fn a_nine_past_a_short_scale_is_a_code_unless_it_is_planned_or_a_tail() {
    let likert = |z: f64| (3.0 + z).round().clamp(1.0, 5.0);
    assert_eq!(guessed(0, likert, &[9.0; 12]), ["9"]);
    assert_eq!(
        guessed(0, |z| f64::from(z > 0.0), &[8.0, 8.0, 9.0, 9.0]),
        ["8", "9"]
    );
    assert!(guessed(0, likert, &[9.0; 2]).is_empty());
    assert!(guessed(0, likert, &[9.0; 100]).is_empty());
    assert!(guessed(0, |z| 3.0 * f64::from(z > 0.0), &[9.0; 12]).is_empty());
}

#[test]
fn real_extremes_stay() {
    let age = |z: f64| (55.0 + 15.0 * z).round().clamp(18.0, 95.0);
    for seed in 0..50 {
        assert!(guessed(seed, |z| z, &[-1234.0, 500.0]).is_empty());
        assert!(guessed(seed, age, &[99.0; 5]).is_empty());
        assert!(guessed(seed, |z| (2.0 * z).exp().round(), &[999.0]).is_empty());
        assert!(guessed(seed, |_| 0.0, &[99.0; 50]).is_empty());
    }
}

#[test]
fn heavy_tailed_counts_keep_their_numbers() {
    let has_code = |&seed: &u64| {
        let (centre, spread) = ((seed % 10) as f64 - 6.0, 1.0 + (seed % 3) as f64);
        !guessed(seed, |z| (centre + spread * z).exp().floor(), &[]).is_empty()
    };
    assert_eq!((0..20_000).filter(has_code).count(), 0);
}

#[test]
fn guessed_cells_are_named_and_can_be_blanked() {
    let text = "x,age,g\n1.5,60,1\n-999,99,2\n0.5,80,1\n2,41,999\n";
    let mut options = ReadOptions {
        labels: strings(&["g"]),
        ..ReadOptions::default()
    };
    let (mut read, blanked) = (table(text), table(text.replace("-999", "NA")));
    let codes = Codes::guess(&read, &options);
    assert_eq!(
        codes.describe().unwrap(),
        ("-999".into(), "1 cell: row 2 of `x`".into())
    );
    read.blank(&codes.by_column());
    assert_eq!(read.digest(), blanked.digest());
    options.missing = strings(&["none"]);
    assert_eq!(Codes::guess(&table(text), &options).describe(), None);
}
