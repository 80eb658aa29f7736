//! What Cargo knows of the packages under `crates/`.

use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;

use crate::process::{cargo, output, root};

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) dependencies: Vec<Dependency>,
    /// The registries that it may go to, or none for any.
    pub(crate) publish: Option<Vec<String>>,
    manifest_path: PathBuf,
}

#[derive(Deserialize)]
pub(crate) struct Dependency {
    pub(crate) name: String,
    /// The name under which the package knows it, if that is another.
    pub(crate) rename: Option<String>,
    pub(crate) req: String,
    /// `dev` or `build`, or none for a normal one.
    pub(crate) kind: Option<String>,
}

pub(crate) fn packages() -> Result<Vec<Package>> {
    let arguments = ["metadata", "--no-deps", "--format-version=1"];
    let json = output(cargo().args(arguments).current_dir(root()))?;
    let Metadata { mut packages } = serde_json::from_str(&json)?;
    packages.retain(|package| package.manifest_path.starts_with(root().join("crates")));
    Ok(packages)
}

/// A package's folder and library: its name without the prefix.
pub(crate) fn short(package: &str) -> &str {
    package.strip_prefix("stabsel-").unwrap_or(package)
}
