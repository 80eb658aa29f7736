//! Parity with R's gamlss and its neighbours.

mod peer;
mod reference;
mod simulated;
mod structured;

use std::path::Path;

use anyhow::{Context, Result};
use stabsel::dataset::Table;
use stabsel::gamlss::{self, Model, Spec};

use crate::verdict::Verdict;

/// How far a deviance may lie above R's.
const DEVIANCE_SLACK: f64 = 0.02;

/// How far R's density at our estimates may be from our deviance.
const DENSITY_SLACK: f64 = 1e-3;

pub(super) fn run(folder: &Path, verdict: &mut Verdict) -> Result<()> {
    simulated::check(verdict)?;
    structured::check(verdict)?;
    reference::check(folder, verdict)
}

/// A model that we have fitted, and its data.
struct Case {
    title: String,
    table: Table,
    model: Model,
}

impl Case {
    fn fit(source: &str, spec: &Spec, table: Table) -> Result<Self> {
        let formulas: Vec<String> = spec.formulas.values().map(ToString::to_string).collect();
        let title = format!("{source} {} {}", spec.family, formulas.join(" | "));
        let model = gamlss::fit(spec, &table).with_context(|| title.clone())?;
        Ok(Self {
            title,
            table,
            model,
        })
    }

    /// Whether the deviance and the df agree with R's. R may stop early, so a lower deviance
    /// counts if R's own density confirms it. Smooths' penalties are estimated in slightly
    /// different ways, so they get more slack on both sides.
    fn agrees(&self, deviance: f64, df: f64, answer: &peer::Answer) -> (bool, String) {
        let model = &self.model;
        let (excess, density) = (
            model.deviance - deviance,
            answer.deviance_at_ours - model.deviance,
        );
        let close = match model.smooths[..] {
            [] => excess <= DEVIANCE_SLACK && model.df == df,
            _ => excess.abs() <= 2.0 && (model.df - df).abs() <= 1.0,
        };
        let found = format!(
            "{}: deviance {:.3} ({excess:+.3} on R's, {density:+.0e} by its density), df {:.2} (R {df:.2})",
            self.title, model.deviance, model.df
        );
        (
            model.converged && close && density.abs() <= DENSITY_SLACK,
            found,
        )
    }
}
