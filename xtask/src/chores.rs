//! The checks that gate a landing, and the refreshing of snapshots.

use std::process::Command;

use anyhow::Result;

use crate::process::{cargo, show, target};
use crate::{generate, layers};

/// Everything about the Rust code that `cargo test --workspace` does not check.
pub(crate) fn ci() -> Result<()> {
    let run = |line: &str| {
        let mut command = cargo();
        command
            .args(line.split(' '))
            .env("RUSTDOCFLAGS", "--deny=warnings");
        show(
            command
                .env("CARGO_TARGET_DIR", target())
                .env("OPENBLAS_NUM_THREADS", "1"),
        )
    };
    layers::check()?;
    generate::check()?;
    run("fmt --all --check")?;
    run("fmt --check --manifest-path fuzz/Cargo.toml")?;
    run("clippy --workspace --all-targets --locked -- --deny=warnings")?;
    run("clippy --manifest-path fuzz/Cargo.toml -- --deny=warnings")?;
    run("doc --workspace --no-deps")?;
    run("clippy --package stabsel-numerics --features lapack --all-targets -- --deny=warnings")?;
    run("test --package stabsel-numerics --features lapack --lib")?;
    // It fails unless both methods find their truth.
    run("run --package stabsel --features lapack --example both_methods")
}

/// Runs the tests with every snapshot rewritten, and shows what changed.
pub(crate) fn snapshots() -> Result<()> {
    show(
        cargo()
            .args(["test", "--workspace", "--tests"])
            .env("INSTA_UPDATE", "always"),
    )?;
    show(Command::new("git").args(["--no-pager", "diff", "--", "*.snap"]))
}
