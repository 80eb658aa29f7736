//! Term selection against its peers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use stabsel::Table;
use stabsel::learners::regression::Criterion;
use stabsel::learners::settings::Settings;
use stabsel::resample::{Population, RowPlan, Scheme, Seed};
use stabsel::simulate::regression::{self, Options, Shape};

use super::harness::{Accuracy, Bench, Ours, Theirs};
use crate::peers::{Environment, PYTHON, R, XGES};

/// The proportion rule, under which `select` does the work of a peer in a loop, and its defaults.
const PROPORTIONS: &str = "--threshold=0.6";
const SUBSAMPLES: f64 = 100.0;
const FRACTION: f64 = 0.7;

/// Rows and candidates.
const SIZES: [(usize, usize); 2] = [(500, 20), (2000, 200)];

/// A peer's path is as short as ours: this many penalties, down to where a column with
/// this score statistic enters. Its default, of 100 penalties, would take far longer.
const PENALTIES: usize = 10;
const LAST_Z: f64 = 2.0;

/// A package, with its environment and script.
type Peer = (&'static str, Environment, &'static str);

const ONDIL: Peer = ("ondil", PYTHON, "engines.py");
const ADELIE: Peer = ("adelie", XGES, "engines.py");
const SKEIN: Peer = ("skein-glm", XGES, "engines.py");
const GLMNET: Peer = ("glmnet", R, "engines.R");
const GRPREG: Peer = ("grpreg", R, "engines.R");

/// Terms with their parameters, such as `mu x1`.
type Terms = BTreeSet<String>;

#[derive(Deserialize)]
pub(super) struct Stable {
    terms: Terms,
}

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    stepwise(bench)?;
    for (rows, candidates) in SIZES {
        let both = Options {
            rows,
            candidates,
            ..Options::default()
        };
        let mean = Options {
            terms: [3, 0, 0, 0],
            ..both.clone()
        };
        let factors = Options {
            shape: Shape::Factor,
            factors: candidates - 3,
            ..mean.clone()
        };
        penalised(bench, "lasso", &both, &[ONDIL], 10.0)?;
        penalised(bench, "lasso", &mean, &[GLMNET, ADELIE, SKEIN], 2.0)?;
        penalised(
            bench,
            "group-lasso",
            &factors,
            &[GRPREG, ADELIE, SKEIN],
            2.0,
        )?;
        penalised(bench, "sparse-group-lasso", &factors, &[SKEIN], 2.0)?;
    }
    Ok(())
}

/// Both step at AIC's price. R takes a second for each subsample, so it gets only our first few.
/// Its time is scaled up, and its vote is compared with ours on those same few.
fn stepwise(bench: &mut Bench) -> Result<()> {
    const FEW: u32 = 5;
    let (flags, options) = (
        [PROPORTIONS, "--set=k=2", "--set=robust=no"],
        Options::default(),
    );
    let Some(mut case) = Case::simulated(bench, "stepwise", &flags, &options)? else {
        return Ok(());
    };
    let few = format!("--subsamples={FEW}");
    let arguments = [&["select", "--response=y", &few], &flags[..]].concat();
    case.ours.outcome = bench.time(&arguments, &case.data)?.outcome;

    let plan = RowPlan::new(
        Population::of(options.rows),
        Scheme::Subsample,
        FRACTION,
        FEW,
    )?;
    let subsamples = Vec::from_iter((0..FEW).flat_map(|draw| plan.draw(Seed::default(), draw)));
    let mut script = R.script("gamlss_bench.R")?;
    script.arg("stepwise").arg(&case.data).arg("NO");
    let mut theirs = Theirs::from(script.arg(serde_json::to_string(&subsamples)?))?;
    theirs.seconds *= SUBSAMPLES / f64::from(FEW);
    case.compare(bench, 500.0, &theirs)
}

/// Compares `engine` with the fastest of `peers`.
fn penalised(
    bench: &mut Bench,
    engine: &str,
    options: &Options,
    peers: &[Peer],
    target: f64,
) -> Result<()> {
    let Some(case) = Case::simulated(bench, engine, &[PROPORTIONS, "--engine", engine], options)?
    else {
        return Ok(());
    };
    let time = |&peer| in_a_loop(peer, engine, options, &case.data);
    let all: Vec<_> = peers.iter().map(time).collect::<Result<_>>()?;
    let fastest = all.iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
    case.compare(bench, target, fastest.context("no peer")?)
}

fn in_a_loop(peer: Peer, engine: &str, options: &Options, data: &Path) -> Result<Theirs<Stable>> {
    let (package, environment, script) = peer;
    let first_z = options.strength * (FRACTION * options.rows as f64).sqrt();
    let defaults = Settings::check(&Criterion::parameters(), [])?;
    let price = Criterion::new(&defaults, [options.candidates, 0, 0, 0], FRACTION).k();
    let path = [PENALTIES as f64, LAST_Z / first_z, price].map(|number| number.to_string());
    let mut script = environment.script(script)?;
    Theirs::from(script.args([package, engine]).arg(data).args(path))
}

/// One row's data, and our run on them.
pub(super) struct Case {
    row: String,
    pub(super) data: PathBuf,
    truth: Terms,
    ours: Ours,
}

impl Case {
    /// Runs `select` on a table with these true terms.
    pub(super) fn new(
        bench: &Bench,
        row: String,
        (table, truth): (&Table, Terms),
        flags: &[&str],
    ) -> Result<Self> {
        let data = bench.write(table)?;
        let ours = bench.time(&[&["select", "--response=y"], flags].concat(), &data)?;
        Ok(Self {
            row,
            data,
            truth,
            ours,
        })
    }

    /// There is none if its row is not wanted. σ has candidates only if some term drives it.
    fn simulated(
        bench: &Bench,
        name: &str,
        flags: &[&str],
        options: &Options,
    ) -> Result<Option<Self>> {
        let (parameters, scope) = match options.terms {
            [_, 0, ..] => ("mean", "--sigma-scope=~1"),
            _ => ("mean and spread", "--sigma-scope=~."),
        };
        let (rows, candidates) = (options.rows, options.candidates);
        let row = format!("select {name}, {parameters}, {rows} × {candidates}");
        if !bench.wants(&row) {
            return Ok(None);
        }
        let simulated = regression::generate(options, bench.seed)?;
        let truth = simulated.truth.iter();
        let truth = truth.map(|one| format!("{} {}", one.parameter, one.term));
        let flags = [&[scope], flags].concat();
        Self::new(bench, row, (&simulated.table, truth.collect()), &flags).map(Some)
    }

    pub(super) fn compare(
        &self,
        bench: &mut Bench,
        target: f64,
        theirs: &Theirs<Stable>,
    ) -> Result<()> {
        let terms = self.ours.outcome.terms.as_ref().context("no terms")?;
        let stable = terms.iter().filter(|one| one.stable && !one.base);
        let stable = stable.map(|one| format!("{} {}", one.parameter, one.term));
        let accuracy = Accuracy::f1(self.f1(&stable.collect()), self.f1(&theirs.answer.terms));
        bench.compare(&self.row, target, &self.ours, theirs, accuracy);
        Ok(())
    }

    fn f1(&self, found: &Terms) -> f64 {
        let right = found.intersection(&self.truth).count();
        2.0 * right as f64 / (found.len() + self.truth.len()) as f64
    }
}
