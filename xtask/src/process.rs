//! Running other programs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The root of the workspace.
pub(crate) fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask lies in the workspace")
}

/// Runs `command` to its end and returns what it printed.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("cannot start {command:?}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed:\n{complaint}");
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs `command` to its end, with its output on ours.
pub(crate) fn show(command: &mut Command) -> Result<()> {
    let status = command.current_dir(root()).status();
    let status = status.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

pub(crate) fn cargo() -> Command {
    Command::new(env!("CARGO"))
}

/// `program`, with the R of `.ci/r-environment.yml` on its path.
pub(crate) fn with_r(program: &str) -> Command {
    let mut command = Command::new(root().join(".ci/with-r"));
    command.arg(program);
    command
}

/// The optimised `stabsel` command: the one that `STABSEL` names, or else a fresh build.
pub(crate) fn release_binary() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("STABSEL") {
        return Ok(path.into());
    }
    show(cargo().args(["build", "--release", "--quiet", "--bin", "stabsel"]))?;
    Ok(target().join("release/stabsel"))
}

/// The folder that Cargo builds in.
pub(crate) fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}
