//! One simulated regression, and the pieces that it is made of.

use std::collections::BTreeSet;

use anyhow::Result;
use rand::RngExt;
use rand::seq::index::sample;
use rand_distr::StandardNormal;
use serde_json::{Value, json};
use stabsel::resample::{Purpose, Seed, Stream};
use stabsel::simulate::regression::{Options, generate};
use stabsel::{Column, Table};

pub(super) type Matrix = Vec<Vec<f64>>;

pub(crate) struct Data {
    pub(crate) table: Table,
    /// What `select` is told besides the response, `y`.
    pub(crate) flags: Value,
    /// Terms with their parameters, such as `mu x1`.
    pub(crate) truth: BTreeSet<String>,
    /// The coefficient in μ of `x1`, `x2`, …, if the design has them.
    pub(super) slopes: Vec<f64>,
}

pub(crate) struct Draw {
    seed: Seed,
    stream: Stream,
    /// Multiplies every effect. At 0, the response is pure noise.
    strength: f64,
}

impl Draw {
    pub(crate) fn new(seed: Seed, strength: f64) -> Self {
        let stream = seed.stream(Purpose::Simulation, 0, 0);
        Self {
            seed,
            stream,
            strength,
        }
    }

    pub(super) fn normals(&mut self, count: usize) -> Vec<f64> {
        (0..count)
            .map(|_| self.stream.sample(StandardNormal))
            .collect()
    }

    /// Columns of which each correlates at `rho` with the one before.
    pub(super) fn autoregressive(&mut self, rows: usize, columns: usize, rho: f64) -> Matrix {
        let mut x = vec![self.normals(rows)];
        for j in 1..columns {
            x.push(self.near(&x[j - 1], rho));
        }
        x
    }

    /// A column in which each row correlates at `rho` with the one before.
    pub(super) fn series(&mut self, rows: usize, rho: f64) -> Vec<f64> {
        self.autoregressive(1, rows, rho).concat()
    }

    /// A column of `each` rows for every subject, which correlate at `rho` with each other.
    pub(super) fn visits(&mut self, subjects: usize, each: usize, rho: f64) -> Vec<f64> {
        let own = self
            .normals(subjects)
            .into_iter()
            .flat_map(|level| vec![level; each]);
        self.near(&Vec::from_iter(own), rho.sqrt())
    }

    /// A column that correlates at `rho` with `other`.
    pub(super) fn near(&mut self, other: &[f64], rho: f64) -> Vec<f64> {
        let own = self.normals(other.len()).into_iter().zip(other);
        own.map(|(e, x)| rho * x + (1.0 - rho * rho).sqrt() * e)
            .collect()
    }

    /// `count` coefficients of random place and sign, with sizes from `low` to `high`.
    pub(super) fn sparse(&mut self, columns: usize, count: usize, low: f64, high: f64) -> Vec<f64> {
        let mut slopes = vec![0.0; columns];
        for j in sample(&mut self.stream, columns, count) {
            let sign = if self.stream.random() { 1.0 } else { -1.0 };
            slopes[j] = sign * self.stream.random_range(low..=high);
        }
        slopes
    }

    /// The linear predictor of `slopes` at this draw's strength, to which it scales them.
    pub(super) fn predictor(&self, x: &Matrix, slopes: &mut [f64]) -> Vec<f64> {
        slopes.iter_mut().for_each(|slope| *slope *= self.strength);
        product(x, slopes)
    }

    /// A normal response whose mean alone has candidates. With a signal-to-noise `ratio`, the slopes
    /// are scaled to give it.
    pub(super) fn normal_mean(
        &mut self,
        x: Matrix,
        mut slopes: Vec<f64>,
        ratio: Option<f64>,
    ) -> Result<Data> {
        if let Some(ratio) = ratio {
            let signal = product(&x, &slopes);
            let variance = signal.iter().map(|mean| mean * mean).sum::<f64>() / signal.len() as f64;
            slopes
                .iter_mut()
                .for_each(|slope| *slope *= (ratio / variance).sqrt());
        }
        let mean = self.predictor(&x, &mut slopes);
        let y = self
            .normals(mean.len())
            .into_iter()
            .zip(mean)
            .map(|(e, mean)| mean + e);
        Data::new(x, y.collect(), slopes, json!({"sigma_scope": "~ 1"}))
    }

    pub(super) fn logistic(
        &mut self,
        x: Matrix,
        mut slopes: Vec<f64>,
        intercept: f64,
    ) -> Result<Data> {
        let logits = self.predictor(&x, &mut slopes).into_iter();
        let y = logits.map(|logit| {
            f64::from(
                self.stream
                    .random_bool(1.0 / (1.0 + (-intercept - logit).exp())),
            )
        });
        Data::new(x, y.collect(), slopes, json!({"family": "BI"}))
    }

    /// What `stabsel simulate regression` gives for `options`, fitted with `flags`.
    pub(super) fn simulated(&self, options: Value, mut flags: Value) -> Result<Data> {
        let mut options: Options = serde_json::from_value(options)?;
        options.strength *= self.strength;
        let simulated = generate(&options, self.seed)?;
        if flags["family"].is_null() {
            flags["family"] = json!(options.family);
        }
        flags["group"] = json!(simulated.spec.group);
        let truth = simulated.truth.iter().filter(|_| self.strength > 0.0);
        Ok(Data {
            truth: truth
                .map(|one| format!("{} {}", one.parameter, one.term))
                .collect(),
            table: simulated.table,
            flags,
            slopes: Vec::new(),
        })
    }
}

impl Data {
    pub(super) fn new(x: Matrix, y: Vec<f64>, slopes: Vec<f64>, flags: Value) -> Result<Self> {
        let candidates = (1..)
            .zip(x)
            .map(|(j, values)| Column::numeric(format!("x{j}"), values));
        Ok(Self {
            table: Table::new(
                [Column::numeric("y", y)]
                    .into_iter()
                    .chain(candidates)
                    .collect(),
            )?,
            flags,
            truth: terms("mu", &slopes).collect(),
            slopes,
        })
    }
}

/// The terms of `parameter` whose slopes are not 0.
pub(super) fn terms(parameter: &str, slopes: &[f64]) -> impl Iterator<Item = String> {
    let effects = (1..).zip(slopes).filter(|of| *of.1 != 0.0);
    effects.map(move |(j, _)| format!("{parameter} x{j}"))
}

pub(super) fn product(x: &Matrix, slopes: &[f64]) -> Vec<f64> {
    let mut sum = vec![0.0; x[0].len()];
    for (column, slope) in x.iter().zip(slopes).filter(|of| *of.1 != 0.0) {
        sum.iter_mut()
            .zip(column)
            .for_each(|(sum, x)| *sum += slope * x);
    }
    sum
}
