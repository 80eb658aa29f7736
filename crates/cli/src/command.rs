//! The commands, and the flags that are not options of a job.

use std::path::PathBuf;

use clap::{Arg, Args, Subcommand, value_parser};
use stabsel::options::{COMMANDS, SIMULATIONS};
use stabsel::resample::Shard;
use stabsel::{Format, Seed};

use crate::flags;

/// The most threads that can be asked for.
const MOST_THREADS: i64 = 4096;

pub(crate) fn cli() -> clap::Command {
    let file = |name, help| {
        Arg::new(name)
            .help(help)
            .value_parser(value_parser!(PathBuf))
    };
    let analyses = COMMANDS.iter().map(|command| {
        let result = file("RESULT", "A JSON result of `fit`, `select`, `boost` or `tune`");
        let data = file("DATA", "A table with a header, as delimited text (perhaps gzipped) or a workbook; - is standard input");
        let inputs = (command.name == "predict").then_some(result).into_iter().chain([data]);
        let splitting = [
            Arg::new("shard").value_name("I/N").value_parser(value_parser!(Shard)).help("Compute only part I of N, from 1, for `merge` to join."),
            file("checkpoint", "Save finished subsamples here, and resume from them when run again.").value_name("FILE"),
        ];
        let splitting = splitting.into_iter().filter(|_| command.draws_subsamples());
        flags::subcommand(command)
            .args(inputs.map(|input| input.required(true)))
            .args(splitting.map(|arg| arg.clone().long(arg.get_id().to_string()).help_heading("Resampling")))
    });
    let truth = file(
        "truth",
        "Write the truth here: terms as CSV, and a graph in Tetrad's text or as its extension says.",
    );
    let truth = truth.long("truth").value_name("FILE");
    let simulate = clap::Command::new("simulate")
        .about("Write data with a known truth, as CSV")
        .subcommands(
            SIMULATIONS
                .iter()
                .map(|kind| flags::subcommand(kind).arg(truth.clone())),
        );
    let cli = clap::Command::new("stabsel")
        .subcommands(analyses)
        .subcommand(needing_one(simulate));
    needing_one(Common::augment_args(Other::augment_subcommands(cli)))
        .about("Which graph edges and regression terms survive when the data are perturbed")
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(100)
}

fn needing_one(command: clap::Command) -> clap::Command {
    command
        .subcommand_required(true)
        .arg_required_else_help(true)
}

/// The commands that have no options of their own.
#[derive(Subcommand)]
pub(crate) enum Other {
    /// Run both methods on simulated data, and show how close they come to the truth
    Demo,
    /// Write a saved result as an HTML page, or in another --format
    Report {
        /// A JSON result
        result: PathBuf,
    },
    /// Run a saved result's settings again
    Rerun {
        /// A JSON result
        result: PathBuf,
        /// Its data, or others with the same columns
        data: PathBuf,
    },
    /// Join shards into the result of the whole run
    Merge {
        /// The data that the shards were computed from
        data: PathBuf,
        /// Every shard of the run, in any order
        #[arg(required = true, value_name = "SHARD")]
        shards: Vec<PathBuf>,
    },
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

#[derive(Args)]
#[command(next_display_order = 900)]
pub(crate) struct Common {
    /// text, json, csv, html, tetrad, dot, graphml or dagitty [default: from --out's extension, or text]
    #[arg(long, global = true)]
    pub(crate) format: Option<Format>,
    /// Which of the result's tables CSV holds
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) table: Option<String>,
    /// Write the result here instead of to standard output
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// Also write the result as one self-contained HTML page
    #[arg(long, global = true, value_name = "FILE.html")]
    pub(crate) report: Option<PathBuf>,
    /// The source of all randomness [default: 1]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// The number of threads, which never changes the result [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=MOST_THREADS))]
    pub(crate) threads: Option<u16>,
    /// Show no progress and no notes; warnings and errors remain
    #[arg(long, global = true)]
    pub(crate) quiet: bool,
}

impl Common {
    /// Whether the flags ask a command that writes only `format` for another. Any text may be .txt.
    pub(crate) fn asks_for_other_than(&self, format: Format) -> bool {
        let by_name = self
            .out
            .as_deref()
            .and_then(Format::of_file)
            .filter(|&named| named != Format::Text);
        self.format.or(by_name).is_some_and(|asked| asked != format)
    }

    pub(crate) fn seed(&self) -> Seed {
        self.seed.map(Seed).unwrap_or_default()
    }
}
