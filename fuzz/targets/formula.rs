//! A formula that parses reads back from its own text, and is refused or gives a model that can be
//! stored and applied.

#![no_main]

use dataset::{Column, Factor, Table};
use gamlss::{Formula, Model, Parameter, Spec};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(formula) = text.parse::<Formula>() else {
        return;
    };
    let written = formula.to_string();
    let again: Formula = written.parse().expect("its own text parses");
    assert_eq!(again.to_string(), written);

    let spec = Spec {
        formulas: [(Parameter::Mu, formula)].into(),
        ..Spec::default()
    };
    let Ok(model) = gamlss::fit(&spec, &table(3)) else {
        return;
    };
    let json = serde_json::to_string(&model).expect("a model is plain data");
    let model: Model = serde_json::from_str(&json).expect("a model reads back");
    model
        .predict(&table(3), &[50.0])
        .expect("a model predicts its own rows");
    let _ = (
        model.effects(),
        model.intervals(&table(4), &[50.0]),
        model.calibrated(&table(4)),
    );
});

/// Numbers `y`, `x` and `z`, events `e`, and a factor `g` with this many levels.
fn table(levels: usize) -> Table {
    let column = |(name, step): (&str, f64)| {
        let cell = |row| 2.0 + (step * f64::from(row)).sin();
        Column::numeric(name, (1..=12).map(cell).collect())
    };
    let mut columns = Vec::from([("y", 1.0), ("x", 2.3), ("z", 0.7)].map(column));
    columns.push(Column::numeric("e", [0.0, 1.0].repeat(6)));
    let labels = (0..12).map(|row| Some(["a", "b", "c", "d"][row % levels]));
    columns.push(Column::categorical("g", Factor::from_labels(labels)));
    Table::new(columns).expect("distinct names")
}
