//! Term selection against its peers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use stabsel::learners::regression::Criterion;
use stabsel::learners::settings::Settings;
use stabsel::simulate::regression::{self, Design, Options, Shape};

use super::harness::{Accuracy, Bench, Ours, Theirs};
use crate::peers::{Environment, IPSS, PYTHON, R, XGES};

/// The proportion rule, under which `select` does the work of a peer in a loop, and its defaults.
const PROPORTIONS: &str = "--threshold=0.6";
const SUBSAMPLES: f64 = 100.0;
const FRACTION: f64 = 0.7;

/// Rows and candidates.
const SIZES: [(usize, usize); 2] = [(500, 20), (2000, 200)];

/// A peer's Gaussian path is as short as ours: this many penalties, down to where a column with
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
struct Stable {
    terms: Terms,
}

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    q_values(bench)?;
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

/// Each program with its own defaults.
fn q_values(bench: &mut Bench) -> Result<()> {
    for (rows, candidates, terms) in [(200, 1000, 15), (100, 2000, 5), (500, 50, 15)] {
        let options = Options {
            rows,
            candidates,
            terms: [terms, 0, 0, 0],
            design: Design::Autoregressive,
            correlation: Some(0.5),
            strength: 5.0 / (rows as f64).sqrt(),
            ..Options::default()
        };
        if let Some(case) = Case::run(bench, "q-values", &["--fdr=0.05"], &options)? {
            let theirs = Theirs::from(IPSS.script("ipss_terms.py")?.arg(&case.data))?;
            case.compare(bench, 20.0, &theirs)?;
        }
    }
    Ok(())
}

/// R takes a second for each replicate, so one is timed, and its terms stand for the stable ones.
/// Both step at AIC's price.
fn stepwise(bench: &mut Bench) -> Result<()> {
    let flags = [PROPORTIONS, "--set=k=2", "--set=robust=no"];
    let Some(case) = Case::run(bench, "stepwise", &flags, &Options::default())? else {
        return Ok(());
    };
    let mut script = R.script("gamlss_bench.R")?;
    let mut theirs = Theirs::from(script.arg("stepwise").arg(&case.data).arg("NO"))?;
    theirs.seconds *= SUBSAMPLES;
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
    let Some(case) = Case::run(bench, engine, &[PROPORTIONS, "--engine", engine], options)? else {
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
struct Case {
    row: String,
    data: PathBuf,
    truth: Terms,
    ours: Ours,
}

impl Case {
    /// Runs `select`, if its row is wanted. σ has candidates only if some term drives it.
    fn run(bench: &Bench, name: &str, flags: &[&str], options: &Options) -> Result<Option<Self>> {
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
        let data = bench.write(&simulated.table)?;
        let ours = bench.time(&[&["select", "--response=y", scope], flags].concat(), &data)?;
        let truth = simulated.truth.iter();
        let truth = truth
            .map(|one| format!("{} {}", one.parameter, one.term))
            .collect();
        Ok(Some(Self {
            row,
            data,
            truth,
            ours,
        }))
    }

    fn compare(&self, bench: &mut Bench, target: f64, theirs: &Theirs<Stable>) -> Result<()> {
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
