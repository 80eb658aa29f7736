//! An edge of a network, with its marks.

use maud::{Markup, html};

use super::layout::Point;
use crate::legend::Key;
use crate::picture::Px;
use crate::{Tone, text};

/// The pattern of a fragile link.
const DASHES: &str = "4 4";

/// An edge of a [`Network`](crate::Network).
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    /// The positions of its nodes among the names.
    pub ends: (usize, usize),
    /// The mark at each of them.
    pub marks: (Mark, Mark),
    /// Its colour.
    pub tone: Tone,
    /// From 0 to 1. It sets the thickness, and how closely the nodes lie.
    pub strength: f64,
    /// From 0 to 1. A page's slider hides the links below a level.
    pub level: f64,
    /// Whether it is fragile, and so dashed.
    pub fragile: bool,
    /// A few characters written on it, if the links are few.
    pub note: String,
    /// The lines shown when it is pointed at. The first names it.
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

impl Link {
    /// Draws the link numbered `number` with its marks, along the x axis of a frame that is turned
    /// to point from one end to the other.
    pub(super) fn draw(&self, number: usize, (from, to): (Point, Point), faintness: f64) -> Markup {
        let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
        let (length, angle) = (dx.hypot(dy), dy.atan2(dx).to_degrees());
        let weight = self.strength.clamp(0.0, 1.0).powi(2);
        let (thickness, opacity) = (0.9 + 4.1 * weight, (faintness + weight).min(1.0));
        let size = 0.75 + thickness / 10.0;
        let start = self.marks.0.length() * size;
        let end = (length - self.marks.1.length() * size).max(start);
        let colour = self.tone.css();
        let marks = html! {
            g transform={ "translate(" (Px(from[0])) " " (Px(from[1])) ") rotate(" (Px(angle)) ")" }
                stroke=(colour) fill=(colour) opacity=(Px(opacity))
            {
                // A thin line is hard to point at.
                path d={ "M0 0H" (Px(length)) } stroke-width="9" stroke-opacity="0" {}
                path d={ "M" (Px(start)) " 0H" (Px(end)) } stroke-width=(Px(thickness))
                    stroke-dasharray=[self.fragile.then_some(DASHES)] {}
                (self.marks.0.draw(0.0, size))
                (self.marks.1.draw(length, -size))
            }
        };
        self.group(number, marks)
    }

    /// Draws it as one of very many, without marks.
    pub(super) fn draw_plainly(&self, number: usize, (from, to): (Point, Point)) -> Markup {
        let line = html! {
            path d={ "M" (Px(from[0])) " " (Px(from[1])) " " (Px(to[0])) " " (Px(to[1])) }
                stroke=(self.tone.css()) stroke-width=(Px(0.3 + 1.5 * self.strength.clamp(0.0, 1.0)))
                stroke-dasharray=[self.fragile.then_some("2 3")] {}
        };
        self.group(number, line)
    }

    fn group(&self, number: usize, contents: Markup) -> Markup {
        html! {
            g data-link=(number) data-ends={ (self.ends.0) " " (self.ends.1) }
                data-level=(format!("{:.4}", self.level)) data-tip=(self.tooltip) { (contents) }
        }
    }

    pub(super) fn write_note(&self, number: usize, [x, y]: Point) -> Markup {
        let half = 0.42 * text::width(&self.note) + 2.0;
        let note = html! {
            rect x=(Px(x - half)) y=(Px(y - 6.5)) width=(Px(2.0 * half)) height="13" rx="3" fill="#fff" {}
            text x=(Px(x)) y=(Px(y + 4.0)) font-size="11" { (self.note) }
        };
        self.group(number, note)
    }

    pub(super) fn fragile_key() -> Key {
        let sample = html! {
            path d="M0 0h24" stroke=(Tone::Grey.css()) stroke-width="2" stroke-dasharray=(DASHES) {}
        };
        Key::new("fragile edge", sample)
    }
}

impl Mark {
    /// How much of the line the mark replaces.
    fn length(self) -> f64 {
        match self {
            Self::Tail => 0.0,
            Self::Circle | Self::Arrow | Self::DoubtfulArrow => 10.0,
        }
    }

    /// Draws the mark with its tip at `tip`. The sign of `size` gives the side of its body.
    fn draw(self, tip: f64, size: f64) -> Markup {
        let head = html! {
            "M" (Px(tip + size)) " 0l" (Px(9.5 * size)) " " (Px(4.2 * size)) "v" (Px(-8.4 * size)) "z"
        };
        html! {
            @match self {
                Self::Tail => {}
                Self::Circle => {
                    circle cx=(Px(tip + 5.5 * size)) r=(Px(4.2 * size.abs())) fill="#fff" stroke-width="1.5" {}
                }
                Self::Arrow => { path d=(head) {} }
                Self::DoubtfulArrow => { path d=(head) fill="#fff" stroke-width="1.2" {} }
            }
        }
    }

    pub(super) fn key(self, label: &str) -> Key {
        let grey = Tone::Grey.css();
        let sample = html! {
            g stroke=(grey) fill=(grey) { path d="M0 0h14" stroke-width="2" {} (self.draw(24.0, -1.0)) }
        };
        Key::new(label, sample)
    }
}
