//! Series that wander, as prices and growing totals do.
//!
//! Their levels correlate by chance however long they are (Granger and Newbold 1974). Their changes
//! from row to row obey the same linear relations, and do not.

use dataset::{Column, Table};
use numerics::simd;
use resample::correlated::normalize;

/// A series wanders if its autocorrelation is above this, and its levels are worth fewer than so
/// many independent rows.
const LEAST_MEMORY: f64 = 0.8;
const FEWEST_ROWS: f64 = 30.0;

/// Whether all columns are numbers, and most of them wander.
pub fn wanders(table: &Table) -> bool {
    let wanders = |column: &Column| {
        let mut levels = Vec::from_iter(column.numbers()?.iter().copied().filter(|x| !x.is_nan()));
        let varies = normalize(&mut levels).length > 0.0;
        // One less the autocorrelation, by von Neumann's ratio.
        let steps = steps(&levels);
        let forgetting = simd::dot(&steps, &steps) / 2.0;
        Some(varies && forgetting < (1.0 - LEAST_MEMORY).min(FEWEST_ROWS / levels.len() as f64))
    };
    let verdicts: Option<Vec<bool>> = table.columns().iter().map(wanders).collect();
    verdicts.is_some_and(|all| 2 * all.iter().filter(|&&wanders| wanders).count() > all.len())
}

/// A numeric column's changes from the row before, of which the first row has none. If they grow with
/// the level, they are those of its logarithm, times its geometric mean (Box and Cox 1964).
pub fn changes(column: &Column) -> Column {
    let Some(levels) = column.numbers() else {
        return column.clone();
    };
    let mut scales = vec![steps(levels)];
    if !levels.iter().any(|&level| level <= 0.0) {
        let logs = Vec::from_iter(levels.iter().map(|level| level.ln()));
        let unit = normalize(&mut logs.clone()).mean.exp();
        scales.push(steps(&logs).iter().map(|step| unit * step).collect());
    }
    let size = |steps: &Vec<f64>| normalize(&mut steps.clone()).length;
    let steadier = scales.iter().min_by(|a, b| size(a).total_cmp(&size(b)));
    let cells = [f64::NAN].iter().chain(steadier.into_iter().flatten());
    Column::numeric(&column.name, cells.copied().collect())
}

fn steps(levels: &[f64]) -> Vec<f64> {
    levels.windows(2).map(|two| two[1] - two[0]).collect()
}
