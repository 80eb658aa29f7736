//! The `stabsel` command: arguments in, results out, and no statistics.

mod analyse;
mod command;
mod console;
mod flags;
mod output;
mod simulate;

use std::ffi::OsString;

use clap::{ArgMatches, FromArgMatches};
use stabsel::options::COMMANDS;
use stabsel::{Error, Outcome};

use command::{Common, Other, cli};
use console::Console;
use output::Output;

const FAILURE: u8 = 1;
const WRONG_CALL: u8 = 2;
/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// Runs the command line `arguments`, the first of which is the program's name, and returns the
/// exit status. It may be called once in a process.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let matches = match cli().try_get_matches_from(arguments) {
        Ok(matches) => matches,
        Err(complaint) => {
            // There is nowhere left to report a failure to print.
            let _ = complaint.print();
            return if complaint.use_stderr() {
                WRONG_CALL
            } else {
                0
            };
        }
    };
    let common = Common::from_arg_matches(&matches).expect("clap has checked them");
    let console = Console::new(common.quiet);
    let Err(error) = in_pool(common.threads, || dispatch(&matches, &common, &console)) else {
        return 0;
    };
    console.error(&error);
    match error {
        Error::Usage(_) => WRONG_CALL,
        Error::Cancelled => INTERRUPTED,
        _ => FAILURE,
    }
}

fn in_pool(
    threads: Option<u16>,
    work: impl FnOnce() -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into());
    // Small jobs are mostly start-up, so this thread works too instead of waiting for another.
    let pool = builder
        .use_current_thread()
        .build()
        .map_err(|error| Error::Usage(format!("{error}; ask for fewer threads")))?;
    pool.install(work)
}

fn dispatch(matches: &ArgMatches, common: &Common, console: &Console) -> Result<(), Error> {
    let (name, own) = matches.subcommand().expect("a command is required");
    if let Some(command) = COMMANDS.iter().find(|command| command.name == name) {
        return analyse::run(command, own, common, console);
    } else if common.report.is_some() && !matches!(name, "merge" | "report" | "rerun") {
        return Err(Error::Usage(
            "this command has no report; drop --report".to_owned(),
        ));
    } else if name == "simulate" {
        return simulate::run(own, common);
    }
    match Other::from_arg_matches(matches).expect("clap has checked them") {
        Other::Report { result } => {
            Output::open(common, [&result])?.report(&Outcome::load(&result)?)
        }
        Other::Demo => {
            let output = Output::open(common, [])?;
            let demo = stabsel::demo(common.seed())?;
            output.text_or_json(&demo, demo.to_json())
        }
        Other::Rerun { result, data } => analyse::rerun(&result, &data, common, console),
        Other::Merge { data, shards } => analyse::merge(&data, &shards, common, console),
        Other::Compare { graph, truth } => {
            let output = Output::open(common, [&graph, &truth])?;
            let compared =
                stabsel::compare(&stabsel::read_graph(&graph)?, &stabsel::read_graph(&truth)?)?;
            output.text_or_json(&compared, compared.to_json())
        }
        Other::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut cli(), "stabsel", &mut script);
            output::deliver(common.out.as_deref(), &script)
        }
    }
}
