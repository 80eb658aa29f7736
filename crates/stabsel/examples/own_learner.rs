//! Tunes a learner of one's own by StARS: here, a threshold on the correlations.

use stabsel::graph_core::{EdgeKind, Graph, GraphClass};
use stabsel::learners::graph::Custom;
use stabsel::learners::settings::{Domain, Parameter, Sparser};
use stabsel::simulate::graph::{self, Options, Structure};
use stabsel::{Seed, Stars};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bound = Parameter::new("bound", Domain::Share, 0.3).sparser(Sparser::Larger);
    let learner = Custom::new("correlation", vec![bound], |sample, settings| {
        let (correlation, bound) = (sample.correlation(), settings.number("bound"));
        let strong = correlation
            .indexed_iter()
            .filter(|&((a, b), r)| a < b && r.abs() >= bound);
        let edges = strong.map(|((a, b), _)| (a, EdgeKind::Undirected, b));
        Ok(Graph::from_edges(
            GraphClass::Undirected,
            sample.variables(),
            edges,
        ))
    });

    let chain = Options {
        structure: Structure::Chain,
        ..Options::default()
    };
    let stars = Stars::new()
        .own_learner(&learner)
        .grid("bound", &[0.1, 0.2, 0.3, 0.4, 0.5, 0.6]);
    print!("{}", stars.fit(graph::dag(&chain, Seed(1))?.table)?);
    Ok(())
}
