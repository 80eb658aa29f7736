//! Layers on two axes.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use plotters::prelude::*;

use crate::layer::{Failure, Plot, ZOOM, zoomed};
use crate::picture::{Drawing, MARGIN, NARROW, Px};
use crate::scale::{is_drawable, round_values};
use crate::{Axis, Layer, Picture, Scale, Shape, Tone, Width, text};

/// A plot on two axes.
#[derive(Debug, Clone, PartialEq)]
pub struct Chart {
    /// Its width on the page.
    pub width: Width,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// What is drawn, from back to front.
    pub layers: Vec<Layer>,
}

impl Chart {
    /// Draws the chart under a title. One whose lines have [tags](Layer::tag) is taller.
    pub fn draw(&self, title: &str) -> Picture {
        let keys = self.layers.iter().filter_map(Layer::key).collect();
        let is_tagged = self.layers.iter().any(|layer| layer.tag.is_some());
        Picture::new(title, self.width, keys, |across| {
            let down = match is_tagged {
                true => 200.0 + 0.34 * across,
                false => 190.0 + 0.14 * across,
            };
            let body = self.body(across, down.round());
            Drawing { across, down, body }
        })
    }

    /// Draws small charts side by side, each under its own heading. The legend is the first one's.
    pub fn draw_panels(panels: &[(String, Self)], title: &str) -> Picture {
        const HEADING: f64 = 22.0;
        let layers = panels.iter().take(1).flat_map(|panel| &panel.1.layers);
        let keys = layers.filter_map(Layer::key).collect();
        Picture::new(title, Width::Full, keys, |across| {
            let (columns, height) = if across > NARROW {
                (3, 190.0)
            } else {
                (2, 150.0)
            };
            let width = (across / columns as f64).floor();
            let body = html! {
                @for (place, (heading, chart)) in panels.iter().enumerate() {
                    @let (x, y) = ((place % columns) as f64, (place / columns) as f64);
                    g transform={ "translate(" (x * width) " " (y * (height + HEADING) + HEADING) ")" } {
                        text x=(width - MARGIN) y="-3" text-anchor="end" font-weight="bold" {
                            (text::shorten(heading, (width - MARGIN) / 1.1))
                        }
                        (chart.body(width, height))
                    }
                }
            };
            let down = panels.len().div_ceil(columns) as f64 * (height + HEADING);
            Drawing { across, down, body }
        })
    }

    fn body(&self, across: f64, down: f64) -> Markup {
        let (mut plot, above_title) = (String::new(), down - 22.0);
        let backend = SVGBackend::with_string(&mut plot, (zoomed(across), zoomed(above_title)));
        let (middle, notes) = self.plot(backend, across, down).expect("drawn to memory");
        html! {
            g transform={ "scale(" (ZOOM.recip()) ")" } stroke-linejoin="round" { (PreEscaped(plot)) }
            g text-anchor="middle" {
                text x=(Px(middle)) y=(down - 10.0) {
                    (text::shorten(&self.x.title, 2.0 * (across - middle)))
                }
                text transform="rotate(-90)" x=(Px(10.0 - above_title / 2.0)) y=(MARGIN + 6.0) {
                    (text::shorten(&self.y.title, above_title - 20.0))
                }
            }
            (notes)
        }
    }

    /// Draws the axes and layers, and returns the middle of the x axis and what goes on top.
    fn plot(&self, backend: SVGBackend, across: f64, down: f64) -> Result<(f64, Markup), Failure> {
        let (x, y) = (self.range(&self.x, 0), self.range(&self.y, 1));
        let y_ticks = (down / 34.0) as usize;
        let left = label_width(&self.y, &y, y_ticks) + MARGIN + 20.0;
        let tags = self.layers.iter().filter_map(|layer| layer.tag.as_ref());
        let right = MARGIN + text::widest(tags, 80.0).max(6.0);
        let tick_room = label_width(&self.x, &x, 10) + 12.0;
        let mut x_ticks = (((across - left - right) / tick_room) as usize).clamp(2, 14);
        if let Scale::Steps(labels) = &self.x.scale {
            x_ticks = x_ticks.min(labels.len().max(1));
        }

        let area = backend.into_drawing_area();
        let mut plot = ChartBuilder::on(&area)
            .margin_top(zoomed(8.0))
            .margin_right(zoomed(right))
            .x_label_area_size(zoomed(26.0))
            .y_label_area_size(zoomed(left))
            .build_cartesian_2d(x.clone(), y.clone())?;
        // Plotters divides a font's size by 1.24.
        let font = ("inherit", 1.24 * ZOOM * (text::SIZE - 1.0)).into_font();
        plot.configure_mesh()
            .max_light_lines(0)
            .light_line_style(TRANSPARENT)
            .bold_line_style(Tone::Faint.rgb().mix(0.35).stroke_width(zoomed(1.0)))
            .axis_style(Tone::Grey.rgb().stroke_width(zoomed(1.0)))
            .set_all_tick_mark_size(zoomed(4.0))
            .label_style(font.color(&Tone::Ink.rgb()))
            .x_labels(x_ticks)
            .y_labels(y_ticks)
            .x_label_formatter(&|&value| self.x.scale.label(value, &x))
            .y_label_formatter(&|&value| self.y.scale.label(value, &y))
            .draw()?;
        for layer in &self.layers {
            layer.draw(&mut plot)?;
        }
        let notes = html! { (self.tags(&plot)) (self.readouts(&plot)) };
        area.present()?;
        Ok(((left + across - right) / 2.0, notes))
    }

    fn range(&self, axis: &Axis, coordinate: usize) -> Range<f64> {
        let unknown = f64::NAN..f64::NAN;
        let outline = |layer: &Layer| layer.shape.outline(&unknown, &unknown);
        let points = self.layers.iter().flat_map(outline);
        axis.scale.range(points.map(|point| point[coordinate]))
    }

    /// Each tag to the right of the plot, as near to the end of its line as the others allow.
    fn tags(&self, plot: &Plot) -> Markup {
        let ends = self.layers.iter().filter_map(|layer| {
            let [_, y] = pixel(plot, *layer.points(plot).last()?);
            Some((y, layer.tag.as_ref()?, layer.tone))
        });
        let mut tags: Vec<_> = ends.collect();
        tags.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [right, mut floor] = pixel(plot, (plot.x_range().end, plot.y_range().start));
        let mut ceiling = text::SIZE / 2.0;
        for (y, ..) in &mut tags {
            *y = y.max(ceiling);
            ceiling = *y + text::SIZE;
        }
        for (y, ..) in tags.iter_mut().rev() {
            *y = y.min(floor);
            floor = *y - text::SIZE;
        }
        html! {
            @for (y, tag, tone) in tags {
                text x=(Px(right + 4.0)) y=(Px(y + 4.0)) fill=(tone.css()) { (text::shorten(tag, 80.0)) }
            }
        }
    }

    /// An invisible strip around each readout, with a rule that the page shows under the pointer.
    fn readouts(&self, plot: &Plot) -> Markup {
        let (across, up) = (plot.x_range(), plot.y_range());
        let [left, top] = pixel(plot, (across.start, up.end));
        let [right, bottom] = pixel(plot, (across.end, up.start));
        let readouts = self.layers.iter().flat_map(|layer| match &layer.shape {
            Shape::Readouts(readouts) => &readouts[..],
            _ => &[],
        });
        let placed: Vec<(f64, &String)> = (readouts.filter(|readout| is_drawable(readout.0)))
            .map(|(x, words)| (pixel(plot, (*x, up.start))[0], words))
            .collect();
        let halfways = placed.windows(2).map(|pair| pair[0].0.midpoint(pair[1].0));
        let cuts: Vec<f64> = [left].into_iter().chain(halfways).chain([right]).collect();
        html! {
            @for ((x, words), cut) in placed.iter().zip(cuts.windows(2)) {
                g.readout data-tip=(words) fill="none" {
                    path d={ "M" (Px(cut[0])) " " (top) "H" (Px(cut[1])) "V" (bottom) "H" (Px(cut[0])) } {}
                    path d={ "M" (Px(*x)) " " (top) "V" (bottom) } {}
                }
            }
        }
    }
}

fn pixel(plot: &Plot, point: (f64, f64)) -> [f64; 2] {
    <[i32; 2]>::from(plot.backend_coord(&point)).map(|zoomed| f64::from(zoomed) / ZOOM)
}

fn label_width(axis: &Axis, range: &Range<f64>, ticks: usize) -> f64 {
    let ticks = round_values([range.start, range.end], ticks).into_iter();
    text::widest(ticks.map(|tick| axis.scale.label(tick, range)), 120.0)
}
