//! `simulate`: data with a known truth.

use std::path::PathBuf;

use clap::ArgMatches;
use stabsel::graph_core::format;
use stabsel::options::{Command, SIMULATIONS};
use stabsel::{Error, Format, Simulation};

use crate::command::Common;
use crate::flags;
use crate::output::{check_paths, deliver};

pub(crate) fn run(matches: &ArgMatches, common: &Common) -> Result<(), Error> {
    if common.asks_for_other_than(Format::Csv) {
        return Err(Error::Usage(
            "simulated data are written as CSV; ask for no other format".to_owned(),
        ));
    }
    let (kind, matches) = matches.subcommand().expect("a kind is required");
    let truth_file = matches.get_one::<PathBuf>("truth");
    check_paths(common.out.iter().chain(truth_file), [])?;

    let options = flags::given(Command::find(&*SIMULATIONS, kind)?, matches)?;
    let Simulation {
        table,
        truth,
        graph,
    } = Simulation::draw(kind, &options, common.seed())?;
    if let Some(path) = truth_file {
        let format = Format::of_file(path).and_then(Format::of_graph);
        let format = format.unwrap_or(format::Format::Tetrad);
        let text = graph.map_or_else(
            || truth.to_csv(),
            |truth| format::write(format, &truth.names, &truth.graph, |_| Default::default()),
        );
        stabsel::write_file(path, text.as_bytes())?;
    }
    const CELL_BYTES: usize = 21;
    let bytes = CELL_BYTES * table.rows() * table.columns().len();
    stabsel::dataset::limits::check_memory(bytes, "the table's text")?;
    let mut csv = Vec::with_capacity(bytes);
    table.write_csv(&mut csv).expect("written to memory");
    deliver(common.out.as_deref(), &csv)
}
