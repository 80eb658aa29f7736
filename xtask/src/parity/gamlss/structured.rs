//! Random terms, censoring and smoothers, each against the R package that is known for it.

use std::f64::consts::TAU;
use std::fs::{self, File};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;
use stabsel::dataset::Table;
use stabsel::gamlss::{Parameter, Spec};
use stabsel::resample::Seed;

use super::Case;
use super::simulated::largest;
use crate::peers::R;
use crate::process::output;
use crate::samples::Draws;
use crate::verdict::Verdict;

/// The function of `models.R` that fits it, the family, and the formulas of μ and σ.
type Request<'a> = (&'a str, &'a str, &'a str, &'a str);

/// A peer's fit. What it lacks is not compared.
#[derive(Deserialize)]
struct Answer {
    deviance: Option<f64>,
    df: Option<f64>,
    mu: Vec<f64>,
    /// Of the random terms and then, from lme4, of the residuals.
    #[serde(default)]
    std_devs: Vec<f64>,
    #[serde(default)]
    std_errors: Vec<f64>,
}

/// The largest gaps in the deviance, in the df, in μ (in its own standard deviations), and in the
/// standard deviations and errors (as shares).
fn slack((peer, _, mu, _): Request) -> [f64; 4] {
    match peer {
        "lme4" | "survreg" => [1e-3, 1e-9, 5e-3, 5e-3],
        // It counts each random term's mean as a degree of freedom, and its variances are not REML.
        "gamlss" if mu.contains("random") => [3.0, 2.5, 0.1, 0.12],
        // R's `cs` has more knots.
        "gamlss" if mu.contains("cs(") => [1.5, 0.01, 0.01, 0.0],
        // The df that R's `pbc` reports leave out what the intercept restores of its constant.
        "gamlss" if mu.contains("df") => [0.5, 0.1, 0.01, 0.0],
        "gamlss" => [2.0, 1.0, 0.1, 0.0],
        _ => [3.0, 1.5, 0.1, 0.0],
    }
}

pub(super) fn check(verdict: &mut Verdict) -> Result<()> {
    let mut draws = Draws::new(Seed(300));
    let mut work: Vec<(Request, Table)> = Vec::new();
    for family in ["NO", "GA", "PO", "NBI", "BI", "BCCGo"] {
        let sigma = if matches!(family, "PO" | "BI") {
            ""
        } else {
            "~ random(g)"
        };
        work.push((
            ("gamlss", family, "y ~ x + random(g)", sigma),
            sites(family, &mut draws)?,
        ));
    }
    let table = visits(&mut draws)?;
    for mu in [
        "y ~ x + (1 | g)",
        "y ~ x + (1 | g) + (0 + x | g)",
        "y ~ x + (x | g)",
        "y ~ x + (1 | g) + (1 | h)",
        "y ~ x + (1 | g:h) + (1 | g)",
    ] {
        work.push((("lme4", "NO", mu, ""), table.clone()));
    }
    let table = times(&mut draws)?;
    for mu in [
        "Surv(time, dead) ~ x",
        "Surv(level, seen, type = 'left') ~ x",
        "Surv(low, high, type = 'interval2') ~ x",
    ] {
        work.extend(
            ["WEI", "LOGNO", "EXP", "NO", "LO"]
                .map(|family| (("survreg", family, mu, ""), table.clone())),
        );
    }
    let table = curves(&mut draws)?;
    for mu in [
        "y ~ pbm(x)",
        "-y ~ pbm(x, mono = 'down')",
        "y ~ pbm(x, df = 4)",
        "wave ~ pbc(x)",
        "wave ~ pbc(x, df = 5)",
        "y ~ cs(x)",
        "y ~ cs(x, 10)",
        "y ~ cs(exp(3 * x), 6)",
    ] {
        work.push((("gamlss", "NO", mu, ""), table.clone()));
    }
    for mu in [
        "by_level ~ pb(x, by = factor(g))",
        "varying ~ pb(x, by = z)",
    ] {
        work.push((("mgcv", "NO", mu, ""), table.clone()));
    }

    let folder = tempfile::tempdir()?;
    let mut questions = Vec::new();
    for (number, ((peer, family, mu, sigma), table)) in work.iter().enumerate() {
        let data = folder.path().join(format!("{number}.csv"));
        table.write_csv(File::create(&data)?)?;
        questions.push(
            json!({ "peer": peer, "family": family, "mu": mu, "sigma": sigma, "data": data }),
        );
    }
    let path = folder.path().join("questions.json");
    fs::write(&path, serde_json::to_vec(&questions)?)?;
    let answers: Vec<Answer> =
        serde_json::from_str(&output(R.script("models.R")?.arg("answer").arg(path))?)?;
    (work.into_iter().zip(answers))
        .try_for_each(|((request, table), answer)| compare(request, table, &answer, verdict))
}

fn compare(request: Request, table: Table, theirs: &Answer, verdict: &mut Verdict) -> Result<()> {
    let (peer, family, mu, sigma) = request;
    let mut spec = Spec::new(family.parse()?, mu)?;
    if !sigma.is_empty() {
        spec = spec.with(Parameter::Sigma, sigma)?;
    }
    let Case {
        title,
        table,
        model,
    } = Case::fit(&format!("against {peer},"), &spec, table)?;
    let parameters = model.predict(&table, &[])?.parameters;
    let link = *model.spec.links.get(&Parameter::Mu).context("no link")?;
    let (mean, squares) = theirs.mu.iter().fold((0.0, 0.0), |(sum, squares), mu| {
        (sum + mu, squares + mu * mu)
    });
    let rows = theirs.mu.len() as f64;
    let spread = (squares / rows - (mean / rows).powi(2)).sqrt();
    let of_mu = parameters[0]
        .1
        .iter()
        .zip(&theirs.mu)
        .map(|(&ours, theirs)| (link.apply(ours) - theirs) / spread);

    let residual = parameters.get(1).map(|(_, sigma)| sigma[0]);
    let std_devs = model.variances.iter().map(|of| of.std_dev).chain(residual);
    let errors = model
        .coefficients
        .iter()
        .map(|of| of.std_error.map_or(f64::NAN, |error| error.0));
    let pairs = std_devs
        .zip(&theirs.std_devs)
        .chain(errors.zip(&theirs.std_errors));
    let gaps = [
        theirs
            .deviance
            .map_or(0.0, |deviance| model.deviance - deviance),
        theirs.df.map_or(0.0, |df| model.df - df),
        largest(of_mu),
        largest(pairs.map(|(ours, theirs)| ours / theirs - 1.0).chain([0.0])),
    ];
    let [deviance, df, mu, spreads] = gaps;
    verdict.check(
        model.converged && gaps.iter().zip(slack(request)).all(|(gap, slack)| gap.abs() <= slack),
        format!("{title}: gaps: deviance {deviance:+.3}, df {df:+.2}, mu {mu:.1e}, spreads and errors {spreads:.1e}"),
    );
    Ok(())
}

/// 30 sites that differ in μ and in σ.
fn sites(family: &str, draws: &mut Draws) -> Result<Table> {
    let (law, of_mu, of_sigma) = (
        family.parse()?,
        draws.normals(30, 0.4),
        draws.normals(30, 0.3),
    );
    draws.table(2000, ["y", "x", "g"], |draws| {
        let (x, g) = (draws.uniform(), draws.level(30));
        let (mu, sigma) = ((1.5 + x + of_mu[g]).exp(), (of_sigma[g] - 1.2).exp());
        let mu = if family == "BI" { mu / (mu + 7.0) } else { mu };
        [draws.of(law, &[mu, sigma, 0.3]), x, g as f64]
    })
}

/// 150 subjects with about four rows each, crossed with 12 raters.
fn visits(draws: &mut Draws) -> Result<Table> {
    let [levels, slopes, raters, cells] =
        [1.0, 0.5, 0.7, 0.6].map(|spread| draws.normals(1800, spread));
    draws.table(600, ["y", "x", "g", "h"], |draws| {
        let (x, g, h) = (draws.normal(), draws.level(150), draws.level(12));
        let mean =
            levels[g] + (1.0 + slopes[g] + 0.3 * levels[g]) * x + raters[h] + cells[12 * g + h];
        [mean + draws.normal(), x, g as f64, h as f64]
    })
}

fn times(draws: &mut Draws) -> Result<Table> {
    let weibull = "WEI".parse()?;
    draws.table(
        800,
        ["x", "time", "dead", "level", "seen", "low", "high"],
        |draws| {
            let (x, end) = (draws.normal(), 10.0 * draws.uniform());
            let t = draws.of(weibull, &[(1.0 + 0.5 * x).exp(), 1.5]);
            let low = if t < 1.0 {
                f64::NAN
            } else {
                t.floor().min(6.0)
            };
            let high = if t > 6.0 { f64::NAN } else { t.ceil() };
            [
                x,
                t.min(end),
                f64::from(t < end),
                t.max(1.0),
                f64::from(t > 1.0),
                low,
                high,
            ]
        },
    )
}

fn curves(draws: &mut Draws) -> Result<Table> {
    draws.table(
        900,
        ["x", "z", "g", "y", "wave", "by_level", "varying"],
        |draws| {
            // Three decimals, since R's `cs` fails on values that differ only after five digits.
            let (x, z, g) = (
                draws.level(1001) as f64 / 1000.0,
                draws.normal(),
                draws.level(3),
            );
            let means = [
                (12.0 * (x - 0.4)).tanh() + 0.2 * (20.0 * x).sin(),
                (TAU * x).sin() + 0.5 * (3.0 * TAU * x).cos(),
                [(TAU * x).sin(), 1.0 + 2.0 * x * x, (3.0 * TAU * x).cos()][g],
                z * (TAU * x).cos(),
            ];
            let [y, wave, by_level, varying] = means.map(|mean| mean + 0.4 * draws.normal());
            [x, z, g as f64, y, wave, by_level, varying]
        },
    )
}
