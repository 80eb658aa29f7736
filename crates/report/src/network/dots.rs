//! A large graph, as dots and lines.

use std::cmp::Reverse;

use maud::html;

use super::layout::{self, Point};
use super::{Drawn, node};
use crate::picture::{Drawing, MARGIN, Px};
use crate::{Tone, Width, text};

/// How many of the dots are named.
const HUBS: usize = 20;

impl Drawn<'_> {
    /// Draws dots. Each has its name, which is hidden unless it is a hub or is looked up.
    pub(super) fn dots(&self, mut points: Vec<Point>) -> Drawing {
        let (across, down) = (Width::Full.pixels(), 720.0);
        let halves = vec![[2.0 * MARGIN; 2]; points.len()];
        layout::stretch(&mut points, &halves, [across, down]);
        let hubs = self.hubs(&points);
        let radius = (90.0 / (points.len() as f64).sqrt()).clamp(1.5, 4.0);
        let faint = Px((15.0 / (self.links.len() as f64).sqrt()).clamp(0.2, 0.8));
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(|node| hubs.contains(node));
        let body = html! {
            g stroke-opacity=(faint) data-faint=(faint) {
                @for ((number, link), &((a, b), _)) in self.links.iter().zip(&self.springs) {
                    (link.draw_plainly(*number, (points[a], points[b])))
                }
            }
            g.dots {
                @for place in order {
                    @let (number, name) = self.nodes[place];
                    @let is_right = points[place][0] > across / 2.0;
                    (node(number, name, points[place], html! {
                        circle r=(Px(radius)) fill=[(!hubs.contains(&place)).then(|| Tone::Grey.css())] {}
                        text.hub[hubs.contains(&place)] x=(if is_right { -5 } else { 5 }) y="-3"
                            text-anchor=[is_right.then_some("end")] stroke="#fff" stroke-width="5" stroke-linejoin="round" paint-order="stroke"
                            display=[(!hubs.contains(&place)).then_some("none")] { (text::shorten(name, 200.0)) }
                    }))
                }
            }
        };
        Drawing { across, down, body }
    }

    /// The nodes with the most links, apart from those whose names would cover another's.
    fn hubs(&self, points: &[Point]) -> Vec<usize> {
        let mut degrees = vec![0; points.len()];
        for &((a, b), _) in &self.springs {
            (degrees[a], degrees[b]) = (degrees[a] + 1, degrees[b] + 1);
        }
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(|&node| Reverse(degrees[node]));
        let mut hubs: Vec<usize> = Vec::new();
        for node in order.into_iter().take(HUBS) {
            let is_clear = |&hub: &usize| {
                let room = text::width(self.nodes[hub].1) + text::width(self.nodes[node].1);
                let [x, y] = [0, 1].map(|axis| (points[hub][axis] - points[node][axis]).abs());
                x > 2.0 * room || y > 2.0 * text::SIZE
            };
            if hubs.iter().all(is_clear) {
                hubs.push(node);
            }
        }
        hubs
    }
}
