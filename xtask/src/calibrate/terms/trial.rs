//! `select` on a design's data sets, and how its answers compare with the truth.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::{Value, json};
use stabsel::Table;
use stabsel::resample::{Runner, Seed};
use stabsel::selectboost::{self, Problem, Selected, TermFrequency, TermSpec};

use super::designs::Design;
use super::draw::{Data, Draw};
use crate::calibrate::Options;
use crate::calibrate::summary::Mean;

pub(super) type Terms = BTreeSet<String>;

/// Some data sets of one design.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub(super) design: &'a Design,
    pub(super) strength: f64,
    pub(super) count: usize,
    first_seed: u64,
}

/// What a method kept in one data set, and what it should have.
pub(super) struct Kept {
    pub(super) terms: Terms,
    pub(super) truth: Terms,
}

impl<'a> Batch<'a> {
    pub(super) fn new(design: &'a Design, strength: f64, options: &Options) -> Self {
        let name = design
            .name
            .bytes()
            .fold(0, |sum, byte| (31 * sum + u64::from(byte)) % 2_000);
        Self {
            design,
            strength,
            count: design.count,
            first_seed: options.first_seed() + 1_200 * name + 600,
        }
    }

    /// Applies `method` to each data set and its seed.
    pub(super) fn each<T: Send>(
        self,
        method: impl Fn(Data, Seed) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let one = |number: usize| {
            let seed = Seed(self.first_seed + number as u64);
            let data = (self.design.make)(&mut Draw::new(seed, self.strength))?;
            method(data, seed).with_context(|| format!("{}, seed {}", self.design.name, seed.0))
        };
        (0..self.count)
            .into_par_iter()
            .with_max_len(1)
            .map(one)
            .collect()
    }

    /// The stable terms under `flags`.
    pub(super) fn stable(self, flags: &Value) -> Result<Vec<Kept>> {
        self.each(|data, seed| Ok(data.kept(&data.select(flags, seed)?, |term| term.stable)))
    }
}

impl Data {
    pub(super) fn select(&self, flags: &Value, seed: Seed) -> Result<Selected> {
        let mut spec = self.flags.clone();
        spec["response"] = json!("y");
        select(&self.table, spec, flags, seed)
    }

    pub(super) fn kept(
        &self,
        selected: &Selected,
        passes: impl Fn(&TermFrequency) -> bool,
    ) -> Kept {
        let kept = selected
            .terms
            .iter()
            .filter(|term| !term.base && passes(term));
        Kept {
            terms: kept
                .map(|term| format!("{} {}", term.parameter, term.term))
                .collect(),
            truth: self.truth.clone(),
        }
    }

    pub(super) fn kept_at(&self, selected: &Selected, level: f64) -> Kept {
        self.kept(selected, |term| term.q.is_some_and(|q| q <= level))
    }
}

pub(super) fn select(table: &Table, spec: Value, flags: &Value, seed: Seed) -> Result<Selected> {
    let spec: TermSpec = serde_json::from_value(spec)?;
    let options = serde_json::from_value(flags.clone())?;
    Ok(selectboost::select(
        &Problem::new(table, &spec),
        &options,
        &mut Runner::new(seed),
    )?)
}

impl Kept {
    pub(super) fn found(&self) -> f64 {
        self.terms.intersection(&self.truth).count() as f64 / self.truth.len() as f64
    }

    pub(super) fn false_count(&self) -> f64 {
        self.terms.difference(&self.truth).count() as f64
    }

    pub(super) fn false_share(&self) -> f64 {
        self.false_count() / self.terms.len().max(1) as f64
    }
}

pub(super) fn mean<'a>(all: impl IntoIterator<Item = &'a Kept>, measure: fn(&Kept) -> f64) -> Mean {
    all.into_iter().map(measure).collect()
}

/// The share of the true terms that was found, over a measure of the false ones.
pub(super) fn cell(all: &[Kept], wrong: fn(&Kept) -> f64) -> String {
    format!(
        "{:.2} / {:.3}",
        mean(all, Kept::found).value,
        mean(all, wrong).value
    )
}
