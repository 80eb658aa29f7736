//! Fits that are tall, wide or awkward, each against a limit on its time.

use std::time::Instant;

use anyhow::Result;
use stabsel::dataset::{Column, Table};
use stabsel::gamlss::{self, Spec};

use super::harness::Bench;
use crate::samples::Draws;

/// What any ordinary table of a million cells may take, in seconds and megabytes.
const ORDINARY: [f64; 2] = [10.0, 1000.0];

type Sample = fn(&mut Draws) -> Result<Table>;

/// The row's name and limits; the family and the formulas of μ and σ; and the data.
const ROWS: [(&str, [f64; 2], [&str; 3], Sample); 4] = [
    (
        "fit cliff, a million rows with four smooths",
        [3.0, 400.0],
        ["NO", "y ~ pb(a) + pb(b) + pb(c) + pb(d)", "~ 1"],
        curves,
    ),
    (
        "fit cliff, 250,000 rows with factors of 1,000 and 300 levels",
        ORDINARY,
        ["NO", "y ~ x + factor(g) + factor(h)", "~ x"],
        |draws| sites(false, draws),
    ),
    (
        "fit cliff, 250,000 binary rows with a random term of 100,000 levels",
        ORDINARY,
        ["BI", "y ~ x + random(g)", ""],
        |draws| sites(true, draws),
    ),
    (
        "fit cliff, 1,200 rows with 800 columns",
        ORDINARY,
        ["NO", "y ~ .", "~ 1"],
        |draws| wide(1200, 800, draws),
    ),
];

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    for (row, [seconds, megabytes], [family, mu, sigma], sample) in ROWS {
        if !bench.wants(row) {
            continue;
        }
        let data = bench.write(&sample(&mut Draws::new(bench.seed))?)?;
        let mut arguments = vec!["fit", "--family", family, "--mu", mu];
        arguments.extend(["--sigma", sigma].into_iter().filter(|_| !sigma.is_empty()));
        let ours = bench.time(&arguments, &data)?;
        let converged = ours.outcome.fitted_model()?.converged;
        bench.verdict.check(
            converged && ours.seconds <= seconds && ours.megabytes <= megabytes,
            format!(
                "{row}: {:.2} s (at most {seconds}), {:.0} MB (at most {megabytes})",
                ours.seconds, ours.megabytes
            ),
        );
    }
    refusal(bench)
}

fn refusal(bench: &mut Bench) -> Result<()> {
    const AT_ONCE: f64 = 0.1;
    let row = "fit cliff, 500 rows with 1,900 columns";
    if bench.wants(row) {
        let table = wide(500, 1900, &mut Draws::new(bench.seed))?;
        let (spec, start) = (Spec::new("NO".parse()?, "y ~ .")?, Instant::now());
        let fit = gamlss::fit(&spec, &table);
        let seconds = start.elapsed().as_secs_f64();
        bench.verdict.check(
            fit.is_err_and(|error| error.to_string().contains("only 500 rows"))
                && seconds <= AT_ONCE,
            format!("{row}: refused in {seconds:.3} s (at most {AT_ONCE})"),
        );
    }
    Ok(())
}

fn curves(draws: &mut Draws) -> Result<Table> {
    draws.table(1_000_000, ["y", "a", "b", "c", "d"], |draws| {
        let [a, b, c, d] = [(); 4].map(|()| draws.uniform());
        let mean = (6.0 * a).sin() + 3.0 * (b - 0.5).powi(2) + 0.3 * (9.0 * c).cos() + d;
        [mean + draws.normal(), a, b, c, d]
    })
}

fn sites(is_binary: bool, draws: &mut Draws) -> Result<Table> {
    let levels = if is_binary { 100_000 } else { 1000 };
    let effects = draws.normals(levels, 1.0);
    draws.table(250_000, ["y", "x", "g", "h"], |draws| {
        let (x, g, h) = (draws.normal(), draws.level(levels), draws.level(300));
        let y = x + effects[g] + draws.normal();
        [
            if is_binary { f64::from(y > 0.0) } else { y },
            x,
            g as f64,
            h as f64,
        ]
    })
}

fn wide(rows: usize, columns: usize, draws: &mut Draws) -> Result<Table> {
    let names = (0..columns)
        .map(|j| format!("x{j}"))
        .chain(["y".to_owned()]);
    let columns = names.map(|name| Column::numeric(name, draws.normals(rows, 1.0)));
    Ok(Table::new(columns.collect())?)
}
