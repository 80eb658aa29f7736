//! Whether tests keep their level and intervals their coverage, over many simulated data sets.

use anyhow::{Context, Result};
use rayon::prelude::*;
use stabsel::dataset::Table;
use stabsel::gamlss::{self, Family, Link, Parameter, Spec};
use stabsel::resample::Seed;

use crate::samples::Draws;
use crate::verdict::Verdict;

const DATA_SETS: u64 = 1000;
const ROWS: usize = 200;
const PERCENTS: [f64; 3] = [3.0, 50.0, 97.0];
const MOST_REJECTED: f64 = 0.07;
const LEAST_COVERED: f64 = 0.9;

/// Terms without an effect. `g` has 20 levels, `k` has 4, and `pair` has 100.
const NULL_TERMS: [&str; 12] = [
    "x",
    "factor(k)",
    "bs(x, df = 5)",
    "pb(x)",
    "pb(x, by = factor(k))",
    "pb(x, by = z)",
    "pbm(x)",
    "pbc(x)",
    "cs(x)",
    "random(g)",
    "(0 + z | g)",
    "random(pair)",
];

/// The family, the standard deviation of `g`'s effects on μ's predictor, and the formulas.
const CHARTS: [(&str, f64, [&str; 2]); 5] = [
    ("NO", 0.0, ["y ~ x + I(x^2)", "~ x"]),
    ("GA", 0.0, ["y ~ pb(x)", "~ pb(x)"]),
    ("BCCGo", 0.0, ["y ~ pb(x)", "~ x"]),
    ("GA", 0.2, ["y ~ pb(x) + random(g)", "~ x"]),
    ("WEI", 0.0, ["Surv(pmin(y, 6), y < 6) ~ x + I(x^2)", "~ x"]),
];

/// Levels of three rows that differ widely: the family, the mean and standard deviation of their
/// intercepts, that of their slopes in `x`, and the random term.
const FAR_APART: [(&str, [f64; 3], &str); 6] = [
    ("PO", [0.0, 3.0, 0.0], "(1 | g)"),
    ("PO", [0.0, 3.0, 0.0], "(x | g)"),
    ("PO", [-2.0, 3.0, 1.0], "(x | g)"),
    ("BI", [0.0, 3.0, 0.0], "(1 | g)"),
    ("BI", [-2.0, 2.0, 0.0], "(1 | g)"),
    ("BI", [0.0, 2.0, 0.5], "(x | g)"),
];

pub(super) fn check(verdict: &mut Verdict) -> Result<()> {
    for (family, parameter) in [
        ("NO", Parameter::Mu),
        ("GA", Parameter::Sigma),
        ("PO", Parameter::Mu),
        ("BI", Parameter::Mu),
    ] {
        for term in NULL_TERMS {
            let spec = match parameter {
                Parameter::Mu => Spec::new(family.parse()?, &format!("y ~ {term}"))?,
                _ => Spec::new(family.parse()?, "y ~ 1")?.with(parameter, term)?,
            };
            check_level(&spec, 0.0, verdict)?;
        }
    }
    // A column that is constant within each of few levels has only as many witnesses.
    check_level(
        &Spec::new(Family::default(), "y ~ random(floor(g / 2)) + I(g < 8)")?,
        1.0,
        verdict,
    )?;
    let grouped = Spec::new(Family::default(), "y ~ pb(g)")?;
    check_level(
        &Spec {
            group: Some("g".into()),
            ..grouped
        },
        0.5,
        verdict,
    )?;
    for setting in FAR_APART {
        check_far_apart(setting, verdict)?;
    }
    CHARTS
        .into_iter()
        .try_for_each(|chart| check_coverage(chart, verdict))
}

/// The means over the data sets of what `measure` finds.
fn shares<const N: usize>(
    measure: impl Fn(&mut Draws) -> Result<[f64; N]> + Sync,
) -> Result<[f64; N]> {
    let each = (0..DATA_SETS)
        .into_par_iter()
        .map(|seed| measure(&mut Draws::new(Seed(5000 + seed))));
    let all = each.collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|k| {
        all.iter().map(|one| one[k]).sum::<f64>() / DATA_SETS as f64
    }))
}

/// A table whose response has the parameters that `truth` gives for `x` and `g`.
fn sample(
    family: Family,
    draws: &mut Draws,
    truth: impl Fn(f64, usize) -> [f64; 3],
) -> Result<Table> {
    draws.table(ROWS, ["y", "x", "z", "g", "k", "pair"], |draws| {
        let (x, g) = (draws.uniform(), draws.level(20));
        [
            draws.of(family, &truth(x, g)),
            x,
            draws.normal(),
            g as f64,
            draws.level(4) as f64,
            draws.level(100) as f64,
        ]
    })
}

/// Checks the test of the last fixed term, or else of the random one. Pairs of `g`'s levels differ
/// by `spread`, or with a group, single ones.
fn check_level(spec: &Spec, spread: f64, verdict: &mut Verdict) -> Result<()> {
    let mu = if spec.family.default_links()[0] == Link::Logit {
        0.4
    } else {
        3.0
    };
    let [rejected] = shares(|draws| {
        let (effects, each) = (
            draws.normals(20, spread),
            if spec.group.is_some() { 1 } else { 2 },
        );
        let table = sample(spec.family, draws, |_, g| {
            [mu + effects[g / each], 0.5, 0.0]
        })?;
        let model = gamlss::fit(spec, &table)?;
        let fixed = model.tests.len() - model.variances.len();
        Ok([f64::from(
            model
                .tests
                .get(fixed.max(1) - 1)
                .context("no test")?
                .p_value
                < 0.05,
        )])
    })?;
    let formulas = Vec::from_iter(spec.formulas.values().map(ToString::to_string));
    let title = format!("null {} {}", spec.family, formulas.join(" | "));
    verdict.check(
        rejected <= MOST_REJECTED,
        format!("{title}: rejected in {:.1}%", 100.0 * rejected),
    );
    Ok(())
}

/// Checks the tests of `x`, which differs within levels, and of `z`, which differs between them.
fn check_far_apart(
    (name, [mean, spread, of_slopes], term): (&str, [f64; 3], &str),
    verdict: &mut Verdict,
) -> Result<()> {
    let family: Family = name.parse()?;
    let spec = Spec::new(family, &format!("y ~ x + z + {term}"))?;
    let rejected = shares(|draws| {
        let [intercepts, slopes, z] = [spread, of_slopes, 1.0].map(|by| draws.normals(100, by));
        let mut rows = 0..;
        let table = draws.table(300, ["y", "x", "z", "g"], |draws| {
            let (x, g) = (draws.normal(), rows.next().unwrap_or(0) / 3);
            let mu = family.default_links()[0].inverse(mean + intercepts[g] + slopes[g] * x);
            [draws.of(family, &[mu]), x, z[g], g as f64]
        })?;
        let tests = gamlss::fit(&spec, &table)?.tests;
        Ok([0, 1].map(|term| f64::from(tests[term].p_value < 0.05)))
    })?;
    verdict.check(
        rejected.iter().all(|&share| share <= MOST_REJECTED),
        format!(
            "null {name} x and z beside {term}, intercepts {mean} ± {spread}, slopes ± {of_slopes}: rejected in {:.1?}%",
            rejected.map(|share| 100.0 * share)
        ),
    );
    Ok(())
}

fn check_coverage(
    (name, spread, [mu, sigma]): (&str, f64, [&str; 2]),
    verdict: &mut Verdict,
) -> Result<()> {
    let family: Family = name.parse()?;
    let spec = Spec::new(family, mu)?.with(Parameter::Sigma, sigma)?;
    let covered = shares(|draws| {
        let effects = draws.normals(20, spread);
        let truth = |x: f64, g: usize| {
            let sigma = (0.5 * x - 1.8).exp();
            let mu = family.default_links()[0].inverse(1.0 + 2.0 * x - 1.5 * x * x + effects[g]);
            [mu, if name == "WEI" { sigma.recip() } else { sigma }, -0.5]
        };
        let table = sample(family, draws, truth)?;
        let rows = table.take(&[0, 1, 2, 3, 4]);
        let intervals = gamlss::fit(&spec, &table)?
            .intervals(&rows, &PERCENTS)?
            .centiles;
        let [x, g] = ["x", "g"].map(|name| {
            rows.column(name)
                .ok()
                .and_then(|of| of.numbers())
                .unwrap_or_default()
        });
        Ok([0, 1, 2].map(|k| {
            let centile = |row: usize| {
                family
                    .at(&truth(x[row], g[row] as usize))
                    .quantile(PERCENTS[k] / 100.0)
            };
            let [low, high] = &intervals[k];
            (0..5)
                .filter(|&row| (low[row]..=high[row]).contains(&centile(row)))
                .count() as f64
                / 5.0
        }))
    })?;
    verdict.check(
        covered.iter().all(|&share| share >= LEAST_COVERED),
        format!(
            "{name} {mu} | {sigma}: centiles {PERCENTS:?} covered in {:.1?}%",
            covered.map(|share| 100.0 * share)
        ),
    );
    Ok(())
}
