//! A graph whose edges carry marks, signs and strengths.

mod dots;
mod groups;
mod layout;
mod link;
mod named;

use std::ops::Range;

use maud::{Markup, html};

use crate::legend::Key;
use crate::picture::Px;
use crate::{Picture, Tone, Width};
use layout::{Point, Spring};
pub use link::{Link, Mark};

/// How much of its colour a group's nodes have.
const TINT: f64 = 0.35;

/// A graph with more nodes or links is drawn as dots, without marks.
const MOST_NAMED: (usize, usize) = (80, 400);

/// With fewer nodes, the eye needs no help to find groups.
const FEWEST_GROUPED: usize = 15;

/// With more links than this, their notes would hide them.
const MOST_NOTES: usize = 30;

/// Nodes and the links between them. On a page it has a search box and a slider.
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    /// The nodes' names. A node without links can be looked up, but is not drawn.
    pub names: Vec<String>,
    /// The links. One that does not join two different nodes is left out.
    pub links: Vec<Link>,
    /// What the links' tones mean. Those that no link has are left out.
    pub legend: Vec<(Tone, &'static str)>,
    /// What a link's level is, such as "frequency".
    pub level: &'static str,
}

/// The nodes that have links, and those links between their positions, the weakest first.
struct Drawn<'a> {
    nodes: Vec<(usize, &'a String)>,
    links: Vec<(usize, &'a Link)>,
    springs: Vec<Spring>,
    groups: Vec<Vec<usize>>,
}

impl Network {
    /// Whether it is small enough to be drawn with every name and mark.
    pub fn is_named(&self) -> bool {
        self.drawn(0..0).is_small()
    }

    /// Lays out and draws the graph under a title.
    pub fn draw(&self, title: &str) -> Picture {
        let drawn = self.drawn(0..0);
        let points = layout::arrange(drawn.nodes.len(), &drawn.springs, &drawn.groups);
        let keys = self.keys(&drawn);
        let picture = match drawn.is_small() {
            true => Picture::new(title, Width::Full, keys, |across| {
                drawn.named(&points, across)
            }),
            false => Picture::scaled(title, Width::Full, keys, drawn.dots(points)),
        };
        picture.with_controls(self.controls())
    }

    /// A place for every node, for a caller who draws the graph itself.
    pub fn positions(&self) -> Vec<[f64; 2]> {
        let drawn = self.drawn(0..self.names.len());
        let mut points = layout::arrange(drawn.nodes.len(), &drawn.springs, &drawn.groups);
        if drawn.is_small() {
            let (halves, size) = (vec![[22.0; 2]; points.len()], [800.0; 2]);
            layout::stretch(&mut points, &halves, size);
            layout::clear(&mut points, &halves, &drawn.springs, size, 26.0);
        }
        points
    }

    /// The `kept` nodes are in it even without links.
    fn drawn(&self, kept: Range<usize>) -> Drawn<'_> {
        let joins_two = |(_, Link { ends: (a, b), .. }): &(usize, &Link)| {
            a != b && *a.max(b) < self.names.len()
        };
        let mut links: Vec<_> = self.links.iter().enumerate().filter(joins_two).collect();
        links.sort_by(|a, b| a.1.strength.total_cmp(&b.1.strength));
        let mut numbers = Vec::from_iter(links.iter().flat_map(|link| <[_; 2]>::from(link.1.ends)));
        numbers.extend(kept);
        numbers.sort_unstable();
        numbers.dedup();
        let position = |number| numbers.partition_point(|&other| other < number);
        let spring = |(_, link): &(usize, &Link)| {
            let ends = (position(link.ends.0), position(link.ends.1));
            let trust = if link.fragile { 0.5 } else { 1.0 };
            (ends, trust * link.strength.clamp(0.02, 1.0))
        };
        let mut drawn = Drawn {
            groups: Vec::new(),
            nodes: numbers
                .iter()
                .map(|&number| (number, &self.names[number]))
                .collect(),
            springs: links.iter().map(spring).collect(),
            links,
        };
        if drawn.is_small() && numbers.len() >= FEWEST_GROUPED {
            drawn.groups = groups::find(numbers.len(), &drawn.springs);
            drawn.groups.truncate(Tone::SERIES);
        }
        drawn
    }

    fn keys(&self, drawn: &Drawn) -> Vec<Key> {
        let any = |test: &dyn Fn(&Link) -> bool| self.links.iter().any(test);
        let used = (self.legend.iter()).filter(|(tone, _)| any(&|link| link.tone == *tone));
        let mut keys = Vec::from_iter(used.map(|&(tone, label)| Key::line(label, tone)));
        let steps =
            html! { path d="M0-.5h8v-1h8v-1h8v5h-8v-1h-8v-1h-8z" fill=(Tone::Grey.css()) {} };
        keys.push(Key::new("thicker is stronger", steps));
        keys.extend(any(&|link| link.fragile).then(Link::fragile_key));
        let marks = [
            (Mark::Arrow, "direction"),
            (Mark::DoubtfulArrow, "direction in doubt"),
            (Mark::Circle, "end left open"),
        ];
        for (mark, label) in marks.into_iter().filter(|_| drawn.is_small()) {
            keys.extend(
                any(&|link| link.marks.0 == mark || link.marks.1 == mark).then(|| mark.key(label)),
            );
        }
        if drawn.is_noted() {
            keys.push(Key::new(
                self.level,
                html! { text y="4" font-size="11" { "0.00" } },
            ));
        }
        if !drawn.groups.is_empty() {
            keys.push(Key::patch(
                "each tint: a closely linked group",
                Tone::Series(2),
                TINT,
            ));
        }
        keys
    }

    fn controls(&self) -> Markup {
        html! {
            div.controls #graph {
                input type="search" list="variables" placeholder="Find a variable, or click one" aria-label="Find a variable";
                datalist #variables { @for name in &self.names { option value=(name) {} } }
                label {
                    "Hide edges below " span { (self.level) }
                    input type="range" min="0" max="1" step="0.01" value="0" autocomplete="off";
                    output { "0.00" }
                }
            }
            div.found aria-live="polite" { p {} div {} }
        }
    }
}

impl Drawn<'_> {
    fn is_small(&self) -> bool {
        self.nodes.len() <= MOST_NAMED.0 && self.links.len() <= MOST_NAMED.1
    }

    /// The opacity of a weak link: the more links, the less they may hide.
    fn faintness(&self) -> f64 {
        (3.0 / (self.links.len() as f64).sqrt()).clamp(0.25, 0.6)
    }

    fn is_noted(&self) -> bool {
        self.links.len() <= MOST_NOTES
    }
}

fn node(number: usize, name: &str, [x, y]: Point, contents: Markup) -> Markup {
    html! {
        g data-node=(number) data-tip=(name) transform={ "translate(" (Px(x)) " " (Px(y)) ")" } { (contents) }
    }
}
