//! The `stabsel` command.

fn main() -> std::process::ExitCode {
    cli::prepare_heap();
    cli::run(std::env::args_os()).into()
}
