//! Dependencies point inward.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use crate::packages::{packages, short};

/// What each crate may use, besides whatever those may use.
const LAYERS: [(&str, &[&str]); 15] = [
    ("graph-core", &[]),
    ("numerics", &[]),
    ("confidence", &[]),
    ("report", &[]),
    ("dataset", &["numerics"]),
    ("resample", &["dataset"]),
    ("gamlss", &["dataset"]),
    ("learners", &["graph-core", "resample", "gamlss"]),
    ("simulate", &["graph-core", "resample", "gamlss"]),
    ("stars", &["learners", "confidence"]),
    ("selectboost", &["stars"]),
    ("stabsel", &["selectboost", "simulate", "report"]),
    ("cli", &["stabsel"]),
    ("python", &["cli"]),
    ("r", &["stabsel"]),
];

/// The libraries that only `numerics` may name.
const BACK_ENDS: [&str; 3] = ["faer", "ndarray-linalg", "pulp"];

pub(crate) fn check() -> Result<()> {
    for package in packages()? {
        let name = short(&package.name);
        let allowed =
            reachable(name).with_context(|| format!("`{name}` has no place among the layers"))?;
        for dependency in package
            .dependencies
            .iter()
            .filter(|dependency| dependency.kind.is_none())
        {
            let used = short(&dependency.name);
            let is_ours = dependency.name.starts_with("stabsel");
            ensure!(
                !is_ours || allowed.contains(used),
                "`{name}` may not use `{used}`"
            );
            ensure!(
                name == "numerics" || !BACK_ENDS.contains(&used),
                "only `numerics` may use `{used}`"
            );
        }
    }
    Ok(())
}

fn reachable(name: &str) -> Option<BTreeSet<&'static str>> {
    let (_, direct) = LAYERS.into_iter().find(|&(layer, _)| layer == name)?;
    let indirect = direct.iter().filter_map(|inner| reachable(inner)).flatten();
    Some(indirect.chain(direct.iter().copied()).collect())
}
