//! Where the nodes of a graph go: a force simulation from fixed starts.

use fjadra::{Collide, Link, ManyBody, Node, PositionX, PositionY, SimulationBuilder};

use crate::scale::extent;

pub(crate) type Point = [f64; 2];

/// A layout is made taller rather than wider than this, at which its names would be too small.
const MOST_WIDTH: f64 = 1080.0;

/// The space that a node keeps from links that pass it.
const CLEARANCE: f64 = 12.0;

/// Places discs of these radii so that linked ones are about `gap` apart, and wider than tall.
pub(crate) fn place(radii: &[f64], links: &[(usize, usize)], gap: f64) -> Vec<Point> {
    simulate(radii, links, gap, 0)
}

/// Where the nodes of a graph with these `links` go, for a caller who draws it.
pub fn positions(nodes: usize, links: &[(usize, usize)]) -> Vec<[f64; 2]> {
    let place = if nodes <= 80 { place_clearly } else { place };
    place(&vec![20.0; nodes], links, 60.0)
}

/// Like [`place`], but slower and for reading: nodes are moved off the links that pass them, and
/// since a simulation can settle in a tangle, the best of several starts is kept.
pub(crate) fn place_clearly(radii: &[f64], links: &[(usize, usize)], gap: f64) -> Vec<Point> {
    let starts = (800 / (radii.len() + links.len()).max(1)).clamp(1, 12);
    let layout = |start| {
        let mut points = simulate(radii, links, gap, start);
        narrow(&mut points, radii);
        for _ in 0..60 {
            step_off_links(&mut points, radii, links);
            step_apart(&mut points, radii, 0.7 * gap);
            for (point, radius) in points.iter_mut().zip(radii) {
                let reach = (MOST_WIDTH / 2.0 - radius).max(0.0);
                point[0] = point[0].clamp(-reach, reach);
            }
        }
        points
    };
    let best = (0..starts)
        .map(layout)
        .min_by_key(|points| tangles(points, radii, links));
    best.unwrap_or_default()
}

/// For each line, the spot nearest to its middle that is clear of other lines and earlier spots.
pub(crate) fn note_spots(lines: &[(Point, Point)]) -> Vec<Point> {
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

/// The least and greatest x and y that discs at `points` reach.
pub(crate) fn bounds(points: &[Point], radii: &[f64]) -> [[f64; 2]; 2] {
    [0, 1].map(|axis| {
        let reach = |(point, radius): (&Point, &f64)| [point[axis] - radius, point[axis] + radius];
        extent(points.iter().zip(radii).flat_map(reach))
    })
}

fn simulate(radii: &[f64], links: &[(usize, usize)], gap: f64, start: usize) -> Vec<Point> {
    // Vogel's spiral spreads the nodes evenly, and each start turns by another angle.
    let spiral = (0..radii.len()).map(|node| {
        let (sin, cos) = (node as f64 * (2.399_963 + 0.53 * start as f64)).sin_cos();
        let radius = 0.5 * gap * (node as f64 + 0.5).sqrt();
        Node::default().position(radius * cos, radius * sin)
    });
    let lengths: Vec<f64> = links
        .iter()
        .map(|&(a, b)| radii[a] + radii[b] + gap)
        .collect();
    let typical = gap + 2.0 * radii.iter().sum::<f64>() / radii.len().max(1) as f64;
    let springs = Link::new(links.iter().copied())
        .distance(move |_: &_, link: usize| lengths[link])
        .iterations(2);
    let mut simulation = SimulationBuilder::default()
        .build(spiral)
        .add_force("links", springs)
        .add_force(
            "charge",
            ManyBody::new().strength(-0.075 * typical * typical),
        )
        .add_force("x", PositionX::new().strength(0.06))
        .add_force("y", PositionY::new().strength(0.11));

    // Nodes must pass through each other to untangle, so they become solid only later.
    simulation.tick(110);
    let radii = radii.to_vec();
    let solid = Collide::new().radius(move |node| radii[node] + 0.3 * gap);
    let mut simulation = simulation.add_force("solid", solid);
    simulation.tick(70);
    simulation.positions().collect()
}

/// Centres the points, and squeezes them into [`MOST_WIDTH`] with little loss of area.
fn narrow(points: &mut [Point], radii: &[f64]) {
    let [[left, right], _] = bounds(points, radii);
    let squeeze = (MOST_WIDTH / (right - left)).min(1.0);
    for [x, y] in points {
        *x = squeeze * (*x - (left + right) / 2.0);
        *y /= squeeze.powf(0.7);
    }
}

/// A link that runs behind a node would seem to end there, so the two give way to each other.
fn step_off_links(points: &mut [Point], radii: &[f64], links: &[(usize, usize)]) {
    for &(a, b) in links {
        for (node, radius) in radii.iter().enumerate() {
            let Some(offset) = offset(points, (a, b), node) else {
                continue;
            };
            let overlap = (radius + CLEARANCE - offset.abs()).max(0.0) * offset.signum();
            let ([x, y], _) = direction(points[a], points[b]);
            for (moved, share) in [(node, 0.4), (a, -0.2), (b, -0.2)] {
                shift(&mut points[moved], [-y, x], share * overlap);
            }
        }
    }
}

fn step_apart(points: &mut [Point], radii: &[f64], gap: f64) {
    for a in 0..points.len() {
        for b in 0..a {
            let (along, distance) = direction(points[a], points[b]);
            let overlap = (radii[a] + radii[b] + gap - distance).max(0.0);
            shift(&mut points[a], along, -overlap / 2.0);
            shift(&mut points[b], along, overlap / 2.0);
        }
    }
}

/// Counts the links that cross, and more heavily those that run through a third node.
fn tangles(points: &[Point], radii: &[f64], links: &[(usize, usize)]) -> usize {
    let parts = |link, (c, d)| side(points, link, c) * side(points, link, d) < -1e-6;
    let count = |&link: &(usize, usize)| {
        let crosses = |&&other: &&(usize, usize)| parts(link, other) && parts(other, link);
        let is_covered = |&node: &usize| {
            offset(points, link, node).is_some_and(|offset| offset.abs() < radii[node])
        };
        links.iter().filter(crosses).count() + 8 * (0..points.len()).filter(is_covered).count()
    };
    links.iter().map(count).sum()
}

/// The signed distance of a node from a link, if it lies between the link's ends.
fn offset(points: &[Point], (a, b): (usize, usize), node: usize) -> Option<f64> {
    let ([x, y], [ax, ay], [bx, by]) = (points[node], points[a], points[b]);
    let is_between = (x - ax) * (x - bx) + (y - ay) * (y - by) < 0.0;
    is_between.then(|| side(points, (a, b), node))
}

/// The signed distance of a node from the line through a link.
fn side(points: &[Point], (a, b): (usize, usize), node: usize) -> f64 {
    let ([x, y], _) = direction(points[a], points[b]);
    x * (points[node][1] - points[a][1]) - y * (points[node][0] - points[a][0])
}

/// The unit vector from one point to another, and their distance.
fn direction(from: Point, to: Point) -> (Point, f64) {
    let (x, y) = (to[0] - from[0], to[1] - from[1]);
    let length = x.hypot(y).max(f64::MIN_POSITIVE);
    ([x / length, y / length], length)
}

fn shift(point: &mut Point, direction: Point, distance: f64) {
    *point = [
        point[0] + distance * direction[0],
        point[1] + distance * direction[1],
    ];
}
