//! The pictures of what a model says of new rows.

use report::{Axis, Block, Chart, Layer, Shape, Tone, Width};

use super::words::{left_out, response};
use crate::Outcome;

const MOST_ROWS: usize = 500;

pub(super) fn pictures(outcome: &Outcome) -> Option<Vec<Block>> {
    let (predictions, response) = (outcome.predictions.as_ref()?, response(outcome.fitted()?));
    let column = |name: &str| predictions.columns.iter().position(|column| column == name);
    let cell = |row: usize, column: usize| predictions.rows[row].get(column)?.as_f64();

    // Heavy tails can leave a family without a mean, but never without mu.
    let mu = column("mu")?;
    let mut rows: Vec<(usize, f64)> = (0..predictions.rows.len())
        .filter_map(|row| Some((row, cell(row, mu)?)))
        .collect();
    rows.sort_by(|a, b| a.1.total_cmp(&b.1));
    let shown = (1..)
        .zip(&rows)
        .step_by(rows.len().div_ceil(MOST_ROWS).max(1));
    let cut = left_out(shown.clone().count(), rows.len(), "rows, evenly spaced");
    let dots = |column: usize| {
        let point =
            |(rank, &(row, _)): (u32, &(usize, f64))| Some([f64::from(rank), cell(row, column)?]);
        Shape::Dots(shown.clone().filter_map(point).collect())
    };
    let chart = |y: &str, layers| Chart {
        width: Width::Full,
        x: Axis::fitted("rows, in the order of their mu"),
        y: Axis::fitted(y),
        layers,
    };

    let centiles = predictions
        .columns
        .iter()
        .take_while(|&name| name != crate::models::EXTRAPOLATED)
        .enumerate()
        .filter_map(|(position, name)| Some((position, name.strip_prefix("centile_")?)))
        .filter(|(_, percent)| !percent.contains('_'));
    let mut layers: Vec<Layer> = (centiles.enumerate())
        .map(|(k, (position, percent))| {
            Layer::new(dots(position), Tone::Series(k)).label(format!("centile {percent}"))
        })
        .collect();
    layers.push(Layer::new(dots(column("mean")?), Tone::Ink).label("mean"));
    let predicted = chart(&response, layers).draw(&format!("Predicted {response}"));
    let mut pictures = vec![predicted.caption(cut.trim_start())];

    pictures.extend(column("z_score").map(|scores| {
        let rule = |z| Layer::new(Shape::Horizontal(z), Tone::Grey);
        let layers = vec![rule(-1.96), rule(1.96), Layer::new(dots(scores), Tone::Blue)];
        chart("z-score", layers).draw("The observed values against the model").caption(format!(
            "If the model holds for these rows, 95% lie between the dashed lines, with no trend.{cut}"
        ))
    }));
    Some(pictures.into_iter().map(Block::Picture).collect())
}
