//! Runs StARS and term selection on arrays, and checks both against the truth.

use stabsel::ndarray::{Array2, Axis};
use stabsel::{Predict, Seed, Select, Stars, Table, simulate};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let dag = simulate::graph::dag(&Default::default(), Seed(1))?;
    let tuned = Stars::new().learner("boss").fit(array(&dag.table).view())?;
    print!("{tuned}");
    let accuracy = tuned.graph().to_named()?.compare(&dag.named_truth())?;
    assert!(accuracy.adjacencies.f1 > 0.9);

    let regression = simulate::regression::generate(&Default::default(), Seed(1))?;
    let data = array(&regression.table);
    let (x, y) = (data.view().split_at(Axis(1), 1).1, data.column(0));
    let selected = Select::new().family("NO").fit((x, y))?;
    print!("\n{selected}");
    let kept = selected.terms().iter().filter(|term| term.stable);
    assert_eq!(kept.count(), regression.truth.len());

    let predict = Predict::new()
        .model(selected.model())
        .centiles(&[5.0, 95.0]);
    print!("\n{}", predict.predict(x.split_at(Axis(0), 3).0)?);
    Ok(())
}

fn array(table: &Table) -> Array2<f64> {
    let cell = |(row, column): (usize, usize)| {
        table.columns()[column]
            .numbers()
            .map_or(f64::NAN, |cells| cells[row])
    };
    Array2::from_shape_fn((table.rows(), table.columns().len()), cell)
}
