//! A graph whose edges carry marks, signs and strengths.

use maud::{Markup, html};

use crate::layout::{self, Point};
use crate::picture::{Key, MARGIN, Px};
use crate::{Picture, Tone, Width, text};

const LINE_HEIGHT: f64 = 14.0;

/// The pattern of a fragile link.
const DOTS: &str = "1.5 3";

/// With more links than this, their notes would hide them.
const MOST_NOTES: usize = 30;

/// Nodes and the links between them.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    /// The nodes' names.
    pub names: Vec<String>,
    /// How the nodes are drawn.
    pub nodes: Nodes,
    /// The links. One that does not join two different nodes is left out.
    pub links: Vec<Link>,
    /// What the links' tones mean. Those that no link has are left out.
    pub legend: Vec<(Tone, &'static str)>,
    /// What a link's strength is.
    pub strength: &'static str,
    /// What a dashed link is.
    pub dashed: &'static str,
}

/// How the nodes of a [`Network`] are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nodes {
    /// As boxes with their names, which is legible with up to about 80.
    Named,
    /// As dots, and the links without their marks.
    Dots,
}

/// An edge of a [`Network`].
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    /// The positions of its nodes among the names.
    pub ends: (usize, usize),
    /// The mark at each of them.
    pub marks: (Mark, Mark),
    /// Its colour.
    pub tone: Tone,
    /// From 0 to 1; it sets the thickness.
    pub strength: f64,
    /// Whether it is dashed.
    pub dashed: bool,
    /// Whether it is fragile, and so faint and dotted.
    pub fragile: bool,
    /// A few characters written on it, if the links are few.
    pub note: String,
    /// The words shown when it is pointed at.
    pub tooltip: String,
}

/// The end of a [`Link`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// A plain end.
    Tail,
    /// An open circle.
    Circle,
    /// An arrowhead.
    Arrow,
    /// A hollow arrowhead, for a direction that is in doubt.
    DoubtfulArrow,
}

/// A node's box, about its centre.
struct Label {
    lines: Vec<String>,
    half: Point,
}

impl Network {
    /// Lays out and draws the graph under a title.
    pub fn draw(&self, title: &str) -> Picture {
        let joins_two = |link: &&Link| {
            let (a, b) = link.ends;
            a != b && a.max(b) < self.names.len()
        };
        let links: Vec<&Link> = self.links.iter().filter(joins_two).collect();
        let (body, height) = match self.nodes {
            Nodes::Named => self.named(&links),
            Nodes::Dots => self.dots(&links),
        };
        Picture::new(title, Width::Full, height, body, &self.keys())
    }

    fn named(&self, links: &[&Link]) -> (Markup, f64) {
        let labels: Vec<Label> = self.names.iter().map(|name| Label::new(name)).collect();
        let radii: Vec<f64> = labels
            .iter()
            .map(|label| label.half[0].max(label.half[1]))
            .collect();
        let noted = links.len() <= MOST_NOTES;
        let points = layout::place_clearly(&radii, &pairs(links), if noted { 80.0 } else { 42.0 });
        let (transform, _, height) = fit(&points, &radii, 1.3);
        let rim = |from: usize, to: usize| labels[from].rim(points[from], points[to]);
        let ends = |&Link { ends: (a, b), .. }: &Link| (rim(a, b), rim(b, a));
        let lines: Vec<_> = links.iter().map(|link| ends(link)).collect();
        let spots = layout::note_spots(if noted { &lines } else { &[] });
        let body = html! {
            g transform=(transform) text-anchor="middle" {
                @for (link, &line) in links.iter().zip(&lines) { (link.draw(line)) }
                @for (link, spot) in links.iter().zip(spots) { (link.write_note(spot)) }
                @for ((name, label), point) in self.names.iter().zip(&labels).zip(&points) {
                    g transform={ "translate(" (Px(point[0])) " " (Px(point[1])) ")" } {
                        title { (name) }
                        (label.draw())
                    }
                }
            }
        };
        (body, height)
    }

    fn dots(&self, links: &[&Link]) -> (Markup, f64) {
        let radii = vec![4.0; self.names.len()];
        let points = layout::place(&radii, &pairs(links), 22.0);
        let (transform, scale, height) = fit(&points, &radii, 2.0);
        let body = html! {
            g transform=(transform) {
                @for link in links {
                    path d=(segment(points[link.ends.0], points[link.ends.1])) stroke=(link.tone.css())
                        stroke-width=(Px(0.4 * thickness(link.strength) / scale)) opacity=(if link.fragile { 0.2 } else { 0.55 }) {}
                }
                @for (name, point) in self.names.iter().zip(&points) {
                    circle cx=(Px(point[0])) cy=(Px(point[1])) r=(Px(2.4 / scale)) { title { (name) } }
                }
            }
        };
        (body, height)
    }

    fn keys(&self) -> Vec<Key<'_>> {
        let tones = self.legend.iter();
        let used = tones.filter(|(tone, _)| self.links.iter().any(|link| link.tone == *tone));
        let mut keys: Vec<Key> = used
            .map(|&(tone, label)| Key::line(label, tone, 2.5))
            .collect();
        keys.push(Key {
            label: self.strength,
            sample: html! { path d="M0-3.5h20v1H0zM0 1h20v3H0z" fill=(Tone::Grey.css()) {} },
        });
        if self.nodes == Nodes::Named && self.links.iter().any(|link| link.dashed) {
            keys.push(Key::dashed(self.dashed, Tone::Grey));
        }
        if self.links.iter().any(|link| link.fragile) {
            keys.push(Key {
                label: "fragile",
                sample: html! { path d="M0 0h20" stroke=(Tone::Grey.css()) stroke-width="1.5" stroke-dasharray=(DOTS) {} },
            });
        }
        let is_doubtful = |link: &Link| link.marks.1 == Mark::DoubtfulArrow;
        if self.nodes == Nodes::Named && self.links.iter().any(is_doubtful) {
            keys.push(Key {
                label: "direction in doubt",
                sample: html! { g stroke=(Tone::Grey.css()) { (Mark::DoubtfulArrow.draw(18.0, -1.0)) } },
            });
        }
        keys
    }
}

fn pairs(links: &[&Link]) -> Vec<(usize, usize)> {
    links.iter().map(|link| link.ends).collect()
}

/// The transform that centres a layout in the picture, its scale up to `largest`, and its height.
fn fit(points: &[Point], radii: &[f64], largest: f64) -> (String, f64, f64) {
    let across = Width::Full.pixels();
    let [[left, right], [top, bottom]] = layout::bounds(points, radii);
    let scale = ((across - 2.0 * MARGIN) / (right - left)).min(largest);
    let (x, y) = ((across - scale * (left + right)) / 2.0, 6.0 - scale * top);
    let transform = format!("translate({x:.1} {y:.1}) scale({scale:.4})");
    (transform, scale, scale * (bottom - top) + 20.0)
}

fn thickness(strength: f64) -> f64 {
    0.7 + 2.3 * strength.clamp(0.0, 1.0).powi(2)
}

fn segment(from: Point, to: Point) -> String {
    format!("M{:.1} {:.1}L{:.1} {:.1}", from[0], from[1], to[0], to[1])
}

impl Label {
    fn new(name: &str) -> Self {
        let lines = text::wrap(name);
        let height = LINE_HEIGHT * lines.len() as f64 / 2.0 + 5.0;
        let width = (text::widest(&lines, f64::INFINITY) / 2.0 + 6.0).max(13.0);
        let half = [width, height];
        Self { lines, half }
    }

    /// Where the line from the box's `centre` to `other` leaves it.
    fn rim(&self, centre: Point, other: Point) -> Point {
        let step = [0, 1].map(|axis| other[axis] - centre[axis]);
        let [x, y] = [0, 1].map(|axis| (self.half[axis] + 1.0) / step[axis].abs());
        [0, 1].map(|axis| centre[axis] + x.min(y).min(0.5) * step[axis])
    }

    fn draw(&self) -> Markup {
        let [x, y] = self.half;
        html! {
            rect x=(Px(-x)) y=(Px(-y)) width=(Px(2.0 * x)) height=(Px(2.0 * y)) rx="7"
                fill="#f5f7fa" stroke=(Tone::Grey.css()) {}
            @for (number, line) in self.lines.iter().enumerate() {
                text y=(Px(16.0 - y + LINE_HEIGHT * number as f64)) { (line) }
            }
        }
    }
}

impl Link {
    /// Draws along the x axis of a frame that is turned to point from one end to the other.
    fn draw(&self, (from, to): (Point, Point)) -> Markup {
        let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
        let (length, angle) = (dx.hypot(dy), dy.atan2(dx).to_degrees());
        let colour = self.tone.css();
        let (start, end) = (self.marks.0.length(), length - self.marks.1.length());
        html! {
            g transform={ "translate(" (Px(from[0])) " " (Px(from[1])) ") rotate(" (Px(angle)) ")" }
                stroke=(colour) fill=(colour)
            {
                title { (self.tooltip) }
                path d={ "M" (start) " 0H" (Px(end)) } stroke-width=(Px(thickness(self.strength)))
                    stroke-dasharray=[self.dashed.then_some("5 3").or(self.fragile.then_some(DOTS))] opacity="0.8" {}
                (self.marks.0.draw(0.0, 1.0))
                (self.marks.1.draw(length, -1.0))
            }
        }
    }

    fn write_note(&self, [x, y]: Point) -> Markup {
        let half = 0.42 * text::width(&self.note) + 1.5;
        html! {
            rect x=(Px(x - half)) y=(Px(y - 6.0)) width=(Px(2.0 * half)) height="12" rx="3" fill="#fff" {}
            text x=(Px(x)) y=(Px(y + 3.5)) font-size="10" { (self.note) }
        }
    }
}

impl Mark {
    /// How much of the line the mark replaces.
    fn length(self) -> f64 {
        match self {
            Self::Tail => 0.0,
            Self::Circle | Self::Arrow | Self::DoubtfulArrow => 9.0,
        }
    }

    /// Draws the mark with its tip at `tip`, and its body on the side that `inwards` (±1) gives.
    fn draw(self, tip: f64, inwards: f64) -> Markup {
        html! {
            @match self {
                Self::Tail => {}
                Self::Circle => {
                    circle cx=(Px(tip + 5.0 * inwards)) r="4" fill="#fff" stroke-width="1.6" {}
                }
                Self::Arrow => {
                    path d={ "M" (Px(tip)) " 0l" (11.0 * inwards) " 5v-10z" } stroke="none" {}
                }
                Self::DoubtfulArrow => {
                    path d={ "M" (Px(tip + inwards)) " 0l" (9.0 * inwards) " 4v-8z" } fill="#fff" {}
                }
            }
        }
    }
}
