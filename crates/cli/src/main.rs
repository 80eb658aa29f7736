//! The `stabsel` command.

fn main() -> std::process::ExitCode {
    keep_freed_memory();
    cli::run(std::env::args_os()).into()
}

/// Touching fresh pages is much of a small job's time. glibc hands large freed blocks back to
/// the system, but keeps any that is smaller than one it has freed before: see `M_MMAP_THRESHOLD`
/// in mallopt(3).
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
}
