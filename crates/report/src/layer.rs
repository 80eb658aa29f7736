//! The things that a chart holds, and how each is drawn.

use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::Tone;
use crate::legend::Key;
use crate::scale::is_drawable;

/// Plotters rounds to whole pixels, which makes curves wobble; so it draws this much larger.
pub(crate) const ZOOM: f64 = 4.0;
const BAND_OPACITY: f64 = 0.16;

pub(crate) type Plot<'a, 'b> =
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
pub(crate) type Failure = DrawingAreaErrorKind<std::io::Error>;

/// One thing in a [`Chart`](crate::Chart).
#[derive(Debug, Clone, PartialEq)]
pub struct Layer {
    pub(crate) shape: Shape,
    pub(crate) tone: Tone,
    label: Option<String>,
    pub(crate) tag: Option<String>,
}

/// The geometry of a [`Layer`], in the units of the data.
#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    /// A line through points `[x, y]`. If they are few, each is marked.
    Line(Vec<[f64; 2]>),
    /// A thin line through points.
    Thin(Vec<[f64; 2]>),
    /// A dashed line through points.
    Dashed(Vec<[f64; 2]>),
    /// Points.
    Dots(Vec<[f64; 2]>),
    /// The area between the bounds `[x, lower, upper]`.
    Band(Vec<[f64; 3]>),
    /// Rectangles between two corners, each with a shade from 0 to 1.
    Cells(Vec<([[f64; 2]; 2], f64)>),
    /// A dashed rule at this y.
    Horizontal(f64),
    /// A dashed rule at this x.
    Vertical(f64),
    /// Ascending values of x, each with the words that a page shows when the pointer is near it.
    Readouts(Vec<(f64, String)>),
}

impl Layer {
    /// A layer that the legend does not mention.
    pub fn new(shape: Shape, tone: Tone) -> Self {
        let (label, tag) = (None, None);
        Self {
            shape,
            tone,
            label,
            tag,
        }
    }

    /// Names the layer in the legend.
    pub fn label(self, label: impl Into<String>) -> Self {
        let label = Some(label.into());
        Self { label, ..self }
    }

    /// Writes a few characters beside the layer's last point.
    pub fn tag(self, tag: impl Into<String>) -> Self {
        let tag = Some(tag.into());
        Self { tag, ..self }
    }

    pub(crate) fn key(&self) -> Option<Key> {
        let label = self.label.as_deref()?;
        Some(match self.shape {
            Shape::Line(_) | Shape::Thin(_) => Key::line(label, self.tone),
            Shape::Dots(_) => Key::dot(label, self.tone),
            Shape::Band(_) => Key::patch(label, self.tone, BAND_OPACITY),
            Shape::Cells(_) => Key::patch(label, self.tone, 0.5),
            _ => Key::dashed(label, self.tone),
        })
    }

    pub(crate) fn draw(&self, plot: &mut Plot) -> Result<(), Failure> {
        const MOST_MARKED: usize = 30;
        let colour = self.tone.rgb();
        let points = self.points(plot);
        let dot = |&point: &(f64, f64)| Circle::new(point, zoomed(2.5), colour.filled());
        match &self.shape {
            Shape::Line(_) => {
                if points.len() <= MOST_MARKED {
                    plot.draw_series(points.iter().map(dot))?;
                }
                plot.draw_series(LineSeries::new(points, colour.stroke_width(zoomed(2.25))))?
            }
            Shape::Thin(_) => plot.draw_series(LineSeries::new(points, colour.stroke_width(5)))?,
            Shape::Dots(_) => plot.draw_series(points.iter().map(dot))?,
            Shape::Band(_) => plot.draw_series([Polygon::new(points, colour.mix(BAND_OPACITY))])?,
            Shape::Cells(cells) => {
                let drawable = cells
                    .iter()
                    .filter(|cell| cell.0.as_flattened().iter().copied().all(is_drawable));
                plot.draw_series(drawable.map(|&(corners, shade)| {
                    let opacity = (100.0 * shade).round() / 100.0;
                    Rectangle::new(
                        corners.map(<(f64, f64)>::from),
                        colour.mix(opacity).filled(),
                    )
                }))?
            }
            Shape::Dashed(_) | Shape::Horizontal(_) | Shape::Vertical(_) => {
                let (dash, gap, style) = (zoomed(6.0), zoomed(4.0), colour.stroke_width(5));
                plot.draw_series(DashedLineSeries::new(points, dash, gap, style))?
            }
            Shape::Readouts(_) => return Ok(()),
        };
        Ok(())
    }

    /// The corners of its outline that can be drawn, each moved into the plot.
    pub(crate) fn points(&self, plot: &Plot) -> Vec<(f64, f64)> {
        let (across, up) = (plot.x_range(), plot.y_range());
        let outline = self.shape.outline(&across, &up).into_iter();
        outline
            .filter(|&[x, y]| is_drawable(x) && is_drawable(y))
            .map(|[x, y]| (x.clamp(across.start, across.end), y.clamp(up.start, up.end)))
            .collect()
    }
}

impl Shape {
    /// The corners of the outline, with rules spanning the given ranges.
    pub(crate) fn outline(&self, x: &Range<f64>, y: &Range<f64>) -> Vec<[f64; 2]> {
        match self {
            Self::Line(points) | Self::Thin(points) | Self::Dashed(points) | Self::Dots(points) => {
                points.clone()
            }
            Self::Band(bounds) => {
                let lower = bounds.iter().map(|&[x, lower, _]| [x, lower]);
                let upper = bounds.iter().map(|&[x, _, upper]| [x, upper]);
                lower.chain(upper.rev()).collect()
            }
            Self::Cells(cells) => cells.iter().flat_map(|cell| cell.0).collect(),
            Self::Horizontal(y) => vec![[x.start, *y], [x.end, *y]],
            Self::Vertical(x) => vec![[*x, y.start], [*x, y.end]],
            Self::Readouts(_) => Vec::new(),
        }
    }
}

pub(crate) fn zoomed(pixels: f64) -> u32 {
    (ZOOM * pixels) as u32
}
