//! A small graph, with every name and mark.

use maud::{Markup, html};

use super::layout::{self, Point};
use super::{Drawn, TINT, node};
use crate::picture::{Drawing, MARGIN, NARROW, Px};
use crate::{Tone, text};

const LINE_HEIGHT: f64 = 15.0;

/// A node's box, about its centre.
struct Label {
    lines: Vec<String>,
    half: Point,
}

impl Drawn<'_> {
    /// Draws boxes with names. A crowded canvas grows beyond `width`, and a page then shrinks it.
    pub(super) fn named(&self, points: &[Point], width: f64) -> Drawing {
        let is_narrow = width <= NARROW;
        let labels = Vec::from_iter(self.nodes.iter().map(|node| Label::new(node.1)));
        let halves = Vec::from_iter(labels.iter().map(|label| label.half.map(|half| half + 4.0)));
        let gap = match (self.is_noted(), is_narrow) {
            (true, false) => 56.0,
            (true, true) => 44.0,
            (false, false) => 26.0,
            (false, true) => 18.0,
        };
        let cell = |half: &Point| (2.0 * half[0] + gap) * (2.0 * half[1] + gap);
        let area = 2.2 * halves.iter().map(cell).sum::<f64>();
        let (shape, roomy) = if is_narrow {
            (1.7, 110.0)
        } else {
            (0.75, 120.0)
        };
        let across = (area / shape).sqrt().clamp(width, 1.4 * width).round();
        let roomy = roomy * (labels.len() as f64).sqrt() + 60.0;
        let size = [
            across,
            (area / across).max(roomy.min(shape * across)).max(160.0),
        ];

        // The simulation's layout is wider than tall.
        let turn = |&[x, y]: &Point| if is_narrow { [y, x] } else { [x, y] };
        let mut points: Vec<Point> = points.iter().map(turn).collect();
        let inner = [size[0] - MARGIN, size[1]];
        layout::stretch(&mut points, &halves, inner);
        layout::clear(&mut points, &halves, &self.springs, inner, gap);

        let rim = |from: usize, to: usize| labels[from].rim(points[from], points[to]);
        let lines = Vec::from_iter(
            self.springs
                .iter()
                .map(|&((a, b), _)| (rim(a, b), rim(b, a))),
        );
        let spots = layout::note_spots(if self.is_noted() { &lines } else { &[] });
        let body = html! {
            g transform={ "translate(" (MARGIN / 2.0) " 4)" } text-anchor="middle" {
                @for ((number, link), &line) in self.links.iter().zip(&lines) { (link.draw(*number, line, self.faintness())) }
                @for ((number, link), spot) in self.links.iter().zip(spots) { (link.write_note(*number, spot)) }
                @for (place, &(number, name)) in self.nodes.iter().enumerate() {
                    @let group = self.groups.iter().position(|group| group.contains(&place));
                    (node(number, name, points[place], labels[place].draw(group)))
                }
            }
        };
        let down = size[1] + 12.0;
        Drawing { across, down, body }
    }
}

impl Label {
    fn new(name: &str) -> Self {
        let longest_word = text::widest(name.split_whitespace(), 260.0);
        let lines = text::wrap(&text::shorten(name, 480.0), longest_word.max(110.0));
        let height = LINE_HEIGHT * lines.len().max(1) as f64 / 2.0 + 4.0;
        let width = (text::widest(&lines, f64::INFINITY) / 2.0 + 6.0).max(12.0);
        let half = [width, height];
        Self { lines, half }
    }

    /// Where the line from the box's `centre` to `other` leaves it.
    fn rim(&self, centre: Point, other: Point) -> Point {
        let step = [0, 1].map(|axis| other[axis] - centre[axis]);
        let [x, y] = [0, 1].map(|axis| (self.half[axis] + 0.5) / step[axis].abs());
        [0, 1].map(|axis| centre[axis] + x.min(y).min(0.5) * step[axis])
    }

    fn draw(&self, group: Option<usize>) -> Markup {
        let [x, y] = self.half;
        // Blue and orange, which are the links' colours, come last.
        let fill = group.map_or("#f5f7fa".to_owned(), |group| {
            Tone::Series(group + 2).tint(TINT)
        });
        html! {
            rect x=(Px(-x)) y=(Px(-y)) width=(Px(2.0 * x)) height=(Px(2.0 * y)) rx="7"
                fill=(fill) stroke=(Tone::Grey.css()) {}
            @for (number, line) in self.lines.iter().enumerate() {
                text y=(Px(16.0 - y + LINE_HEIGHT * number as f64)) { (line) }
            }
        }
    }
}
