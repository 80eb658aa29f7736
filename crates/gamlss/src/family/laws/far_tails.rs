//! A tail's probability from the density alone, for where a distribution function underflows or
//! would need too many terms.

use super::{Law, Support, Theta};
use crate::family::symbolic::{Graph, Machine, Program, VARIABLES};

/// The nodes' distances from the start grow by this factor, over this range of its own size.
const GROWTH: f64 = 1.02;
const DISTANCES: [f64; 2] = [1e-12, 1e8];

/// ln P(Y lies from `start` to `end`), with both included, to about four digits. The log-density
/// is taken as straight between nodes.
pub(in crate::family) fn ln_mass(law: &dyn Law, theta: Theta<f64>, start: f64, end: f64) -> f64 {
    let nodes = nodes(law.support(), theta, start, end);
    let ln_densities = ln_densities(law, theta, &nodes);
    let mut points: Vec<(f64, f64)> = nodes.into_iter().zip(ln_densities).collect();
    points.retain(|(_, ln)| ln.is_finite());
    let highest = points
        .iter()
        .fold(f64::MIN, |most, point| most.max(point.1));
    let is_discrete = law.support().is_discrete();
    let segment = |pair: &[(f64, f64)]| {
        let [(from, ln_from), (to, ln_to)] = [pair[0], pair[1]];
        let (gap, rise) = ((to - from).abs(), ln_to - ln_from);
        let [from, to] = [ln_from, ln_to].map(|ln| (ln - highest).exp());
        match is_discrete {
            _ if rise.abs() < 1e-7 => from * gap,
            true if gap == 1.0 => from,
            true => (to - from) / (rise / gap).exp_m1(),
            false => (to - from) / (rise / gap),
        }
    };
    let last = points.last().filter(|_| is_discrete);
    let last = last.map_or(0.0, |point| (point.1 - highest).exp());
    highest + (points.windows(2).map(segment).sum::<f64>() + last).ln()
}

fn nodes(support: Support, theta: Theta<f64>, start: f64, end: f64) -> Vec<f64> {
    let size = match support {
        Support::Real => (start - theta.mu).abs(),
        _ => start,
    };
    let distances = std::iter::successors(Some(DISTANCES[0]), |last| Some(last * GROWTH));
    let place = |distance: f64| match end.is_finite() {
        true => (start + end * distance) / (1.0 + distance),
        false => start + (size * distance).copysign(end),
    };
    let inner = distances.take_while(|&distance| distance < DISTANCES[1]);
    let mut nodes: Vec<f64> = [0.0].into_iter().chain(inner).map(place).collect();
    if support.is_discrete() {
        nodes.push(end);
        nodes.iter_mut().for_each(|node| *node = node.round());
    }
    nodes.retain(|&node| support.contains(node, theta.trials));
    nodes.dedup();
    nodes
}

fn ln_densities(law: &dyn Law, theta: Theta<f64>, y: &[f64]) -> Vec<f64> {
    if y.is_empty() {
        return Vec::new();
    }
    let graph = Graph::new();
    let symbols = Theta::new(
        std::array::from_fn(|k| graph.input(k)),
        graph.constant(theta.trials),
    );
    let formula = law.log_density(graph.input(VARIABLES), symbols);
    let inputs: [&[f64]; 5] = [&[theta.mu], &[theta.sigma], &[theta.nu], &[theta.tau], y];
    let mut machine = Machine::default();
    Program::new(&graph, &[formula]).run(y.len(), &inputs, None, &mut machine);
    machine.results.column(0).to_vec()
}
