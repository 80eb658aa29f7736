//! The `stabsel` command.

/// Each subsample frees what the next needs, and the system's allocator would hand those pages back.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run(std::env::args_os()).into()
}
