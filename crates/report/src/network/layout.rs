//! Where the nodes of a graph go: a force simulation from fixed starts, fitted to a canvas.

use std::collections::BTreeMap;

use fjadra::{Link, ManyBody, Node, PositionX, PositionY, SimulationBuilder};

use crate::scale::extent;

pub(super) type Point = [f64; 2];

/// Two nodes, and how strongly they pull each other, from 0 to 1.
pub(super) type Spring = ((usize, usize), f64);

/// The space that a node keeps from links that pass it.
const CLEARANCE: f64 = 7.0;

/// Places nodes so that those with strong links, or of one group, lie together. Since a simulation
/// can settle in a tangle, a small graph gets the best of several starts.
pub(super) fn arrange(nodes: usize, springs: &[Spring], groups: &[Vec<usize>]) -> Vec<Point> {
    let group = |node| groups.iter().position(|group| group.contains(&node));
    let mut springs = embedded(nodes, springs);
    for ((a, b), pull) in &mut springs {
        *pull *= if group(*a) == group(*b) { 1.0 } else { 0.25 };
    }
    let springs = &springs;
    let starts = (1500 / (nodes + springs.len()).max(1)).clamp(1, 12);
    let layouts = (0..starts).map(|start| simulate(nodes, springs, start));
    let mut scored = Vec::from_iter(layouts.map(|points| match starts {
        1 => (0.0, points),
        _ => (crossings(&points, springs), points),
    }));
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored.swap_remove(0).1
}

/// A link pulls the harder the more its nodes share other strong links. That draws groups together,
/// which the many weak links between them would blur.
pub(super) fn embedded(nodes: usize, springs: &[Spring]) -> Vec<Spring> {
    let mut neighbours = vec![BTreeMap::new(); nodes];
    for &((a, b), pull) in springs {
        neighbours[a].insert(b, pull);
        neighbours[b].insert(a, pull);
    }
    let embed = |&((a, b), pull): &Spring| {
        let detour = |(via, first): (&usize, &f64)| Some(first * neighbours[b].get(via)?);
        let shared: f64 = neighbours[a].iter().filter_map(detour).sum();
        ((a, b), (pull * (1.0 + shared)).powi(3))
    };
    springs.iter().map(embed).collect()
}

fn simulate(nodes: usize, springs: &[Spring], start: usize) -> Vec<Point> {
    // Vogel's spiral spreads the nodes evenly, and each start turns by another angle.
    let spiral = (0..nodes).map(|node| {
        let (sin, cos) = (node as f64 * (2.399_963 + 0.53 * start as f64)).sin_cos();
        let radius = 20.0 * (node as f64 + 0.5).sqrt();
        Node::default().position(radius * cos, radius * sin)
    });
    // A node's pull is shared among its links by their strength, or a hub would be torn about.
    let mut totals = vec![0.0; nodes];
    for &((a, b), pull) in springs {
        (totals[a], totals[b]) = (totals[a] + pull, totals[b] + pull);
    }
    let share = |&((a, b), pull): &Spring| pull / f64::min(totals[a], totals[b]);
    let shares: Vec<f64> = springs.iter().map(share).collect();
    let links = Link::new(springs.iter().map(|spring| spring.0))
        .distance(30.0)
        .strength(move |_: &_, link: usize| shares[link]);
    let mut simulation = SimulationBuilder::default()
        .build(spiral)
        .add_force("links", links)
        .add_force("charge", ManyBody::new().strength(-200.0))
        .add_force("x", PositionX::new().strength(0.06))
        .add_force("y", PositionY::new().strength(0.1));
    simulation.tick(180);
    simulation.positions().collect()
}

/// The crossings of links, weighted by their strengths.
fn crossings(points: &[Point], springs: &[Spring]) -> f64 {
    let parts = |link, (c, d)| side(points, link, c) * side(points, link, d) < -1e-6;
    let crossed = |(place, &(link, pull)): (usize, &Spring)| {
        let earlier = springs[..place].iter();
        let crossing = earlier.filter(|other| parts(link, other.0) && parts(other.0, link));
        crossing.map(|other| pull * other.1).sum::<f64>()
    };
    springs.iter().enumerate().map(crossed).sum()
}

/// Stretches `points` so that boxes of these half-sizes around them fill a canvas of `size`.
pub(super) fn stretch(points: &mut [Point], halves: &[Point], size: Point) {
    for axis in 0..2 {
        let [low, high] = extent(points.iter().map(|point| point[axis]));
        for (point, half) in points.iter_mut().zip(halves) {
            let share = (point[axis] - low + 0.5) / (high - low + 1.0);
            point[axis] = half[axis] + share * (size[axis] - 2.0 * half[axis]);
        }
    }
}

/// Moves the boxes `gap` apart and off the links that pass them, within the canvas. The
/// `springs` are in ascending order of their pull.
pub(super) fn clear(
    points: &mut [Point],
    halves: &[Point],
    springs: &[Spring],
    size: Point,
    gap: f64,
) {
    const ROUNDS: usize = 100;
    // A dense graph would lose its shape in making way for every link.
    let strongest = &springs[springs.len().saturating_sub(20 + points.len())..];
    for round in 0..ROUNDS {
        if round < ROUNDS / 2 {
            step_off_links(points, halves, strongest);
        }
        step_apart(points, halves, gap);
        for (point, half) in points.iter_mut().zip(halves) {
            *point = [0, 1].map(|axis| point[axis].min(size[axis] - half[axis]).max(half[axis]));
        }
    }
}

/// A link that runs behind a node would seem to end there, so the two give way to each other.
fn step_off_links(points: &mut [Point], halves: &[Point], springs: &[Spring]) {
    for &((a, b), _) in springs {
        for (node, half) in halves.iter().enumerate() {
            let Some(offset) = offset(points, (a, b), node) else {
                continue;
            };
            let [x, y] = direction(points[a], points[b]);
            let reach = half[0] * y.abs() + half[1] * x.abs() + CLEARANCE;
            let overlap = (reach - offset.abs()).max(0.0) * offset.signum();
            for (moved, share) in [(node, 0.3), (a, -0.15), (b, -0.15)] {
                shift(&mut points[moved], [-y, x], share * overlap);
            }
        }
    }
}

/// Boxes that are too near part along the line between their centres.
fn step_apart(points: &mut [Point], halves: &[Point], gap: f64) {
    for a in 0..points.len() {
        for b in 0..a {
            let overlaps = [0, 1].map(|axis| {
                halves[a][axis] + halves[b][axis] + gap - (points[a][axis] - points[b][axis]).abs()
            });
            let overlap = overlaps[0].min(overlaps[1]);
            if overlap > 0.0 {
                // The slant lets two boxes at one edge of the canvas slide past each other.
                let along = direction(points[a], [points[b][0] + 0.1, points[b][1] + 0.1]);
                shift(&mut points[a], along, -overlap / 2.0);
                shift(&mut points[b], along, overlap / 2.0);
            }
        }
    }
}

/// For each line, the spot nearest to its middle that is clear of other lines and earlier spots.
pub(super) fn note_spots(lines: &[(Point, Point)]) -> Vec<Point> {
    let mut spots: Vec<Point> = Vec::new();
    for &(from, to) in lines {
        let along = |share: f64| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
        let clashes = |&spot: &Point| {
            let overlaps = |other: &&Point| {
                (other[0] - spot[0]).abs() < 32.0 && (other[1] - spot[1]).abs() < 14.0
            };
            let passes = |&&(a, b): &&(Point, Point)| {
                offset(&[a, b, spot], (0, 1), 2).is_some_and(|offset| offset.abs() < 14.0)
            };
            3 * spots.iter().filter(overlaps).count() + lines.iter().filter(passes).count()
        };
        let candidates = [0.5, 0.4, 0.6, 0.3, 0.7, 0.22].map(along);
        spots.extend(candidates.into_iter().min_by_key(clashes));
    }
    spots
}

/// The signed distance of a node from a link, if it lies between the link's ends.
fn offset(points: &[Point], (a, b): (usize, usize), node: usize) -> Option<f64> {
    let ([x, y], [ax, ay], [bx, by]) = (points[node], points[a], points[b]);
    let is_between = (x - ax) * (x - bx) + (y - ay) * (y - by) < 0.0;
    is_between.then(|| side(points, (a, b), node))
}

/// The signed distance of a node from the line through a link.
fn side(points: &[Point], (a, b): (usize, usize), node: usize) -> f64 {
    let [x, y] = direction(points[a], points[b]);
    x * (points[node][1] - points[a][1]) - y * (points[node][0] - points[a][0])
}

/// The unit vector from one point to another.
fn direction(from: Point, to: Point) -> Point {
    let (x, y) = (to[0] - from[0], to[1] - from[1]);
    let length = x.hypot(y).max(f64::MIN_POSITIVE);
    [x / length, y / length]
}

fn shift(point: &mut Point, direction: Point, distance: f64) {
    *point = [0, 1].map(|axis| point[axis] + distance * direction[axis]);
}
