//! The pictures of how a model's parameters move with its columns.

use dataset::wording::count;
use gamlss::{Model, Parameter};
use report::{Axis, Block, Chart, Layer, Picture, Ranking, Row, Scale, Shape, Tone, Width, extent};

use super::effects::{Curve, Effects, Slice};
use super::reference::label;
use super::words::{capitalised, left_out, meaning, number, response, role};
use crate::Outcome;

const MOST_ROWS: usize = 24;

pub(super) fn blocks(outcome: &Outcome, all: &[Effects]) -> Option<Vec<Block>> {
    let model = outcome.fitted()?;
    let pictures = all.iter().flat_map(|of| {
        of.slices
            .iter()
            .map(|slice| picture(model, of.parameter, slice))
    });
    let mut blocks = Vec::from_iter(pictures.map(Block::Picture));
    let cut = match all.iter().map(|of| of.others).sum::<usize>() {
        0 => String::new(),
        others => format!(" Not drawn: {}.", count(others, "more effect")),
    };
    let introduction = "How each parameter moves with one column while the others stay as they are. Its largest effect is first.";
    let caution = match outcome.terms {
        Some(_) => " These intervals ignore the selection, and so are too narrow.",
        None => "",
    };
    if !blocks.is_empty() {
        blocks.insert(0, Block::Text(format!("{introduction}{caution}{cut}")));
    }
    Some(blocks)
}

fn picture(model: &Model, parameter: Parameter, slice: &Slice) -> Picture {
    let meaning = meaning(model, parameter);
    let title = format!(
        "{} of {} by {}",
        capitalised(meaning),
        response(model),
        slice.column
    );
    let link = model
        .spec
        .links
        .get(&parameter)
        .map_or("link", |link| link.name());
    let axis = match slice.is_partial {
        true => format!("effect on {parameter} ({link} scale)"),
        false => role(model, parameter),
    };
    let axis = Axis::new(axis, scale(&slice.curves));
    let (picture, intervals, cut) = match &slice.points {
        gamlss::Axis::Numbers(grid) if slice.is_continuous => (
            curves(slice, grid, axis).draw(&title),
            "Shaded: the 95% interval at each point.",
            String::new(),
        ),
        _ => {
            let ranking = dots(slice, axis);
            let all = slice.points.points() * slice.curves.len();
            let cut = left_out(ranking.rows.len(), all, "points");
            (ranking.draw(&title), "Lines are 95% intervals.", cut)
        }
    };
    let intervals = match slice.has_intervals() {
        true => intervals,
        false => "The result holds too little for intervals.",
    };
    picture.caption(format!("{intervals}{cut}{}", slice.remarks))
}

/// It spans the intervals, unless they are so wide that the estimates would look flat.
fn scale(curves: &[Curve]) -> Scale {
    let [low, high] = extent(curves.iter().flat_map(|curve| curve.values.clone()));
    let [lowest, highest] = extent(curves.iter().flat_map(|curve| curve.ends.concat()));
    let spare = 2.0 * (high - low).max(low.abs().min(high.abs()));
    Scale::Between([
        lowest.max(low - spare).min(low),
        highest.min(high + spare).max(high),
    ])
}

/// `sex = girl`.
fn level(slice: &Slice, curve: &Curve) -> Option<String> {
    Some(format!(
        "{} = {}",
        slice.by.as_ref()?,
        curve.level.as_ref()?
    ))
}

fn curves(slice: &Slice, grid: &[f64], y: Axis) -> Chart {
    let tones = || slice.curves.iter().zip((0..).map(Tone::Series));
    let bands = tones().map(
        |(
            Curve {
                ends: [lower, upper],
                ..
            },
            tone,
        )| {
            let bounds = (0..grid.len()).map(|point| [grid[point], lower[point], upper[point]]);
            Layer::new(Shape::Band(bounds.collect()), tone)
        },
    );
    let lines = tones().map(|(curve, tone)| {
        let points = grid.iter().zip(&curve.values).map(|(&x, &y)| [x, y]);
        let line = Layer::new(Shape::Line(points.collect()), tone);
        level(slice, curve).into_iter().fold(line, Layer::label)
    });
    let readout = |point: usize| {
        let lines = slice.curves.iter().map(|curve| {
            let [value, lower, upper] =
                [&curve.values, &curve.ends[0], &curve.ends[1]].map(|of| number(of[point]));
            let level = level(slice, curve).map(|level| level + ": ");
            let interval = slice
                .has_intervals()
                .then(|| format!(" ({lower} to {upper})"));
            let [level, interval] = [level, interval].map(Option::unwrap_or_default);
            format!("\n{level}{value}{interval}")
        });
        let x = grid[point];
        (
            x,
            format!("{} {}{}", slice.column, number(x), String::from_iter(lines)),
        )
    };
    let readouts = Shape::Readouts((0..grid.len()).step_by(4).map(readout).collect());
    Chart {
        width: Width::Half,
        x: Axis::fitted(&slice.column),
        y,
        layers: bands
            .chain(lines)
            .chain([Layer::new(readouts, Tone::Ink)])
            .collect(),
    }
}

fn dots(slice: &Slice, axis: Axis) -> Ranking {
    let rows = slice.curves.iter().enumerate().flat_map(|(place, curve)| {
        (0..slice.points.points()).map(move |point| {
            let own = match &slice.points {
                gamlss::Axis::Numbers(_) => {
                    format!("{} = {}", slice.column, label(&slice.points, point))
                }
                gamlss::Axis::Levels(levels) => levels[point].clone(),
            };
            Row {
                label: level(slice, curve).map_or(own.clone(), |level| format!("{level}: {own}")),
                value: curve.values[point],
                interval: Some([curve.ends[0][point], curve.ends[1][point]]),
                tone: Tone::Series(place),
                note: number(curve.values[point]),
                members: 0,
            }
        })
    });
    Ranking {
        width: Width::Half,
        axis,
        rows: rows.take(MOST_ROWS).collect(),
        rule: None,
        legend: Vec::new(),
    }
}
