//! Random terms, curves by group and censoring, against the R package that is known for each.

use anyhow::{Context, Result};
use serde::Deserialize;
use stabsel::dataset::Table;
use stabsel::gamlss::Parameter;

use super::harness::{Accuracy, Bench, Theirs};
use crate::peers::R;
use crate::samples::Draws;

const MOST_MEGABYTES: f64 = 500.0;

/// A table's last column is the truth about μ's predictor.
type Sample = fn(&mut Draws) -> Result<Table>;

/// The row's name and target; the peer, the family and the formulas of μ and σ; and the data.
const ROWS: [(&str, f64, [&str; 4], Sample); 4] = [
    (
        "fit random, 100 sites",
        30.0,
        ["gamlss", "NO", "y ~ x + random(g)", "~ x + random(g)"],
        |draws| sites(false, draws),
    ),
    (
        "fit random, with smooths by sex",
        30.0,
        [
            "mgcv",
            "NO",
            "y ~ pb(x, by = factor(sex)) + random(g)",
            "~ pb(x, by = factor(sex)) + random(g)",
        ],
        |draws| sites(true, draws),
    ),
    (
        "fit random, 10,000 levels",
        2.0,
        ["lme4", "NO", "y ~ x + (1 | g)", ""],
        subjects,
    ),
    (
        "fit censored WEI",
        2.0,
        [
            "survreg",
            "WEI",
            "Surv(y, dead) ~ x0 + x1 + x2 + x3 + x4 + x5 + x6 + x7 + x8 + x9",
            "",
        ],
        times,
    ),
];

#[derive(Deserialize)]
struct Fitted {
    mu: Vec<f64>,
}

pub(super) fn run(bench: &mut Bench) -> Result<()> {
    for (row, target, request, sample) in ROWS {
        if !bench.wants(row) {
            continue;
        }
        let mut columns = sample(&mut Draws::new(bench.seed))?.into_columns();
        let truth = columns.pop().context("no truth")?;
        let (truth, table) = (truth.numbers().context("no truth")?, Table::new(columns)?);
        let data = bench.write(&table)?;

        let [_, family, mu, sigma] = request;
        let mut arguments = vec!["fit", "--family", family, "--mu", mu];
        arguments.extend(["--sigma", sigma].into_iter().filter(|_| !sigma.is_empty()));
        let ours = bench.time(&arguments, &data)?;
        let theirs =
            Theirs::<Fitted>::from(R.script("models.R")?.arg("time").args(request).arg(&data))?;

        let model = ours.outcome.fitted_model()?;
        let mu = model.predict(&table, &[])?.parameters.swap_remove(0).1;
        let eta = Vec::from_iter(
            mu.iter()
                .map(|&mu| model.spec.links[&Parameter::Mu].apply(mu)),
        );
        let [our_miss, their_miss] = [&eta, &theirs.answer.mu].map(|eta| {
            let squares = eta
                .iter()
                .zip(truth)
                .map(|(eta, truth)| (eta - truth).powi(2));
            (squares.sum::<f64>() / truth.len() as f64).sqrt()
        });
        let accuracy = Accuracy {
            text: format!(
                "error of mu {our_miss:.4} against {their_miss:.4}; {:.0} MB",
                ours.megabytes
            ),
            is_no_worse: our_miss <= 1.02 * their_miss && ours.megabytes < MOST_MEGABYTES,
        };
        bench.compare(row, target, &ours, &theirs, accuracy);
    }
    Ok(())
}

fn sites(is_curved: bool, draws: &mut Draws) -> Result<Table> {
    let (of_mu, of_sigma) = (draws.normals(100, 0.5), draws.normals(100, 0.2));
    draws.table(10_000, ["y", "x", "sex", "g", "truth"], |draws| {
        let (x, sex, g) = (draws.uniform(), draws.level(2) as f64, draws.level(100));
        let shape = if is_curved {
            ((5.0 + 2.0 * sex) * x).sin()
        } else {
            x
        };
        let mu = shape + of_mu[g];
        [
            mu + (0.3 * shape + of_sigma[g]).exp() * draws.normal(),
            x,
            sex,
            g as f64,
            mu,
        ]
    })
}

fn subjects(draws: &mut Draws) -> Result<Table> {
    let effects = draws.normals(10_000, 0.7);
    draws.table(100_000, ["y", "x", "g", "truth"], |draws| {
        let (x, g) = (draws.normal(), draws.level(10_000));
        [x + effects[g] + draws.normal(), x, g as f64, x + effects[g]]
    })
}

fn times(draws: &mut Draws) -> Result<Table> {
    let weibull = "WEI".parse()?;
    let names = [
        "y", "dead", "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "truth",
    ];
    draws.table(50_000, names, |draws| {
        let mut row = names.map(|_| draws.normal());
        row[12] = 3.0 + 0.2 * row[2..12].iter().sum::<f64>();
        let (time, end) = (
            draws.of(weibull, &[row[12].exp(), 1.5]),
            1.0 + 60.0 * draws.uniform(),
        );
        (row[0], row[1]) = (time.min(end), f64::from(time < end));
        row
    })
}
