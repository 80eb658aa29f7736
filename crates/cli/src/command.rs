//! The commands, and the job that each stands for.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use stabsel::{Error, Outcome, PredictSpec, Resampled, Task};

use crate::analyse::Request;
use crate::flags::{self, Common};
use crate::simulate;

/// Which graph edges and regression terms survive when the data are perturbed
#[derive(Parser)]
#[command(name = "stabsel", version, max_term_width = 100)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) common: Common,
}

// Only the command that is named builds its flags. A doc comment on a group of flags would then
// replace the command's own description.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Run both methods on simulated data, and show how close they come to the truth
    Demo,
    #[command(flatten)]
    Analysis(Box<Analysis>),
    /// Write the HTML page of a saved result
    Report {
        /// A JSON result
        result: PathBuf,
    },
    /// Join shards into the result of the whole run
    Merge {
        /// The data that the shards were computed from
        data: PathBuf,
        /// Every shard of the run, in any order
        #[arg(required = true, value_name = "SHARD")]
        shards: Vec<PathBuf>,
    },
    /// Write data with a known truth, as CSV
    #[command(subcommand)]
    Simulate(simulate::Kind),
    /// Measure how close a graph is to the truth
    Compare {
        /// A result file, a Tetrad graph or a CSV edge list
        graph: PathBuf,
        /// The true graph, in any of those formats
        truth: PathBuf,
    },
    /// Print the script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub(crate) fn has_report(&self) -> bool {
        matches!(
            self,
            Self::Analysis(_) | Self::Merge { .. } | Self::Report { .. }
        )
    }
}

/// The commands that run a job on data.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Analysis {
    /// Learn one graph, at fixed settings
    Learn {
        #[command(flatten)]
        data: flags::Data,
        #[command(flatten)]
        graph: flags::Graph,
    },
    /// Tune a graph learner by the stability of its edges, and return its graph
    Stars {
        #[command(flatten)]
        data: flags::Data,
        #[command(flatten)]
        graph: flags::Graph,
        #[command(flatten)]
        stars: flags::Stars,
        #[command(flatten)]
        resampling: flags::Resampling,
    },
    /// Find each edge's frequency over subsamples, and the consensus graph
    Edges {
        #[command(flatten)]
        data: flags::Data,
        #[command(flatten)]
        graph: flags::Graph,
        #[command(flatten)]
        edges: flags::Edges,
        #[command(flatten)]
        resampling: flags::Resampling,
    },
    /// Fit one GAMLSS
    Fit {
        #[command(flatten)]
        data: flags::Data,
        #[command(flatten)]
        model: flags::Model,
        /// Make standard errors robust to correlation among rows that share a value of this column
        #[arg(long, value_name = "COLUMN")]
        group: Option<String>,
    },
    /// Give parameters, means and centiles for new rows
    Predict {
        /// A JSON result of `fit`, `select`, `boost` or `tune`
        result: PathBuf,
        /// The centiles to give, in percent
        #[arg(long, value_name = "P1,P2", value_delimiter = ',')]
        centiles: Vec<f64>,
        #[command(flatten)]
        data: flags::Data,
    },
    /// Find the stable terms of each parameter of a GAMLSS, and refit it with them
    Select(flags::Select),
    /// Select over a grid of c0, to see how much perturbation each term withstands
    Boost {
        #[command(flatten)]
        select: flags::Select,
        #[command(flatten)]
        boost: flags::Boost,
    },
    /// Compare configurations of `select`, and run the best
    Tune {
        #[command(flatten)]
        select: flags::Select,
        #[command(flatten)]
        tune: flags::Tune,
    },
}

impl Analysis {
    pub(crate) fn into_request(self) -> Result<Request, Error> {
        Ok(match self {
            Self::Learn { data, graph } => {
                Request::new(data, Task::Learn(graph.spec()?)).reading(graph.knowledge)
            }
            Self::Stars {
                data,
                graph,
                stars,
                resampling,
            } => {
                let task = Resampled {
                    spec: graph.spec()?,
                    options: stars.options(resampling.sampling())?,
                    rows: resampling.rows(),
                };
                Request::new(data, Task::Stars(task))
                    .reading(graph.knowledge)
                    .split(resampling)
            }
            Self::Edges {
                data,
                graph,
                edges,
                resampling,
            } => {
                let task = Resampled {
                    spec: graph.spec()?,
                    options: edges.options(resampling.sampling()),
                    rows: resampling.rows(),
                };
                Request::new(data, Task::Edges(task))
                    .reading(graph.knowledge)
                    .split(resampling)
            }
            Self::Fit { data, model, group } => Request::new(data, Task::Fit(model.spec(group)?)),
            Self::Predict {
                result,
                centiles,
                data,
            } => {
                let spec = PredictSpec::new(Outcome::load(&result)?, centiles)?;
                Request::new(data, Task::Predict(spec)).reading(Some(result))
            }
            Self::Select(select) => selecting(Task::Select(select.task(Ok)?), select),
            Self::Boost { select, boost } => selecting(
                Task::Boost(select.task(|options| Ok(boost.options(options)))?),
                select,
            ),
            Self::Tune { select, tune } => selecting(
                Task::Tune(select.task(|options| tune.options(options))?),
                select,
            ),
        })
    }
}

fn selecting(task: Task, flags: flags::Select) -> Request {
    Request::new(flags.data, task).split(flags.resampling)
}
