//! Data from a known graph.

mod observe;
mod options;
mod structure;
#[cfg(test)]
mod tests;

use dataset::Table;
use graph_core::{EdgeKind, Graph, GraphClass, NamedGraph};
use numerics::simd::axpy;
use rand::RngExt;
use rand::seq::{SliceRandom, index};
use resample::{Purpose, Seed, Stream};

pub use options::{Error, Noise, Options, Structure};

/// A table, and the graph over its columns that generated it.
#[derive(Debug, Clone)]
pub struct Simulated {
    /// Columns named `X1`, `X2`, ….
    pub table: Table,
    /// The generating graph. Latent nodes come after those of the columns.
    pub truth: Graph,
}

impl Simulated {
    /// The truth with its nodes' names; the latent ones are `L1`, `L2`, ….
    pub fn named_truth(&self) -> NamedGraph {
        let latents = (1..).map(|number| format!("L{number}"));
        let names = self.table.names().map(str::to_owned).chain(latents);
        NamedGraph::new(names.take(self.truth.nodes()).collect(), self.truth.clone())
    }
}

/// An edge and its weight.
type Link = (usize, usize, f64);

/// Draws from a linear structural equation model on a random DAG.
///
/// The columns are shuffled and standardised, so that neither their order nor their variances
/// give the causal order away.
pub fn dag(options: &Options, seed: Seed) -> Result<Simulated, Error> {
    let nodes = options.variables.saturating_add(options.latents);
    options.check(nodes)?;
    let stream = &mut seed.stream(Purpose::Simulation, 0, 0);
    let mut links = Vec::new();
    for latent in options.variables..nodes {
        let effects = index::sample_array::<_, 2>(stream, options.variables);
        let effects = effects.expect("there are two variables");
        links.extend(effects.map(|effect| (latent, effect, weight(options, stream))));
    }
    links.extend(weighted_links(options, stream));
    let mut columns = noise(options, nodes, stream);
    for &(parent, child, weight) in &links {
        let [parent, child] = columns
            .get_disjoint_mut([parent, child])
            .expect("an edge joins two nodes");
        axpy(weight, parent, child);
    }
    let edges = links
        .iter()
        .map(|link| (link.0, EdgeKind::Directed, link.1));
    columns.truncate(options.variables);
    Ok(Simulated {
        truth: Graph::from_edges(GraphClass::Dag, nodes, edges),
        table: observe::table(columns, options, stream),
    })
}

/// Draws from a Gaussian graphical model on a random undirected graph.
///
/// The precision matrix is I − W. An edge of weight w between nodes whose absolute weights sum to
/// dᵢ and dⱼ has the partial correlation Wᵢⱼ = c·w/√(dᵢdⱼ), which bounds W's spectrum by c.
/// That is 0.9 times the largest weight, or 0.9 if that is above 1.
pub fn ggm(options: &Options, seed: Seed) -> Result<Simulated, Error> {
    const SERIES_TERMS: u32 = 100;

    options.check(options.variables.saturating_mul(3))?;
    let stream = &mut seed.stream(Purpose::Simulation, 0, 0);
    let links = weighted_links(options, stream);
    let bound = 0.9 * options.max_weight.min(1.0);
    let mut strength = vec![0.0; options.variables];
    for &(a, b, weight) in &links {
        strength[a] += weight.abs();
        strength[b] += weight.abs();
    }

    // The binomial series of (I − W)^(−1/2), by Horner's rule, needs only sparse products.
    let noise = noise(options, options.variables, stream);
    let (mut columns, mut next) = (noise.clone(), noise.clone());
    for k in (1..=SERIES_TERMS).rev().map(f64::from) {
        next.clone_from(&noise);
        for &(a, b, weight) in &links {
            let partial = bound * weight / (strength[a] * strength[b]).sqrt();
            let factor = partial * (k - 0.5) / k;
            axpy(factor, &columns[a], &mut next[b]);
            axpy(factor, &columns[b], &mut next[a]);
        }
        std::mem::swap(&mut columns, &mut next);
    }
    let edges = links
        .iter()
        .map(|link| (link.0, EdgeKind::Undirected, link.1));
    Ok(Simulated {
        truth: Graph::from_edges(GraphClass::Undirected, options.variables, edges),
        table: observe::table(columns, options, stream),
    })
}

/// Random edges between shuffled nodes, each node's incoming ones before its outgoing ones.
fn weighted_links(options: &Options, stream: &mut Stream) -> Vec<Link> {
    let mut order: Vec<usize> = (0..options.variables).collect();
    order.shuffle(stream);
    let pairs = structure::pairs(options.structure, options.variables, options.degree, stream);
    let link =
        |(later, earlier): (usize, usize)| (order[earlier], order[later], weight(options, stream));
    pairs.into_iter().map(link).collect()
}

fn weight(options: &Options, stream: &mut Stream) -> f64 {
    let size = stream.random_range(options.min_weight..=options.max_weight);
    if stream.random() { size } else { -size }
}

fn noise(options: &Options, columns: usize, stream: &mut Stream) -> Vec<Vec<f64>> {
    (0..columns)
        .map(|_| options.noise.draw(options.rows, stream))
        .collect()
}
