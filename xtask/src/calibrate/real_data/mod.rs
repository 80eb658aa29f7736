//! Whether the default graph survives what real tables have: wild values, skewed and tied columns,
//! batches, counts and dependent rows.

mod likert;
mod tables;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::{Value, json};
use stabsel::graph_core::NamedGraph;
use stabsel::resample::Seed;
use stabsel::simulate::graph::{self, Noise};
use stabsel::{Hooks, Job};

use super::Options;
use super::summary::{Mean, print_table};
use crate::verdict::Verdict;
use tables::{Draft, VISITS};

const LEARNERS: [&str; 3] = ["boss", "pc", "mb"];
const COMMANDS: [&str; 2] = ["learn", "stars"];

/// The data sets of one scenario.
const DATA_SETS: usize = 24;

type Spoil = fn(&mut Draft);

pub(super) fn run(options: &Options, verdict: &mut Verdict) -> Result<()> {
    type Part = fn(&Study, &mut Verdict) -> Result<()>;
    let parts: [(&str, Part); 5] = [
        ("blemishes", blemishes),
        ("linear", linear),
        ("dependent-rows", dependent_rows),
        ("lags", lags),
        ("likert", likert::run),
    ];
    let study = Study {
        first_seed: options.graph_seed() + 10_000,
        data_sets: DATA_SETS,
    };
    let wanted = parts
        .iter()
        .filter(|(name, _)| options.wants("real-data", name));
    wanted
        .into_iter()
        .try_for_each(|(_, part)| part(&study, verdict))
}

struct Study {
    first_seed: u64,
    data_sets: usize,
}

impl Study {
    /// Data sets of 10 to 40 variables and mean degree 2 or 3, with each number of `rows`.
    fn drafts(
        &self,
        learner: &str,
        rows: &[usize],
        change: impl Fn(&mut graph::Options),
    ) -> Result<Vec<Draft>> {
        let draft = |k: usize| {
            let mut options = graph::Options {
                variables: [10, 20, 20, 40][k % 4],
                rows: rows[k / 4 % rows.len()],
                degree: [2.0, 3.0][2 * k / DATA_SETS % 2],
                ..Default::default()
            };
            change(&mut options);
            Draft::new(learner, &options, Seed(self.first_seed + k as u64))
        };
        (0..self.data_sets).map(draft).collect()
    }
}

fn spoilt(drafts: &[Draft], spoil: impl Fn(&mut Draft)) -> Vec<Draft> {
    let mut drafts = drafts.to_vec();
    drafts.iter_mut().for_each(spoil);
    drafts
}

/// The graph of each draft, with the further `flags`.
fn graphs(
    drafts: &[Draft],
    [command, learner]: [&str; 2],
    flags: &Value,
) -> Result<Vec<NamedGraph>> {
    let graph = |draft: &Draft| {
        let mut job = json!({ "command": command, "learner": learner, "seed": draft.seed });
        for (flag, value) in flags.as_object().into_iter().flatten() {
            job[flag] = value.clone();
        }
        let job = Job::from_json(&job)?;
        let data = job.read_options().apply(draft.table()?)?;
        let outcome = stabsel::run(&job, data, &Hooks::default())?;
        Ok(outcome.graph.context("there is no graph")?.to_named()?)
    };
    drafts.par_iter().with_max_len(1).map(graph).collect()
}

/// The adjacency F1 on each draft.
fn f1(drafts: &[Draft], method: [&str; 2], flags: &Value) -> Result<Vec<f64>> {
    let pairs = drafts.iter().zip(graphs(drafts, method, flags)?);
    let f1 = |(draft, graph): (&Draft, NamedGraph)| Ok(graph.compare(&draft.truth)?.adjacencies.f1);
    pairs.map(f1).collect()
}

fn mean(values: &[f64]) -> Mean {
    values.iter().copied().collect()
}

fn gain(ours: &[f64], theirs: &[f64]) -> Mean {
    ours.iter().zip(theirs).map(|(a, b)| a - b).collect()
}

fn blemishes(study: &Study, verdict: &mut Verdict) -> Result<()> {
    const USUAL: &[usize] = &[300, 1000, 3000];
    let (none, adjust) = (json!({}), json!({ "adjust": "batch" }));
    let clr = json!({ "transform": "clr" });
    // What is wrong, the flags and rows to run with, and the loss of F1 that is allowed.
    let cases: [(&str, Spoil, &Value, &[usize], f64); 11] = [
        (
            "a row in other units",
            Draft::row_in_other_units,
            &none,
            USUAL,
            0.03,
        ),
        ("2% of rows coded", Draft::coded_rows, &none, USUAL, 0.03),
        ("2% of cells coded", Draft::coded_cells, &none, USUAL, 0.03),
        ("2% of cells wild", Draft::wild_cells, &none, USUAL, 0.03),
        (
            "3% of rows shifted",
            Draft::shifted_rows,
            &none,
            USUAL,
            0.03,
        ),
        ("random walks", Draft::walks, &none, USUAL, 0.03),
        ("log-normal margins", Draft::log_normal, &none, USUAL, 0.03),
        ("a sorted file", Draft::sorted, &none, USUAL, 0.03),
        (
            "five batches, adjusted",
            Draft::batches,
            &adjust,
            USUAL,
            0.03,
        ),
        ("70% zeros", Draft::zeros, &none, &[2000], 0.06),
        ("counts under clr", Draft::counts, &clr, USUAL, 0.05),
    ];
    let mut rows = Vec::new();
    for (name, spoil, flags, sizes, allowed) in cases {
        let mut row = vec![name.to_owned()];
        for learner in LEARNERS {
            // Under clr, an odd table of ten parts loses a third of its F1, which a few dozen cannot average out.
            let times = if *flags == clr && learner == "mb" {
                8
            } else {
                1
            };
            let study = Study {
                data_sets: times * DATA_SETS,
                ..*study
            };
            let (clean, method) = (study.drafts(learner, sizes, |_| {})?, ["stars", learner]);
            let ours = f1(&spoilt(&clean, spoil), method, flags)?;
            let gain = gain(&ours, &f1(&clean, method, &none)?);
            if *flags != clr || learner == "mb" {
                verdict.check(
                    gain.value >= -allowed,
                    format!(
                        "{learner}, {name}: F1 over the clean table's {gain}, at least −{allowed}"
                    ),
                );
            }
            row.push(format!("{:.2} ({:+.3})", mean(&ours).value, gain.value));
        }
        rows.push(row);
    }
    let title = "Mean adjacency F1 of `stars`, and its difference from the clean table's";
    print_table(title, &[&[""], &LEARNERS[..]].concat(), &rows);
    Ok(())
}

/// The default transform must leave alone what needs none.
fn linear(study: &Study, verdict: &mut Verdict) -> Result<()> {
    for noise in [Noise::Gaussian, Noise::Skewed, Noise::HeavyTailed] {
        for learner in LEARNERS {
            let drafts = study.drafts(learner, &[300, 3000, 30_000], |to| to.noise = noise)?;
            for command in COMMANDS {
                let under = |transform| {
                    f1(
                        &drafts,
                        [command, learner],
                        &json!({ "transform": transform }),
                    )
                };
                let gain = gain(&under("auto")?, &under("none")?);
                verdict.check(
                    gain.value >= -0.01,
                    format!("{command} {learner}, {noise:?} noise: F1 over no transform's {gain}, at least −0.01"),
                );
            }
        }
    }
    Ok(())
}

fn dependent_rows(study: &Study, verdict: &mut Verdict) -> Result<()> {
    const ROWS: &[usize] = &[550, 1100, 2200];
    let cases: [(&str, Spoil, &[usize]); 2] = [
        ("series", Draft::series, &[10, 25, 50, 100]),
        ("visits", Draft::visits, &[VISITS, 5 * VISITS]),
    ];
    for (name, spoil, lengths) in cases {
        for learner in LEARNERS {
            let method = ["stars", learner];
            let noise = spoilt(&study.drafts(learner, ROWS, |to| to.degree = 0.0)?, spoil);
            let found = graphs(&noise, method, &json!({}))?;
            let edges: Mean = found.iter().map(|x| x.graph.edge_count() as f64).collect();
            verdict.check(
                edges.value <= 1.0,
                format!("{learner}, independent {name}: {edges} edges, at most 1"),
            );

            let drafts = spoilt(&study.drafts(learner, ROWS, |_| {})?, spoil);
            let grouped = |&length: &usize| {
                let drafts = spoilt(&drafts, |draft| draft.label_runs("run", length));
                f1(&drafts, method, &json!({ "group": "run" }))
            };
            let grouped: Vec<_> = lengths.iter().map(grouped).collect::<Result<_>>()?;
            let best = grouped
                .iter()
                .max_by(|a, b| mean(a).value.total_cmp(&mean(b).value));
            let ours = f1(&drafts, method, &json!({}))?;
            let gain = gain(&ours, best.context("no length")?);
            verdict.check(
                gain.value >= -gain.error,
                format!(
                    "{learner}, {name} with edges: F1 {}, over the best group's {gain}, at least 0 within its error",
                    mean(&ours)
                ),
            );
        }
    }
    Ok(())
}

fn lags(study: &Study, verdict: &mut Verdict) -> Result<()> {
    for learner in LEARNERS {
        let noise = study.drafts(learner, &[500, 1000, 2000], |to| to.degree = 0.0)?;
        let drafts = spoilt(&noise, Draft::autoregression);
        let (mut scores, mut in_the_past) = (Vec::new(), 0);
        let found = graphs(&drafts, ["stars", learner], &json!({ "lags": 1 }))?;
        for (draft, found) in drafts.iter().zip(found) {
            scores.push(found.compare(&draft.truth)?.adjacencies.f1);
            let edges = found.graph.edges();
            in_the_past += edges
                .filter(|x| 2 * x.from.min(x.to) >= found.names.len())
                .count();
        }
        let f1 = mean(&scores);
        verdict.check(
            f1.value >= 0.9 && in_the_past == 0,
            format!("{learner}, a vector autoregression: F1 {f1}, at least 0.9, with {in_the_past} edges among lagged copies"),
        );
    }
    Ok(())
}
