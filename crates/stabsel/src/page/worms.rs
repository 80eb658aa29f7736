//! Worm plots of a model's residuals: of all rows, and by ranges of its main column.

use gamlss::{CentileCheck, Model, RangeCheck, WormPoint};
use report::{Axis, Block, Chart, Layer, Picture, Scale, Shape, Tone, Width, extent};

use super::words::number;

const READING: &str = "A worm plot compares the residuals, which say how high or low each row lies, with what the model expects. If the model is right, the \
    dots lie flat and mostly within the band. A shift points to the level, a slope to the spread, a U to \
    skewness and an S to the tails.";

pub(super) fn pictures(model: &Model) -> Vec<Block> {
    let worm = &model.residuals.worm;
    let (y, cut) = scale(worm.iter());
    let whole = chart(worm, Scale::Fitted, y).draw("Worm plot of all rows");
    let by_range = model.centile_check.as_ref().and_then(by_range);
    [whole.caption(format!("{READING}{cut}"))]
        .into_iter()
        .chain(by_range)
        .map(Block::Picture)
        .collect()
}

fn by_range(CentileCheck { column, ranges }: &CentileCheck) -> Option<Picture> {
    let points = || ranges.iter().flat_map(|range| &range.worm);
    let x = Scale::Between(extent(points().map(|point| point.expected)));
    let (y, cut) = scale(points());
    let panel = |range: &RangeCheck| {
        let mut ends = vec![number(range.from), number(range.to)];
        ends.dedup();
        let heading = ends.join(" to ");
        (heading, chart(&range.worm, x.clone(), y.clone()))
    };
    (ranges.len() > 1).then(|| {
        let panels = Vec::from_iter(ranges.iter().map(panel));
        Chart::draw_panels(&panels, &format!("Worm plots by range of {column}")).caption(format!(
            "Each has the rows in one range. If the model is right there, the dots lie flat and mostly within the band.{cut}"
        ))
    })
}

/// A centred scale that the tails cannot stretch until the middle looks flat, and a sentence on the
/// dots beyond it.
fn scale<'a>(points: impl Iterator<Item = &'a WormPoint> + Clone) -> (Scale, &'static str) {
    let middle = points.clone().filter(|point| point.expected.abs() < 2.5);
    let [_, needed] = extent(middle.map(|point| point.band.max(point.deviation.abs())));
    let [_, farthest] = extent(points.map(|point| point.deviation.abs()));
    let reach = farthest.clamp(needed, 2.0 * needed);
    let cut = match farthest > reach {
        true => " Dots beyond the scale are drawn at its edge.",
        false => "",
    };
    (Scale::Between([-reach, reach]), cut)
}

fn chart(worm: &[WormPoint], x: Scale, y: Scale) -> Chart {
    let band = worm
        .iter()
        .map(|point| [point.expected, -point.band, point.band]);
    let dots = worm.iter().map(|point| [point.expected, point.deviation]);
    Chart {
        width: Width::Full,
        x: Axis::new("normal quantile", x),
        y: Axis::new("deviation", y),
        layers: vec![
            Layer::new(Shape::Band(band.collect()), Tone::Grey).label("95% band"),
            Layer::new(Shape::Horizontal(0.0), Tone::Grey),
            Layer::new(Shape::Dots(dots.collect()), Tone::Blue).label("residuals"),
        ],
    }
}
