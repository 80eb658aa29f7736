//! Graphs of awkward tables, each against a limit on its time.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use numerics::special::normal_cdf;
use numerics::{dense, simd};
use stabsel::dataset::{Column, Factor, Table};
use stabsel::ndarray::{Array2, ShapeBuilder};
use stabsel::resample::Seed;
use stabsel::simulate::graph::{self, Options};

use super::graphs::usual;
use super::harness::Bench;
use crate::samples::Draws;

/// The seconds that any ordinary table of a million cells may take.
const ORDINARY: f64 = 10.0;

/// The command, its file and its limit in seconds.
const REAL: [(&str, &str, f64); 4] = [
    ("stars", "building.txt", 3.0),
    ("stars", "stocks.csv", 5.0),
    ("stars --learner pc", "stocks.csv", 10.0),
    ("stars --learner pc", "networks/hailfinder.500.csv.gz", 3.0),
];

type Sample = fn(Seed) -> Result<Table>;

/// The command, its data and its limit in seconds.
const SIMULATED: [(&str, &str, f64, Sample); 6] = [
    (
        "stars",
        "32,000 × 15 mixed, one with 40 levels",
        5.0,
        |seed| {
            changed([32_000, 15], seed, |place, name, x| {
                match [40, 2, 3, 4, 5].get(place) {
                    Some(&levels) => {
                        Column::categorical(name, Factor::from_numbers(&cut(x, levels)))
                    }
                    None => Column::numeric(name, x.to_vec()),
                }
            })
        },
    ),
    (
        "learn --learner pc",
        "100,000 × 20 categorical",
        0.5,
        |seed| {
            let options = Options {
                rows: 100_000,
                categorical_share: 1.0,
                ..usual(20)
            };
            Ok(graph::dag(&options, seed)?.table)
        },
    ),
    ("stars", "10,000 × 100 log-normal", ORDINARY, |seed| {
        changed([10_000, 100], seed, |_, name, x| {
            Column::numeric(name, x.iter().map(|x| x.exp()).collect())
        })
    }),
    ("stars", "50,000 × 20 five-point items", ORDINARY, |seed| {
        changed([50_000, 20], seed, |_, name, x| {
            Column::numeric(name, cut(x, 5))
        })
    }),
    ("stars", "2,000 × 500 0/1 items", ORDINARY, |seed| {
        changed([2000, 500], seed, |_, name, x| {
            Column::numeric(name, cut(x, 2))
        })
    }),
    (
        "stars",
        "1,000 × 1,000 with five common factors",
        ORDINARY,
        common_factors,
    ),
];

pub(super) fn run(bench: &mut Bench, real_tables: Option<&Path>) -> Result<()> {
    for (command, file, limit) in REAL {
        let row = format!("graph cliff, {command}, {file}");
        if let Some(folder) = real_tables.filter(|_| bench.wants(&row)) {
            check(bench, &row, command, &folder.join(file), limit)?;
        }
    }
    for (command, what, limit, sample) in SIMULATED {
        let row = format!("graph cliff, {command}, {what}");
        if bench.wants(&row) {
            let data = bench.write(&sample(bench.seed)?)?;
            check(bench, &row, command, &data, limit)?;
        }
    }
    against_the_limit(bench)
}

fn check(bench: &mut Bench, row: &str, command: &str, data: &Path, limit: f64) -> Result<()> {
    let seconds = bench
        .time(&Vec::from_iter(command.split(' ')), data)?
        .seconds;
    let text = format!("{row}: {seconds:.2} s (at most {limit})");
    bench.verdict.check(seconds <= limit, text);
    Ok(())
}

/// No Gaussian learner can beat one Gram product for each of the 20 halves.
fn against_the_limit(bench: &mut Bench) -> Result<()> {
    const MOST: f64 = 25.0;
    let row = "graph cliff, stars beside its Gram products, 1,000 × 800";
    if !bench.wants(row) {
        return Ok(());
    }
    let data = bench.write(&graph::dag(&usual(800), bench.seed)?.table)?;
    let ours = bench.time(&["stars"], &data)?.seconds;
    let cells = Draws::new(bench.seed).normals(500 * 800, 1.0);
    let (half, start) = (
        Array2::from_shape_vec((500, 800).f(), cells)?,
        Instant::now(),
    );
    for _ in 0..20 {
        black_box(dense::gram(half.view()));
    }
    let times = ours / start.elapsed().as_secs_f64();
    let text = format!("{row}: {ours:.2} s, {times:.0} times theirs (at most {MOST})");
    bench.verdict.check(times <= MOST, text);
    Ok(())
}

/// Linear Gaussian data, with each column made anew from its place, name and standardised values.
fn changed(
    [rows, variables]: [usize; 2],
    seed: Seed,
    change: impl Fn(usize, &str, &[f64]) -> Column,
) -> Result<Table> {
    let table = graph::dag(
        &Options {
            rows,
            ..usual(variables)
        },
        seed,
    )?
    .table;
    let column = |(place, column): (usize, &Column)| {
        let x = column.numbers().unwrap_or_default();
        let deviation = (x.iter().map(|x| x * x).sum::<f64>() / rows as f64).sqrt();
        change(
            place,
            &column.name,
            &Vec::from_iter(x.iter().map(|x| x / deviation)),
        )
    };
    Ok(Table::new(
        table.columns().iter().enumerate().map(column).collect(),
    )?)
}

/// Standard normal values, cut into so many `levels` of about equal size.
fn cut(values: &[f64], levels: u32) -> Vec<f64> {
    let level = |&x: &f64| (f64::from(levels) * normal_cdf(x)).ceil();
    values.iter().map(level).collect()
}

fn common_factors(seed: Seed) -> Result<Table> {
    let mut draws = Draws::new(seed);
    let factors = [(); 5].map(|()| draws.normals(1000, 0.5));
    let column = |j| {
        let mut values = draws.normals(1000, 1.0);
        for factor in &factors {
            simd::axpy(draws.normal(), factor, &mut values);
        }
        Column::numeric(format!("x{j}"), values)
    };
    Ok(Table::new((0..1000).map(column).collect())?)
}
