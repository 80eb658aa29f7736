//! What Python and R add to a call, and what two Dask workers gain.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;
use stabsel::dataset::{self, Table};
use stabsel::simulate::{graph, regression};
use stabsel::{Hooks, Job, Outcome};

use super::harness::Bench;
use crate::process::{output, root, show, target, with_r};

/// Each call, with the rows and columns of its data.
const CALLS: [(&str, usize, usize); 9] = [
    ("learn", 200, 10),
    ("learn", 1000, 400),
    ("learn", 1_000_000, 10),
    ("stars", 200, 10),
    ("stars", 1000, 100),
    ("fit", 200, 10),
    ("fit", 1_000_000, 10),
    ("select", 200, 10),
    ("select", 5000, 50),
];

/// Rust and the package take turns for this many seconds, so that both meet the same noise. A time
/// is the best of its side's calls.
const PATIENCE: f64 = 9.0;

/// A package over the Rust library.
struct Binding {
    language: &'static str,
    /// The seconds that a call may add, beyond 5%.
    allowance: f64,
    /// Its script for a command, the command's arguments in JSON, and a file.
    script: fn(&str, &str, &Path) -> Result<Command>,
}

const BINDINGS: [Binding; 2] = [
    Binding {
        language: "python",
        allowance: 0.002,
        script: |command, arguments, data| python("call", data, &[command, arguments]),
    },
    Binding {
        language: "R package",
        allowance: 0.005,
        script: r,
    },
];

#[derive(Deserialize)]
struct Spread {
    alone: f64,
    on_cluster: f64,
    is_same: bool,
}

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    for binding in &BINDINGS {
        for (command, rows, columns) in CALLS {
            let row = format!("{} {command}, n = {rows}, p = {columns}", binding.language);
            if bench.wants(&row) {
                let data = bench.write(&simulated(bench, command, rows, columns)?)?;
                overhead(bench, binding, &row, command, &data)?;
            }
        }
    }
    two_workers(bench)
}

fn simulated(bench: &Bench, command: &str, rows: usize, columns: usize) -> Result<Table> {
    if matches!(command, "fit" | "select") {
        let options = regression::Options {
            rows,
            candidates: columns,
            ..Default::default()
        };
        return Ok(regression::generate(&options, bench.seed)?.table);
    }
    let options = graph::Options {
        rows,
        variables: columns,
        ..Default::default()
    };
    Ok(graph::dag(&options, bench.seed)?.table)
}

fn overhead(
    bench: &mut Bench,
    binding: &Binding,
    row: &str,
    command: &str,
    data: &Path,
) -> Result<()> {
    let (keywords, mut job) = match command {
        "fit" => (json!({"mu": "y ~ ."}), json!({"formulas": {"mu": "y ~ ."}})),
        "select" => (json!({"response": "y"}), json!({"response": "y"})),
        _ => (json!({}), json!({})),
    };
    job["command"] = command.into();
    let job = Job::from_json(&job)?;
    let table = dataset::read(data, &job.read_options())?
        .data
        .into_table()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;

    let mut script = (binding.script)(command, &keywords.to_string(), data)?;
    let mut child = script
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut requests = child.stdin.take().context("no pipe")?;
    let mut answers = BufReader::new(child.stdout.take().context("no pipe")?).lines();
    let mut answer = || anyhow::Ok(answers.next().context("the script failed")??);

    let result = Outcome::from_json(&answer()?)?;
    let (mut rust, mut bound) = (f64::INFINITY, BTreeMap::new());
    let (start, mut is_same) = (Instant::now(), true);
    while start.elapsed().as_secs_f64() < PATIENCE {
        let (seconds, outcome) = pool.install(|| from_rust(&job, &table))?;
        rust = rust.min(seconds);
        is_same &= outcome.to_json() == result.to_json();
        writeln!(requests)?;
        for (library, seconds) in serde_json::from_str::<BTreeMap<String, f64>>(&answer()?)? {
            let best = bound.entry(library).or_insert(seconds);
            *best = seconds.min(*best);
        }
    }
    drop(requests);
    child.wait()?;

    let allowed = 1.05 * rust + binding.allowance;
    for (library, seconds) in bound {
        let [bound, rust, most] = [seconds, rust, allowed].map(|seconds| 1e3 * seconds);
        bench.verdict.check(
            seconds <= allowed && is_same,
            format!(
                "{row}, {library}: {bound:.2} ms against {rust:.2} ms from Rust (target {most:.2} ms); {}",
                likeness(is_same)
            ),
        );
    }
    Ok(())
}

/// Times a Rust caller who, like a caller of the packages, keeps the table.
fn from_rust(job: &Job, table: &Table) -> Result<(f64, Outcome)> {
    let start = Instant::now();
    let data = job.read_options().apply(table.clone())?;
    let outcome = stabsel::run(job, data, &Hooks::default())?;
    Ok((start.elapsed().as_secs_f64(), outcome))
}

fn two_workers(bench: &mut Bench) -> Result<()> {
    let row = "python on two Dask workers";
    if !bench.wants(row) {
        return Ok(());
    }
    let data = bench.write(&simulated(bench, "edges", 1000, 400)?)?;
    let Spread {
        alone,
        on_cluster,
        is_same,
    } = serde_json::from_str(&output(&mut python("dask", &data, &["60"])?)?)?;
    let (ratio, likeness) = (alone / on_cluster, likeness(is_same));
    bench.verdict.check(
        ratio >= 1.7 && is_same,
        format!(
            "{row}: {on_cluster:.1} s against {alone:.1} s, {ratio:.2}× (target 1.7×); {likeness}"
        ),
    );
    Ok(())
}

fn likeness(is_same: bool) -> &'static str {
    match is_same {
        true => "the same result",
        false => "another result",
    }
}

fn python(job: &str, data: &Path, arguments: &[&str]) -> Result<Command> {
    let mut command = Command::new(interpreter()?);
    command.arg(root().join("xtask/peers/bindings.py"));
    command.arg(job).arg(data).args(arguments);
    Ok(command)
}

/// A Python that has the optimised package: the one that `STABSEL_PYTHON` names, or a fresh one.
fn interpreter() -> Result<PathBuf> {
    static INSTALLED: OnceLock<PathBuf> = OnceLock::new();
    let named = env::var_os("STABSEL_PYTHON").map(PathBuf::from);
    if let Some(python) = named.or_else(|| INSTALLED.get().cloned()) {
        return Ok(python);
    }
    let folder = root().join("target/python-bench");
    show(Command::new("python3").args(["-m", "venv"]).arg(&folder))?;
    let python = folder.join("bin/python");
    show(Command::new(&python).args(["-m", "pip", "install", "--quiet", ".[dask,polars]"]))?;
    Ok(INSTALLED.get_or_init(|| python).clone())
}

fn r(command: &str, arguments: &str, data: &Path) -> Result<Command> {
    let mut r = with_r("Rscript");
    r.env("R_LIBS", library()?);
    r.arg(root().join("xtask/peers/bindings.R"));
    r.arg(data).args([command, arguments]);
    Ok(r)
}

/// An R library that has the optimised package: the one that `STABSEL_R_LIBRARY` names, or a fresh one.
fn library() -> Result<PathBuf> {
    static INSTALLED: OnceLock<PathBuf> = OnceLock::new();
    let named = env::var_os("STABSEL_R_LIBRARY").map(PathBuf::from);
    if let Some(library) = named.or_else(|| INSTALLED.get().cloned()) {
        return Ok(library);
    }
    let library = target().join("r-bench");
    fs::create_dir_all(&library)?;
    let mut install = with_r("R");
    install.args(["CMD", "INSTALL", "--clean", "r"]);
    show(
        install
            .env("R_LIBS", &library)
            .env("CARGO_TARGET_DIR", target()),
    )?;
    Ok(INSTALLED.get_or_init(|| library).clone())
}
