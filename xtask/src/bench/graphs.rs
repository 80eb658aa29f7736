//! Graph learners and StARS against their peers.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde::Deserialize;
use stabsel::dataset::{Table, Values};
use stabsel::graph_core;
use stabsel::resample::Seed;
use stabsel::simulate::graph::{self, Options, Simulated};

use super::harness::{Accuracy, Bench, Ours, Theirs};
use crate::peers::{LATENTCOR, PYTHON, XGES};

/// One fit: the learner, the number of variables and the target.
const FITS: [(&str, usize, f64); 9] = [
    ("boss", 200, 3.0),
    ("boss", 500, 3.0),
    ("boss", 1000, 3.0),
    ("fges", 200, 10.0),
    ("pc", 200, 10.0),
    ("pc", 1000, 10.0),
    ("fci", 200, 10.0),
    ("gfci", 200, 10.0),
    ("dagma", 40, 5.0),
];

#[derive(Deserialize)]
struct Answer {
    pairs: BTreeSet<(usize, usize)>,
    grid: Vec<f64>,
}

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    for (learner, variables, target) in FITS {
        one_fit(bench, learner, variables, target)?;
    }
    stars_around_boss(bench, 100, &["--grid", "penalty=1,1.5,2,3,4,6,8"], 4)?;
    stars_around_boss(bench, 1000, &[], 1)?;
    for learner in ["mb", "glasso"] {
        stars_on_huges_grid(bench, learner, 200, 3.0)?;
        stars_on_huges_grid(bench, learner, 1000, 3.0)?;
    }
    stars_on_huges_grid(bench, "mb", 800, 4.0)?;
    latent_correlations(bench)
}

/// Linear Gaussian data with 1,000 rows and mean degree 4.
pub(super) fn usual(variables: usize) -> Options {
    Options {
        variables,
        ..Options::default()
    }
}

fn one_fit(bench: &mut Bench, learner: &str, variables: usize, target: f64) -> Result<()> {
    let row = format!("learn {learner}, p = {variables}");
    if !bench.wants(&row) {
        return Ok(());
    }
    // DAGMA ends at a local optimum, so one data set says little of either program's accuracy.
    let data_sets = if learner == "dagma" { 10 } else { 1 };
    let environment = if learner == "fges" { XGES } else { PYTHON };
    let mut races = Vec::new();
    for seed in (bench.seed.0..).take(data_sets) {
        let simulated = graph::dag(&usual(variables), Seed(seed))?;
        let data = bench.write(&simulated.table)?;
        let ours = bench.time(&["learn", "--learner", learner], &data)?;
        let theirs = Theirs::from(environment.script("graphs.py")?.arg(learner).arg(&data))?;
        races.push(Race::new(&simulated, ours, theirs)?);
    }
    judge(bench, &row, target, &races);
    Ok(())
}

/// The peer runs our grid on `timed` of the subsamples, and its time is scaled up to all.
fn stars_around_boss(
    bench: &mut Bench,
    variables: usize,
    flags: &[&str],
    timed: usize,
) -> Result<()> {
    let row = format!("stars boss, p = {variables}");
    if !bench.wants(&row) {
        return Ok(());
    }
    // The peer fails on a half-sample that has fewer rows than variables.
    let rows = (11 * variables / 5).max(1000);
    let simulated = graph::dag(
        &Options {
            rows,
            ..usual(variables)
        },
        bench.seed,
    )?;
    let data = bench.write(&simulated.table)?;
    let ours = bench.time(&[&["stars"], flags].concat(), &data)?;
    let path = ours.outcome.path.iter().flatten();
    let grid: Vec<String> = path
        .map(|point| point.values["penalty"].to_string())
        .collect();
    let chosen = &ours.outcome.selected.as_ref().context("no choice")?["penalty"];
    let details = [grid.join(","), chosen.to_string(), timed.to_string()];
    let theirs = Theirs::from(
        PYTHON
            .script("graphs.py")?
            .arg("boss-loop")
            .arg(&data)
            .args(details),
    )?;
    judge(bench, &row, 6.0, &[Race::new(&simulated, ours, theirs)?]);
    Ok(())
}

fn stars_on_huges_grid(
    bench: &mut Bench,
    learner: &str,
    variables: usize,
    target: f64,
) -> Result<()> {
    let row = format!("stars {learner}, p = {variables}");
    if !bench.wants(&row) {
        return Ok(());
    }
    let simulated = graph::ggm(&usual(variables), bench.seed)?;
    let data = bench.write(&simulated.table)?;
    let theirs = Theirs::<Answer>::from(PYTHON.script("graphs.py")?.arg(learner).arg(&data))?;
    let grid: Vec<String> = theirs.answer.grid.iter().map(f64::to_string).collect();
    let grid = format!("lambda={}", grid.join(","));
    let ours = bench.time(
        &[
            "stars",
            "--learner",
            learner,
            "--rule",
            "monotone",
            "--grid",
            &grid,
        ],
        &data,
    )?;
    judge(bench, &row, target, &[Race::new(&simulated, ours, theirs)?]);
    Ok(())
}

/// Half of each column is zero. Our time includes a graph; the peer's matrix is judged by the graph
/// that the same learner finds in it.
fn latent_correlations(bench: &mut Bench) -> Result<()> {
    let row = "latent correlations, 500 × 200";
    if !bench.wants(row) {
        return Ok(());
    }
    let simulated = graph::ggm(
        &Options {
            rows: 500,
            ..usual(200)
        },
        bench.seed,
    )?;
    let mut columns = simulated.table.columns().to_vec();
    for column in &mut columns {
        if let Values::Numeric(numbers) = &mut column.values {
            numbers.iter_mut().for_each(|x| *x = x.max(0.0).exp_m1());
        }
    }
    let (data, matrix) = (
        bench.write(&Table::new(columns)?)?,
        bench.scratch("latent.txt"),
    );
    let mut script = LATENTCOR.script("latent.py")?;
    script.env("JOBLIB_MULTIPROCESSING", "0");
    let theirs = Theirs::<serde_json::Value>::from(script.arg(&data).arg(&matrix))?;
    let learn = |path| bench.time(&["learn", "--learner", "mb"], path);
    let f1 = |run: &Ours| {
        let graph = run.outcome.graph.as_ref().context("no graph")?.to_named()?;
        anyhow::Ok(graph.compare(&simulated.named_truth())?.adjacencies.f1)
    };
    let (ours, on_theirs) = (learn(&data)?, learn(&matrix)?);
    bench.compare(
        row,
        10.0,
        &ours,
        &theirs,
        Accuracy::f1(f1(&ours)?, f1(&on_theirs)?),
    );
    Ok(())
}

/// Both programs' runs on one data set.
struct Race {
    ours: Ours,
    theirs: Theirs<Answer>,
    /// Our adjacency F1, and theirs.
    f1: [f64; 2],
}

impl Race {
    fn new(simulated: &Simulated, ours: Ours, theirs: Theirs<Answer>) -> Result<Self> {
        let truth = &simulated.truth;
        let graph = ours.outcome.graph.as_ref().context("no graph")?;
        let graph = graph.to_named()?.graph;
        let our_pairs = graph.edges().map(|edge| (edge.from, edge.to)).collect();
        let f1 = [&our_pairs, &theirs.answer.pairs].map(|pairs| {
            let right = pairs.iter().filter(|&&(a, b)| truth.edge(a, b).is_some());
            graph_core::Accuracy::new(right.count(), pairs.len(), truth.edge_count()).f1
        });
        Ok(Self { ours, theirs, f1 })
    }
}

/// Compares the mean F1, and the times of the race that we win by least.
fn judge(bench: &mut Bench, row: &str, target: f64, races: &[Race]) {
    let mean_f1 =
        |side: usize| races.iter().map(|race| race.f1[side]).sum::<f64>() / races.len() as f64;
    let ratio = |race: &Race| race.theirs.seconds / race.ours.seconds;
    let closest = races.iter().min_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    let Race { ours, theirs, .. } = closest.expect("there is a race");
    bench.compare(
        row,
        target,
        ours,
        theirs,
        Accuracy::f1(mean_f1(0), mean_f1(1)),
    );
}
