//! The `stabsel` command.

fn main() -> std::process::ExitCode {
    cli::run(std::env::args_os()).into()
}
