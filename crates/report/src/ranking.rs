//! Named rows against one axis.

use maud::{Markup, html};

use crate::legend::Key;
use crate::picture::{Drawing, MARGIN, Px};
use crate::scale::{is_drawable, round_values};
use crate::{Axis, Picture, Scale, Tone, Width, text};

/// One value for each name: bars on a [`Scale::Share`], and dots on any other.
#[derive(Debug, Clone, PartialEq)]
pub struct Ranking {
    /// Its width on the page.
    pub width: Width,
    /// The axis of the values.
    pub axis: Axis,
    /// The rows, from the top.
    pub rows: Vec<Row>,
    /// A value to mark with a dashed rule, and its name in the legend.
    pub rule: Option<(f64, String)>,
    /// What the rows' tones mean. Those that no row has are left out.
    pub legend: Vec<(Tone, &'static str)>,
}

/// One row of a [`Ranking`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Row {
    /// The name at its left.
    pub label: String,
    /// Where its bar ends or its dot lies.
    pub value: f64,
    /// The ends of an interval around a dot.
    pub interval: Option<[f64; 2]>,
    /// Its colour.
    pub tone: Tone,
    /// The words at its right.
    pub note: String,
    /// How many of the following rows belong to this one, and share a panel with it.
    pub members: usize,
}

impl Ranking {
    /// Draws the ranking under a title.
    pub fn draw(&self, title: &str) -> Picture {
        Picture::new(title, self.width, self.keys(), |across| {
            self.drawing(across)
        })
    }

    fn drawing(&self, across: f64) -> Drawing {
        let labels = text::widest(
            self.rows.iter().map(|row| &row.label),
            across - 2.0 * MARGIN,
        );
        let notes = text::widest(self.rows.iter().map(|row| &row.note), 0.25 * across);
        // Names that would leave the marks no room go above them.
        let is_stacked = labels + notes > 0.5 * across;
        let (height, middle) = if is_stacked {
            (38.0, 27.0)
        } else {
            (23.0, 11.5)
        };
        let left = MARGIN + if is_stacked { 8.0 } else { labels + 12.0 };
        let right = across - MARGIN - notes - 14.0;
        let bottom = height * self.rows.len() as f64 + 4.0;

        let ends = |row: &Row| row.interval.into_iter().flatten().chain([row.value]);
        let rule = self.rule.as_ref().map(|rule| rule.0);
        let range = match &self.axis.scale {
            Scale::Share => 0.0..1.0,
            scale => scale.range(self.rows.iter().flat_map(ends).chain(rule)),
        };
        let ticks = |count| round_values([range.start, range.end], count);
        let label = |tick| self.axis.scale.label(tick, &range);
        let tick_room = text::widest(ticks(10).into_iter().map(label), 100.0) + 12.0;
        let ticks = ticks((((right - left) / tick_room) as usize).clamp(2, 11));
        let x = |value: f64| {
            let share = (value - range.start) / (range.end - range.start);
            left + share.clamp(0.0, 1.0) * (right - left)
        };

        let title = text::shorten(&self.axis.title, across - 2.0 * MARGIN);
        let centre = left
            .midpoint(right)
            .min(across - MARGIN - text::width(&title) / 2.0);
        let body = html! {
            @for tick in ticks.into_iter().filter(|&tick| !label(tick).is_empty()) {
                path d={ "M" (Px(x(tick))) " 0V" (bottom) } stroke=(Tone::Faint.css()) opacity="0.5" {}
                text x=(Px(x(tick))) y=(bottom + 15.0) text-anchor="middle" font-size="12" { (label(tick)) }
            }
            text x=(Px(centre.max(MARGIN + text::width(&title) / 2.0))) y=(bottom + 35.0) text-anchor="middle" { (title) }
            @if let Some(value) = rule {
                path d={ "M" (Px(x(value))) " 0V" (bottom) } stroke=(Tone::Ink.css())
                    stroke-width="1.25" stroke-dasharray="6 3" {}
            }
            @for (place, row) in self.rows.iter().enumerate() {
                @if row.members > 0 { (panel(place as f64 * height, (row.members + 1) as f64 * height, across)) }
                @let name = text::shorten(&row.label, labels);
                g transform={ "translate(0 " (place as f64 * height + middle) ")" }
                    data-tip=[(name != row.label).then_some(&row.label)]
                {
                    @if is_stacked {
                        text x=(MARGIN) y="-11" { (name) }
                    } @else {
                        text x=(Px(left - 8.0)) y="4.5" text-anchor="end" { (name) }
                    }
                    @if is_drawable(row.value) { (self.mark(row, &x)) }
                    text x=(Px(right + 12.0)) y="4.5" { (text::shorten(&row.note, notes)) }
                }
            }
        };
        let down = bottom + 46.0;
        Drawing { across, down, body }
    }

    fn mark(&self, row: &Row, x: &impl Fn(f64) -> f64) -> Markup {
        let colour = row.tone.css();
        let interval = row
            .interval
            .filter(|ends| !ends.iter().any(|end| end.is_nan()));
        html! {
            @if self.axis.scale == Scale::Share {
                rect x=(Px(x(0.0))) y="-7" width=(Px(x(row.value) - x(0.0))) height="14" rx="2" fill=(colour) {}
            } @else {
                path d={ "M" (Px(x(f64::MIN))) " 0H" (Px(x(f64::MAX))) } stroke=(Tone::Faint.css()) opacity="0.5" {}
                @if let Some([low, high]) = interval {
                    path d={ "M" (Px(x(low))) " 0H" (Px(x(high))) } stroke=(colour) stroke-width="2" {}
                }
                circle cx=(Px(x(row.value))) r="4.5" fill=(colour) {}
            }
        }
    }

    fn keys(&self) -> Vec<Key> {
        let tones = self.legend.iter();
        let used = tones.filter(|(tone, _)| self.rows.iter().any(|row| row.tone == *tone));
        let rule = self.rule.iter().map(|rule| Key::dashed(&rule.1, Tone::Ink));
        let key = |&(tone, label): &(Tone, &str)| match self.axis.scale {
            Scale::Share => Key::patch(label, tone, 1.0),
            _ => Key::dot(label, tone),
        };
        used.map(key).chain(rule).collect()
    }
}

/// The shading behind a group of rows.
fn panel(top: f64, height: f64, across: f64) -> Markup {
    html! {
        rect x=(MARGIN - 4.0) y=(top + 1.0) width=(across - 2.0 * MARGIN + 8.0) height=(height - 2.0)
            rx="4" fill=(Tone::Grey.css()) opacity="0.12" {}
    }
}
