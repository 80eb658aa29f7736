//! A fitted model's partial effects, centile curves and worm plot.

use dataset::{Column, Factor, Table, Values};
use gamlss::{Effect, Model, Parameter};
use report::{Axis, Block, Chart, Layer, Picture, Ranking, Row, Shape, Tone, Width};

use super::{left_out, plain};
use crate::render::layout::significant;

/// For each parameter.
const MOST_EFFECTS: usize = 8;
const MOST_LEVELS: usize = 24;
const MOST_CENTILE_PLOTS: usize = 3;
/// In characters.
const LONGEST_CAPTION: usize = 150;
const CENTILES: [f64; 5] = [5.0, 25.0, 50.0, 75.0, 95.0];

pub(super) fn pictures(model: &Model) -> Vec<Block> {
    let mut effects = match model.effects() {
        Ok(effects) => effects,
        Err(error) => return vec![Block::Text(format!("The model is not drawn: {error}."))],
    };
    effects.sort_by(|a, b| {
        a.parameter
            .cmp(&b.parameter)
            .then(size(b).total_cmp(&size(a)))
    });
    let mut blocks = Vec::new();
    for own in effects.chunk_by(|a, b| a.parameter == b.parameter) {
        let shown = &own[..own.len().min(MOST_EFFECTS)];
        blocks.push(Block::Text(format!(
            "Partial effects on {}, centred and without interactions, with pointwise 95% intervals.{}",
            own[0].parameter,
            left_out(shown.len(), own.len(), "effects, the largest"),
        )));
        blocks.extend(
            shown
                .iter()
                .map(|effect| Block::Picture(partial_effect(model, effect))),
        );
    }
    let centiles = centile_plots(model, &effects);
    let introduction = match centiles {
        Ok(_) => "The distribution that the model gives the response, and how well it fits.",
        Err(_) => {
            "There are no centile curves, since the result holds no range for some column, \
             such as one that is only in an interaction or an offset."
        }
    };
    blocks.push(Block::Text(introduction.to_owned()));
    let pictures = centiles.into_iter().flatten().chain([worm(model)]);
    blocks.extend(pictures.map(Block::Picture));
    blocks
}

/// How far an effect moves its predictor.
fn size(effect: &Effect) -> f64 {
    let estimates = effect.estimates.iter().copied();
    estimates.clone().fold(f64::MIN, f64::max) - estimates.fold(f64::MAX, f64::min)
}

fn partial_effect(model: &Model, effect: &Effect) -> Picture {
    let parameter = effect.parameter;
    let link = model
        .spec
        .links
        .get(&parameter)
        .map(|link| format!(" ({link} link)"));
    let scale = Axis::fitted(format!("effect on {parameter}{}", link.unwrap_or_default()));
    let title = match (&effect.by, &effect.level) {
        (Some(by), Some(level)) => format!("{parameter}: {} where {by} is {level}", effect.column),
        (Some(by), None) => format!(
            "{parameter}: the coefficient of {by} along {}",
            effect.column
        ),
        _ => format!("{parameter}: {}", effect.column),
    };
    let terms = match plain(&effect.terms.join(" + ")) {
        terms if terms == effect.column => String::new(),
        terms => format!("From {terms}."),
    };
    let values = effect.estimates.iter().zip(&effect.margins);
    match &effect.axis {
        gamlss::Axis::Numbers(grid) => {
            let points = grid.iter().zip(values);
            let band = points
                .clone()
                .map(|(&x, (y, margin))| [x, y - margin, y + margin]);
            let line = points.map(|(&x, (&y, _))| [x, y]);
            let chart = Chart {
                width: Width::Half,
                x: Axis::fitted(&effect.column),
                y: scale,
                layers: vec![
                    Layer::new(Shape::Band(band.collect()), Tone::Blue),
                    Layer::new(Shape::Line(line.collect()), Tone::Blue),
                ],
            };
            chart.draw(&title).caption(terms)
        }
        gamlss::Axis::Levels(levels) => {
            let row = |(label, (&value, &margin)): (&String, (&f64, &f64))| Row {
                label: label.clone(),
                value,
                margin,
                ..Row::default()
            };
            let ranking = Ranking {
                width: Width::Half,
                axis: scale,
                rows: levels
                    .iter()
                    .zip(values)
                    .take(MOST_LEVELS)
                    .map(row)
                    .collect(),
                rule: None,
                legend: Vec::new(),
            };
            let cut = left_out(ranking.rows.len(), levels.len(), "levels");
            ranking.draw(&title).caption(format!("{terms}{cut}"))
        }
    }
}

/// The centiles along each of the first numeric columns of `effects`.
fn centile_plots(model: &Model, effects: &[Effect]) -> Result<Vec<Picture>, crate::Error> {
    let mut columns: Vec<&Effect> = Vec::new();
    for effect in effects {
        if columns.iter().all(|seen| seen.column != effect.column) {
            columns.push(effect);
        }
    }
    // A column whose curve differs by group has a plot for each group.
    let by_level = |effect: &&Effect| effect.parameter == Parameter::Mu && effect.level.is_some();
    let groups: Vec<&Effect> = effects.iter().filter(by_level).collect();
    let alone = columns
        .iter()
        .filter(|effect| groups.iter().all(|of| of.column != effect.column));
    let grids = groups
        .iter()
        .chain(alone)
        .filter_map(|&effect| match &effect.axis {
            gamlss::Axis::Numbers(grid) => Some((effect, grid)),
            gamlss::Axis::Levels(_) => None,
        });
    let plot = |(along, grid): (&Effect, &Vec<f64>)| {
        let name = &along.column;
        let others = columns.iter().filter(|effect| effect.column != *name);
        let (mut table, held): (Vec<_>, Vec<_>) =
            others.map(|effect| hold(effect, along, grid.len())).unzip();
        table.push(Column::numeric(name, grid.clone()));
        let prediction = model.predict(&Table::new(table)?, &CENTILES)?;
        let response = response(model);
        let chart = Chart {
            width: Width::Half,
            x: Axis::fitted(name),
            y: Axis::fitted(&response),
            layers: fan(grid, &prediction),
        };
        let values = held.join(", ");
        let caption = match values.chars().count() {
            0 => String::new(),
            1..=LONGEST_CAPTION => format!("With {values}."),
            _ => "With each other column where its effect is nearest to the average.".to_owned(),
        };
        Ok(chart
            .draw(&format!("Centiles of {response} along {name}"))
            .caption(caption))
    };
    grids.take(MOST_CENTILE_PLOTS).map(plot).collect()
}

/// A column that is constant, and its value in words: the level of the curve `along` which the plot
/// runs, or else where its effect is nearest to the average.
fn hold(effect: &Effect, along: &Effect, rows: usize) -> (Column, String) {
    let distance = |&point: &usize| effect.estimates[point].abs();
    let nearest = (0..effect.estimates.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let point = nearest.unwrap_or_default();
    let (values, value) = match &effect.axis {
        gamlss::Axis::Numbers(grid) => (
            Values::Numeric(vec![grid[point]; rows]),
            significant(grid[point]),
        ),
        gamlss::Axis::Levels(levels) => {
            let own = along
                .level
                .as_ref()
                .filter(|_| along.by.as_deref().map(plain).as_ref() == Some(&effect.column));
            let level = own.or(levels.get(point)).cloned().unwrap_or_default();
            let factor = Factor {
                levels: vec![level.clone()],
                codes: vec![0; rows],
            };
            (Values::Categorical(factor), level)
        }
    };
    let name = effect.column.clone();
    let words = format!("{name} at {value}");
    (Column { name, values }, words)
}

/// The bands between [`CENTILES`], the median and the mean; for a binary response, the mean alone.
fn fan(grid: &[f64], prediction: &gamlss::Prediction) -> Vec<Layer> {
    let centile = |which: usize| &prediction.centiles[which].values;
    let line = |values: &[f64]| grid.iter().zip(values).map(|(&x, &y)| [x, y]).collect();
    let band = |lower: usize, upper: usize| {
        let bounds =
            (0..grid.len()).map(|row| [grid[row], centile(lower)[row], centile(upper)[row]]);
        Shape::Band(bounds.collect())
    };
    let mut centiles = prediction
        .centiles
        .iter()
        .flat_map(|centile| &centile.values);
    if centiles.all(|&value| value == 0.0 || value == 1.0) {
        let mean = Layer::new(Shape::Line(line(&prediction.mean)), Tone::Blue);
        return vec![mean.label("mean (the centiles are all 0 or 1)")];
    }
    let mean = Layer::new(Shape::Dashed(line(&prediction.mean)), Tone::Orange).label("mean");
    vec![
        Layer::new(band(0, 4), Tone::Series(5)).label("5–95%"),
        Layer::new(band(1, 3), Tone::Series(6)).label("25–75%"),
        Layer::new(Shape::Line(line(centile(2))), Tone::Blue).label("median"),
        mean,
    ]
}

/// The left side of the formula for mu.
pub(super) fn response(model: &Model) -> String {
    let formula = model
        .spec
        .formulas
        .get(&Parameter::Mu)
        .map(ToString::to_string);
    let formula = formula.unwrap_or_default();
    let response = formula
        .split_once(" ~ ")
        .map_or("response", |sides| sides.0);
    plain(response)
}

fn worm(model: &Model) -> Picture {
    let points = model.residuals.worm.iter();
    let band = points
        .clone()
        .map(|point| [point.expected, -point.band, point.band]);
    let dots = points.map(|point| [point.expected, point.deviation]);
    let chart = Chart {
        width: Width::Half,
        x: Axis::fitted("normal quantile"),
        y: Axis::fitted("deviation of the residual"),
        layers: vec![
            Layer::new(Shape::Band(band.collect()), Tone::Grey).label("95% band"),
            Layer::new(Shape::Horizontal(0.0), Tone::Grey),
            Layer::new(Shape::Dots(dots.collect()), Tone::Blue),
        ],
    };
    chart.draw("Worm plot of the fitted rows").caption(
        "If the model is right, the worm lies flat within the band. A slope points to the spread, a U to skewness and an S to the tails.",
    )
}
