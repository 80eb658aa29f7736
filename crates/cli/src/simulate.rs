//! `simulate`: data with a known truth.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use stabsel::graph_core::format;
use stabsel::simulate::graph::{self, Noise, Structure};
use stabsel::simulate::regression::{self, Design, Shape};
use stabsel::{Error, Format, Records};

use crate::flags::{Common, word};
use crate::output::{check_paths, deliver};

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Kind {
    /// A linear structural equation model on a random DAG
    Dag {
        #[command(flatten)]
        graph: Graph,
        /// Unobserved variables, each a cause of two columns
        #[arg(long, default_value_t = 0, value_name = "N")]
        latents: usize,
    },
    /// A Gaussian graphical model on a random undirected graph
    Ggm(Graph),
    /// A response `y` whose parameters depend on a few of the candidates `x1`, `x2`, …
    Regression(Regression),
}

#[derive(Args)]
pub(crate) struct Graph {
    /// The number of rows
    #[arg(long, value_name = "N", default_value_t = graph::Options::default().rows)]
    rows: usize,
    /// The number of columns
    #[arg(long, value_name = "P", default_value_t = graph::Options::default().variables)]
    variables: usize,
    /// random, scale-free, hub or chain
    #[arg(long, default_value = "random", value_parser = word::<Structure>)]
    structure: Structure,
    /// The mean degree of a random or scale-free graph; 0 gives pure noise
    #[arg(long, default_value_t = graph::Options::default().degree)]
    degree: f64,
    /// The smallest absolute edge weight
    #[arg(long, value_name = "W", default_value_t = graph::Options::default().min_weight)]
    min_weight: f64,
    /// The largest absolute edge weight
    #[arg(long, value_name = "W", default_value_t = graph::Options::default().max_weight)]
    max_weight: f64,
    /// gaussian, skewed or heavy-tailed
    #[arg(long, default_value = "gaussian", value_parser = word::<Noise>)]
    noise: Noise,
    /// The share of the columns that are cut into three categories
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    categorical_share: f64,
    /// The share of the cells that are missing
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    missing_share: f64,
    /// Write the true graph here: in Tetrad's text, or as .csv, .dot or .graphml
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
}

impl Graph {
    fn options(&self, latents: usize) -> graph::Options {
        graph::Options {
            rows: self.rows,
            variables: self.variables,
            latents,
            structure: self.structure,
            degree: self.degree,
            min_weight: self.min_weight,
            max_weight: self.max_weight,
            noise: self.noise,
            categorical_share: self.categorical_share,
            missing_share: self.missing_share,
        }
    }
}

#[derive(Args)]
pub(crate) struct Regression {
    /// The response's distribution
    #[arg(long, default_value = "NO")]
    family: String,
    /// The number of rows
    #[arg(long, value_name = "N", default_value_t = regression::Options::default().rows)]
    rows: usize,
    /// The number of predictors, true and false
    #[arg(long, value_name = "P", default_value_t = regression::Options::default().candidates)]
    candidates: usize,
    /// independent, autoregressive, block or near-duplicate
    #[arg(long, default_value = "independent", value_parser = word::<Design>)]
    design: Design,
    /// The design's correlation [default: 0.7, or 0.98 for near-duplicates]
    #[arg(long, value_name = "R")]
    correlation: Option<f64>,
    /// Make the candidates log-normal
    #[arg(long)]
    skewed: bool,
    /// How many candidates drive μ, σ, ν and τ
    #[arg(long, value_name = "K,K", value_delimiter = ',', default_value = "3,2")]
    terms: Vec<usize>,
    /// The shape of the effects: linear, factor or smooth
    #[arg(long, default_value = "linear", value_parser = word::<Shape>)]
    shape: Shape,
    /// An effect's |z| over √rows; 0 gives pure noise
    #[arg(long, default_value_t = regression::Options::default().strength)]
    strength: f64,
    /// Put the rows in this many correlated groups, named by the column `group`
    #[arg(long, value_name = "N")]
    groups: Option<usize>,
    /// Write the true terms here, as CSV
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
}

impl Regression {
    fn options(&self) -> Result<regression::Options, Error> {
        if self.terms.len() > 4 {
            return Err(Error::Usage(
                "--terms takes at most four numbers, for μ, σ, ν and τ".to_owned(),
            ));
        }
        Ok(regression::Options {
            family: self.family.parse()?,
            rows: self.rows,
            candidates: self.candidates,
            design: self.design,
            correlation: self.correlation,
            skewed: self.skewed,
            terms: std::array::from_fn(|k| self.terms.get(k).copied().unwrap_or(0)),
            shape: self.shape,
            strength: self.strength,
            groups: self.groups,
            ..regression::Options::default()
        })
    }
}

pub(crate) fn run(kind: Kind, common: &Common) -> Result<(), Error> {
    if common.asks_for_other_than(Format::Csv) {
        return Err(Error::Usage(
            "simulated data are written as CSV; ask for no other format".to_owned(),
        ));
    }
    let truth_file = match &kind {
        Kind::Dag { graph, .. } | Kind::Ggm(graph) => &graph.truth,
        Kind::Regression(regression) => &regression.truth,
    };
    check_paths(common.out.iter().chain(truth_file), [])?;

    let with_graph = |simulated: graph::Simulated| {
        let format = truth_file
            .as_deref()
            .and_then(Format::of_file)
            .and_then(Format::of_graph);
        let format = format.unwrap_or(format::Format::Tetrad);
        let truth = simulated.named_truth();
        let text = format::write(format, &truth.names, &truth.graph, |_| Default::default());
        (simulated.table, text)
    };
    let (table, truth) = match &kind {
        Kind::Dag { graph, latents } => {
            with_graph(graph::dag(&graph.options(*latents), common.seed())?)
        }
        Kind::Ggm(graph) => with_graph(graph::ggm(&graph.options(0), common.seed())?),
        Kind::Regression(flags) => {
            let simulated = regression::generate(&flags.options()?, common.seed())?;
            (
                simulated.table,
                Records::new(&["parameter", "term"], &simulated.truth).to_csv(),
            )
        }
    };
    if let Some(path) = truth_file {
        stabsel::write_file(path, truth.as_bytes())?;
    }
    let mut csv = Vec::new();
    table.write_csv(&mut csv).expect("written to memory");
    deliver(common.out.as_deref(), &csv)
}
