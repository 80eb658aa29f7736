//! Data, specs and options in a line each.

use dataset::{Column, Factor, Table};
use learners::regression::ENGINES;
use resample::{Runner, Seed};
use selectboost::{Error, Options, Problem, Selected, TermSpec};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use simulate::regression::{Simulated, generate};

pub(crate) fn from<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}

pub(crate) fn engines() -> impl Iterator<Item = &'static str> {
    ENGINES.iter().map(|engine| engine.name())
}

pub(crate) fn simulated(options: Value, seed: u64) -> Simulated {
    generate(&from(options), Seed(seed)).unwrap()
}

/// `N` independent standard normal columns.
pub(crate) fn normals<const N: usize>(rows: usize, seed: u64) -> [Vec<f64>; N] {
    let options = json!({"rows": rows, "candidates": N, "terms": [0, 0, 0, 0]});
    let table = simulated(options, seed).table;
    std::array::from_fn(|j| table.columns()[j + 1].numbers().unwrap().to_vec())
}

/// A column computed row by row.
pub(crate) fn each(rows: usize, value: impl Fn(usize) -> f64) -> Vec<f64> {
    (0..rows).map(value).collect()
}

/// A table of numbers, in which a column named `g` is a factor.
pub(crate) fn table<const N: usize>(columns: [(&str, &[f64]); N]) -> Table {
    let column = |(name, values): (&str, &[f64])| match name {
        "g" => Column::categorical(name, Factor::from_numbers(values)),
        _ => Column::numeric(name, values.to_vec()),
    };
    Table::new(columns.map(column).into()).unwrap()
}

/// Selects with 20 subsamples, unless `options` say otherwise.
pub(crate) fn try_run(table: &Table, spec: Value, options: Value) -> Result<Selected, Error> {
    let (spec, mut options): (TermSpec, Options) = (from(spec), from(options));
    options.voting.sampling.subsamples.get_or_insert(20);
    selectboost::select(
        &Problem::new(table, &spec),
        &options,
        &mut Runner::default(),
    )
}

pub(crate) fn run(table: &Table, spec: Value, options: Value) -> Selected {
    let context = format!("{spec} {options}");
    try_run(table, spec, options).unwrap_or_else(|error| panic!("{context}: {error}"))
}

/// The stable candidates, as `mu x1`.
pub(crate) fn stable(selected: &Selected) -> Vec<String> {
    let terms = selected.terms.iter().filter(|t| t.stable && !t.base);
    terms
        .map(|t| format!("{} {}", t.parameter, t.term))
        .collect()
}

pub(crate) fn truth(simulated: &Simulated) -> Vec<String> {
    let terms = simulated.truth.iter();
    terms
        .map(|t| format!("{} {}", t.parameter, t.term))
        .collect()
}

/// At a level that leaves a false term little chance.
pub(crate) fn select(table: &Table) -> Selected {
    run(table, json!({"response": "y"}), json!({"fdr": 0.01}))
}

pub(crate) fn notes(selected: &Selected, words: &str) -> bool {
    selected.notes.iter().any(|text| text.contains(words))
}

pub(crate) fn warns(selected: &Selected, words: &str) -> bool {
    selected.warnings.iter().any(|text| text.contains(words))
}

/// The true and the false stable terms, over some data sets of this shape.
pub(crate) fn right_and_wrong(shape: Value, spec: Value, options: Value, seeds: u64) -> [usize; 2] {
    let mut counts = [0; 2];
    for seed in 0..seeds {
        let data = simulated(shape.clone(), seed);
        for term in stable(&run(&data.table, spec.clone(), options.clone())) {
            counts[usize::from(!truth(&data).contains(&term))] += 1;
        }
    }
    counts
}
